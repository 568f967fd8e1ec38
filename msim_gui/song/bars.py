"""Barlines and clocks from a file's metres and tempos."""

import math
from collections.abc import Iterable

import numpy as np

from msim_gui.song import limits
from msim_gui.song.model import BAR

Metre = tuple[int, int]
COMMON_TIME = (4, 4)
DEFAULT_SECONDS_PER_QUARTER = 0.5
_HAIR = 1e-6


def bar_length(metre: Metre) -> float:
    return metre[0] * 4 / metre[1]


def lay_bars(changes: Iterable[tuple[float, Metre]], end: float) -> tuple[np.ndarray, np.ndarray]:
    """Barlines and BAR rows from 0 to `end`, given metres in time order.

    Each entry opens a bar, and the later of two at one time holds. A first bar that is shorter
    than the second is a pickup.
    """
    metres = {0.0: COMMON_TIME} | {at: metre for at, metre in changes if at < end - _HAIR}
    starts = list(metres)
    lengths = [bar_length(metre) for metre in metres.values()]
    counts = [
        max(1, math.ceil((stop - start) / length - _HAIR))
        for start, stop, length in zip(starts, [*starts[1:], end], lengths, strict=True)
    ]
    limits.BARS.check(sum(counts))
    limits.QUARTERS.check(end)
    runs = [s + np.arange(n) * length for s, n, length in zip(starts, counts, lengths, strict=True)]
    barlines = np.concatenate([*runs, [starts[-1] + counts[-1] * lengths[-1]]])
    bars = np.zeros(sum(counts), BAR)
    bars["beats"], bars["beat_unit"] = np.repeat(list(metres.values()), counts, axis=0).T
    pickup = len(starts) > 1 and counts[0] == 1 and starts[1] < lengths[1] - _HAIR
    if pickup:
        bars[0] = bars[1]
    bars["number"] = np.arange(len(bars)) + (not pickup)
    return barlines, bars


def make_clock(tempos: Iterable[tuple[float, float]]) -> np.ndarray:
    """A Song's clock from (quarters, seconds per quarter) in time order."""
    paces = {0.0: DEFAULT_SECONDS_PER_QUARTER} | dict(tempos)
    quarters = np.array([*paces, max(paces) + 1])
    seconds = np.cumsum(np.diff(quarters) * list(paces.values()))
    return np.column_stack([quarters, np.append(0, seconds)])
