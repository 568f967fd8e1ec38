"""The library's window: which library is open, its four pages, and their jobs."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog, QInputDialog, QProgressBar, QTabWidget, QWidget

from msim_gui.library.store import SUFFIX, Library
from msim_gui.progress import Progress
from msim_gui.song.reading import counted
from msim_gui.ui.library.originality_page import OriginalityPage
from msim_gui.ui.library.prior_art_page import PriorArtPage
from msim_gui.ui.library.search_page import SearchPage
from msim_gui.ui.library.shelf import Shelf
from msim_gui.ui.library.works_page import WorksPage
from msim_gui.ui.widgets import (
    ElidedLabel,
    button,
    card,
    column,
    icon_button,
    label,
    plain_tip,
    row,
)

if TYPE_CHECKING:
    from msim_gui.engine.model import Model
    from msim_gui.engine.result import Match
    from msim_gui.song.model import Song
    from msim_gui.ui.jobs import Job
    from msim_gui.ui.main_window import MainWindow

Result = TypeVar("Result")

_CHANNELS = "library "
_KINDS = f"msim libraries (*{SUFFIX});;All files (*)"


class LibraryWindow(QWidget):
    def __init__(self, main: MainWindow) -> None:
        # No parent, so that the main window can come in front of this one.
        super().__init__()
        self.main, self.shelf = main, Shelf(main, self)
        self.setWindowTitle("Library – msim")
        self.setWindowIcon(main.windowIcon())
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.resize((main.screen().availableSize() * 0.94).boundedTo(QSize(1400, 900)))

        self._name, self._size = ElidedLabel("heading", 1.25), ElidedLabel("muted")
        heading = row(
            (column(self._name, self._size, spacing=1), 1),
            button("Rename…", self._rename, "Set the name that reports give this library"),
            button("Open library…", self._open),
            button("New library…", self._new),
        )
        self.error = label(wrap=True)
        dismiss = icon_button("close", "Dismiss", lambda: self._banner.hide())
        self._banner = card(row((self.error, 1), dismiss, margins=(10, 3, 4, 3)), "banner")
        self._banner.hide()
        self.status, self._bar = ElidedLabel("muted"), QProgressBar(textVisible=False, maximum=1000)
        self._bar.setFixedSize(200, 6)
        self.cancel = button("Cancel", self._cancel)
        self.status.setMinimumHeight(self.cancel.sizeHint().height())
        self._said = ""

        self.works, self.search = WorksPage(self), SearchPage(self)
        self.prior_art, self.originality = PriorArtPage(self), OriginalityPage(self)
        self.tabs = QTabWidget()
        pages = (self.works, self.search, self.prior_art, self.originality)
        for page, name in zip(pages, ("Works", "Search", "Prior art", "Originality"), strict=True):
            self.tabs.addTab(page, name)
        foot = row((self.status, 1), self._bar, self.cancel, spacing=10)
        self.setLayout(column(heading, self._banner, (self.tabs, 1), foot, margins=(14, 10, 14, 6)))

        QShortcut(QKeySequence(QKeySequence.StandardKey.Close), self, self.close)
        self.tabs.currentChanged.connect(lambda: main.playback.stop())
        self.shelf.changed.connect(self._show_library)
        self.shelf.failed.connect(self.show_error)
        main.jobs.changed.connect(self._show_jobs)
        main.closing.connect(self.close)
        self.tabs.setFocus()
        self._show_library()
        self._show_jobs()

    def present(self, page: QWidget) -> None:
        self.tabs.setCurrentWidget(page)
        self.shelf.refresh()  # the command line may have added to it
        _bring_forward(self)

    def run(
        self,
        name: str,
        work: Callable[[Library, Progress], Result],
        done: Callable[[Result], None],
        title: str = "",
    ) -> None:
        """Do `work` on the open library in the background."""
        self._banner.hide()
        self._said = ""
        opened = self.shelf.opener()
        self.main.jobs.run(
            _CHANNELS + name,
            lambda progress: work(opened(), progress),
            done,
            failed=self.show_error,
            title=title,
        )

    def busy(self, name: str) -> bool:
        return self.main.jobs.busy(_CHANNELS + name)

    def stop(self, name: str) -> None:
        self.main.jobs.cancel(_CHANNELS + name)

    def open_pair(self, a: Song, b: Song, match: Match | None, model: Model | None) -> None:
        self.main.playback.stop()
        _bring_forward(self.main)
        self.main.songs.open_pair(a, b, match, model=model)

    def say(self, text: str) -> None:
        self._said = text
        self._show_jobs()

    def show_error(self, text: str) -> None:
        self.error.setText(text)
        self._banner.show()
        if not self.isVisible():
            self.main.show_error(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.main.playback.stop()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.main.playback.stop()

    def _show_library(self) -> None:
        shelf = self.shelf
        self._name.setText(shelf.name)
        self._size.setText(f"{counted(len(shelf.works), 'work')}  ·  {shelf.path}")
        self._size.setToolTip(plain_tip(str(shelf.path)))

    def _job(self) -> Job | None:
        jobs = [job for job in self.main.jobs.shown() if job.channel.startswith(_CHANNELS)]
        return jobs[-1] if jobs else None

    def _show_jobs(self) -> None:
        job = self._job()
        self._bar.setVisible(job is not None)
        self.cancel.setVisible(job is not None)
        self.status.setText(f"{job.title}…  {job.step}" if job else self._said)
        if job:
            self._bar.setValue(round(1000 * job.share))

    def _cancel(self) -> None:
        if job := self._job():
            self.main.jobs.cancel(job.channel)
            self.say(f"{job.title}: cancelled.")

    def _rename(self) -> None:
        name, accepted = QInputDialog.getText(
            self, "Rename the library", "The name that reports give it:", text=self.shelf.name
        )
        if accepted:
            self.shelf.change(lambda library: library.rename(name))

    def _open(self) -> None:
        folder = str(self.shelf.path.parent)
        if name := QFileDialog.getOpenFileName(self, "Open a library", folder, _KINDS)[0]:
            self.shelf.open(Path(name))

    def _new(self) -> None:
        keep = QFileDialog.Option.DontConfirmOverwrite  # one that exists is opened, not replaced
        folder = str(self.shelf.path.parent)
        name, _ = QFileDialog.getSaveFileName(self, "New library", folder, _KINDS, options=keep)
        if name:
            self.shelf.open(Path(name if name.endswith(SUFFIX) else name + SUFFIX), create=True)


def _bring_forward(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()
