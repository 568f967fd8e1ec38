"""Passages lined up as the user picked them, where that shows more than the model's alignment."""

from dataclasses import replace

import numpy as np

from msim_gui.engine.counts import mark_notes
from msim_gui.engine.result import Match
from msim_gui.song.model import Song

_CLEAR_LEAD = 3  # that the model needs, to set the passages in another key or note values


def fuller_alignment(a: Song, b: Song, match: Match) -> Match:
    """`match`, or its bars from barline to barline, which is a match without `note_pairs`.

    A model looks for the most unusual stretch, and may shift one passage by bars for a few notes.
    Each way is worth its same-pitch notes, and shared notes count twice. The score stays.
    """
    own = mark_notes(a, b, match)
    picked = replace(match, note_pairs=match.note_pairs[:0], time_ratio=1.0)
    plain = mark_notes(a, b, picked)
    here, there = plain.pairs.T
    above = plain.line_b.pitches[there] - plain.line_a.pitches[here]
    worth = np.bincount(above % 12, 1 + plain.same_rhythm, minlength=12)
    disagrees = match.time_ratio != 1 or match.transposition % 12 != worth.argmax()
    lead = own.same_pitch.sum() + own.shared.sum() - worth.max()
    if not worth.any() or lead >= _CLEAR_LEAD * disagrees:
        return match
    agreeing = np.sort(above[above % 12 == worth.argmax()])
    return replace(picked, transposition=int(agreeing[len(agreeing) // 2]))
