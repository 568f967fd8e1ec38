"""Bars and times as a musician cites them."""

import re

import numpy as np

from msim_gui.errors import SongError
from msim_gui.song.model import Barring, Song

_PLACE = r"(\d{1,4}:\d\d(?:\.\d+)?|\d{1,6}(?:\s*\(\d{1,3}\))?)"
_SPAN = re.compile(rf"(?:bars?\s*)?{_PLACE}(?:\s*(?:[-–—]|\.\.|to)\s*{_PLACE})?", re.IGNORECASE)


def clock_time(seconds: float) -> str:
    minutes, rest = divmod(max(round(seconds), 0), 60)
    return f"{minutes}:{rest:02d}"


def bar_label(song: Song, bar: int) -> str:
    """The printed number, with the pass for a repeated bar: "12", "12 (2)". A time on a grid."""
    if song.barring is Barring.TIME_GRID:
        return clock_time(song.seconds(float(song.barlines[bar])))
    number, repeat = song.bars[["number", "repeat"]][bar]
    return f"{number} ({repeat})" if repeat else str(number)


def span_times(song: Song, bars: range) -> str:
    return "–".join(map(clock_time, song.span_seconds(bars)))


def span_label(song: Song, bars: range) -> str:
    """ "bars 5-8", "bar 5", or "0:12-0:20" where the bars are only a time grid."""
    if song.barring is Barring.TIME_GRID:
        return span_times(song, bars)
    if len(bars) == 1:
        return f"bar {bar_label(song, bars[0])}"
    return f"bars {bar_label(song, bars[0])}–{bar_label(song, bars[-1])}"


def parse_bars(song: Song, text: str) -> range:
    """Printed bars as running indices: "5", "2-5", "7(2)-9", or times such as "0:12-0:20".

    Without a pass, a span starts at the first playing of its first bar and ends at the next
    playing of its last.
    """
    found = _SPAN.fullmatch(text.strip())
    if not found:
        raise SongError(f"“{text}” is not a span of bars: write 5, 2-5, 7(2)-9 or 0:12-0:20")
    first, last = found[1], found[2] or found[1]
    start = _find_bar(song, first, 0, closing=False)
    stop = _find_bar(song, last, start, closing=found[2] is not None) + 1
    if stop <= start:
        raise SongError(f"the bars “{text}” end before they start")
    return range(start, stop)


def _find_bar(song: Song, label: str, earliest: int, closing: bool) -> int:
    if ":" in label:
        minutes, seconds = label.split(":")
        time = 60 * int(minutes) + float(seconds)
        length = song.seconds(float(song.barlines[-1]))
        if time > length + 0.5:
            raise SongError(f"{song.title} has no {label}: it ends at {clock_time(length)}")
        return int(song.bar_at(song.quarters(time - 1e-3 * closing)))
    number, *repeat = map(int, re.findall(r"\d+", label))
    fits = song.bars["number"] == number
    if repeat:
        fits &= np.maximum(song.bars["repeat"], 1) == repeat[0]
    places = np.flatnonzero(fits)
    if not len(places):
        numbers = song.bars["number"]
        raise SongError(
            f"{song.title} has no bar {label}: its bars run from {numbers.min()} to {numbers.max()}"
        )
    index = int(places[min(int(np.searchsorted(places, earliest)), len(places) - 1)])
    # A bar that a repeat sign splits in two is one printed bar.
    while closing and index + 1 in places and song.bars[index + 1] == song.bars[index]:
        index += 1
    return index
