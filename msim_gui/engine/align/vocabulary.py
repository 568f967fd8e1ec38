"""The small things that a passage keeps using: its turns, rhythms and runs of three pitches.

Each note has one word of each kind. A vocabulary holds the square root of each word's share, so a
dot product measures overlap, from 0 to 1.
"""

import numpy as np
from numba import njit

from msim_gui.engine.align.traits import INTERVALS, LEAP

_MOVES, _CHANGES, _VALUES, _PLACES = 7, 7, 12, 16
_SIZES = (
    INTERVALS**2,  # two intervals in a row
    INTERVALS**2,  # the same, passing over repeated notes
    _MOVES**3,  # three rough moves: a repeat, or a step, skip or leap up or down
    _MOVES * _CHANGES,  # a move, and the change of note value that goes with it
    _PLACES * _VALUES,  # a note value at a place in the bar
    _PLACES // 2 * 12,  # a pitch at a place in the bar
    12**3,  # three pitches in a row
)
KINDS, WORDS = len(_SIZES), sum(_SIZES)
FIRST_IN_A_KEY = 5  # the kinds from here on change with the key
NO_WORD = -1
_STARTS = np.cumsum([0, *_SIZES[:-1]])


def _in_key(shift: int) -> np.ndarray:
    placed = np.roll(np.arange(_SIZES[5]).reshape(-1, 12), -shift, 1)
    runs = np.roll(np.arange(_SIZES[6]).reshape(12, 12, 12), -shift, (0, 1, 2))
    return np.r_[: _STARTS[5], _STARTS[5] + placed.ravel(), _STARTS[6] + runs.ravel()]


IN_KEY = np.array([_in_key(shift) for shift in range(12)], np.int16)
"""[semitones, word]: the word that much higher."""


def line_words(
    pitch: np.ndarray, onset: np.ndarray, place: np.ndarray, bar_length: np.ndarray
) -> np.ndarray:
    """[note, kind]. A word starts at its note, so the last notes lack some."""
    leap, gap, own = np.clip(np.diff(pitch), -LEAP, LEAP), np.diff(onset), pitch % 12
    move = np.sign(leap) * np.minimum((np.abs(leap) + 1) // 2, 3) + 3
    value = np.clip(2 * np.log2(gap) + 6.4, 0, _VALUES - 1).astype(np.int64)
    change = np.clip(np.rint(2 * np.diff(np.log2(gap))), -3, 3).astype(np.int64) + 3
    sixteenth = np.rint(place / np.maximum(bar_length, 1) * _PLACES).astype(np.int64) % _PLACES
    moving, interval = np.flatnonzero(leap), leap + LEAP
    every = np.arange(len(pitch))
    kinds = (
        (every[:-2], interval[:-1] * INTERVALS + interval[1:]),
        (moving[:-1], interval[moving[:-1]] * INTERVALS + interval[moving[1:]]),
        (every[:-3], (move[:-2] * _MOVES + move[1:-1]) * _MOVES + move[2:]),
        (every[:-2], move[:-1] * _CHANGES + change),
        (every[:-1], sixteenth[:-1] * _VALUES + value),
        (every, sixteenth // 2 * 12 + own),
        (every[:-2], (own[:-2] * 12 + own[1:-1]) * 12 + own[2:]),
    )
    words = np.full((len(pitch), KINDS), NO_WORD, np.int16)
    for kind, (notes, word) in enumerate(kinds):
        words[notes, kind] = _STARTS[kind] + word
    return words


@njit(cache=True, nogil=True)
def _count(words: np.ndarray, vocabulary: np.ndarray, used: np.ndarray) -> np.ndarray:
    """Fill an empty vocabulary. Gives the words that occur, kind by kind, as a part of `used`."""
    count = 0
    for kind in range(KINDS):
        first, total = count, 0
        for word in words[:, kind]:
            if word != NO_WORD:
                if vocabulary[word] == 0:
                    used[count], count = word, count + 1
                vocabulary[word] += 1
                total += KINDS
        for word in used[first:count]:
            vocabulary[word] = np.sqrt(vocabulary[word] / total)
    return used[:count]


@njit(cache=True, nogil=True)
def vocabularies(words: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """[passage, WORDS] for passages [passage, (first note, stop)]."""
    table, used = np.zeros((len(bounds), WORDS), np.float32), np.empty(WORDS, np.int16)
    for index in range(len(bounds)):
        _count(words[bounds[index, 0] : bounds[index, 1]], table[index], used)
    return table


@njit(cache=True, nogil=True)
def _typicality(vocabulary: np.ndarray, used: np.ndarray, usual: np.ndarray) -> float:
    """The overlap with the usual vocabulary, in the key that suits it."""
    anywhere, by_key = 0.0, np.zeros(12)
    for word in used:
        if word < _STARTS[FIRST_IN_A_KEY]:
            anywhere += vocabulary[word] * usual[word]
        else:
            for shift in range(12):
                by_key[shift] += vocabulary[word] * usual[IN_KEY[shift, word]]
    return anywhere + by_key.max()


@njit(cache=True, nogil=True)
def overlaps(
    words_a: np.ndarray,
    words_b: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    shifts: np.ndarray,
    usual: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """For passages [pair, (A, B)]: their overlap, and their mean overlap with the usual words."""
    shared, typical = np.zeros(len(shifts)), np.zeros(len(shifts))
    in_a, in_b = np.zeros(WORDS, np.float32), np.zeros(WORDS, np.float32)
    room_a, room_b = np.empty(WORDS, np.int16), np.empty(WORDS, np.int16)
    for pair in range(len(shifts)):
        used_a = _count(words_a[starts[pair, 0] : stops[pair, 0]], in_a, room_a)
        used_b = _count(words_b[starts[pair, 1] : stops[pair, 1]], in_b, room_b)
        typical[pair] = (_typicality(in_a, used_a, usual) + _typicality(in_b, used_b, usual)) / 2
        for word in used_a:
            shared[pair] += in_a[word] * in_b[IN_KEY[shifts[pair], word]]
            in_a[word] = 0
        for word in used_b:
            in_b[word] = 0
    return shared, typical
