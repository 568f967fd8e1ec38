"""The selected bars, as notation or as a piano roll."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar

from msim_gui.case.state import Change
from msim_gui.exhibits.labels import bare_span, timed_span
from msim_gui.song.labels import span_label
from msim_gui.ui.notation_view import NotationView
from msim_gui.ui.piano_roll_view import PianoRollView
from msim_gui.ui.widgets import ElidedLabel, action_button, column, row

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow


class Passage(QFrame):
    def __init__(self, window: MainWindow, add_finding: QAction) -> None:
        super().__init__()
        self._case = window.case
        self.setProperty("role", "card")
        self.notation, self.roll = NotationView(window), PianoRollView(window)
        self.tabs, stack = QTabBar(), QStackedWidget()
        self.tabs.setAccessibleName("Notation or piano roll")
        self.tabs.setUsesScrollButtons(False)
        for name, view in (("Notation", self.notation), ("Piano roll", self.roll)):
            self.tabs.addTab(name)
            stack.addWidget(view)
        self.tabs.currentChanged.connect(stack.setCurrentIndex)
        self.tabs.currentChanged.connect(lambda index: self.notation.tools.setHidden(index == 1))
        self.tabs.setCurrentIndex(window.settings.value("passage view") == "roll")
        self.tabs.currentChanged.connect(
            lambda index: window.settings.setValue("passage view", "roll" if index else "notation")
        )
        window.commands["roll"].triggered.connect(
            lambda: self.tabs.setCurrentIndex(1 - self.tabs.currentIndex())
        )
        self.title = ElidedLabel("heading")
        keep = action_button(add_finding, "finding", "Add finding")
        heading = row(self.tabs, (self.title, 1), self.notation.tools, keep, spacing=12)
        self.setLayout(column(heading, (stack, 1), spacing=2, margins=(6, 4, 6, 4)))
        window.case.subscribe(self._name_selection, Change.SELECTION)

    def _name_selection(self, _: Change) -> None:
        case, selection = self._case, self._case.selection
        if selection is None:
            self.title.set_wordings("")
            return
        picked = ", hand-picked" if selection.hand_picked else ""
        self.title.set_wordings(
            *(
                f"A {name(case.a, selection.bars_a)} and B {name(case.b, selection.bars_b)}{picked}"
                for name in (timed_span, span_label, bare_span)
            )
        )
