"""Describe each whole path and its surroundings. Every term is the same with A and B swapped."""

import numpy as np
from numba import njit

from msim_gui.engine.align.overlay import overlay, usual_lag
from msim_gui.engine.align.profile import ONSET, Ear, Profile
from msim_gui.engine.align.propose import Paths
from msim_gui.engine.align.steps import same_place
from msim_gui.engine.align.vocabulary import overlaps

MARGIN = 20  # notes on each side of a path that the overlay also covers
SURROUNDINGS = (10, 40)  # and that the vocabulary covers: the better of the two counts
TYPICALITY = 2.6  # 2 would only centre the overlap: more also counts typical passages for less
MOST_OVERLAP = 0.4  # so that vocabulary cannot make a match by itself
ORDINARY_MANNER, MANNER_COST = 0.2, 3.0
(
    SAME_PLACES,  # the share of notes at the same place in the bar
    HALVED,  # 1 for half or double note values
    OTHER_METRE,  # 1 for any other change of note values
    OVERLAY,
    VOCABULARY,  # the overlap beyond that of unrelated passages
    HIGHER_PRIOR,
    LOWER_PRIOR,
    SIZE,
    CONSTANT,
    TERMS,
) = range(10)

Passages = tuple[np.ndarray, np.ndarray]  # first slots and stops, each [path, (A, B)]


def unusual_overlap(shared: np.ndarray, typical: np.ndarray) -> np.ndarray:
    return shared - TYPICALITY * typical


def path_terms(a: Profile, b: Profile, paths: Paths, ear: Ear) -> np.ndarray:
    """[path, TERMS]."""
    first, last = paths.steps[paths.bounds[:, 0]], paths.steps[paths.bounds[:, 1] - 1]
    line_a, line_b = a.line[first[:, 0]], b.line[first[:, 1]]

    def widened(margin: int) -> Passages:
        starts = np.maximum(first - margin, np.column_stack([a.starts[line_a], b.starts[line_b]]))
        stops = np.minimum(last + 1 + margin, np.column_stack([a.stops[line_a], b.stops[line_b]]))
        return starts, stops

    terms = np.ones((len(first), TERMS), np.float32)
    terms[:, SAME_PLACES], overlaid = _timing(
        a.facts, a.traits, b.facts, b.traits, paths.steps, paths.bounds, paths.shift, paths.ratio,
        *widened(MARGIN),
    )  # fmt: skip
    terms[:, HALVED] = np.abs(np.log2(paths.ratio)) == 1
    terms[:, OTHER_METRE] = (paths.ratio != 1) - terms[:, HALVED]
    terms[:, OVERLAY] = np.log(overlaid + 8) - 3
    near, wide = (widened(notes) for notes in SURROUNDINGS)
    terms[:, VOCABULARY] = _vocabulary(a, b, near, wide, paths.shift, ear)
    terms[:, HIGHER_PRIOR] = np.maximum(a.prior[line_a], b.prior[line_b])
    terms[:, LOWER_PRIOR] = np.minimum(a.prior[line_a], b.prior[line_b])
    terms[:, SIZE] = a.size + b.size - 8
    return terms


def _vocabulary(
    a: Profile, b: Profile, near: Passages, wide: Passages, shifts: np.ndarray, ear: Ear
) -> np.ndarray:
    """Passages that overlap as much with one played backwards share only a manner."""

    def beyond_chance(words: np.ndarray, passages: Passages, chance: float) -> np.ndarray:
        return (
            unusual_overlap(*overlaps(a.words, words, *passages, shifts, ear.usual_words)) - chance
        )

    close = beyond_chance(b.words, near, ear.overlap[0])
    loose = beyond_chance(b.words, wide, ear.overlap[1])
    manner = beyond_chance(b.backward_words, wide, ear.overlap[1]) - ORDINARY_MANNER
    shared = np.minimum(np.maximum(close, loose), MOST_OVERLAP)
    return shared - np.clip(MANNER_COST * manner, 0, MOST_OVERLAP)


@njit(cache=True, nogil=True)
def _timing(
    facts_a: np.ndarray,
    traits_a: np.ndarray,
    facts_b: np.ndarray,
    traits_b: np.ndarray,
    steps: np.ndarray,
    bounds: np.ndarray,
    shifts: np.ndarray,
    ratios: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    same_places, overlaid = np.zeros(len(bounds)), np.zeros(len(bounds))
    for path in range(len(bounds)):
        joined, ratio = steps[bounds[path, 0] : bounds[path, 1]], ratios[path]
        lags = np.empty(len(joined))
        for k in range(len(joined)):
            i, j = joined[k, 0], joined[k, 1]
            lags[k] = (facts_b[j, ONSET] - facts_a[i, ONSET] * ratio) / np.sqrt(ratio)
            same_places[path] += same_place(facts_a, i, facts_b, j, ratio, 1) / len(joined)
        in_a, in_b = slice(starts[path, 0], stops[path, 0]), slice(starts[path, 1], stops[path, 1])
        overlaid[path] = overlay(
            facts_a[in_a], traits_a[in_a], facts_b[in_b], traits_b[in_b],
            shifts[path], ratio, usual_lag(lags),
        )  # fmt: skip
    return same_places, overlaid
