"""ABC's fields: the tunes of a file, and what K:, M:, L:, Q: and V: say."""

import html
import re
import unicodedata
from functools import lru_cache

from music21 import key

from msim_gui.song import limits
from msim_gui.song.bars import Metre
from msim_gui.song.text import decode_text, one_line, with_newlines
from msim_gui.song.written import read_metre

FIELD = re.compile(r"([A-Za-z+]):(?![|:])(.*)")
ALTERS = {"^^": 2, "^": 1, "^/": 0.5, "=": 0, "_/": -0.5, "_": -1, "__": -2}
_MODES = (
    "major",
    "minor",
    "ionian",
    "dorian",
    "phrygian",
    "lydian",
    "mixolydian",
    "aeolian",
    "locrian",
)
_ACCENTS = dict(zip("`'^~\"cv", "\u0300\u0301\u0302\u0303\u0308\u0327\u030c", strict=True))


@lru_cache(1)  # A library reads every tune of a file in turn.
def split_tunes(data: bytes) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Each tune's text, and the titles. Tunes start at X: or, without it, at a new header."""
    text = with_newlines(decode_text(data))
    limits.SIGNS.check(text.count("\n"))
    text = "\n".join(map(str.strip, text.split("\n")))
    opening = r"(?m)^(?=X:)" if re.search(r"(?m)^X:", text) else r"\n\n(?=T:)"
    first, *tunes = re.split(opening, text)
    if re.search(r"(?m)^K:", first) or not tunes:
        tunes.insert(0, first)
    else:
        defaults = re.findall(r"(?m)^(?:[LMC]:|%%propagate).{0,200}\n?", first)[-8:]
        tunes = ["\n".join([*map(str.strip, defaults), tune]) for tune in tunes]
    titles = (header_text(tune, "T") or f"Tune {n}" for n, tune in enumerate(tunes, 1))
    return tuple(tunes), tuple(titles)


def header_text(tune: str, tag: str) -> str:
    """A title or a name, with ABC's ways of typing accents resolved."""
    found = re.search(rf"(?m)^{tag}:(.*)", tune)
    text = without_comment(found[1]) if found else ""
    text = re.sub(r"\\([`'^~\"cv])([A-Za-z])", lambda m: m[2] + _ACCENTS[m[1]], text)
    text = html.unescape(text.replace("\\ss", "ß").replace("\\%", "%").replace("\\&", "&"))
    return one_line(unicodedata.normalize("NFC", text))


def part_order(value: str) -> str:
    """A header's P: field with its counts written out: "A2(BC)2" is "AABCBC". Empty for prose."""
    order = re.sub(r"[.\s]", "", value)
    if not re.fullmatch(r"[A-Z()\d]+", order):
        return ""
    while found := re.search(r"([A-Z])(\d{1,4})|\(([A-Z]*)\)(\d{0,4})", order):
        parts, times = found[1] or found[3], int(found[2] or found[4] or 1)
        limits.BARS.check(len(order) + len(parts) * times)
        order = order[: found.start()] + parts * times + order[found.end() :]
    return order


def without_comment(line: str) -> str:
    return re.split(r"(?<!\\)%", line, maxsplit=1)[0]


@lru_cache(256)
def key_alters(value: str) -> dict[str, float] | None:
    """The alteration of each letter under a K: field; None where it only sets a clef."""
    value = value.replace("♯", "#").replace("♭", "b")
    words = re.sub(r"\w+=\S+|\b(?:treble|bass|alto|tenor|baritone|perc)\S*", "", value).strip()
    alters: dict[str, float] = {}
    if tonic := re.match(r"([A-Ga-g])([#b]?)\s*([A-Za-z]*)", words):
        word = tonic[3].lower()[:3]
        mode = "minor" if word == "m" else next((m for m in _MODES if m[:3] == word), "major")
        sharps = key.pitchToSharps(tonic[1].upper() + tonic[2].replace("b", "-"), mode)
        if not re.search(r"\bexp\b", words):
            alters = {pitch.step: pitch.alter for pitch in key.KeySignature(sharps).alteredPitches}
    elif words[:2] in ("HP", "Hp"):
        alters = {"F": 1, "C": 1}
    elif value.strip() and not words.lower().startswith("none"):
        return None
    extra = re.findall(r"(\^\^|__|[\^_=])([A-Ga-g])", words)
    return alters | {letter.upper(): ALTERS[sign] for sign, letter in extra}


def metre_of(value: str) -> Metre | None:
    if value in ("C", "C|"):
        return (4, 4) if value == "C" else (2, 2)
    beats, _, unit = value.partition("/")
    return read_metre(beats, unit)


def quarters_of(value: str) -> float:
    """The sum of lengths such as "1/4 3/8"."""
    fractions = re.findall(r"(\d{1,4})(?:\s*/\s*(\d{1,4}))?", value)
    return sum(4 * int(above) / max(int(below or 1), 1) for above, below in fractions)


def tempo_of(value: str) -> float | None:
    """Quarters a minute."""
    beat, _, rate = re.sub(r'"[^"]*"', "", value).rpartition("=")
    found = re.search(r"\d+(\.\d+)?", rate)
    return float(found[0]) * (quarters_of(beat) if "/" in beat else 1) if found else None


def shifts_of(value: str) -> dict[str, int]:
    """The semitones that a K: or V: field's transpose, octave and clef each add."""
    shifts = {}
    for name, size in (("transpose", 1), ("octave", 12)):
        if found := re.search(rf"\b{name}=([+-]?\d{{1,2}})", value):
            shifts[name] = size * int(found[1])
    if clef := re.search(
        r"\b(?:treble|bass|alto|tenor)\d?([+-]8)?\b", re.sub(r'"[^"]*"', "", value)
    ):
        shifts["clef"] = {"+8": 12, "-8": -12}.get(clef[1], 0)
    return shifts
