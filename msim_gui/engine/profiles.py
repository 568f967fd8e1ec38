"""Each feature's values in two passages, as a pair of histograms."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from msim_gui.engine.result import Match
from msim_gui.features.extract import bar_features, defined_bars
from msim_gui.features.registry import FEATURES, FIFTHS, Feature
from msim_gui.song.model import Song

_MOST_BINS = 14


@dataclass(frozen=True)
class Histogram:
    """Each side's shares sum to 1, or are all 0 where it had nothing to count."""

    name: str
    label: str
    note: str  # what the bins or the shares are
    bins: tuple[str, ...]
    a: tuple[float, ...]
    b: tuple[float, ...]


def passage_histograms(
    a: Song, b: Song, match: Match, names: Iterable[str]
) -> tuple[Histogram, ...]:
    """For those of `names` that are features. They cover every part in scope, as the maps do."""
    return tuple(_histogram(FEATURES[name], a, b, match) for name in names if name in FEATURES)


def _histogram(feature: Feature, a: Song, b: Song, match: Match) -> Histogram:
    sides = [_values(a, match.bars_a, feature.name), _values(b, match.bars_b, feature.name)]
    if not feature.bins:
        note = "share of bars with each value"
        bins, totals = _counted_values(sides)
    else:
        note = "semitones" if "Interval Histogram" in feature.name else ""
        bins, totals = feature.bins, np.array([values.sum(axis=0) for values in sides])
        if feature.name == FIFTHS and match.transposition % 12:
            totals[1], note = np.roll(totals[1], -7 * match.transposition), "in A’s key"
        if len(bins) > _MOST_BINS:
            bins, totals = _shortened(bins, totals)
    shares = totals / np.maximum(totals.sum(axis=1, keepdims=True), 1e-12)
    ours, theirs = shares.tolist()
    return Histogram(feature.name, feature.label, note, bins, tuple(ours), tuple(theirs))


def _values(song: Song, bars: range, name: str) -> np.ndarray:
    return bar_features(song, [name])[name][bars][defined_bars(song, name)[bars]]


def _counted_values(sides: list[np.ndarray]) -> tuple[tuple[str, ...], np.ndarray]:
    """A feature that is one number a bar: how many bars have each value."""
    values = np.concatenate(sides)
    if (values == np.round(values)).all() and ((values >= 0) & (values < 12)).all():
        edges = np.arange(13.0)
    else:
        edges = np.histogram_bin_edges(values, 8)
    counts = np.array([np.histogram(side, edges)[0] for side in sides], float)
    return tuple(f"{edge:.3g}" for edge in edges[:-1]), counts


def _shortened(bins: tuple[str, ...], totals: np.ndarray) -> tuple[tuple[str, ...], np.ndarray]:
    """Intervals past the octave share a bin; an axis that does not start at 0 is coarsened."""
    if bins[0] == "0":
        starts = np.arange(_MOST_BINS)
        labels = (*bins[: _MOST_BINS - 1], f"{bins[_MOST_BINS - 1]}+")
    else:
        starts = np.arange(0, len(bins), -(-len(bins) // 8))
        labels = tuple(bins[start] for start in starts)
    return labels, np.add.reduceat(totals, starts, axis=1)
