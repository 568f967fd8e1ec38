"""Motion between lines. A line is a rank among the pitches that sound, not a part."""

import numpy as np

from msim_gui.features.arrays import ranges, run_starts, shares
from msim_gui.features.bars import Bars, once
from msim_gui.features.sounding import Chords, chords

_LOOKAHEAD_TICKS = 150  # whatever the file's resolution, as in jSymbolic


def _progressions(sounding: Chords, bar_count: int) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of chords to compare: each with the next of its size, if that comes soon."""
    end = np.cumsum(sounding.ticks)
    start = end - sounding.ticks
    bar_end = np.cumsum(np.bincount(sounding.bar, sounding.ticks, bar_count))[sounding.bar]
    order = np.lexsort((sounding.size, sounding.bar))
    linked = ~run_starts(sounding.bar[order], sounding.size[order])[1:]
    before, after = order[:-1][linked], order[1:][linked]
    soon = (start[after] - end[before] < _LOOKAHEAD_TICKS) & (
        end[before] < bar_end[before] - _LOOKAHEAD_TICKS - 1
    )
    usable = (after == before + 1) | soon
    successor = np.full(len(end), -1)
    successor[before[usable]] = after[usable]

    # A comparison that looks ahead skips the chords in between.
    resume = 0
    for chord in np.flatnonzero(successor > np.arange(len(end)) + 1).tolist():
        if chord >= resume:
            resume = successor[chord]
            successor[chord + 1 : resume] = -1
    before = np.flatnonzero(successor >= 0)
    return before, successor[before]


@once
def motion_counts(bars: Bars) -> np.ndarray:
    """Pairs of lines in parallel, similar, contrary and oblique motion."""
    sounding = chords(bars)
    before, after = _progressions(sounding, bars.count)
    size = sounding.size[before]
    change, rank = ranges(np.zeros_like(size), size)
    step = sounding.pitches[sounding.first[after][change] + rank]
    step = step - sounding.pitches[sounding.first[before][change] + rank]
    up, down = (np.bincount(change, moved, len(size)) for moved in (step > 0, step < 0))
    alike, lines = np.unique((change * 256 + step + 128)[step != 0], return_counts=True)
    parallel = np.bincount(alike // 256, lines * (lines - 1) / 2, len(size))
    similar = (up * (up - 1) + down * (down - 1)) / 2 - parallel
    kinds = (parallel, similar, up * down, (up + down) * (size - up - down))
    return np.stack([np.bincount(sounding.bar[before], n, bars.count) for n in kinds], axis=1)


def parallel(bars: Bars) -> np.ndarray:
    return shares(motion_counts(bars))[:, 0]


def similar(bars: Bars) -> np.ndarray:
    return shares(motion_counts(bars))[:, 1]


def contrary(bars: Bars) -> np.ndarray:
    return shares(motion_counts(bars))[:, 2]


def oblique(bars: Bars) -> np.ndarray:
    return shares(motion_counts(bars))[:, 3]
