"""ABC, by the 2.1 standard and as people type it."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from music21 import abcFormat, meter, pitch

from msim_gui.song import abc_fields as fields
from msim_gui.song import limits
from msim_gui.song.bars import COMMON_TIME, Metre, bar_length
from msim_gui.song.reading import FilePart, Reading
from msim_gui.song.repeats import playing_order
from msim_gui.song.symbols import typed_chord
from msim_gui.song.unfold import unfold
from msim_gui.song.written import (
    GRACE,
    WrittenBar,
    WrittenNote,
    WrittenScore,
    chosen_tune,
    ending_numbers,
)

_LENGTH = r"\d{0,4}/{0,4}\d{0,4}"
_PASSES = r"\d{1,2}(?:[,\-]\d{1,2})*"
_NOTE = re.compile(rf"(\^[\^/]?|_[_/]?|=)?([A-Ga-g][,']{{0,8}})({_LENGTH})(-?)")
_WORDS = r'"[^"\n]{0,200}"|![^!\s|]{1,30}!|\+[a-zA-Z.]{1,12}\+|\[[A-Za-z]:[^\]\n]{0,200}\]'
_SIGN = re.compile(
    rf"(?P<words>{_WORDS})"
    r"|(?P<grace>\{[^}\n]{0,200}\})"
    rf"|(?P<bar>(?::{{0,8}}(?:\[\||\|\]|\|){{1,4}}:{{0,8}}|::)(?:{_PASSES})?|\[{_PASSES})"
    r"|(?P<tuplet>\([2-9](?::\d?){0,2})"
    rf"|(?P<chord>\[[^\[\]|\n]{{1,200}}\]{_LENGTH})"
    rf"|(?P<note>{_NOTE.pattern})"
    rf"|(?P<rest>[zx]{_LENGTH})"
    r"|(?P<bars_rest>[ZX]\d{0,6})"
    r"|(?P<broken>>{1,3}|<{1,3})"
    r"|(?P<tie>-)"
    r"|(?P<overlay>&)"
)
# Letters that are no note, rest or decoration mark a line as prose.
_PROSE = re.compile(r"[ijlmnopqrstw]")


@dataclass
class _Voice:
    part: int | None = None
    name: str = ""
    program: int = 0
    metre: Metre | None = None
    unit: float | None = None
    key: dict[str, float] = field(default_factory=dict)
    shifts: dict[str, int] = field(default_factory=dict)
    index: int = 0  # of its bar
    at: float = 0
    reach: float = 0
    accidentals: dict[str, float] = field(default_factory=dict)
    last: list[tuple[WrittenBar, int, str, float]] = field(default_factory=list)
    """The latest note or chord: each note's bar, place in it, name and alteration."""
    last_length: float = 0
    stretch: float = 1  # of the next note, after > or <
    tuplet: tuple[float, int] = (1, 0)  # its ratio, and the notes left in it
    in_repeat: bool = False
    double_bar: int | None = None  # where a repeat with no opening sign goes back to


def tune_titles(data: bytes) -> tuple[str, ...]:
    return fields.split_tunes(data)[1]


def read_abc(data: bytes, tune: int | None = None) -> Reading:
    tunes, titles = fields.split_tunes(data)
    score = WrittenScore()
    text = tunes[chosen_tune(titles, tune, score)]
    _check_limits(text)
    score.title, score.composer = fields.header_text(text, "T"), fields.header_text(text, "C")
    _TuneReader(score).read(text)
    return unfold(score)


def _check_limits(text: str) -> None:
    """Much quicker than reading the tune, which checks them again."""
    music = re.sub(rf"(?m)^[A-Za-z+]:.*|%.*|{_WORDS}", "", text[: 2 * limits.SIGNS.most])
    limits.NOTES.check_matches("[A-Ga-g]", music)
    voices = len(set(re.findall(r"V:[ \t]*([^\s\]]+)", text)))
    limits.BARS.check_matches(r"[A-Ga-gz][\d/,' :-]{0,9}\|", music, max(voices, 1))
    unread = max(len(text) - 2 * limits.SIGNS.most, 0)
    limits.SIGNS.check(len(music) + unread + sum(map(text.count, '"![')))


class _TuneReader:
    def __init__(self, score: WrittenScore) -> None:
        self.score = score
        self.header = self.voice = _Voice()  # The header's settings are every voice's defaults.
        self.voices: dict[str, _Voice] = {}
        self.declared: dict[str, str] = {}
        self.in_body = False
        self.propagation = "pitch"
        self.part_order = ""
        self.part_starts: dict[str, int] = {}  # label -> first bar

    def read(self, text: str) -> None:
        after_gap = False
        for line in text.split("\n"):
            if line.startswith("%%"):
                self._directive(line[2:].split())
            music = fields.without_comment(line)
            if found := fields.FIELD.match(music):
                self._field(found[1], found[2].strip())
            elif self._is_prose(music, after_gap):
                self.score.warn("Lines of text that are not music were skipped.")
            elif music:
                for sign in _SIGN.finditer(music):
                    self._sign(str(sign.lastgroup), sign[0])
            after_gap |= not line and bool(self.voices)
        for voice in self.voices.values():
            self.voice = voice
            self._close_bar()
        while self.score.bars and not self.score.bars[-1].length:
            self.score.bars.pop()
        if len(self.part_order) > 1:
            self._follow_parts()
        if not self.in_body:
            self.score.warn("The tune has no K: line, so it was read in C major.")

    def _follow_parts(self) -> None:
        """Each part that the header's P: names is played with its own repeats."""
        score = self.score
        spans = score.sections(self.part_starts, self.part_order)
        if spans:
            played = {
                span: [
                    span.start + bar for bar in playing_order(score.bars[span.start : span.stop])[0]
                ]
                for span in set(spans)
            }
            score.play([played[span] for span in spans])

    @staticmethod
    def _is_prose(line: str, after_gap: bool) -> bool:
        """An empty line ends a tune, but people leave them between lines of music too."""
        bare = re.sub(_WORDS, "", line)
        return "|" not in bare and len(_PROSE.findall(bare)) > (0 if after_gap else 1)

    def _directive(self, words: list[str]) -> None:
        match words:
            case ["propagate-accidentals", rule, *_]:
                self.propagation = rule
            case ["MIDI", "program", *_, number] if number.isdecimal() and len(number) < 4:
                self.voice.program = min(int(number), 127)
            case ["MIDI", "transpose", number]:
                self.voice.shifts |= fields.shifts_of(f"transpose={number}")

    def _field(self, tag: str, value: str) -> None:
        voice = self.voice
        value = value[:200]
        if tag == "K":
            alters = fields.key_alters(value)
            voice.key = voice.key if alters is None else alters
            voice.shifts |= fields.shifts_of(value)
            voice.accidentals.clear()
            self.in_body = True
        elif tag == "M":
            voice.metre = fields.metre_of(value)
            self.score.bar(voice.index + (voice.at > 0)).metre = voice.metre
        elif tag == "L":
            voice.unit = fields.quarters_of(value) or voice.unit
        elif tag == "Q" and (tempo := fields.tempo_of(value)):
            self.score.bar(voice.index).tempos[voice.at] = tempo
        elif tag == "V" and value:
            if self.in_body:
                self._switch(value.split()[0], value)
            else:
                self.declared[value.split()[0]] = value
        elif tag == "P" and not self.in_body:
            self.part_order = fields.part_order(value)
        elif tag == "P" and re.fullmatch("[A-Z]", value):
            if self.part_order:
                self._close_bar()
            self.part_starts.setdefault(value, voice.index)
        elif tag == "I":
            self._directive(value.replace("=", " ").split())

    def _switch(self, label: str, properties: str = "") -> None:
        if label not in self.voices:
            limits.PARTS.check(len(self.voices) + 1)
            header = self.header
            short = header.metre is not None and bar_length(header.metre) < 3
            self.voices[label] = _Voice(
                name=f"Voice {label}" if label.isdecimal() else label,
                program=header.program,
                metre=header.metre,
                unit=header.unit or (0.25 if short else 0.5),
                key=header.key,
                shifts=dict(header.shifts),
            )
            properties = f"{self.declared.get(label, '')} {properties}"
        self.voice = self.voices[label]
        self.voice.shifts |= fields.shifts_of(properties)
        if name := re.search(r'\b(?:name|nm)=(?:"([^"]*)"|(\S+))', properties):
            self.voice.name = name[1] or name[2] or ""

    def _sign(self, kind: str, text: str) -> None:
        if kind == "words" and text[0] == "[":
            self._field(text[1], text[3:-1].strip())
            return
        if self.voice is self.header:
            self._switch(next(iter(self.declared), ""))
        voice = self.voice
        bar = self.score.bar(min(voice.index, limits.BARS.most - (kind == "bar")))
        match kind:
            case "note" | "chord":
                self._notes(bar, text)
            case "rest":
                voice.last = []
                self._advance(_length(text))
            case "bars_rest":
                for count in range(int(text[1:] or 1)):
                    if count:
                        self._close_bar()
                    voice.last, voice.at = [], bar_length(voice.metre or COMMON_TIME)
            case "bar":
                self._barline(text)
            case "tie":
                self._change_last(tied_on=True)
            case "broken":
                change = (1 - 0.5 ** len(text)) * (1 if text[0] == ">" else -1)
                voice.at += voice.last_length * change
                self._change_last(duration=voice.last_length * (1 + change))
                voice.stretch = 1 - change
            case "tuplet":
                voice.tuplet = _tuplet(text, voice.metre or COMMON_TIME)
            case "overlay":
                voice.reach, voice.at = max(voice.reach, voice.at), 0
            case "grace":
                self.score.warn(GRACE, len(_NOTE.findall(text)))
            case "words":
                chord = typed_chord(text[1:-1].split(";")[0]) if text[0] == '"' else None
                if chord:
                    bar.chords.append(replace(chord, onset=voice.at))
                else:
                    # A jump that is typed after a barline belongs to the bar before it.
                    words = text[1:-1].lstrip("^_<>@")
                    looks_back = (
                        voice.index and not voice.at and words.lower() not in ("segno", "coda")
                    )
                    (self.score.bar(voice.index - 1) if looks_back else bar).read_words(words)

    def _notes(self, bar: WrittenBar, text: str) -> None:
        voice = self.voice
        inside, _, outside = text.partition("]")
        notes = _NOTE.findall(re.sub(_WORDS, "", inside))
        if not notes:
            return
        if voice.part is None:
            voice.part = self.score.add_part(FilePart(voice.name, voice.program))
        held = {name: alter for old, at, name, alter in voice.last if old.notes[at].tied_on}
        offset, first = voice.at, _length(notes[0][2]) or 1.0
        length = self._advance(first * _length(outside))
        voice.last = []
        for sign, name, own_length, tie in notes:
            letter = name[0].upper()
            scope = letter if self.propagation == "pitch" else name
            if sign and self.propagation != "not":
                voice.accidentals[scope] = fields.ALTERS[sign]
            alter = held.get(name, voice.accidentals.get(scope, voice.key.get(letter, 0)))
            alter = fields.ALTERS[sign] if sign else alter
            sounding = _natural(name) + alter + sum(voice.shifts.values())
            duration = length * _length(own_length) / first
            voice.last.append((bar, len(bar.notes), name, alter))
            bar.notes.append(WrittenNote(offset, duration, sounding, voice.part, bool(tie)))

    def _advance(self, units: float) -> float:
        voice = self.voice
        ratio, left = voice.tuplet
        voice.last_length = units * (voice.unit or 0.5) * voice.stretch * (ratio if left else 1)
        voice.stretch, voice.tuplet = 1, (ratio, max(left - 1, 0))
        voice.at += voice.last_length
        return voice.last_length

    def _change_last(self, **changes: Any) -> None:
        for bar, place, _, _ in self.voice.last:
            bar.notes[place] = bar.notes[place]._replace(**changes)

    def _close_bar(self) -> None:
        voice = self.voice
        if length := max(voice.reach, voice.at):
            bar = self.score.bar(voice.index)
            bar.length = max(bar.length, length)
            voice.index += 1
        voice.at = voice.reach = voice.last_length = 0
        voice.accidentals.clear()

    def _barline(self, text: str) -> None:
        self._close_bar()
        voice = self.voice
        index, lines = voice.index, text.rstrip("0123456789,-")
        passes = ending_numbers(text)
        if lines.startswith(":") and index:
            colons = len(lines) - len(lines.lstrip(":"))
            self.score.bar(index - 1).repeat_times = 2 if lines == "::" else colons + 1
            if voice.double_bar is not None and voice.double_bar < index:
                self.score.bar(voice.double_bar).repeat_start = True
            voice.in_repeat, voice.double_bar = False, None
        elif lines in ("||", "|]", "[|") and not voice.in_repeat:
            voice.double_bar = index
        if lines.endswith(":"):
            self.score.bar(index).repeat_start = True
            voice.in_repeat, voice.double_bar = True, None
        if passes:
            self.score.bar(index).endings = passes
            voice.double_bar = None if voice.double_bar == index else voice.double_bar


@lru_cache(256)
def _natural(name: str) -> float:
    return pitch.Pitch(abcFormat.ABCNote().getPitchName(name)[0]).ps


@lru_cache(256)
def _length(text: str) -> float:
    """In units of the L: field."""
    return float(abcFormat.ABCNote().getQuarterLength(text, forceDefaultQuarterLength=1.0))


@lru_cache(64)
def _tuplet(text: str, metre: Metre) -> tuple[float, int]:
    compound = metre[0] > 3 and metre[0] % 3 == 0
    token = abcFormat.ABCTuplet(text)
    token.updateRatio(meter.TimeSignature("6/8") if compound else None)
    count = text.split(":")[2:]
    actual = token.numberNotesActual
    return token.numberNotesNormal / actual, int(count[0] or actual) if count else actual
