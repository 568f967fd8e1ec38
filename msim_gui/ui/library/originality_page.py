"""Check a folder of pieces against the library."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFileDialog,
    QHeaderView,
    QLabel,
    QScrollArea,
    QTabWidget,
    QWidget,
)

from msim_gui.exhibits.gallery import gallery
from msim_gui.files import write_atomically
from msim_gui.library.results import Hit
from msim_gui.library.store import Library
from msim_gui.progress import Progress
from msim_gui.song.reading import counted
from msim_gui.ui.asking import ask_save_path
from msim_gui.ui.library.hits_view import HitsView
from msim_gui.ui.library.parts import (
    PAGE_MARGINS,
    SearchOptions,
    Stage,
    Summary,
    plain_table,
    side_by_side,
)
from msim_gui.ui.library.rows import Column, Rows
from msim_gui.ui.widgets import button, card, column, menu_text, plain_tip, row

if TYPE_CHECKING:
    from msim_gui.engine.model import Model
    from msim_gui.library.originality import CheckedPiece, Originality
    from msim_gui.ui.library.window import LibraryWindow

_CHANNEL = "originality"
_GALLERY_DPI = 125
_CHANCE = (
    "In a large library some works reach the threshold by chance: "
    "compare with pieces that are known to be unrelated."
)


def _closest(read: Callable[[Hit], object]) -> Callable[[CheckedPiece], object]:
    return lambda piece: read(piece.sources[0]) if piece.sources else None


_COLUMNS = (
    Column("Piece", lambda piece: piece.name),
    Column("Bars matched", lambda piece: piece.share_label(), lambda piece: piece.matched_share),
    Column("Score", _closest(lambda hit: f"{hit.score:.2f}")),
    Column("Closest source", _closest(lambda hit: hit.work.credit)),
)


class OriginalityPage(QWidget):
    def __init__(self, window: LibraryWindow) -> None:
        super().__init__()
        self._window = window
        self._folder: Path | None = None
        self._model: Model | None = None
        self.result: Originality | None = None
        self.choose = button("Choose folder…", self._choose)
        self.options = SearchOptions(window, with_model=True, exhaustive=False)
        self.start = button("Check", self._check, role="primary")
        self.save_table = button("Save table…", self._save_table)
        self.save_gallery = button("Save gallery…", self._save_gallery)

        self.rows, self.table = Rows(_COLUMNS), plain_table("Pieces")
        self.table.setModel(self.rows)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setColumnWidth(0, 150)
        for index in (1, 2):
            self.table.horizontalHeader().setSectionResizeMode(
                index, QHeaderView.ResizeMode.ResizeToContents
            )
        self.summary, self.hits = Summary(), HitsView(window)
        sources = side_by_side(
            card(column(self.hits.list, margins=(6, 6, 6, 6))), self.hits.passages, 0.42
        )
        sources.setOrientation(Qt.Orientation.Vertical)
        pieces = card(column(self.table, margins=(4, 4, 4, 4)))
        self.picture = QLabel(alignment=Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.picture.setAccessibleName("Gallery")
        self.picture.setStyleSheet("QLabel { background: white; }")
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(self.picture)
        table_page, gallery_page, results = QWidget(), QWidget(), QWidget()
        table_page.setLayout(column(side_by_side(pieces, sources, 0.47), margins=(0, 8, 0, 0)))
        gallery_page.setLayout(
            column(card(column(scroller, margins=(4, 4, 4, 4))), margins=(0, 8, 0, 0))
        )
        self.views = QTabWidget()
        self.views.addTab(table_page, "Table")
        self.views.addTab(gallery_page, "Gallery")
        results.setLayout(column(self.summary, (self.views, 1), spacing=2))
        self._stage = Stage(window, results)
        saving = row(self.save_table, self.save_gallery)
        tools = row(self.choose, self.options, self.start, None, saving, spacing=16)
        self.setLayout(column(tools, (self._stage, 1), spacing=8, margins=PAGE_MARGINS))

        self.table.selectionModel().currentRowChanged.connect(self._show_piece)
        window.shelf.changed.connect(self._enable)
        window.shelf.switched.connect(lambda: window.stop(_CHANNEL))
        self._enable()

    def _enable(self) -> None:
        self.start.setEnabled(bool(self._folder and self._window.shelf.works))
        for control in (self.save_table, self.save_gallery):
            control.setEnabled(self.result is not None)
        if self.result is None:
            self._stage.invite(
                "Check a folder of pieces against the library",
                "For each piece, such as the output of a generator, see its closest sources and "
                "the share of its bars that match a work in the library.",
            )

    def _choose(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "The pieces to check"):
            self._folder = Path(name)
            shortened = self.fontMetrics().elidedText(
                self._folder.name, Qt.TextElideMode.ElideMiddle, 200
            )
            self.choose.setText(menu_text(f"Folder: {shortened}"))
            self.choose.setToolTip(plain_tip(name))
            self._enable()

    def _check(self) -> None:
        folder, model, choices = self._folder, self.options.chosen_model(), self.options.choices()
        density = self.devicePixelRatioF()
        assert folder is not None

        def work(library: Library, progress: Progress) -> tuple[Originality, QImage]:
            from msim_gui.library.originality import check_originality

            check = check_originality(library, folder, model=model, progress=progress, **choices)
            picture = gallery(check).image(_GALLERY_DPI * density)
            picture.setDevicePixelRatio(density)
            return check, picture

        self._window.run(
            _CHANNEL, work, lambda made: self._show(*made, model), "Checking the pieces"
        )

    def _show(self, check: Originality, picture: QImage, model: Model) -> None:
        self.result, self._model = check, model
        self.summary.say(check.sentence(), f"{check.scope.sentence()} {_CHANCE}")
        self.picture.setPixmap(QPixmap(picture))
        self.rows.set_records(check.pieces)
        self._stage.show_results()
        self.table.selectRow(0)
        self._enable()
        if problems := check.problems:
            named = [f"{problem.path}: {problem.reason}" for problem in problems[:3]]
            self._window.show_error(
                "\n".join([f"{counted(len(problems), 'file')} skipped.", *named])
            )

    def _show_piece(self, index: QModelIndex) -> None:
        if index.isValid() and self._model:
            piece = self.rows.shown[index.row()]
            self.hits.show_hits(piece.song, piece.sources, self._model)

    def _save_table(self) -> None:
        self._save({"CSV": ".csv"}, lambda check, path: write_atomically(path, check.table()))

    def _save_gallery(self) -> None:
        kinds = {"PNG": ".png", "PDF": ".pdf", "SVG": ".svg"}
        self._save(kinds, lambda check, path: gallery(check).save(path))

    def _save(self, kinds: dict[str, str], write: Callable[[Originality, Path], None]) -> None:
        if (check := self.result) and (path := ask_save_path(self, "Save", "originality", kinds)):
            self._window.run(
                f"save {path}",
                lambda *_: write(check, path),
                lambda _: self._window.say(f"Saved {path.name}."),
                "Saving",
            )
