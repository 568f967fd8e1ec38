"""What sounds when, with all parts merged."""

from dataclasses import dataclass

import numpy as np

from msim_gui.features.arrays import ranges, run_starts
from msim_gui.features.bars import Bars, once


@dataclass(frozen=True, eq=False)
class Tones:
    """Stretches in which one pitch is held by the same notes, in order of start."""

    bar: np.ndarray
    start: np.ndarray
    end: np.ndarray
    pitch: np.ndarray
    velocity: np.ndarray  # summed over those notes
    doubled: np.ndarray  # held by two or more


@dataclass(frozen=True, eq=False)
class Chords:
    """Stretches in which the same pitches sound, in time order. Silences are left out."""

    bar: np.ndarray
    ticks: np.ndarray
    size: np.ndarray
    first: np.ndarray  # where a chord's pitches begin in `pitches`
    pitches: np.ndarray  # chord after chord, each from its lowest


@once
def tones(bars: Bars) -> Tones:
    notes = bars.notes
    time = np.concatenate([notes.start, notes.end])
    pitch = np.tile(notes.pitch, 2)
    order = np.argsort((pitch << 48) + time)
    time, pitch = time[order], pitch[order]
    holders = np.cumsum(np.where(order < len(notes.start), 1, -1))
    velocity = np.cumsum(np.concatenate([notes.velocity, -notes.velocity])[order])
    held = np.flatnonzero((holders[:-1] > 0) & (time[1:] > time[:-1]))
    held = held[np.argsort(time[held])]
    return Tones(
        bar=np.searchsorted(bars.barlines, time[held], "right") - 1,
        start=time[held],
        end=time[held + 1],
        pitch=pitch[held],
        velocity=velocity[held],
        doubled=holders[held] > 1,
    )


@once
def chords(bars: Bars) -> Chords:
    held = tones(bars)
    edges = np.unique(np.concatenate([held.start, held.end]))
    tone, stretch = ranges(np.searchsorted(edges, held.start), np.searchsorted(edges, held.end))
    stretch, pitches = np.divmod(np.sort(stretch * 128 + held.pitch[tone]), 128)
    first = np.flatnonzero(run_starts(stretch))
    return Chords(
        bar=np.searchsorted(bars.barlines, edges[stretch[first]], "right") - 1,
        ticks=np.diff(edges)[stretch[first]],
        size=np.diff(first, append=len(pitches)),
        first=first,
        pitches=pitches,
    )
