"""Arrangements as a pianist might play them: in one part, in free time, with no true bars."""

from dataclasses import replace

import numpy as np

from msim_gui.song.model import Barring, Song
from msim_gui.training.variations import with_notes

UNEVENNESS = 0.025  # quarters by which a note may come early or late
RUBATO = 0.1  # the deviation of each bar's log tempo


def performed(song: Song, rng: np.random.Generator, with_melody: bool = True) -> Song:
    """Without its melody a song is passagework, in which unrelated pieces are most alike."""
    backing = song.notes["part"] != 0
    notes = song.notes[backing | with_melody | (backing.sum() < 40)]
    pace = np.exp(rng.uniform(-0.5, 0.3) + RUBATO * rng.standard_normal(song.bar_count))
    barlines = np.append(0, np.cumsum(np.diff(song.barlines) * pace))
    start, end = (
        np.interp(quarters, song.barlines, barlines)
        for quarters in (notes["onset"], notes["onset"] + notes["duration"])
    )
    notes["onset"] = np.abs(start + UNEVENNESS * rng.standard_normal(len(notes)))
    notes["duration"] = np.maximum((end - start) * rng.uniform(0.5, 1.1, len(notes)), 0.02)
    notes["part"] = 0
    return with_notes(replace(song, barlines=barlines, barring=Barring.TIME_GRID), notes)
