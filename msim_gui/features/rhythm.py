"""Rhythm and beat features: the only ones in which drums count."""

from dataclasses import fields

import numpy as np

from msim_gui.features.arrays import deviation, ranges, ratio, run_starts, shares, tally
from msim_gui.features.bars import Bars, Notes, once

VALUES = np.array([1 / 8, 1 / 4, 1 / 2, 3 / 4, 1, 1.5, 2, 3, 4, 6, 8, 12])  # quarters
TEMPOS = np.arange(40, 201)  # beats a minute
_STANDARD_TEMPO = 120
_RELATED_MULTIPLES = np.array([1, 2, 3, 4, 6, 8])


@once
def _all_notes(bars: Bars) -> Notes:
    order = np.argsort(np.concatenate([bars.notes.start, bars.drums.start]), kind="stable")
    columns = ([getattr(bars.notes, f.name), getattr(bars.drums, f.name)] for f in fields(Notes))
    return Notes(*(np.concatenate(column)[order] for column in columns))


@once
def _note_values(bars: Bars) -> np.ndarray:
    notes = _all_notes(bars)
    centres = (VALUES * bars.ticks_per_quarter).astype(np.int64)
    return np.searchsorted((centres[:-1] + centres[1:]) // 2, notes.end - notes.start, "right")


@once
def value_counts(bars: Bars) -> np.ndarray:
    return tally(_all_notes(bars).bar, _note_values(bars), (bars.count, len(VALUES)))


def _pulse_strengths(bars: Bars, ticks_a_minute: np.ndarray) -> np.ndarray:
    """The autocorrelation of each bar's onsets, weighted by velocity and binned by tempo."""
    notes = _all_notes(bars)
    first = np.flatnonzero(run_starts(notes.start))
    bar, tick = notes.bar[first], notes.start[first]
    loudness = np.add.reduceat(notes.velocity, first)
    reach = np.minimum(tick + ticks_a_minute[bar] / (TEMPOS[0] - 1), bars.barlines[bar + 1])
    after = np.arange(1, len(tick) + 1)
    one, other = ranges(after, np.maximum(np.searchsorted(tick, reach), after))
    tempo = (ticks_a_minute[bar[one]] // (tick[other] - tick[one] + 1)).astype(np.int64) + 1
    weights = loudness[one] * loudness[other] * ((tempo >= TEMPOS[0]) & (tempo <= TEMPOS[-1]))
    column = np.clip(tempo - TEMPOS[0], 0, len(TEMPOS) - 1)
    return tally(bar[one], column, (bars.count, len(TEMPOS)), weights)


@once
def pulses(bars: Bars) -> np.ndarray:
    microseconds = np.floor(np.diff(bars.seconds(bars.barlines)) * 1e6 + 1e-4)
    return _pulse_strengths(bars, ratio(np.diff(bars.barlines) * 60e6, microseconds))


@once
def standard_pulses(bars: Bars) -> np.ndarray:
    return _pulse_strengths(bars, np.full(bars.count, _STANDARD_TEMPO * bars.ticks_per_quarter))


def _peaks(strengths: np.ndarray, floor: np.ndarray) -> np.ndarray:
    """jSymbolic's peaks: on a falling slope, every second bin above the floor is one."""
    unshadowed = strengths > floor
    shadowing = strengths[:, :-1] >= strengths[:, 1:]
    for below in np.flatnonzero((unshadowed[:, :-1] & unshadowed[:, 1:]).any(axis=0)):
        unshadowed[:, below + 1] &= ~(unshadowed[:, below] & shadowing[:, below])
    unshadowed[:, :-1] &= shadowing
    return unshadowed


def value_histogram(bars: Bars) -> np.ndarray:
    return shares(value_counts(bars))


def beat_histogram(bars: Bars) -> np.ndarray:
    return shares(pulses(bars))


def run_length_histogram(bars: Bars) -> np.ndarray:
    notes = _all_notes(bars)
    order = np.argsort(notes.voice, kind="stable")
    cell = (notes.bar * len(VALUES) + _note_values(bars))[order]
    first = np.flatnonzero(run_starts(notes.voice[order], cell))
    cell, length = cell[first], np.diff(first, append=len(order))
    by_cell = np.lexsort((length, cell))
    cells, begin, runs = np.unique(cell[by_cell], return_index=True, return_counts=True)
    medians = np.zeros((bars.count, len(VALUES)))
    medians.flat[cells] = length[by_cell[begin + runs // 2]]
    return shares(medians)


def value_variability(bars: Bars) -> np.ndarray:
    return deviation(value_counts(bars), VALUES)


def commonest_value_share(bars: Bars) -> np.ndarray:
    return value_histogram(bars).max(axis=1)


def strong_pulses(bars: Bars) -> np.ndarray:
    strengths = standard_pulses(bars)
    return _peaks(strengths * 10, strengths.sum(axis=1, keepdims=True)).sum(axis=1)


def polyrhythms(bars: Bars) -> np.ndarray:
    """The share of peaks unrelated to the highest. jSymbolic gives the related share instead."""
    strengths = standard_pulses(bars)
    peaks = _peaks(strengths * 10, 3 * strengths.max(axis=1, keepdims=True))
    main = TEMPOS[(strengths * peaks).argmax(axis=1)]
    related = np.zeros_like(peaks)
    for multiple in _RELATED_MULTIPLES:
        for tempo in (main * multiple, main / multiple):
            whole = (tempo % 1 == 0) & (tempo <= TEMPOS[-1])
            related |= whole[:, None] & (np.abs(TEMPOS - tempo[:, None]) <= 3)
    return ratio((peaks & ~related).sum(axis=1), peaks.sum(axis=1))
