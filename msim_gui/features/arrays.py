"""Counting by bar without a loop over bars. A table has one row for each bar."""

import numpy as np


def ranges(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every (i, j) with starts[i] <= j < stops[i], in order."""
    sizes = stops - starts
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (stops - np.cumsum(sizes))[owner]


def run_starts(*columns: np.ndarray) -> np.ndarray:
    """True where any of the columns differs from the row before."""
    new = np.zeros(len(columns[0]), bool)
    new[:1] = True
    for column in columns:
        new[1:] |= column[1:] != column[:-1]
    return new


def tally(
    row: np.ndarray, column: np.ndarray, shape: tuple[int, int], weights: np.ndarray | None = None
) -> np.ndarray:
    return np.bincount(row * shape[1] + column, weights, shape[0] * shape[1]).reshape(shape)


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """top / bottom, and 0 where the bottom is not positive."""
    return top / np.where(bottom > 0, bottom, np.inf)


def shares(table: np.ndarray) -> np.ndarray:
    return ratio(table, table.sum(axis=1, keepdims=True))


def mean(table: np.ndarray, values: np.ndarray) -> np.ndarray:
    return ratio((table * values).sum(axis=1), table.sum(axis=1))


def deviation(table: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The sample standard deviation of values that occur as often as the table says."""
    squares = (table * (values - mean(table, values)[:, None]) ** 2).sum(axis=1)
    return np.sqrt(ratio(squares, table.sum(axis=1) - 1))


def median(table: np.ndarray) -> np.ndarray:
    """The bin of the middle count; the upper of two."""
    running = table.cumsum(axis=1)
    return np.argmax(running > running[:, -1:] // 2, axis=1)


def two_largest(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The fullest bin and the next. Ties go to the lower, and a missing one is bin 0."""
    first = table.argmax(axis=1)
    rest = table.copy()
    rest[np.arange(len(table)), first] = 0
    return first, rest.argmax(axis=1)
