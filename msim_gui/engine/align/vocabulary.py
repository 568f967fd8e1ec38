"""The small things that a line keeps using: its intervals, turns, rhythms and pairs of pitches.

A vocabulary holds the square root of each word's share, so a dot product measures overlap.
"""

import numpy as np

_INTERVALS, _TURNS, _PLACED_VALUES, _PITCH_PAIRS, WORDS = np.cumsum([0, 17, 49, 192, 144]).tolist()
_before, _own = np.divmod(np.arange(144), 12)
IN_KEY = np.array(
    [
        np.append(np.arange(_PITCH_PAIRS), _PITCH_PAIRS + (_before + s) % 12 * 12 + (_own + s) % 12)
        for s in range(12)
    ]
)
"""[semitones, word]: reads a vocabulary as if its line were that much lower."""


def line_words(
    pitch: np.ndarray, onset: np.ndarray, place: np.ndarray, bar_length: np.ndarray
) -> np.ndarray:
    """[note, kind], for every note but the last."""
    leap = np.clip(np.diff(pitch), -8, 8)
    move = np.sign(leap) * np.minimum((np.abs(leap) + 1) // 2, 3) + 3
    value = np.clip(2 * np.log2(np.diff(onset)) + 6.4, 0, 11).astype(np.int64)
    sixteenth = np.rint(place / np.maximum(bar_length, 1) * 16).astype(np.int64)[:-1] % 16
    return np.column_stack(
        [
            _INTERVALS + leap + 8,
            _TURNS + move * 7 + np.roll(move, 1),
            _PLACED_VALUES + sixteenth * 12 + value,
            _PITCH_PAIRS + pitch[:-1] % 12 * 12 + pitch[1:] % 12,
        ]
    )


def vocabularies(words: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """[group, WORDS], of length 1, or 0 for a group with no notes."""
    counts = np.bincount((groups[:, None] * WORDS + words).ravel(), minlength=count * WORDS)
    table = counts.reshape(count, WORDS).astype(np.float32)
    return np.sqrt(table / np.maximum(table.sum(axis=1, keepdims=True), 1))


def vocabulary_of(words: np.ndarray) -> np.ndarray:
    return vocabularies(words, np.zeros(len(words), np.int64), 1)[0]


def typicality(vocabulary: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Each line's overlap with the usual vocabulary, in the key that suits it."""
    return (vocabulary @ usual[IN_KEY].T).max(axis=1)
