"""Put a Reading on other bars. Its quarters change; every note keeps its time in seconds."""

from dataclasses import replace

import numpy as np

from msim_gui.song.bars import COMMON_TIME, Metre, bar_length, beat_length, lay_bars, make_clock
from msim_gui.song.model import along
from msim_gui.song.reading import Reading

_EARLY = 0.06  # quarters by which a player may come in before the barline


def on_time_grid(reading: Reading) -> Reading:
    """Two-second bars: 4/4 at 120 quarters a minute, from second 0."""
    clock = make_clock([])
    if not np.allclose(reading.clock[:, 0], 2 * reading.clock[:, 1], rtol=0, atol=1e-9):
        reading = _remapped(reading, reading.clock[:, 0], 2 * reading.clock[:, 1])
    barlines, bars = lay_bars([(0, COMMON_TIME)], end_of(reading))
    return replace(reading, barlines=barlines, bars=bars, clock=clock)


def on_bars(
    reading: Reading, old: np.ndarray, new: np.ndarray, metres: list[tuple[float, Metre]]
) -> Reading:
    """Move the quarters `old` to `new`, and lay `metres`, whose times are new quarters.

    The first metre also runs backwards. The song then starts on the beat of its first note, as
    a pickup if that is no downbeat.
    """
    onsets = along(reading.notes["onset"], old, new)
    downbeat, metre = metres[0]
    length = bar_length(metre)
    silence = along(along(0.0, reading.clock[:, 1], reading.clock[:, 0]), old, new)
    for step in (min(beat_length(metre), 1.5 if metre[1] > 4 else 1), 0.25):
        start = downbeat + np.floor((onsets[0] - downbeat + _EARLY) / step) * step
        if start >= silence - _EARLY:
            break
    start = min(start, downbeat)
    pickup = (downbeat - start) % length
    changes = [(0, metre), (pickup, metre), *((at - start, m) for at, m in metres[1:])]
    ends = along(reading.notes["onset"] + reading.notes["duration"], old, new)
    end = max(np.max(ends), onsets[-1] + _EARLY) - start
    barlines, bars = lay_bars(changes, end)
    old, new = _meeting_early_notes(old, new - start, onsets - start, barlines)
    return replace(_remapped(reading, old, new), barlines=barlines, bars=bars)


def end_of(reading: Reading) -> float:
    return float((reading.notes["onset"] + reading.notes["duration"]).max())


def _meeting_early_notes(
    old: np.ndarray, new: np.ndarray, onsets: np.ndarray, barlines: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Bend the map so that a note played a hair before a barline opens the bar that it is in."""
    first = onsets[np.minimum(np.searchsorted(onsets, barlines - _EARLY), len(onsets) - 1)]
    early = (first >= barlines - _EARLY) & (first < barlines - 1e-9)
    early[-1] = False
    if not early.any():
        return old, new
    return along(np.where(early, first, barlines), new, old), barlines


def _remapped(reading: Reading, old: np.ndarray, new: np.ndarray) -> Reading:
    def moved(quarters: np.ndarray) -> np.ndarray:
        return np.maximum(np.round(along(quarters, old, new), 9), 0)

    notes = reading.notes.copy()
    ends = moved(notes["onset"] + notes["duration"])
    notes["onset"] = moved(notes["onset"])
    notes["duration"] = np.maximum(ends - notes["onset"], 1e-6)
    corners = moved(np.concatenate([reading.clock[:, 0], old]))
    quarters = np.unique(np.round(np.append(corners, [0, corners.max() + 1]), 6))
    seconds = along(along(quarters, new, old), reading.clock[:, 0], reading.clock[:, 1])
    onsets = moved(np.array([chord.onset for chord in reading.chords])).tolist()
    chords = (replace(chord, onset=at) for chord, at in zip(reading.chords, onsets, strict=True))
    clock = np.column_stack([quarters, seconds])
    return replace(reading, notes=notes, clock=clock, chords=tuple(chords))
