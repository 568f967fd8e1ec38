"""Measure what unrelated songs of each size reach, and set the threshold by it."""

from collections.abc import Iterator, Sequence

import numpy as np

from msim_gui.engine.align.calibration import Calibration
from msim_gui.engine.align.judge import AlignmentJudge
from msim_gui.engine.model import Model
from msim_gui.progress import Progress
from msim_gui.song.model import Song
from msim_gui.training.default.pairs import Pair, PairMaker

SIZE_GROUPS = 5
EXCERPT_GROUPS = 4  # the smallest groups, which share one level
EXCEEDING = 4  # a rarity is claimed only if this many reference pairs of each size reach it
RARITIES = (1, 1.5, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
# Whole songs are far more often compared on a hunch, so their false alarms must be rarer.
FLAGGED = (0.016, 0.0055)  # of unrelated excerpts, and of the longest unrelated pairs

# While chance is measured, no level holds commonplace matches down too far or not at all.
PROVISIONAL = Calibration(np.array([8.0]), np.array([5.0]), np.array([1.0]), np.zeros((1, 1)))


def measure_chance(
    sets: Sequence[Sequence[Song]],
    model: Model,
    count: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Calibration:
    """From `count` pairs, each within one repertoire, judged by a model with PROVISIONAL."""

    def judged(pair: Pair) -> tuple[float, float]:
        a, b = sorted((pair.a, pair.b), key=lambda song: len(song.notes))
        judge = AlignmentJudge(a, b, model)
        return judge.size, judge.margins.max(initial=-20) + PROVISIONAL.level(judge.size)

    results = []
    for songs in sets:
        for pair in _pairs(songs, count // len(sets), rng):
            results.append(judged(pair))
            progress(len(results) / count, "Measuring chance")
    size, evidence = np.array(sorted(results)).T
    groups = np.array_split(np.arange(len(size)), SIZE_GROUPS)
    sizes = np.array([size[group].mean() for group in groups])
    short, long = np.concatenate(groups[:EXCERPT_GROUPS]), groups[-1]
    tails = (
        np.quantile(evidence[short], 1 - FLAGGED[0]),
        np.quantile(evidence[long], 1 - FLAGGED[1]),
    )
    levels = np.interp(sizes, sizes[[EXCERPT_GROUPS - 1, -1]], tails)
    margin = evidence - np.interp(size, sizes, levels)
    rarities = np.array([r for r in RARITIES if r * EXCEEDING <= len(groups[-1])])
    margins = np.array([np.quantile(margin[group], 1 - 1 / rarities) for group in groups])
    return Calibration(sizes, levels, rarities, margins)


def _pairs(songs: Sequence[Song], count: int, rng: np.random.Generator) -> Iterator[Pair]:
    """Melodies and arrangements, cut and whole, never two from one song and never a pair twice."""
    maker = PairMaker(songs, rng)
    short, longer = maker.excerpts(4, 16), maker.excerpts(12, 40)
    arranged = maker.excerpts(8, 32, arranged=True)
    kinds = ((short, short), (short, longer), (longer, longer), (arranged, songs), (songs, songs))
    for one, other in kinds:
        yield from maker.unrelated(one, other, count // len(kinds))
