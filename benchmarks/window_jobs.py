"""The window's background jobs: how long each takes, and how long it holds up the UI thread."""

import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFileDialog

from benchmarks.inputs import PAPERS_SET, Inputs
from benchmarks.measure import Row, clock, peak_mb, reset_peak
from msim_gui.engine.model import load_model
from msim_gui.ui import export_actions
from msim_gui.ui.export_dialog import ExportDialog
from msim_gui.ui.main_window import MainWindow
from msim_gui.ui.songs import CHANNEL
from tests.ui import driving

_STALL = 0.1
_TARGETS = {("Feature gallery", "200 bars"): 1.0}


class Stopwatch:
    """Times jobs on one input, and keeps the worst stall of any."""

    def __init__(self, window: MainWindow, size: str) -> None:
        self._window, self._size = window, size
        self._stalls: dict[str, float] = {}

    def time(self, feature: str, begin: Callable[[], object]) -> Row:
        """Until every job that it led to has ended, and the window is drawn."""
        reset_peak()
        began = clock()
        with Heartbeat() as heartbeat:
            begin()
            driving.settle(self._window)
        seconds, self._stalls[feature] = clock() - began, heartbeat.longest
        if fault := self._window.banners.error.text.text():
            raise RuntimeError(f"{feature}: {fault}")
        target = _TARGETS.get((feature, self._size))
        return Row(feature, "window", self._size, seconds, target=target, peak_mb=peak_mb())

    def longest_stall(self) -> Row:
        during, seconds = max(self._stalls.items(), key=lambda item: item[1])
        note = during[0].lower() + during[1:]
        return Row(
            "Longest stall in a job", "window", self._size, seconds, target=_STALL, note=note
        )


def case_jobs(window: MainWindow, watch: Stopwatch, scratch: Path) -> Iterator[Row]:
    case, songs = window.case, window.songs
    yield watch.time("Select the closest passage", lambda: window.selecting.step(1))
    window.playback.stop()
    yield watch.time("Piano roll", window.commands["roll"].trigger)
    window.commands["roll"].trigger()
    for page, feature in enumerate(("Feature gallery", "Variation study")):
        yield watch.time(feature, window.lab.actions[page].trigger)
    window.lab.window.close()

    saved, report = scratch / "window.msim", scratch / "window.pdf"
    with patch.object(QFileDialog, "getSaveFileName", return_value=(str(saved), "")):
        yield watch.time("Save a case", window.cases.save_as)
    yield watch.time("Open a case, and check it", lambda: window.opening.open_paths([saved]))
    with (
        patch.object(QFileDialog, "getSaveFileName", return_value=(str(report), "")),
        patch.object(ExportDialog, "exec", return_value=True),
    ):
        yield watch.time("Report, PDF", lambda: export_actions.export_report(window))
    case.open(case.content)  # Forgets the file, so that nothing asks to save it again.
    yield watch.time("Change to `paper`", lambda: songs.use_model(load_model("paper")))
    case.undo()
    driving.settle(window)


def cancelling(window: MainWindow, size: str) -> Row:
    """From Cancel, a third of the way through a comparison, until its work has stopped."""
    window.songs.swap()
    driving.wait_until(lambda: all(job.share > 0.3 for job in window.jobs.shown()))
    began = clock()
    window.jobs.cancel(CHANNEL)
    driving.wait_until(lambda: all(t.name != f"msim {CHANNEL}" for t in threading.enumerate()))
    return Row("Cancel a comparison", "window", size, clock() - began)


def lab_jobs(window: MainWindow, inputs: Inputs) -> Iterator[Row]:
    watch, lab = Stopwatch(window, PAPERS_SET), window.lab.window
    lab.song_set.choose(inputs.papers_set)
    for page, name, feature in ((2, "ranking", "Rank features"), (3, "training", "Train")):
        window.lab.open(page)
        yield watch.time(feature, getattr(lab, name).start.click)
        if not getattr(lab, name).outcome.has_result:
            raise RuntimeError(f"{feature}: {getattr(lab, name).outcome.message.text()}")
    yield watch.longest_stall()


class Heartbeat:
    """The longest gap between the ticks of a timer on the UI thread."""

    def __init__(self) -> None:
        self.longest = self._last = 0.0
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def __enter__(self) -> "Heartbeat":
        self._last = clock()
        self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._tick()
        self._timer.stop()

    def _tick(self) -> None:
        now = clock()
        self.longest, self._last = max(self.longest, now - self._last), now
