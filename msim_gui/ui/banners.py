"""Notices above the maps. They take no focus and stop no work."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleEvent
from PySide6.QtWidgets import QFrame, QWidget

from msim_gui.case.state import Change
from msim_gui.ui.widgets import button, column, icon_button, label, row

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_LONGEST = 600  # characters: a message may quote a file, and must leave room for the maps


class Banner(QFrame):
    def __init__(self, role: str, action: QWidget) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.text, self.action = label(wrap=True), action
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(row((self.text, 1), action, margins=(10, 3, 4, 3)))
        self.hide()

    def say(self, text: str) -> None:
        """Nothing to say hides it."""
        self.text.setText(text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…")
        self.setVisible(bool(text))
        if text:
            QAccessible.updateAccessibility(QAccessibleEvent(self.text, QAccessible.Event.Alert))


class Banners:
    def __init__(self, window: MainWindow) -> None:
        self._case, self._songs = window.case, window.songs
        self.error = Banner("banner", icon_button("close", "Dismiss", lambda: self.error.say("")))
        self.stored = Banner("banner", button("Rerun", window.songs.rerun))
        self.back = Banner("notice", button("Back", window.songs.go_back))
        self.layout = column(self.error, self.stored, self.back, spacing=4)
        window.case.subscribe(self._result_changed, Change.RESULT)
        window.songs.aside_changed.connect(self._aside_changed)

    def _result_changed(self, _: Change) -> None:
        analysis = self._case.analysis
        self.error.say("")
        self.stored.say(
            "These are the results stored in the case. They came from a model that differs from "
            "the installed one, so a rerun, or a new selection, may give other numbers."
            if analysis and analysis.outdated
            else ""
        )

    def _aside_changed(self) -> None:
        aside = self._songs.aside
        self.back.say(
            f"Your work on “{aside.a.title}” and “{aside.b.title}” is set aside." if aside else ""
        )
