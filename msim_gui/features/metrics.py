"""Comparative images: how alike every bar of A is to every bar of B under one feature.

Similarity runs from 0 to 1 on a scale that is fixed for each feature and metric. Two empty
histograms are identical, and an empty one has nothing in common with any other.

Histograms are rounded to whole millionths, so that every sum is exact in any order: swapping the
songs gives exactly the transpose, on any machine.
"""

import numpy as np

from msim_gui.features.registry import FEATURES

_WHOLE = 2**20
_BLOCK_CELLS = 2**16  # differences held at once: few enough to stay in the processor's cache


def similarity_image(
    name: str, metric: str, values_a: np.ndarray, values_b: np.ndarray
) -> np.ndarray:
    feature = FEATURES[name]
    feature.checked_metric(metric)
    if not feature.bins:
        difference = np.subtract.outer(values_a.astype(np.float32), values_b.astype(np.float32))
        return _similarity(np.abs(difference, out=difference), feature.span or 1)

    if metric == "emd":
        a, b = _whole(values_a.cumsum(axis=1)), _whole(values_b.cumsum(axis=1))
        image = _similarity(_manhattan(a, b), _WHOLE * (feature.span or 1))
    elif metric == "manhattan":
        image = _similarity(_manhattan(_whole(values_a), _whole(values_b)), _WHOLE * 2)
    elif metric == "euclidean":
        image = _similarity(_euclidean(_whole(values_a), _whole(values_b)), _WHOLE * 2**0.5)
    else:
        image = _cosine(_whole(values_a), _whole(values_b))
    empty_a, empty_b = ~values_a.any(axis=1), ~values_b.any(axis=1)
    image[empty_a] = empty_b
    image[:, empty_b] = np.reshape(empty_a, (-1, 1))
    return image


def _whole(values: np.ndarray) -> np.ndarray:
    return np.rint(values * _WHOLE)


def _similarity(distance: np.ndarray, span: float) -> np.ndarray:
    image = distance.astype(np.float32, copy=False)
    image /= np.float32(span)
    return np.maximum(np.subtract(1, image, out=image), 0, out=image)


def _manhattan(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    # Most bins repeat their neighbour in both songs, and a run of them needs comparing only once.
    both = np.concatenate([a, b]).T.astype(np.int32)
    first = np.flatnonzero(np.append(True, (both[1:] != both[:-1]).any(axis=1)))
    both = both[first] * np.diff(first, append=len(both)).astype(np.int32)[:, None]
    rows, columns = both[:, : len(a), None], np.ascontiguousarray(both[:, None, len(a) :])
    distance = np.empty((len(a), len(b)), np.int32)
    step = max(1, _BLOCK_CELLS // max(1, columns.size))
    for top in range(0, len(a), step):
        difference = rows[:, top : top + step] - columns
        np.add.reduce(np.abs(difference, out=difference), axis=0, out=distance[top : top + step])
    return distance


def _euclidean(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    squares = (-2 * a) @ b.T
    squares += (a * a).sum(axis=1)[:, None]
    squares += (b * b).sum(axis=1)
    return np.sqrt(squares, out=squares)


def _cosine(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    length_a, length_b = (np.sqrt((x * x).sum(axis=1).clip(min=1)) for x in (a, b))
    products = a @ b.T
    products /= np.outer(length_a, length_b)
    return np.minimum(products, 1, dtype=np.float32)
