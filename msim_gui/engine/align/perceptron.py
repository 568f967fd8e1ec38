"""A network of one hidden layer, held as plain arrays."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Perceptron:
    """Its arrays are numpy's in a model and torch's in training: the arithmetic is the same."""

    hidden: Any  # [inputs, units]
    bias: Any  # [units]
    output: Any  # [units]
    direct: Any  # [inputs]

    def __call__(self, rows: Any) -> Any:
        return (rows @ self.hidden + self.bias).clip(0, None) @ self.output + rows @ self.direct
