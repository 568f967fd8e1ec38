"""Lay two lines over each other on the beat grid, with no give in the timing.

Where note-by-note alignment asks whether the same notes come in the same order, this asks whether
the same pitch sounds at the same moment.
"""

import numpy as np
from numba import njit

from msim_gui.engine.align import traits as trait
from msim_gui.engine.align.profile import ONSET, PITCH

TOGETHER = 0.1  # quarters
LONGEST = 2.0  # quarters for which a note counts as sounding
STRUCK_TOGETHER, STRUCK_ALONE = 1.3, -1.0
SAME, NEAR, FAR, AGAINST_REST = 0.5, -0.3, -0.6, -0.4  # SAME is per nat of the pitch's rarity


@njit(cache=True, nogil=True)
def usual_lag(lags: np.ndarray) -> float:
    """The lag that most steps share."""
    ordered = np.sort(lags)
    best, most, first = ordered[0], 0, 0
    for last in range(len(ordered)):
        while ordered[last] - ordered[first] > TOGETHER:
            first += 1
        if last - first >= most:
            best, most = (ordered[first] + ordered[last]) / 2, last - first
    return best


@njit(inline="always")
def freshness(traits, slot):  # type: ignore[no-untyped-def]
    return (1 - 0.5 * traits[slot, trait.PLAIN]) * (0.5 + 0.5 * traits[slot, trait.TUNEFUL])


@njit(cache=True, nogil=True)
def overlay(
    facts_a: np.ndarray,
    traits_a: np.ndarray,
    facts_b: np.ndarray,
    traits_b: np.ndarray,
    shift: int,
    ratio: float,
    lag: float,
) -> float:
    """The score of the best stretch.

    Both are timed halfway between their note values, and `lag` is B's delay on that clock.
    """
    root = np.sqrt(ratio)
    i = j = 0
    best = run = 0.0
    while i < len(facts_a) and j < len(facts_b):
        next_a, next_b = facts_a[i, ONSET] * root, facts_b[j, ONSET] / root - lag
        now = min(next_a, next_b)
        strikes_a, strikes_b = next_a < now + TOGETHER, next_b < now + TOGETHER
        i, j = i + strikes_a, j + strikes_b
        if i == 0 or j == 0:
            continue
        until = now + LONGEST
        if i < len(facts_a):
            until = min(until, facts_a[i, ONSET] * root)
        if j < len(facts_b):
            until = min(until, facts_b[j, ONSET] / root - lag)
        oldest = min(facts_a[i - 1, ONSET] * root, facts_b[j - 1, ONSET] / root - lag)
        both = min(max(oldest + LONGEST - now, 0.0), until - now)
        apart = (int(facts_b[j - 1, PITCH]) - int(facts_a[i - 1, PITCH]) - shift) % 12
        agreement = NEAR if apart <= 2 or apart >= 10 else FAR
        if apart == 0:
            rarity = traits_a[i - 1, trait.PITCH_RARITY] + traits_b[j - 1, trait.PITCH_RARITY]
            agreement = SAME * rarity / 2
        struck = int(strikes_a) + int(strikes_b)
        score = STRUCK_TOGETHER if struck == 2 else STRUCK_ALONE
        score += agreement * (struck * (both > 0) + 3 * both) + AGAINST_REST * 3 * (
            until - now - both
        )
        score *= (freshness(traits_a, i - 1) + freshness(traits_b, j - 1)) / 2 if score > 0 else 1.0
        run = max(run + score, 0.0)
        best = max(best, run)
    return best
