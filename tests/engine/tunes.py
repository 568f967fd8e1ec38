"""Invented tunes: walks along a scale, in bars of mixed rhythms."""

import numpy as np

from tests.songs import line

SCALE = np.array([pitch for pitch in range(53, 84) if pitch % 12 in (0, 2, 4, 5, 7, 9, 11)])
RHYTHMS = (
    (1, 0.5, 0.5, 1, 1),
    (0.5, 0.5, 1, 0.5, 0.5, 1),
    (1.5, 0.5, 0.5, 0.5, 1),
    (0.5, 1, 0.5, 1.5, 0.5),
    (0.5, 0.5, 0.5, 0.5, 2),
    (1, 1, 0.5, 0.5, 0.5, 0.5),
)


def tune(seed, bars, start=0.0, part=0):
    """Rows for `song_of`."""
    rng = np.random.default_rng(seed)
    values = np.concatenate([RHYTHMS[index] for index in rng.integers(len(RHYTHMS), size=bars)])
    walk = 9 + np.cumsum(rng.choice([-4, -3, -2, -1, -1, 0, 1, 1, 2, 3, 4], len(values)))
    top = len(SCALE) - 1
    return line(SCALE[top - np.abs(walk % (2 * top) - top)].tolist(), values, start, part)


def moved(rows, semitones=0, later=0.0, stretch=1.0, part=None):
    return [
        (
            pitch + semitones,
            onset * stretch + later,
            length * stretch,
            own if part is None else part,
        )
        for pitch, onset, length, own in rows
    ]


def between(rows, start, end):
    return [row for row in rows if start <= row[1] < end]


def with_passage(host, passage, part=0):
    """The host's part gives way while the passage lasts."""
    start, end = passage[0][1], passage[-1][1] + passage[-1][2]
    return [row for row in host if row[3] != part or not start <= row[1] < end] + passage
