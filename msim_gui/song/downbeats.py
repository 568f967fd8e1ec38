"""The likeliest run of bars, given how much each beat sounds like a downbeat."""

import numpy as np
from numba import njit

# Beats in a bar, and what each bar of that metre costs in log odds: common time is the default.
_METRES = np.array([4, 3, 2, 6, 5, 7])
_BAR_COSTS = np.array([0.0, 0.1, 0.6, 0.3, 0.8, 1.0])
OTHER_LENGTH = 4.0  # a single bar of another length
ODD_SHIFT = 3.0  # more, if that moves what follows by an odd number of beats
_NEW_METRE = 20.0
LONGEST_BAR = 7


def find_downbeats(odds: np.ndarray) -> tuple[np.ndarray, int]:
    """The beats that open bars, and the number of beats in the last bar."""
    path = _best_path(np.clip(odds, -6, 6).astype(np.float64), _METRES, _BAR_COSTS)
    return path[::-1, 0], int(_METRES[path[0, 1]])


@njit(cache=True, nogil=True)
def _best_path(odds: np.ndarray, metres: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """Rows of (beat, metre), last first, by dynamic programming over both."""
    count = len(odds)
    best = np.full((count, len(metres)), -np.inf)
    came_from = np.full((count, len(metres), 2), -1)
    top, last_beat, last_metre = -np.inf, 0, 0
    for beat in range(count):
        for metre in range(len(metres)):
            score = 0.0 if beat < metres[metre] else -np.inf
            for length in range(2, min(beat, LONGEST_BAR) + 1):
                for before in range(len(metres)):
                    value = best[beat - length, before] - _NEW_METRE * (before != metre)
                    if length != metres[before]:
                        value -= OTHER_LENGTH + ODD_SHIFT * (length % 2 != metres[before] % 2)
                    if value > score:
                        score = value
                        came_from[beat, metre, 0], came_from[beat, metre, 1] = beat - length, before
            best[beat, metre] = score + odds[beat] - costs[metre]
            if beat + metres[metre] >= count and best[beat, metre] > top:
                top, last_beat, last_metre = best[beat, metre], beat, metre
    path = np.empty((count, 2), np.int64)
    size = 0
    while last_beat >= 0:
        path[size, 0], path[size, 1] = last_beat, last_metre
        last_beat, last_metre = (
            came_from[last_beat, last_metre, 0],
            came_from[last_beat, last_metre, 1],
        )
        size += 1
    return path[:size]
