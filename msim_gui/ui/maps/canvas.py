"""The picture inside a pane: the cells in view, the marks on them, and the mouse and keys."""

from __future__ import annotations

from math import ceil, floor, hypot
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from msim_gui.case.maps import MASK, Map
from msim_gui.case.records import Selection
from msim_gui.engine.result import Match
from msim_gui.exhibits.colours import colour_of, map_image
from msim_gui.ui.maps.marks import Frame, paint_marks
from msim_gui.ui.theme import colours

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_EMPTY_MASK = "Nothing reaches the threshold."
_HEAR_CLOSEST = "\nPress N to hear what comes closest."
_DRAG_FROM = 5  # pixels
_NEAR_ENOUGH = 4  # pixels outside a small match's outline that still count as a click on it
_ARROWS = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


class MapCanvas(QWidget):
    """A's bars run down and B's across. The case holds the range, so that all panes agree."""

    def __init__(self, pane: QWidget, window: MainWindow, outlines: bool) -> None:
        super().__init__(pane)
        self._pane, self._window, self._case, self._outlines = pane, window, window.case, outlines
        self._map: Map | None = None
        self._cells: tuple[object, QPixmap] | None = None  # with the view that it was made for
        self._pressed: QPointF | None = None
        self._panning = self._dragging = False
        self._anchor: tuple[int, int] | None = None  # where a selection by keyboard began
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.CrossCursor)

    @property
    def frame(self) -> Frame:
        return Frame(self._case.view, self.width(), self.height())

    def show_map(self, shown: Map | None) -> None:
        self._map, self._cells = shown, None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._map is None or self._case.analysis is None:
                painter.fillRect(self.rect(), colours().panel)
                return
            frame = self.frame
            look = frame, self.devicePixelRatioF()
            if self._cells is None or self._cells[0] != look:
                self._cells = look, _cells_in_view(self._map, *look)
            painter.drawPixmap(0, 0, self._cells[1])
            if self._map.key == MASK and not self._case.result.similar:
                offer = _HEAR_CLOSEST if self._case.result.candidates else ""
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.setPen(QColor(255, 255, 255, 190))
                painter.drawText(self.rect(), centred, _EMPTY_MASK + offer)
            paint_marks(painter, frame, self._case, self._window.playback.position, self._outlines)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        left = event.button() == Qt.MouseButton.LeftButton
        if self._map is None or not (left or event.button() == Qt.MouseButton.MiddleButton):
            return
        self._panning = not left or bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._pressed, self._dragging, self._anchor = event.position(), False, None

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._map is None:
            return
        at, frame = event.position(), self.frame
        if self._pressed is not None and self._panning:
            (from_a, from_b), (to_a, to_b) = frame.place(self._pressed), frame.place(at)
            self._pressed = at
            self._window.selecting.pan(from_a - to_a, from_b - to_b)
            return
        if self._pressed is not None:
            self._dragging |= (at - self._pressed).manhattanLength() >= _DRAG_FROM
            if self._dragging:
                self._case.set_brush(_spanning(frame.cell(self._pressed), frame.cell(at)))
        self._case.set_hover(frame.cell(at))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed is None or self._panning or self._map is None:
            return
        selecting, cell = self._window.selecting, self.frame.cell(event.position())
        if self._dragging:
            self._choose_brush()
        elif match := self._match_near(event.position()):
            selecting.choose(Selection.of(match))
        else:
            selecting.choose_cell(*cell)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._map is None:
            return
        turn, view = event.angleDelta(), self._case.view
        if abs(turn.x()) > abs(turn.y()):
            self._window.selecting.pan(0, -turn.x() / 1200 * (view.b[1] - view.b[0]))
        else:
            self._window.selecting.zoom(0.8 ** (turn.y() / 120), self.frame.place(event.position()))
        self._case.set_hover(self.frame.cell(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._case.set_hover(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self._map is not None and key in _ARROWS:
            self._move_cursor(*_ARROWS[key], event.modifiers())
        elif self._map is not None and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self._case.brush:
                self._choose_brush()
            else:
                self._window.selecting.choose_cell(*self._cursor())
        else:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        by_key = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        if by_key and self._map is not None:
            self._case.set_hover(self._cursor())
        self._pane.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._pane.update()

    def _cursor(self) -> tuple[int, int]:
        case = self._case
        if case.hover:
            return case.hover
        if case.selection:
            return case.selection.bars_a.start, case.selection.bars_b.start
        return floor(case.view.a[0]), floor(case.view.b[0])

    def _move_cursor(self, down: int, across: int, modifiers: Qt.KeyboardModifier) -> None:
        case, (bar_a, bar_b) = self._case, self._cursor()
        stride = 8 if modifiers & Qt.KeyboardModifier.ControlModifier else 1
        cell = (
            min(max(bar_a + down * stride, 0), case.a.bar_count - 1),
            min(max(bar_b + across * stride, 0), case.b.bar_count - 1),
        )
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            self._anchor = (case.brush and self._anchor) or (bar_a, bar_b)
            case.set_brush(_spanning(self._anchor, cell))
        else:
            self._anchor = None
            case.set_brush(None)
        case.set_hover(cell)
        self._window.selecting.reveal(*cell)

    def _choose_brush(self) -> None:
        if brush := self._case.brush:
            self._window.selecting.choose_bars(brush.bars_a, brush.bars_b)

    def _match_near(self, point: QPointF) -> Match | None:
        """A match too small to hit squarely is drawn larger than life, and takes clicks nearby."""
        frame, result = self.frame, self._case.result
        if not self._outlines or result.bars_at(*frame.cell(point)):
            return None
        places = [place for match in result.matches for place in (match, *match.repeats)]
        near = [
            (hypot(*(box.center() - point).toTuple()), index)
            for index, place in enumerate(places)
            if frame.is_small(place) and _grown(box := frame.outline(place)).contains(point)
        ]
        return places[min(near)[1]] if near else None


def _grown(box: QRectF) -> QRectF:
    return box.adjusted(-_NEAR_ENOUGH, -_NEAR_ENOUGH, _NEAR_ENOUGH, _NEAR_ENOUGH)


def _cells_in_view(shown: Map, frame: Frame, ratio: float) -> QPixmap:
    """Colour only what can be seen, so that the cost follows the pixels and not the bars."""
    picture = QPixmap(ceil(frame.width * ratio), ceil(frame.height * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(colour_of(0))
    rows = _sampled(frame.view.a, picture.height())
    columns = _sampled(frame.view.b, picture.width())
    cells = map_image(*shown.part(rows, columns))
    bottom = rows.start + cells.height() * rows.step
    right = columns.start + cells.width() * columns.step
    with QPainter(picture) as painter:
        box = QRectF(frame.point(rows.start, columns.start), frame.point(bottom, right))
        painter.drawImage(box, cells)
    return picture


def _sampled(span: tuple[float, float], pixels: int) -> slice:
    step = max(int((span[1] - span[0]) / max(pixels, 1)), 1)
    return slice(floor(span[0]) // step * step, ceil(span[1]), step)


def _spanning(one: tuple[int, int], other: tuple[int, int]) -> Selection:
    bars_a, bars_b = (range(min(ends), max(ends) + 1) for ends in zip(one, other, strict=True))
    return Selection(bars_a, bars_b)
