"""The sub-model: a fully convolutional network that judges 8 x 8 bars of one feature's image."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import nn
from torch.nn.functional import conv2d

from msim_gui.engine.result import WINDOW


class MirroredConv(nn.Conv2d):
    """Kernels that equal their transposes, so that swapping A and B transposes the output."""

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        return conv2d(images, (self.weight + self.weight.transpose(2, 3)) / 2, self.bias)


class SubModel(nn.Module):
    """Images [n, 1, rows, columns] to the logit of each window [n, 1, rows - 7, columns - 7]."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            MirroredConv(1, 8, 3),
            nn.ReLU(),
            MirroredConv(8, 8, WINDOW - 2),
            nn.ReLU(),
            nn.Dropout(0.2),
            nn.Conv2d(8, 1, 1),
        )

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        return self.layers(images)


def network_weights(network: SubModel) -> dict[str, np.ndarray]:
    return {name: value.numpy().copy() for name, value in network.state_dict().items()}


def network_from(weights: Mapping[str, np.ndarray]) -> SubModel:
    network = SubModel()
    network.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    return network.eval()


def fill_window(image: np.ndarray) -> np.ndarray:
    """Repeat a song that is shorter than the window, which keeps a diagonal running."""
    if min(image.shape) >= WINDOW:
        return image
    return np.pad(image, [(0, max(0, WINDOW - size)) for size in image.shape], mode="wrap")


def window_probabilities(network: SubModel, image: np.ndarray) -> np.ndarray:
    """The probability for each window of an image, by its first bars."""
    with torch.inference_mode():
        return network(torch.tensor(fill_window(image))[None, None])[0, 0].sigmoid().numpy()
