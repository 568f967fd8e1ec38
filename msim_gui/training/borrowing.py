"""Partial borrowing: a passage of one song set into a part of another."""

import numpy as np

from msim_gui.song.model import Song
from msim_gui.training.rewriting import Tune
from msim_gui.training.variations import melody_notes, notes_of, with_notes


def set_into(host: Song, tune: Tune, start: float, length: float, part: int | None = None) -> Song:
    """`host` with `length` quarters of one part replaced by the tune, moved to its octave."""
    own = host.notes[melody_notes(host, part)]
    borrowed = notes_of([note for note in tune if note[0] < length], own[0], start)
    if len(borrowed):
        octaves = round((own["pitch"].mean() - borrowed["pitch"].mean()) / 12)
        borrowed["pitch"] = np.clip(borrowed["pitch"] + 12 * octaves, 0, 127)
        borrowed["duration"] = np.minimum(borrowed["duration"], start + length - borrowed["onset"])
    notes = host.notes.copy()
    in_part = notes["part"] == own["part"][0]
    earlier = in_part & (notes["onset"] < start - 0.01)
    notes["duration"][earlier] = np.minimum(notes["duration"], start - notes["onset"])[earlier]
    replaced = in_part & ~earlier & (notes["onset"] < start + length - 0.01)
    return with_notes(host, np.concatenate([notes[~replaced], borrowed]))


def shift_into_key(pitches: np.ndarray, host_pitches: np.ndarray) -> int:
    """The transposition, within a tritone, under which pitches best share the host's classes."""
    own, wanted = (np.sqrt(np.bincount(p % 12, minlength=12)) for p in (pitches, host_pitches))
    return max(range(-5, 7), key=lambda shift: np.roll(own, shift) @ wanted)
