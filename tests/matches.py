"""Matches whose note pairs are given, not found."""

import numpy as np

from msim_gui.engine.result import Match
from tests.songs import line, song_of


def paired(a, b, pairs=None, **fields):
    """By default the whole songs, first note with first note."""
    if pairs is None:
        pairs = [(i, i) for i in range(min(len(a.notes), len(b.notes)))]
    fields = {"bars_a": range(a.bar_count), "bars_b": range(b.bar_count), **fields}
    return Match(
        score=0.9,
        seconds_a=a.span_seconds(fields["bars_a"]),
        seconds_b=b.span_seconds(fields["bars_b"]),
        part_a=0,
        part_b=0,
        note_pairs=np.array(pairs, np.int32).reshape(-1, 2),
        **fields,
    )


def worked_example():
    """The pair in docs/counts.md: B is a tone higher."""
    a = song_of(line([60, 62, 64, 65, 67, 69, 60], [1, 1, 1, 1, 1, 1, 2]), title="First")
    b = song_of(
        line([62, 64, 66, 67, 71, 66, 64, 62], [1, 1, 1.5, 0.5, 1, 0.5, 0.5, 2]), title="Second"
    )
    return a, b, paired(a, b, [*((i, i) for i in range(6)), (6, 7)], transposition=2)
