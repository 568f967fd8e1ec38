"""The status line: what the pointer is on, passing messages, and running jobs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar, QWidget

from msim_gui.case.maps import MASK, result_map, voting_keys
from msim_gui.case.records import Selection
from msim_gui.case.state import Change
from msim_gui.compiling import NOTICE, is_compiling
from msim_gui.exhibits.labels import timed_span
from msim_gui.ui.widgets import ElidedLabel, button, row

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_HINT = "Click a bright region to hear it · drag to select · scroll to zoom · F1 for help"
_MESSAGE_MS = 8000
_HEIGHT = 24


class StatusLine(QStatusBar):
    said = Signal(str)  # a passing message, or nothing once it has passed
    compiling = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._case, self._jobs = window.case, window.jobs
        self.setSizeGripEnabled(False)
        self.setFixedHeight(_HEIGHT)
        self.message = ""
        self._expiry = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._expiry.timeout.connect(lambda: self.say(""))
        self._watch = QTimer(self, interval=250)  # A job cannot report while it compiles.
        self._watch.timeout.connect(self._show_jobs)
        self.text, self.step = ElidedLabel("muted"), ElidedLabel()
        self.step.setFixedWidth(330)
        self.step.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.step.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.bar.setFixedSize(150, 6)
        self.bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", self._cancel, role="link")
        self.progress = QWidget()
        self.progress.setLayout(row(self.step, self.bar, self.cancel, spacing=8))
        self.progress.hide()
        self.setContentsMargins(8, 0, 8, 2)
        self.addWidget(self.text, 1)
        self.addPermanentWidget(self.progress)
        window.jobs.changed.connect(self._show_jobs)
        window.case.subscribe(
            lambda _: self._show_text(), Change.HOVER | Change.BRUSH | Change.THRESHOLD
        )

    def say(self, message: str) -> None:
        self.message = message
        if message:
            self._expiry.start()
        self.text.set_wordings(message or self._readout())
        self.said.emit(message)

    def _show_text(self) -> None:
        pointing = self._case.hover or self._case.brush
        if self.message and not pointing:
            self.text.set_wordings(self.message)
        else:
            readout = self._readout()
            self.text.set_wordings(readout, readout.replace(" 0.", " ."))

    def _readout(self) -> str:
        analysis, hover, brush = self._case.analysis, self._case.hover, self._case.brush
        if analysis is None:
            return ""
        if brush:
            return self._place(brush)
        if hover is None:
            return _HINT
        bar_a, bar_b = hover
        parts = [self._place(Selection(range(bar_a, bar_a + 1), range(bar_b, bar_b + 1)))]
        for key in (MASK, *voting_keys(analysis)):
            shown = result_map(analysis, key)
            value, name = shown.value(*hover), "Mask" if key == MASK else shown.label
            parts.append(f"{name} {'blank' if value is None else f'{value:.2f}'}")
        return " · ".join(parts)

    def _place(self, bars: Selection) -> str:
        sides = (("A", self._case.a, bars.bars_a), ("B", self._case.b, bars.bars_b))
        return " · ".join(f"{side} {timed_span(song, span)}" for side, song, span in sides)

    def _show_jobs(self) -> None:
        shown = self._jobs.shown()
        self.progress.setVisible(bool(shown))
        if not shown:
            self._watch.stop()
        else:
            self._watch.start()
            job, compiling = shown[-1], is_compiling()
            if compiling:
                self.compiling.emit()
            self.step.setText(NOTICE if compiling else f"{job.step or job.title}…")
            self.bar.setMaximum(0 if compiling or not job.share else 1000)
            self.bar.setValue(round(job.share * self.bar.maximum()))
            self.cancel.setAccessibleName(f"Cancel: {job.title}")

    def _cancel(self) -> None:
        for job in self._jobs.shown()[-1:]:
            self._jobs.cancel(job.channel)
            self.say("Cancelled.")
