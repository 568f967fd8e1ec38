"""Drop matches that only say a better one again, and gather repeats under their best."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from msim_gui.engine.align.maps import bars_of
from msim_gui.engine.result import Match
from msim_gui.song.model import Song

SAME_PLACE = 0.6  # of a match's bars
SAME_MATERIAL = 0.6  # of its short phrases, in either song


def grouped(a: Song, b: Song, matches: Sequence[Match]) -> list[Match]:
    """`matches` are best first, and so are the groups."""
    taken = np.zeros((a.bar_count, b.bar_count), bool)
    groups: list[tuple[Match, list[set[int]], list[Match]]] = []
    for match in matches:
        rows, columns = bars_of(a, match.note_pairs[:, 0]), bars_of(b, match.note_pairs[:, 1])
        if taken[rows, columns].mean() >= SAME_PLACE:
            continue
        for down, across in ((0, 0), (1, 0), (0, 1)):
            taken[np.maximum(rows - down, rows[0]), np.maximum(columns - across, columns[0])] = True
            taken[np.minimum(rows + down, rows[-1]), np.minimum(columns + across, columns[-1])] = (
                True
            )
        phrases = [_phrases(song, match.note_pairs[:, side]) for side, song in enumerate((a, b))]
        for _, known, repeats in groups:
            if any(
                len(new & old) > SAME_MATERIAL * len(new)
                for new, old in zip(phrases, known, strict=True)
            ):
                repeats.append(match)
                break
        else:
            groups.append((match, phrases, []))
    return [replace(match, repeats=tuple(repeats)) for match, _, repeats in groups]


def _phrases(song: Song, indices: np.ndarray) -> set[int]:
    """Every three intervals in a row, as a number."""
    leaps = np.diff(song.notes["pitch"][indices].astype(np.int64))
    return set((leaps[:-2] * 2**16 + leaps[1:-1] * 2**8 + leaps[2:]).tolist())
