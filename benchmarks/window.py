"""The real window under real mouse events: start-up, frames, clicks and stalls."""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.inputs import POP, Inputs
from benchmarks.measure import CPU_TIME, Row, peak_mb
from msim_gui.engine.model import load_model
from msim_gui.song.examples import examples
from msim_gui.ui.main_window import MainWindow
from msim_gui.ui.startup import start
from tests.ui import driving

clock = time.process_time if os.environ.get(CPU_TIME) else time.perf_counter

_FRAMES, _CLICKS = 60, 7
_LAUNCH = """
import json, sys, time
from PySide6.QtCore import QTimer
from msim_gui.cli.main import main
from msim_gui.ui import app

def now():
    return time.process_time() if sys.argv[1] == "cpu" else time.time() - float(sys.argv[1])

def watched(window, *arguments, real=app.start, **choices):
    beats, shown = [], {}

    def beat():
        beats.append(now())
        if window.windowHandle().isExposed():
            shown.setdefault("window", now())
        if window.case.analysis and "result" not in shown:
            window.repaint()
            shown["result"] = now()
        if "result" in shown and not window.jobs.busy():
            shown["stall"] = max(b - a for a, b in zip(beats, beats[1:]))
            print(json.dumps(shown))
            window.close()

    QTimer(window, interval=2, timeout=beat).start()
    real(window, *arguments, **choices)

app.start = watched
main(sys.argv[2:])
"""


def measure(inputs: Inputs) -> Iterator[Row]:
    yield from _launch(inputs)
    window = _ready_window()
    try:
        for size, pair in list(inputs.pairs.items())[: 1 if inputs.quick else None]:
            yield from _pair(window, size, pair, 5 if inputs.quick else _FRAMES)
    finally:
        window.close()


def _launch(inputs: Inputs) -> Iterator[Row]:
    runs = []
    for _ in range(1 if inputs.quick else 3):
        began = "cpu" if os.environ.get(CPU_TIME) else str(time.time())
        command = [sys.executable, "-c", _LAUNCH, began, *inputs.pair(POP)]
        done = subprocess.run(command, capture_output=True, check=True, timeout=300)
        runs.append(json.loads(done.stdout.splitlines()[-1]))
    for key, feature, target in (
        ("window", "Launch to window", 1.0),
        ("result", "Launch to first result", 3.5),
        ("stall", "Longest stall while starting", 0.1),
    ):
        yield Row(feature, "window", POP, float(np.median([r[key] for r in runs])), target=target)


def _ready_window() -> MainWindow:
    if QApplication.instance() is None:
        QApplication(["msim"])
    window = MainWindow(complete=False)
    window.resize(1600, 1000)
    window.show()
    start(window, [examples()[0].a, examples()[0].b])
    driving.wait_until(lambda: window.case.analysis is not None)
    driving.settle(window)
    return window


def _pair(window: MainWindow, size: str, pair: tuple[Path, Path], frames: int) -> Iterator[Row]:
    def row(feature: str, seconds: float, target: float | None = None) -> Row:
        return Row(feature, "window", size, seconds, target=target)

    began = clock()
    with _Heartbeat() as opening:
        window.songs.open_files(*pair)
        driving.wait_until(lambda: not window.jobs.busy("compare"))
        window.repaint()
        seconds = clock() - began
        driving.settle(window)
    yield Row("Files to drawn maps", "window", size, seconds, peak_mb=peak_mb())

    case, draw = window.case, random.Random(0)
    pane, slider = window.workspace.maps.mask_pane, window.workspace.header.threshold.slider

    def anywhere() -> tuple[int, int]:
        return draw.randrange(case.a.bar_count), draw.randrange(case.b.bar_count)

    def point(_: int) -> None:
        driving.move(pane.canvas, driving.cell(pane, *anywhere()))

    yield row("Hover, 95th percentile frame", _frame(point, frames), 0.016)
    driving.press(pane.canvas, None)
    yield row("Brush, 95th percentile frame", _frame(point, frames), 0.016)
    with _Heartbeat() as jobs:
        driving.release(pane.canvas, None)
        driving.settle(window)
        window.playback.stop()
    sweep = _frame(lambda step: slider.setValue(100 - step * 99 // frames), frames)
    yield row("Threshold, 95th percentile frame", sweep, 0.016)
    case.set_threshold(case.result.model.threshold)
    zoom = _frame(
        lambda step: driving.scroll(pane.canvas, None, 1 if step % 20 < 10 else -1), frames
    )
    yield row("Zoom, 95th percentile frame", zoom, 0.033)
    case.set_view(None)

    sounds, scores = [], []
    for match in case.result.candidates[:_CLICKS]:
        case.select(None)
        case.set_threshold(min(match.score, case.result.model.threshold))
        driving.settle(window)
        sound, score = _click(
            window, match.bars_a[len(match.bars_a) // 2], match.bars_b[len(match.bars_b) // 2]
        )
        sounds.append(sound)
        scores.append(score)
    if sounds:
        yield row("Click to first sound", float(np.median(sounds)), 0.1)
        yield row("Click to notation", float(np.median(scores)), 0.2)

    with jobs:
        for model in ("paper", "default"):
            window.songs.use_model(load_model(model))
            driving.settle(window)
    yield row("Longest stall during jobs", max(opening.longest, jobs.longest), 0.1)


def _frame(act: Callable[[int], None], count: int) -> float:
    """From an input event to the end of the painting that it causes."""
    times = []
    for step in range(count):
        began = clock()
        act(step)
        for _ in range(2):  # A layout that changes asks for its painting a turn later.
            QApplication.processEvents()
        times.append(clock() - began)
    return float(np.percentile(times, 95))


def _click(window: MainWindow, bar_a: int, bar_b: int) -> tuple[float, float]:
    player, notation = window.playback.player, window.workspace.passage.notation
    began, times = clock(), {}

    def both() -> bool:
        for name, happened in (("sound", player.sounding), ("notation", notation.shown)):
            if happened:
                times.setdefault(name, clock() - began)
        return len(times) == 2

    driving.click_cell(window.workspace.maps.mask_pane, bar_a, bar_b)
    driving.wait_until(both, 60)
    window.playback.stop()
    return times["sound"], times["notation"]


class _Heartbeat:
    """The longest gap between the ticks of a timer on the UI thread."""

    def __init__(self) -> None:
        self.longest = self._last = 0.0
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def __enter__(self) -> "_Heartbeat":
        self._last = clock()
        self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._tick()
        self._timer.stop()

    def _tick(self) -> None:
        now = clock()
        self.longest, self._last = max(self.longest, now - self._last), now
