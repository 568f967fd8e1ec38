"""A bar's notes as note values, rests, ties, triplets and beams. Times are in written ticks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from msim_gui.engine.counts import Mark
from msim_gui.engine.written import EIGHTH, QUARTER, cell_edges
from msim_gui.exhibits.notation.spelling import Pitch

WHOLE = 4 * QUARTER
_PLAIN = [2 * WHOLE >> halvings for halvings in range(9)]  # breve to 128th
_VALUES = {value: (value, 0) for value in _PLAIN} | {v * 3 // 2: (v, 1) for v in _PLAIN[:-1]}


@dataclass(frozen=True)
class Note:
    """It may start before its passage or end after it."""

    start: int
    end: int
    pitch: Pitch
    index: int  # into song.notes
    mark: Mark | None  # None for a note held over from before the passage
    degree: str
    octaves: int  # that it sounds above where it is drawn


@dataclass(frozen=True)
class Bar:
    start: int
    end: int
    origin: int  # where its beats are counted from; before `start` in a pickup
    metre: tuple[int, int]
    compound: bool
    cell: int  # the span that a triplet divides
    label: str

    @property
    def beat(self) -> int:
        return WHOLE // self.metre[1] * 3 if self.compound else max(WHOLE // self.metre[1], QUARTER)

    @property
    def pulses(self) -> list[int]:
        """The spans of the metre, from the strongest down."""
        beats = WHOLE * self.metre[0] / self.metre[1] / self.beat
        below = self.beat // (3 if self.compound else 2)
        half_bar = [2 * self.beat] if beats % 4 == 0 else []
        return [*half_bar, self.beat, *(value for value in _PLAIN if value <= below)]


@dataclass(frozen=True)
class Symbol:
    """One notehead or rest."""

    start: int
    end: int
    note: Note | None
    value: int  # of its undotted shape; 0 for a rest that fills the bar
    dots: int = 0
    triplet: int | None = None  # the start of its triplet
    beam: int | None = None  # the start of its beam
    accidental: int | None = None

    @property
    def tied_back(self) -> bool:
        return self.note is not None and self.note.start < self.start

    @property
    def tied_on(self) -> bool:
        return self.note is not None and self.note.end > self.end


def write_bar(bar: Bar, notes: Sequence[Note], sharps: int) -> list[Symbol]:
    """`notes` are those that sound in the bar, in order."""
    if not notes and bar.origin == bar.start:
        return [Symbol(bar.start, bar.end, None, 0)]
    stretches = list(_stretches(bar, notes))
    triplets = _triplets(bar, {start for start, _, _ in stretches})
    edges = sorted({edge for triplet in triplets for edge in triplet})
    symbols = []
    for start, end, note in stretches:
        for left, right in pairwise([start, *(e for e in edges if start < e < end), end]):
            triplet = next((first for first, last in triplets if first <= left < last), None)
            if triplet is None:
                lengths = _metrical(bar, left - bar.origin, right - bar.origin, note is None)
            else:
                lengths = _largest_first((right - left) * 3 // 2)
            for length in lengths:
                after = min(left + (length if triplet is None else length * 2 // 3), right)
                value, dots = _VALUES[length]
                symbols.append(Symbol(left, after, note, value, dots, triplet))
                left = after
    return _with_accidentals(_beamed(bar, symbols), sharps)


def _stretches(bar: Bar, notes: Sequence[Note]) -> Iterator[tuple[int, int, Note | None]]:
    now = bar.start
    for note in notes:
        if note.start > now:
            yield now, note.start, None
        start, now = max(note.start, bar.start), min(note.end, bar.end)
        yield start, now, note
    if now < bar.end:
        yield now, bar.end, None


def _triplets(bar: Bar, changes: set[int]) -> list[tuple[int, int]]:
    found: list[tuple[int, int]] = []
    for start, end in pairwise([*cell_edges(bar.start, bar.end, bar.origin, bar.cell), bar.end]):
        middle = (start + end) // 2
        halves = [(start, middle), (middle, end)] if middle in changes else [(start, end)]
        for left, right in halves:
            if any((tick - left) % 3 for tick in changes if left < tick < right):
                found.append((left, right))
        # Three notes across two cells are one slow triplet.
        before = start - bar.cell
        slow = {before + bar.cell * 2 // 3, start + bar.cell // 3}
        if (
            found[-2:] == [(before, start), (start, end)]
            and (before - bar.origin) % (2 * bar.cell) == 0
            and {tick for tick in changes if before < tick < end} == slow
        ):
            found[-2:] = [(before, end)]
    return found


def _largest_first(length: int) -> list[int]:
    lengths = []
    while length >= _PLAIN[-1]:
        lengths.append(max(value for value in _VALUES if value <= length))
        length -= lengths[-1]
    return lengths


def _metrical(bar: Bar, start: int, end: int, rest: bool) -> list[int]:
    """Lengths that do not hide the beat: the usual syncopations stay whole, others are tied."""
    length = end - start
    pulse = next((p for p in bar.pulses if start // p < (end - 1) // p), None)
    if pulse is None:
        return _largest_first(length)
    in_threes = bar.compound and pulse >= bar.beat
    if start % pulse == 0:
        whole = length % pulse == 0 or not (in_threes or (rest and length > QUARTER))
        cut = (end - 1) // pulse * pulse
    else:
        syncopated = start % (pulse // 2) == 0 and length in (pulse, pulse * 3 // 2)
        whole = syncopated and not rest and not in_threes
        cut = (start // pulse + 1) * pulse
    if whole and length in _VALUES:
        return [length]
    return _metrical(bar, start, cut, rest) + _metrical(bar, cut, end, rest)


def _beamed(bar: Bar, symbols: list[Symbol]) -> list[Symbol]:
    span = 3 * EIGHTH if bar.metre == (3, 8) else bar.beat
    pair = 2 * QUARTER
    eighths = [s.start - bar.origin for s in symbols if s.note and s.end - s.start == EIGHTH]

    def group(symbol: Symbol) -> object:
        if symbol.note is None or symbol.value >= QUARTER:
            return symbol
        place = symbol.start - bar.origin
        first = place // pair * pair
        if bar.metre == (4, 4) and all(t in eighths for t in range(first, first + pair, EIGHTH)):
            return first, symbol.triplet
        return (place // span * span if symbol.triplet is None else None), symbol.triplet

    beamed = []
    for _, members in groupby(symbols, group):
        run = list(members)
        beamed += [replace(s, beam=run[0].start) for s in run] if len(run) > 1 else run
    return beamed


def _with_accidentals(symbols: list[Symbol], sharps: int) -> list[Symbol]:
    in_force: dict[int, int] = {}
    written = []
    for symbol in symbols:
        if symbol.note and (not symbol.tied_back or symbol.start == 0):
            pitch = symbol.note.pitch
            step = pitch.step - 7 * symbol.note.octaves
            if pitch.alter != in_force.get(step, pitch.in_signature(sharps)):
                symbol = replace(symbol, accidental=pitch.alter)
            in_force[step] = pitch.alter
        written.append(symbol)
    return written
