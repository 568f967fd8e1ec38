"""A table of any records, which sorts and filters in Python's own time: libraries are long."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from msim_gui.ui.widgets import plain_tip

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()


@dataclass(frozen=True)
class Column:
    title: str
    value: Callable[[Any], object]
    order: Callable[[Any], float] | None = None  # where the value is not what it sorts by
    editable: bool = False
    tip: Callable[[Any], str] | None = None

    def text(self, record: object) -> str:
        value = self.value(record)
        return "" if value is None else str(value)

    def key(self, record: object) -> tuple[float, str]:
        value = (self.order or self.value)(record)
        if isinstance(value, int | float):
            return value, ""
        return float("inf"), self.text(record).casefold()


class Rows(QAbstractTableModel):
    edited = Signal(object, str, str)  # the record, the column's title, and what was typed

    def __init__(self, columns: Sequence[Column]) -> None:
        super().__init__()
        self.columns = columns
        self.shown: list[Any] = []
        self._records: Sequence[Any] = ()
        self._words: list[str] = []
        self._sorting = -1, False

    def set_records(self, records: Sequence[Any]) -> None:
        self._records = records
        self._arrange()

    def set_filter(self, text: str) -> None:
        self._words = text.casefold().split()
        self._arrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order == Qt.SortOrder.DescendingOrder
        self._arrange()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        wanted = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.columns[section].title if wanted else None

    def data(self, index: Index, role: int = 0) -> str | None:
        column, record = self.columns[index.column()], self.shown[index.row()]
        if role == _Role.ToolTipRole:
            return plain_tip((column.tip or column.text)(record))
        return column.text(record) if role in (_Role.DisplayRole, _Role.EditRole) else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.isValid() and self.columns[index.column()].editable
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag(0))

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        column, record = self.columns[index.column()], self.shown[index.row()]
        if value != column.text(record):
            self.edited.emit(record, column.title, value)
        return True

    def _arrange(self) -> None:
        shown = [record for record in self._records if self._fits(record)]
        column, descending = self._sorting
        if column >= 0:
            shown.sort(key=self.columns[column].key, reverse=descending)
        if [getattr(r, "id", r) for r in shown] == [getattr(r, "id", r) for r in self.shown]:
            # The same rows: the cursor, and an edit under way, stay where they are.
            self.shown = shown
            self.layoutAboutToBeChanged.emit()
            self.layoutChanged.emit()
            return
        self.beginResetModel()
        self.shown = shown
        self.endResetModel()

    def _fits(self, record: object) -> bool:
        if not self._words:
            return True
        text = " ".join(column.text(record) for column in self.columns).casefold()
        return all(word in text for word in self._words)
