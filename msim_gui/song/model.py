"""The immutable Song.

Times are in quarter notes and follow the bars in force; seconds are always the file's own.
Bars are counted from 0 in playing order, and a span of them is a `range`. What is printed on the
page is a bar's label.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import overload

import numpy as np

NOTE = np.dtype(
    [
        ("pitch", np.int16),  # sounding MIDI pitch
        ("onset", np.float64),
        ("duration", np.float64),
        ("velocity", np.int16),
        ("part", np.int16),  # index into Song.parts
    ]
)
BAR = np.dtype(
    [
        ("number", np.int32),  # as printed; a pickup is 0
        ("repeat", np.int16),  # 0 for a bar that is played once, otherwise its pass, from 1
        ("beats", np.int16),
        ("beat_unit", np.int16),
    ]
)


class Role(StrEnum):
    MELODY = "melody"
    BASS = "bass"
    ACCOMPANIMENT = "accompaniment"
    DRUMS = "drums"


class Barring(StrEnum):
    """Where a song's barlines come from."""

    FILE = "file"
    INFERRED = "inferred"
    MANUAL = "manual"
    TIME_GRID = "time grid"


@dataclass(frozen=True)
class Part:
    """One staff of a score, or one channel of one MIDI track."""

    name: str
    program: int  # General MIDI, from 0
    role: Role
    channel: int = 0


@dataclass(frozen=True)
class ChordSymbol:
    onset: float
    text: str
    root: int  # pitch class
    pitch_classes: tuple[int, ...]


@dataclass(frozen=True)
class Source:
    """The file as it was read."""

    name: str
    data: bytes = field(repr=False)
    sha256: str
    path: str | None = None


@dataclass(frozen=True)
class ReadSettings:
    """The user's choices about a file. With the file's bytes they determine the Song."""

    tune: int | None = None  # from 0, where a file holds several
    parts: tuple[int, ...] | None = None  # in scope; None is all
    top_line: bool = False
    file_bars: bool = False  # keep the file's barlines even where its notes do not fit them
    metre: tuple[int, int] | None = None
    first_downbeat: float | None = None  # seconds
    title: str = ""  # in place of the file's
    composer: str = ""
    key: str = ""  # such as "E♭ major", in place of the estimate


@dataclass(frozen=True, eq=False)
class Song:
    """Songs compare by identity, so work that depends on one song can be cached weakly."""

    title: str
    notes: np.ndarray  # NOTE: pitched and in scope, ordered by onset, then pitch, then part
    drums: np.ndarray  # NOTE: played, never compared
    parts: tuple[Part, ...]  # every part of the file, in scope or not
    barlines: np.ndarray  # one more than there are bars
    bars: np.ndarray  # BAR
    clock: np.ndarray  # rising rows of (quarters, seconds); the outer tempos go on past the ends
    ticks_per_quarter: int = 480
    barring: Barring = Barring.FILE
    chords: tuple[ChordSymbol, ...] = ()
    composer: str = ""
    year: int | None = None
    tunes: tuple[str, ...] = ()  # their titles, where the file holds several
    warnings: tuple[str, ...] = ()
    settings: ReadSettings = ReadSettings()
    source: Source | None = None

    def __post_init__(self) -> None:
        for array in (self.notes, self.drums, self.barlines, self.bars, self.clock):
            array.flags.writeable = False

    @property
    def bar_count(self) -> int:
        return len(self.bars)

    @overload
    def seconds(self, quarters: float) -> float: ...
    @overload
    def seconds(self, quarters: np.ndarray) -> np.ndarray: ...
    def seconds(self, quarters: float | np.ndarray) -> float | np.ndarray:
        return along(quarters, self.clock[:, 0], self.clock[:, 1])

    @overload
    def quarters(self, seconds: float) -> float: ...
    @overload
    def quarters(self, seconds: np.ndarray) -> np.ndarray: ...
    def quarters(self, seconds: float | np.ndarray) -> float | np.ndarray:
        return along(seconds, self.clock[:, 1], self.clock[:, 0])

    def bar_at(self, quarters: float | np.ndarray) -> np.ndarray:
        """The bar that holds each time; the nearest, for a time outside the song."""
        index = np.searchsorted(self.barlines, np.asarray(quarters) + 1e-9, side="right") - 1
        return np.clip(index, 0, self.bar_count - 1)

    def span_quarters(self, bars: range) -> tuple[float, float]:
        return float(self.barlines[bars.start]), float(self.barlines[bars.stop])

    def span_seconds(self, bars: range) -> tuple[float, float]:
        start, end = self.span_quarters(bars)
        return self.seconds(start), self.seconds(end)


@overload
def along(x: float, xs: np.ndarray, ys: np.ndarray) -> float: ...
@overload
def along(x: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray: ...
def along(x: float | np.ndarray, xs: np.ndarray, ys: np.ndarray) -> float | np.ndarray:
    """Piecewise-linear lookup that extends its first and last pieces."""
    piece = np.clip(np.searchsorted(xs, x, side="right") - 1, 0, len(xs) - 2)
    y = ys[piece] + (x - xs[piece]) * (ys[piece + 1] - ys[piece]) / (xs[piece + 1] - xs[piece])
    return y if np.ndim(y) else float(y)
