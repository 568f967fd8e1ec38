"""Describe each step of an alignment for the networks that judge them.

Every measure is the same with A and B swapped. A step's row holds RHYTHM_ONLY, then CONTEXT, then
PITCH_ONLY columns, so that each network reads one slice.
"""

import numpy as np
from numba import njit

from msim_gui.engine.align import traits as trait
from msim_gui.engine.align.profile import BAR_LENGTH, ONSET, PHRASE, PITCH, PLACE, Profile
from msim_gui.engine.align.propose import Paths

RHYTHM_ONLY, CONTEXT, PITCH_ONLY = 15, 13, 16
COLUMNS = RHYTHM_ONLY + CONTEXT + PITCH_ONLY
RHYTHM_COLUMNS = slice(0, RHYTHM_ONLY + CONTEXT)
PITCH_COLUMNS = slice(RHYTHM_ONLY, COLUMNS)
IN_TIME, SAME_PITCH = RHYTHM_ONLY, RHYTHM_ONLY + CONTEXT  # the two columns that are read alone

AROUND = 5  # steps on each side that count as a step's neighbourhood
REMEMBERED = 256  # steps


def step_rows(a: Profile, b: Profile, paths: Paths) -> np.ndarray:
    """[step, COLUMNS]."""
    return _step_rows(
        a.facts, a.traits, b.facts, b.traits, paths.steps, paths.bounds, paths.shift, paths.ratio
    )


@njit(inline="always")
def same_place(facts_a, i, facts_b, j, ratio, parts):  # type: ignore[no-untyped-def]
    """Whether two notes fall at the same place in a bar that is cut into `parts`."""
    cycle = min(facts_a[i, BAR_LENGTH] * ratio, facts_b[j, BAR_LENGTH]) / parts
    if cycle <= 0:
        return 0.4
    near = 0.1 * np.sqrt(ratio)
    return 1.0 * ((facts_a[i, PLACE] * ratio - facts_b[j, PLACE] + near) % cycle < 2 * near)


@njit(inline="always")
def _semitones_apart(pitch_a, pitch_b, shift):  # type: ignore[no-untyped-def]
    apart = (int(pitch_b) - int(pitch_a) - shift) % 12
    return min(apart, 12 - apart)


@njit(cache=True, nogil=True)
def _passed_over(facts: np.ndarray, traits: np.ndarray, start: int, stop: int) -> tuple[int, float]:
    """Of the notes between two steps: how many bring a new pitch, and their summed prominence."""
    foreign, prominence = 0, 0.0
    for slot in range(start + 1, stop):
        pitch = facts[slot, PITCH]
        foreign += pitch != facts[start, PITCH] and pitch != facts[stop, PITCH]
        prominence += traits[slot, trait.ACCENT] + max(traits[slot, trait.LENGTH] + 0.5, 0.0)
    return foreign, prominence


@njit(cache=True, nogil=True)
def _disagreements(
    facts_a: np.ndarray,
    facts_b: np.ndarray,
    steps: np.ndarray,
    bounds: np.ndarray,
    shifts: np.ndarray,
    ratios: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each step's lag in quarters, its semitones apart, and the log of its ratio of times."""
    lag, apart, error = np.zeros(len(steps)), np.zeros(len(steps), np.int64), np.zeros(len(steps))
    for path in range(len(bounds)):
        root = np.sqrt(ratios[path])
        for k in range(bounds[path, 0], bounds[path, 1]):
            i, j = steps[k, 0], steps[k, 1]
            lag[k] = facts_b[j, ONSET] / root - facts_a[i, ONSET] * root
            apart[k] = _semitones_apart(facts_a[i, PITCH], facts_b[j, PITCH], shifts[path])
            if k > bounds[path, 0]:
                span_a = facts_a[i, ONSET] - facts_a[steps[k - 1, 0], ONSET]
                span_b = facts_b[j, ONSET] - facts_b[steps[k - 1, 1], ONSET]
                error[k] = abs(np.log(span_b / span_a / ratios[path]))
    return lag, apart, error


@njit(cache=True, nogil=True)
def _neighbours(
    lag: np.ndarray, apart: np.ndarray, step: int, start: int, stop: int
) -> tuple[float, float, float]:
    """The shares of the steps around this one that have its lag, nearly have it, and agree."""
    in_step = near_step = same = 0
    for other in range(max(step - AROUND, start), min(step + AROUND + 1, stop)):
        if other != step:
            in_step += abs(lag[other] - lag[step]) < 0.11
            near_step += abs(lag[other] - lag[step]) < 0.6
            same += apart[other] == 0
    return in_step / (2 * AROUND), near_step / (2 * AROUND), same / (2 * AROUND)


@njit(cache=True, nogil=True)
def _heard_before(
    facts_a: np.ndarray, facts_b: np.ndarray, steps: np.ndarray, step: int, start: int
) -> tuple[bool, bool, bool]:
    """Whether the path has already passed this phrase of A, that of B, and both together."""
    phrase_a, phrase_b = facts_a[steps[step, 0], PHRASE], facts_b[steps[step, 1], PHRASE]
    in_a = in_b = False
    for other in range(max(start, step - REMEMBERED), step):
        heard_a = facts_a[steps[other, 0], PHRASE] == phrase_a
        heard_b = facts_b[steps[other, 1], PHRASE] == phrase_b
        if heard_a and heard_b:
            return True, True, True
        in_a, in_b = in_a or heard_a, in_b or heard_b
    return in_a, in_b, False


@njit(inline="always")
def _crossed(facts_a, facts_b, steps, step, other, shift):  # type: ignore[no-untyped-def]
    """Whether either note of a step has the pitch of its counterpart in another step."""
    own_a, own_b = facts_a[steps[step, 0], PITCH], facts_b[steps[step, 1], PITCH]
    return (
        _semitones_apart(facts_a[steps[other, 0], PITCH], own_b, shift) == 0
        or _semitones_apart(own_a, facts_b[steps[other, 1], PITCH], shift) == 0
    )


@njit(cache=True, nogil=True)
def _step_rows(
    facts_a: np.ndarray,
    traits_a: np.ndarray,
    facts_b: np.ndarray,
    traits_b: np.ndarray,
    steps: np.ndarray,
    bounds: np.ndarray,
    shifts: np.ndarray,
    ratios: np.ndarray,
) -> np.ndarray:
    rows = np.zeros((len(steps), COLUMNS), np.float32)
    lag, apart, error = _disagreements(facts_a, facts_b, steps, bounds, shifts, ratios)
    mean = np.zeros(trait.TRAITS, np.float32)
    for path in range(len(bounds)):
        start, stop, shift, ratio = bounds[path, 0], bounds[path, 1], shifts[path], ratios[path]
        for k in range(start, stop):
            i, j, before = steps[k, 0], steps[k, 1], max(k - 1, start)
            i0, j0, later, same = steps[before, 0], steps[before, 1], k > start, apart[k] == 0
            for column in range(trait.TRAITS):
                mean[column] = (traits_a[i, column] + traits_b[j, column]) / 2
            in_step, near_step, same_around = _neighbours(lag, apart, k, start, stop)
            again_a, again_b, again_both = _heard_before(facts_a, facts_b, steps, k, start)
            foreign_a, passed_a = _passed_over(facts_a, traits_a, i0, i)
            foreign_b, passed_b = _passed_over(facts_b, traits_b, j0, j)
            leap_a = facts_a[i, PITCH] - facts_a[i0, PITCH]
            leap_b = facts_b[j, PITCH] - facts_b[j0, PITCH]
            in_time = later and error[k] < 0.12
            displaced = not same and (
                _crossed(facts_a, facts_b, steps, k, before, shift)
                or _crossed(facts_a, facts_b, steps, k, min(k + 1, stop - 1), shift)
            )
            least_surprise = min(traits_a[i, trait.TUNE_SURPRISE], traits_b[j, trait.TUNE_SURPRISE])
            rhythm = (
                min(error[k], 1.5),
                min(abs(lag[k] - lag[before]), 2.0) / 2,
                1.0 * (k > start + 1 and error[before] < 0.12),
                1.0 * (not in_time and abs(lag[k] - lag[max(k - 2, start)]) < 0.11),
                near_step,
                1.0 * abs(traits_a[i, trait.ACCENT] - traits_b[j, trait.ACCENT]),
                same_place(facts_a, i, facts_b, j, ratio, 2),
                1.0 * (i - i0 > 1 and j - j0 > 1),
                (foreign_a + foreign_b) / 2,
                (passed_a + passed_b) / 2,
                in_time * mean[trait.RHYTHM_SURPRISE] / 2,
                in_time * mean[trait.VALUE_RARITY] / 2,
                1.0 * abs(traits_a[i, trait.LENGTH] - traits_b[j, trait.LENGTH]),
                1.0 * min(traits_a[i0, trait.LENGTH], traits_b[j0, trait.LENGTH]),
                mean[trait.RHYTHM_ECHO] / 2,
            )
            context = (
                1.0 * in_time,
                1.0 * (not later),
                in_step,
                max(i - i0 + j - j0 - 2, 0) / 2,
                1.0 - min(traits_a[i, trait.TUNEFUL], traits_b[j, trait.TUNEFUL]),
                1.0 - max(traits_a[i, trait.TUNEFUL], traits_b[j, trait.TUNEFUL]),
                1.0 * mean[trait.ACCENT],
                1.0 * mean[trait.LENGTH],
                1.0 * again_both,
                (again_a + again_b) / 2,
                mean[trait.PITCH_ECHO] / 2,
                1.0 * mean[trait.STOCK],
                1.0 * (ratio != 1),
            )
            pitch = (
                1.0 * same,
                1.0 * (apart[k] == 1),
                1.0 * (apart[k] == 2),
                1.0 * (3 <= apart[k] <= 4),
                1.0 * (later and apart[before] == 0),
                1.0 * (k > start + 1 and apart[max(k - 2, start)] == 0),
                same_around,
                1.0 * (later and leap_a == leap_b),
                1.0 * (later and np.sign(leap_a) == np.sign(leap_b)),
                min(abs(leap_a - leap_b), 12.0) / 6,
                1.0 * displaced,
                same * mean[trait.TUNE_SURPRISE] / 2,
                same * least_surprise / 2,
                same * mean[trait.BACKING_SURPRISE] / 2,
                same * mean[trait.PITCH_RARITY] / 2,
                1.0 * mean[trait.REPEATED],
            )
            for column, value in enumerate(rhythm + context + pitch):
                rows[k, column] = value
    return rows
