"""Melodic features. A voice steps from the last note of one chord to the first of the next."""

import numpy as np

from msim_gui.features.arrays import mean, ratio, run_starts, shares, tally, two_largest
from msim_gui.features.bars import Bars, once

_ARPEGGIO_INTERVALS = [0, 3, 4, 7, 10, 11, 12, 15, 16]
_LONGEST_PITCH_GAP = 16


@once
def _steps(bars: Bars) -> tuple[np.ndarray, np.ndarray]:
    """The bar and the signed size of every melodic interval."""
    notes = bars.notes
    order = np.argsort(notes.voice, kind="stable")
    bar = notes.bar[order]
    step = np.flatnonzero(run_starts(notes.start[order]) & ~run_starts(notes.voice[order], bar))
    return bar[step], notes.pitch[order[step]] - notes.pitch[order[step - 1]]


@once
def interval_counts(bars: Bars) -> np.ndarray:
    bar, size = _steps(bars)
    return tally(bar, np.abs(size), (bars.count, 128))


@once
def direction_counts(bars: Bars) -> np.ndarray:
    """Falling and rising intervals."""
    bar, size = _steps(bars)
    return tally(bar, size > 0, (bars.count, 2), size != 0)


@once
def pitch_gap_counts(bars: Bars) -> np.ndarray:
    """How many onsets of its channel pass before a pitch is struck again."""
    notes = bars.notes
    channel = bars.channels[notes.voice]
    by_channel = np.argsort(channel, kind="stable")
    onset = np.empty(len(channel), np.int64)
    onset[by_channel] = np.cumsum(run_starts(channel[by_channel], notes.start[by_channel]))
    key = (channel * bars.count + notes.bar) * 128 + notes.pitch
    order = np.argsort(key, kind="stable")
    key, onset = key[order], onset[order]
    # Unisons share an onset, and each of them looks past the others to the next strike.
    new = run_starts(key, onset)
    following = np.append(np.flatnonzero(new), len(new))[np.cumsum(new)]
    note = np.flatnonzero(following < len(new))
    gap = onset[following[note]] - onset[note]
    kept = (key[following[note]] == key[note]) & (gap <= _LONGEST_PITCH_GAP)
    return tally(notes.bar[order[note[kept]]], gap[kept], (bars.count, _LONGEST_PITCH_GAP + 1))


def interval_histogram(bars: Bars) -> np.ndarray:
    return shares(interval_counts(bars))


def arpeggiation(bars: Bars) -> np.ndarray:
    return interval_histogram(bars)[:, _ARPEGGIO_INTERVALS].sum(axis=1)


def pitch_variety(bars: Bars) -> np.ndarray:
    return mean(pitch_gap_counts(bars), np.arange(_LONGEST_PITCH_GAP + 1))


def common_intervals(bars: Bars) -> np.ndarray:
    return (interval_histogram(bars) >= 0.09).sum(axis=1)


def mean_interval(bars: Bars) -> np.ndarray:
    return mean(interval_counts(bars), np.arange(128))


def direction(bars: Bars) -> np.ndarray:
    falling, rising = direction_counts(bars).T
    return ratio(rising, rising + falling)


def top_two_distance(bars: Bars) -> np.ndarray:
    first, second = two_largest(interval_counts(bars))
    return np.abs(first - second)
