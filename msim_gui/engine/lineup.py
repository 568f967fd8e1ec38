"""Passages lined up on the page, where one may wait for another.

Played together, passages keep one offset throughout. But where one holds a note longer or has an
extra bar, every later note would stand apart from its counterpart. On the page the other leaves a
blank there instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from msim_gui.engine.counts import Marking
from msim_gui.engine.written import QUARTER, Line
from msim_gui.song.rendition import Excerpt

_BLANK_COST = 2.5  # a blank must bring more notes than this together
_MOST_OFFSETS = 64
_SIXTEENTH = 0.25  # beats


@dataclass
class Track:
    """Where a passage's ticks fall, in beats of the page."""

    line: Line
    excerpt: Excerpt
    start: float
    blanks: dict[int, float] = field(default_factory=dict)  # beats left just before a tick

    def beats(self, ticks: np.ndarray) -> np.ndarray:
        places = sorted(self.blanks)
        waited = np.cumsum([0, *(self.blanks[place] for place in places)])
        played = self.excerpt.beats(ticks / QUARTER) - self.excerpt.start
        return self.start + played + waited[np.searchsorted(places, ticks, side="right")]

    def ticks(self, beats: np.ndarray) -> np.ndarray:
        """NaN in a blank, and outside the passage."""
        first, last = self.line.span(self.excerpt.bars)
        edges = np.array([first, *sorted(self.blanks), last])
        starts = self.beats(edges[:-1])
        piece = np.searchsorted(starts, beats + 1e-6, side="right") - 1
        per_beat = QUARTER * self.excerpt.passage.time_ratio
        ticks = edges[piece] + (beats - starts[piece]) * per_beat
        return np.where((piece >= 0) & (ticks < edges[piece + 1] - 1e-3), ticks, np.nan)

    def wait(self, after: int, tick: int, beats: float) -> None:
        """Leave a blank between two notes: at the last barline there, or before the second."""
        barline = self.line.barlines[np.searchsorted(self.line.barlines, tick, side="right") - 1]
        place = int(barline if barline > after else tick)
        self.blanks[place] = self.blanks.get(place, 0) + beats


def line_up(excerpts: Sequence[Excerpt], markings: Sequence[Marking]) -> list[Track]:
    """A track for each excerpt. Each marking is of the first passage against one of the others."""
    top = Track(markings[0].line_a, excerpts[0], excerpts[0].start)
    tracks = [top]
    for excerpt, marking in zip(excerpts[1:], markings, strict=True):
        track = Track(marking.line_b, excerpt, excerpt.start + top.start - top.excerpt.start)
        here, there = marking.pairs[marking.shared | marking.near].T
        ours, theirs = marking.line_a.onsets[here], marking.line_b.onsets[there]
        first, last = top.line.span(top.excerpt.bars)
        shown = (ours >= first) & (ours < last)
        ours, theirs = ours[shown], theirs[shown]
        offsets = _steady(top.beats(ours), track.beats(theirs))
        changes = np.flatnonzero(np.diff(offsets)) + 1
        # Sound is lined up by the played notes, which can lie a sixteenth from the written ones.
        if len(offsets) and (len(changes) or top.blanks or abs(offsets[0]) <= _SIXTEENTH):
            track.start += offsets[0]
        for i in changes.tolist():
            lead = float(offsets[i] - offsets[i - 1])
            if lead > 0:
                track.wait(theirs[i - 1], theirs[i], lead)
                continue
            moment = top.beats(ours[i : i + 1])
            for other in tracks[1:]:
                if not np.isnan(tick := other.ticks(moment)[0]):
                    _wait_at_next_note(other, tick, -lead)
            top.wait(ours[i - 1], ours[i], -lead)
        tracks.append(track)
    earliest = min(track.start for track in tracks)
    for track in tracks:
        track.start -= earliest
    return tracks


def _wait_at_next_note(track: Track, tick: float, beats: float) -> None:
    onsets = track.line.onsets[track.line.within(track.excerpt.bars)]
    if 0 < (place := int(np.searchsorted(onsets, tick - 1e-3))) < len(onsets):
        track.wait(onsets[place - 1], onsets[place], beats)


def _steady(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """The offsets, to a sixteenth, with as few changes as are worth a blank (Viterbi's path)."""
    offsets = ours - theirs
    if not len(offsets):
        return offsets
    # A blank reads best after a long note or a rest.
    gaps = np.maximum(np.diff(ours, prepend=ours[0]), np.diff(theirs, prepend=theirs[0]))
    prices = _BLANK_COST + 0.4 - 0.2 * np.minimum(gaps, 4)
    values, counts = np.unique(np.round(offsets * 4) / 4, return_counts=True)
    values = values[np.argsort(-counts, kind="stable")[:_MOST_OFFSETS]]
    costs = np.zeros(len(values))
    came_from = []
    for misfit, price in zip(np.minimum(np.abs(offsets[:, None] - values), 1), prices, strict=True):
        best = costs.argmin()
        stays = costs <= costs[best] + price
        came_from.append(np.where(stays, np.arange(len(values)), best))
        costs = np.minimum(costs, costs[best] + price) + misfit
    path = [costs.argmin()]
    for choices in came_from[:0:-1]:
        path.append(choices[path[-1]])
    return values[path[::-1]]
