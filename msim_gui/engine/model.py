"""A model and its file: safetensors that hold plain arrays and one JSON description."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from msim_gui.engine.network import Network, network_from
from msim_gui.engine.result import ModelIdentity
from msim_gui.errors import ModelError
from msim_gui.features.registry import FEATURES
from msim_gui.files import RESOURCES, data_folder

FORMAT_VERSION = 1
SUFFIX = ".msimmodel"
SHIPPED = ("default", "paper")
MAX_BYTES = 20_000_000


@dataclass(frozen=True, eq=False)
class Voter:
    """One feature's comparative image, the sub-model that reads it, and its ensemble weight."""

    feature: str
    metric: str
    weight: float
    parameters: Mapping[str, np.ndarray] = field(repr=False)

    @cached_property
    def network(self) -> Network:
        return network_from(self.parameters)


@dataclass(frozen=True, eq=False)
class Model:
    identity: ModelIdentity
    voters: tuple[Voter, ...]
    alignment: Mapping[str, np.ndarray] = field(repr=False)  # empty where it aligns no notes
    about: Mapping[str, Any]  # "method": paragraphs, "choices": sentences, training records
    data: bytes = field(repr=False)

    @property
    def shipped(self) -> bool:
        return any(self.identity == load_model(name).identity for name in SHIPPED)


def model_bytes(
    name: str,
    label: str,
    threshold: float,
    error_rates: str,
    voters: Sequence[Voter],
    about: Mapping[str, Any],
    alignment: Mapping[str, np.ndarray] | None = None,
) -> bytes:
    description = {
        "format": "msim model",
        "version": FORMAT_VERSION,
        "name": name,
        "label": label,
        "threshold": threshold,
        "error_rates": error_rates,
        "voters": [{"feature": v.feature, "metric": v.metric, "weight": v.weight} for v in voters],
        "about": about,
    }
    arrays = {"description": np.frombuffer(json.dumps(description).encode(), np.uint8)}
    for index, voter in enumerate(voters):
        arrays |= {f"voter{index}/{key}": value for key, value in voter.parameters.items()}
    arrays |= {f"alignment/{key}": value for key, value in (alignment or {}).items()}
    return safetensors.numpy.save({k: np.ascontiguousarray(v) for k, v in arrays.items()})


@lru_cache(maxsize=8)
def read_model(data: bytes) -> Model:
    try:
        arrays = safetensors.numpy.load(data)
        description = json.loads(arrays.pop("description").tobytes())
        if description["version"] > FORMAT_VERSION:
            raise ModelError("This model was made by a newer msim. Update msim to use it.")
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError("weights that are not numbers")
        identity = ModelIdentity(
            str(description["name"]),
            str(description["label"]),
            hashlib.sha256(data).hexdigest(),
            _share(description["threshold"]),
            str(description["error_rates"]),
        )
        voters = tuple(
            _voter(entry, _under(arrays, f"voter{index}/"))
            for index, entry in enumerate(description["voters"])
        )
        if not 0 < len(voters) <= len(FEATURES):
            raise ValueError("no ensemble")
        about = dict(description["about"])
    except (
        safetensors.SafetensorError,
        KeyError,
        TypeError,
        ValueError,
        RecursionError,
    ) as error:
        raise ModelError("This is not an msim model, or it is damaged.") from error
    return Model(identity, voters, _under(arrays, "alignment/"), about, data)


def load_model(model: str | Path | Model = "default") -> Model:
    """A shipped model or one in the user's folder by name, or any model by its path."""
    if isinstance(model, Model):
        return model
    if model in SHIPPED:
        return _shipped(str(model))
    path = Path(model)
    if not path.is_file():
        path = models_folder() / f"{model}{SUFFIX}"
    if not path.is_file():
        raise ModelError(f"There is no model “{model}”. Give default, paper or a model's path.")
    if path.stat().st_size > MAX_BYTES:
        raise ModelError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB for a model.")
    return read_model(path.read_bytes())


def models_folder() -> Path:
    return data_folder() / "models"


def installed_models() -> list[Model]:
    """The shipped models, then the readable ones in the user's folder."""
    models = [load_model(name) for name in SHIPPED]
    for path in sorted(models_folder().glob(f"*{SUFFIX}")):
        try:
            models.append(load_model(path))
        except ModelError:
            continue
    return models


@lru_cache
def _shipped(name: str) -> Model:
    return read_model((RESOURCES / "models" / f"{name}{SUFFIX}").read_bytes())


def _voter(entry: Mapping[str, Any], parameters: Mapping[str, np.ndarray]) -> Voter:
    feature, metric = entry["feature"], entry["metric"]
    if feature not in FEATURES or metric not in FEATURES[feature].metrics:
        raise ModelError(f"This model needs “{feature}” by “{metric}”, which this msim lacks.")
    network_from(parameters)  # refuses arrays of any other shape
    return Voter(feature, metric, _share(entry["weight"]), parameters)


def _share(value: Any) -> float:
    if not 0 <= value <= 1:
        raise ValueError(f"{value} is not between 0 and 1")
    return float(value)


def _under(arrays: Mapping[str, np.ndarray], prefix: str) -> dict[str, np.ndarray]:
    return {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
