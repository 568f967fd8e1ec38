"""The words that the screen and the exports share. All of it is plain text."""

from math import ceil, floor

import numpy as np

from msim_gui.case.analysis import Analysis
from msim_gui.engine.result import Chance, Match
from msim_gui.song.labels import bar_label, span_label, span_times
from msim_gui.song.model import Barring, Song
from msim_gui.song.reading import counted

_LONG_LIST = 20  # A model lists only its best candidates.
_TICK_STEPS = (1, 2, 4, 8, 16, 20, 40, 50, 100, 200, 500, 1000, 2000, 5000)


def verdict(analysis: Analysis) -> str:
    """ "2 similar passages", or "No similar passage"."""
    count = len(analysis.result.matches)
    if analysis.alone:
        return "One song, compared with itself"
    if not count:
        return "No similar passage"
    cut_short = count == len(analysis.result.candidates) >= _LONG_LIST
    return f"{'At least ' if cut_short else ''}{counted(count, 'similar passage')}"


def evidence(analysis: Analysis, *, brief: bool = False) -> str:
    """What the verdict rests on: the best candidate, its score and its chance."""
    result = analysis.result
    if not result.candidates:
        return f"Score {result.score:.2f}, threshold {result.threshold:.2f}."
    best = result.candidates[0]
    if brief and analysis.alone:
        return "The main diagonal is the song itself. The other matches are its repeats."
    if brief and result.chance:
        which = "Strongest" if result.similar else "Closest"
        share = "Most" if result.chance.usual else result.chance.brief().capitalize()
        stock = ", and commonplace" if best.commonplace else ""
        return f"{which}: {result.score:.2f}{stock}. {share} unrelated pairs score as high."
    text = (
        f"{'Strongest' if result.similar else 'Closest'}: "
        f"{match_bars(analysis.a, analysis.b, best)}"
        f"{' (commonplace)' if best.commonplace else ''}, "
        f"score {result.score:.2f} against a threshold of {result.threshold:.2f}."
    )
    return f"{text} {result.chance.sentence()}" if result.chance else text


def chance_note(chance: Chance) -> str:
    """A few words for a row of a list."""
    return "Expected by chance" if chance.usual else f"Chance: {chance.brief()}"


def one_line_finding(analysis: Analysis) -> str:
    return f"{verdict(analysis)}. {evidence(analysis)}"


def match_bars(a: Song, b: Song, match: Match) -> str:
    """ "A bar 5 and B bar 13"."""
    return f"A {span_label(a, match.bars_a)} and B {span_label(b, match.bars_b)}"


def bare_span(song: Song, bars: range) -> str:
    """`span_label` without the word "bars", for where room is short."""
    return span_label(song, bars).removeprefix("bars ").removeprefix("bar ")


def timed_span(song: Song, bars: range) -> str:
    """The bars and, in brackets, their times; only the times where the bars are a time grid."""
    times = "" if song.barring is Barring.TIME_GRID else f" ({span_times(song, bars)})"
    return f"{span_label(song, bars)}{times}"


def match_parts(a: Song, b: Song, match: Match) -> str:
    """ "Voice and Bass", or nothing where there are no parts to tell apart."""
    if match.part_a is None or match.part_b is None or len(a.parts) == len(b.parts) == 1:
        return ""
    return f"{a.parts[match.part_a].name} and {b.parts[match.part_b].name}"


def match_relation(match: Match) -> str:
    """ "B 3 semitones higher, note values doubled", or nothing where no notes are aligned."""
    if match.part_a is None:
        return ""
    shift = match.transposition
    text = "not transposed"
    if shift:
        octaves, rest = divmod(abs(shift), 12)
        size = counted(abs(shift), "semitone") if rest else counted(octaves, "octave")
        text = f"B {size} {'higher' if shift > 0 else 'lower'}"
    if match.time_ratio != 1:
        values = {2.0: "doubled", 0.5: "halved"}.get(match.time_ratio, f"×{match.time_ratio:g}")
        text += f", note values {values}"
    return text


def axis_title(side: str, song: Song) -> str:
    """ "A: Greensleeves (bars)"."""
    return f"{side}: {song.title} ({'time' if song.barring is Barring.TIME_GRID else 'bars'})"


def axis_ticks(song: Song, start: float, end: float, most: int) -> list[tuple[int, str]]:
    """At most `most` round printed numbers between two places, as (bar index, label).

    Bar `i` covers `i` to `i + 1`, so its tick belongs at `i + 0.5`.
    """
    bars = np.arange(max(ceil(start - 0.5), 0), min(floor(end - 0.5) + 1, song.bar_count))
    if not len(bars):
        return []
    step = next((s for s in _TICK_STEPS if len(bars) <= s * max(most, 1)), _TICK_STEPS[-1])
    numbers = song.bars["number"][bars]
    ticks: list[int] = []
    first = (bars == 0) & (step != 2)  # bar 1 would crowd out bar 2
    round_numbers = bars[((numbers % step == 0) & (numbers > 0)) | first].tolist()
    for bar in round_numbers if len(round_numbers) > 1 else bars[::step].tolist():
        if not ticks or bar - ticks[-1] >= step * 0.7:  # repeats can bring two close together
            ticks.append(bar)
    return [(bar, bar_label(song, bar)) for bar in ticks[: max(most, 1) + 1]]
