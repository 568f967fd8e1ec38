"""One system of a score as MEI, for verovio.

MEI's measures cut through every staff, but here each song keeps its own barlines and note values.
So a measure is only a container: barlines are written inside each staff, and every symbol is given
the ratio that makes it last as many beats of the arrangement as it should.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise

from msim_gui.engine.written import QUARTER
from msim_gui.exhibits.notation.rhythm import WHOLE, Bar, Symbol
from msim_gui.exhibits.notation.score import Score, Staff

_ACCIDENTALS = {-2: "ff", -1: "f", 0: "n", 1: "s", 2: "x"}


@dataclass(frozen=True)
class Item:
    """A symbol in its place in a system."""

    id: str
    staff: int
    bar: Bar
    symbol: Symbol
    beat: Fraction


def system_items(score: Score, start: Fraction, end: Fraction) -> list[list[Item]]:
    """For each staff, the symbols that start between two beats."""
    return [
        [
            Item(f"s{number}-{symbol.start}", number, bar, symbol, beat)
            for bar in staff.bars_between(start, end)
            for symbol in staff.symbols(bar)
            if start <= (beat := staff.beat(symbol.start)) < end
        ]
        for number, staff in enumerate(score.staves)
    ]


def system_mei(score: Score, items: Sequence[list[Item]], start: Fraction, end: Fraction) -> str:
    metres = [_metre_changes(staff, start, end) for staff in score.staves]
    # Verovio places a time signature properly only at the start of a measure.
    cuts = sorted({start, end, *(beat for changes in metres for beat in changes)})
    measures = []
    for left, right in pairwise(cuts):
        staves = "".join(
            f'<staff n="{number + 1}"><layer n="1">{metres[number].get(left, "")}'
            f"{_layer(staff, [i for i in items[number] if left <= i.beat < right], left, right)}"
            "</layer></staff>"
            for number, staff in enumerate(score.staves)
        )
        ties = "".join(
            f'<tie xml:id="{item.id}-tie" startid="#{item.id}" endid="#{after.id}"/>'
            for own in items
            for item, after in pairwise(own)
            if item.symbol.tied_on and left <= item.beat < right
        )
        measures.append(f'<measure right="invis" metcon="false">{staves}{ties}</measure>')
    return (
        '<mei xmlns="http://www.music-encoding.org/ns/mei" meiversion="5.0"><meiHead/>'
        "<music><body><mdiv><score><scoreDef><staffGrp>"
        f"{''.join(_staff_definition(n + 1, staff) for n, staff in enumerate(score.staves))}"
        f"</staffGrp></scoreDef><section>{''.join(measures)}</section></score></mdiv></body>"
        "</music></mei>"
    )


def _staff_definition(number: int, staff: Staff) -> str:
    clef, sharps = staff.clef, staff.key.sharps
    place = "above" if clef.octaves > 0 else "below"
    moved = f' clef.dis="8" clef.dis.place="{place}"' if clef.octaves else ""
    signature = f"{abs(sharps)}{'s' if sharps > 0 else 'f'}" if sharps else "0"
    return (
        f'<staffDef n="{number}" lines="5" clef.shape="{clef.sign}" clef.line="{clef.line}"'
        f'{moved} keysig="{signature}"/>'
    )


def _metre_changes(staff: Staff, start: Fraction, end: Fraction) -> dict[Fraction, str]:
    changes = {}
    before = staff.bars_between(start - staff.tick, start)
    metre = before[-1].metre if before else None
    for bar in staff.bars_between(start, end) if staff.barred else ():
        if bar.metre != metre:
            metre = bar.metre
            changes[staff.beat(bar.start)] = f'<meterSig count="{metre[0]}" unit="{metre[1]}"/>'
    return changes


def _layer(staff: Staff, items: list[Item], start: Fraction, end: Fraction) -> str:
    barline = "<barLine/>" if staff.barred else '<barLine form="dotted"/>'
    now, written = start, []
    if start < staff.start <= end:
        now, written = staff.start, [_space(staff.start - start), barline]
    for bar in staff.bars_between(start, end):
        own = [item for item in items if item.bar is bar]
        closes = staff.beat(bar.end)
        # A note still sounding from the last measure is only given room.
        written.append(_space((own[0].beat if own else min(closes, end)) - now))
        written += [_group(staff, run, end) for run in _runs(own, "triplet")]
        now = min(closes, end)
        if closes <= end:
            written.append(barline)
    return "".join(written) + _space(end - now)


def _runs(items: Iterable[Item], field: str) -> list[list[Item]]:
    return [list(run) for _, run in groupby(items, lambda item: getattr(item.symbol, field))]


def _group(staff: Staff, items: list[Item], end: Fraction) -> str:
    """One triplet, or a run of symbols outside any, with its beams."""
    parts = []
    for run in _runs(items, "beam"):
        inner = "".join(_symbol(i, min(staff.beat(i.symbol.end), end) - i.beat) for i in run)
        beamed = run[0].symbol.beam is not None and len(run) > 1
        parts.append(f"<beam>{inner}</beam>" if beamed else inner)
    if items[0].symbol.triplet is None:
        return "".join(parts)
    bracket = "false" if len(parts) == 1 and beamed else "true"
    return f'<tuplet num="3" numbase="2" bracket.visible="{bracket}">{"".join(parts)}</tuplet>'


def _ratio(beats: Fraction, written: Fraction) -> str:
    ratio = beats / written
    return "" if ratio == 1 else f' num="{ratio.denominator}" numbase="{ratio.numerator}"'


def _space(beats: Fraction) -> str:
    return f'<space dur="4"{_ratio(beats, Fraction(1))}/>' if beats > 0 else ""


def _symbol(item: Item, beats: Fraction) -> str:
    symbol = item.symbol
    value = symbol.value or WHOLE
    ticks = symbol.end - symbol.start if symbol.value else WHOLE
    duration = (
        f'xml:id="{item.id}" dur="{WHOLE // value or "breve"}"'
        + ' dots="1"' * symbol.dots
        + _ratio(beats, Fraction(ticks, QUARTER))
    )
    if symbol.note is None:
        return f"<rest {duration}/>"
    pitch = symbol.note.pitch
    accidental = "" if symbol.accidental is None else f' accid="{_ACCIDENTALS[symbol.accidental]}"'
    octave = pitch.octave - symbol.note.octaves
    return f'<note {duration} pname="{pitch.letter.lower()}" oct="{octave}"{accidental}/>'
