"""Assembles the window. The case holds the state, and each view subscribes to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QMainWindow,
    QMessageBox,
    QStackedWidget,
    QWidget,
)

from msim_gui.case.state import Case, Change
from msim_gui.files import RESOURCES, data_folder
from msim_gui.ui.banners import Banners
from msim_gui.ui.commands import add_closing_commands, add_commands
from msim_gui.ui.jobs import Jobs
from msim_gui.ui.opening import Opening, dropped_files
from msim_gui.ui.playback import Playback
from msim_gui.ui.selecting import Selecting
from msim_gui.ui.songs import Songs
from msim_gui.ui.status import StatusLine
from msim_gui.ui.theme import apply_theme
from msim_gui.ui.welcome import Welcome
from msim_gui.ui.widgets import column

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_MENUS = ("&File", "&Edit", "&View", "&Play", "E&xport", "&Library", "La&b", "&Help")


class MainWindow(QMainWindow):
    closing = Signal()  # once that is certain

    def __init__(self, *, complete: bool = True) -> None:
        """Not `complete`, it holds only what can be shown before the heavy modules have loaded."""
        super().__init__()
        self.settings = QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)
        self.apply_appearance()
        self.case, self.jobs = Case(), Jobs(self)
        self.selecting = Selecting(self)
        self.songs, self.playback = Songs(self), Playback(self)
        self.opening = Opening(self)
        self.is_complete = False
        self.completion = self._add_panels()

        self.menus = {
            name.replace("&", "").lower(): self.menuBar().addMenu(name) for name in _MENUS
        }
        self._needs: dict[QAction, str] = {}
        self.commands = add_commands(self)
        self.banners, self.status, self.welcome = Banners(self), StatusLine(self), Welcome(self)
        self.status.compiling.connect(self.welcome.explain_wait)
        self.setStatusBar(self.status)
        self._pages, page = QStackedWidget(), QWidget()
        self._pages.addWidget(self.welcome)
        page.setLayout(column(self.banners.layout, (self._pages, 1), margins=(8, 2, 8, 0)))
        self.setCentralWidget(page)

        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1600, 1000)))
        if isinstance(stored := self.settings.value("layout/window"), QByteArray):
            self.restoreGeometry(stored)
        self.jobs.failed.connect(self.show_error)
        self.case.subscribe(self._case_changed, Change.STATUS | Change.SELECTION)
        self._case_changed(Change.STATUS)
        if complete:
            self.complete()

    def complete(self) -> None:
        """Add the panels and the commands that need the heavy modules."""
        for _ in self.completion:
            pass

    def _add_panels(self) -> Iterator[None]:
        """In steps, since all of it at once would hold up a window that is already showing."""
        from msim_gui.ui import case_actions, export_actions, presentation
        from msim_gui.ui.lab import actions as lab_actions
        from msim_gui.ui.library import actions as library_actions
        from msim_gui.ui.workspace import Workspace

        self.cases = case_actions.install(self)
        export_actions.install(self)
        self.library = library_actions.install(self)
        self.lab = lab_actions.install(self)
        self.workspace = Workspace(self)
        self._pages.addWidget(self.workspace)
        yield from self.workspace.build()
        self.presentation = presentation.install(self)
        add_closing_commands(self)
        self.is_complete = True

    def add_action(
        self,
        menu: str,
        text: str,
        slot: Callable[[], object] | None,
        shortcut: str | QKeySequence | QKeySequence.StandardKey | None = None,
        tip: str = "",
        needs: str | None = None,
    ) -> QAction:
        """A menu command, enabled while there is what it `needs`: "songs" or a "selection"."""
        action = self.menus[menu].addAction(text)
        if slot:
            action.triggered.connect(lambda: slot())
        if shortcut:
            action.setShortcut(QKeySequence(shortcut))
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{tip or action.iconText()}{f' ({key})' if key else ''}")
        if needs:
            self._needs[action] = needs
            action.setEnabled(self._has(needs))
        return action

    def apply_appearance(self) -> None:
        apply_theme(str(self.settings.value("appearance", "system")))

    def notify(self, text: str) -> None:
        self.status.say(text)

    def show_error(self, text: str) -> None:
        """In a banner; or in a box, where another window may be covering the banner."""
        front = QApplication.activeWindow()
        if front is None or front is self or isinstance(front, QMessageBox):
            self.banners.error.say(text)
            return
        box = QMessageBox(QMessageBox.Icon.Warning, "msim", text, parent=front)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def remember(self, path: Path) -> None:
        if not self.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen):  # a screenshot
            self.opening.remember(path)

    def may_discard(self) -> bool:
        self.complete()
        return self.cases.may_discard()

    def edit_song(self, side: str) -> None:
        from msim_gui.ui.song_dialog import edit_song

        edit_song(self, "a" if self.case.a is self.case.b else side)

    def take_drop(self, paths: list[Path], side: str | None = None) -> None:
        # Later, so that the program that was dragged from does not wait on a prompt.
        QTimer.singleShot(0, self, partial(self.opening.open_paths, paths, side))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.take_drop(dropped_files(event.mimeData()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self.playback.toggle()
        elif event.key() in _ENTER and isinstance(focus := self.focusWidget(), QAbstractButton):
            focus.click()  # Qt does this only in dialogs.
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        aside = self.songs.aside
        stays = aside is not None and aside.has_unsaved_work and not self.songs.go_back()
        if stays or (self.is_complete and not self.may_discard()):
            event.ignore()
            return
        self.settings.setValue("layout/window", self.saveGeometry())
        self.settings.sync()
        self.closing.emit()
        self.hide()
        self.jobs.shut_down()

    def _has(self, need: str) -> bool:
        return (self.case.selection if need == "selection" else self.case.analysis) is not None

    def _case_changed(self, change: Change) -> None:
        case = self.case
        for action, need in self._needs.items():
            action.setEnabled(self._has(need))
        name = ""
        if case.analysis:
            titles = [case.a.title] if case.analysis.alone else [case.a.title, case.b.title]
            name = f"{case.path.name if case.path else ' and '.join(titles)}[*] – "
        self.setWindowTitle(f"{name}msim")
        self.setWindowModified(case.has_unsaved_work)
        page = self.workspace if case.analysis else self.welcome
        if page is not self._pages.currentWidget():
            self._pages.setCurrentWidget(page)
            page.setFocus()
