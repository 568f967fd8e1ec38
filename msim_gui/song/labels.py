"""Bars and times as a musician cites them."""

from msim_gui.song.model import Barring, Song


def clock_time(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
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
    """ "bars 5–8", "bar 5", or "0:12–0:20" where the bars are only a time grid."""
    if song.barring is Barring.TIME_GRID:
        return span_times(song, bars)
    if len(bars) == 1:
        return f"bar {bar_label(song, bars[0])}"
    return f"bars {bar_label(song, bars[0])}–{bar_label(song, bars[-1])}"
