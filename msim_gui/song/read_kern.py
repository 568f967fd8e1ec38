"""Humdrum **kern. Each kern spine is a part, and the rightmost is the top one."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from music21.humdrum import spineParser

from msim_gui.song import limits
from msim_gui.song.reading import FilePart, Reading
from msim_gui.song.symbols import program_named
from msim_gui.song.text import decode_text, one_line, with_newlines
from msim_gui.song.unfold import unfold
from msim_gui.song.written import (
    GRACE,
    UNREADABLE,
    WrittenBar,
    WrittenNote,
    WrittenScore,
    chosen_tune,
    read_metre,
)

_HAIR = 1e-6


@dataclass
class _Spine:
    part: int | None  # None for lyrics, dynamics and other spines that hold no notes
    free_at: float = 0  # when its note ends


def tune_titles(data: bytes) -> tuple[str, ...]:
    return _titles(_pieces(data))


def read_kern(data: bytes, tune: int | None = None) -> Reading:
    pieces = _pieces(data)
    score = WrittenScore()
    text = pieces[chosen_tune(_titles(pieces), tune, score)]
    limits.SIGNS.check(text.count("\n") + text.count("\t") + text.count(" "))
    limits.BARS.check(text.count("\n=") - 2)
    # A length before the letter tells a note from a lyric.
    limits.NOTES.check_matches(r"\d\.*[a-gA-G]", re.sub(r"\n[!*=].*", "", text))
    score.title, score.composer = _record(text, "OTL"), _record(text, "COM")
    year = re.search(r"\d{4}", _record(text, "ODT"))
    score.year = int(year[0]) if year else None
    _KernReader(score).read(text)
    return unfold(score)


def _pieces(data: bytes) -> list[str]:
    """A file may hold one piece after another. Records after the last belong to it."""
    text = with_newlines(decode_text(data))
    ends = [found.end() for found in re.finditer(r"(?m)\n\*-(?:\t+\*-)*[ \t]*$", text)]
    pieces = [""]
    for start, stop in zip([0, *ends], [*ends, len(text)], strict=True):
        if "**kern" in text[start:stop] and "**kern" in pieces[-1]:
            pieces.append("")
        pieces[-1] += text[start:stop]
    return pieces


def _titles(pieces: list[str]) -> tuple[str, ...]:
    return tuple(_record(text, "OTL") or f"Tune {n}" for n, text in enumerate(pieces, 1))


def _record(text: str, key: str) -> str:
    found = re.search(rf"(?m)^!!!{key}[@\w]*:(.*)", text)
    return one_line(found[1]) if found else ""


class _KernReader:
    def __init__(self, score: WrittenScore) -> None:
        self.score = score
        self.spines: list[_Spine] = []
        self.bar = score.bar(0)
        self.now = self.bar_start = 0.0
        self.note_count = 0
        self.sections: dict[str, int] = {}  # label -> first bar
        self.expansion: list[str] = []

    def read(self, text: str) -> None:
        for line in text.split("\n"):
            line = line.strip()
            if not line or line.startswith("!"):
                continue
            tokens = [token.strip() for token in re.split(r"\t+", line)]
            if len(tokens) < len(self.spines) or line.startswith("**"):  # tabs typed as spaces
                wide = re.split(r"\s*\t\s*| {2,}", line)
                tokens = wide if len(wide) == len(self.spines) else line.split()
            if line.startswith("**") and not self.spines:
                self.spines = [self._spine(token) for token in reversed(tokens)][::-1]
            elif not self.spines:
                continue
            elif line.startswith("="):
                self._barline(tokens[0])
            elif len(tokens) != len(self.spines):
                raise ValueError(
                    f"the line “{line[:40]}” has {len(tokens)} of {len(self.spines)} "
                    "tab-separated spines"
                )
            elif line.startswith("*"):
                self._interpretations(tokens)
            else:
                self._data(tokens)
        if self.spines:
            self.score.warn("The file has no end mark, and may be cut off.")
        self.now = max([self.now, *(spine.free_at for spine in self.spines)])
        self._open_bar()
        self.score.bars.pop()
        self._expand()

    def _spine(self, kind: str) -> _Spine:
        return _Spine(self.score.add_part(FilePart("")) if kind == "**kern" else None, self.now)

    def _open_bar(self) -> None:
        """Close the current bar, unless nothing has happened in it yet."""
        if self.now > self.bar_start + _HAIR:
            self.bar.length, self.bar_start = self.now - self.bar_start, self.now
            self.bar = WrittenBar()
            self.score.bars.append(self.bar)

    def _barline(self, token: str) -> None:
        self._open_bar()
        if number := re.match(r"=+(\d{1,6})", token):
            self.bar.number = int(number[1])
        if re.search(r":[|!]", token) and len(self.score.bars) > 1:
            self.score.bars[-2].repeat_times = 2
        self.bar.repeat_start |= bool(re.search(r"[|!]:", token))

    def _interpretations(self, tokens: list[str]) -> None:
        spines: list[_Spine] = []
        for index, (token, spine) in enumerate(zip(tokens, self.spines, strict=True)):
            if token.startswith("**"):
                spine = self._spine(token)
            elif spine.part is not None:
                self._setting(token, spine.part)
            if token == "*v" and index and tokens[index - 1] == "*v":
                spines[-1].free_at = max(spines[-1].free_at, spine.free_at)
            elif token == "*-":
                self.now = max(self.now, spine.free_at) if set(tokens) == {"*-"} else self.now
            else:
                spines.append(spine)
            if token in ("*^", "*+"):
                spines.append(replace(spine) if token == "*^" else _Spine(None))
        swapped = [index for index, token in enumerate(tokens) if token == "*x"]
        if len(swapped) == 2 and len(spines) == len(tokens):
            first, second = swapped
            spines[first], spines[second] = spines[second], spines[first]
        self.spines = spines

    def _setting(self, token: str, index: int) -> None:
        part = self.score.parts[index]
        if tempo := re.match(r"\*MM(\d+(\.\d+)?)", token):
            self.bar.tempos[self.now - self.bar_start] = float(tempo[1])
        elif metre := re.match(r"\*M([\d+]+)/(\d+)", token):
            self._open_bar()
            self.bar.metre = read_metre(metre[1], metre[2])
        elif token.startswith('*I"'):
            name = token[3:]
            self.score.parts[index] = replace(part, name=name, program=program_named(name))
        elif token == "*ICvox" or token == "*Ivox":
            self.score.parts[index] = replace(part, sung=True)
        elif token.startswith("*>["):
            self.expansion = [label.strip() for label in token[3:].rstrip("]").split(",")]
        elif token.startswith("*>") and "[" not in token:
            self._open_bar()
            self.sections.setdefault(token[2:], len(self.score.bars) - 1)

    def _data(self, tokens: list[str]) -> None:
        timed = False
        for token, spine in zip(tokens, self.spines, strict=True):
            if spine.part is None or token == ".":
                continue
            chord_length = 0.0
            for sign in token.split():
                pitch, length = _note(sign)
                length = length or chord_length
                if "q" in sign.lower():
                    self.score.warn(GRACE)
                elif pitch is not None and length:
                    ties = "[" in sign or "_" in sign, "]" in sign or "_" in sign
                    at = self.now - self.bar_start
                    self.bar.notes.append(WrittenNote(at, length, pitch, spine.part, *ties))
                    self.note_count += 1
                elif "r" not in sign:
                    self.score.warn(UNREADABLE)
                if "q" not in sign.lower():
                    chord_length = chord_length or length
            if chord_length:
                spine.free_at, timed = self.now + chord_length, True
        limits.NOTES.check(self.note_count)
        if timed:
            ends = (spine.free_at for spine in self.spines if spine.free_at > self.now + _HAIR)
            self.now = min(ends, default=self.now)

    def _expand(self) -> None:
        """A list of sections such as *>[A,A,B] overrules the repeat signs."""
        if self.expansion and (spans := self.score.sections(self.sections, self.expansion)):
            self.score.play(spans)


@lru_cache(4096)
def _bare_note(sign: str) -> tuple[float | None, float]:
    try:
        note = spineParser.hdStringToNote(sign)
    except Exception:  # music21 raises many kinds; the caller counts the note as unreadable
        return None, 0.0
    return (note.pitches[0].ps if note.pitches else None), float(note.quarterLength)


def _note(sign: str) -> tuple[float | None, float]:
    """The pitch (None for a rest) and the length (0 where none is written)."""
    written = re.search(r"\d+(%\d+)?", sign)
    pitch, length = _bare_note(re.sub(r"[^\d%a-gA-Gr#\-]", "", sign)[:24])
    # music21 misplaces the dot of a dotted tuplet.
    return pitch, length * (2 - 0.5 ** sign.count(".")) if written else 0.0
