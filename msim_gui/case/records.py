"""What a case holds, as immutable plain data."""

from dataclasses import dataclass, field
from uuid import uuid4

from msim_gui.engine.result import Match
from msim_gui.library.results import PriorArt


@dataclass(frozen=True, eq=False)
class Selection:
    """A passage of A and one of B."""

    bars_a: range
    bars_b: range
    match: Match | None = None  # None until its notes have been aligned
    hand_picked: bool = True  # False for a match that the model found

    @classmethod
    def of(cls, match: Match, *, hand_picked: bool = False) -> "Selection":
        return cls(match.bars_a, match.bars_b, match, hand_picked)

    def covers(self, other: "Selection | Match") -> bool:
        """Whether both name the same bars."""
        return (self.bars_a, self.bars_b) == (other.bars_a, other.bars_b)


@dataclass(frozen=True, eq=False)
class Finding:
    """A selection that the expert has kept. Its selection always has its match."""

    selection: Selection
    accepted: bool = True
    caption: str = ""
    notes: str = ""  # private
    prior_art: PriorArt | None = None
    id: str = field(default_factory=lambda: uuid4().hex)  # stays the same through edits

    @property
    def match(self) -> Match:
        assert self.selection.match is not None
        return self.selection.match


@dataclass(frozen=True)
class PinnedMap:
    """A feature's map shown beside the main ones. It does not vote."""

    feature: str
    metric: str


@dataclass(frozen=True)
class View:
    """The stretch of each song that every map shows, in bars and parts of bars."""

    a: tuple[float, float]
    b: tuple[float, float]
