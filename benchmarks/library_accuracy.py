"""One model's tables in docs/library.md: python -m benchmarks.library_accuracy DATA"""

import argparse
import csv
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.inputs import Inputs
from msim_gui import Library, Song, add_to_library, check_originality
from msim_gui.library.passage import cut
from msim_gui.library.results import Work
from msim_gui.library.scoring import Searcher
from msim_gui.song.edit import excerpt, transposed
from msim_gui.song.load import read_song
from msim_gui.song.write_midi import midi_bytes
from msim_gui.training.variations import vary

SEED = 2718  # of the reported queries; the index was developed on others
HELD_OUT = range(601, 701)  # POP909 songs that neither a model nor the index was fitted to
HOOK_VARIATIONS = ("notes", "rhythm", "transpose")
STRONG = 0.9

Query = tuple[Work, Song]  # the source, and what was made from it

HEADS = {
    "excerpts": "| Query | Source first | In the first five | Other performance, first ten |",
    "recall_in_maestro": "| Query | Works compared | Kept of the exhaustive first ten | "
    f"Of those that score {STRONG} or more |",
    "originality": "| Pieces | With a source at the threshold | Best score, median | "
    "Bars matched, mean | Closest of all |",
}
PARTS = ("excerpts", "hooks", "recall_in_maestro", "recall_in_pop909", "originality")


@dataclass(frozen=True)
class Trials:
    """Each of PARTS yields rows of a table."""

    inputs: Inputs
    model: str
    queries: int
    exhaustive: int

    def library(self, name: str) -> Library:
        return Library(self.inputs.scratch / f"{name}.msimlib")

    def lines(self, part: str) -> list[str]:
        head = ["", HEADS[part], "|---" * HEADS[part].count(" |") + "|"] if part in HEADS else []
        return head + [f"| {' | '.join(row)} |" for row in getattr(self, part)()]

    def excerpts(self) -> Iterator[list[str]]:
        with (self.inputs.unpacked("maestro") / "labels.csv").open(encoding="utf-8") as stream:
            labels = {
                Path(row["file"]).name: (row["composer"], row["title"])
                for row in csv.DictReader(stream)
            }
        library, pieces = self.library("maestro"), defaultdict(set)
        piece_of = {work: labels[Path(work.path).name] for work in library.works()}
        for work, piece in piece_of.items():
            pieces[piece].add(work)
        found = self._first_tens(library, excerpt_queries(library, self.queries, SEED))
        others = [(pieces[piece_of[source]] - {source}, ten) for source, ten in found]
        another = _share([bool(works & set(ten)) for works, ten in others if works])
        yield ["30-second excerpt, in MAESTRO", *_places(found), another]

    def hooks(self) -> Iterator[list[str]]:
        library = self.library("pop909")
        found = self._first_tens(library, hook_queries(library, HELD_OUT, self.queries, SEED))
        yield ["Varied 4-bar hook, in POP909", *_places(found), ""]

    def recall_in_maestro(self) -> Iterator[list[str]]:
        library = self.library("maestro")
        songs = [song for _, song in excerpt_queries(library, self.exhaustive, SEED + 1)]
        yield self._recall("30-second excerpts, in MAESTRO", library, songs)

    def recall_in_pop909(self) -> Iterator[list[str]]:
        library = self.library("pop909")
        hooks = hook_queries(library, HELD_OUT, self.exhaustive, SEED + 1)
        songs = [library.song(work) for work, _ in hooks]
        middles = [excerpt(s, range(s.bar_count // 2 - 8, s.bar_count // 2 + 8)) for s in songs]
        yield self._recall("Varied hooks, in POP909", library, [hook for _, hook in hooks])
        yield self._recall("16-bar passages, in POP909", library, middles)
        yield self._recall("Whole songs, in POP909", library, songs[: len(songs) // 2 or 1])

    def originality(self) -> Iterator[list[str]]:
        generated = self.inputs.data / "saner-chen/generated"
        check = check_originality(self.library("maestro"), generated, model=self.model)
        for group, name in (("CPI", "CPI"), ("CSQ", "CSQ (control)")):
            pieces = [piece for piece in check.pieces if group in piece.name]
            yield [
                name,
                _share([piece.similar_count > 0 for piece in pieces]),
                f"{statistics.median(piece.sources[0].score for piece in pieces):.2f}",
                f"{statistics.mean(piece.matched_share for piece in pieces):.0%}",
                f"{Path(pieces[0].name).stem}, {pieces[0].sources[0].score:.2f}",
            ]

    def _first_tens(self, library: Library, queries: list[Query]) -> list[tuple[Work, list[Work]]]:
        searcher = Searcher(library, self.model, None, exhaustive=False)
        rankings = searcher.scores([song for _, song in queries], 10)
        return [
            (source, [work for work, _ in ranked[:10]])
            for (source, _), ranked in zip(queries, rankings, strict=True)
        ]

    def _recall(self, name: str, library: Library, songs: list[Song]) -> list[str]:
        full = Searcher(library, self.model, None, exhaustive=True)
        shortlists = Searcher(library, self.model, None, exhaustive=False).candidates(songs, 10)
        best = [
            (score, work in shortlist)
            for ranked, shortlist in zip(full.scores(songs, 10), shortlists, strict=True)
            for work, score in ranked[:10]
            if score >= full.model.identity.threshold
        ]
        return [
            f"{name} ({len(songs)})",
            f"{statistics.mean(map(len, shortlists)):.0f} of {len(full.works):,}",
            _share([kept for _, kept in best]),
            _share([kept for score, kept in best if score >= STRONG]),
        ]


def _places(found: list[tuple[Work, list[Work]]]) -> list[str]:
    return [_share([source in ten[:places] for source, ten in found]) for places in (1, 5)]


def _share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({np.mean(outcomes):.0%})" if outcomes else "none"


def excerpt_queries(library: Library, count: int, seed: int) -> list[Query]:
    """30 seconds from anywhere in a performance, transposed, and saved as a file of their own."""
    rng, works, queries = np.random.default_rng(seed), library.works(), []
    works.sort(key=lambda work: work.path)
    for number in rng.permutation(len(works))[:count]:
        song = library.song(works[number])
        start = rng.uniform(0, song.span_seconds(range(song.bar_count))[1] - 30)
        first, last = song.bar_at(song.quarters(np.array([start, start + 30])))
        shift = int(rng.choice([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6]))
        data = midi_bytes(transposed(excerpt(song, range(first, last)), shift))
        queries.append((works[number], read_song(data, "excerpt.mid")))
    return queries


def hook_queries(library: Library, numbers: range, count: int, seed: int) -> list[Query]:
    """Four bars of a song's melody, of at least 12 notes, varied in pitch, rhythm and key."""
    rng, queries = np.random.default_rng(seed), []
    works = {int(Path(work.path).stem): work for work in library.works()}
    for number in rng.permutation(numbers):
        song = library.song(works[number])
        melody = [part.name for part in song.parts].index("MELODY")
        hooks = (
            cut(song, range(b, b + 4), melody).song for b in rng.permutation(song.bar_count - 3)
        )
        if hook := next((hook for hook in hooks if len(hook.notes) >= 12), None):
            queries.append((works[number], vary(hook, HOOK_VARIATIONS, rng)))
        if len(queries) == count:
            break
    return queries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the reference data")
    parser.add_argument("--model", default="default")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--queries", type=int, default=40, help="excerpts, and hooks (40)")
    parser.add_argument("--exhaustive", type=int, default=4, help="queries for recall (4)")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the libraries between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(arguments.data, arguments.keep or Path(scratch))
        trials = Trials(inputs, arguments.model, arguments.queries, arguments.exhaustive)
        for name in ("maestro", "pop909"):
            add_to_library(trials.library(name), inputs.unpacked(name))
        print(f"With `--queries {trials.queries} --exhaustive {trials.exhaustive}`:")
        # Small comparisons mostly hold the interpreter's lock, so threads alone fill one core.
        with ProcessPoolExecutor(2, get_context("spawn")) as processes:
            for lines in processes.map(trials.lines, arguments.only):
                print(*lines, sep="\n", flush=True)


if __name__ == "__main__":
    main()
