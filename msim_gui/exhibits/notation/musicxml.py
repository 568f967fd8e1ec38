"""A score as MusicXML, for editing in a notation program.

Those programs give all staves the same bars. So the lower staves are written in the top staff's
bars and note values, with their own bar numbers as text where those bars begin.
"""

from dataclasses import replace
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from msim_gui import __version__
from msim_gui.engine.counts import Mark
from msim_gui.engine.written import QUARTER
from msim_gui.exhibits.figure import printable
from msim_gui.exhibits.notation.marks import COLOURS
from msim_gui.exhibits.notation.rhythm import WHOLE, Bar, Symbol
from msim_gui.exhibits.notation.score import BLANKS, Score, Staff

_TYPES = ("breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th")
_ACCIDENTALS = ("flat-flat", "flat", "natural", "sharp", "double-sharp")
_SIGNS = {Mark.SHARED: "=", Mark.NEAR: "≈", Mark.DIFFERENT: "×"}


def musicxml_bytes(score: Score) -> bytes:
    score = _in_real_time(score)
    bars = _common_bars(score)
    root = Element("score-partwise", version="4.0")
    titles = (f"{s.side}: {s.excerpt.song.title}, {s.source}" for s in score.staves)
    _add(root, "movement-title", " / ".join(titles))
    _add(_add(_add(root, "identification"), "encoding"), "software", f"msim {__version__}")
    _add(_add(root, "credit", page="1"), "credit-words", _disclosure(score, bars), valign="bottom")
    parts = _add(root, "part-list")
    for number, staff in enumerate(score.staves, 1):
        entry = _add(parts, "score-part", id=f"P{number}")
        _add(entry, "part-name", f"{staff.side}: {staff.excerpt.song.title}")
        _add(entry, "part-abbreviation", staff.side)
        _write_part(_add(root, "part", id=f"P{number}"), score, staff, bars)
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True))


def _add(parent: Element, tag: str, text: object = None, **attributes: str) -> Element:
    child = SubElement(parent, tag, attributes)
    child.text = None if text is None else printable(str(text))
    return child


def _in_real_time(score: Score) -> Score:
    """Without blanks, which a notation program would play as rests."""
    staves = tuple(
        replace(staff, blanks=(), start=Fraction(staff.excerpt.start)) for staff in score.staves
    )
    return replace(score, staves=staves, remarks=tuple(r for r in score.remarks if r != BLANKS))


def _ticks(staff: Staff, ticks: int) -> int:
    """A staff's time on the common axis, at a value that can be written."""
    exact = staff.beat(ticks) * QUARTER
    return int(exact) if exact % 6 == 0 or exact % 4 == 0 else round(exact / 12) * 12


def _common_bars(score: Score) -> list[Bar]:
    """The top staff's bars, with more before and after them where another staff goes further."""
    top = score.staves[0]
    shift = _ticks(top, 0)
    bars = [
        replace(bar, start=bar.start + shift, end=bar.end + shift, origin=bar.origin + shift)
        for bar in top.bars
    ]
    end = max(_ticks(staff, staff.bars[-1].end) for staff in score.staves)
    while bars[0].start > 0:
        after = bars[0].start
        origin = after - WHOLE * bars[0].metre[0] // bars[0].metre[1]
        bars.insert(0, replace(bars[0], start=max(origin, 0), end=after, origin=origin, label=""))
    while (start := bars[-1].end) < end:
        full = WHOLE * bars[-1].metre[0] // bars[-1].metre[1]
        bars.append(replace(bars[-1], start=start, end=start + full, origin=start, label=""))
    return bars


def _disclosure(score: Score, bars: list[Bar]) -> str:
    sentences = [score.disclosure]
    barlines = {0, *(bar.end for bar in bars)}
    for staff in score.staves[1:]:
        rebarred = any(_ticks(staff, bar.start) not in barlines for bar in staff.bars)
        if rebarred or staff.tick != Fraction(1, QUARTER) or staff.bars[0].metre != bars[0].metre:
            sentences.append(
                f"{staff.side} is written in the bars and note values of {score.staves[0].side}; "
                "its own bars are numbered above it."
            )
    sentences += [f"{sign} {mark}: {mark.meaning}." for mark, sign in _SIGNS.items()]
    return " ".join(sentences)


def _write_part(part: Element, score: Score, own: Staff, bars: list[Bar]) -> None:
    last = own.bars[-1].end
    moved = (
        replace(note, start=_ticks(own, max(note.start, 0)), end=_ticks(own, min(note.end, last)))
        for note in own.notes
    )
    staff = replace(own, notes=tuple(note for note in moved if note.end > note.start))
    texts = [(_ticks(own, bar.start), f"[{bar.label}]") for bar in own.bars]
    texts = sorted(texts + [(_ticks(own, ticks), text) for ticks, text in own.chords], reverse=True)
    metre = None
    for number, bar in enumerate(bars, 1):
        # Printed numbers are the texts: the two songs' differ, and a measure has only one.
        measure = _add(part, "measure", number=str(number), implicit="yes")
        if bar.metre != metre:
            _write_attributes(_add(measure, "attributes"), staff, bar, opening=metre is None)
            metre = bar.metre
        symbols = staff.symbols(bar)
        for place, symbol in enumerate(symbols):
            while texts and texts[-1][0] < symbol.end:
                ticks, text = texts.pop()
                direction = _add(measure, "direction", placement="above")
                _add(_add(direction, "direction-type"), "words", text)
                if ticks > symbol.start:
                    _add(direction, "offset", ticks - symbol.start)
            before = symbols[place - 1] if place else None
            after = symbols[place + 1] if place + 1 < len(symbols) else None
            _write_note(_add(measure, "note"), symbol, before, after, score.degrees)


def _write_attributes(attributes: Element, staff: Staff, bar: Bar, opening: bool) -> None:
    if opening:
        _add(attributes, "divisions", QUARTER)
        _add(_add(attributes, "key"), "fifths", staff.key.sharps)
    time = _add(attributes, "time")
    _add(time, "beats", bar.metre[0])
    _add(time, "beat-type", bar.metre[1])
    if opening:
        clef = _add(attributes, "clef")
        _add(clef, "sign", staff.clef.sign)
        _add(clef, "line", staff.clef.line)
        _add(clef, "clef-octave-change", staff.clef.octaves)


def _write_note(
    element: Element, symbol: Symbol, before: Symbol | None, after: Symbol | None, degrees: bool
) -> None:
    note = symbol.note
    if note is None:
        _add(element, "rest", measure="no" if symbol.value else "yes")
    else:
        pitch = _add(element, "pitch")
        _add(pitch, "step", note.pitch.letter)
        _add(pitch, "alter", note.pitch.alter)
        _add(pitch, "octave", note.pitch.octave)
    _add(element, "duration", symbol.end - symbol.start)
    ties = ["stop"] * symbol.tied_back + ["start"] * symbol.tied_on
    for tie in ties:
        _add(element, "tie", type=tie)
    if symbol.value:
        _add(element, "type", _TYPES[(2 * WHOLE // symbol.value).bit_length() - 1])
    if symbol.dots:
        _add(element, "dot")
    if symbol.accidental is not None:
        _add(element, "accidental", _ACCIDENTALS[symbol.accidental + 2])
    tuplets = []
    if symbol.triplet is not None:
        ratio = _add(element, "time-modification")
        _add(ratio, "actual-notes", 3)
        _add(ratio, "normal-notes", 2)
        ends = (("start", before), ("stop", after))
        tuplets = [kind for kind, other in ends if not other or other.triplet != symbol.triplet]
    if ties or tuplets:
        notations = _add(element, "notations")
        for tag, kinds in (("tied", ties), ("tuplet", tuplets)):
            for kind in kinds:
                _add(notations, tag, type=kind)
    if note and note.mark and not symbol.tied_back:
        if note.mark is not Mark.DIFFERENT:
            element.set("color", COLOURS[note.mark].name().upper())
        for verse, text in enumerate([_SIGNS[note.mark]] + [note.degree] * degrees, 1):
            _add(_add(element, "lyric", number=str(verse)), "text", text)
