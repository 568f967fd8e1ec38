"""The single-note lines that a listener can follow in each part of a song."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from msim_gui.song.model import Song

MIN_NOTES = 3
TOGETHER = 0.07  # quarters: notes this close are one chord, however loosely played
GRACE = 0.14  # quarters: a note this short only decorates its neighbour
CHORDAL = 0.2  # the share of hidden notes from which a part also has a lowest line


@dataclass(frozen=True, eq=False)
class Line:
    part: int
    indices: np.ndarray  # into the song's notes, in time order
    pitch: np.ndarray
    onset: np.ndarray
    hidden: float  # the share of the part's notes that sound beneath (or above) this line
    lowest: bool


def song_lines(song: Song) -> list[Line]:
    """Each part's top line, and the lowest line of a chordal part. Doublings are given once."""
    notes = song.notes
    pitch, onset = notes["pitch"].astype(np.int64), np.ascontiguousarray(notes["onset"])
    end = onset + notes["duration"]
    by_part = np.argsort(notes["part"], kind="stable")
    parts, starts = np.unique(notes["part"][by_part], return_index=True)
    lines: dict[bytes, Line] = {}
    for part, members in zip(parts, np.split(by_part, starts[1:]), strict=False):
        for sign in (1, -1):
            outer = members[_outer_notes(sign * pitch[members], onset[members], end[members])]
            hidden = 1 - len(outer) / len(members)
            kept = _without_graces(outer, onset)
            if len(kept) >= MIN_NOTES:
                line = Line(int(part), kept, pitch[kept], onset[kept], hidden, sign < 0)
                shape = (line.pitch % 12).tobytes() + np.round(line.onset * 12).tobytes()
                if shape not in lines or lines[shape].hidden > hidden:
                    lines[shape] = line
            if hidden < CHORDAL:
                break
    return list(lines.values())


def _without_graces(indices: np.ndarray, onset: np.ndarray) -> np.ndarray:
    gaps = np.diff(onset[indices], append=np.inf)
    typical = np.partition(gaps, len(gaps) // 2)[len(gaps) // 2]
    return indices[gaps >= min(GRACE, 0.4 * typical)]


@njit(cache=True, nogil=True)
def _outer_notes(height: np.ndarray, onset: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The highest note of each chord, unless a higher one is held well past its start."""
    kept = np.empty(len(height), np.int64)
    count = first = 0
    while first < len(height):
        top, after = first, first + 1
        while after < len(height) and onset[after] - onset[first] < TOGETHER:
            if height[after] > height[top]:
                top = after
            after += 1
        covered = False
        if count:
            held = kept[count - 1]
            # Legato playing overlaps a little: only a real overlap hides the next note.
            overlap = min(end[held], end[top]) - onset[top]
            covered = height[held] > height[top] + 2 and overlap > max(
                0.2, 0.6 * min(end[top] - onset[top], 1.0)
            )
        if not covered:
            kept[count] = top
            count += 1
        first = after
    return kept[:count]
