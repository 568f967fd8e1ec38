"""Chords and vertical intervals, over all parts at once."""

from functools import cache

import numpy as np

from msim_gui.features.arrays import (
    deviation,
    ranges,
    ratio,
    run_starts,
    shares,
    tally,
    two_largest,
)
from msim_gui.features.bars import Bars, once
from msim_gui.features.sounding import chords, tones

CHORD_TYPES = (
    "two classes",
    "minor",
    "major",
    "diminished",
    "augmented",
    "other triad",
    "minor seventh",
    "dominant seventh",
    "major seventh",
    "other four classes",
    "five or more classes",
)
_NAMED_CHORDS = {
    "minor": (0, 3, 7),
    "major": (0, 4, 7),
    "diminished": (0, 3, 6),
    "augmented": (0, 4, 8),
    "minor seventh": (0, 3, 7, 10),
    "dominant seventh": (0, 4, 7, 10),
    "major seventh": (0, 4, 7, 11),
}


@once
def interval_weights(bars: Bars) -> np.ndarray:
    """Every pair of pitches that sound together, weighted by ticks and by their velocities."""
    held = tones(bars)
    shape = (bars.count, 12)
    one, other = ranges(np.arange(1, len(held.start) + 1), np.searchsorted(held.start, held.end))
    ticks = np.minimum(held.end[one], held.end[other]) - held.start[other]
    interval = np.abs(held.pitch[one] - held.pitch[other]) % 12
    pairs = ticks * (held.velocity[one] + held.velocity[other])
    unisons = (held.end - held.start) * held.velocity * held.doubled
    weights = tally(held.bar[one], interval, shape, pairs).astype(float)
    weights[:, 0] += np.bincount(held.bar, unisons, bars.count)
    return weights


@once
def _class_sets(bars: Bars) -> np.ndarray:
    """Each chord's pitch classes, a bit for each."""
    sounding = chords(bars)
    return np.bitwise_or.reduceat(1 << sounding.pitches % 12, sounding.first)


@cache
def _type_of_class_set() -> np.ndarray:
    by_size = np.array([0, 0, 0, 5, 9] + [10] * 8)
    types = by_size[np.bitwise_count(np.arange(4096))]
    for name, intervals in _NAMED_CHORDS.items():
        for root in range(12):
            types[sum(1 << (root + step) % 12 for step in intervals)] = CHORD_TYPES.index(name)
    return types


@once
def chord_type_ticks(bars: Bars) -> np.ndarray:
    """jSymbolic leaves out pitch 127 and chords of all twelve classes; here they count."""
    sounding, sets = chords(bars), _class_sets(bars)
    ticks = sounding.ticks * (np.bitwise_count(sets) >= 2)
    return tally(sounding.bar, _type_of_class_set()[sets], (bars.count, len(CHORD_TYPES)), ticks)


@once
def class_count_ticks(bars: Bars) -> np.ndarray:
    sounding = chords(bars)
    sizes = np.bitwise_count(_class_sets(bars))
    return tally(sounding.bar, sizes, (bars.count, 13), sounding.ticks)


def interval_histogram(bars: Bars) -> np.ndarray:
    return shares(interval_weights(bars))


def chord_type_histogram(bars: Bars) -> np.ndarray:
    return shares(chord_type_ticks(bars))


def commonest_interval(bars: Bars) -> np.ndarray:
    return two_largest(interval_weights(bars))[0]


def second_interval(bars: Bars) -> np.ndarray:
    return two_largest(interval_weights(bars))[1]


def top_two_distance(bars: Bars) -> np.ndarray:
    first, second = two_largest(interval_weights(bars))
    return np.abs(first - second)


def class_count_variability(bars: Bars) -> np.ndarray:
    return deviation(class_count_ticks(bars), np.arange(13))


def chord_duration(bars: Bars) -> np.ndarray:
    """In quarters. jSymbolic loses a tick at each change of chord; here none is lost."""
    sounding = chords(bars)
    chord = np.repeat(np.arange(len(sounding.size)), sounding.size)
    # A chord is its classes in the order of their lowest pitches, so an inversion is a new one.
    lowest = np.sort(np.unique(chord * 12 + sounding.pitches % 12, return_index=True)[1])
    first = np.flatnonzero(run_starts(chord[lowest]))
    rank = np.arange(len(lowest)) - first[chord[lowest]]
    label = np.add.reduceat((sounding.pitches[lowest] % 12 + 1) << (4 * rank), first)
    runs = np.bincount(sounding.bar, run_starts(sounding.bar, label), bars.count)
    quarters = ratio(class_count_ticks(bars).sum(axis=1), runs * bars.ticks_per_quarter)
    seconds = bars.seconds(bars.barlines)
    first_tick = bars.seconds(bars.barlines[:-1] + 1) - seconds[:-1]
    return quarters * ratio(first_tick * np.diff(bars.barlines), np.diff(seconds))
