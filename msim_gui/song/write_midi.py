"""A Song as a type 1 Standard MIDI File."""

import struct

import numpy as np

from msim_gui.song.model import Role, Song

_TICKS = 960
_DRUM_CHANNEL = 9
_PITCHED_CHANNELS = [channel for channel in range(16) if channel != _DRUM_CHANNEL]

Event = tuple[int, bytes]


def midi_bytes(song: Song) -> bytes:
    """The notes and drums in scope, a track for each part, with the song's bars and tempos."""
    notes = np.concatenate([song.notes, song.drums])
    used = np.unique(notes["part"]).tolist()
    tracks = [_conductor(song)]
    for index, channel in _channels(song, used).items():
        part = song.parts[index]
        setup = [(0, _meta(3, part.name.encode())), (0, bytes([0xC0 | channel, part.program]))]
        tracks.append(setup + _note_events(notes[notes["part"] == index], channel))
    header = struct.pack(">4sIHHH", b"MThd", 6, 1, len(tracks), _TICKS)
    return header + b"".join(_track(events, _tick(song.barlines[-1])) for events in tracks)


def _channels(song: Song, used: list[int]) -> dict[int, int]:
    """A channel for each part. When there are too few, parts of one instrument share."""
    pitched = [index for index in used if song.parts[index].role is not Role.DRUMS]
    crowded = len(pitched) > len(_PITCHED_CHANNELS)
    voices = {index: song.parts[index].program if crowded else index for index in pitched}
    order = list(dict.fromkeys(voices.values()))
    channels = dict.fromkeys(used, _DRUM_CHANNEL)
    for index, voice in voices.items():
        channels[index] = _PITCHED_CHANNELS[order.index(voice) % len(_PITCHED_CHANNELS)]
    return channels


def _conductor(song: Song) -> list[Event]:
    events = [(0, _meta(3, song.title.encode()))]
    paces = np.diff(song.clock[:, 1]) / np.diff(song.clock[:, 0])
    for quarters, pace in zip(song.clock[:-1, 0], paces, strict=True):
        micros = min(max(round(pace * 1e6), 1), 0xFFFFFF)
        events.append((_tick(quarters), _meta(0x51, micros.to_bytes(3))))
    previous = None
    for start, length, bar in zip(song.barlines, np.diff(song.barlines), song.bars, strict=False):
        metre = _metre_lasting(length, int(bar["beat_unit"]))
        if metre != previous:
            beats, unit = previous = metre
            events.append((_tick(start), _meta(0x58, bytes([beats, unit.bit_length() - 1, 24, 8]))))
    return sorted(events, key=lambda event: event[0])


def _metre_lasting(quarters: float, unit: int) -> tuple[int, int]:
    """MIDI has no short bars, so a pickup gets a metre of its own length."""
    unit = 1 << min(unit.bit_length() - 1, 6)
    while unit < 64 and abs(quarters * unit / 4 - round(quarters * unit / 4)) > 1e-6:
        unit *= 2
    return min(max(int(np.ceil(quarters * unit / 4 - 1e-6)), 1), 255), unit


def _note_events(notes: np.ndarray, channel: int) -> list[Event]:
    events = []
    for pitch, onset, duration, velocity, _ in notes.tolist():
        start = _tick(onset)
        events.append((start, bytes([0x90 | channel, pitch, min(max(velocity, 1), 127)])))
        events.append((max(_tick(onset + duration), start + 1), bytes([0x80 | channel, pitch, 0])))
    return sorted(events)  # At one tick, endings sort before starts.


def _tick(quarters: float) -> int:
    return max(round(quarters * _TICKS), 0)


def _number(value: int) -> bytes:
    octets = [value & 0x7F]
    while value := value >> 7:
        octets.append(value & 0x7F | 0x80)
    return bytes(reversed(octets))


def _meta(kind: int, payload: bytes) -> bytes:
    return bytes([0xFF, kind]) + _number(len(payload)) + payload


def _track(events: list[Event], end: int) -> bytes:
    body, now = bytearray(), 0
    for tick, message in [*events, (max(end, events[-1][0]), _meta(0x2F, b""))]:
        body += _number(tick - now) + message
        now = tick
    return struct.pack(">4sI", b"MTrk", len(body)) + body
