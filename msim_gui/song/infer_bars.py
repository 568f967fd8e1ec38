"""The beat, the metre and the downbeats that a song's notes imply."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from msim_gui.song import limits
from msim_gui.song.accents import accents, beat_features
from msim_gui.song.bars import Metre
from msim_gui.song.downbeats import find_downbeats
from msim_gui.song.model import along
from msim_gui.song.pulse import beat_phases, steady_pulse
from msim_gui.song.reading import Reading

KICKS, SNARES = (35, 36), (37, 38, 39, 40)
_BEAT_SECONDS = (0.3, 1.3)
_USUAL_BEAT = 0.6  # seconds


@dataclass(frozen=True, eq=False)
class BeatGrid:
    """A proposed beat: the file's quarters `old` are the beats `new`."""

    old: np.ndarray
    new: np.ndarray
    first: int  # the beat that the arrays below start at
    odds: np.ndarray  # of each beat being a downbeat
    heard: np.ndarray  # whether notes start in it
    fit: float  # from 0 to 1: how much these sound like true beats

    def downbeats(self) -> np.ndarray:
        """As indices into `odds`, with one more to close the last bar."""
        starts, last_length = find_downbeats(self.odds)
        return np.append(starts, starts[-1] + last_length)

    def metres(self) -> list[tuple[float, Metre]]:
        starts = self.downbeats()
        lengths = np.diff(starts)
        changes = np.flatnonzero(np.diff(lengths, prepend=0))
        return [(float(starts[i] + self.first), (int(lengths[i]), 4)) for i in changes]


def shifted_grid(reading: Reading, phase: float) -> BeatGrid:
    """The file's own beat, `phase` quarters later."""
    return _judged(reading, np.array([phase, phase + 1]), np.array([0.0, 1.0]))


def grids_at_own_tempo(reading: Reading, onsets: np.ndarray) -> Iterator[BeatGrid]:
    """The beats that the onsets' steady pulse allows, whatever tempo the file states."""
    quarters, seconds = reading.clock.T
    times = along(onsets, quarters, seconds)
    pulse = steady_pulse(times)
    if pulse is None:
        return
    old = along(pulse[:, 0], seconds, quarters)
    period = np.ptp(pulse[:, 0]) / np.ptp(pulse[:, 1])
    for pulses_in_beat in (0.5, 1, 2, 3, 4, 6, 8):
        if _BEAT_SECONDS[0] <= pulses_in_beat * period <= _BEAT_SECONDS[1]:
            new = pulse[:, 1] / pulses_in_beat
            oddness = 0.15 * np.log2(pulses_in_beat * period / _USUAL_BEAT) ** 2
            for phase in beat_phases(along(onsets, old, new)):
                yield _judged(reading, old, new - phase, oddness)


def _judged(reading: Reading, old: np.ndarray, new: np.ndarray, oddness: float = 0) -> BeatGrid:
    notes = reading.notes.compress(~reading.is_drum)
    in_melody = notes["part"] == reading.melody
    starts = along(notes["onset"], old, new)
    ends = along(notes["onset"] + notes["duration"], old, new)
    first = int(np.floor(starts[0] + 0.125))
    count = int(np.ceil(min(ends.max(), starts[-1] + 8))) - first + 1
    limits.QUARTERS.check(count - 2)
    beat_odds, odds = accents(beat_features(notes, in_melody, starts - first, ends - first, count))
    heard = np.bincount((starts - first + 0.125).astype(np.intp), minlength=count) > 0
    fit = float(chance(beat_odds[heard]).mean()) - oddness
    # The network has never heard drums: they mark beats, and a snare is seldom on the first.
    drums = reading.notes.compress(reading.is_drum)
    for keys, downbeat_odds in ((KICKS, 0.5), (SNARES, -1.5)):
        hits = along(drums["onset"][np.isin(drums["pitch"], keys)], old, new) - first
        if len(hits) >= 16:
            on_beat = np.round(hits[np.abs(hits - np.round(hits)) < 0.1]).astype(np.intp)
            odds[on_beat[(on_beat >= 0) & (on_beat < count)]] += downbeat_odds
            fit += 0.3 * (len(on_beat) / len(hits) - 0.5)
    return BeatGrid(old, new, first, odds, heard, fit)


def chance(odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(odds / 2)
