"""The order in which a score's bars are played."""

from dataclasses import dataclass, field

from msim_gui.song import limits
from msim_gui.song.written import WrittenBar


@dataclass
class _Section:
    """A repeated passage, with its endings."""

    start: int
    endings: set[int] = field(default_factory=set)
    times: int = 1
    last: int = 0  # bar


def playing_order(bars: list[WrittenBar]) -> tuple[list[int], str | None]:
    """Indices of the bars as played, and a warning if signs had to be mended or ignored.

    No written note is lost: signs that would leave a bar of notes unplayed are not followed.
    """
    sounding = {index for index, bar in enumerate(bars) if bar.notes}
    stated = _full_brackets(bars)
    for endings, jumps, warning in (
        (stated, True, None),
        (_renumbered(bars, stated), True, "The endings are misnumbered: each is played once."),
        (stated, False, "The da capo, dal segno and coda signs do not add up, and were ignored."),
    ):
        order = _play(bars, endings, jumps)
        if order is not None and sounding <= set(order):
            return order, warning
    return list(range(len(bars))), "The repeat signs do not add up, so each bar is played once."


def _play(bars: list[WrittenBar], endings: list[frozenset[int]], jumps: bool) -> list[int] | None:
    sections = _sections(bars, endings)
    signs = [bar.signs if jumps else set() for bar in bars]
    has_jump = any(marks & {"dacapo", "dalsegno"} for marks in signs)
    order: list[int] = []
    passes: dict[int, int] = {}  # by a section's first bar
    jumped_from = at = -1
    while (at := at + 1) < len(bars):
        returning = at <= jumped_from  # After a jump back, repeats are not taken again.
        section = sections.get(at)
        turn = passes.get(section.start, 1) if section else 1
        if section and endings[at] and (section.times > 1 or has_jump):
            wanted = max(section.endings) if returning else turn
            if wanted not in endings[at]:
                continue
        order.append(at)
        limits.BARS.check(len(order))
        if returning and "fine" in signs[at]:
            break
        if returning and (coda := _coda(signs, at, jumped_from)) is not None:
            at = coda - 1
        elif section and bars[at].repeat_times and not returning and turn < section.times:
            passes = {start: n for start, n in passes.items() if start < section.start}
            passes[section.start] = turn + 1
            at = section.start - 1
        elif not returning and signs[at] & {"dacapo", "dalsegno"}:
            segnos = [index for index in range(at + 1) if "segno" in signs[index]]
            if "dacapo" not in signs[at] and not segnos:
                return None
            # A jump from under one ending comes back to the last.
            jumped_from = section.last if section else at
            at = -1 if "dacapo" in signs[at] else segnos[-1] - 1
    return order


def _coda(signs: list[set[str]], at: int, jumped_from: int) -> int | None:
    """Where to go if this bar leaves for the coda. A coda sign before the jump says "to coda"."""
    if not signs[at] & {"tocoda", "coda"} or jumped_from + 1 >= len(signs):
        return None
    later = range(jumped_from + 1, len(signs))
    return next((index for index in later if "coda" in signs[index]), jumped_from + 1)


def _full_brackets(bars: list[WrittenBar]) -> list[frozenset[int]]:
    """Each bar's endings, where a bracket that stops short runs on to its repeat sign."""
    endings = [bar.endings for bar in bars]
    opened = None
    for index, bar in enumerate(bars):
        if bar.endings:
            opened = index
        elif bar.repeat_start:
            opened = None
        if bar.repeat_times and opened is not None:
            bracket = bars[opened].endings
            following = bars[index + 1].endings if index + 1 < len(bars) else frozenset()
            if 1 in bracket or (following and min(following) > min(bracket)):
                endings[opened : index + 1] = [bracket] * (index + 1 - opened)
            opened = None
    return endings


def _renumbered(bars: list[WrittenBar], endings: list[frozenset[int]]) -> list[frozenset[int]]:
    """Each group's brackets as 1, 2, 3, where a new one follows each sign that goes back."""
    renumbered, number = [], 1
    for bar, bracket in zip(bars, endings, strict=True):
        renumbered.append(frozenset([number]) if bracket else bracket)
        goes_back = bool(bar.repeat_times or bar.signs & {"dacapo", "dalsegno"})
        number = number + goes_back if bracket else 1
    return renumbered


def _sections(bars: list[WrittenBar], endings: list[frozenset[int]]) -> dict[int, _Section]:
    """The section of each bar that lies under a bracket or closes a repeat."""
    sections: dict[int, _Section] = {}
    open_starts: list[int] = []
    floor = 0  # A repeat with no opening sign goes back to the end of the one before.
    for index, bar in enumerate(bars):
        before = endings[index - 1] if index else frozenset()
        closed = bool(index and bars[index - 1].repeat_times)
        same_bracket = endings[index] == before and not closed and not bar.repeat_start
        continues = before and endings[index] and (same_bracket or 1 not in endings[index])
        if bar.repeat_start and not continues:
            open_starts.append(index)
        if endings[index] or bar.repeat_times:
            if continues:
                section = sections[index - 1]
            else:
                section = _Section(open_starts.pop() if open_starts else floor)
            sections[index] = section
            section.endings |= endings[index]
            if bar.repeat_times:
                stated = max(endings[index]) + 1 if endings[index] else bar.repeat_times
                section.times = max(section.times, stated)
            section.last = index
            floor = index + 1
        if bar.repeat_start and continues:
            open_starts.append(index)
    for section in sections.values():
        if section.endings and section.times > 1:
            section.times = max(*section.endings, 2)
    return sections
