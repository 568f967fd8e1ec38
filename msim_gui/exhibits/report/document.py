"""A report as plain blocks, and the look that both writers give them. Sizes are in points."""

import unicodedata
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from PySide6.QtGui import QFontMetricsF

from msim_gui.exhibits.figure import PAGE_HEIGHT, PAGE_WIDTH, Figure, font, grid

SERIF = ("Times New Roman", "Liberation Serif", "Times", "Noto Serif", "DejaVu Serif")
MARGIN = 66.0  # above and below the text
QUOTE_INDENT = 14.0
COLUMN_GAP = 10.0
CELL_PADDING = 5.0
SHADE = "#eef0f3"
_LONGEST_WORD = 64  # a SHA-256


class Paper(Enum):
    A4 = (595.0, 842.0)
    LETTER = (612.0, 792.0)

    @property
    def side_margin(self) -> float:
        """The text is equally wide on both papers, so a figure is the same on both."""
        return (self.value[0] - PAGE_WIDTH) / 2


@dataclass(frozen=True)
class Style:
    name: str  # in a word processor
    size: int
    before: float = 0
    after: float = 6
    bold: bool = False
    serif: bool = False
    muted: bool = False
    indent: float = 0
    keep_with_next: bool = False


TITLE = Style("Title", 22, after=6, bold=True, keep_with_next=True)
SUBTITLE = Style("Subtitle", 12, after=4, muted=True)
HEADING = Style("Heading 1", 14, before=18, bold=True, keep_with_next=True)
SUBHEADING = Style("Heading 2", 11, before=12, after=4, bold=True, keep_with_next=True)
BODY = Style("Body Text", 11, serif=True)
BULLET = Style("List Bullet", 11, after=3, serif=True, indent=QUOTE_INDENT)
QUOTE = Style("Quote", 11, before=4, after=8, serif=True, indent=QUOTE_INDENT)
CAPTION = Style("Caption", 9, before=10, after=4, keep_with_next=True)
NOTE = Style("Note", 9, muted=True)
LABEL = Style("Label", 9, before=4, after=0, muted=True, keep_with_next=True)
CELL = Style("Table Text", 9, before=3, after=3)
FOOTER = Style("Footer", 8, after=0, muted=True)
STYLES = (
    TITLE,
    SUBTITLE,
    HEADING,
    SUBHEADING,
    BODY,
    BULLET,
    QUOTE,
    CAPTION,
    NOTE,
    LABEL,
    CELL,
    FOOTER,
)


@dataclass(frozen=True)
class Text:
    text: str
    style: Style = BODY
    lead: str = ""  # bold opening words
    introduces: bool = False  # stays on the page of what follows

    @property
    def right_to_left(self) -> bool:
        """As its first letter runs."""
        directions = map(unicodedata.bidirectional, self.lead + self.text)
        return next((d for d in directions if d in ("L", "R", "AL")), "L") != "L"


@dataclass(frozen=True)
class Table:
    caption: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    shares: tuple[float, ...]  # the columns' relative widths

    @cached_property
    def widths(self) -> list[float]:
        """By their shares, but for what a column needs so that this font breaks no word."""
        wanted = [PAGE_WIDTH * share / sum(self.shares) for share in self.shares]
        least = [_unbroken_width(*column) for column in zip(self.header, *self.rows, strict=True)]
        if sum(least) >= PAGE_WIDTH:
            return wanted
        extra = [max(want - need, 0) for want, need in zip(wanted, least, strict=True)]
        granted = (PAGE_WIDTH - sum(least)) / sum(extra)
        return [need + more * granted for need, more in zip(least, extra, strict=True)]


def _unbroken_width(heading: str, *cells: str) -> float:
    lengths = (
        QFontMetricsF(font(CELL.size, bold)).horizontalAdvance(word)
        for text, bold in ((heading, True), (" ".join(cells), False))
        for word in text.split()
        if len(word) <= _LONGEST_WORD
    )
    return max(lengths, default=0) + 2 * CELL_PADDING + 1


@dataclass(frozen=True)
class Illustration:
    """One numbered figure. A page may end between its rows only if it has one column."""

    caption: str
    pieces: tuple[Figure, ...]
    name: str  # of its files in an exhibit folder
    columns: int = 1

    @property
    def rows(self) -> list[Figure]:
        starts = range(0, len(self.pieces), self.columns)
        return [grid(self.pieces[i : i + self.columns], self.columns, COLUMN_GAP) for i in starts]


Block = Text | Table | Illustration


@dataclass(frozen=True)
class Document:
    title: str
    footer: str
    blocks: tuple[Block, ...]

    def numbered(self) -> list[tuple[Block, int]]:
        """Each block, with its place among those of its kind, from 1."""
        counts = dict.fromkeys((Text, Table, Illustration), 0)
        result = []
        for block in self.blocks:
            counts[type(block)] += 1
            result.append((block, counts[type(block)]))
        return result


def fitting_scale(figure: Figure) -> float:
    return min(1, PAGE_WIDTH / figure.width, PAGE_HEIGHT / figure.height)
