"""A quick estimate of a window model's score for many works, from their stored bar slices.

The model's own networks read one long approximate image of the query against all the works.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numba import njit

from msim_gui.engine.model import Model, Voter
from msim_gui.engine.network import window_probabilities
from msim_gui.engine.result import WINDOW
from msim_gui.features.registry import FEATURES
from msim_gui.library.sketch import COLUMNS, SPAN, Sketch, bar_slices
from msim_gui.song.model import Song

_NEGLIGIBLE = 0.005  # a voter's weight


class BarScreen:
    def __init__(self, query: Song, model: Model) -> None:
        self.query = _filled(bar_slices(query))
        self.voters = _heard(model)

    @staticmethod
    def suits(model: Model) -> bool:
        """The index holds only the paper's features, by their usual metrics."""
        return all(
            voter.feature in COLUMNS and voter.metric == FEATURES[voter.feature].metrics[0]
            for voter in _heard(model)
        )

    def promise(self, sketches: Sequence[Sketch]) -> np.ndarray:
        works = [_filled(sketch.bars) for sketch in sketches]
        bars = np.concatenate(works).T
        output = np.zeros((len(self.query) - WINDOW + 1, bars.shape[1] - WINDOW + 1), np.float32)
        for voter in self.voters:
            columns = COLUMNS[voter.feature]
            image = _image(self.query[:, columns].copy(), np.ascontiguousarray(bars[columns]))
            output += np.float32(voter.weight) * window_probabilities(voter.network, image)
        best = output.max(axis=0)
        starts = np.cumsum([0, *map(len, works)])
        return np.array([best[a : b - WINDOW + 1].max() for a, b in pairwise(starts)])

    def shortlisted(self, sketches: Sequence[Sketch], wanted: int) -> int:
        return 4 * wanted + 20


def _heard(model: Model) -> list[Voter]:
    return [voter for voter in model.voters if voter.weight > _NEGLIGIBLE]


def _filled(bars: np.ndarray) -> np.ndarray:
    """A song shorter than the window is repeated, as the model repeats it."""
    return bars if len(bars) >= WINDOW else np.resize(bars, (WINDOW, bars.shape[1]))


@njit(cache=True, nogil=True)
def _image(query: np.ndarray, bars: np.ndarray) -> np.ndarray:
    """Similarity [query's bar, works' bar], from `query` [bar, slice] and `bars` [slice, bar]."""
    image = np.empty((len(query), bars.shape[1]), np.float32)
    distance = np.empty(bars.shape[1], np.int16)
    step = np.float32(1 / (SPAN * len(bars)))
    for row in range(len(query)):
        distance[:] = 0
        for index in range(len(bars)):
            value, others = np.int16(query[row, index]), bars[index]
            for bar in range(len(others)):
                distance[bar] += abs(np.int16(others[bar]) - value)
        for bar in range(len(distance)):
            image[row, bar] = max(np.float32(1) - np.float32(distance[bar]) * step, np.float32(0))
    return image
