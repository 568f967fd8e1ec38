"""Pitch statistics. Each note counts once; classes are the plain numbers 0 (C) to 11."""

import numpy as np

from msim_gui.features.arrays import deviation, mean, median, ratio, shares, tally
from msim_gui.features.bars import Bars, once

_CLASSES = np.arange(12)


@once
def class_counts(bars: Bars) -> np.ndarray:
    return tally(bars.notes.bar, bars.notes.pitch % 12, (bars.count, 12))


def class_histogram(bars: Bars) -> np.ndarray:
    """Rotated to begin at the commonest class."""
    counts = class_counts(bars)
    return shares(np.take_along_axis(counts, (counts.argmax(axis=1)[:, None] + _CLASSES) % 12, 1))


def fifths_histogram(bars: Bars) -> np.ndarray:
    """C, G, D and so on. It is not rotated, so it changes with the key."""
    return shares(class_counts(bars))[:, _CLASSES * 7 % 12]


def tonal_centres(bars: Bars) -> np.ndarray:
    fifths = fifths_histogram(bars)
    neighbours = np.maximum(np.roll(fifths, 1, axis=1), np.roll(fifths, -1, axis=1))
    return ((fifths >= 0.09) & (fifths > neighbours)).sum(axis=1)


def common_classes(bars: Bars) -> np.ndarray:
    return (shares(class_counts(bars)) >= 0.2).sum(axis=1)


def mean_class(bars: Bars) -> np.ndarray:
    return mean(class_counts(bars), _CLASSES)


def variability(bars: Bars) -> np.ndarray:
    return deviation(class_counts(bars), _CLASSES)


def skewness(bars: Bars) -> np.ndarray:
    """Pearson's median skewness."""
    counts = class_counts(bars)
    skew = ratio(3 * (mean_class(bars) - median(counts)), variability(bars))
    return np.where(counts.sum(axis=1) >= 3, skew, 0)


def kurtosis(bars: Bars) -> np.ndarray:
    """Sample excess kurtosis. jSymbolic adds the last term, which should be subtracted."""
    counts, spread = class_counts(bars), variability(bars)
    n = counts.sum(axis=1).astype(float)
    fourth = ratio((counts * (_CLASSES - mean_class(bars)[:, None]) ** 4).sum(axis=1), spread**4)
    excess = ratio(n * (n + 1) * fourth - 3 * (n - 1) ** 3, (n - 1) * (n - 2) * (n - 3))
    return np.where((n >= 4) & (spread > 0), excess, 0)
