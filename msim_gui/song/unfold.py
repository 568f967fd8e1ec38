"""From the page to what is heard: repeats played out, ties joined, bars labelled."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from msim_gui.song import limits
from msim_gui.song.bars import COMMON_TIME, Metre, bar_length, lay_bars, make_clock
from msim_gui.song.model import BAR, NOTE, ChordSymbol
from msim_gui.song.reading import FilePart, Reading, counted
from msim_gui.song.repeats import playing_order
from msim_gui.song.text import one_line
from msim_gui.song.written import MICROTONE, UNREADABLE, WrittenBar, WrittenScore

_LOST_ACCIDENTAL = "Gave {count} at the end of a tie the accidental of its start."
_VELOCITY = 80
_SLACK = 0.03  # quarters that a bar may be out by, from the rounding of tuplets
_LONGEST_TIE = 4  # quarters between the end of a note and the one that it is tied to
_GRID = 2**8 * 3**2 * 5 * 7 * 11 * 13  # Sums of tuplets round to the same number on this grid.


def unfold(score: WrittenScore) -> Reading:
    bars = score.bars or [WrittenBar()]
    metres = _metres(bars)
    lengths = [
        full if not bar.length or abs(bar.length - full) < _SLACK else max(bar.length, _SLACK)
        for bar, full in zip(bars, map(bar_length, metres), strict=True)
    ]
    order = score.order or _order(score, bars)
    limits.BARS.check(len(order))
    limits.NOTES.check(sum(len(bars[index].notes) for index in order))
    limits.SIGNS.check(sum(len(bars[index].chords) + len(bars[index].tempos) for index in order))
    limits.QUARTERS.check(sum(lengths[index] for index in order))
    starts = _exact(np.cumsum([0, *(lengths[index] for index in order)]))
    if len(bars) == 1 and lengths[0] > bar_length(metres[0]):
        score.warn("The music has no barlines, so it was cut into bars of its metre.")
        barlines, labels = lay_bars([(0, metres[0])], starts[-1])
    else:
        barlines, labels = _label_bars(score, bars, metres, lengths, order, starts)
    played = [(start, bars[index]) for start, index in zip(starts.tolist(), order, strict=False)]
    notes, parts = _without_silent_parts(_notes(score, played, barlines[-1]), score.parts)
    return Reading(
        notes=notes,
        parts=parts,
        barlines=barlines,
        bars=labels,
        clock=make_clock(_tempos(bars, lengths, order, starts)),
        notated=True,
        title=one_line(score.title),
        composer=one_line(score.composer),
        year=score.year,
        chords=_chords(played),
        tunes=score.tunes,
        warnings=[text.replace("{count}", counted(n, "note")) for text, n in score.repairs.items()],
    )


def _exact(quarters: np.ndarray) -> np.ndarray:
    return np.round(quarters * _GRID) / _GRID


def _order(score: WrittenScore, bars: list[WrittenBar]) -> list[int]:
    order, warning = playing_order(bars)
    if warning:
        score.warn(warning)
    return order


def _metres(bars: list[WrittenBar]) -> list[Metre]:
    """Each bar's metre. With no time signature, the commonest length of bar stands in."""
    usual = max(Counter(bar.length for bar in bars).items(), key=lambda item: item[::-1])[0]
    metre = COMMON_TIME
    if len(bars) > 1 and 1 <= usual <= 16 and usual % 0.5 == 0:
        metre = (int(usual * 2), 8) if usual % 1 else (int(usual), 4)
    metres = []
    for bar in bars:
        metre = bar.metre or metre
        metres.append(metre)
    return metres


def _label_bars(
    score: WrittenScore,
    bars: list[WrittenBar],
    metres: list[Metre],
    lengths: list[float],
    order: list[int],
    starts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Barlines and BAR rows. The halves of a bar that a repeat sign splits are one bar."""
    full = list(map(bar_length, metres))
    pickup = len(bars) > 1 and lengths[0] < full[0]
    numbers = _numbers(bars, pickup, lengths, full)
    if pickup and numbers[0] == 1:
        score.warn("This score counts its pickup as bar 1, and its numbers were kept.")
    kept: list[int] = []
    for place, index in enumerate(order):
        uncounted = numbers[index] == (numbers[index - 1] if index else 0) or (pickup and not index)
        if kept and uncounted and (place > 1 or not pickup):
            together = starts[place + 1] - starts[kept[-1]]
            if abs(together - full[order[kept[-1]]]) < _SLACK:
                continue
        kept.append(place)
    written = [order[place] for place in kept]
    totals, passes = Counter(written), Counter[int]()
    labels = np.zeros(len(kept), BAR)
    for row, index in enumerate(written):
        passes[index] += 1
        labels[row] = (numbers[index], passes[index] * (totals[index] > 1), *metres[index])
    end = max(starts[-1], starts[kept[-1]] + full[written[-1]])
    return np.append(starts[kept], end), labels


def _numbers(
    bars: list[WrittenBar], pickup: bool, lengths: list[float], full: list[float]
) -> list[int]:
    """The printed numbers. A file that has none is counted as an engraver would count it."""
    stated = [bar.number for bar in bars]
    if len(set(stated[1:]) - {None}) < min(2, len(bars) - 1):
        stated = [None] * len(bars)
    first = stated[0]
    following = stated[1] if len(stated) > 1 else None
    if first is None or (pickup and first == following):
        first = max(following - 1, 0) if following is not None else int(not pickup)
    numbers = [first]
    second_half = pickup
    for index, number in enumerate(stated[1:], 1):
        together = lengths[index - 1] + lengths[index]
        second_half = not second_half and abs(together - full[index - 1]) < _SLACK
        if number is None:
            next_stated = stated[index + 1] if index + 1 < len(stated) else None
            number = numbers[-1] + (not second_half and next_stated != numbers[-1] + 1)
        numbers.append(number)
    return numbers


def _notes(score: WrittenScore, played: list[tuple[float, WrittenBar]], end: float) -> np.ndarray:
    rows: list[list[float]] = []  # pitch, onset, end, part
    tied: dict[int, list[list[float]]] = defaultdict(list)  # open ties by pitch
    for start, bar in played:
        # A note that a tie leads into claims it before another voice on the same pitch can.
        for note in sorted(bar.notes, key=lambda note: (note.offset, not note.tied_back)):
            onset = start + note.offset
            if not (0 <= note.pitch <= 127 and note.duration > 1 / _GRID and start <= onset < end):
                score.warn(UNREADABLE)
                continue
            pitch = int(note.pitch + 0.5)
            if pitch != note.pitch:
                score.warn(MICROTONE)
            row = _tie_into(tied[pitch], onset, note.part, note.tied_back) if tied[pitch] else None
            may_have_slipped = row is None and note.tied_back and not note.offset
            if may_have_slipped and (row := _tie_beside(tied, pitch, onset, note.part)):
                score.warn(_LOST_ACCIDENTAL)
                pitch = int(row[0])
            if row is None:
                rows.append(row := [pitch, onset, 0, note.part])
            row[2] = min(onset + note.duration, end)
            if note.tied_on:
                tied[pitch] = [*tied[pitch][-15:], row]
    pitches, onsets, ends, parts = np.array(rows, float).reshape(-1, 4).T
    notes = np.empty(len(rows), NOTE)
    notes["pitch"], notes["part"], notes["velocity"] = pitches, parts, _VELOCITY
    notes["onset"], notes["duration"] = _exact(onsets), np.maximum(_exact(ends - onsets), 1 / _GRID)
    return notes


def _tie_into(
    open_ties: list[list[float]], onset: float, part: int, tied_back: bool
) -> list[float] | None:
    """Take the note that ends where this one starts.

    A tie that is marked at both ends may also cross staves, or a gap, as from a spread chord.
    """
    open_ties[:] = [row for row in open_ties if row[2] > onset - _LONGEST_TIE]
    meeting = [row for row in open_ties if abs(row[2] - onset) < _SLACK]
    found = [row for row in meeting if row[3] == part]
    if tied_back:
        found += meeting + [row for row in open_ties[::-1] if row[3] == part and row[2] < onset]
    taken = found[0] if found else None
    open_ties[:] = [row for row in open_ties if row is not taken]
    return taken


def _tie_beside(
    tied: dict[int, list[list[float]]], pitch: int, onset: float, part: int
) -> list[float] | None:
    """A tie carries an accidental over the barline, where encoders forget to repeat it."""
    above, below = tied[pitch + 1], tied[pitch - 1]
    return _tie_into(above, onset, part, False) or _tie_into(below, onset, part, False)


def _without_silent_parts(
    notes: np.ndarray, parts: list[FilePart]
) -> tuple[np.ndarray, tuple[FilePart, ...]]:
    used, notes["part"] = np.unique(notes["part"], return_inverse=True)
    return notes, tuple(replace(parts[index], name=one_line(parts[index].name)) for index in used)


def _tempos(
    bars: list[WrittenBar], lengths: list[float], order: list[int], starts: np.ndarray
) -> list[tuple[float, float]]:
    """A repeat goes back to the tempo that held where it lands."""
    marks = [
        {max(at, 0): tempo for at, tempo in sorted(bar.tempos.items()) if 5 <= tempo <= 2000}
        for bar in bars
    ]
    opening = [120.0]
    for tempos in marks:
        opening.append([opening[-1], *tempos.values()][-1])
    changes: list[tuple[float, float]] = []
    for start, index in zip(starts.tolist(), order, strict=False):
        for at, tempo in ({0.0: opening[index]} | marks[index]).items():
            if at < lengths[index] - _SLACK and (not changes or changes[-1][1] != 60 / tempo):
                changes.append((round(start + at, 6), 60 / tempo))
    return changes


def _chords(played: list[tuple[float, WrittenBar]]) -> tuple[ChordSymbol, ...]:
    """Of several symbols at one time, the top staff's."""
    found: dict[float, ChordSymbol] = {}
    for start, bar in played:
        for chord in bar.chords:
            onset = round(start + min(max(0.0, chord.onset), bar.length or 4.0), 6)
            found.setdefault(onset, replace(chord, onset=onset))
    return tuple(found[onset] for onset in sorted(found))
