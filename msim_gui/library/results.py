"""What a library holds and what its searches give, with the words that state them."""

from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, ROUND_UP, Context, Decimal

import numpy as np

from msim_gui.engine.result import Chance, Match, ModelIdentity
from msim_gui.song.model import Song
from msim_gui.song.reading import counted


def credit(title: str, composer: str, year: int | None) -> str:
    """ "Title (Composer, 1850)", with whatever is known."""
    known = ", ".join(str(item) for item in (composer, year) if item)
    return f"{title} ({known})" if known else title


@dataclass(frozen=True)
class Work:
    """One piece in a library. A file of several tunes gives several works."""

    id: int
    path: str  # where the file was when it was added
    tune: int | None  # from 0, in a file that holds several
    title: str
    composer: str
    year: int | None
    collection: str
    bar_count: int
    sha256: str  # of the file

    @property
    def credit(self) -> str:
        return credit(self.title, self.composer, self.year)


@dataclass(frozen=True)
class Scope:
    """What a search looked at."""

    library_name: str
    library_size: int
    searched: int  # works within the year limit
    compared: int  # those of them that the model scored
    before: int | None = None
    undated: int = 0  # works that the year limit left out because they have no year
    own: int = 0  # works left out because they are the songs at issue

    @property
    def exhaustive(self) -> bool:
        return self.compared >= self.searched

    def sentence(self) -> str:
        text = f"Library “{self.library_name}”: {counted(self.library_size, 'work')}"
        if self.before is not None:
            text += f", {self.searched + self.own:,} dated before {self.before}"
            if self.undated:
                text += f" ({self.undated:,} with no year left out)"
        if self.own:
            text += (
                f", less {self.own} that {'is a song' if self.own == 1 else 'are songs'} at issue"
            )
        if self.exhaustive:
            return f"{text}. Every one was compared." if self.searched else f"{text}."
        return f"{text}. The {self.compared:,} likeliest were compared."


@dataclass(frozen=True)
class LibraryChance:
    """A match's strength against chance, given that `searched` works had a try at it."""

    pair: Chance
    searched: int

    @property
    def expected(self) -> float:
        """How many unrelated works would match as strongly. A bound, where `pair.beyond_data`."""
        return self.searched / self.pair.one_in

    def brief(self) -> str:
        how, rounding = ("under", ROUND_UP) if self.pair.beyond_data else ("about", ROUND_HALF_UP)
        digits = Context(1 if self.expected < 10 else 2, rounding)
        amount = min(digits.create_decimal(f"{self.expected:.6g}"), Decimal(self.searched))
        return f"{how} {amount:,f} of {counted(self.searched, 'work')}"

    def sentence(self) -> str:
        return (
            f"By chance alone, {self.brief()} would match this strongly "
            f"(reference: {self.pair.corpus})."
        )


@dataclass(frozen=True, eq=False)
class Hit:
    """A work that a search found."""

    work: Work
    song: Song
    score: float  # of `compare`, for the searched bars and `song`
    similar: bool  # at the model's threshold
    strength: np.ndarray  # that comparison's mask, before its threshold
    match: Match | None  # the best passage, in the bars and notes of the whole query song
    chance: LibraryChance | None

    @property
    def path(self) -> str:
        return self.work.path


@dataclass(frozen=True, eq=False)
class Search:
    song: Song
    bars: range
    model: ModelIdentity
    scope: Scope
    results: tuple[Hit, ...]  # best first
    similar_count: int  # compared works that reach the threshold, listed or not

    def headline(self) -> str:
        count, threshold = self.similar_count, f"the threshold of {self.model.threshold:.2f}"
        if not count:
            which = "No work" if self.scope.exhaustive else "No work that was compared"
            return f"{which} reaches {threshold}."
        bound = "" if self.scope.exhaustive else "At least "
        return (
            f"{bound}{counted(count, 'work')} {'reaches' if count == 1 else 'reach'} {threshold}."
        )


@dataclass(frozen=True, eq=False)
class EarlierWork:
    """A library's work, with its counterpart of a finding's passage."""

    song: Song  # with the library's title, composer and year
    match: Match  # its side A is the whole song whose passage was searched for, its side B `song`
    as_close: bool  # to that passage as the other song's is

    @property
    def credit(self) -> str:
        return credit(self.song.title, self.song.composer, self.song.year)


@dataclass(frozen=True, eq=False)
class PriorArt:
    """Where else a finding's passage occurs."""

    scope: Scope
    model_label: str
    reference_score: float  # of B's passage against A's; each work's `match.score` is comparable
    count: int  # works with a passage as close to A's as B's is
    works: tuple[EarlierWork, ...]  # closest first; in a case, those that the user chose
    side: str = "a"  # the case's song whose passage was searched for; "b" once they are swapped
    closest_score: float = 0.0  # of any work, chosen or not

    def swapped(self) -> "PriorArt":
        return replace(self, side="b" if self.side == "a" else "a")

    def oriented(self, a: Song, b: Song, match: Match) -> tuple[Song, Song, Match]:
        """A finding's songs and match with the searched song first, as the works' matches are."""
        return (a, b, match) if self.side == "a" else (b, a, match.swapped())

    def headline(self) -> str:
        first, second = "AB" if self.side == "a" else "BA"
        passage = f"a passage as close to {first}’s as {second}’s is"
        if not self.count:
            which = "No work" if self.scope.exhaustive else "No work that was compared"
            scores = f"{self.closest_score:.2f}, and {second} {self.reference_score:.2f}"
            closest = f" The closest scores {scores}." if self.closest_score else ""
            return f"{which} holds {passage}.{closest}"
        bound = "" if self.scope.exhaustive else "At least "
        return (
            f"{bound}{self.count:,} of {counted(self.scope.searched, 'work')} "
            f"{'holds' if self.count == 1 else 'hold'} {passage}."
        )

    def sentence(self) -> str:
        return f"{self.headline()} {self.scope.sentence()}"
