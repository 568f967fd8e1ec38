"""The panels of an open comparison, in their places."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from msim_gui.ui.header import Header
from msim_gui.ui.maps.board import MapBoard
from msim_gui.ui.passage import Passage
from msim_gui.ui.sidebar import Sidebar
from msim_gui.ui.transport import Transport
from msim_gui.ui.why_panel import WhyPanel
from msim_gui.ui.widgets import card, column

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_GAP = 6


class Workspace(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window = window

    def build(self) -> Iterator[None]:
        window = self._window
        self.header = Header(window)
        yield
        self.sidebar = Sidebar(window)
        yield
        self.maps = MapBoard(window)
        yield
        self.passage = Passage(window, self.sidebar.findings.add_action)
        self.why = WhyPanel(window)
        self.transport = Transport(window)
        yield

        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        why = card(column(self.why, margins=(2, 2, 2, 2)))
        reading = self._split("reading", across, (self.passage, 730, 3), (why, 330, 1))
        work = self._split("work", down, (self.maps, 340, 3), (reading, 230, 2))
        body = self._split("body", across, (self.sidebar, 280, 0), (work, 1060, 1))
        yield
        self.setLayout(column(self.header, (body, 1), self.transport, spacing=_GAP))

    def _split(
        self, name: str, way: Qt.Orientation, *panels: tuple[QWidget, int, int]
    ) -> QSplitter:
        """Each panel comes with its first size and its share of any more room."""
        splitter, settings, key = QSplitter(way), self._window.settings, f"layout/{name}"
        for index, (panel, _, share) in enumerate(panels):
            splitter.addWidget(panel)
            splitter.setStretchFactor(index, share)
        splitter.setChildrenCollapsible(False)
        splitter.setHandleWidth(_GAP)
        first_sizes = [size for _, size, _ in panels]
        splitter.setSizes(first_sizes)
        if isinstance(stored := settings.value(key), QByteArray):
            splitter.restoreState(stored)
        splitter.splitterMoved.connect(lambda: settings.setValue(key, splitter.saveState()))
        return splitter
