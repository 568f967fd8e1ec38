"""Perceptrons while they are trained."""

import torch

from msim_gui.engine.align.perceptron import Perceptron


def fresh_perceptron(inputs: int, units: int) -> Perceptron:
    arrays = (
        torch.randn(inputs, units) / inputs**0.5,
        torch.full((units,), 0.1),
        torch.randn(units) * 0.02,
        torch.zeros(inputs),
    )
    return Perceptron(*(array.requires_grad_() for array in arrays))


def parameters(network: Perceptron) -> list[torch.Tensor]:
    return list(vars(network).values())


def frozen(network: Perceptron) -> Perceptron:
    return Perceptron(*(array.detach().numpy().copy() for array in parameters(network)))
