"""MusicXML, plain or compressed."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache, lru_cache
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from music21 import duration
from music21.musicxml.xmlToM21 import MeasureParser

from msim_gui.song.bars import Metre, bar_length
from msim_gui.song.edit import transposed_chord
from msim_gui.song.model import ChordSymbol
from msim_gui.song.musicxml_file import musicxml_tree
from msim_gui.song.reading import FilePart, Reading
from msim_gui.song.symbols import UNKNOWN_CHORD, chord_symbol, program_named
from msim_gui.song.unfold import unfold
from msim_gui.song.written import (
    CUE,
    GRACE,
    UNREADABLE,
    WrittenBar,
    WrittenNote,
    WrittenScore,
    ending_numbers,
    read_metre,
)
from msim_gui.song.xml_tree import text_of

_SNARE = 38
_ACCIDENTALS = {"sharp": "1", "flat": "-1"}  # for files that print one but give no <alter>
_JUMPS = ("segno", "coda", "tocoda", "fine", "dacapo", "dalsegno")


def read_musicxml(data: bytes, tune: int | None = None) -> Reading:
    root = musicxml_tree(data)
    titles = [text_of(root.find(path)) for path in ("work/work-title", "movement-title")]
    score = WrittenScore(
        title=": ".join(dict.fromkeys(t for t in titles if t and not _is_placeholder(t))),
        composer=text_of(root.find("identification/creator[@type='composer']")),
    )
    if _is_placeholder(score.composer):
        score.composer = ""
    listed = root.findall("part-list/score-part")
    by_id = {entry.get("id"): entry for entry in listed}
    for place, part in enumerate(root.findall("part")):
        unlisted = listed[place] if place < len(listed) else Element("score-part")
        _PartReader(score, by_id.get(part.get("id"), unlisted)).read(part)
    return unfold(score)


def _is_placeholder(text: str) -> bool:
    """What notation programs write when the user gave no title or composer."""
    pattern = r"untitled( score)?|title|music21( fragment)?|composer( / arranger)?|.*\.(mxl|xml)"
    return bool(re.fullmatch(pattern, text[:200], re.IGNORECASE))


class _PartReader:
    """Writes one <part> into the score: a part for each staff, and one for unpitched notes."""

    def __init__(self, score: WrittenScore, entry: Element) -> None:
        self.score = score
        self.entry = entry
        self.drum_keys = {
            midi.get("id"): int(_number(midi.findtext("midi-unpitched"), _SNARE + 1)) - 1
            for midi in entry.findall("midi-instrument")
        }
        self.divisions = 1.0
        self.metre: Metre | None = None
        self.shifts: dict[str | None, float] = {}  # by staff; None holds for all
        self.bracket: frozenset[int] = frozenset()
        self.staves: dict[str, int] = {}
        self.syllables: Counter[int] = Counter()
        self.struck: Counter[int] = Counter()
        self.several_staves = False
        self.opens_repeat = -1  # the bar after a sign that stands at the end of a bar
        self.at = self.chord_at = 0.0

    def read(self, part: Element) -> None:
        staves = max((_number(e.text, 1) for e in part.iterfind("*/attributes/staves")), default=1)
        self.several_staves = staves > 1
        for staff in range(1, int(min(staves, 16)) + 1):
            self._part(str(staff))
        for index, measure in enumerate(part.iterfind("measure")):
            self._measure(measure, index)
        for index, count in self.syllables.items():
            if count > self.struck[index] / 3:
                self.score.parts[index] = replace(self.score.parts[index], sung=True)

    def _part(self, staff: str) -> int:
        if staff not in self.staves:
            instrument = text_of(self.entry.find("score-instrument/instrument-name"))
            name = text_of(self.entry.find("part-name")) or instrument
            stated = int(_number(self.entry.findtext("midi-instrument/midi-program"), 0))
            program = stated - 1 if 1 <= stated <= 128 else program_named(instrument or name)
            if self.several_staves and staff != "drums":
                name = f"{name}, staff {staff}" if name else f"Staff {staff}"
            drums = staff == "drums"
            part = FilePart(name, 0 if drums else program, 9 if drums else 0, drums)
            self.staves[staff] = self.score.add_part(part)
        return self.staves[staff]

    def _measure(self, measure: Element, index: int) -> None:
        bar = self.score.bar(index)
        number = re.match(r"\s*(\d{1,6})", measure.get("number", ""))
        if number and bar.number is None and measure.get("implicit") != "yes":
            bar.number = int(number[1])
        bar.repeat_start |= self.opens_repeat == index
        bar.endings = bar.endings or self.bracket
        self.at = self.chord_at = reach = 0.0
        for element in measure:
            match element.tag:
                case "note":
                    self._note(element, bar)
                case "backup":
                    self.at = max(self.at - self._quarters(element, "duration"), 0)
                case "forward":
                    self.at += self._quarters(element, "duration")
                case "attributes":
                    self._attributes(element, bar)
                case "direction" | "sound":
                    self._direction(element, bar)
                case "harmony":
                    self._harmony(element, bar)
                case "barline":
                    self._barline(element, index)
            reach = max(reach, self.at)
        # Programs write a whole rest, or one for each voice, in a silent bar of any metre.
        silent = measure.find("note/pitch") is None and measure.find("note/unpitched") is None
        if self.metre and reach > (full := bar_length(self.metre)):
            # They also pad a bar of tuplets with a short rest too many.
            ends = (note.offset + note.duration for note in bar.notes)
            padded = reach < full + 0.5 and max(ends, default=0) < full + 1e-6
            reach = full if silent or padded else reach
        bar.length = max(bar.length, reach)

    def _quarters(self, element: Element, child: str) -> float:
        quarters = _number(element.findtext(child), 0) / self.divisions
        # Programs with too few divisions round their triplets.
        triplets = round(quarters * 12)
        near = triplets % 3 and abs(quarters - triplets / 12) < min(0.7 / self.divisions, 0.004)
        return triplets / 12 if near else quarters

    def _note(self, note: Element, bar: WrittenBar) -> None:
        pitch, unpitched = note.find("pitch"), note.find("unpitched")
        if note.find("grace") is not None:
            self.score.warn(GRACE)
            return
        length = max(self._quarters(note, "duration"), 0)
        if note.find("chord") is None:
            self.chord_at = self.at
            self.at += length
        if note.find("cue") is not None and pitch is not None:
            self.score.warn(CUE)
            return
        if pitch is not None:
            staff = note.findtext("staff", "1").strip()
            alter = pitch.findtext("alter") or _ACCIDENTALS.get(note.findtext("accidental", ""), "")
            written = _pitch(pitch.findtext("step", ""), alter, pitch.findtext("octave", ""))
            if written is None:
                self.score.warn(UNREADABLE)
                return
            sounding = written + self.shifts.get(staff, self.shifts.get(None, 0))
        elif unpitched is not None:
            played_on = note.find("instrument")
            default = next(iter(self.drum_keys.values()), _SNARE)
            staff = "drums"
            sounding = (
                default if played_on is None else self.drum_keys.get(played_on.get("id"), default)
            )
        else:
            return
        part = self._part(staff)
        marks = note.findall("tie") or note.findall("notations/tied")
        ties = [mark.get("type") for mark in marks]
        self.struck[part] += "stop" not in ties
        self.syllables[part] += note.find("lyric") is not None
        tied = "start" in ties, "stop" in ties
        bar.notes.append(WrittenNote(self.chord_at, length, sounding, part, *tied))

    def _attributes(self, attributes: Element, bar: WrittenBar) -> None:
        divisions = _number(attributes.findtext("divisions"), 0)
        self.divisions = divisions if divisions > 0 else self.divisions
        time = attributes.find("time")
        if time is not None:
            pairs = zip(time.findall("beats"), time.findall("beat-type"), strict=False)
            terms = [m for a, b in pairs if (m := read_metre(text_of(a), text_of(b)))]
            if terms:
                unit = max(below for _, below in terms)
                beats = sum(above * unit // below for above, below in terms)
                self.metre = read_metre(str(beats), str(unit))
                bar.metre = bar.metre or self.metre
        for transpose in attributes.findall("transpose"):
            if transpose.get("number") is None:
                self.shifts.clear()
            semitones = _number(transpose.findtext("chromatic"), 0)
            octaves = _number(transpose.findtext("octave-change"), 0)
            self.shifts[transpose.get("number")] = semitones + 12 * octaves

    def _direction(self, direction: Element, bar: WrittenBar) -> None:
        for words in direction.iter("words"):
            bar.read_words(words.text or "")
        bar.signs.update(sign.tag for sign in direction.iter() if sign.tag in ("segno", "coda"))
        for metronome in direction.iter("metronome"):
            beat = _beat_length(text_of(metronome.find("beat-unit")))
            rate = re.search(r"\d+(\.\d+)?", text_of(metronome.find("per-minute")))
            if rate:
                dotted = 2 - 0.5 ** len(metronome.findall("beat-unit-dot"))
                bar.tempos.setdefault(self.at, float(rate[0]) * beat * dotted)
        for sound in direction.iter("sound"):
            bar.signs.update(sign for sign in _JUMPS if sound.get(sign, "no") != "no")
            if tempo := _number(sound.get("tempo"), 0):
                bar.tempos[self.at] = tempo

    def _harmony(self, harmony: Element, bar: WrittenBar) -> None:
        bare = Element("harmony")
        bare.extend(e for e in harmony if e.tag in ("root", "kind", "bass", "degree"))
        chord = _chord(tostring(bare))
        if chord is None:
            self.score.warn(UNKNOWN_CHORD)
        else:
            chord = transposed_chord(chord, round(self.shifts.get(None, 0)))
            bar.chords.append(replace(chord, onset=self.at + self._quarters(harmony, "offset")))

    def _barline(self, barline: Element, index: int) -> None:
        bar, side = self.score.bar(index), barline.get("location", "right")
        bar.signs.update(sign.tag for sign in barline if sign.tag in ("segno", "coda"))
        for repeat in barline.findall("repeat"):
            closing = repeat.get("direction") == "backward"
            if closing:
                closed = (
                    self.score.bar(max(index - 1, 0)) if side == "left" and not self.at else bar
                )
                closed.repeat_times = max(int(_number(repeat.get("times"), 2)), 1)
            elif side == "right" and self.at:
                self.opens_repeat = index + 1
            else:
                bar.repeat_start = True
            self.bracket = frozenset() if closing else self.bracket
        for ending in barline.findall("ending"):
            self.bracket = frozenset()
            if ending.get("type") == "start":
                numbers = ending_numbers(ending.get("number", "")) or ending_numbers(
                    text_of(ending)
                )
                bar.endings = self.bracket = numbers


def _number(text: str | None, default: float) -> float:
    try:
        value = float(text or "")
    except ValueError:
        return default
    return value if abs(value) < 1e12 else default


@cache
def _parser() -> MeasureParser:
    return MeasureParser()


@lru_cache(1024)
def _pitch(step: str, alter: str, octave: str) -> float | None:
    if not re.fullmatch(r"[A-Ga-g]\d", step.strip() + octave.strip()):
        return None
    element = Element("pitch")
    SubElement(element, "step").text, SubElement(element, "octave").text = step.strip(), octave
    # music21 knows only some microtones, so the alteration is added here.
    return _parser().xmlToPitch(element).ps + _number(alter, 0)


@lru_cache(1024)
def _chord(harmony: bytes) -> ChordSymbol | None:
    try:
        return chord_symbol(_parser().xmlToChordSymbol(fromstring(harmony)))
    except Exception:  # music21 raises many kinds, and a symbol is never worth the song
        return None


def _beat_length(name: str) -> float:
    return duration.typeToDuration.get(name, 1.0)
