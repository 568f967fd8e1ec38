"""The library that the window has open, as it was last read. All reading and writing is in jobs."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from msim_gui.library.results import Work
from msim_gui.library.store import Library, Problem, default_path
from msim_gui.progress import Progress

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_SETTING = "library/path"
_Listing = tuple[Library, str, list[Work], list[Problem]]


class Shelf(QObject):
    changed = Signal()
    switched = Signal()  # to another library
    failed = Signal(str)

    def __init__(self, main: MainWindow, parent: QObject) -> None:
        super().__init__(parent)
        self._main, self._changes = main, count()
        self._library: Library | None = None
        self.path = Path(str(main.settings.value(_SETTING, "")) or default_path())
        self.name, self.is_read = "", False
        self.works: list[Work] = []
        self.problems: list[Problem] = []

    def opener(self) -> Callable[[], Library]:
        """For a job. The same Library is kept, because its index stays in memory with it."""
        library, path = self._library, self.path
        return lambda: Library(path, create=path == default_path()) if library is None else library

    def refresh(self) -> None:
        self._read("shelf", self.opener(), switch=False)

    def open(self, path: Path, create: bool = False) -> None:
        self._read("shelf switch", lambda: Library(path, create=create), switch=True)

    def change(self, edit: Callable[[Library], object]) -> None:
        """Each change has a channel of its own, so that a second cannot cancel the first."""
        opened = self.opener()

        def failed(message: str) -> None:
            self.failed.emit(message)
            self.changed.emit()

        channel = f"shelf change {next(self._changes)}"
        self._main.jobs.run(
            channel, lambda _: edit(opened()), lambda _: self.refresh(), failed=failed
        )

    def _read(self, channel: str, opened: Callable[[], Library], switch: bool) -> None:
        def work(_: Progress) -> _Listing:
            library = opened()
            return library, library.name, library.works(), library.problems()

        def done(listing: _Listing) -> None:
            if switch:
                self._main.jobs.cancel("shelf")
                self.path = listing[0].path
                self._main.settings.setValue(_SETTING, str(self.path))
            same = listing == (self._library, self.name, self.works, self.problems)
            self._library, self.name, self.works, self.problems = listing
            self.is_read = True
            if switch:
                self.switched.emit()
            if not same:
                self.changed.emit()

        self._main.jobs.run(channel, work, done, failed=self.failed.emit)
