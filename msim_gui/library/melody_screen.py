"""A quick estimate of an aligning model's verdict on many works, from their stored steps.

It is a local alignment like the model's, but of steps between notes, which are the same in every
key and tempo: one pass stands for the model's twelve keys and several note values. Everything that
depends on the query is worked out first, as a table of the score of each move against each code.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit

from msim_gui.engine.align import traits as trait
from msim_gui.engine.align.aligner import aligner_of
from msim_gui.engine.align.lanes import LANES, higher, largest, load, minus, plus, spread, store
from msim_gui.engine.model import Model
from msim_gui.library.sketch import (
    HANDICAP,
    NO_STEP,
    REACH,
    RHYTHMS,
    STALE,
    UNIT,
    Sketch,
    line_steps,
)
from msim_gui.song.model import Song

MOVES = ((1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1))  # notes on in the query, and in the work
WIDTH = 8 * LANES  # of the query at once, so that its table stays in the processor's cache
OVERLAP = LANES
_NEVER = -10_000

# In nats.
P = {
    "base": 0.35,
    "surprise": 0.45,
    "echo": 0.3,
    "stock": 0.0,
    "rhythm": 0.3,
    "slope": 0.35,
    "floor": 1.0,
    "skip": 0.9,
    "swap": 1.0,
    "prior": 1.0,
    "size": 1.0,
    "cap": 4.0,
    "r0": 0.1,
    "rare": 0.0,
}


class MelodyScreen:
    def __init__(self, query: Song, model: Model) -> None:
        profile = aligner_of(model).profile(query)
        notes = profile.note >= 0
        lines = [line_steps(line) for line in profile.lines]
        codes = np.concatenate([np.empty((0, REACH), np.uint8), *lines])
        traits, prior = profile.traits[notes], profile.prior[profile.line[notes]]
        self.size = len(codes)
        self._tables = []
        for start in range(0, max(len(codes) - OVERLAP, min(len(codes), 1)), WIDTH - OVERLAP):
            span = slice(start, start + WIDTH)
            self._tables.append(_tables(codes[span], traits[span], prior[span]))

    def promise(self, sketches: Sequence[Sketch]) -> np.ndarray:
        sizes = np.array([len(sketch.steps) for sketch in sketches])
        steps = np.concatenate([sketch.steps for sketch in sketches])
        best = np.zeros(len(sketches))
        for moves, prior in self._tables:
            best = np.maximum(best, _best_alignments(moves, prior, steps, np.cumsum(sizes)) / UNIT)
        return best - P["size"] * np.log(sizes + 8)

    def shortlisted(self, promise: np.ndarray, sketches: Sequence[Sketch], wanted: int) -> int:
        return 3 * wanted


def _tables(
    codes: np.ndarray, traits: np.ndarray, prior: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Scores [move, code, note], and each note's line's prior, filled out to whole vectors."""
    surprise = np.minimum(traits[:, trait.TUNE_SURPRISE], P["cap"])
    surprise -= (1 - traits[:, trait.TUNEFUL]) * np.maximum(
        surprise - traits[:, trait.BACKING_SURPRISE], 0
    )
    rhythm = np.minimum((traits[:, trait.RHYTHM_SURPRISE] + traits[:, trait.VALUE_RARITY]) / 2, 2.5)
    gain = (
        P["base"]
        + P["surprise"] * surprise
        + P["rhythm"] * rhythm
        + P["rare"] * (traits[:, trait.PITCH_RARITY] - 2)
    )
    gain *= 1 - P["echo"] * np.maximum(traits[:, trait.PITCH_ECHO] - 1.1, 0)
    gain -= P["stock"] * traits[:, trait.STOCK]
    width = -(-len(codes) // LANES) * LANES
    moves = np.full((len(MOVES), NO_STEP + 1, width), _NEVER, np.int16)
    intervals, rhythms = np.divmod(np.arange(NO_STEP)[:, None], RHYTHMS)
    for table, (mine, theirs) in zip(moves, MOVES, strict=True):
        interval, own = np.divmod(codes[:, mine - 1].astype(int), RHYTHMS)
        apart = np.abs(own - rhythms + 3 * np.log2(mine / theirs))
        score = gain - np.minimum(
            P["slope"] * np.maximum(apart - P["r0"], 0), P["floor"] + P["rhythm"] * rhythm
        )
        score -= P["swap"] if mine == theirs == 2 else P["skip"] * (mine + theirs - 2)
        table[:NO_STEP, : len(codes)] = np.where(
            interval == intervals, np.rint(UNIT * score), _NEVER
        )
    priors = np.full(width, _NEVER, np.int16)
    priors[: len(prior)] = np.rint(UNIT * P["prior"] * (prior + 0))
    return moves, priors


@njit(cache=True, nogil=True)
def _best_alignments(
    moves: np.ndarray, prior: np.ndarray, steps: np.ndarray, stops: np.ndarray
) -> np.ndarray:
    """The best score in each work. The works' `steps` lie end to end, and end at `stops`."""
    width = moves.shape[2]
    table, row = moves.shape[1] * width, width + LANES  # a row has a margin of zeros on its left
    scores, zero = np.zeros(4 * row, np.int16), spread(0)
    found, first = np.zeros(len(stops), np.int64), 0
    for work in range(len(stops)):
        peak = zero
        for note in range(first, stops[work]):
            here, up1 = (note & 3) * row + LANES, (note - 1 & 3) * row + LANES
            up2, up3 = (note - 2 & 3) * row + LANES, (note - 3 & 3) * row + LANES
            by1, by2, by3 = steps[note, 0] * width, steps[note, 1] * width, steps[note, 2] * width
            stale, top = spread(np.int64(steps[note, STALE])), zero
            for at in range(0, width, LANES):
                best = plus(load(scores, up1 + at - 1), load(moves, by1 + at))
                best = higher(best, plus(load(scores, up2 + at - 1), load(moves, table + by2 + at)))
                best = higher(
                    best, plus(load(scores, up1 + at - 2), load(moves, 2 * table + by1 + at))
                )
                best = higher(
                    best, plus(load(scores, up2 + at - 2), load(moves, 3 * table + by2 + at))
                )
                best = higher(
                    best, plus(load(scores, up3 + at - 1), load(moves, 4 * table + by3 + at))
                )
                best = higher(
                    best, plus(load(scores, up1 + at - 3), load(moves, 5 * table + by1 + at))
                )
                best = higher(minus(best, stale), zero)
                store(scores, here + at, best)
                top = higher(top, plus(best, load(prior, at)))
            peak = higher(peak, minus(top, spread(np.int64(steps[note, HANDICAP]))))
        found[work], first = largest(peak), stops[work]
    return found
