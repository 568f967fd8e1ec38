"""A song's key, and the names of pitches."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from msim_gui.errors import SongError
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
_FIFTHS_ABOVE_MAJOR = {"major": 0, "minor": 3}


@dataclass(frozen=True)
class Key:
    tonic: int  # pitch class
    mode: str  # "major" or "minor"
    name: str  # "E♭ major"
    sharps: int  # negative for flats


def key_of(tonic: int, mode: str) -> Key:
    """The key, spelled with the fewest accidentals."""
    return _signed_key((tonic * 7 - _FIFTHS_ABOVE_MAJOR[mode] + 6) % 12 - 6, mode)


def _signed_key(sharps: int, mode: str) -> Key:
    fifths = sharps + _FIFTHS_ABOVE_MAJOR[mode]
    return Key(fifths * 7 % 12, mode, f"{spelled(fifths)} {mode}", sharps)


@cache
def all_keys() -> dict[str, Key]:
    """The keys of up to seven sharps or flats, by name: majors, then minors, each from C up."""
    keys = [_signed_key(sharps, mode) for mode in _PROFILES for sharps in range(7, -8, -1)]
    return {key.name: key for key in sorted(keys, key=lambda key: (key.mode, key.tonic))}


def key_named(text: str) -> Key:
    """A key as people type it: "E♭ major", "Eb", "f# minor", "Am", "B flat major"."""
    plain = re.sub(r"[\s-]", "", text.lower())
    found = re.fullmatch(r"([a-g])(?:(#|♯|sharp)|(b|♭|flat))?(?:(m|min|minor)|maj|major)?", plain)
    if found:
        sign = "♯" if found[2] else "♭" if found[3] else ""
        minor = found[4] and not text.rstrip().endswith("M")
        name = f"{found[1].upper()}{sign} {'minor' if minor else 'major'}"
        if name in all_keys():
            return all_keys()[name]
    raise SongError(f"“{text}” is not a key: write one such as Eb major or F# minor")


def stated_key(song: Song) -> Key | None:
    """The key that the user set, if any."""
    return all_keys().get(song.settings.key)


def song_key(song: Song) -> Key:
    return stated_key(song) or estimate_key(song)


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
    mode, tonic = divmod(int((_TEMPLATES @ np.roll(weights, -origin)).argmax()), 12)
    return key_of(tonic + origin, list(_PROFILES)[mode])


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
