"""The single-note lines that a listener can follow in each part of a song."""

from dataclasses import dataclass

import numpy as np

from msim_gui.song.edit import top_line
from msim_gui.song.model import Song

MIN_NOTES = 3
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
    by_part = np.argsort(notes["part"], kind="stable")
    parts, starts = np.unique(notes["part"][by_part], return_index=True)
    lines: dict[bytes, Line] = {}
    for part, members in zip(parts, np.split(by_part, starts[1:]), strict=False):
        voiced = notes.take(members)
        for lowest in (False, True):
            if lowest:
                voiced["pitch"] = 127 - voiced["pitch"]
            outer = members[top_line(voiced)]
            hidden = 1 - len(outer) / len(members)
            kept = _without_graces(outer, onset)
            if len(kept) >= MIN_NOTES:
                line = Line(int(part), kept, pitch[kept], onset[kept], hidden, lowest)
                shape = (line.pitch % 12).tobytes() + np.round(line.onset * 12).tobytes()
                if shape not in lines or lines[shape].hidden > hidden:
                    lines[shape] = line
            if hidden < CHORDAL:
                break
    return list(lines.values())


def _without_graces(indices: np.ndarray, onset: np.ndarray) -> np.ndarray:
    gaps = np.diff(onset[indices], append=np.inf)
    typical = np.partition(gaps, len(gaps) // 2)[len(gaps) // 2]
    return indices[gaps >= np.clip(0.4 * typical, 1e-3, GRACE)]
