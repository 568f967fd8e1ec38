"""The list of models, each with its measured error rates."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QWheelEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from msim_gui.case.state import Change
from msim_gui.engine.model import Model, installed_models
from msim_gui.engine.result import ModelIdentity
from msim_gui.ui.songs import CHANNEL
from msim_gui.ui.theme import colours, scaled_font
from msim_gui.ui.widgets import plain_tip

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_LIST_WIDTH = 440
_PADDING = 9
_LABEL, _RATES = Qt.ItemDataRole.UserRole + 1, Qt.ItemDataRole.AccessibleDescriptionRole
_WRAP = Qt.TextFlag.TextWordWrap
Index = QModelIndex | QPersistentModelIndex


class ModelChooser(QComboBox):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window = window
        self._models: list[Model] = []
        self.setAccessibleName("Model")
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("paper (reimplementation)") + 40)
        self.setItemDelegate(_ModelRow(self))
        self.view().setMinimumWidth(_LIST_WIDTH)
        self.activated.connect(self._choose)
        window.songs.models_changed.connect(self._fill)
        window.jobs.ended.connect(self._job_ended)
        window.case.subscribe(lambda _: self._fill(), Change.RESULT)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # A stray turn of the wheel must not rerun the analysis.

    def _choose(self, index: int) -> None:
        if index < len(self._models):
            self._window.songs.use_model(self._models[index])

    def _job_ended(self, channel: str) -> None:
        if channel == CHANNEL:  # It may have failed, or been cancelled.
            self._show_current()

    def _fill(self) -> None:
        analysis = self._window.case.analysis
        if analysis is None:
            return
        models = {m.identity.sha256: m for m in (*installed_models(), analysis.model)}
        self._models = list(models.values())
        self.clear()
        for model in self._models:
            name = model.identity.name
            published = name == "paper" and model.shipped
            self._add("paper (reimplementation)" if published else name, model.identity)
        if analysis.result.model.sha256 not in models:
            self._add(f"{analysis.result.model.name} (stored)", analysis.result.model)
        self._show_current()

    def _add(self, text: str, identity: ModelIdentity) -> None:
        self.addItem(text, identity.sha256)
        self.setItemData(self.count() - 1, identity.label, _LABEL)
        self.setItemData(self.count() - 1, identity.error_rates, _RATES)

    def _show_current(self) -> None:
        if analysis := self._window.case.analysis:
            identity = analysis.result.model
            self.setCurrentIndex(self.findData(identity.sha256))
            self.setToolTip(plain_tip(identity.label, identity.error_rates))


class _ModelRow(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        area = QRect(0, 0, _LIST_WIDTH - 4 * _PADDING, 0)
        rates = option.fontMetrics.boundingRect(area, _WRAP, index.data(_RATES))
        return QSize(area.width(), option.fontMetrics.height() + rates.height() + 2 * _PADDING + 2)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, colours().chosen)
        box = option.rect.adjusted(_PADDING, _PADDING, -_PADDING, 0)
        painter.setFont(scaled_font(option.font, bold=True))
        painter.setPen(colours().text)
        title = painter.fontMetrics().elidedText(
            index.data(_LABEL), Qt.TextElideMode.ElideRight, box.width()
        )
        painter.drawText(box, Qt.TextFlag.TextSingleLine, title)
        painter.setFont(option.font)
        painter.setPen(colours().muted)
        box.setTop(box.top() + option.fontMetrics.height() + 2)
        painter.drawText(box, _WRAP, index.data(_RATES))
        painter.restore()
