"""Where a score is cut into systems. Widths are estimates, in points, made without engraving."""

from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from msim_gui.exhibits.notation.engraver import SPACE
from msim_gui.exhibits.notation.score import Score, Staff

_LONGEST_UNBROKEN = 8  # beats
_LOOSEST = 1.6  # how far a short passage is stretched to fill its line


@dataclass(frozen=True)
class Span:
    start: Fraction
    end: Fraction
    width: float


def break_score(score: Score, width: float) -> list[Span]:
    """As few systems as fit, evenly filled. Only one whose single bar does not fit is wider."""
    cuts, needs = _measured(score)
    opening = _opening(score)
    least, most = 0.0, width - opening
    chosen = _greedy(needs, most)
    while most - least > 2 * SPACE:
        middle = (least + most) / 2
        tighter = _greedy(needs, middle)
        if len(tighter) > len(chosen):
            least = middle
        else:
            most, chosen = middle, tighter
    spans = []
    for first, last in zip(chosen, [*chosen[1:], len(needs)], strict=True):
        need = opening + sum(needs[first:last])
        full = min(width, need * _LOOSEST) if len(chosen) == 1 else width
        spans.append(Span(cuts[first], cuts[last], max(full, need)))
    return spans


def _opening(score: Score) -> float:
    """Room for the staff's letter, clef, key and metre."""
    return SPACE * (10 + max(abs(staff.key.sharps) for staff in score.staves))


def _greedy(needs: list[float], room: float) -> list[int]:
    starts, used = [0], 0.0
    for index, need in enumerate(needs):
        if used and used + need > room:
            starts.append(index)
            used = 0.0
        used += need
    return starts


def _cuts(score: Score) -> list[Fraction]:
    """The top staff's barlines; where it has none for long, a lower staff's, and then any beat."""
    end = max(staff.beat(bar.end) for staff in score.staves for bar in staff.bars[-1:])
    cuts = [Fraction(0), end]
    barlines = [[s.start, *(s.beat(bar.end) for bar in s.bars)] for s in score.staves]
    for rank, choices in enumerate([*barlines, map(Fraction, range(0, int(end), 4))]):
        taken = []
        for beat in choices:
            place = min(bisect_right(cuts, beat), len(cuts) - 1)
            before, after = cuts[place - 1 : place + 1]
            wanted = not rank or after - before > _LONGEST_UNBROKEN
            if wanted and before + 2 <= beat <= after - 2:
                taken.append(beat)
        cuts = sorted({*cuts, *taken})
    return cuts


def _beats(staff: Staff, ticks: list[int]) -> np.ndarray:
    own = np.array(ticks)
    beats = float(staff.start) + float(staff.tick) * own
    for place, blank in staff.blanks:
        beats += float(blank) * (own >= place)
    return beats


def _measured(score: Score) -> tuple[list[Fraction], list[float]]:
    """The places to cut, and the width of what lies between each and the next."""
    cuts = _cuts(score)
    events, barlines, accidentals = [], [], []
    for staff in score.staves:
        ticks = [t for note in staff.notes for t in (note.start, note.end)]
        ends = [bar.end for bar in staff.bars]
        # A note that starts off the beat and crosses it is often written as two.
        ticks += [
            crossed
            for note in staff.notes
            if staff.bars
            and note.start % (cell := staff.bars[0].cell)
            and (crossed := (note.start // cell + 1) * cell) < note.end
        ]
        altered = [
            note.start
            for note in staff.notes
            if note.pitch.alter != note.pitch.in_signature(staff.key.sharps)
        ]
        events.append(_beats(staff, ticks + ends))
        barlines.append(_beats(staff, ends) - 1e-3)
        accidentals.append(_beats(staff, altered))
    edges = np.array(cuts, float)
    times = np.unique(np.round(np.clip(np.concatenate([edges, *events]), 0, edges[-1]), 4))
    widths = np.maximum(2.45, 3.3 * np.diff(times) ** 0.45)
    needs = np.histogram(times[:-1] + 1e-3, edges, weights=widths)[0]
    for extras, size in ((barlines, 1.5), (accidentals, 0.9)):
        needs += size * np.histogram(np.unique(np.round(np.concatenate(extras), 4)), edges)[0]
    return cuts, (needs * SPACE).tolist()
