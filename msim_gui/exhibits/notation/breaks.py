"""Where a score is cut into systems. Widths are estimates, in points, made without engraving."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from msim_gui.exhibits.notation.engraver import SPACE
from msim_gui.exhibits.notation.score import Score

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
    """The barlines of the highest staff that has any at that point."""
    cuts: set[Fraction] = set()
    covered: list[tuple[Fraction, Fraction]] = []
    for staff in score.staves:
        own = [staff.beat(bar.end) for bar in staff.bars]
        for bar in staff.bars:
            if (bar.end - bar.start) * staff.tick > _LONGEST_UNBROKEN:
                own += map(staff.beat, range(bar.start, bar.end, 4 * bar.cell)[1:])
        # Less than a bar of overhang stays with the system beside it.
        cuts.update(b for b in own if not any(start - 2 < b < end + 2 for start, end in covered))
        if staff.start >= 4:
            cuts.add(staff.start)
        covered.append((staff.start, max(own, default=staff.start)))
    end = max(end for _, end in covered)
    return [Fraction(0), *sorted(cut for cut in cuts if 0 < cut <= end - 2), end or Fraction(1)]


def _measured(score: Score) -> tuple[list[Fraction], list[float]]:
    """The places to cut, and the width of what lies between each and the next."""
    cuts = _cuts(score)
    events, barlines, accidentals = [], [], []
    for staff in score.staves:
        start, tick = float(staff.start), float(staff.tick)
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
        events.append(start + tick * np.array(ticks + ends))
        barlines.append(start + tick * np.array(ends) - 1e-3)
        accidentals.append(start + tick * np.array(altered))
    edges = np.array(cuts, float)
    times = np.unique(np.round(np.clip(np.concatenate([edges, *events]), 0, edges[-1]), 4))
    widths = np.maximum(2.45, 3.3 * np.diff(times) ** 0.45)
    needs = np.histogram(times[:-1] + 1e-3, edges, weights=widths)[0]
    for extras, size in ((barlines, 1.5), (accidentals, 0.9)):
        needs += size * np.histogram(np.unique(np.round(np.concatenate(extras), 4)), edges)[0]
    return cuts, (needs * SPACE).tolist()
