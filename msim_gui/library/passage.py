"""Bars cut from a song, and the way back from a match in them to the whole song."""

from dataclasses import dataclass, replace

import numpy as np

from msim_gui.engine.result import Match
from msim_gui.song.edit import excerpt
from msim_gui.song.model import Song


@dataclass(frozen=True, eq=False)
class Cut:
    whole: Song
    bars: range
    song: Song  # those bars alone
    notes: np.ndarray  # where each of its notes is in the whole song's

    def placed(self, match: Match) -> Match:
        """A match whose side A is this cut, with the whole song as its side A."""
        bars = range(self.bars.start + match.bars_a.start, self.bars.start + match.bars_a.stop)
        pairs = match.note_pairs.copy()
        pairs[:, 0] = self.notes[pairs[:, 0]]
        return replace(
            match,
            bars_a=bars,
            seconds_a=self.whole.span_seconds(bars),
            note_pairs=pairs,
            repeats=tuple(map(self.placed, match.repeats)),
        )


def cut(song: Song, bars: range | None = None, part: int | None = None) -> Cut:
    """The given bars, of every part or of one."""
    if part is None and (bars is None or bars == range(song.bar_count)):
        return Cut(song, range(song.bar_count), song, np.arange(len(song.notes)))
    bars = range(song.bar_count) if bars is None else bars
    short = excerpt(song, bars)
    first = np.searchsorted(song.notes["onset"], song.barlines[bars.start] - 1e-9)
    kept = np.arange(len(short.notes))
    if part is not None:
        kept = kept[short.notes["part"] == part]
        short = replace(short, notes=short.notes[kept])
    return Cut(song, bars, short, first + kept)
