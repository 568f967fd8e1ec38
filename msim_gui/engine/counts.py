"""Which notes of a match are shared, and the counts that follow. See docs/counts.md.

Notation, piano roll, shared-notes playback and the counts all take their marks from here.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from msim_gui.engine.identity import identical_notes
from msim_gui.engine.pairing import Notes, completed
from msim_gui.engine.result import Match
from msim_gui.engine.written import Line, written_line
from msim_gui.song.model import Song
from msim_gui.song.rendition import Arrangement, Passage, Rendition, arrange, passages_of

_STEP = 2  # semitones


class Mark(StrEnum):
    SHARED = "shared"
    NEAR = "near miss"
    DIFFERENT = "different"

    @property
    def meaning(self) -> str:
        return {
            Mark.SHARED: "same pitch and rhythm",
            Mark.NEAR: "same pitch only, or same rhythm a step apart",
            Mark.DIFFERENT: "any other note",
        }[self]


@dataclass(frozen=True, eq=False)
class Marking:
    """Two passages' lines and their aligned notes. A *place* is an index into a line."""

    line_a: Line
    line_b: Line
    places_a: range
    places_b: range
    pairs: np.ndarray  # [n, 2] places, rising on both sides
    semitones: np.ndarray  # between each pair in the common key, octaves ignored: 0 to 6
    same_rhythm: np.ndarray

    @property
    def same_pitch(self) -> np.ndarray:
        return self.semitones == 0

    @property
    def shared(self) -> np.ndarray:
        return self.same_pitch & self.same_rhythm

    @property
    def near(self) -> np.ndarray:
        return ~self.shared & (self.same_pitch | self.same_rhythm & (self.semitones <= _STEP))

    @cached_property
    def pair_marks(self) -> list[Mark]:
        return [
            Mark.SHARED if shared else Mark.NEAR if near else Mark.DIFFERENT
            for shared, near in zip(self.shared, self.near, strict=True)
        ]

    @cached_property
    def marks_a(self) -> dict[int, Mark]:
        """The mark of every compared note of A, by its index in `song.notes`."""
        return self._marks(self.line_a, self.places_a, self.pairs[:, 0])

    @cached_property
    def marks_b(self) -> dict[int, Mark]:
        return self._marks(self.line_b, self.places_b, self.pairs[:, 1])

    @property
    def shared_pairs(self) -> np.ndarray:
        """[n, 2] indices into A's and B's `notes`."""
        a, b = self.pairs[self.shared].T
        return np.column_stack([self.line_a.indices[a], self.line_b.indices[b]])

    def _marks(self, line: Line, places: range, paired: np.ndarray) -> dict[int, Mark]:
        marks = dict.fromkeys(line.indices[places].tolist(), Mark.DIFFERENT)
        return marks | dict(zip(line.indices[paired].tolist(), self.pair_marks, strict=True))


@dataclass(frozen=True)
class Counts:
    notes_a: int
    notes_b: int
    same_pitch: int
    same_rhythm: int
    both: int
    near: int
    longest_run: int  # of the same pitches, with no other note between them on either side
    longest_shared_run: int  # of the same pitches and rhythm
    identical: int  # the numerator of `identity`
    share_a: float  # of the song's bars
    share_b: float

    @property
    def identity(self) -> float:
        """Percent melodic identity, from 0 to 1."""
        return 2 * self.identical / max(self.notes_a + self.notes_b, 1)


_markings: WeakKeyDictionary[Match, Marking] = WeakKeyDictionary()


def mark_notes(a: Song, b: Song, match: Match) -> Marking:
    known = _markings.get(match)
    if known is None or known.line_a.song is not a or known.line_b.song is not b:
        known = _markings[match] = _marking(a, b, match)
    return known


def _marking(a: Song, b: Song, match: Match) -> Marking:
    line_a = written_line(a, match.part_a, match.note_pairs[:, 0])
    line_b = written_line(b, match.part_b, match.note_pairs[:, 1])
    places_a, places_b = line_a.within(match.bars_a), line_b.within(match.bars_b)
    found_a = _positions(line_a, places_a, match.note_pairs[:, 0])
    found_b = _positions(line_b, places_b, match.note_pairs[:, 1])
    pairs = [(-1, -1)]
    for i, j in zip(found_a, found_b, strict=True):
        if i > pairs[-1][0] and j > pairs[-1][1]:
            pairs.append((i, j))
    ours = _notes(line_a, match.bars_a, 0)
    theirs = _notes(line_b, match.bars_b, match.transposition)
    whole = completed(pairs[1:], ours, theirs, match.time_ratio)
    paired = np.array(whole, int).reshape(-1, 2) + np.array([places_a.start, places_b.start])
    here, there = paired.T

    interval = (line_b.pitches[there] - line_a.pitches[here] - match.transposition) % 12
    same_length = np.isclose(line_a.lengths[here] * match.time_ratio, line_b.lengths[there])
    same_gap = np.isclose(line_a.gaps[here] * match.time_ratio, line_b.gaps[there])
    semitones = np.minimum(interval, 12 - interval)
    return Marking(line_a, line_b, places_a, places_b, paired, semitones, same_length | same_gap)


def count_notes(a: Song, b: Song, match: Match) -> Counts:
    marking = mark_notes(a, b, match)
    return Counts(
        notes_a=len(marking.places_a),
        notes_b=len(marking.places_b),
        same_pitch=int(marking.same_pitch.sum()),
        same_rhythm=int(marking.same_rhythm.sum()),
        both=int(marking.shared.sum()),
        near=int(marking.near.sum()),
        longest_run=_longest_run(marking.pairs[marking.same_pitch]),
        longest_shared_run=_longest_run(marking.pairs[marking.shared]),
        identical=identical_notes(
            marking.line_a.pitches[marking.places_a],
            marking.line_b.pitches[marking.places_b] - match.transposition,
        ),
        share_a=len(match.bars_a) / a.bar_count,
        share_b=len(match.bars_b) / b.bar_count,
    )


def arrange_match(
    a: Song,
    b: Song,
    match: Match,
    rendition: Rendition | None = None,
    earlier: Sequence[tuple[Song, Match]] = (),
    names: tuple[str, str] = ("A", "B"),
) -> Arrangement:
    """The passages lined up. Each `earlier` match has A as its side A, and is named C, D..."""
    passages = [passages_of(a, b, match, names)[0], _counterpart(a, b, match, names[1])]
    passages += [_counterpart(a, *work, chr(ord("C") + i)) for i, work in enumerate(earlier)]
    return arrange(passages, rendition)


def _counterpart(a: Song, b: Song, match: Match, name: str) -> Passage:
    return passages_of(a, b, match, ("A", name), mark_notes(a, b, match).shared_pairs)[1]


def _positions(line: Line, places: range, indices: np.ndarray) -> list[int]:
    """Where notes of the song come in the passage, from 0; -1 for those outside it."""
    position = {index: n for n, index in enumerate(line.indices[places].tolist())}
    return [position.get(index, -1) for index in indices.tolist()]


def _notes(line: Line, bars: range, transposition: int) -> Notes:
    places = line.within(bars)
    onsets = line.onsets[places] - line.span(bars)[0]
    return Notes(line.pitches[places] - transposition, onsets, line.into_bar(places))


def _longest_run(pairs: np.ndarray) -> int:
    breaks = np.flatnonzero((np.diff(pairs, axis=0) != 1).any(axis=1)) + 1
    return int(np.diff([0, *breaks, len(pairs)]).max())
