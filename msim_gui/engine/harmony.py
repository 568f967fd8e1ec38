"""The key and the chords of a passage: the file's chord symbols, or triads estimated from notes."""

import re
from dataclasses import dataclass

import numpy as np

from msim_gui.song.key import Key, estimate_key, spelled, stated_key, transposed_symbol
from msim_gui.song.model import ChordSymbol, Song

_TRIADS = {"": (0, 4, 7), "m": (0, 3, 7), "dim": (0, 3, 6)}
_TEMPLATES = np.array(
    [
        np.isin((np.arange(12) - root) % 12, triad)
        for triad in _TRIADS.values()
        for root in range(12)
    ]
)
_HANDICAP = np.repeat([0, 0, 0.15], 12)  # diminished triads are rare
_BASS_IS_ROOT = 0.2
_CHANGE_IN_BAR = 0.12  # how much better two chords must fit a bar than one
UNCLEAR = "–"  # in place of a chord symbol
_FEWEST_VOICES = 1.3  # on average; fewer is a melody alone
_KEY_CONTEXT = 8  # bars on each side: a few bars alone do not settle a key


@dataclass(frozen=True)
class Harmony:
    """Chords in time order. One without pitch classes marks a stretch with no chord."""

    chords: tuple[ChordSymbol, ...]
    estimated: bool

    def __bool__(self) -> bool:
        return any(chord.pitch_classes for chord in self.chords)

    def triads_at(self, quarters: np.ndarray) -> np.ndarray:
        """Rows of (root, 1 if its third is minor); the root is -1 where there is no chord."""
        rows = [(-1, 0), *map(_root_and_third, self.chords)]
        onsets = [chord.onset for chord in self.chords]
        return np.array(rows)[np.searchsorted(onsets, quarters + 1e-6, side="right")]


def passage_key(song: Song, bars: range) -> Key:
    """The key of the bars around it, or the song's if that needs fewer accidentals here."""
    if stated := stated_key(song):
        return stated
    first, last = max(bars.start - _KEY_CONTEXT, 0), min(bars.stop + _KEY_CONTEXT, song.bar_count)
    inside = slice(*np.searchsorted(song.notes["onset"], song.span_quarters(bars)))
    fifths_above_f = song.notes["pitch"][inside].astype(int) * 7 + 1
    return min(
        (estimate_key(song, range(first, last)), estimate_key(song)),
        key=lambda key: np.count_nonzero((fifths_above_f - key.sharps) % 12 >= 7),
    )


def harmony_of(song: Song, bars: range) -> Harmony:
    start, end = song.span_quarters(bars)
    if song.chords:
        held = [chord for chord in song.chords if chord.onset <= start][-1:]
        return Harmony((*held, *(c for c in song.chords if start < c.onset < end)), False)
    notes = song.notes
    notes = notes[(notes["onset"] < end) & (notes["onset"] + notes["duration"] > start)]
    onsets, ends = notes["onset"].copy(), notes["onset"] + notes["duration"]
    sharps = passage_key(song, bars).sharps
    chords: list[ChordSymbol] = []
    for bar in bars:
        left, right = song.barlines[bar : bar + 2]
        sounding = notes[(onsets < right) & (ends > left)]
        for onset, triad in _bar_triads(sounding, left, right, song.bars["beats"][bar] % 2 == 0):
            chord = _symbol(onset, triad, sharps)
            if not chords or chord.text != chords[-1].text:
                chords.append(chord)
    return Harmony(tuple(chords), True)


def symbol_in_key(chord: ChordSymbol, semitones: int, key: Key) -> str:
    """A chord symbol transposed, with its root spelled to suit the key that it lands in."""
    if not semitones % 12 or not chord.pitch_classes:
        return chord.text
    root = _root_name((chord.root + semitones) % 12, bool(_root_and_third(chord)[1]), key.sharps)
    return re.sub("^[A-G][♯♭]*", root, transposed_symbol(chord.text, semitones))


def _root_name(root: int, minor: bool, sharps: int) -> str:
    flattest = min(max(sharps - (2 if minor else 5), -7), -1)
    return spelled((root * 7 - flattest) % 12 + flattest)


def _root_and_third(chord: ChordSymbol) -> tuple[int, int]:
    above = {(pitch - chord.root) % 12 for pitch in chord.pitch_classes}
    return (chord.root, int(3 in above and 4 not in above)) if above else (-1, 0)


def _bar_triads(
    notes: np.ndarray, start: float, end: float, halves: bool
) -> list[tuple[float, int | None]]:
    whole, fit = _best_triad(notes, start, end)
    if halves and whole is not None:
        middle = (start + end) / 2
        first, first_fit = _best_triad(notes, start, middle)
        second, second_fit = _best_triad(notes, middle, end)
        if (first_fit + second_fit) / 2 > fit + _CHANGE_IN_BAR:
            return [(start, first), (middle, second)]
    return [(start, whole)]


def _best_triad(notes: np.ndarray, start: float, end: float) -> tuple[int | None, float]:
    """The triad that holds most of the sound, with a bonus for having the bass as its root."""
    heard = np.minimum(notes["onset"] + notes["duration"], end) - np.maximum(notes["onset"], start)
    audible = heard > 0.1
    pitches, heard = notes["pitch"][audible], heard[audible]
    weights = np.bincount(pitches % 12, heard, 12)
    if heard.sum() < _FEWEST_VOICES * (end - start) or np.count_nonzero(weights) < 3:
        return None, 0.0
    fits = _TEMPLATES @ weights / weights.sum() - _HANDICAP
    fits[pitches.min() % 12 :: 12] += _BASS_IS_ROOT
    return int(fits.argmax()), float(fits.max())


def _symbol(onset: float, triad: int | None, sharps: int) -> ChordSymbol:
    if triad is None:
        return ChordSymbol(float(onset), UNCLEAR, 0, ())
    kind, root = divmod(triad, 12)
    suffix, intervals = list(_TRIADS.items())[kind]
    name = _root_name(root, bool(suffix), sharps)
    return ChordSymbol(float(onset), name + suffix, root, tuple((root + i) % 12 for i in intervals))
