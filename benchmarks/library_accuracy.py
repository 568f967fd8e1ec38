"""The accuracy figures of docs/library.md: python -m benchmarks.library_accuracy DATA"""

import argparse
import csv
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.inputs import Inputs
from msim_gui import Library, Song, add_to_library, check_originality, search_library
from msim_gui.library.passage import cut
from msim_gui.library.results import Work
from msim_gui.library.scoring import Searcher
from msim_gui.song.edit import excerpt, transposed
from msim_gui.song.load import read_song
from msim_gui.song.write_midi import midi_bytes
from msim_gui.training.variations import vary

SEED = 2718  # of the reported queries; the index was developed on others
MODELS = ("default", "paper")
HOOK_VARIATIONS = ("notes", "rhythm", "transpose")

Query = tuple[Work, Song]  # the source, and what was made from it


class Trials:
    def __init__(self, inputs: Inputs, libraries: Path, queries: int, exhaustive: int) -> None:
        self.inputs, self.libraries = inputs, libraries
        self.count, self.exhaustive = queries, exhaustive

    @cached_property
    def maestro(self) -> Library:
        return self._library("maestro")

    @cached_property
    def pop(self) -> Library:
        return self._library("pop909")

    def excerpts(self) -> Iterator[str]:
        with (self.inputs.unpacked("maestro") / "labels.csv").open(encoding="utf-8") as stream:
            labels = {
                Path(row["file"]).name: (row["composer"], row["title"])
                for row in csv.DictReader(stream)
            }
        pieces = defaultdict(set)
        for name, label in labels.items():
            pieces[label].add(name)
        queries = excerpt_queries(self.maestro, self.count, SEED)
        for model in MODELS:
            first = five = having = finding = 0
            for source, query in queries:
                hits = search_library(self.maestro, query, model=model).results
                names, own = [Path(hit.path).name for hit in hits], Path(source.path).name
                first += names[0] == own
                five += own in names[:5]
                others = pieces[labels[own]] - {own}
                having += bool(others)
                finding += bool(others & set(names))
            yield (
                f"30-second excerpts, {model}: of {len(queries)}, source first {first}, in the "
                f"first five {five}; another performance in the first ten {finding} of {having}"
            )

    def hooks(self) -> Iterator[str]:
        queries = hook_queries(self.pop, range(601, 701), self.count, SEED)
        for model in MODELS:
            found = [
                [hit.work == source for hit in search_library(self.pop, query, model=model).results]
                for source, query in queries
            ]
            first, five, ten = (sum(any(row[:n]) for row in found) for n in (1, 5, 10))
            yield (
                f"Varied 4-bar hooks, {model}: of {len(queries)}, source first {first}, "
                f"in the first five {five}, in the first ten {ten}"
            )

    def recall(self) -> Iterator[str]:
        hooks = hook_queries(self.pop, range(601, 701), 3 * self.exhaustive, SEED + 1)
        for name, library, queries in (
            (
                "excerpts in maestro",
                self.maestro,
                excerpt_queries(self.maestro, self.exhaustive, SEED + 1),
            ),
            ("hooks in pop909", self.pop, hooks),
            (
                "whole songs in pop909",
                self.pop,
                [(w, self.pop.song(w)) for w, _ in hooks[: self.exhaustive]],
            ),
        ):
            songs = [song for _, song in queries]
            for model in MODELS:
                full = Searcher(library, model, None, exhaustive=True)
                quick = Searcher(library, model, None, exhaustive=False).scores(songs, 10)
                kept = wanted = 0
                for truth, listed in zip(full.scores(songs, 10), quick, strict=True):
                    best = {pair for pair in truth[:10] if pair[1] >= full.model.identity.threshold}
                    kept, wanted = kept + len(best & set(listed)), wanted + len(best)
                yield (
                    f"Quick search, {len(songs)} {name}, {model}: keeps {kept} of {wanted} "
                    f"({kept / max(wanted, 1):.1%})"
                )

    def originality(self) -> Iterator[str]:
        for model in MODELS:
            check = check_originality(
                self.maestro, self.inputs.data / "saner-chen/generated", model=model
            )
            for group in ("T-CPI", "V-CPI", "T-CSQ"):
                pieces = [piece for piece in check.pieces if piece.name.startswith(group)]
                scores = [piece.sources[0].score for piece in pieces]
                share = statistics.mean(piece.matched_share for piece in pieces)
                best = pieces[0].sources[0]
                yield (
                    f"Originality, {model}, {group}: {sum(p.similar_count > 0 for p in pieces)} of "
                    f"{len(pieces)} have a source at the threshold; best score, median "
                    f"{statistics.median(scores):.2f}, highest {max(scores):.2f} "
                    f"({pieces[0].name}, {Path(best.path).name}); "
                    f"mean share of bars matched {share:.0%}"
                )

    def _library(self, name: str) -> Library:
        library = Library(self.libraries / f"{name}.msimlib")
        add_to_library(library, self.inputs.unpacked(name))
        return library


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
    for number in rng.permutation(numbers)[:count]:
        song = library.song(works[number])
        melody = [part.name for part in song.parts].index("MELODY")
        hooks = (
            cut(song, range(b, b + 4), melody).song for b in rng.permutation(song.bar_count - 3)
        )
        hook = next(hook for hook in hooks if len(hook.notes) >= 12)
        queries.append((works[number], vary(hook, HOOK_VARIATIONS, rng)))
    return queries


def main() -> None:
    parts = ("excerpts", "hooks", "recall", "originality")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the reference data")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--queries", type=int, default=100, help="excerpts, and hooks")
    parser.add_argument("--exhaustive", type=int, default=15, help="queries that recall rests on")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the libraries between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        trials = Trials(
            Inputs(arguments.data, folder), folder, arguments.queries, arguments.exhaustive
        )
        for part in arguments.only:
            for line in getattr(trials, part)():
                print(line, flush=True)


if __name__ == "__main__":
    main()
