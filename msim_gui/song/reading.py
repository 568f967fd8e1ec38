"""What every reader gives: a file's own content, before the user's settings are applied."""

from dataclasses import dataclass, field

import numpy as np

from msim_gui.song.model import ChordSymbol


@dataclass(frozen=True)
class FilePart:
    name: str
    program: int = 0
    channel: int = 0
    drums: bool = False
    sung: bool = False  # it carries the lyrics


@dataclass(frozen=True, eq=False)
class Reading:
    """Fields are as in Song, but `notes` holds every part, drums included, in any order."""

    notes: np.ndarray
    parts: tuple[FilePart, ...]
    barlines: np.ndarray
    bars: np.ndarray
    clock: np.ndarray
    notated: bool  # a score, whose barlines are right by definition
    title: str = ""
    composer: str = ""
    year: int | None = None
    ticks_per_quarter: int = 480
    chords: tuple[ChordSymbol, ...] = ()
    tunes: tuple[str, ...] = ()
    melody: int | None = None  # the part, once it is guessed, where there are several
    warnings: list[str] = field(default_factory=list)

    @property
    def is_drum(self) -> np.ndarray:
        """For each note, whether it is a drum's."""
        return np.array([part.drums for part in self.parts], bool)[self.notes["part"]]


def counted(count: int, noun: str) -> str:
    """ "1 note", "1,200 notes"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
