"""The real window under real mouse events: frames, clicks and jobs."""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PySide6.QtWidgets import QApplication

from benchmarks.inputs import Inputs
from benchmarks.measure import Row, clock
from benchmarks.window_jobs import Stopwatch, cancelling, case_jobs, lab_jobs
from msim_gui.case.state import Content
from msim_gui.song.examples import examples
from msim_gui.ui.main_window import MainWindow
from msim_gui.ui.startup import start
from tests.ui import driving

_FRAMES, _CLICKS = 60, 7


def measure(inputs: Inputs) -> Iterator[Row]:
    window = _ready_window()
    try:
        for size, pair in inputs.pairs.items():
            watch = Stopwatch(window, size)
            yield watch.time("Open two files", partial(window.songs.open_files, *pair))
            yield from _pointing(window, size, 5 if inputs.quick else _FRAMES)
            yield from case_jobs(window, watch, inputs.scratch)
            yield watch.longest_stall()
        yield cancelling(window, size)
        if not inputs.quick:
            yield from lab_jobs(window, inputs)
    finally:
        window.case.open(Content())
        window.close()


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


def _pointing(window: MainWindow, size: str, frames: int) -> Iterator[Row]:
    def row(feature: str, seconds: float, target: float | None = None) -> Row:
        return Row(feature, "window", size, seconds, target=target)

    case, draw = window.case, random.Random(0)
    pane, slider = window.workspace.maps.mask_pane, window.workspace.header.threshold.slider

    def anywhere() -> tuple[int, int]:
        return draw.randrange(case.a.bar_count), draw.randrange(case.b.bar_count)

    def point(_: int) -> None:
        driving.move(pane.canvas, driving.cell(pane, *anywhere()))

    yield row("Hover, 95th percentile frame", _frame(point, frames), 0.016)
    driving.press(pane.canvas, None)
    yield row("Brush, 95th percentile frame", _frame(point, frames), 0.016)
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
    case.set_threshold(case.result.model.threshold)
    case.select(None)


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
    began, clicked, times = clock(), time.perf_counter(), {}

    def both() -> bool:
        if player.sounding:  # It starts on its own thread, while this one is still painting.
            times.setdefault("sound", time.perf_counter() - clicked - player.position)
        if notation.shown:
            times.setdefault("notation", clock() - began)
        return len(times) == 2

    driving.click_cell(window.workspace.maps.mask_pane, bar_a, bar_b)
    driving.wait_until(both, 60)
    window.playback.stop()
    return times["sound"], times["notation"]
