"""A real window, and a user who answers its dialogs."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from msim_gui.case.records import Selection
from msim_gui.case.state import Content
from msim_gui.ui.main_window import MainWindow
from tests.cases import example_analysis


class User:
    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self.monkeypatch = qtbot, monkeypatch
        self.windows, self.asked, self.answers = [], [], []
        self._watch = QTimer(interval=10)
        self._watch.timeout.connect(self._answer)
        self._watch.start()

    def window(self, songs=True):
        window = MainWindow()
        self.windows.append(window)
        window.show()
        window.activateWindow()
        self.qtbot.waitUntil(window.isActiveWindow)
        if songs:
            window.case.open(Content(example_analysis()))
        return window

    def settle(self, window):
        self.qtbot.waitUntil(lambda: not window.jobs.busy(), timeout=60_000)

    def choose(self, window, command):
        """The first menu command that starts so."""
        actions = (action for menu in window.menus.values() for action in menu.actions())
        next(action for action in actions if action.iconText().startswith(command)).trigger()
        self.settle(window)

    def will_name(self, path):
        self.monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        self.monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))

    def keep(self, window, first_bar=4, caption="", notes=""):
        window.case.select(Selection(range(first_bar, first_bar + 4), range(16, 20)))
        self.qtbot.keyClick(window, Qt.Key.Key_F)
        self.settle(window)
        panel = window.workspace.sidebar.findings
        self.qtbot.keyClicks(panel.caption, caption)
        self.qtbot.keyClicks(panel.notes, notes)
        return panel

    def leave(self):
        for window in self.windows:
            window.songs.aside = None
            window.case.open(Content())
            window.close()
            window.deleteLater()
        self._watch.stop()

    def _answer(self):
        """An answer is a button's text, or a function that fills in a dialog."""
        dialog = QApplication.activeModalWidget()
        if dialog is None:
            return
        answer = self.answers.pop(0) if self.answers else None
        if isinstance(dialog, QMessageBox):
            self.asked.append(dialog.text())
            button = next((b for b in dialog.buttons() if b.text() == answer), None)
            button.click() if button else dialog.reject()
        elif answer:
            answer(dialog)
            dialog.accept()
        else:
            dialog.reject()


@pytest.fixture
def user(qtbot, monkeypatch):
    monkeypatch.setattr("msim_gui.ui.autosave.DELAY", 20)
    user = User(qtbot, monkeypatch)
    yield user
    user.leave()
