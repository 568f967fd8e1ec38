"""Training one sub-model on 8 x 8 images, as the paper's section 2.4 describes."""

from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from msim_gui.engine.network import Network, sigmoid, window_logits
from msim_gui.progress import Progress, silent
from msim_gui.training.submodel import SubModel, one_thread

MOMENTUM = 0.9
DECAY = 0.9  # of the learning rate, each epoch
_SHORTEST_EPOCH = 512  # draws; with fewer, the learning rate is gone before a small set is learnt


@dataclass(frozen=True)
class Schedule:
    learning_rate: float = 0.01
    epochs: int = 30  # by then the decay has left 4% of the learning rate
    batch: int = 8
    l2: float = 0.03


@dataclass(frozen=True, eq=False)
class Fit:
    network: SubModel
    training_loss: list[float]  # of each epoch
    validation_loss: list[float]


def fit_network(
    images: np.ndarray,
    labels: np.ndarray,
    schedule: Schedule = Schedule(),
    *,
    seed: int = 0,
    validation: tuple[np.ndarray, np.ndarray] | None = None,
    progress: Progress = silent,
) -> Fit:
    """Images are [n, 8, 8] and labels [n], true where similar. Both classes must occur."""
    inputs, targets = _tensors(images, labels)
    similar = targets.mean()
    rarity = torch.where(targets > 0, 1 / similar, 1 / (1 - similar))
    draws = max(len(inputs), _SHORTEST_EPOCH)
    with one_thread(), torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        fit = Fit(SubModel(float(inputs.mean()), float(inputs.std())), [], [])
        # By hand, because torch.optim takes seconds to import and doubles the time of a step.
        parameters = list(fit.network.parameters())
        velocities = [torch.zeros_like(parameter) for parameter in parameters]
        for epoch in range(schedule.epochs):
            fit.network.train()
            rate, total = schedule.learning_rate * DECAY**epoch, 0.0
            for batch in torch.multinomial(rarity, draws, True).split(schedule.batch):
                progress(epoch / schedule.epochs, f"Epoch {epoch + 1} of {schedule.epochs}")
                loss = _loss(fit.network, inputs[batch], targets[batch])
                gradients = torch.autograd.grad(loss, parameters)
                with torch.no_grad():
                    for value, velocity, slope in zip(
                        parameters, velocities, gradients, strict=True
                    ):
                        velocity.mul_(MOMENTUM).add_(slope).add_(value, alpha=schedule.l2)
                        value.sub_(velocity, alpha=rate)
                    total += float(loss) * len(batch)
            fit.training_loss.append(total / draws)
            fit.network.eval()
            if validation:
                with torch.no_grad():
                    fit.validation_loss.append(float(_loss(fit.network, *_tensors(*validation))))
    return fit


def predict(network: Network, images: np.ndarray) -> np.ndarray:
    """The probability that each of [n, 8, 8] images is of a similar pair."""
    return sigmoid(window_logits(network, images).astype(float))


def _tensors(images: np.ndarray, labels: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
    return torch.tensor(images, dtype=torch.float32)[:, None], torch.tensor(labels).float()


def _loss(network: SubModel, inputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    return binary_cross_entropy_with_logits(network(inputs).flatten(), targets)
