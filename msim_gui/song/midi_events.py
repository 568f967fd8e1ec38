"""The bytes of a Standard MIDI File as arrays of notes and of the events that bear on them."""

import struct
from dataclasses import dataclass

import numpy as np
from numba import njit

from msim_gui.errors import SongError
from msim_gui.song import limits

# Columns of both arrays. An event's A and B are its data bytes or, for meta and system-exclusive
# events, where its payload starts and stops in the file.
TICK, TRACK, CHANNEL, KIND, A, B = range(6)
END, PITCH, VELOCITY, REPAIR = 3, 4, 5, 6

# Kinds of event. A meta event's kind is its own type byte.
TEXT, COPYRIGHT, TRACK_NAME, INSTRUMENT_NAME, LYRIC = 1, 2, 3, 4, 5
END_OF_TRACK, TEMPO, METRE = 0x2F, 0x51, 0x58
CONTROL, PROGRAM, SYSEX = 0xB0, 0xC0, 0xF0
BANK, DATA_ENTRY, NRPN_LOW, NRPN_HIGH, RPN_LOW, RPN_HIGH = 0, 6, 98, 99, 100, 101

NEVER_ENDED = 1
_NOTES, _EVENTS, _BENDS, _ILLEGAL, _CUT_SHORT = range(5)


@dataclass(frozen=True, eq=False)
class MidiEvents:
    data: bytes
    file_type: int
    division: int
    notes: np.ndarray  # by track, then in file order
    events: np.ndarray  # in time order; file order within a tick
    track_ends: np.ndarray
    pitch_bends: int
    illegal_messages: int
    unlisted_tracks: int  # beyond those that the header counts
    damaged: bool  # a track or the file stops early

    def of_kind(self, *kinds: int) -> np.ndarray:
        return self.events[np.logical_or.reduce([self.events[:, KIND] == k for k in kinds])]

    def payload(self, event: np.ndarray | list[int]) -> bytes:
        return self.data[event[A] : event[B]]


def parse_midi(data: bytes) -> MidiEvents:
    """Searching for the header also unwraps RIFF and MacBinary files."""
    start = data.find(b"MThd")
    if start < 0 or len(data) < start + 14:
        raise SongError("the MIDI file is cut off inside its header")
    file_type, track_count, division = struct.unpack_from(">HHH", data, start + 8)
    spans, cut_off = _track_spans(data, start + 14)
    octets = np.frombuffer(data, np.uint8)
    notes = np.empty((min(len(data) // 3, limits.NOTES.most) + 1, 7), np.int64)
    events = np.empty((min(len(data) // 2, limits.MIDI_SETTINGS.most) + 1, 6), np.int64)
    counts, track_ends = _scan(octets, spans, file_type == 2, notes, events)
    limits.NOTES.check(counts[_NOTES])
    limits.MIDI_SETTINGS.check(counts[_EVENTS])
    events = events[: counts[_EVENTS]]
    return MidiEvents(
        data=data,
        file_type=file_type,
        division=division,
        notes=notes[: counts[_NOTES]],
        events=events[np.argsort(events[:, TICK], kind="stable")],
        track_ends=track_ends,
        pitch_bends=int(counts[_BENDS]),
        illegal_messages=int(counts[_ILLEGAL]),
        unlisted_tracks=max(len(spans) - track_count, 0),
        damaged=bool(cut_off or counts[_CUT_SHORT] or len(spans) < track_count),
    )


def _track_spans(data: bytes, at: int) -> tuple[np.ndarray, bool]:
    """Where each track's events lie. A wrong length gives way to the next track's header."""
    spans: list[tuple[int, int]] = []
    cut_off = False
    at = data.find(b"MTrk", at)
    while 0 <= at <= len(data) - 8 and len(spans) <= 0xFFFF:
        start = at + 8
        stop = start + int.from_bytes(data[at + 4 : start])
        if data[stop - 3 : stop] == b"\xff\x2f\x00" and stop <= len(data):
            at = data.find(b"MTrk", stop)
        else:
            at = data.find(b"MTrk", start)
            cut_off |= at < 0 and stop > len(data)
            stop = at if at >= 0 else len(data)
        spans.append((start, stop))
    return np.array(spans, np.int64).reshape(-1, 2), cut_off


@njit(cache=True, nogil=True)
def _number(data: np.ndarray, at: int, stop: int) -> tuple[int, int]:
    """A variable-length number and the place after it; past `stop` if it is cut off."""
    value = 0
    for place in range(at, min(at + 4, stop)):
        value = value << 7 | data[place] & 0x7F
        if data[place] < 0x80:
            return value, place + 1
    return value, at + 4 if at + 4 <= stop else stop + 1


@njit(cache=True, nogil=True)
def _scan(
    data: np.ndarray, spans: np.ndarray, in_turn: bool, notes: np.ndarray, events: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fill `notes` and `events`, stopping as soon as either is full."""
    counts = np.zeros(5, np.int64)
    track_ends = np.zeros(len(spans), np.int64)
    sounding = np.zeros(16 * 128, np.int64)
    stray_off = np.zeros(16 * 128, np.int64)
    switches = np.empty((2 * len(notes), 3), np.int64)  # key, tick, note (-1 for an ending)
    tick = 0
    for track in range(len(spans)):
        at, stop = spans[track, 0], spans[track, 1]
        tick = tick if in_turn else 0
        running = switch_count = 0
        sounding[:] = 0
        stray_off[:] = -1
        while at < stop:
            delta, at = _number(data, at, stop)
            if at >= stop:
                at = stop + 1
                break
            status = int(data[at])
            if status < 0x80:
                status = running
            else:
                at += 1
            kind, channel, a, b = status & 0xF0, status & 0x0F, 0, 0
            wanted = False
            if status in (0xFF, 0xF0, 0xF7):
                kind = SYSEX
                if status == 0xFF:
                    kind = data[min(at, stop - 1)] & 0x7F
                    at += 1
                length, a = _number(data, at, stop)
                at = b = a + length
                wanted = kind <= LYRIC or kind in (TEMPO, METRE, SYSEX)
            elif status > 0xF0 or status == 0:
                counts[_ILLEGAL] += 1
                at += 2 if status == 0xF2 else 1 if status in (0, 0xF1, 0xF3) else 0
                kind = 0
            else:
                running = status
                size = 1 if kind in (0xC0, 0xD0) else 2
                if at + size <= stop:
                    a, b = min(int(data[at]), 127), min(int(data[at + size - 1]), 127)
                at += size
                wanted = kind == PROGRAM or (
                    kind == CONTROL and (a in (BANK, DATA_ENTRY, 120, 123) or 98 <= a <= 101)
                )
            if at > stop:
                break
            tick += delta
            key = channel * 128 + a
            if kind == 0x90 and b > 0:
                row = notes[counts[_NOTES]]
                row[TICK], row[TRACK], row[CHANNEL] = tick, track, channel
                row[PITCH], row[VELOCITY], row[REPAIR] = a, b, 0
                # Some programs write an instantaneous note's ending before its start.
                row[END] = tick if stray_off[key] == tick else -1
                switch = switches[switch_count]
                switch[0], switch[1], switch[2] = key, tick, counts[_NOTES]
                switch_count += 1
                sounding[key] += 1
                counts[_NOTES] += 1
            elif kind in (0x80, 0x90):
                if sounding[key]:
                    switch = switches[switch_count]
                    switch[0], switch[1], switch[2] = key, tick, -1
                    switch_count += 1
                    sounding[key] -= 1
                else:
                    stray_off[key] = tick
            elif kind == 0xE0 and abs(b - 64) >= 16:
                counts[_BENDS] += 1
            elif wanted:
                row = events[counts[_EVENTS]]
                row[TICK], row[TRACK], row[CHANNEL] = tick, track, channel
                row[KIND], row[A], row[B] = kind, a, b
                counts[_EVENTS] += 1
            elif kind == END_OF_TRACK and (at + 3 > stop or data[stop - 2] != END_OF_TRACK):
                break  # What follows is padding, unless the track goes on to a second ending.
            if counts[_NOTES] == len(notes) or counts[_EVENTS] == len(events):
                return counts, track_ends
        counts[_CUT_SHORT] += at > stop
        track_ends[track] = tick
        if switch_count:
            _end_notes(switches[:switch_count], tick, notes)
    return counts, track_ends


@njit(cache=True, nogil=True)
def _end_notes(switches: np.ndarray, track_end: int, notes: np.ndarray) -> None:
    """Give one track's notes their ends.

    Read backwards, a start with no ending left for it is the one whose ending was lost, so the
    loss touches no other note. Overlapping notes of one key end in the order they began.
    """
    waiting = np.empty(len(switches), np.int64)  # a queue of endings for each key, as links
    head = np.full(16 * 128, -1)
    tail = np.full(16 * 128, -1)
    next_note = np.full(16 * 128, -1)
    for index in range(len(switches) - 1, -1, -1):
        key, tick, note = switches[index, 0], switches[index, 1], switches[index, 2]
        if note < 0:
            waiting[index] = -1
            if head[key] < 0:
                head[key] = index
            else:
                waiting[tail[key]] = index
            tail[key] = index
            continue
        if head[key] >= 0:
            notes[note, END] = switches[head[key], 1]
            head[key] = waiting[head[key]]
        elif notes[note, END] < 0:
            later = next_note[key]
            end = track_end if later < 0 else notes[later, TICK]
            notes[note, END] = notes[later, END] if later >= 0 and end == tick else end
            notes[note, REPAIR] = NEVER_ENDED
        next_note[key] = note
