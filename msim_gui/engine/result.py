"""What a comparison gives. Every image is [bars of A, bars of B], float32, from 0 to 1."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

WINDOW = 8  # bars that a sub-model sees of each song


@dataclass(frozen=True)
class Chance:
    """How often unrelated pairs reach a score: about, or more rarely than, 1 in `one_in`."""

    one_in: float
    beyond_data: bool  # the reference pairs are too few to say more than "rarer than this"
    corpus: str

    @property
    def usual(self) -> bool:
        return self.one_in < 1.5

    def brief(self) -> str:
        if self.usual:
            return "most pairs"
        return f"{'under' if self.beyond_data else 'about'} 1 in {self._rounded():,}"

    def sentence(self) -> str:
        if self.usual:
            claim = "Most unrelated pairs of this length have"
        else:
            how = "Fewer than" if self.beyond_data else "About"
            claim = f"{how} 1 in {self._rounded():,} unrelated pairs of this length has"
        return f"{claim} a match this strong (reference: {self.corpus})."

    def _rounded(self) -> int:
        return int(float(f"{self.one_in:.1g}"))


@dataclass(frozen=True, eq=False)
class Match:
    """A passage of A and its counterpart in B. A model without alignment leaves the defaults."""

    score: float  # 0 to 1, on the scale of the pair's score and the threshold
    bars_a: range
    bars_b: range
    seconds_a: tuple[float, float]
    seconds_b: tuple[float, float]
    contributions: dict[str, float] = field(default_factory=dict)
    """Each map's signed share of the evidence for this match; their sizes sum to 1."""
    chance: Chance | None = None
    part_a: int | None = None
    part_b: int | None = None
    transposition: int = 0  # semitones that B lies above A, octaves included
    time_ratio: float = 1.0  # B's note values over A's
    note_pairs: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.int32))
    """Aligned notes in time order, alike or not: indices into A's and B's `notes`."""
    commonplace: bool = False
    repeats: tuple["Match", ...] = ()  # the same material at other places, best first

    def swapped(self) -> "Match":
        return replace(
            self,
            bars_a=self.bars_b,
            bars_b=self.bars_a,
            seconds_a=self.seconds_b,
            seconds_b=self.seconds_a,
            part_a=self.part_b,
            part_b=self.part_a,
            transposition=-self.transposition,
            time_ratio=1 / self.time_ratio,
            note_pairs=self.note_pairs[:, ::-1].copy(),
            repeats=tuple(repeat.swapped() for repeat in self.repeats),
        )


@dataclass(frozen=True)
class ModelIdentity:
    name: str
    label: str  # for menus and reports
    sha256: str
    threshold: float
    error_rates: str  # measured at that threshold, in a sentence or two


@dataclass(frozen=True, eq=False)
class Comparison:
    model: ModelIdentity
    score: float  # the best candidate's
    threshold: float
    chance: Chance | None
    raw: np.ndarray  # the ensemble's output
    strength: np.ndarray  # the mask before its threshold
    heatmaps: dict[str, np.ndarray]  # the paper's four by jSymbolic's names, and any others
    undefined: dict[str, tuple[np.ndarray, np.ndarray]]
    """For maps that have them, the bars of A and of B with no value: they are drawn blank."""
    weights: dict[str, float]  # each map's weight in the ensemble; they sum to 1
    candidates: tuple[Match, ...]  # best first, including the closest below the threshold
    key_shift: int = 0  # semitones by which B was lowered for the folded fifths map

    @property
    def similar(self) -> bool:
        return self.score >= self.threshold

    @cached_property
    def mask(self) -> np.ndarray:
        return self.strength * (self.strength >= np.float32(self.threshold))

    @cached_property
    def weighted_sum(self) -> np.ndarray:
        total = np.zeros_like(self.raw)
        for name, weight in self.weights.items():
            total += np.float32(weight) * self.heatmaps[name]
        return np.clip(total, 0, 1)

    @cached_property
    def matches(self) -> list[Match]:
        """The candidates, and their repeats, that reach the threshold."""
        return [
            replace(m, repeats=tuple(r for r in m.repeats if r.score >= self.threshold))
            for m in self.candidates
            if m.score >= self.threshold
        ]

    def at_threshold(self, threshold: float) -> "Comparison":
        return replace(self, threshold=threshold)

    def swapped(self) -> "Comparison":
        return replace(
            self,
            raw=self.raw.T,
            strength=self.strength.T,
            heatmaps={name: image.T for name, image in self.heatmaps.items()},
            undefined={name: (b, a) for name, (a, b) in self.undefined.items()},
            candidates=tuple(match.swapped() for match in self.candidates),
            key_shift=-self.key_shift,
        )

    def match_at(self, bar_a: int, bar_b: int) -> Match | None:
        """The match or repeat that makes this cell hot."""
        if not self.mask[bar_a, bar_b]:
            return None
        places = (place for m in self.matches for place in (m, *m.repeats))
        covering = (p for p in places if bar_a in p.bars_a and bar_b in p.bars_b)
        # A long match is hot only along its diagonal, so its bars can hold another's cell.
        heat = self.strength[bar_a, bar_b]
        return min(covering, key=lambda place: abs(place.score - heat), default=None)

    def bars_at(self, bar_a: int, bar_b: int) -> tuple[range, range] | None:
        """The bars behind a hot cell: its match's or, where none is listed, its best window's."""
        if match := self.match_at(bar_a, bar_b):
            return match.bars_a, match.bars_b
        if not self.mask[bar_a, bar_b]:
            return None
        top, left = max(bar_a - WINDOW + 1, 0), max(bar_b - WINDOW + 1, 0)
        block = self.raw[top : bar_a + 1, left : bar_b + 1]
        down, across = divmod(int(block.argmax()), block.shape[1])
        rows, columns = self.raw.shape
        return range(rows)[top + down :][:WINDOW], range(columns)[left + across :][:WINDOW]


def shares(evidence: Mapping[str, float]) -> dict[str, float]:
    """Signed amounts, scaled so that their sizes sum to 1."""
    total = sum(abs(float(amount)) for amount in evidence.values()) or 1.0
    return {name: float(amount) / total for name, amount in evidence.items()}
