"""Carries a model's alignment on to the ends of the passages, and into its gaps.

A model pairs notes only while the likeness lasts. Beyond that, two notes that stand one above the
other would be marked different without ever having been compared.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from msim_gui.engine.written import EIGHTH
from msim_gui.song.rendition import ON_THE_BAR

Pair = tuple[int, int]

_NEAREST = 8  # pairs, which settle how the passages lie against each other at that end


@dataclass(frozen=True)
class Notes:
    """A passage, in the common key, with times from its first barline."""

    pitches: np.ndarray
    onsets: np.ndarray
    into_bar: np.ndarray  # from each note's own barline


def completed(pairs: list[Pair], a: Notes, b: Notes, time_ratio: float) -> list[Pair]:
    """`pairs` are indices into the two passages, rising on both sides, and so is the result."""
    ratio = Fraction(time_ratio).limit_denominator(12)
    times_a, times_b = (
        (a.onsets * ratio.numerator).tolist(),
        (b.onsets * ratio.denominator).tolist(),
    )
    reach = EIGHTH * min(ratio.numerator, ratio.denominator)

    def same_pitch(i: int, j: int) -> bool:
        inside = 0 <= i < len(times_a) and 0 <= j < len(times_b)
        return inside and (a.pitches[i] - b.pitches[j]) % 12 == 0

    def together(rest_a: range, rest_b: range, lag: int) -> list[Pair]:
        starting = {times_b[j] - lag: j for j in rest_b}
        found = sorted((i, starting[times_a[i]]) for i in rest_a if times_a[i] in starting)
        close = sorted(
            (abs(times_b[j] - lag - times_a[i]), min(times_a[i], times_b[j] - lag), i, j)
            for i in rest_a
            for j in range(
                bisect_left(times_b, times_a[i] + lag - reach),
                bisect_right(times_b, times_a[i] + lag + reach),
            )
            if j in rest_b and same_pitch(i, j)
        )
        for *_, i, j in close:
            _insert_in_order(found, i, j)
        return found[:: rest_a.step]

    def usual_lag(nearest: list[Pair]) -> int:
        votes: dict[int, float] = defaultdict(float)
        for i, j in nearest:
            in_step = a.into_bar[i] * ratio.numerator == b.into_bar[j] * ratio.denominator
            votes[times_b[j] - times_a[i]] += ON_THE_BAR if in_step else 1
        return max(votes, key=votes.__getitem__)

    def beyond(nearest: list[Pair], way: int, end_a: int, end_b: int) -> list[Pair]:
        lag = usual_lag(nearest)
        (i, j), run = nearest[0], []
        while same_pitch(i, j) and same_pitch(i + way, j + way):
            i, j = i + way, j + way
            run.append((i, j))
        return run + together(range(i + way, end_a, way), range(j + way, end_b, way), lag)

    if not pairs:
        return together(range(len(times_a)), range(len(times_b)), 0)
    before = beyond(pairs[:_NEAREST], -1, -1, -1)
    after = beyond(pairs[::-1][:_NEAREST], 1, len(times_a), len(times_b))
    between = [
        pair
        for (i, j), (k, m) in pairwise(pairs)
        if (lag := times_b[j] - times_a[i]) == times_b[m] - times_a[k]
        for pair in together(range(i + 1, k), range(j + 1, m), lag)
    ]
    return [*reversed(before), *sorted(pairs + between), *after]


def _insert_in_order(pairs: list[Pair], i: int, j: int) -> None:
    """Unless either note has a partner already, or the new pair would cross another."""
    place = bisect_left(pairs, (i, j))
    follows = all(x < i and y < j for x, y in pairs[max(place - 1, 0) : place])
    if follows and all(i < x and j < y for x, y in pairs[place : place + 1]):
        pairs.insert(place, (i, j))
