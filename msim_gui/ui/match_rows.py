"""The rows of the match list, and how they are drawn."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap, QPixmapCache
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from msim_gui.case.state import Case
from msim_gui.engine.result import Match
from msim_gui.exhibits.colours import SELECTION
from msim_gui.exhibits.labels import bare_span
from msim_gui.ui.theme import colours, scaled_font, song_colour

if TYPE_CHECKING:
    from msim_gui.ui.match_list import MatchList

_Align, _State = Qt.AlignmentFlag, QStyle.StateFlag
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


class MatchRows(QStyledItemDelegate):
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
        paper = theme.panel if entry.match or entry.folds else theme.window
        if state & _State.State_MouseOver or self._view.is_pointed_at(entry):
            paper = theme.hover
        selected = state & _State.State_Selected
        painter.fillRect(box, theme.chosen if selected else paper)
        if selected:
            painter.fillRect(box.left(), box.top(), 3, box.height(), SELECTION)
        if not (entry.folds or entry.repeat) and index.row():
            painter.fillRect(box.left(), box.top(), box.width(), 1, theme.border)
        painter.save()
        if state & _State.State_HasFocus:
            painter.setPen(theme.accent)
            painter.drawRect(box.adjusted(0, 0, -1, -1))
        if entry.match:
            painter.setOpacity(1 if self._in_view(entry.match) else 0.5)
            painter.drawPixmap(box.topLeft(), self._words(option, entry, entry.match))
        elif entry.folds:
            painter.setFont(scaled_font(option.font, 0.92))
            arrow = "▾" if state & _State.State_Open else "▸"
            _write(painter, box.adjusted(28, 0, 0, 0), f"{arrow} {entry.lines[0]}", theme.accent)
        else:
            painter.setFont(scaled_font(option.font, 0.92, bold=True))
            _write(painter, box.adjusted(10, 0, 0, 0), entry.lines[0], theme.muted)
        painter.restore()

    def _in_view(self, match: Match) -> bool:
        (top, bottom), (left, right) = self._case.view.a, self._case.view.b
        a, b = match.bars_a, match.bars_b
        return a.start < bottom and a.stop > top and b.start < right and b.stop > left

    def _words(self, option: QStyleOptionViewItem, entry: Entry, match: Match) -> QPixmap:
        """Kept as a picture, because every step of the threshold repaints every row."""
        size, ratio = option.rect.size(), self._view.devicePixelRatioF()
        bars = bare_span(self._case.a, match.bars_a), bare_span(self._case.b, match.bars_b)
        look = size.toTuple(), ratio, colours().text.rgb(), entry.below, entry.repeat
        key = repr((bars, match.score, match.commonplace, entry.lines, entry.rank, look))
        picture = QPixmap()
        if not QPixmapCache.find(key, picture):
            picture = QPixmap(size * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                self._paint_match(painter, option, entry, match)
            QPixmapCache.insert(key, picture)
        return picture

    def _paint_match(
        self, painter: QPainter, option: QStyleOptionViewItem, entry: Entry, match: Match
    ) -> None:
        case, theme, line = self._case, colours(), option.fontMetrics.height()
        top = 3 if entry.repeat else 6
        first = QRect(28, top, option.rect.width() - 36, line)
        painter.setFont(scaled_font(option.font, 0.92))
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
            span = bare_span(song, bars)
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
