"""What is to be engraved: one staff for each passage, on the beats of their arrangement."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise

from msim_gui.engine.counts import Mark, Marking, arrange_match, mark_notes
from msim_gui.engine.harmony import UNCLEAR, harmony_of, passage_key, symbol_in_key
from msim_gui.engine.lineup import Track, line_up
from msim_gui.engine.result import Match
from msim_gui.engine.written import EIGHTH, QUARTER, Line, is_compound, simplifications
from msim_gui.exhibits.notation.rhythm import Bar, Note, Symbol, write_bar
from msim_gui.exhibits.notation.spelling import (
    Clef,
    Pitch,
    choose_clef,
    degree,
    octave_shifts,
    spell,
)
from msim_gui.song.key import Key, key_of
from msim_gui.song.labels import bar_label
from msim_gui.song.model import Barring, Song
from msim_gui.song.rendition import Excerpt, Rendition

BLANKS = "Any grey blank is not a rest: it only keeps the later notes lined up."


@dataclass(frozen=True, eq=False)
class Staff:
    """Its ticks are written ones, from 0 at the passage's first barline."""

    excerpt: Excerpt
    line: Line
    notes: tuple[Note, ...]
    bars: tuple[Bar, ...]
    key: Key  # of the signature
    clef: Clef
    chords: tuple[tuple[int, str], ...]
    tick: Fraction  # in beats
    start: Fraction
    blanks: tuple[tuple[int, Fraction], ...]  # beats left empty just before a tick

    @property
    def side(self) -> str:
        return self.excerpt.passage.name

    @property
    def barred(self) -> bool:
        return self.excerpt.song.barring is not Barring.TIME_GRID

    @property
    def source(self) -> str:
        """Its bars and its part, in words."""
        return self.line.described(self.excerpt.bars)

    def beat(self, ticks: int) -> Fraction:
        return self.start + ticks * self.tick + self._waited(ticks)

    def beat_at(self, quarters: float) -> float:
        """The place of a time in the song."""
        played = float(self.excerpt.beats(quarters)) - self.excerpt.start
        return float(self.start + self._waited(played / self.tick + 1e-6)) + played

    def bars_between(self, start: Fraction, end: Fraction) -> Sequence[Bar]:
        first = bisect_right(self.bars, start, key=lambda bar: self.beat(bar.end))
        return self.bars[first : bisect_left(self.bars, end, key=lambda bar: self.beat(bar.start))]

    @cached_property
    def _totals(self) -> list[Fraction]:
        return list(accumulate((beats for _, beats in self.blanks), initial=Fraction(0)))

    def _waited(self, ticks: float) -> Fraction:
        return self._totals[bisect_right(self.blanks, ticks, key=lambda blank: blank[0])]

    def symbols(self, bar: Bar) -> list[Symbol]:
        first = bisect_right(self.notes, bar.start, key=lambda note: note.end)
        last = bisect_left(self.notes, bar.end, key=lambda note: note.start)
        return write_bar(bar, self.notes[first:last], self.key.sharps)


@dataclass(frozen=True, eq=False)
class Score:
    staves: tuple[Staff, ...]
    links: tuple[Mapping[int, tuple[int, Mark]], ...]
    """For each staff but the last: a note's counterpart on the next, by index in `song.notes`."""
    degrees: bool
    statement: str  # what the switches changed
    remarks: tuple[str, ...]  # what else a reader must know
    likeness_start: Fraction  # the model's first beat: a hand-picked passage may start long before

    @property
    def disclosure(self) -> str:
        return " ".join((self.statement, *self.remarks))


def aligned_score(
    a: Song,
    b: Song,
    match: Match,
    rendition: Rendition | None = None,
    *,
    earlier: Sequence[tuple[Song, Match]] = (),
    degrees: bool = False,
    chords: bool = False,
    names: tuple[str, str] = ("A", "B"),
) -> Score:
    """A above B, then each `earlier` work, whose match has A as its side A."""
    arrangement = arrange_match(a, b, match, rendition, earlier, names)
    markings = [mark_notes(a, song, its) for song, its in ((b, match), *earlier)]
    first, *others = line_up(arrangement.excerpts, markings)
    key = passage_key(a, match.bars_a)
    top = _staff(first, markings[0].marks_a, key, chords)
    pairs = [_alike(marking, markings[0].marks_a) for marking in markings]

    staves, tonics = [top], [key]
    for track, marking, alike in zip(others, markings, pairs, strict=True):
        excerpt = track.excerpt
        marks = dict.fromkeys(marking.marks_b, Mark.DIFFERENT) | dict(alike.values())
        above = excerpt.passage.transposition + excerpt.shift
        tonics.append(key_of(key.tonic + above, key.mode))
        signature = (
            key if arrangement.rendition.same_key else passage_key(excerpt.song, excerpt.bars)
        )
        staff = _staff(track, marks, signature, chords)
        staves.append(_agreeing(staff, tonics[-1], top, alike))

    links = [pairs[0]] + [
        {
            upper[index][0]: lower[index]
            for index in upper.keys() & lower.keys()
            if upper[index][1] is lower[index][1] is Mark.SHARED
        }
        for upper, lower in pairwise(pairs)
    ]
    remarks = _remarks(staves, tonics if degrees else None, chords)
    aligned = set(match.note_pairs[:, 0].tolist())
    start = next((top.beat(note.start) for note in top.notes if note.index in aligned), Fraction(0))
    statement = arrangement.statement(heard=False)
    return Score(tuple(staves), tuple(links), degrees, statement, remarks, start)


def _alike(marking: Marking, shown: Mapping[int, Mark]) -> dict[int, tuple[int, Mark]]:
    """For each shown note of A that is shared or a near miss: its counterpart and their mark."""
    ours = marking.line_a.indices[marking.pairs[:, 0]].tolist()
    theirs = marking.line_b.indices[marking.pairs[:, 1]].tolist()
    return {
        index: (other, mark)
        for index, other, mark in zip(ours, theirs, marking.pair_marks, strict=True)
        if mark is not Mark.DIFFERENT and index in shown
    }


def _staff(track: Track, marks: Mapping[int, Mark], key: Key, chords: bool) -> Staff:
    excerpt, line = track.excerpt, track.line
    ratio = Fraction(excerpt.passage.time_ratio).limit_denominator(12)
    rewritten = excerpt.rendition.same_tempo and ratio in (Fraction(1, 2), 2)
    scale = 1 / float(ratio) if rewritten else 1.0
    origin = line.span(excerpt.bars)[0]

    def written(ticks: float) -> int:
        return round((ticks - origin) * scale)

    places = line.within(excerpt.bars)
    if places.start and line.ends[places.start - 1] > origin:
        places = range(places.start - 1, places.stop)
    pitches = spell((line.pitches[places] + excerpt.shift).tolist(), key)
    clef = choose_clef(pitches)
    moved = octave_shifts(pitches, clef)
    columns = (column[places].tolist() for column in (line.onsets, line.ends, line.indices))
    notes = tuple(
        Note(
            written(start),
            written(end),
            pitch,
            index,
            marks.get(index),
            degree(pitch, key),
            octaves,
        )
        for pitch, octaves, start, end, index in zip(pitches, moved, *columns, strict=True)
    )

    bars = []
    for bar in excerpt.bars:
        _, _, beats, unit = excerpt.song.bars[bar].tolist()
        compound = is_compound(beats, unit)
        start, end = map(written, line.barlines[bar : bar + 2].tolist())
        cell = round((EIGHTH if compound else QUARTER) * scale)
        metre, label = _metre(beats, unit, scale), bar_label(excerpt.song, bar)
        if end > start:
            bars.append(
                Bar(start, end, written(line.bar_origin(bar)), metre, compound, cell, label)
            )

    harmony = harmony_of(excerpt.song, excerpt.bars) if chords else None
    symbols = tuple(
        (max(written(chord.onset * QUARTER), 0), symbol_in_key(chord, excerpt.shift, key))
        for chord in (harmony.chords if harmony else ())
    )
    tick = Fraction(1, QUARTER) / (1 if rewritten else ratio)
    blanks = tuple((written(at), Fraction(beats)) for at, beats in sorted(track.blanks.items()))
    opening = Fraction(track.start).limit_denominator(QUARTER)
    return Staff(excerpt, line, notes, tuple(bars), key, clef, symbols, tick, opening, blanks)


def _metre(beats: int, unit: int, scale: float) -> tuple[int, int]:
    if (beats, scale) == (4, 0.5) or (scale == 2 and (beats == 2 or unit == 1)):
        return round(beats * scale), unit
    return beats, round(unit / scale)


def _agreeing(staff: Staff, tonic: Key, top: Staff, alike: Mapping[int, tuple[int, Mark]]) -> Staff:
    """The same note is given the same degree as on the top staff, and in one key the same name."""
    above = staff.excerpt.passage.transposition + staff.excerpt.shift
    models = {alike[note.index][0]: note for note in top.notes if note.index in alike}
    in_tonic = spell([note.pitch.midi for note in staff.notes], tonic)
    notes = []
    for note, counted in zip(staff.notes, in_tonic, strict=True):
        model, pitch = models.get(note.index), note.pitch
        if model and (pitch.midi - model.pitch.midi - above) % 12 == 0:
            if above % 12 == 0 and staff.key.sharps == top.key.sharps:
                pitch = Pitch(pitch.midi, model.pitch.fifths)
            notes.append(replace(note, pitch=pitch, degree=model.degree))
        else:
            notes.append(replace(note, degree=degree(counted, tonic)))
    return replace(staff, notes=tuple(notes))


def _remarks(staves: list[Staff], tonics: list[Key] | None, chords: bool) -> tuple[str, ...]:
    top, *others = staves
    remarks = []
    for staff in others:
        if (ratio := staff.tick * QUARTER) != 1:
            longer = f"{ratio.denominator} of {staff.side} to {ratio.numerator} of {top.side}"
            remarks.append(f"Quarter notes are lined up {longer}.")
    for staff in others[1:]:
        remarks.append(
            f"{staff.side} is marked against {top.side}; its lines join notes that all three share."
        )
    for staff in staves:
        remarks += simplifications(staff.side, staff.line, staff.excerpt.bars)
    if tonics:
        names = [key.name.split()[0] for key in tonics]
        each = " and ".join(f"{name} in {s.side}" for name, s in zip(names, staves, strict=True))
        remarks.append(
            f"Scale degrees count from the note {names[0] if len(set(names)) == 1 else each}."
        )
    if chords and (sides := [s.side for s in staves if not s.chords]):
        remarks.append(f"No chords were found in {' or '.join(sides)}.")
    if sides := [s.side for s in staves if s.chords and not s.excerpt.song.chords]:
        remarks.append(f"The chords of {' and '.join(sides)} are estimated from the notes.")
        if any(text == UNCLEAR for staff in staves for _, text in staff.chords):
            remarks.append("A dash marks where too little sounds to name one.")
    if any(staff.blanks for staff in staves):
        remarks.append(BLANKS)
    return tuple(remarks)
