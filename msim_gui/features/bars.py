"""A song's notes cut at its barlines: what every feature is computed from.

Times are whole ticks, as in jSymbolic, so that sums are exact and ties fall the same way on every
machine. A note that crosses a barline counts as a new note in each bar.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar

import numpy as np

from msim_gui.features.arrays import ranges
from msim_gui.song.model import Song

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Notes:
    """Columns of int64 in order of start. The order within a chord decides melodic intervals."""

    bar: np.ndarray
    start: np.ndarray
    end: np.ndarray
    pitch: np.ndarray
    velocity: np.ndarray
    voice: np.ndarray


@dataclass(frozen=True, eq=False)
class Bars:
    notes: Notes
    drums: Notes
    channels: np.ndarray  # of each voice
    barlines: np.ndarray  # ticks
    ticks_per_quarter: int
    seconds: Callable[[np.ndarray], np.ndarray]  # of ticks
    tables: dict[Any, Any] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return len(self.barlines) - 1


def once(function: Callable[[Bars], T]) -> Callable[[Bars], T]:
    """Keeps a table that several features read."""

    @wraps(function)
    def cached(bars: Bars) -> T:
        if function not in bars.tables:
            bars.tables[function] = function(bars)
        return bars.tables[function]

    return cached


def bars_of(song: Song) -> Bars:
    resolution = song.ticks_per_quarter
    barlines = _ticks(song.barlines, resolution)
    return Bars(
        notes=_cut(song.notes, barlines, resolution),
        drums=_cut(song.drums, barlines, resolution),
        channels=np.array([part.channel for part in song.parts], np.int64),
        barlines=barlines,
        ticks_per_quarter=resolution,
        seconds=lambda ticks: song.seconds(ticks / resolution),
    )


def _ticks(quarters: np.ndarray, resolution: int) -> np.ndarray:
    return np.rint(quarters * resolution).astype(np.int64)


def _cut(notes: np.ndarray, barlines: np.ndarray, resolution: int) -> Notes:
    start = _ticks(notes["onset"], resolution)
    end = np.maximum(_ticks(notes["onset"] + notes["duration"], resolution), start + 1)
    first = np.maximum(np.searchsorted(barlines, start, "right") - 1, 0)
    stop = np.minimum(np.searchsorted(barlines, end), len(barlines) - 1)
    note, bar = ranges(first, np.maximum(stop, first))
    start = np.maximum(start[note], barlines[bar])
    # A held note takes its place in the bar's first chord, as if it were struck there.
    order = np.argsort(start * 128 + notes["pitch"][note], kind="stable")
    note, bar = note[order], bar[order]
    return Notes(
        bar=bar,
        start=start[order],
        end=np.minimum(end[note], barlines[bar + 1]),
        pitch=notes["pitch"][note].astype(np.int64),
        velocity=notes["velocity"][note].astype(np.int64),
        voice=notes["part"][note].astype(np.int64),
    )
