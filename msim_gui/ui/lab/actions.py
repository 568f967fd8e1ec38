"""The Lab menu. The lab itself is built when it is first opened."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from msim_gui.ui.lab.window import LabWindow
    from msim_gui.ui.main_window import MainWindow

_COMMANDS = (
    ("Feature &gallery…", "See the two songs under all 33 features", "songs"),
    ("&Variation study…", "See how each feature reacts when a passage is varied", "songs"),
    ("&Rank features…", "Find the features that separate related from unrelated songs", None),
    ("&Train an ensemble…", "Build a model from your own features and songs", None),
)


class Lab:
    def __init__(self, main: MainWindow) -> None:
        self._main = main
        self.actions = [
            main.add_action("lab", text, partial(self.open, page), tip=tip, needs=needs)
            for page, (text, tip, needs) in enumerate(_COMMANDS)
        ]

    @cached_property
    def window(self) -> LabWindow:
        from msim_gui.ui.lab.window import LabWindow

        return LabWindow(self._main)

    def open(self, page: int) -> None:
        self.window.open_page(page)


def install(window: MainWindow) -> Lab:
    return Lab(window)
