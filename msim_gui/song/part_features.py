"""What sets a melody apart from other parts, in numbers that no transposition changes."""

import numpy as np

from msim_gui.song.edit import chord_starts

_LEAPS = [1, 3, 5, 8, 13]  # a repeat, a step, a third, a fourth or fifth, up to an octave, more


def part_features(parts: list[np.ndarray], seconds_per_quarter: float) -> np.ndarray:
    """[parts, features], for each part's notes in time order."""
    own = np.array([_own_features(notes, seconds_per_quarter) for notes in parts])
    height, size, presence = own[:, :3].T
    weights = presence / presence.sum()
    context = [
        (height - weights @ height) / 12,
        (height - height.max()) / 12,
        np.minimum(height - height.min(), 24) / 12,
        size - weights @ size,
        presence / presence.max(),
    ]
    return np.column_stack([*context, own[:, 3:]])


def _own_features(notes: np.ndarray, seconds_per_quarter: float) -> list[float]:
    firsts = chord_starts(notes["onset"])
    onsets = notes["onset"][firsts]
    tops = np.maximum.reduceat(notes["pitch"].astype(np.int64), firsts)
    ends = np.maximum.reduceat(notes["onset"] + notes["duration"], firsts)
    gaps = np.diff(onsets, append=ends[-1]) + 1e-3
    steps = np.diff(tops, append=tops[-1])
    leaps = np.bincount(np.searchsorted(_LEAPS, np.abs(steps), "right"), minlength=6) / len(tops)
    values = np.clip(np.round(2 * np.log2(gaps)).astype(np.intp) + 8, 0, 16)
    turns = np.clip(steps, -12, 12) + 12
    head = slice(0, 200)  # so that variety does not fall with length
    figures = (turns[:-2] * 625 + turns[1:-1] * 25 + turns[2:])[head]
    return [
        tops.mean(),
        np.log(len(tops)),
        len(np.unique((onsets - onsets[0] + 0.1) // 4)),
        np.log(len(notes) / len(tops)),
        np.mean(ends[:-1] - onsets[1:] > 0.2) if len(tops) > 1 else 0,
        min(tops.std() / 6, 2),
        *leaps,
        np.clip(np.log2(np.minimum(gaps, 4) * seconds_per_quarter).mean() + 1.5, -3, 3),
        np.log2(np.minimum(gaps, 8)).std(),
        _entropy(values),
        np.mean(values == np.roll(values, 1)),
        _entropy((tops - tops.min()) % 12),
        _entropy(turns),
        len(np.unique(figures)) / max(len(figures), 1),
        *(np.mean(tops == np.roll(tops, lag)) for lag in (2, 4, 8)),
        np.mean((gaps > 1.4) & (gaps < 6)),
    ]


def _entropy(values: np.ndarray) -> float:
    shares = np.bincount(values) / len(values)
    return float(-(shares * np.log(shares + 1e-12)).sum())
