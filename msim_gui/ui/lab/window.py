"""The lab's window and its four pages."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget, QWidget

from msim_gui.ui.lab.gallery import GalleryPage
from msim_gui.ui.lab.ranking import RankingPage
from msim_gui.ui.lab.song_set import SongSet
from msim_gui.ui.lab.study import StudyPage
from msim_gui.ui.lab.training import TrainingPage
from msim_gui.ui.widgets import column

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow


class LabWindow(QWidget):
    def __init__(self, main: MainWindow) -> None:
        super().__init__(main, Qt.WindowType.Window)
        self.setWindowTitle("Feature lab – msim")
        self.song_set = SongSet(main)
        self.gallery, self.study = GalleryPage(main), StudyPage(main)
        self.ranking = RankingPage(main, self.song_set)
        self.training = TrainingPage(main, self.song_set)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.gallery, "&Gallery")
        self.tabs.addTab(self.study, "&Variations")
        self.tabs.addTab(self.ranking, "&Ranking")
        self.tabs.addTab(self.training, "&Training")
        self.setLayout(column(self.tabs, margins=(10, 6, 10, 10)))
        self.resize((self.screen().availableSize() * 0.94).boundedTo(QSize(1400, 900)))

        self.ranking.chosen.connect(self._train_on)
        QShortcut(QKeySequence.StandardKey.Close, self).activated.connect(self.close)
        QShortcut(QKeySequence.StandardKey.Cancel, self).activated.connect(main.playback.stop)
        main.closing.connect(self.close)

    def open_page(self, page: int) -> None:
        self.tabs.setCurrentIndex(page)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def _train_on(self, choices: dict[str, str]) -> None:
        self.training.features.choose(choices)
        self.tabs.setCurrentWidget(self.training)
