"""Loads the heavy libraries behind a window that is already showing."""

import gc
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QTimer

from msim_gui.progress import Progress
from msim_gui.ui.main_window import MainWindow

_PANELS = (
    "workspace",
    "case_actions",
    "export_actions",
    "presentation",
)


def start(
    window: MainWindow,
    paths: Sequence[Path] = (),
    *,
    sound: bool = True,
    then: Callable[[], object] = lambda: None,
) -> None:
    """Complete the window, open `paths`, and get ready for the first click."""
    # The UI thread waits this long for the interpreter at each of a frame's many callbacks.
    sys.setswitchinterval(0.0005)

    def load_panels(progress: Progress) -> None:
        for name in _PANELS:
            import_module(f"msim_gui.ui.{name}")

    def panels_loaded(_: None) -> None:
        window.complete()
        window.opening.open_paths(paths)
        window.jobs.run("warm up", warm_up, title="" if paths else "Getting ready")
        then()

    def warm_up(progress: Progress) -> None:
        if sound:
            from msim_gui.sound.clips import warm_up

            progress(0.1, "Preparing the sound")
            warm_up()
            window.playback.player.open()
        gc.freeze()

    QTimer.singleShot(0, window, lambda: window.jobs.run("start", load_panels, panels_loaded))
