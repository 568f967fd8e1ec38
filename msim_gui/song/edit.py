"""Excerpts, transpositions and top lines. Songs are immutable, so each gives a new one."""

from dataclasses import replace

import numpy as np

from msim_gui.errors import SongError
from msim_gui.song.key import key_of, stated_key, transposed_symbol
from msim_gui.song.model import ChordSymbol, Song

_HAIR = 1e-9
_TOGETHER = 0.07  # quarters: notes that start this close are one chord
_LEGATO = 0.25  # quarters by which a note may overlap the next and still give way to it


def in_order(notes: np.ndarray) -> np.ndarray:
    """Notes in a Song's order, which owes nothing to their order in the file."""
    minor = notes["pitch"].astype(np.int64) << 32 | notes["part"].astype(np.int64) << 16
    # Complex numbers sort by real part, then imaginary: one pass over nearly sorted notes.
    keys = notes["onset"] + 1j * (minor + notes["velocity"] + notes["duration"] / 2**16)
    return notes.take(np.argsort(keys, kind="stable"))


def excerpt(song: Song, bars: range) -> Song:
    """The notes that start in `bars`, cut at their end, from quarter 0 and second 0.

    Bars keep their printed labels.
    """
    if not 0 <= bars.start < bars.stop <= song.bar_count:
        raise SongError(f"{song.title} has no such bars: it has {song.bar_count}")
    start, end = song.span_quarters(bars)

    def cut(notes: np.ndarray) -> np.ndarray:
        first, last = np.searchsorted(notes["onset"], [start - _HAIR, end - _HAIR])
        kept = notes[first:last].copy()
        kept["duration"] = np.minimum(kept["duration"], end - kept["onset"])
        kept["onset"] = np.maximum(kept["onset"] - start, 0)
        return kept

    changes = song.clock[:, 0]
    quarters = np.r_[start, changes[(changes > start + _HAIR) & (changes < end - _HAIR)], end]
    held = [chord for chord in song.chords if chord.onset <= start][-1:]
    chords = held + [chord for chord in song.chords if start < chord.onset < end]
    return replace(
        song,
        notes=cut(song.notes),
        drums=cut(song.drums),
        barlines=song.barlines[bars.start : bars.stop + 1] - start,
        bars=song.bars[bars.start : bars.stop],
        clock=np.column_stack([quarters - start, song.seconds(quarters) - song.seconds(start)]),
        chords=tuple(replace(chord, onset=max(chord.onset - start, 0.0)) for chord in chords),
        source=None,
    )


def transposed(song: Song, semitones: int) -> Song:
    """Notes keep their indices. One that would leave MIDI's range is moved back by octaves."""
    if not semitones:
        return song
    notes = song.notes.copy()
    pitches = notes["pitch"].astype(np.int64) + semitones
    pitches = np.where(pitches > 127, 116 + (pitches - 116) % 12, pitches)
    notes["pitch"] = np.where(pitches < 0, pitches % 12, pitches)
    chords = tuple(transposed_chord(chord, semitones) for chord in song.chords)
    settings = song.settings
    if semitones % 12 and (key := stated_key(song)):
        settings = replace(settings, key=key_of(key.tonic + semitones, key.mode).name)
    return replace(song, notes=notes, chords=chords, settings=settings, source=None)


def transposed_chord(chord: ChordSymbol, semitones: int) -> ChordSymbol:
    return replace(
        chord,
        text=transposed_symbol(chord.text, semitones),
        root=(chord.root + semitones) % 12,
        pitch_classes=tuple((pitch + semitones) % 12 for pitch in chord.pitch_classes),
    )


def top_line(notes: np.ndarray) -> np.ndarray:
    """Indices, in time order, of each chord's highest note, unless a higher one is still held.

    `notes` are in onset order.
    """
    if not len(notes):
        return np.empty(0, np.intp)
    onsets, pitches = notes["onset"], notes["pitch"].astype(np.int64)
    chords = chord_starts(onsets)
    tops = np.maximum.reduceat(pitches * len(notes) + np.arange(len(notes)), chords) % len(notes)
    starts, lengths = onsets[tops], notes["duration"][tops]
    # A held note hides what starts under it, unless that goes on well after it.
    releases = starts + lengths - np.minimum(_LEGATO, lengths / 2)
    kept, held_pitch, held_until = [], -1, -np.inf
    rows = zip(
        pitches[tops].tolist(), (starts + lengths / 4).tolist(), releases.tolist(), strict=True
    )
    for index, (pitch, under_way, release) in enumerate(rows):
        if pitch >= held_pitch or under_way >= held_until:
            kept.append(index)
            held_pitch, held_until = pitch, release
    return tops[kept]


def chord_starts(onsets: np.ndarray) -> np.ndarray:
    """Where each group of notes that are struck together begins, in rising `onsets`."""
    opens = np.diff(onsets, prepend=-np.inf) > _TOGETHER
    # A fast run is no chord, however close its notes: it is cut every so often.
    since = onsets - onsets[opens][np.cumsum(opens) - 1]
    return np.flatnonzero(opens | (np.diff(since // (2 * _TOGETHER), prepend=0) > 0))
