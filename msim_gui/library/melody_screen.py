"""A quick estimate of an aligning model's verdict on many works, from their stored steps.

It is a local alignment like the model's, but of steps between notes, which are the same in every
key and tempo: one pass stands for the model's twelve keys and several note values. Everything that
depends on the query is worked out first, as tables of its notes' scores against each code.

The query's notes are dealt down the lanes, so that the note before is in the vector before and
every load is aligned.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit

from msim_gui.engine.align import traits as trait
from msim_gui.engine.align.aligner import aligner_of
from msim_gui.engine.align.lanes import LANES, higher, largest, load, plus, spread, store
from msim_gui.engine.align.profile import search_surprises
from msim_gui.engine.model import Model
from msim_gui.library.sketch import (
    MELODY,
    NO_PLACE,
    NO_STEP,
    NOTES,
    PLACE,
    REACH,
    RHYTHMS,
    VARIETY,
    Sketch,
    steps_of,
)
from msim_gui.song.model import Song

_UNIT = 16  # to a nat
_WIDTH = 12 * LANES  # notes of the query at once, so that its tables stay in the processor's cache
_OVERLAP = LANES
_NEVER = np.iinfo(np.int16).min

# In nats, chosen so that the works that `default` ranks first come early.
_MOVES = ((1, 1, 0.0), (2, 1, 1.5), (3, 1, 1.8), (1, 2, 1.5), (2, 2, 1.5), (1, 3, 1.8))
"""Notes on in the query, notes on in the work, and the cost of those passed over."""
_SAME_STEP, _BY_SURPRISE, _BACKING = 0.6, 0.45, 0.15
_RHYTHM_SLOPE, _OTHER_RHYTHM = 0.35, 1.0
_BY_PLACE = np.full(NO_PLACE, -0.4)  # by the sixteenths between two notes' places in their bars
_BY_PLACE[::4] = 0.65, -0.3, 0.0, -0.3
_IN_MELODY, _BY_VARIETY = 2.0, 2.0

# Seconds of one core, estimated from counts of notes so that every machine lists the same works.
_EACH_WORK, _EACH_NOTE, _EACH_NOTE_PAIR = 3e-3, 2e-6, 1.7e-8
_AFFORDABLE = 6.0  # for comparing every work
_FOR_EACH_BAR, _SPENT_BARS = 0.04, (16, 100)  # otherwise, for ten results


class MelodyScreen:
    def __init__(self, query: Song, model: Model) -> None:
        profile = aligner_of(model).profile(query)
        steps, notes = steps_of(query, profile.lines), profile.note >= 0
        traits, prior = profile.traits[notes], profile.prior[profile.line[notes]]
        self._notes, self._bars = len(steps), query.bar_count
        starts = range(0, max(len(steps) - _OVERLAP, 1), _WIDTH - _OVERLAP)
        spans = (slice(start, start + _WIDTH) for start in starts)
        self._tables = [_tables(steps[span], traits[span], prior[span]) for span in spans]

    def shortlisted(self, sketches: Sequence[Sketch], wanted: int) -> int:
        notes = np.array([len(sketch.steps) for sketch in sketches])
        spent = np.cumsum(_EACH_WORK + notes * (_EACH_NOTE + _EACH_NOTE_PAIR * self._notes))
        if spent.max(initial=0) <= _AFFORDABLE:
            return len(sketches)
        allowed = _FOR_EACH_BAR * np.clip(self._bars, *_SPENT_BARS) * max(wanted / 10, 1)
        return max(int(np.searchsorted(spent, allowed)), wanted + 4)

    def promise(self, sketches: Sequence[Sketch]) -> np.ndarray:
        steps = np.concatenate([sketch.steps for sketch in sketches])
        lines = np.concatenate([sketch.lines for sketch in sketches])
        stops, best = np.cumsum(lines[:, NOTES], dtype=np.int64), np.zeros(len(lines))
        for moves, places, prior in self._tables:
            rows = _aligned(np.zeros(4 * (len(prior) + REACH * LANES)))
            found = _best_alignments(moves, places, prior, rows, steps, stops)
            best = np.maximum(best, found / _UNIT)
        best += _IN_MELODY * lines[:, MELODY] - _BY_VARIETY * np.log(8.0 + lines[:, VARIETY])
        works = np.repeat(np.arange(len(sketches)), [len(sketch.lines) for sketch in sketches])
        promise = np.full(len(sketches), -np.inf)
        np.maximum.at(promise, works, best)
        return promise


def _tables(steps: np.ndarray, traits: np.ndarray, prior: np.ndarray) -> tuple[np.ndarray, ...]:
    """The scores of a stretch of the query: by step and move, by place, and of its own lines."""
    backing = 1 - traits[:, trait.TUNEFUL]
    pitch, rhythm = search_surprises(traits)
    gain = _SAME_STEP + _BY_SURPRISE * (pitch + rhythm) - _BACKING * backing
    moves = np.full((NO_STEP + 1, len(_MOVES), len(steps)), -np.inf, np.float32)
    classes = np.arange(RHYTHMS)[:, None]
    for move, (mine, theirs, cost) in enumerate(_MOVES):
        notes = mine + np.flatnonzero(steps[mine:, mine - 1] != NO_STEP)
        interval, own = np.divmod(steps[notes, mine - 1].astype(int), RHYTHMS)
        apart = np.abs(own - classes + 3 * np.log2(mine / theirs))
        lost = np.minimum(_RHYTHM_SLOPE * apart, _OTHER_RHYTHM + _BY_SURPRISE * rhythm[notes])
        moves[interval * RHYTHMS + classes, move, notes] = gain[notes] - lost - cost
    there, here = np.arange(NO_PLACE + 1)[:, None], steps[:, PLACE]
    places = _BY_PLACE[(there - here) % NO_PLACE] * (np.maximum(there, here) < NO_PLACE)
    by_vector = _dealt(moves).swapaxes(1, 2)  # a vector's moves lie together
    return _aligned(by_vector), _aligned(_dealt(places)), _aligned(_dealt(prior))


def _dealt(nats: np.ndarray) -> np.ndarray:
    """[..., note] to [..., vector, lane], in the kernel's units."""
    count = nats.shape[-1]
    vectors = max(REACH, -(-count // LANES))
    filled = np.full((*nats.shape[:-1], LANES * vectors), _NEVER, np.int16)
    filled[..., :count] = np.rint(_UNIT * nats).clip(min=_NEVER)
    return filled.reshape(*nats.shape[:-1], LANES, vectors).swapaxes(-1, -2)


def _aligned(values: np.ndarray) -> np.ndarray:
    """Flat, and starting on a whole vector in memory."""
    room = np.empty(values.size + LANES, np.int16)
    flat = room[-room.ctypes.data // room.itemsize % LANES :][: values.size]
    flat[:] = values.ravel()
    return flat


@njit(cache=True, nogil=True)
def _best_alignments(
    moves: np.ndarray,
    places: np.ndarray,
    prior: np.ndarray,
    rows: np.ndarray,
    steps: np.ndarray,
    stops: np.ndarray,
) -> np.ndarray:
    """The best score in each line. The lines' `steps` lie end to end, and end at `stops`."""
    width, margin, zero = len(prior), REACH * LANES, spread(0)
    row, code = margin + width, len(_MOVES) * width
    found, first = np.zeros(len(stops), np.int64), 0
    for line in range(len(stops)):
        peak = zero
        for note in range(first, stops[line]):
            here, up1 = (note & 3) * row + margin, (note - 1 & 3) * row + margin
            up2, up3 = (note - 2 & 3) * row + margin, (note - 3 & 3) * row + margin
            by1, by2, by3 = steps[note, 0] * code, steps[note, 1] * code, steps[note, 2] * code
            place = steps[note, PLACE] * width
            # Before a lane's first notes come the last of the lane before.
            for back in range(LANES, margin + 1, LANES):
                store(rows, up1 - back, load(rows, up1 + width - back - 1))
            for at in range(width - LANES, -1, -LANES):
                on1, on2, on3, own = at - LANES, at - 2 * LANES, at - 3 * LANES, at * len(_MOVES)
                best = plus(load(rows, up1 + on1), load(moves, by1 + own))
                best = higher(best, plus(load(rows, up1 + on2), load(moves, by1 + own + LANES)))
                best = higher(best, plus(load(rows, up1 + on3), load(moves, by1 + own + 2 * LANES)))
                best = higher(best, plus(load(rows, up2 + on1), load(moves, by2 + own + 3 * LANES)))
                best = higher(best, plus(load(rows, up2 + on2), load(moves, by2 + own + 4 * LANES)))
                best = higher(best, plus(load(rows, up3 + on1), load(moves, by3 + own + 5 * LANES)))
                best = higher(plus(best, load(places, place + at)), zero)
                store(rows, here + at, best)
                peak = higher(peak, plus(best, load(prior, at)))
        found[line], first = largest(peak), stops[line]
    return found
