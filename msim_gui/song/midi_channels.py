"""What a MIDI channel's settings make of its notes: drums, transposition and instrument.

Settings belong to the channel, whichever track holds them.
"""

from collections import defaultdict

import numpy as np

from msim_gui.song import midi_events as ev
from msim_gui.song.midi_events import CHANNEL, KIND, TICK, TRACK, A, MidiEvents

DRUM_CHANNEL = 9
_GM2_DRUMS, _GM2_MELODIC, _XG_DRUMS = 120, 121, (126, 127)
_COARSE_TUNING = [0, 2]

Changes = dict[int, list[tuple[int, int]]]  # channel -> (tick, value) in time order


def drums_and_shifts(midi: MidiEvents) -> tuple[np.ndarray, np.ndarray]:
    """For each note, whether it is a drum, and the semitones that tuning messages add to it."""
    drums: Changes = defaultdict(list)
    tuning: Changes = defaultdict(list)
    master_tuning: Changes = defaultdict(list)
    parameter = {channel: [127, 127] for channel in range(16)}
    xg = False
    for event in midi.of_kind(ev.CONTROL, ev.SYSEX).tolist():
        tick, _, channel, kind, control, value = event
        if kind == ev.SYSEX:
            match list(midi.payload(event)[:9]):
                case [0x43, _, 0x4C, 0, 0, 0x7E, *_]:
                    xg = True
                case [0x41, _, 0x42, 0x12, 0x40, block, 0x15, kit, *_] if block >> 4 == 1:
                    part = block & 15  # Roland counts the drum channel first.
                    channel = DRUM_CHANNEL if part == 0 else part - (part <= DRUM_CHANNEL)
                    drums[channel].append((tick, kit > 0))
                case [0x7F, _, 4, 4, _, semitones, *_]:
                    for channel in range(16):
                        master_tuning[channel].append((tick, semitones - 64))
        elif control == ev.BANK:
            if value == _GM2_DRUMS or (xg and value in _XG_DRUMS):
                drums[channel].append((tick, True))
            elif value == _GM2_MELODIC or (xg and channel != DRUM_CHANNEL):
                drums[channel].append((tick, False))
        elif control in (ev.RPN_HIGH, ev.RPN_LOW):
            parameter[channel][control == ev.RPN_LOW] = value
        elif control in (ev.NRPN_HIGH, ev.NRPN_LOW):
            parameter[channel] = [127, 127]
        elif control == ev.DATA_ENTRY and parameter[channel] == _COARSE_TUNING:
            tuning[channel].append((tick, value - 64))
    notes = midi.notes
    is_drum = _in_force(notes, drums, notes[:, CHANNEL] == DRUM_CHANNEL)
    none = np.zeros(len(notes), np.int64)
    shifts = _in_force(notes, tuning, none) + _in_force(notes, master_tuning, none)
    return is_drum, np.where(is_drum, 0, shifts)


def _in_force(notes: np.ndarray, changes: Changes, default: np.ndarray) -> np.ndarray:
    values = default.copy()
    for channel, rows in changes.items():
        ticks, settings = np.array(rows, np.int64).T
        own = np.flatnonzero(notes[:, CHANNEL] == channel)
        latest = np.searchsorted(ticks, notes[own, TICK], side="right") - 1
        values[own[latest >= 0]] = settings[latest[latest >= 0]]
    return values


def program_at(programs: np.ndarray, note: np.ndarray) -> int:
    """The instrument of a note, from the file's program changes. Its own track's come first."""
    on_channel = programs[programs[:, CHANNEL] == note[CHANNEL]]
    for rows in (on_channel[on_channel[:, TRACK] == note[TRACK]], on_channel):
        if len(rows):
            return int(rows[max(np.searchsorted(rows[:, TICK], note[TICK], "right") - 1, 0), A])
    return 0


def silenced_ends(midi: MidiEvents) -> np.ndarray:
    """Each note's end tick, where "all notes off" ends those that had no ending of their own."""
    notes = midi.notes
    ends = notes[:, ev.END].copy()
    events = midi.events
    silences = events[(events[:, KIND] == ev.CONTROL) & (events[:, A] >= 120)]
    for channel in set(silences[:, CHANNEL].tolist()):
        ticks = np.append(silences[silences[:, CHANNEL] == channel, TICK], ends.max())
        hung = (notes[:, CHANNEL] == channel) & (notes[:, ev.REPAIR] == ev.NEVER_ENDED)
        following = np.searchsorted(ticks[:-1], notes[hung, TICK], side="right")
        ends[hung] = np.minimum(ends[hung], ticks[following])
    return ends
