"""Standard MIDI Files of types 0, 1 and 2."""

import numpy as np

from msim_gui.errors import SongError
from msim_gui.song import limits
from msim_gui.song import midi_events as ev
from msim_gui.song.bars import COMMON_TIME, Metre, bar_length, lay_bars, make_clock
from msim_gui.song.midi_channels import DRUM_CHANNEL, drums_and_shifts, program_at, silenced_ends
from msim_gui.song.midi_events import CHANNEL, TICK, TRACK, MidiEvents, parse_midi
from msim_gui.song.model import NOTE
from msim_gui.song.reading import FilePart, Reading, counted
from msim_gui.song.text import decode_text, one_line

_SHORTEST = 1 / 16  # quarters: the length given to a note that has none
_LONGEST_NAME = 200  # bytes


def read_midi(data: bytes, tune: int | None = None) -> Reading:
    midi = parse_midi(data)
    if not len(midi.notes):
        cause = "is damaged or cut off, and " if midi.damaged else ""
        raise SongError(f"the file {cause}has no pitched notes")
    warnings = _file_warnings(midi)
    ticks, clock = _timing(midi, warnings)
    is_drum, shifts = drums_and_shifts(midi)

    notes = np.empty(len(midi.notes), NOTE)
    notes["pitch"] = np.clip(midi.notes[:, ev.PITCH] + shifts, 0, 127)
    notes["velocity"] = midi.notes[:, ev.VELOCITY]
    notes["onset"] = midi.notes[:, TICK] / ticks
    notes["duration"] = (silenced_ends(midi) - midi.notes[:, TICK]) / ticks
    hung = midi.notes[:, ev.REPAIR] == ev.NEVER_ENDED
    notes["duration"][hung & is_drum] = 0
    instant = notes["duration"] == 0
    end = max((notes["onset"] + notes["duration"]).max(), notes["onset"].max() + 1 / ticks)
    barlines, bars = lay_bars(_metres(midi, ticks, warnings), end)
    notes["duration"][instant] = np.minimum(_SHORTEST, barlines[-1] - notes["onset"][instant])
    notes["part"], parts = _parts(midi, is_drum)

    for affected, what in (
        (hung & ~is_drum, "had no ending: ended at the next of that pitch, or with the track"),
        (instant & ~hung & ~is_drum, "had no length: kept as 64th notes"),
        (shifts != 0, "moved to sounding pitch, as the file's tuning messages ask"),
        (is_drum & (midi.notes[:, CHANNEL] != DRUM_CHANNEL), "outside channel 10 set as drums"),
    ):
        if affected.any():
            warnings.append(f"{counted(int(affected.sum()), 'note')} {what}.")
    return Reading(
        notes=notes,
        parts=parts,
        barlines=barlines,
        bars=bars,
        clock=clock,
        notated=False,
        ticks_per_quarter=round(ticks),
        warnings=warnings,
    )


def _file_warnings(midi: MidiEvents) -> list[str]:
    warnings = []
    if midi.damaged:
        warnings.append("The file is damaged or cut off: it was read as far as it goes.")
    if midi.unlisted_tracks:
        tracks = counted(midi.unlisted_tracks, "track")
        warnings.append(f"Also read {tracks} that the header does not count, and players may skip.")
    if midi.illegal_messages:
        warnings.append(f"Skipped {counted(midi.illegal_messages, 'invalid MIDI message')}.")
    if midi.pitch_bends:
        warnings.append("Pitch bends were left out: each note keeps the pitch of its key.")
    if midi.file_type == 2 and len(midi.track_ends) > 1:
        warnings.append("The tracks of this type 2 MIDI file are played one after another.")
    return warnings


def _timing(midi: MidiEvents, warnings: list[str]) -> tuple[float, np.ndarray]:
    """Ticks per quarter, and the clock."""
    stated = [
        (e[TICK], int.from_bytes(midi.payload(e)[:3])) for e in midi.of_kind(ev.TEMPO).tolist()
    ]
    tempos = [(tick, micros / 1e6) for tick, micros in stated if micros]
    if len(tempos) < len(stated):
        warnings.append("A tempo of zero was ignored.")
    if midi.division & 0x8000:
        frames = 256 - (midi.division >> 8)
        pace = tempos[0][1] if tempos else 0.5
        ticks = (29.97 if frames == 29 else frames) * (midi.division & 0xFF) * pace
        tempos = [(0, pace)]
        warnings.append(f"The file is timed in frames: read at {60 / pace:.0f} quarters a minute.")
    else:
        ticks = midi.division
    if ticks < 1:
        raise SongError("the MIDI file is damaged: its header gives no length for a beat")
    return ticks, make_clock((tick / ticks, pace) for tick, pace in tempos)


def _metres(midi: MidiEvents, ticks: float, warnings: list[str]) -> list[tuple[float, Metre]]:
    stated: dict[float, Metre] = {0.0: COMMON_TIME}
    impossible = False
    for event in midi.of_kind(ev.METRE).tolist():
        beats, power = midi.payload(event)[:2].ljust(2, b"\xff")
        if beats and power <= 6:
            stated[event[TICK] / ticks] = (beats, 2**power)
        else:
            impossible = True
    if impossible:
        warnings.append("An impossible time signature was ignored.")
    changes: list[tuple[float, Metre]] = []
    for at, metre in stated.items():
        # Sequencers restate the metre at loop points; only a pickup's end opens a bar that way.
        if (
            not changes
            or metre != changes[-1][1]
            or (len(changes) == 1 and 0.25 <= at < bar_length(metre))
        ):
            changes.append((at, metre))
    return changes


def _parts(midi: MidiEvents, is_drum: np.ndarray) -> tuple[np.ndarray, tuple[FilePart, ...]]:
    """Each note's part, and the parts: one for each channel of each track."""
    notes = midi.notes
    keys = (notes[:, TRACK] * 16 + notes[:, CHANNEL]) * 2 + is_drum
    _, firsts, part_of = np.unique(keys, return_index=True, return_inverse=True)
    limits.PARTS.check(len(firsts))
    names: dict[int, bytes] = {}
    for kind in (ev.TRACK_NAME, ev.INSTRUMENT_NAME):
        for event in midi.of_kind(kind).tolist():
            if not names.get(event[TRACK]):
                names[event[TRACK]] = midi.payload(event)[:_LONGEST_NAME].strip(b"\0 ")
    programs = midi.of_kind(ev.PROGRAM)
    tracks = notes[firsts, TRACK].tolist()
    sung = _sung_part(midi, np.where(is_drum, len(firsts), part_of), len(firsts))
    parts = []
    for index, first in enumerate(firsts):
        track, channel = tracks[index], int(notes[first, CHANNEL])
        name = one_line(decode_text(names.get(track, b"")))
        if tracks.count(track) > 1:
            name = f"{name}, channel {channel + 1}" if name else f"Channel {channel + 1}"
        program = program_at(programs, notes[first])
        parts.append(FilePart(name, program, channel, bool(is_drum[first]), index == sung))
    return part_of, tuple(parts)


def _sung_part(midi: MidiEvents, part_of: np.ndarray, part_count: int) -> int | None:
    """The part whose notes start with the syllables of a karaoke file."""
    syllables = np.unique(midi.of_kind(ev.LYRIC, ev.TEXT)[:, TICK])
    if len(syllables) < 20:
        return None
    ticks = midi.notes[:, TICK]
    slack = (midi.division & 0x7FFF) // 12
    nearest = np.minimum(np.searchsorted(syllables, ticks - slack), len(syllables) - 1)
    hit = np.abs(syllables[nearest] - ticks) <= slack
    met = np.unique(part_of[hit] * len(syllables) + nearest[hit]) // len(syllables)
    shared = np.bincount(met, minlength=part_count + 1)[:part_count]
    agreement = 2 * shared / (np.bincount(part_of)[:part_count] + len(syllables))
    return int(agreement.argmax()) if agreement.max() > 0.6 else None
