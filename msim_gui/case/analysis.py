"""Two songs, a model and their result, which only ever change together."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from msim_gui.case.records import Selection
from msim_gui.engine.result import Comparison, Match
from msim_gui.progress import Progress, silent
from msim_gui.song.model import Song

if TYPE_CHECKING:
    from msim_gui.engine.model import Model


@dataclass(frozen=True, eq=False)
class Analysis:
    a: Song
    b: Song  # the same object as `a` for one song alone
    model: Model  # the one at hand, which a stored result may not have come from
    result: Comparison

    @property
    def alone(self) -> bool:
        return self.a is self.b

    @property
    def outdated(self) -> bool:
        """Whether the result is a stored one, from a model other than the one installed."""
        return self.result.model.sha256 != self.model.identity.sha256

    @property
    def cautions(self) -> tuple[str, ...]:
        """Why the model's measured error rates do not describe this result, if they do not."""
        from msim_gui.engine.explain import cautions

        return cautions(self.a, self.b, self.result)

    @property
    def best(self) -> Selection | None:
        return next(map(Selection.of, self.result.matches), None)

    def align(self, selection: Selection) -> Selection:
        """The selection with its parts, transposition and aligned notes. Too slow for a frame."""
        from msim_gui.engine.compare import match_passage
        from msim_gui.engine.picked import fuller_alignment

        known = selection.match
        if known is not None and known.part_a is not None:
            return selection
        found = match_passage(self.a, self.b, selection.bars_a, selection.bars_b, self.model)
        if known is not None:  # The model's own verdict on its match stands.
            found = replace(
                found,
                score=known.score,
                chance=known.chance,
                contributions=known.contributions,
                repeats=known.repeats,
            )
        else:
            found = fuller_alignment(self.a, self.b, found)
        return replace(selection, match=found)

    def selection_for(self, bars_a: range, bars_b: range) -> Selection:
        """The model's own match where it has one on exactly these bars, else a hand-picked one."""
        picked = Selection(bars_a, bars_b)
        places = (place for match in self.result.candidates for place in (match, *match.repeats))
        found: Match | None = next(filter(picked.covers, places), None)
        return Selection.of(found) if found else picked


def analyse(
    a: Song,
    b: Song | None = None,
    model: Model | str | Path = "default",
    progress: Progress = silent,
) -> Analysis:
    from msim_gui.engine.compare import compare
    from msim_gui.engine.model import load_model

    loaded = load_model(model)
    b = b or a
    return Analysis(a, b, loaded, compare(a, b, loaded, progress=progress))


def carry_selection(selection: Selection, old: Analysis, new: Analysis, swap: bool) -> Selection:
    """The same music, measured afresh, after a change of model, parts, bars or order."""
    sides = [(old.a, selection.bars_a), (old.b, selection.bars_b)]
    (from_a, bars_a), (from_b, bars_b) = reversed(sides) if swap else sides
    moved = _carry_bars(bars_a, from_a, new.a), _carry_bars(bars_b, from_b, new.b)
    return new.align(new.selection_for(*moved))


def _carry_bars(bars: range, old: Song, new: Song) -> range:
    if old.bar_count == new.bar_count and (old.barlines == new.barlines).all():
        return bars
    start, end = (new.quarters(seconds) for seconds in old.span_seconds(bars))
    slack = 0.05  # quarters: a barline that barely moved does not add a bar
    first = int(new.bar_at(start + slack))
    return range(first, max(first, int(new.bar_at(end - slack))) + 1)
