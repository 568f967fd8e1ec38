"""Chord symbols and instrument names, as music21 understands them."""

import re
from functools import lru_cache

from music21 import harmony, instrument

from msim_gui.song.model import ChordSymbol

UNKNOWN_CHORD = "Some chord symbols could not be read, and were left out."
NO_CHORD = ChordSymbol(0.0, "N.C.", 0, ())
_TYPED = re.compile(
    r"\(?([A-G])([#b]?)((?:m|M|maj|min|dim|aug|sus|add|[o+ø°Δ#b()\-\d])*)(/[A-Ga-g][#b]?)?"
)


def chord_symbol(chord: harmony.ChordSymbol) -> ChordSymbol | None:
    if isinstance(chord, harmony.NoChord):
        return NO_CHORD
    if not chord.pitches:
        return None
    root, bass = chord.root(), chord.bass()
    kind = harmony.CHORD_TYPES.get(chord.chordKind, (None, [""]))[1][0]
    text = root.name.replace("-", "♭") + {
        "power": "5",
        "sus": "sus4",
        "M7": "maj7",
        "M9": "maj9",
    }.get(kind, kind).replace("b", "♭")
    for change in chord.chordStepModifications:
        semitones = change.interval.semitones if change.interval else 0
        sign = "♯" * semitones + "♭" * -semitones
        word = "no" if change.modType == "subtract" else "" if sign else "add"
        text += f"({word}{sign}{change.degree})"
    if bass.pitchClass != root.pitchClass:
        text += "/" + bass.name.replace("-", "♭")
    pitch_classes = tuple(dict.fromkeys(pitch.pitchClass for pitch in (root, *chord.pitches)))
    return ChordSymbol(0.0, text.replace("#", "♯"), root.pitchClass, pitch_classes)


@lru_cache(1024)
def typed_chord(text: str) -> ChordSymbol | None:
    """A symbol such as "Bbm7/F"; None for other text."""
    text = text.replace("♭", "b").replace("♯", "#").replace(" ", "")
    if text.replace(".", "").upper() == "NC":
        return NO_CHORD
    found = _TYPED.fullmatch(text[:24])
    if not found:
        return None
    letter, sign, kind, bass = found.groups("")
    kind = kind.translate(str.maketrans({"(": "", ")": "", "°": "dim", "Δ": "maj"}))
    kind = re.sub("^-", "m", kind).replace("maj9", "M9")
    figure = letter + sign.replace("b", "-") + kind + bass[:2].upper() + bass[2:].replace("b", "-")
    try:
        return chord_symbol(harmony.ChordSymbol(figure))
    except Exception:  # music21 raises many kinds, and a symbol is never worth the song
        return None


@lru_cache(256)
def program_named(name: str) -> int:
    """The General MIDI program for an instrument's name; the piano's where it is unknown."""
    try:
        return instrument.fromString(name[:40]).midiProgram or 0
    except instrument.InstrumentException:
        return 0
