"""Keeps a recovery copy of unsaved work, a moment behind the window."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from msim_gui.case.recovery import Slot
from msim_gui.case.state import Case, Change
from msim_gui.progress import Progress

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

DELAY = 1500  # milliseconds
_REST = 4  # times as long as the last copy took, so that a huge case does not keep a core busy


class Autosave(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._slot = Slot()
        self._aside: Slot | None = None  # for the case that Back returns to
        self._failing = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self._tick)
        window.case.subscribe(self._changed, Change.STATUS)
        window.songs.aside_changed.connect(self._aside_changed)
        window.closing.connect(self._close)

    def adopt(self, slot: Slot) -> None:
        """Carry on in a recovered slot, so that its work is never without a copy."""
        self._slot.clear()
        self._slot = slot

    def _changed(self, _: Change) -> None:
        if not self._window.case.has_unsaved_work:
            self._timer.stop()
            self._slot.clear()
        elif not self._timer.isActive():  # steady typing must not put the copy off
            self._timer.start()

    def _tick(self) -> None:
        if self._window.jobs.busy(_channel(self._slot)):
            self._timer.start()
        else:
            self._write(self._slot, self._window.case)

    def _write(self, slot: Slot, case: Case) -> None:
        content, path, generation = case.content, case.path, slot.generation

        def work(_: Progress) -> float:
            start = time.monotonic()
            slot.write(content, path, generation)
            return time.monotonic() - start

        if case.has_unsaved_work:
            self._window.jobs.run(_channel(slot), work, self._written, failed=self._failed)

    def _written(self, seconds: float) -> None:
        self._failing = False
        self._timer.setInterval(max(DELAY, round(_REST * 1000 * seconds)))

    def _failed(self, message: str) -> None:
        if not self._failing:
            self._window.show_error(f"Autosave is not working, so save your case. {message}")
        self._failing = True

    def _aside_changed(self) -> None:
        if aside := self._window.songs.aside:
            self._aside, self._slot = self._slot, Slot()
            self._write(self._aside, aside)
        elif self._aside:
            self.adopt(self._aside)
            self._aside = None

    def _close(self) -> None:
        self._timer.stop()
        self._slot.clear()
        if self._aside:
            self._aside.clear()


def _channel(slot: Slot) -> str:
    return f"autosave {slot.file.stem}"
