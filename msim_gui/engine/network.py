"""The sub-model: a fully convolutional network that judges 8 x 8 bars of one feature's image.

`training.submodel` fits it in torch. Here it runs in numpy, since importing torch takes longer
than a comparison.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from msim_gui.engine.result import WINDOW

CHANNELS = 16
_TILE_CELLS = 2**14  # judged at once, so that memory does not grow with the channels
_SHAPES = {  # by their names in a model's file
    "mean": (1,),
    "deviation": (1,),
    "layers.0.weight": (CHANNELS, 1, WINDOW),
    "layers.0.bias": (CHANNELS,),
    "layers.3.weight": (1, CHANNELS, 1, 1),
    "layers.3.bias": (1,),
}


@dataclass(frozen=True, eq=False)
class Network:
    mean: np.ndarray
    deviation: np.ndarray
    kernels: np.ndarray  # [channel, distance from the diagonal]
    biases: np.ndarray  # [channel, 1]
    output: np.ndarray  # [channel]
    output_bias: np.ndarray

    def logits(self, images: np.ndarray) -> np.ndarray:
        """Images [..., rows, columns] to each window's logit [..., rows - 7, columns - 7]."""
        sums = _diagonal_sums((images.astype(np.float32, copy=False) - self.mean) / self.deviation)
        hidden = self.kernels @ sums.reshape(WINDOW, -1)
        hidden += self.biases
        np.maximum(hidden, 0, out=hidden)
        return (self.output @ hidden + self.output_bias).reshape(sums.shape[1:])


def network_from(weights: Mapping[str, np.ndarray]) -> Network:
    """Raises ValueError unless the arrays are exactly a sub-model's."""
    if {name: value.shape for name, value in weights.items()} != _SHAPES:
        raise ValueError("not a sub-model's weights")
    mean, deviation, kernels, biases, output, output_bias = (
        weights[name].astype(np.float32) for name in _SHAPES
    )
    if not deviation > 0:
        raise ValueError("no deviation to standardise by")
    return Network(mean, deviation, kernels[:, 0], biases[:, None], output.ravel(), output_bias)


def fill_window(image: np.ndarray) -> np.ndarray:
    """Repeat a song that is shorter than the window, which keeps a diagonal running."""
    if min(image.shape) >= WINDOW:
        return image
    return np.pad(image, [(0, max(0, WINDOW - size)) for size in image.shape], mode="wrap")


def window_probabilities(network: Network, image: np.ndarray) -> np.ndarray:
    """The probability for each window of an image, by its first bars."""
    cells = fill_window(image)
    rows = max(2 * WINDOW, _TILE_CELLS // cells.shape[1])
    tops = range(0, len(cells) - WINDOW + 1, rows)
    return sigmoid(np.concatenate([network.logits(cells[t : t + rows + WINDOW - 1]) for t in tops]))


def window_logits(network: Network, windows: np.ndarray) -> np.ndarray:
    """The logit for each of [n, 8, 8] windows."""
    return network.logits(windows).ravel()


def sigmoid(logits: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-logits))


def _diagonal_sums(cells: np.ndarray) -> np.ndarray:
    """[distance, ..., row, column]: the sum of each window's cells that far from its diagonal."""
    rows, columns = (size - WINDOW + 1 for size in cells.shape[-2:])
    sums = np.empty((WINDOW, *cells.shape[:-2], rows, columns), np.float32)
    runs = cells  # sums of `length` cells down a diagonal
    for length in range(1, WINDOW):
        distance = WINDOW - length
        np.add(runs[..., :rows, distance:], runs[..., distance:, :columns], out=sums[distance])
        runs = runs[..., :-1, :-1] + cells[..., length:, length:]
    sums[0] = runs
    return sums
