"""Carries a model's alignment on to the ends of the passages.

A model pairs notes only while the likeness lasts. Beyond that, two notes that stand one above the
other would be marked different without ever having been compared.
"""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

Pair = tuple[int, int]

_NEAREST = 8  # pairs, which settle how the passages lie against each other at that end


@dataclass(frozen=True)
class Notes:
    """A passage, in the common key, with times from its first barline."""

    pitches: np.ndarray
    onsets: np.ndarray


def completed(pairs: list[Pair], a: Notes, b: Notes, time_ratio: float) -> list[Pair]:
    """`pairs` are indices into the two passages, rising on both sides, and so is the result."""
    ratio = Fraction(time_ratio).limit_denominator(12)
    times_a, times_b = (
        (a.onsets * ratio.numerator).tolist(),
        (b.onsets * ratio.denominator).tolist(),
    )

    def same_pitch(i: int, j: int) -> bool:
        inside = 0 <= i < len(times_a) and 0 <= j < len(times_b)
        return inside and (a.pitches[i] - b.pitches[j]) % 12 == 0

    def together(rest_a: range, rest_b: range, lag: int) -> list[Pair]:
        starting = {times_b[j] - lag: j for j in rest_b}
        return [(i, starting[times_a[i]]) for i in rest_a if times_a[i] in starting]

    def beyond(nearest: list[Pair], way: int, end_a: int, end_b: int) -> list[Pair]:
        ((lag, _),) = Counter(times_b[j] - times_a[i] for i, j in nearest).most_common(1)
        (i, j), run = nearest[0], []
        while same_pitch(i, j) and same_pitch(i + way, j + way):
            i, j = i + way, j + way
            run.append((i, j))
        return run + together(range(i + way, end_a, way), range(j + way, end_b, way), lag)

    if not pairs:
        return together(range(len(times_a)), range(len(times_b)), 0)
    before = beyond(pairs[:_NEAREST], -1, -1, -1)
    after = beyond(pairs[::-1][:_NEAREST], 1, len(times_a), len(times_b))
    return [*reversed(before), *pairs, *after]
