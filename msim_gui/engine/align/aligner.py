"""What a model that aligns notes has learned, to and from the arrays of its file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from msim_gui.engine.align import steps, traits, vocabulary
from msim_gui.engine.align.calibration import Calibration
from msim_gui.engine.align.evidence import Scorer
from msim_gui.engine.align.perceptron import Perceptron
from msim_gui.engine.align.profile import Ear, Profile, build_profile
from msim_gui.engine.align.terms import SURROUNDINGS, TERMS
from msim_gui.engine.align.tunefulness import MEASURES
from msim_gui.engine.map_names import ALIGNMENT
from msim_gui.engine.model import Model
from msim_gui.errors import ModelError
from msim_gui.song.model import Song


@dataclass(frozen=True, eq=False)
class Aligner:
    ear: Ear
    scorer: Scorer
    votes: np.ndarray  # nats for a full vote from each of the model's sub-models
    shares: np.ndarray  # how the alignment maps usually divide their part of the evidence
    calibration: Calibration
    _profiles: WeakKeyDictionary[Song, Profile] = field(
        default_factory=WeakKeyDictionary, init=False
    )

    def profile(self, song: Song) -> Profile:
        if (profile := self._profiles.get(song)) is None:
            profile = self._profiles[song] = build_profile(song, self.ear)
        return profile


def arrays_of(learned: Any, prefix: str = "") -> dict[str, np.ndarray]:
    if not is_dataclass(learned):
        return {prefix[:-1]: np.asarray(learned, np.float32)}
    named = (
        arrays_of(getattr(learned, f.name), f"{prefix}{f.name}.") for f in fields(learned) if f.init
    )
    return {name: array for arrays in named for name, array in arrays.items()}


@lru_cache(maxsize=4)
def aligner_of(model: Model) -> Aligner:
    """Compiled code trusts these shapes, and a model may come from anyone, so all are checked."""
    take = _Arrays(model.alignment)
    ear = Ear(
        take("ear.pitch_odds", 2, *[traits.INTERVALS] * 3),
        take("ear.rhythm_odds", *[traits.RHYTHMS] * 3),
        take.perceptron("ear.tunefulness", MEASURES),
        take("ear.usual_words", vocabulary.WORDS),
        take("ear.overlap", len(SURROUNDINGS)),
    )
    scorer = Scorer(
        take.perceptron("scorer.pitch", steps.CONTEXT + steps.PITCH_ONLY),
        take.perceptron("scorer.rhythm", steps.RHYTHM_ONLY + steps.CONTEXT),
        take("scorer.terms", TERMS),
        take("scorer.unrelated", 2),
    )
    sizes, rarities = take("calibration.sizes", None), take("calibration.rarities", None)
    calibration = Calibration(
        sizes,
        take("calibration.levels", len(sizes)),
        rarities,
        take("calibration.margins", len(sizes), len(rarities)),
    )
    return Aligner(
        ear, scorer, take("votes", len(model.voters)), take("shares", len(ALIGNMENT)), calibration
    )


@dataclass(frozen=True)
class _Arrays:
    arrays: Mapping[str, np.ndarray]

    def __call__(self, name: str, *shape: int | None) -> np.ndarray:
        """The named array. None in its shape is any length up to 256."""
        array = self.arrays.get(name, np.empty(0))
        if array.ndim != len(shape) or not all(
            0 < size <= 256 if wanted is None else size == wanted
            for size, wanted in zip(array.shape, shape, strict=True)
        ):
            raise ModelError("The model's alignment is damaged.")
        return array.astype(np.float32)

    def perceptron(self, name: str, inputs: int) -> Perceptron:
        bias = self(f"{name}.bias", None)
        hidden, output = (
            self(f"{name}.hidden", inputs, len(bias)),
            self(f"{name}.output", len(bias)),
        )
        return Perceptron(hidden, bias, output, self(f"{name}.direct", inputs))
