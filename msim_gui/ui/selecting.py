"""What a click, a step or a zoom does to the case, whichever view it came from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msim_gui.case.records import Selection, View
from msim_gui.case.state import Change
from msim_gui.engine.result import Match

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

CHANNEL = "align"
_MARGIN = 4  # bars around a selection that is zoomed to


class Selecting:
    def __init__(self, window: MainWindow) -> None:
        self._window, self._case = window, window.case
        self._aligned: Selection | None = None
        window.case.subscribe(self._align, Change.SELECTION)

    @property
    def ready(self) -> bool:
        """Whether the selection's notes have been aligned."""
        selection = self._case.selection
        if selection is None or selection.match is None:
            return False
        return selection is self._aligned or selection.match.part_a is not None

    def choose(self, selection: Selection) -> None:
        """Select and play."""
        present = self._case.selection
        same = (
            present and present.covers(selection) and present.hand_picked == selection.hand_picked
        )
        self._window.playback.select_and_play(present if same else selection)

    def choose_bars(self, bars_a: range, bars_b: range) -> None:
        if analysis := self._case.analysis:
            self.choose(analysis.selection_for(bars_a, bars_b))

    def choose_cell(self, bar_a: int, bar_b: int) -> None:
        """The matched bars behind a hot cell, or else that pair of bars."""
        bars = self._case.result.bars_at(bar_a, bar_b)
        self.choose_bars(*(bars or (range(bar_a, bar_a + 1), range(bar_b, bar_b + 1))))

    def choose_match(self, match: Match, *, play: bool = True) -> None:
        (self.choose if play else self._case.select)(Selection.of(match))
        self.reveal(match.bars_a[len(match.bars_a) // 2], match.bars_b[len(match.bars_b) // 2])

    def step(self, by: int) -> None:
        """Choose the next or the previous match; where there is none, the closest candidates."""
        result, present = self._case.result, self._case.selection
        matches = result.matches or list(result.candidates)
        if matches:
            places = (i for i, match in enumerate(matches) if present and present.covers(match))
            self.choose_match(matches[(next(places, -1 if by > 0 else 0) + by) % len(matches)])

    def zoom(self, factor: float, about: tuple[float, float] | None = None) -> None:
        """Show `factor` times as many bars, keeping `about` (a place in A and in B) still."""
        view = self._case.view
        if factor < 1 and max(end - start for start, end in (view.a, view.b)) * factor < 4:
            return
        about = about or (sum(view.a) / 2, sum(view.b) / 2)
        a, b = (
            (at + (start - at) * factor, at + (end - at) * factor)
            for (start, end), at in zip((view.a, view.b), about, strict=True)
        )
        self._case.set_view(View(a, b))

    def pan(self, down: float, across: float) -> None:
        (top, bottom), (left, right) = self._case.view.a, self._case.view.b
        self._case.set_view(View((top + down, bottom + down), (left + across, right + across)))

    def reveal(self, bar_a: int, bar_b: int) -> None:
        """Bring a cell that is out of view to the middle."""
        view = self._case.view
        down, across = (
            0 if start <= bar + 0.5 <= end else bar + 0.5 - (start + end) / 2
            for bar, (start, end) in ((bar_a, view.a), (bar_b, view.b))
        )
        if down or across:
            self.pan(down, across)

    def zoom_to_selection(self) -> None:
        if selection := self._case.selection:
            a, b = (
                (bars.start - _MARGIN, bars.stop + _MARGIN)
                for bars in (selection.bars_a, selection.bars_b)
            )
            self._case.set_view(View(a, b))

    def _align(self, _: Change) -> None:
        case, jobs = self._case, self._window.jobs
        analysis, selection = case.analysis, case.selection
        if analysis is None or selection is None or self.ready:
            jobs.cancel(CHANNEL)
            return

        def done(aligned: Selection) -> None:
            self._aligned, brush = aligned, case.brush
            case.select(aligned)
            case.set_brush(brush)

        jobs.run(CHANNEL, lambda progress: analysis.align(selection), done)
