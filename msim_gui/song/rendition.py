"""Passages as they are shown and played: lined up, normalised, and with every change disclosed.

An arrangement has one time axis, in *beats*: quarter notes of its first passage, from 0 where the
earliest passage starts. The first passage sets the key and the tempo; the others are brought to it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import fmod
from typing import Protocol

import numpy as np

from msim_gui.errors import MsimError
from msim_gui.song import edit
from msim_gui.song.model import Song

SLOWEST, FASTEST = 0.25, 2.0
ON_THE_BAR = 2.1  # the vote of notes at one place in their bars, against 1 for any other pair
_PIANO = 0
_EVEN_VELOCITY = 80
_EPSILON = 1e-6


@dataclass(frozen=True)
class Rendition:
    """The user's switches. `speed`, `shared_only` and `solo` change only what is heard."""

    same_key: bool = False
    same_tempo: bool = False
    neutral_instrument: bool = False
    speed: float = 1.0
    shared_only: bool = False
    solo: bool = False  # play the matched parts without their accompaniment

    def __post_init__(self) -> None:
        if not SLOWEST <= self.speed <= FASTEST:
            raise MsimError(f"The speed must be from {SLOWEST:g} to {FASTEST:g}.")

    def statement(self, excerpts: Sequence["Excerpt"], *, heard: bool = True) -> str:
        """What was changed, in plain sentences. Not `heard`: only what shows in a figure."""
        first, *others = excerpts
        changes = []
        if self.same_key:
            changes += [_key_change(first, other) for other in others]
        if self.same_tempo:
            changes += [_tempo_change(first, other) for other in others]
        if self.neutral_instrument:
            changes.append("Every part is given to one piano sound, evenly, without drums.")
        if heard and self.shared_only and others:
            changes.append("Only the shared notes are played.")
        elif heard and self.solo and any(e.passage.part is not None for e in excerpts):
            changes.append("Only the matched parts are played.")
        if heard and self.speed != 1:
            changes.append(f"Played at {self.speed:.0%} of the speed.")
        return " ".join(changes) or "Key, tempo and instruments are unaltered."


@dataclass(frozen=True, eq=False)
class Passage:
    """Bars of a song, and how they stand to the first passage of an arrangement."""

    song: Song
    bars: range
    name: str = "A"  # as the statement calls it: "A", "B", "the earlier work"
    part: int | None = None  # the matched part
    transposition: int = 0  # semitones above the first passage
    time_ratio: float = 1.0  # note values over the first passage's
    note_pairs: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.int32))
    """Aligned notes: indices into the first passage's `song.notes` and into this one's."""
    shared: np.ndarray | None = None  # the pairs that count as shared; None is all of one pitch


class Alignment(Protocol):
    """What is read from the engine's Match."""

    @property
    def bars_a(self) -> range: ...
    @property
    def bars_b(self) -> range: ...
    @property
    def part_a(self) -> int | None: ...
    @property
    def part_b(self) -> int | None: ...
    @property
    def transposition(self) -> int: ...
    @property
    def time_ratio(self) -> float: ...
    @property
    def note_pairs(self) -> np.ndarray: ...


@dataclass(frozen=True, eq=False)
class Excerpt:
    """One passage in its place in an arrangement."""

    passage: Passage
    rendition: Rendition
    start: float  # the beat of its first barline
    shift: int  # semitones added to its pitches
    indices: np.ndarray  # its notes' places in `song.notes`, rising; held-over notes included
    shared: np.ndarray  # bool for each note
    leader: "Excerpt | None"  # the first excerpt; None in the first itself

    @property
    def song(self) -> Song:
        return self.passage.song

    @property
    def bars(self) -> range:
        return self.passage.bars

    @property
    def end(self) -> float:
        return float(self.barlines[-1])

    @cached_property
    def barlines(self) -> np.ndarray:
        return self.beats(self.song.barlines[self.bars.start : self.bars.stop + 1])

    @cached_property
    def notes(self) -> np.ndarray:
        """NOTE rows for `indices`: pitches shifted, times in beats, cut at the outer barlines."""
        notes = self._shifted.notes.copy()
        notes["onset"] = self.start + notes["onset"] / self.passage.time_ratio
        notes["duration"] /= self.passage.time_ratio
        return notes

    def beats(self, quarters: float | np.ndarray) -> np.ndarray:
        """Times of the song as beats of the arrangement."""
        return self.start + (np.asarray(quarters) - self._origin) / self.passage.time_ratio

    def quarters(self, beats: float | np.ndarray) -> np.ndarray:
        """Beats of the arrangement as times of the song."""
        return self._origin + (np.asarray(beats) - self.start) * self.passage.time_ratio

    @cached_property
    def clock(self) -> np.ndarray:
        """Rows of (beats, seconds) as played. Excerpts in one tempo share their seconds."""
        timer = self.leader if self.leader and self.rendition.same_tempo else self
        changes = timer.beats(timer.song.clock[:, 0])
        inside = (changes > self.start + _EPSILON) & (changes < self.end - _EPSILON)
        beats = np.concatenate([[self.start], changes[inside], [self.end]])
        seconds = timer.song.seconds(timer.quarters(beats))
        seconds -= timer.song.seconds(float(timer.quarters(0.0)))
        return np.column_stack([beats, seconds / self.rendition.speed])

    @cached_property
    def heard(self) -> Song:
        """What is played, with every switch applied, as a Song that starts at quarter 0."""
        song, rendition = self._shifted, self.rendition
        notes, drums, parts = song.notes.copy(), song.drums, song.parts
        if rendition.shared_only:
            notes, drums = notes[self.shared], drums[:0]
        elif rendition.solo and self.passage.part is not None:
            notes, drums = notes[notes["part"] == self.passage.part], drums[:0]
        if rendition.neutral_instrument:
            notes["velocity"], drums = _EVEN_VELOCITY, drums[:0]
            parts = tuple(replace(part, program=_PIANO) for part in parts)
        clock = (self.clock - self.clock[0]) * [self.passage.time_ratio, 1]
        return replace(song, notes=edit.in_order(notes), drums=drums, parts=parts, clock=clock)

    @property
    def _origin(self) -> float:
        return float(self.song.barlines[self.bars.start])

    @cached_property
    def _shifted(self) -> Song:
        """The bars alone, with the notes held over into them, in the order of `indices`."""
        notes = self.song.notes[self.indices]
        start, end = self.song.span_quarters(self.bars)
        ends = np.minimum(notes["onset"] + notes["duration"], end) - start
        notes["onset"] = np.maximum(notes["onset"] - start, 0)
        notes["duration"] = ends - notes["onset"]
        return edit.transposed(replace(edit.excerpt(self.song, self.bars), notes=notes), self.shift)


@dataclass(frozen=True, eq=False)
class Arrangement:
    excerpts: tuple[Excerpt, ...]
    rendition: Rendition

    @property
    def length(self) -> float:
        """In beats."""
        return max(excerpt.end for excerpt in self.excerpts)

    def statement(self, *, heard: bool = True) -> str:
        return self.rendition.statement(self.excerpts, heard=heard)

    def in_step(self) -> "Arrangement":
        """The same passages in one tempo, as they must be to sound together."""
        passages = [excerpt.passage for excerpt in self.excerpts]
        return arrange(passages, replace(self.rendition, same_tempo=True))


def passages_of(
    a: Song,
    b: Song,
    match: Alignment,
    names: tuple[str, str] = ("A", "B"),
    shared: np.ndarray | None = None,
) -> tuple[Passage, Passage]:
    relation = (match.transposition, match.time_ratio, match.note_pairs, shared)
    return (
        Passage(a, match.bars_a, names[0], match.part_a),
        Passage(b, match.bars_b, names[1], match.part_b, *relation),
    )


def arrange(passages: Sequence[Passage], rendition: Rendition | None = None) -> Arrangement:
    """Line up one or more passages so that as many aligned notes as possible coincide."""
    rendition = rendition or Rendition()
    first = passages[0]
    if len(passages) == 1:
        rendition = replace(rendition, shared_only=False)
    indices = [_sounding(p.song.notes, *p.song.span_quarters(p.bars)) for p in passages]
    pairs = [
        p.note_pairs[np.isin(p.note_pairs[:, 0], indices[0]) & np.isin(p.note_pairs[:, 1], own)]
        for p, own in zip(passages, indices, strict=True)
    ]
    alike = [_alike(first, p, own) for p, own in zip(passages, pairs, strict=True)]
    starts = np.array([_offset(first, p, own) for p, own in zip(passages, alike, strict=True)])
    starts -= starts.min()

    common = [own if p.shared is None else p.shared for p, own in zip(passages, alike, strict=True)]
    shared = np.isin(indices[0], np.concatenate(common)[:, 0])
    leader = Excerpt(first, rendition, float(starts[0]), 0, indices[0], shared, None)
    excerpts = [leader]
    for i, passage in enumerate(passages[1:], 1):
        shift = _key_shift(passage, indices[i]) if rendition.same_key else 0
        shared = np.isin(indices[i], common[i][:, 1])
        excerpts.append(
            Excerpt(passage, rendition, float(starts[i]), shift, indices[i], shared, leader)
        )
    return Arrangement(tuple(excerpts), rendition)


def _sounding(notes: np.ndarray, start: float, end: float) -> np.ndarray:
    onsets = notes["onset"]
    begun = onsets >= start - _EPSILON
    held = onsets + notes["duration"] > start + _EPSILON
    return np.flatnonzero((begun | held) & (onsets < end - _EPSILON))


def _alike(first: Passage, other: Passage, pairs: np.ndarray) -> np.ndarray:
    interval = other.song.notes["pitch"][pairs[:, 1]] - first.song.notes["pitch"][pairs[:, 0]]
    return pairs[(interval - other.transposition) % 12 == 0]


def _offset(first: Passage, other: Passage, pairs: np.ndarray) -> float:
    """Beats from the first passage's opening barline to the other's."""
    if not len(pairs):
        return 0.0
    here = first.song.notes["onset"][pairs[:, 0]] - first.song.barlines[first.bars.start]
    there = other.song.notes["onset"][pairs[:, 1]] - other.song.barlines[other.bars.start]
    # Played notes stray from the beat, so they vote for the nearest sixteenth.
    offsets, votes = np.unique(
        np.round((here - there / other.time_ratio) * 4) / 4, return_counts=True
    )
    ours, theirs = (p.song.barlines[p.bars] - p.song.barlines[p.bars[0]] for p in (first, other))
    on_the_bar = np.isin(offsets, ours) | np.isin(offsets, -theirs / other.time_ratio)
    worth = votes * np.where(on_the_bar, ON_THE_BAR, 1)
    best = offsets[worth == worth.max()]
    return float(best[np.abs(best).argmin()])


def _key_shift(passage: Passage, indices: np.ndarray) -> int:
    """A line alone moves to the same octave too; moving a whole band so far would spoil it."""
    notes = passage.song.notes[indices]
    alone = len(np.unique(notes["part"])) <= 1
    return -passage.transposition if alone else -int(fmod(passage.transposition, 12))


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _key_change(first: Excerpt, other: Excerpt) -> str:
    name, target = other.passage.name, first.passage.name
    if not other.shift:
        return _sentence(f"{name} needs no transposing to match {target}")
    size = f"{abs(other.shift)} semitone{'s' if abs(other.shift) > 1 else ''}"
    direction = "up" if other.shift > 0 else "down"
    return _sentence(f"{name} is transposed {direction} {size} to match {target}")


def _tempo_change(first: Excerpt, other: Excerpt) -> str:
    start, end = other.song.span_seconds(other.bars)
    played = (other.clock[-1, 1] - other.clock[0, 1]) * other.rendition.speed
    ratio = other.passage.time_ratio
    values = {1.0: "", 2.0: "halved", 0.5: "doubled"}.get(ratio, f"divided by {ratio:g}")
    return _sentence(
        f"{other.passage.name} is set to the tempo of {first.passage.name}"
        f"{f' with its note values {values}' if values else ''}"
        f" ({(end - start) / played:.0%} of its own speed)"
    )
