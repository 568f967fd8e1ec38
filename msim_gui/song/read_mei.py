"""MEI's common Western notation, versions 3 to 5. Each movement is a tune."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from xml.etree.ElementTree import Element

from music21 import key
from music21.mei import base as mei

from msim_gui.errors import SongError
from msim_gui.song import limits
from msim_gui.song.bars import COMMON_TIME, Metre, bar_length
from msim_gui.song.reading import FilePart, Reading
from msim_gui.song.symbols import program_named, typed_chord
from msim_gui.song.text import decode_text
from msim_gui.song.unfold import unfold
from msim_gui.song.written import (
    GRACE,
    UNREADABLE,
    UNUSED_ORDER,
    WrittenBar,
    WrittenNote,
    WrittenScore,
    chosen_tune,
    ending_numbers,
    read_metre,
)
from msim_gui.song.xml_tree import parse_xml, text_of

_ID = "{http://www.w3.org/XML/1998/namespace}id"
_EVENTS = ("note", "chord", "rest", "space")
# Of an editor's alternatives, the preferred reading; failing that, the first.
_PREFERRED = ("lem", "corr", "reg", "expan", "add")
_NOT_FOLLOWED = ("beatRpt", "halfmRpt", "mRpt2", "multiRpt")


@dataclass
class _Staff:
    part: int
    key: dict[str, float]
    shift: int = 0
    accidentals: dict[str, float] = field(default_factory=dict)  # in this bar, by pitch name
    held: dict[str, float] = field(default_factory=dict)  # of notes that are tied over
    length: str = "4"  # A note without a length has that of the one before.


def tune_titles(data: bytes) -> tuple[str, ...]:
    return _movements(_tree(data))[1]


def read_mei(data: bytes, tune: int | None = None) -> Reading:
    root = _tree(data)
    movements, titles = _movements(root)
    score = WrittenScore()
    index = chosen_tune(titles, tune, score)
    limits.BARS.check(sum(1 for _ in movements[index].iter("measure")))
    work = text_of(root.find(".//titleStmt/title"))
    score.title = ": ".join(filter(None, [work, titles[index] if len(titles) > 1 else ""]))
    credits = (".//meiHead//composer", ".//meiHead//persName[@role='composer']")
    score.composer = next(filter(None, (text_of(root.find(path)) for path in credits)), "")
    reader = _MeiReader(score, movements[index])
    reader.walk(movements[index], frozenset())
    # A converter from MusicXML only guesses an expansion from the repeat signs, often wrongly.
    if "from MusicXML" not in text_of(root.find("meiHead/encodingDesc")):
        reader.expand(movements[index])
    return unfold(score)


def _tree(data: bytes) -> Element:
    text = decode_text(data)
    limits.NOTES.check(text.count("<note "))
    if text.count("<score") - text.count("<scoreDef") <= 1:
        limits.BARS.check(text.count("<measure"))
    return parse_xml(text)


def _movements(root: Element) -> tuple[list[Element], tuple[str, ...]]:
    divisions = [d for d in root.iterfind(".//music//mdiv") if d.find("score") is not None]
    if not divisions:
        raise SongError("this MEI file holds no score (separate parts are not supported)")
    titles = (d.get("label") or f"Movement {n}" for n, d in enumerate(divisions, 1))
    return [division.findall("score")[0] for division in divisions], tuple(titles)


def _children(parent: Element) -> Iterator[Element]:
    """An element's children, seen through editorial markup."""
    for child in parent:
        if child.tag in ("app", "choice", "subst"):
            chosen = [c for c in child if c.tag in _PREFERRED] or list(child)
            yield from _children(chosen[0]) if chosen else ()
        elif child.tag in ("supplied", "unclear", "sic", "orig", "damage", *_PREFERRED):
            yield from _children(child)
        elif child.tag != "del":
            yield child


class _MeiReader:
    def __init__(self, score: WrittenScore, movement: Element) -> None:
        self.score = score
        self.staves: dict[str, _Staff] = {}
        self.key: dict[str, float] = {}
        self.metre: Metre | None = None
        self.tempo = 0.0
        self.opens_repeat = False
        self.steps = 0
        self.at = 0.0
        self.span_ratio = 1.0
        self.bars_of: dict[Element | None, range] = {}  # sections and endings
        self.by_id = {e.get(_ID): e for e in movement.iter() if e.get(_ID)}
        self.tie_starts = {_target(tie, "startid") for tie in movement.iter("tie")} - {""}
        self.tie_ends = {_target(tie, "endid") for tie in movement.iter("tie")} - {""}
        spans = [span for span in movement.iter("tupletSpan") if span.get("endid")]
        self.span_starts = {_target(span, "startid"): _ratio(span) for span in spans}
        self.span_ends = {_target(span, "endid") for span in spans}
        for tag in _NOT_FOLLOWED:
            if movement.find(f".//{tag}") is not None:
                score.warn(f"MEI's <{tag}> is not supported: what it repeats was left out.")
        if movement.find(".//octave") is not None and movement.find(".//*[@oct.ges]") is None:
            score.warn("The file gives no sounding octaves under its 8va lines: read as written.")

    def walk(self, parent: Element, endings: frozenset[int]) -> None:
        first = len(self.score.bars)
        for child in _children(parent):
            if child.tag == "measure":
                self._measure(child, endings)
            elif child.tag == "ending":
                self.walk(child, ending_numbers(child.get("label") or child.get("n", "")))
            else:
                if child.tag in ("scoreDef", "staffDef"):
                    self._definition(child)
                self.walk(child, endings)
        self.bars_of[parent] = range(first, len(self.score.bars))

    def expand(self, movement: Element) -> None:
        """An <expansion> lists sections in playing order, and overrules repeat signs."""
        expansion = movement.find(".//expansion")
        if expansion is None:
            return
        names = expansion.get("plist", "").split()
        spans = [self.bars_of.get(self.by_id.get(name.lstrip("#")), range(0)) for name in names]
        bars = self.score.bars
        before = range(min((span.start for span in spans), default=0))
        after = range(max((span.stop for span in spans), default=0), len(bars))
        if any(bars[index].repeat_times for index in (*before, *after)):
            self.score.warn(UNUSED_ORDER)
        else:
            self.score.play([before, *spans, after])

    def _staff(self, number: str) -> _Staff:
        if number not in self.staves:
            self.staves[number] = _Staff(self.score.add_part(FilePart("")), self.key)
        return self.staves[number]

    def _definition(self, element: Element) -> None:
        def setting(child: str, name: str, *attributes: str) -> str:
            inner = element.find(child)
            values = [None if inner is None else inner.get(name), *map(element.get, attributes)]
            return next(filter(None, values), "")

        count, unit, symbol = (
            setting("meterSig", n, f"meter.{n}") for n in ("count", "unit", "sym")
        )
        named = {"common": COMMON_TIME, "cut": (2, 2)}.get(symbol)
        self.metre = read_metre(count, unit) or named or self.metre
        self.tempo = _tempo(element) or self.tempo
        signature = _key(setting("keySig", "sig", "keysig", "key.sig"))
        if element.tag == "scoreDef":
            if signature is not None:
                self.key = signature
                for staff in self.staves.values():
                    staff.key = signature
            return
        staff = self._staff(element.get("n", "1"))
        staff.key = staff.key if signature is None else signature
        staff.shift = int(element.get("trans.semi", staff.shift))
        part = self.score.parts[staff.part]
        name = text_of(element.find("label")) or element.get("label", part.name)
        stated = setting("instrDef", "midi.instrnum")
        program = (
            min(int(stated), 127) if stated.isdecimal() else part.program or program_named(name)
        )
        self.score.parts[staff.part] = replace(part, name=name, program=program)

    def _measure(self, measure: Element, endings: frozenset[int]) -> None:
        index = len(self.score.bars)
        bar = self.score.bar(index)
        number = re.match(r"\d{1,6}", measure.get("n", ""))
        bar.number, bar.endings = int(number[0]) if number else None, endings
        left, right = measure.get("left"), measure.get("right")
        bar.repeat_start = self.opens_repeat or left in ("rptstart", "rptboth")
        self.opens_repeat = right in ("rptstart", "rptboth")
        bar.repeat_times = 2 * (right in ("rptend", "rptboth"))
        if left in ("rptend", "rptboth") and index:
            self.score.bars[index - 1].repeat_times = 2
        onsets: dict[str, float] = {}
        children = list(_children(self._original(measure)))
        for place, element in enumerate(c for c in children if c.tag == "staff"):
            staff = self._staff(element.get("n", str(place + 1)))
            staff.accidentals.clear()
            for layer in _children(self._original(element)):
                self.at, self.span_ratio = 0.0, 1.0
                before = len(bar.notes)
                self._events(layer, staff, 1.0, onsets)
                if self.metre and len(bar.notes) == before:  # A whole rest fills any silent bar.
                    self.at = min(self.at, bar_length(self.metre))
                bar.length = max(bar.length, self.at)
        bar.metre = self.metre
        if self.tempo:
            bar.tempos[0.0], self.tempo = self.tempo, 0.0
        for control in children:
            if control.tag in ("harm", "tempo", "dir", "repeatMark"):
                self._control(control, bar, onsets)
        rest = measure.find(".//multiRest")
        for extra in range(1, int(rest.get("num", 1)) if rest is not None else 0):
            self.score.bar(index + extra).endings = endings

    def _control(self, control: Element, bar: WrittenBar, onsets: dict[str, float]) -> None:
        beat = float(control.get("tstamp", 1)) - 1
        at = onsets.get(_target(control, "startid"), beat * 4 / (self.metre or COMMON_TIME)[1])
        at = min(max(0.0, at), 1020.0)
        if control.tag == "harm":
            if chord := typed_chord(text_of(control)):
                bar.chords.append(replace(chord, onset=at))
        else:
            bar.read_words(text_of(control))
            bar.read_words(control.get("func", ""))
            if tempo := _tempo(control):
                bar.tempos[at] = tempo

    def _original(self, element: Element) -> Element:
        return element if len(element) else self.by_id.get(_target(element, "copyof"), element)

    def _events(
        self, parent: Element, staff: _Staff, ratio: float, onsets: dict[str, float]
    ) -> None:
        for element in map(self._original, _children(self._original(parent))):
            self.steps += 1
            limits.SIGNS.check(self.steps)
            if element.tag == "graceGrp" or element.get("grace"):
                self.score.warn(GRACE, sum(1 for _ in element.iter("note")))
            elif element.tag in _EVENTS:
                onsets[element.get(_ID, "#")] = self.at
                self._event(element, staff, ratio)
            elif element.tag == "mRpt" and len(self.score.bars) > 1:
                before, bar = self.score.bars[-2:]
                repeated = [note for note in before.notes if note.part == staff.part]
                self.steps += len(repeated)
                bar.notes += repeated
                self.at = before.length
            elif element.tag == "keySig":
                staff.key = _key(element.get("sig", "")) or {}
            else:
                # Each note of a fingered tremolo is written with the length of the whole.
                inner = {"tuplet": _ratio(element), "fTrem": 0.5}.get(element.tag, 1)
                self._events(element, staff, ratio * inner, onsets)

    def _event(self, element: Element, staff: _Staff, ratio: float) -> None:
        members = [c for c in _children(element) if c.tag == "note"]
        notes = [element] if element.tag == "note" else members
        names = {e.get(_ID, "#") for e in (element, *members)}
        timed = next((e for e in (element, *members) if e.get("dur")), element)
        staff.length = timed.get("dur", staff.length)
        for name in names & self.span_starts.keys():
            self.span_ratio = self.span_starts[name] if ratio == 1 else 1
        dots = int(timed.get("dots", len(timed.findall("dot"))))
        length = _length(staff.length, dots) * ratio * self.span_ratio
        if names & self.span_ends:
            self.span_ratio = 1
        for note in notes:
            self._note(note, element, staff, length)
        self.at += length

    def _note(self, note: Element, chord: Element, staff: _Staff, length: float) -> None:
        letter, octave = note.get("pname", ""), note.get("oct.ges") or note.get("oct", "")
        signs = [e.get(n) for n in ("accid.ges", "accid") for e in (note, *note.findall("accid"))]
        sign = next(filter(None, signs), None)
        natural, altered = _pitch(letter, octave, None), _pitch(letter, octave, sign)
        if natural is None or altered is None:
            self.score.warn(UNREADABLE)
            return
        tie = note.get("tie", chord.get("tie", ""))
        names = {note.get(_ID), chord.get(_ID)}
        tied_on = "i" in tie or "m" in tie or bool(names & self.tie_starts)
        tied_back = "t" in tie or "m" in tie or bool(names & self.tie_ends)
        name = letter + octave
        # Encoders often leave the key signature and earlier accidentals to be understood.
        alter = staff.accidentals.get(name, staff.key.get(letter.upper(), 0))
        alter = altered - natural if sign else staff.held.get(name, alter) if tied_back else alter
        if any(signs[len(signs) // 2 :]):
            staff.accidentals[name] = alter
        if tied_on:
            staff.held[name] = alter
        if note.find("verse") is not None or note.find("syl") is not None:
            self.score.parts[staff.part] = replace(self.score.parts[staff.part], sung=True)
        sounding = natural + alter + staff.shift
        self.score.bars[-1].notes.append(
            WrittenNote(self.at, length, sounding, staff.part, tied_on, tied_back)
        )


def _target(element: Element, attribute: str) -> str:
    return element.get(attribute, "").lstrip("#")


def _ratio(tuplet: Element) -> float:
    return (
        int(tuplet.get("numbase", 2)) / int(tuplet.get("num", 3) or 3)
        if "tuplet" in tuplet.tag
        else 1
    )


def _tempo(element: Element) -> float:
    beat = _length(element.get("mm.unit", "4"), int(element.get("mm.dots", 0)))
    return float(element.get("midi.bpm", 0)) or float(element.get("mm", 0)) * beat


def _key(signature: str) -> dict[str, float] | None:
    found = re.fullmatch(r"(\d)([sf]?)", signature)
    if not found:
        return None
    sharps = int(found[1]) * (-1 if found[2] == "f" else 1)
    return {pitch.step: pitch.alter for pitch in key.KeySignature(sharps).alteredPitches}


@lru_cache(64)
def _length(written: str, dots: int) -> float:
    return float(mei.restFromElement(Element("rest", dur=written, dots=str(dots))).quarterLength)


@lru_cache(1024)
def _pitch(letter: str, octave: str, sign: str | None) -> float | None:
    if not re.fullmatch(r"[a-g]\d", letter + octave):
        return None
    accidental = {"accid": sign} if sign else {}
    try:
        return mei.noteFromElement(Element("note", accidental, pname=letter, oct=octave)).pitch.ps
    except Exception:  # music21 raises many kinds; the caller counts the note as unreadable
        return None
