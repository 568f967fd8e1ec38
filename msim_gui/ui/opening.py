"""The ways that files reach the window: dialogs, drops, the recent list and the examples."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QFileDialog, QMenu

from msim_gui.song.examples import Example, examples
from msim_gui.ui.asking import song_filter
from msim_gui.ui.widgets import menu_text

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_MOST_RECENT = 12


def dropped_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class Opening:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.recent_menu = QMenu("Open &recent", window)
        self.recent_menu.aboutToShow.connect(self._fill_recent_menu)
        self.examples_menu = QMenu("Open e&xample", window)
        for example in examples():
            action = self.examples_menu.addAction(menu_text(example.title))
            action.triggered.connect(lambda _=False, chosen=example: self.open_example(chosen))

    def open_paths(self, paths: Sequence[Path], side: str | None = None) -> None:
        """A case, a pair, or one song: that goes to `side`, or else joins A as the new B."""
        from msim_gui.case.file import is_case

        window = self._window
        window.complete()
        cases = [path for path in paths if is_case(path)]
        if len(paths) > 2 or (cases and len(paths) > 1):
            window.show_error("Open one song, two songs or one case at a time.")
        elif cases:
            window.cases.open(cases[0])
        elif len(paths) == 2:
            window.songs.open_files(*paths)
        elif paths:
            window.songs.open_as(side or "b", paths[0])

    def open_example(self, example: Example) -> None:
        self.open_paths([example.a, example.b])

    def choose_files(self) -> None:
        self.open_paths(self._ask("Open one song or two, or a case", several=True))

    def choose_song(self, side: str) -> None:
        if path := self.ask_for_song(f"Open song {side.upper()}"):
            self.open_paths([path], side)

    def ask_for_song(self, title: str) -> Path | None:
        return next(iter(self._ask(title, several=False)), None)

    def recent(self) -> list[Path]:
        stored = self._window.settings.value("recent", [], list)
        return [Path(str(name)) for name in stored] if isinstance(stored, list) else []

    def remember(self, path: Path) -> None:
        path = path.absolute()
        if not any(path in (example.a, example.b) for example in examples()):
            paths = list(dict.fromkeys([path, *self.recent()]))[:_MOST_RECENT]
            self._window.settings.setValue("recent", list(map(str, paths)))

    def _ask(self, title: str, *, several: bool) -> list[Path]:
        from msim_gui.case.file import SUFFIX

        kinds = song_filter("Music and cases", SUFFIX) if several else song_filter()
        folder = next((str(path.parent) for path in self.recent()), "")
        if several:
            names, _ = QFileDialog.getOpenFileNames(self._window, title, folder, kinds)
        else:
            names = [QFileDialog.getOpenFileName(self._window, title, folder, kinds)[0]]
        return [Path(name) for name in names if name]

    def _fill_recent_menu(self) -> None:
        menu, paths = self.recent_menu, self.recent()
        menu.clear()
        for path in paths:
            action = menu.addAction(f"{menu_text(path.name)}\t{menu_text(path.parent.name)}")
            action.triggered.connect(lambda _=False, chosen=path: self.open_paths([chosen]))
        menu.addSeparator()
        clear = menu.addAction("Clear this list" if paths else "No recent files")
        clear.setEnabled(bool(paths))
        clear.triggered.connect(lambda: self._window.settings.remove("recent"))
