"""The lab's window and its four pages."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget, QWidget

from msim_gui.ui.lab.gallery import GalleryPage
from msim_gui.ui.lab.parts import holding
from msim_gui.ui.lab.ranking import RankingPage
from msim_gui.ui.lab.song_set import SongSet
from msim_gui.ui.lab.study import StudyPage
from msim_gui.ui.lab.training import TrainingPage
from msim_gui.ui.widgets import ElidedLabel, column

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_PAGES = {
    "gallery": "&Gallery",
    "study": "&Variations",
    "ranking": "&Ranking",
    "training": "&Training",
}


class LabWindow(QWidget):
    def __init__(self, main: MainWindow) -> None:
        super().__init__(main, Qt.WindowType.Window)
        self.setWindowTitle("Feature lab – msim")
        self._main, self.song_set = main, SongSet(main)
        self.tabs = QTabWidget()
        for title in _PAGES.values():
            self.tabs.addTab(holding(column()), title)
        self.message = ElidedLabel("muted")  # The main window's status line may be covered.
        self.setLayout(column((self.tabs, 1), self.message, spacing=3, margins=(10, 6, 10, 3)))
        self.resize((self.screen().availableSize() * 0.94).boundedTo(QSize(1400, 900)))

        self.tabs.currentChanged.connect(self._fill)
        QShortcut(QKeySequence.StandardKey.Close, self).activated.connect(self.close)
        QShortcut(QKeySequence.StandardKey.Cancel, self).activated.connect(main.playback.stop)
        main.status.said.connect(self.message.setText)
        main.closing.connect(self.close)

    # Each page is built when it is first shown: all four at once would stall the window.

    @cached_property
    def gallery(self) -> GalleryPage:
        return GalleryPage(self._main)

    @cached_property
    def study(self) -> StudyPage:
        return StudyPage(self._main)

    @cached_property
    def ranking(self) -> RankingPage:
        page = RankingPage(self._main, self.song_set)
        page.chosen.connect(self._train_on)
        return page

    @cached_property
    def training(self) -> TrainingPage:
        return TrainingPage(self._main, self.song_set)

    def open_page(self, page: int) -> None:
        self.tabs.setCurrentIndex(page)
        self._fill(page)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def _fill(self, index: int) -> None:
        tab = self.tabs.widget(index)
        if tab and (layout := tab.layout()) is not None and not layout.count():
            layout.addWidget(getattr(self, list(_PAGES)[index]))

    def _train_on(self, choices: dict[str, str]) -> None:
        self.training.features.choose(choices)
        self.tabs.setCurrentIndex(list(_PAGES).index("training"))
