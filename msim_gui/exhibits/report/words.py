"""Wording that several sections of the report share."""

import re

from msim_gui.engine.result import Match
from msim_gui.song.labels import span_label, span_times
from msim_gui.song.model import Barring, Song

_LETTER = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(rf"([{_LETTER}]+(?:[ ,.:;!?'\"-]+[{_LETTER}]+)*)")
"""A stretch of Hebrew, Arabic or a script like them."""
_LEFT_TO_RIGHT_MARK = "\u200e"


def inline(text: str) -> str:
    """Users' text for an English sentence: a right-to-left title must not turn what follows it."""
    line = " ".join(text.split())
    if RIGHT_TO_LEFT.search(line):
        return f"{_LEFT_TO_RIGHT_MARK}{line}{_LEFT_TO_RIGHT_MARK}"
    return line


def shortened(text: str, most: int) -> str:
    return inline(text if len(text) <= most else f"{text[: most - 1]}…")


def score(value: float, threshold: float) -> str:
    """With enough digits to stay on its own side of the threshold."""
    texts = (f"{value:.{digits}f}" for digits in range(2, 7))
    return next((t for t in texts if (float(t) >= threshold) == (value >= threshold)), str(value))


def place(song: Song, bars: range) -> str:
    """Bars, with their times on a second line."""
    if song.barring is Barring.TIME_GRID:
        return span_label(song, bars)
    return f"{span_label(song, bars)}\n{span_times(song, bars)}"


def chance(match: Match) -> str:
    text = match.chance.brief() if match.chance else "not estimated"
    return f"{text}\ncommon material" if match.commonplace else text
