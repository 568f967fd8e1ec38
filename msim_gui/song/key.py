"""A song's key, and the names of pitches."""

import re
from dataclasses import dataclass

import numpy as np

from msim_gui.song.model import Song

# Temperley's profiles from the Kostka-Payne corpus (Music and Probability, 2007).
_PROFILES = {
    "major": (0.748, 0.06, 0.488, 0.082, 0.67, 0.46, 0.096, 0.715, 0.104, 0.366, 0.057, 0.4),
    "minor": (0.712, 0.084, 0.474, 0.618, 0.049, 0.46, 0.105, 0.747, 0.404, 0.067, 0.133, 0.33),
}
_TEMPLATES = np.array([np.roll(p, tonic) for p in _PROFILES.values() for tonic in range(12)])
_TEMPLATES -= _TEMPLATES.mean(axis=1, keepdims=True)
_TEMPLATES /= np.linalg.norm(_TEMPLATES, axis=1, keepdims=True)
_FIFTHS = "FCGDAEB"


@dataclass(frozen=True)
class Key:
    tonic: int  # pitch class
    mode: str  # "major" or "minor"
    name: str  # "E♭ major"
    sharps: int  # negative for flats


def key_of(tonic: int, mode: str) -> Key:
    """The key, spelled with the fewest accidentals."""
    above_major = 3 if mode == "minor" else 0
    sharps = (tonic * 7 - above_major + 6) % 12 - 6
    return Key(tonic % 12, mode, f"{spelled(sharps + above_major)} {mode}", sharps)


def estimate_key(song: Song, bars: range | None = None) -> Key:
    """The key whose profile best fits how long each pitch class sounds, in the song or `bars`."""
    notes = song.notes
    if bars is not None:
        first, last = np.searchsorted(notes["onset"], np.array(song.span_quarters(bars)) - 1e-9)
        notes = notes[first:last] if last > first else notes
    if not len(notes):
        return key_of(0, "major")
    weights = np.bincount(notes["pitch"] % 12, np.minimum(notes["duration"], 4), minlength=12)
    # Counting from the first note makes ties fall the same way in every transposition.
    origin = int(notes["pitch"][0])
    mode, tonic = divmod(int(key_fits(np.roll(weights, -origin)).argmax()), 12)
    return key_of(tonic + origin, list(_PROFILES)[mode])


def key_fits(weights: np.ndarray) -> np.ndarray:
    """How well weights for the 12 pitch classes fit each major key, then each minor key."""
    return _TEMPLATES @ weights


def transposed_symbol(text: str, semitones: int) -> str:
    """A chord symbol with its root and its bass moved."""

    def moved(found: re.Match[str]) -> str:
        letter, signs = found.groups()
        fifths = _FIFTHS.index(letter) - 1 + 7 * (signs.count("♯") - signs.count("♭"))
        return spelled((fifths + 7 * semitones + 5) % 12 - 5)

    return re.sub(r"(?:^|(?<=/))([A-G])([♯♭]*)", moved, text) if semitones % 12 else text


def spelled(fifths: int) -> str:
    """The note that lies so many fifths above C."""
    sharps, letter = divmod(fifths + 1, 7)
    return _FIFTHS[letter] + "♯" * sharps + "♭" * -sharps
