"""A model's accuracy on the reference data, at its own threshold.

    python -m benchmarks.accuracy DATA [--model M] [--split development|held-out|all] [--only TEST]

Held out, and never used to choose anything: every third dispute, every third tune family, every
second wild file, POP909's songs 601 to 700, and the paper's independent pieces.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.inputs import Inputs
from msim_gui import Match, MsimError, Song, compare, load_model, load_song
from msim_gui.engine.compare import pair_score
from msim_gui.engine.model import Model
from msim_gui.song.load import find_songs
from msim_gui.training.borrowing import set_into
from msim_gui.training.evaluation import evaluate
from msim_gui.training.labelled import LabelledSet, read_labelled
from msim_gui.training.statistics import Trial, measure, wilson
from msim_gui.training.variations import melody_notes, tune_of

Rows = Iterator[tuple[str, str]]
Span = tuple[float, float]


def in_split(index: int, every: int, split: str) -> bool:
    return split == "all" or (index % every == every - 1) == (split == "held-out")


def labelled_split(table: Path, split: str) -> LabelledSet:
    whole = read_labelled(table)
    kept = np.array([in_split(group, 3, split) for group in whole.groups])
    queries, candidates = (side[kept[side]] for side in (whole.queries, whole.candidates))
    return replace(whole, queries=queries, candidates=candidates)


@dataclass
class Bench:
    inputs: Inputs
    model: Model
    split: str
    pairs: int

    def labelled(self, table: str) -> LabelledSet:
        return labelled_split(self.inputs.data / table, self.split)

    @cached_property
    def pop(self) -> list[Song]:
        first = 501 if self.split == "development" else 601
        folder = self.inputs.unpacked("pop909")
        return [load_song(folder / f"{number}.mid") for number in range(first, first + 100)]

    def flagged(self, songs: Sequence[Song]) -> str:
        """Among pairs drawn at random, with an interval from resampling the songs."""
        every = np.array(list(combinations(range(len(songs)), 2)))
        scores, compared = np.zeros((len(songs),) * 2), np.eye(len(songs), dtype=bool)
        for a, b in np.random.default_rng(0).permutation(every)[: self.pairs]:
            scores[a, b], compared[a, b] = pair_score(songs[a], songs[b], self.model), True
        trial = Trial(scores, np.arange(len(songs)), np.arange(len(songs)), compared)
        threshold = self.model.identity.threshold
        counts, rate = trial.counts(threshold), measure(trial, threshold, 200).unrelated_flagged
        return f"{counts.false_positive} of {counts.unrelated:,}: {rate.text('.1%')}"


def disputes(bench: Bench) -> Rows:
    result = evaluate(bench.labelled("disputes/pairs.csv"), bench.model)
    counts, figures = result.trial.counts(result.threshold), result.measures
    yield "true partner first", f"{round(figures.first.value * counts.related)} of {counts.related}"
    yield "AUC", figures.auc.text(".3f")
    hits, alarms = figures.related_flagged.text(".0%"), figures.unrelated_flagged.text(".1%")
    yield "true pairs flagged", f"{counts.true_positive} of {counts.related}: {hits}"
    yield "unrelated pairs flagged", f"{counts.false_positive} of {counts.unrelated:,}: {alarms}"


def embedded(bench: Bench) -> Rows:
    """Each excerpt replaces the melody of its own pop song from a barline, three times over."""
    labelled, rng = bench.labelled("disputes/pairs.csv"), np.random.default_rng(0)
    found = []
    for pair in list(zip(labelled.candidates, labelled.queries, strict=True)) * 3:
        songs, spans = [], []
        for index, host in zip(pair, rng.choice(len(bench.pop), 2, replace=False), strict=True):
            source = labelled.songs[index]
            length = float(source.barlines[-1])
            start = _barline_for(bench.pop[host], length, rng)
            tune = tune_of(source.notes[melody_notes(source)])
            songs.append(set_into(bench.pop[host], tune, start, length, 0))
            spans.append((start, start + length))
        best = compare(songs[0], songs[1], bench.model).matches[:1]
        found.append(any(min(_shares(match, songs, spans)) > 0.5 for match in best))
    yield "best match flagged, at the right place", _share(found, len(found) // 3)


def planted(bench: Bench) -> Rows:
    """Four bars of one melody, transposed, at any eighth of a bar of another song."""
    rng, found = np.random.default_rng(0), []
    for a, host in zip(bench.pop * 2, bench.pop[1:] + bench.pop[:1] + bench.pop[::-1], strict=True):
        melody = a.notes[melody_notes(a, 0)]
        sung = np.bincount(a.bar_at(melody["onset"]), minlength=a.bar_count) > 0
        first = rng.choice(np.flatnonzero(np.convolve(sung, np.ones(4), "valid") == 4))
        start, end = a.span_quarters(range(first, first + 4))
        taken = melody[(melody["onset"] >= start - 1e-9) & (melody["onset"] < end - 1e-9)].copy()
        taken["pitch"] += rng.choice([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6])
        at = _barline_for(host, end - start + 4, rng) + rng.integers(8) / 2
        b = set_into(host, tune_of(taken, start), at, end - start, 0)
        span = np.array([taken["onset"][0], taken["onset"][-1]])
        wanted = [song.bar_at(times + 0.06) for song, times in ((a, span), (b, span - start + at))]
        places = (p for m in compare(a, b, bench.model).matches[:3] for p in (m, *m.repeats))
        edges = ([(bars[0], bars[-1]) for bars in (p.bars_a, p.bars_b)] for p in places)
        found.append(any(np.abs(np.array(edge) - wanted).max() <= 1 for edge in edges))
    yield "among the first three matches, edges within a bar", _share(found, len(found))


def families(bench: Bench) -> Rows:
    result = evaluate(bench.labelled("tune-families/groups.csv"), bench.model)
    yield "MAP", result.measures.mean_average_precision.text(".3f")


def pop(bench: Bench) -> Rows:
    yield "unrelated whole songs flagged", bench.flagged(bench.pop)


def wild(bench: Bench) -> Rows:
    """Files that hold the same song are left in, and count as false alarms."""
    songs = []
    for index, path in enumerate(sorted(find_songs([bench.inputs.unpacked("wild")]))):
        try:
            songs += [load_song(path)] if in_split(index, 2, bench.split) else []
        except MsimError:
            continue
    yield "unrelated whole songs flagged", bench.flagged(songs)


def bands(bench: Bench) -> Rows:
    paths = sorted((bench.inputs.data / "band-versions").glob("*.mid"))
    songs = [(path.name.split(".")[0], load_song(path)) for path in paths]
    flagged: dict[bool, list[bool]] = {True: [], False: []}
    for (title_a, a), (title_b, b) in combinations(songs, 2):
        score = pair_score(a, b, bench.model)
        flagged[title_a == title_b].append(score >= bench.model.identity.threshold)
    for same, name in ((True, "same song flagged"), (False, "different songs flagged")):
        yield name, f"{sum(flagged[same])} of {len(flagged[same])}"


def paper(bench: Bench) -> Rows:
    folder = "training" if bench.split == "development" else "independent"
    result = evaluate(read_labelled(bench.inputs.data / "saner-chen" / folder), bench.model)
    counts = result.trial.counts(result.threshold)
    errors = f"{counts.false_negative} missed, {counts.false_positive} false"
    yield f"{folder} pieces: F1", f"{counts.f1:.3f} ({errors})"


def _barline_for(host: Song, length: float, rng: np.random.Generator) -> float:
    """One from which the length fits, within the sung part of the song if that is long enough."""
    sung = host.notes["onset"][host.notes["part"] == 0]
    fitting = host.barlines[(host.barlines >= sung[0]) & (host.barlines + length <= sung[-1])]
    return float(rng.choice(fitting)) if len(fitting) else 0.0


def _shares(match: Match, songs: Sequence[Song], spans: Sequence[Span]) -> Iterator[float]:
    """In each song, the share of the match that lies within the span."""
    for song, bars, span in zip(songs, (match.bars_a, match.bars_b), spans, strict=True):
        start, end = song.span_quarters(bars)
        yield (min(end, span[1]) - max(start, span[0])) / (end - start)


def _share(found: Sequence[bool], independent: int) -> str:
    rate = wilson(float(np.mean(found)) * independent, independent)
    return f"{sum(found)} of {len(found)}: {rate.text('.0%')}"


TESTS: dict[str, Callable[[Bench], Rows]] = {
    test.__name__: test for test in (disputes, embedded, families, planted, pop, wild, bands, paper)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="default")
    parser.add_argument(
        "--split", choices=("development", "held-out", "all"), default="development"
    )
    parser.add_argument("--only", nargs="+", choices=TESTS, default=list(TESTS))
    parser.add_argument("--pairs", type=int, default=4950, help="of unrelated whole songs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(arguments.data, Path(scratch))
        bench = Bench(inputs, load_model(arguments.model), arguments.split, arguments.pairs)
        for name in arguments.only:
            for label, figure in TESTS[name](bench):
                print(f"| {name}: {label} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
