"""The sub-model as torch trains it. `engine.network` runs the weights that this arrives at."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import nn
from torch.nn.functional import conv2d

from msim_gui.engine.network import CHANNELS
from msim_gui.engine.result import WINDOW

DROPOUT = 0.2
_FROM_DIAGONAL = (torch.arange(WINDOW)[:, None] - torch.arange(WINDOW)).abs()


class DiagonalConv(nn.Module):
    """8 x 8 kernels whose weights depend only on the distance from the diagonal.

    They cannot learn where in a window a training tune happens to repeat itself, and they equal
    their transposes, so that swapping A and B transposes the output.
    """

    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(CHANNELS, 1, WINDOW).uniform_(-1, 1) / WINDOW)
        self.bias = nn.Parameter(torch.empty(CHANNELS).uniform_(-1, 1) / WINDOW)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        return conv2d(images, self.weight[:, :, _FROM_DIAGONAL], self.bias)


class SubModel(nn.Module):
    """Images [n, 1, rows, columns] to the logit of each window [n, 1, rows - 7, columns - 7]."""

    mean: torch.Tensor
    deviation: torch.Tensor

    def __init__(self, mean: float = 0.0, deviation: float = 1.0) -> None:
        """Cells are standardised by the mean and deviation of the training images."""
        super().__init__()
        self.register_buffer("mean", torch.tensor([mean]))
        self.register_buffer("deviation", torch.tensor([max(deviation, 0.01)]))
        self.layers = nn.Sequential(
            DiagonalConv(),
            nn.ReLU(inplace=True),
            nn.Dropout(DROPOUT),
            nn.Conv2d(CHANNELS, 1, 1),
        )

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        cells = (images - self.mean) / self.deviation
        # Channels last: several times faster for so few of them.
        return self.layers(cells.squeeze(1).unsqueeze(3).permute(0, 3, 1, 2))


@contextmanager
def one_thread() -> Iterator[None]:
    """The networks are too small to gain from more, and sums then come out the same each time."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def network_weights(network: SubModel) -> dict[str, np.ndarray]:
    return {name: value.numpy().copy() for name, value in network.state_dict().items()}
