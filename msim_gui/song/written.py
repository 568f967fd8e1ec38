"""A score as it stands on the page, which every notation reader fills in.

music21 reads the signs: pitches, lengths, keys, tuplets, chord symbols. The readers walk each
format's bars themselves, since music21's whole-file importers can lose notes or let parts drift
apart without a word. Nothing here calls `music21.converter`, whose cache is a pickle.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msim_gui.errors import SongError
from msim_gui.song import limits
from msim_gui.song.bars import Metre
from msim_gui.song.model import ChordSymbol
from msim_gui.song.reading import FilePart

GRACE = "Left out {count}: grace notes take no time of their own."
CUE = "Left out {count} marked as cues, which are not played."
MICROTONE = "Rounded {count} with a microtone to the nearest semitone."
UNREADABLE = "Left out {count} whose pitch or length could not be read."
UNUSED_ORDER = "The file's order of sections does not match their labels, and was not followed."


class WrittenNote(NamedTuple):
    offset: float  # quarters into its bar
    duration: float
    pitch: float  # sounding
    part: int
    tied_on: bool = False  # to the next note
    tied_back: bool = False


@dataclass
class WrittenBar:
    number: int | None = None  # None for a bar that is not counted
    metre: Metre | None = None  # where it changes
    length: float = 0  # of its content; an empty bar lasts its metre
    notes: list[WrittenNote] = field(default_factory=list)
    chords: list[ChordSymbol] = field(default_factory=list)  # onsets within the bar
    tempos: dict[float, float] = field(default_factory=dict)  # offset -> quarters a minute
    repeat_start: bool = False
    repeat_times: int = 0  # of a closing repeat sign
    endings: frozenset[int] = frozenset()
    signs: set[str] = field(default_factory=set)  # segno, coda, tocoda, fine, dacapo, dalsegno

    def read_words(self, words: str) -> None:
        """Take the jumps from a direction such as "D.S. al Coda"."""
        plain = words.strip().casefold()[:80]
        self.signs.update(sign for sign, pattern in _JUMP_WORDS.items() if pattern.match(plain))


_JUMP_WORDS = {
    "dacapo": re.compile(r"\W*(d\.? ?c\b|da ?capo)"),
    "dalsegno": re.compile(r"\W*(d\.? ?s\b|dal ?segno|d\.? ?𝄋)"),
    "tocoda": re.compile(r"\W*(to|al|da) ?(coda|𝄌)"),
    "fine": re.compile(r"\W*fine\W*$"),
    "coda": re.compile(r"(𝄌|coda)\W*$"),
    "segno": re.compile(r"(𝄋|segno)$"),
}


@dataclass
class WrittenScore:
    title: str = ""
    composer: str = ""
    year: int | None = None
    tunes: tuple[str, ...] = ()
    parts: list[FilePart] = field(default_factory=list)
    bars: list[WrittenBar] = field(default_factory=list)
    order: list[int] | None = None  # of playing, where the file spells it out
    repairs: Counter[str] = field(default_factory=Counter)  # warning -> notes that it concerns

    def bar(self, index: int) -> WrittenBar:
        limits.BARS.check(index + 1)
        self.bars += [WrittenBar() for _ in range(index + 1 - len(self.bars))]
        return self.bars[index]

    def add_part(self, part: FilePart) -> int:
        limits.PARTS.check(len(self.parts) + 1)
        self.parts.append(part)
        return len(self.parts) - 1

    def sections(self, starts: dict[str, int], labels: Sequence[str]) -> list[range]:
        """The bars of each of `labels`, after any before the first section; none if they misfit."""
        if starts.keys() != set(labels):
            self.warn(UNUSED_ORDER)
            return []
        firsts = list(starts.values())
        spans = dict(zip(starts, map(range, firsts, [*firsts[1:], len(self.bars)]), strict=True))
        return [range(firsts[0]), *(spans[label] for label in labels)]

    def play(self, passages: Sequence[Sequence[int]]) -> None:
        """Play these runs of bars in turn, unless that would leave a bar of notes out."""
        limits.BARS.check(sum(map(len, passages)))
        order = [bar for passage in passages for bar in passage]
        if {index for index, bar in enumerate(self.bars) if bar.notes} <= set(order):
            self.order = order
        else:
            self.warn(UNUSED_ORDER)

    def warn(self, warning: str, notes: int = 1) -> None:
        """`{count}` in the warning becomes "12 notes"."""
        self.repairs[warning] += notes


def chosen_tune(titles: tuple[str, ...], tune: int | None, score: WrittenScore) -> int:
    """The index of the tune to read. Where there is a choice, `score` records it."""
    if not 0 <= (tune or 0) < len(titles):
        raise SongError(f"there is no tune {(tune or 0) + 1}: the file holds {len(titles)}")
    if len(titles) > 1:
        score.tunes = titles
        if tune is None:
            score.warn(f"The file holds {len(titles):,} tunes: this is the first.")
    return tune or 0


def read_metre(beats: str, unit: str) -> Metre | None:
    """A time signature such as "3+2" over "8"; None for one that is impossible."""
    count = sum(map(int, re.findall(r"\d{1,4}", beats)))
    below = re.search(r"\d{1,4}", unit)
    return (
        (count, int(below[0])) if below and 0 < count < 256 and 0 < int(below[0]) <= 128 else None
    )


def ending_numbers(text: str) -> frozenset[int]:
    """The passes that a bracket such as "1, 2" or "1.-3." names."""
    spans = re.findall(r"(\d{1,2})(?:\.?\s*[-–]\s*(\d{1,2}))?", text)
    return frozenset(n for first, last in spans for n in range(int(first), int(last or first) + 1))
