"""How much an alignment favours related songs over unrelated ones, in nats."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit

from msim_gui.engine.align.perceptron import Perceptron
from msim_gui.engine.align.steps import PITCH_COLUMNS, RHYTHM_COLUMNS


@dataclass(frozen=True, eq=False)
class Scorer:
    pitch: Perceptron
    rhythm: Perceptron
    terms: Any  # the weight of each of a path's terms
    unrelated: np.ndarray  # what `steps` gives, on average, for notes that are paired at random

    def steps(self, rows: Any) -> tuple[Any, Any]:
        """Each step's evidence from its pitches, and from its rhythm."""
        return self.pitch(rows[:, PITCH_COLUMNS]), self.rhythm(rows[:, RHYTHM_COLUMNS])


@njit(cache=True, nogil=True)
def best_stretches(
    evidence: np.ndarray, bounds: np.ndarray, tolls: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """In each path, the run of steps with the most evidence, when each pays the path's toll."""
    best_bounds, best = bounds.copy(), np.full(len(bounds), -np.inf)
    for path in range(len(bounds)):
        total, first = 0.0, bounds[path, 0]
        for step in range(bounds[path, 0], bounds[path, 1]):
            if total < 0:
                total, first = 0.0, step
            total += evidence[step] - tolls[path]
            if total > best[path]:
                best[path], best_bounds[path, 0], best_bounds[path, 1] = total, first, step + 1
    return best_bounds, best


@njit(cache=True, nogil=True)
def summed_stretches(evidence: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each path's evidence, summed as odds over wherever it may start and end.

    Also gives each step's probability of lying inside, which is the total's gradient.
    """
    totals, inside = np.full(len(bounds), -np.inf), np.zeros(len(evidence), np.float32)
    ending = np.empty(len(evidence))
    for path in range(len(bounds)):
        run = -np.inf
        for step in range(bounds[path, 0], bounds[path, 1]):
            run = ending[step] = evidence[step] + np.logaddexp(0.0, run)
            totals[path] = np.logaddexp(totals[path], run)
        onward = 0.0
        for step in range(bounds[path, 1] - 1, bounds[path, 0] - 1, -1):
            inside[step] = np.exp(ending[step] + onward - totals[path])
            onward = np.logaddexp(0.0, evidence[step] + onward)
    return totals, inside
