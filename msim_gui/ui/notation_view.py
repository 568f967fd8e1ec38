"""The selection in notation. The playhead follows, and a click on a note plays from there."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from msim_gui.case.state import Change, Content
from msim_gui.engine.result import Match
from msim_gui.errors import MsimError
from msim_gui.ui.export_actions import add_figure_actions, copy_figure
from msim_gui.ui.score_view import ScoreView
from msim_gui.ui.widgets import action_button, row

if TYPE_CHECKING:
    from msim_gui.exhibits.figure import Figure
    from msim_gui.exhibits.notation.score import Score
    from msim_gui.ui.main_window import MainWindow

SWITCHES = {
    "degrees": ("Scale &degrees", "D", "Number each note from the key note", "Degrees"),
    "chords": ("&Chord symbols", "C", "Show the chords above each staff", "Chords"),
}


def score_maker(content: Content, match: Match) -> Callable[[], Score]:
    """For a job: the match under the case's switches."""

    def make() -> Score:
        from msim_gui.exhibits.notation.score import aligned_score

        assert content.analysis is not None
        a, b = content.analysis.a, content.analysis.b
        return aligned_score(
            a, b, match, content.rendition, degrees=content.degrees, chords=content.chords
        )

    return make


class NotationView(ScoreView):
    """`tools` holds its buttons, for the window to place."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window.jobs)
        self._window, self._case = window, window.case
        self._match: Match | None = None
        self.disclosure = lambda score: " ".join(score.remarks)
        self.switches: dict[str, QAction] = {}
        buttons = []
        for name, (text, key, tip, short) in SWITCHES.items():
            action = window.add_action("view", text, partial(self._flip, name), key, tip, "songs")
            action.setCheckable(True)
            self.switches[name] = action
            buttons.append(action_button(action, text=short))
        self.copy = window.add_action(
            "edit", "Copy &notation", self._copy, None, "Copy the notation as a figure", "selection"
        )
        buttons.append(action_button(self.copy, text="Copy"))
        for button in buttons:
            button.setProperty("role", "flat")
        self.tools = QWidget()
        self.tools.setLayout(row(*buttons, spacing=2))
        add_figure_actions(self, window, self._figure, "notation")

        self.note_clicked.connect(self._play)
        window.playback.moved.connect(self.set_playhead)
        window.case.subscribe(self._refresh, Change.SELECTION | Change.RENDITION | Change.NOTATION)
        self._refresh(Change.SELECTION)

    def _flip(self, name: str) -> None:
        self._case.set_notation(**{name: not getattr(self._case.content, name)})

    def _play(self, staff: int, quarters: float) -> None:
        self._window.playback.play(start=(staff, quarters))

    def _refresh(self, _: Change) -> None:
        content, selection = self._case.content, self._case.selection
        for name, action in self.switches.items():
            action.setChecked(getattr(content, name))
        before = self._match
        self._match = selection.match if selection and self._window.selecting.ready else None
        for action in self.actions():
            action.setEnabled(self._match is not None)
        if self._match is None:
            self.clear("" if selection else "Click or drag on a map to see and hear those bars.")
        else:
            self.show_score(score_maker(content, self._match), same_passage=self._match is before)

    def _copy(self) -> None:
        if self._match is not None:
            copy_figure(self._window, self._figure)

    def _figure(self) -> Figure:
        from msim_gui.exhibits.figure import grid
        from msim_gui.exhibits.notation.pages import notation_pages

        make = self._make
        if make is None:
            raise MsimError("Select a passage first.")
        pages = notation_pages(make())
        return grid(pages, gap=24, title=pages[0].title)
