"""Completes a window that is already showing, and gets it ready for the first click."""

import gc
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QTimer

from msim_gui.progress import Progress, silent
from msim_gui.song.examples import examples
from msim_gui.ui.heavy import collector_paused, load_library
from msim_gui.ui.main_window import MainWindow
from msim_gui.ui.songs import CHANNEL

_FIRST_PAINT = 0.1  # seconds in which the UI thread has the interpreter to itself
_PANELS = (
    "workspace",
    "case_actions",
    "export_actions",
    "presentation",
    "lab.actions",
)


def start(
    window: MainWindow,
    paths: Sequence[Path] = (),
    *,
    warm: bool = True,
    then: Callable[[], object] = lambda: None,
) -> None:
    """Load the panels, open `paths`, call `then`, and after the first result warm up the rest."""
    # The UI thread waits this long for the interpreter at each of a frame's many callbacks.
    sys.setswitchinterval(0.0005)
    jobs = window.jobs

    def open_songs() -> None:
        window.opening.open_paths(paths)
        window.welcome.expect_songs(False)
        if warm and jobs.busy(CHANNEL):
            jobs.ended.connect(first_result)
        elif warm:
            warm_up()
        then()

    def first_result(channel: str) -> None:
        if channel == CHANNEL:
            jobs.ended.disconnect(first_result)
            warm_up()

    def warm_up() -> None:
        jobs.run(
            "warm up", lambda progress: _warm_up(window, not paths, progress), title="Getting ready"
        )

    def steps() -> Iterator[None]:
        yield from window.completion
        open_songs()

    def panels_loaded(_: None) -> None:
        jobs.run_in_turns("start", steps())

    window.welcome.expect_songs(bool(paths))
    QTimer.singleShot(0, window, lambda: jobs.run("start", _load_panels, panels_loaded))


def _load_panels(_: Progress) -> None:
    with collector_paused():
        for name in (*(f"ui.{panel}" for panel in _PANELS), "song.load", "case.file"):
            import_module(f"msim_gui.{name}")
        gc.freeze()


def _warm_up(window: MainWindow, engine: bool, progress: Progress) -> None:
    from msim_gui.case.request import Request, WantedSong
    from msim_gui.sound.clips import warm_up

    time.sleep(_FIRST_PAINT)
    load_library("numba", progress)
    progress(0.2, "Preparing the sound")
    warm_up()
    window.playback.player.open()
    load_library("verovio", silent)
    import_module("msim_gui.ui.lab.window")
    if engine:
        progress(0.5, "Loading the engine")
        a, b = map(WantedSong.from_file, (examples()[0].a, examples()[0].b))
        Request(a, b).fulfil(lambda share, _: progress(0.7 + 0.3 * share, "Loading the engine"))
