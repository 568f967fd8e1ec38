"""Note names, scale degrees and clefs. A spelling is a place on the line of fifths, with C at 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from msim_gui.song.key import Key

_LETTERS = "CDEFGAB"
_FARTHEST = 13  # steps from the middle line: four ledger lines


@dataclass(frozen=True)
class Pitch:
    midi: int
    fifths: int

    @property
    def letter(self) -> str:
        return _LETTERS[self.fifths * 4 % 7]

    @property
    def alter(self) -> int:
        return (self.fifths + 1) // 7

    @property
    def octave(self) -> int:
        return (self.midi - self.alter) // 12 - 1

    @property
    def step(self) -> int:
        """Lines and spaces above C0."""
        return 7 * self.octave + self.fifths * 4 % 7

    def in_signature(self, sharps: int) -> int:
        """The alteration that a key signature gives this letter."""
        return (sharps - (self.fifths + 1) % 7 + 6) // 7


class Clef(Enum):
    """Sign, line, octaves moved, the step of the middle line, and how much it is avoided."""

    TREBLE = ("G", 2, 0, 34, 0.0)
    BASS = ("F", 4, 0, 22, 0.1)
    TENOR = ("G", 2, -1, 27, 0.5)
    HIGH = ("G", 2, 1, 41, 1.2)
    LOW = ("F", 4, -1, 15, 1.2)

    def __init__(self, sign: str, line: int, octaves: int, middle: int, handicap: float) -> None:
        self.sign, self.line, self.octaves = sign, line, octaves
        self.middle, self.handicap = middle, handicap


def choose_clef(pitches: Sequence[Pitch]) -> Clef:
    """The plainest clef that needs few ledger lines."""
    steps = np.array([pitch.step for pitch in pitches] or [Clef.TREBLE.middle])
    return min(
        Clef, key=lambda c: c.handicap + np.maximum(np.abs(steps - c.middle) - 6, 0).mean() * 0.7
    )


def octave_shifts(pitches: Sequence[Pitch], clef: Clef) -> list[int]:
    """How many octaves above its place on the staff each note sounds; usually none."""
    shifts, shift = [], 0
    for pitch in pitches:
        away = pitch.step - clef.middle
        if abs(away) <= _FARTHEST - 4 or abs(away - 7 * shift) > abs(away):
            shift = 0
        if abs(away - 7 * shift) > _FARTHEST:
            shift = int(np.sign(away)) * ((abs(away) - 4) // 7)
        shifts.append(shift)
    return shifts


def spell(pitches: Sequence[int], key: Key) -> list[Pitch]:
    """Notes of the key as it spells them; others as sharps when rising and flats when falling."""
    spelled = []
    for pitch, following in zip(pitches, [*pitches[1:], None], strict=False):
        flattest = -3 if key.mode == "major" else -2
        if following == pitch + 1:
            flattest = -1
        elif following == pitch - 1:
            flattest = -5 if key.mode == "major" else -3  # a raised fourth or seventh stays sharp
        fifths = _from(pitch, key.sharps + flattest)
        if not key.sharps - 1 <= fifths <= key.sharps + 5:
            fifths += 12 * ((fifths < -7) - (fifths > 12))  # no double sharps or flats
        spelled.append(Pitch(pitch, fifths))
    return spelled


def tonic_fifths(key: Key) -> int:
    return key.sharps + (3 if key.mode == "minor" else 0)


def degree(pitch: Pitch, key: Key) -> str:
    """ "1" to "7", altered against the major scale of the key's tonic: "♭3", "♯4"."""
    above = _from(pitch.midi, tonic_fifths(key) - 5) - tonic_fifths(key)
    if abs(pitch.fifths - tonic_fifths(key) - 2) <= 8:
        above = pitch.fifths - tonic_fifths(key)
    return {-1: "♭", 0: "", 1: "♯"}[(above + 1) // 7] + str(above * 4 % 7 + 1)


def _from(pitch: int, flattest: int) -> int:
    """The spelling among the twelve that start at `flattest`."""
    return (pitch * 7 - flattest) % 12 + flattest
