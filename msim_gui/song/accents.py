"""How much each beat of a proposed grid sounds like a true beat, and like a downbeat.

A small convolutional network reads features that no transposition and no order of notes or
tracks can change. `training.barlines` fits it.
"""

from functools import cache

import numpy as np

from msim_gui.files import RESOURCES

WEIGHTS = RESOURCES / "reading" / "accents.npz"
DILATIONS = (1, 2, 1, 4, 3, 8)
_SLOTS = 4  # to a beat
_ONSET_FEATURES = 8


def beat_features(
    notes: np.ndarray, in_melody: np.ndarray, starts: np.ndarray, ends: np.ndarray, count: int
) -> np.ndarray:
    """[count, features] for notes in time order, whose starts and ends are in beats from 0."""
    slots = np.clip(np.floor(starts * _SLOTS + 0.5).astype(np.intp), 0, count * _SLOTS - 1)
    pitches = notes["pitch"].astype(np.int64)
    onsets = _onset_features(notes, pitches, slots, np.minimum(ends - starts, 6), count)
    onsets[:, -1] = np.bincount(slots, np.abs(starts * _SLOTS - slots), count * _SLOTS)
    onsets[:, -1] /= np.maximum(np.bincount(slots, minlength=count * _SLOTS), 1) / 3
    harmony = _harmony_features(pitches, slots // _SLOTS, starts, ends, count)
    sung = slots[in_melody]
    melody = np.zeros((count * _SLOTS, 2))
    melody[sung, 0] = 1
    melody[sung, 1] = np.log1p(np.minimum(np.diff(sung, append=sung[-1:] + 16), 16) / _SLOTS)
    columns = [onsets.reshape(count, -1), melody.reshape(count, -1), harmony]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def _onset_features(
    notes: np.ndarray, pitches: np.ndarray, slots: np.ndarray, lengths: np.ndarray, count: int
) -> np.ndarray:
    firsts = np.flatnonzero(np.diff(slots, prepend=-1))
    struck = np.diff(firsts, append=len(slots))
    heights = (pitches - pitches.min() - (pitches - pitches.min()).mean()) / 12
    velocities = notes["velocity"].astype(float)
    loudness = (velocities - velocities.mean()) / (velocities.std() + 5)
    features = np.zeros((count * _SLOTS, _ONSET_FEATURES))
    features[slots[firsts], :-1] = np.column_stack(
        [
            np.ones(len(firsts)),
            np.log(struck * len(firsts) / len(slots)),
            np.minimum.reduceat(heights, firsts),
            np.maximum.reduceat(heights, firsts),
            np.log1p(np.maximum.reduceat(lengths, firsts)),
            np.log1p(np.add.reduceat(lengths, firsts) / struck),
            np.add.reduceat(loudness, firsts) / struck,
        ]
    )
    return features


def _harmony_features(
    pitches: np.ndarray, beats: np.ndarray, starts: np.ndarray, ends: np.ndarray, count: int
) -> np.ndarray:
    """How far the harmony and the bass change at each beat."""
    heights = pitches - pitches.min()
    classes = heights % 12
    last = np.clip(np.ceil(ends - 0.3).astype(np.intp), beats + 1, count)
    weights = np.minimum(ends - starts + 0.25, 1)
    depth = 2.0 ** np.maximum(-heights / 4, -20)
    columns = []
    for weight in (weights, weights * depth):
        size = (count + 1) * 12
        changes = np.bincount(beats * 12 + classes, weight, size)
        changes -= np.bincount(last * 12 + classes, weight, size)
        sounding = changes.reshape(-1, 12).cumsum(axis=0)[:-1]
        totals = np.pad(sounding, ((5, 4), (0, 0))).cumsum(axis=0)
        here = totals[4 : 4 + count]
        for span in (1, 2, 4):
            before = here - totals[4 - span : 4 - span + count]
            after = totals[4 + span : 4 + span + count] - here
            columns.append(1 - _cosine(before, after))
        columns.append(_cosine(sounding, np.broadcast_to(totals[-1], sounding.shape)))
    return np.column_stack(columns)


def _cosine(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    sizes = np.einsum("ij,ij->i", a, a) * np.einsum("ij,ij->i", b, b)
    return np.einsum("ij,ij->i", a, b) / np.sqrt(sizes + 1e-12)


def accents(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each beat, the log odds that it is a true beat, and that it is a downbeat."""
    weights = _weights()
    count = len(features)
    state = np.maximum(features @ weights["entry"] + weights["entry_bias"], 0)
    width = state.shape[1]
    for step, taps, bias in zip(DILATIONS, weights["taps"], weights["tap_biases"], strict=True):
        spread = state @ taps
        mixed = spread[:, width : 2 * width] + bias
        if step < count:
            mixed[step:] += spread[:-step, :width]
            mixed[:-step] += spread[step:, 2 * width :]
        state += np.maximum(mixed, 0)
    odds = state @ weights["exit"] + weights["exit_bias"]
    return odds[:, 0], odds[:, 1]


@cache
def _weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        return dict(stored)
