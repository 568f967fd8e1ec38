"""Every feature and metric, ranked by how well it separates a labelled set."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from msim_gui.case.records import PinnedMap
from msim_gui.case.state import Change
from msim_gui.features.registry import FEATURES, METRICS, PAPER_FEATURES
from msim_gui.progress import Progress
from msim_gui.song.table import table_bytes
from msim_gui.training.ranking import Ranked, best_metrics, rank_features, ranking_rows
from msim_gui.ui.asking import ask_save_path
from msim_gui.ui.lab.parts import PAGE_MARGINS, Outcome, save_bytes
from msim_gui.ui.lab.song_set import HOW_TO_LABEL, SongSet, SongSetRow, read_then
from msim_gui.ui.theme import colours
from msim_gui.ui.widgets import ElidedLabel, button, card, column, label, plain_tip, row

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_HEADINGS = {
    "": "",
    "Feature": "",
    "Group": "",
    "Metric": "",
    "AUC (95% interval)": "How often a related pair scores above an unrelated one",
    "From chance to perfect": "The AUC and its interval. The dashed line is chance, 0.5.",
    "Related first": "How often a song’s best-scoring partner is related to it",
    "Bars measured": "The share of bars in which the feature had something to count",
}
_PLOT = 5
_LOWEST_PLOTTED = 0.3
_READING = (
    "A pair’s score is how much the diagonal stands out in its best 8 × 8 bars; nothing is "
    "trained. Where intervals overlap, the order may be luck. Test features chosen here on other "
    "songs."
)


class IntervalPlot(QStyledItemDelegate):
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        super().paint(painter, option, index)
        value, low, high = index.data(Qt.ItemDataRole.UserRole)
        box = option.rect.adjusted(10, 0, -24, 0)

        def at(auc: float) -> QPointF:
            share = max(auc - _LOWEST_PLOTTED, 0) / (1 - _LOWEST_PLOTTED)
            return QPointF(box.left() + share * box.width(), box.center().y() + 1)

        painter.save()
        for mark, style in ((0.5, Qt.PenStyle.DashLine), (1, Qt.PenStyle.SolidLine)):
            painter.setPen(QPen(colours().control, 1, style))
            painter.drawLine(int(at(mark).x()), box.top(), int(at(mark).x()), box.bottom())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        ink = colours().accent if low > 0.5 else colours().faint
        painter.setPen(QPen(ink, 2, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        painter.drawLine(at(low), at(high))
        painter.setBrush(ink)
        painter.drawEllipse(at(value), 3, 3)
        painter.restore()


class RankingPage(QWidget):
    chosen = Signal(object)  # feature -> metric, to train on

    def __init__(self, main: MainWindow, songs: SongSet) -> None:
        super().__init__()
        self._main, self._songs = main, songs
        self.ranked: list[Ranked] = []
        self._listed: list[Ranked] = []
        self.chooser = SongSetRow(songs)
        self.start = button("Rank features", self._rank, role="primary")
        self._title = ElidedLabel("heading")
        self.every_metric = QCheckBox("Every metric, not only each feature’s best")
        self.table = _table()
        self.pin = button("Pin selected", self._pin, "Show these maps beside the main ones")
        self.train = button("Train on selected…", self._train)
        self.save = button("Save table…", self._save)
        result = column(
            row((self._title, 1), self.every_metric),
            (self.table, 1),
            row((label(_READING, "muted", wrap=True), 1), self.save, self.pin, self.train),
            margins=(12, 10, 12, 10),
        )
        self.outcome = Outcome(main, "lab ranking", card(result))
        self.outcome.say("Which features tell related songs from unrelated ones?", HOW_TO_LABEL)
        top = row((self.chooser, 1), self.start)
        self.setLayout(column(top, (self.outcome, 1), spacing=8, margins=PAGE_MARGINS))

        self.every_metric.toggled.connect(self._list)
        for signal in (songs.changed, self.outcome.changed, self.table.itemSelectionChanged):
            signal.connect(self._enable)
        main.case.subscribe(lambda _: self._enable(), Change.SONGS)
        self._enable()

    def _enable(self) -> None:
        selected = bool(self.table.selectedItems())
        self.start.setEnabled(self._songs.path is not None and not self.outcome.working)
        self.train.setEnabled(selected)
        self.pin.setEnabled(selected and self._main.case.analysis is not None)

    def _rank(self) -> None:
        path = self._songs.path
        assert path is not None

        def work(progress: Progress) -> tuple[str, list[Ranked]]:
            labelled, rest = read_then(path, progress)
            return f"{labelled.name}: {labelled.describe()}", rank_features(labelled, rest)

        def done(outcome: tuple[str, list[Ranked]]) -> None:
            title, self.ranked = outcome
            self._title.setText(title)
            self._list()

        self.outcome.run(work, done, "These songs cannot be ranked", "Ranking the features")

    def _list(self) -> None:
        self._listed = self.ranked if self.every_metric.isChecked() else best_metrics(self.ranked)
        self.table.clear()
        for place, one in enumerate(self._listed, 1):
            feature, auc = FEATURES[one.feature], one.auc
            name = feature.label + "  (paper)" * (one.feature in PAPER_FEATURES)
            shares = f"{one.first.value:.0%}", f"{one.measured:.0%}"
            metric = METRICS[one.metric] if feature.metrics[1:] else "Difference"
            cells = str(place), name, feature.group, metric, auc.text(), "", *shares
            item = QTreeWidgetItem(self.table, list(cells))
            item.setToolTip(1, plain_tip(feature.name, feature.meaning))
            item.setSizeHint(_PLOT, QSize(0, self.fontMetrics().height() + 10))
            ends = (auc.value if end is None else end for end in (auc.low, auc.high))
            item.setData(_PLOT, Qt.ItemDataRole.UserRole, [auc.value, *ends])

    def _selected(self) -> list[Ranked]:
        rows = sorted(map(self.table.indexOfTopLevelItem, self.table.selectedItems()))
        return [self._listed[place] for place in rows]

    def _pin(self) -> None:
        for one in self._selected():
            self._main.case.pin(PinnedMap(one.feature, one.metric))
        self._main.notify("Pinned beside the maps in the main window.")

    def _train(self) -> None:
        self.chosen.emit({one.feature: one.metric for one in best_metrics(self._selected())})

    def _save(self) -> None:
        rows = ranking_rows(self.ranked)
        if path := ask_save_path(self, "Save table", "Feature ranking", {"CSV": ".csv"}):
            save_bytes(self._main, path, lambda: table_bytes(rows))


def _table() -> QTreeWidget:
    table = QTreeWidget()
    table.setAccessibleName("Ranking")
    table.setHeaderLabels(list(_HEADINGS))
    for place, tip in enumerate(_HEADINGS.values()):
        table.headerItem().setToolTip(place, tip)
    table.setRootIsDecorated(False)
    table.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
    table.setItemDelegateForColumn(_PLOT, IntervalPlot(table))
    header = table.header()
    header.setStretchLastSection(False)
    header.setSectionsMovable(False)
    for place, letters in enumerate((4, 30, 26, 14, 19, 0, 13, 15)):
        header.resizeSection(place, letters * table.fontMetrics().horizontalAdvance("0"))
    header.setSectionResizeMode(_PLOT, QHeaderView.ResizeMode.Stretch)
    return table
