"""Barlines and clocks from a file's metres and tempos."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np

from msim_gui.song import limits
from msim_gui.song.model import BAR

Metre = tuple[int, int]
COMMON_TIME = (4, 4)
BEAT_UNITS = (1, 2, 4, 8, 16, 32)  # of a metre that the user sets
MOST_BEATS = 32
DEFAULT_SECONDS_PER_QUARTER = 0.5
_HAIR = 1e-6


def bar_length(metre: Metre) -> float:
    return metre[0] * 4 / metre[1]


def beat_length(metre: Metre) -> float:
    """The beat that a musician counts: dotted in compound time."""
    beats, unit = metre
    return 4 / unit * (3 if unit >= 8 and beats % 3 == 0 and beats > 3 else 1)


def main_metre(bars: np.ndarray) -> Metre:
    """The metre of most bars."""
    return Counter(bars[["beats", "beat_unit"]].tolist()).most_common(1)[0][0]


def first_downbeat(barlines: np.ndarray, bars: np.ndarray) -> float:
    """In quarters: the start of the first bar that is no pickup."""
    short = barlines[1] - barlines[0] < bar_length(bars[["beats", "beat_unit"]][0].item()) - 1e-6
    return float(barlines[int(short)])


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
