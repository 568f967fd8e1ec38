"""A song's hits beside the passages of the one in hand."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from msim_gui.library.results import Hit
from msim_gui.song.model import Song
from msim_gui.ui.library.passages import PassagesPanel, Shown
from msim_gui.ui.library.result_list import ResultList, hit_entry

if TYPE_CHECKING:
    from msim_gui.engine.model import Model
    from msim_gui.ui.library.window import LibraryWindow


class HitsView(QObject):
    """Its page lays out `list` and `passages`."""

    def __init__(self, window: LibraryWindow) -> None:
        super().__init__(window)
        self._window = window
        self._pairs: list[tuple[Song, Hit, Model]] = []
        self.list, self.passages = ResultList("Closest works"), PassagesPanel(window)
        self.list.currentRowChanged.connect(self._show)
        self.list.play_asked.connect(lambda: self.passages.play())
        self.list.open_asked.connect(self._open)

    def show_hits(self, song: Song, hits: Sequence[Hit], model: Model) -> None:
        self.list.clear()
        self._pairs = [(song, hit, model) for hit in hits]
        self.list.show_entries([hit_entry(song, hit) for hit in hits])

    def _show(self, number: int) -> None:
        shown = None
        if number >= 0:
            song, hit, model = self._pairs[number]
            shown = Shown(song, hit.song, hit.match, model) if hit.match else None
        self.passages.show_passages(shown)

    def _open(self, number: int) -> None:
        song, hit, model = self._pairs[number]
        self._window.open_pair(song, hit.song, hit.match, model)
