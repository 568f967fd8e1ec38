"""The labelled songs that the ranking and the training share, and the row that chooses them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from msim_gui.progress import Progress, stage
from msim_gui.training.labelled import LabelledSet, read_labelled, training_folder
from msim_gui.ui.widgets import ElidedLabel, button, label, plain_tip, row

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

HOW_TO_LABEL = (
    "Choose a folder with a subfolder for each group of related songs, or whose file names begin "
    "with their group and “_”. Or choose a CSV with the columns file and group, or file_a and "
    "file_b for pairs."
)


class SongSet(QObject):
    """Holds only the place. Each job reads it afresh, so that corrected labels take effect."""

    changed = Signal()

    def __init__(self, main: MainWindow) -> None:
        super().__init__(main)
        self.path: Path | None = None

    def choose(self, path: Path) -> None:
        self.path = path
        self.changed.emit()


class SongSetRow(QWidget):
    def __init__(self, songs: SongSet) -> None:
        super().__init__()
        self._songs, self._name = songs, ElidedLabel()
        self.folder = button("Choose folder…", self._choose_folder, HOW_TO_LABEL)
        self.table = button("Choose CSV…", self._choose_table, HOW_TO_LABEL)
        self.setLayout(
            row(
                label("Labelled songs", "heading"),
                self.folder,
                self.table,
                (self._name, 1),
                spacing=8,
            )
        )
        songs.changed.connect(self._show_name)
        self._show_name()

    def _show_name(self) -> None:
        self._name.setText(name := str(self._songs.path or ""))
        self._name.setToolTip(plain_tip(name))

    def _start(self) -> str:
        return str(self._songs.path.parent) if self._songs.path else ""

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Choose song groups", self._start()):
            self._songs.choose(Path(name))

    def _choose_table(self) -> None:
        kinds = "Tables (*.csv *.tsv *.txt);;All files (*)"
        if name := QFileDialog.getOpenFileName(self, "Choose a table", self._start(), kinds)[0]:
            self._songs.choose(Path(name))


def read_then(path: Path, progress: Progress) -> tuple[LabelledSet, Progress]:
    """The songs, and the progress that is left for the work on them."""
    return read_labelled(training_folder(path), stage(progress, 0, 0.1)), stage(progress, 0.1, 1)
