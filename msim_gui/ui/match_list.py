"""The ranked matches with their repeats and, set apart, the closest below the threshold."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from msim_gui.case.records import Selection
from msim_gui.case.state import Case, Change
from msim_gui.engine.explain import COMMONPLACE
from msim_gui.engine.result import Match
from msim_gui.exhibits.colours import SELECTION
from msim_gui.exhibits.labels import match_bars, match_parts, match_relation
from msim_gui.library.results import counted
from msim_gui.song.labels import span_label, span_times
from msim_gui.ui.theme import colours, scaled_font, song_colour
from msim_gui.ui.widgets import plain_tip

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_BELOW_SHOWN = 5
_ENTRY = Qt.ItemDataRole.UserRole
_Align = Qt.AlignmentFlag
Index = QModelIndex | QPersistentModelIndex


@dataclass(frozen=True)
class Entry:
    """One row: a match, or with none the heading of a group."""

    match: Match | None
    lines: tuple[str, ...]  # under the bars
    rank: str = ""
    below: bool = False
    repeat: bool = False
    folds: bool = False


class MatchList(QTreeWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._case = window, window.case
        self.entries: list[Entry] = []
        self._items: list[QTreeWidgetItem] = []
        self._shape: object = None
        self._pointed: Entry | None = None
        self.setAccessibleName("Matches")
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setMouseTracking(True)
        self.setExpandsOnDoubleClick(False)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Row(self, window.case))
        self.itemClicked.connect(self._activate)
        self.itemEntered.connect(self._point_at)
        self.viewportEntered.connect(lambda: self._case.set_brush(None))
        window.case.subscribe(self._case_changed)

    def entry(self, item: QTreeWidgetItem | Index) -> Entry:
        at = item.data(0, _ENTRY) if isinstance(item, QTreeWidgetItem) else item.data(_ENTRY)
        return self.entries[at]

    def is_pointed_at(self, entry: Entry) -> bool:
        return entry is self._pointed

    def leaveEvent(self, event: QEvent) -> None:
        self._case.set_brush(None)
        super().leaveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows select, Enter plays, and Space is left to the window."""
        before = self.currentItem()
        if event.key() == Qt.Key.Key_Space:
            event.ignore()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and before:
            self._activate(before)
        else:
            super().keyPressEvent(event)
            item = self.currentItem()
            if item is not before and (match := self.entry(item).match):
                self._window.selecting.choose_match(match, play=False)

    def _activate(self, item: QTreeWidgetItem) -> None:
        if match := self.entry(item).match:
            self._window.selecting.choose_match(match)
        else:
            item.setExpanded(not item.isExpanded())

    def _point_at(self, item: QTreeWidgetItem) -> None:
        match = self.entry(item).match
        self._case.set_brush(Selection.of(match) if match else None)

    def _case_changed(self, change: Change) -> None:
        if Change.RESULT in change:
            self._shape = None
        if Change.THRESHOLD in change:
            self._fill()
        if change & (Change.THRESHOLD | Change.SELECTION):
            self._show_selection(scroll=Change.SELECTION in change)
        if Change.HOVER in change:
            pointed = self._entry_under_pointer()
            if pointed is not self._pointed:
                self._pointed = pointed
                self.viewport().update()
        if change & (Change.VIEW | Change.FINDINGS):
            self.viewport().update()

    def _entry_under_pointer(self) -> Entry | None:
        if self._case.hover is None:
            return None
        bar_a, bar_b = self._case.hover
        for entry in self.entries:
            places = (entry.match, *entry.match.repeats) if entry.match else ()
            if any(bar_a in place.bars_a and bar_b in place.bars_b for place in places):
                return entry
        return None

    def _fill(self) -> None:
        matches = self._case.result.matches if self._case.analysis else []
        shape = [len(match.repeats) for match in matches]
        if shape == self._shape:
            return
        self._shape, self._pointed = shape, None
        self.clear()
        self.entries, self._items = [], []
        root = self.invisibleRootItem()
        for rank, match in enumerate(matches, 1):
            self._add(root, Entry(match, self._lines(match), str(rank)))
            if match.repeats:
                heading = f"Also at {counted(len(match.repeats), 'other place')}"
                group = self._add(root, Entry(None, (heading,), folds=True))
                for repeat in match.repeats:
                    self._add(group, Entry(repeat, (), repeat=True))
        below = self._case.result.candidates[len(matches) :] if self._case.analysis else ()
        if below:
            heading_item = self._add(root, Entry(None, ("Below the threshold: not matches",)))
            heading_item.setFlags(Qt.ItemFlag.NoItemFlags)
        for match in below[:_BELOW_SHOWN]:
            self._add(root, Entry(match, self._lines(match), below=True))

    def _lines(self, match: Match) -> tuple[str, ...]:
        a, b = self._case.a, self._case.b
        chance = f"Chance: {match.chance.brief()}" if match.chance else ""
        lines = tuple(filter(None, (match_parts(a, b, match), match_relation(match), chance)))
        return lines or (f"{span_times(a, match.bars_a)} and {span_times(b, match.bars_b)}",)

    def _add(self, parent: QTreeWidgetItem, entry: Entry) -> QTreeWidgetItem:
        item, words = QTreeWidgetItem(parent), list(entry.lines)
        item.setData(0, _ENTRY, len(self.entries))
        if match := entry.match:
            standing = ", below the threshold" if entry.below else ""
            bars = match_bars(self._case.a, self._case.b, match)
            words.insert(0, f"{bars}, score {match.score:.2f}{standing}")
            words += [COMMONPLACE] if match.commonplace else []
            item.setToolTip(0, plain_tip(*words, match.chance.sentence() if match.chance else ""))
        item.setData(0, Qt.ItemDataRole.AccessibleTextRole, ". ".join(words))
        self.entries.append(entry)
        self._items.append(item)
        return item

    def _show_selection(self, *, scroll: bool) -> None:
        selection = self._case.selection
        for entry, item in zip(self.entries, self._items, strict=True):
            if selection and entry.match and selection.covers(entry.match):
                self.setAutoScroll(scroll)
                self.setCurrentItem(item)
                self.setAutoScroll(True)
                return
        self.clearSelection()


class _Row(QStyledItemDelegate):
    def __init__(self, view: MatchList, case: Case) -> None:
        super().__init__(view)
        self._view, self._case = view, case

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        entry, line = self._view.entry(index), option.fontMetrics.height()
        if entry.match is None or entry.repeat:
            return QSize(0, line + (6 if entry.folds or entry.repeat else 14))
        return QSize(0, line * (1 + len(entry.lines)) + 13)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, theme, box, state = self._view.entry(index), colours(), option.rect, option.state
        painter.save()
        painter.fillRect(box, theme.panel)
        if state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, theme.chosen)
            painter.fillRect(QRect(box.left(), box.top(), 3, box.height()), SELECTION)
        elif state & QStyle.StateFlag.State_MouseOver or self._view.is_pointed_at(entry):
            painter.fillRect(box, theme.hover)
        if not (entry.folds or entry.repeat) and index.row():
            painter.fillRect(QRect(box.left(), box.top(), box.width(), 1), theme.border)
        if state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(theme.accent)
            painter.drawRect(box.adjusted(0, 0, -1, -1))
        painter.setFont(scaled_font(option.font, 0.92))
        if entry.match:
            self._paint_match(painter, option, entry, entry.match)
        elif entry.folds:
            arrow = "▾" if state & QStyle.StateFlag.State_Open else "▸"
            _write(painter, box.adjusted(28, 0, 0, 0), f"{arrow} {entry.lines[0]}", theme.accent)
        else:
            painter.fillRect(box, theme.window)
            painter.setFont(scaled_font(option.font, 0.92, bold=True))
            _write(painter, box.adjusted(10, 0, 0, 0), entry.lines[0], theme.muted)
        painter.restore()

    def _paint_match(
        self, painter: QPainter, option: QStyleOptionViewItem, entry: Entry, match: Match
    ) -> None:
        case, theme, line = self._case, colours(), option.fontMetrics.height()
        in_view = all(
            bars.start < end and bars.stop > start
            for bars, (start, end) in ((match.bars_a, case.view.a), (match.bars_b, case.view.b))
        )
        painter.setOpacity(1 if in_view else 0.5)
        top = option.rect.top() + (3 if entry.repeat else 6)
        first = QRect(28, top, option.rect.right() - 36, line)
        for number, text in enumerate(entry.lines, 1):
            box = first.translated(0, number * line + 1)
            if match.commonplace and number == len(entry.lines):
                taken = _write(painter, box, "commonplace", theme.warning, _Align.AlignRight)
                box.setWidth(box.width() - taken - 6)
            _write(painter, box, text, theme.muted)

        ink = theme.muted if entry.below else theme.text
        painter.setFont(scaled_font(option.font, bold=not (entry.below or entry.repeat)))
        _write(painter, QRect(4, top, 22, line), entry.rank, theme.muted, _Align.AlignHCenter)
        taken = _write(painter, first, f"{match.score:.2f}", ink, _Align.AlignRight)
        first.setWidth(first.width() - taken - 4)
        for side, song, bars in (("a", case.a, match.bars_a), ("b", case.b, match.bars_b)):
            span = span_label(song, bars).removeprefix("bars ").removeprefix("bar ")
            first.setLeft(
                first.left() + _write(painter, first, side.upper(), song_colour(side)) + 4
            )
            first.setLeft(first.left() + _write(painter, first, span, ink) + 10)


def _write(
    painter: QPainter,
    box: QRect,
    text: str,
    colour: QColor,
    align: Qt.AlignmentFlag = _Align.AlignLeft,
) -> int:
    """One line, shortened to fit. Returns its width."""
    metrics = painter.fontMetrics()
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.setPen(colour)
    painter.drawText(box, align | _Align.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
    return metrics.horizontalAdvance(text)
