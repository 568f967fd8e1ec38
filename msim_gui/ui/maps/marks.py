"""What is drawn over a map's cells: matches, selection, crosshair and playhead."""

from dataclasses import dataclass
from math import ceil, floor

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from msim_gui.case.records import Selection, View
from msim_gui.case.state import Case
from msim_gui.engine.result import Match
from msim_gui.exhibits.colours import SELECTION
from msim_gui.song.model import Song
from msim_gui.ui.theme import scaled_font

_SMALLEST = 12  # pixels: no outline is drawn smaller
_MOST_OUTLINES = 150
_NUMBERED = 12
_WHITE = QColor("white")
_SHADOW = QColor(0, 0, 0, 150)


@dataclass(frozen=True)
class Frame:
    """Converts between places in the songs and the pixels of one canvas."""

    view: View
    width: float
    height: float

    def point(self, a: float, b: float) -> QPointF:
        (top, bottom), (left, right) = self.view.a, self.view.b
        return QPointF(
            (b - left) / (right - left) * self.width, (a - top) / (bottom - top) * self.height
        )

    def place(self, point: QPointF) -> tuple[float, float]:
        (top, bottom), (left, right) = self.view.a, self.view.b
        return (
            top + point.y() / self.height * (bottom - top),
            left + point.x() / self.width * (right - left),
        )

    def cell(self, point: QPointF) -> tuple[int, int]:
        """The nearest cell in view."""
        bar_a, bar_b = (
            min(max(floor(at), floor(start + 1e-6)), ceil(end - 1e-6) - 1)
            for at, (start, end) in zip(self.place(point), (self.view.a, self.view.b), strict=True)
        )
        return bar_a, bar_b

    def box(self, bars: Selection | Match) -> QRectF:
        return QRectF(
            self.point(bars.bars_a.start, bars.bars_b.start),
            self.point(bars.bars_a.stop, bars.bars_b.stop),
        )

    def is_small(self, bars: Selection | Match) -> bool:
        box = self.box(bars)
        return min(box.width(), box.height()) < _SMALLEST

    def outline(self, bars: Selection | Match, smallest: float = _SMALLEST) -> QRectF:
        box = self.box(bars)
        x, y = (max(smallest - size, 0) / 2 for size in (box.width(), box.height()))
        return box.adjusted(-x, -y, x, y)


def paint_marks(
    painter: QPainter, frame: Frame, case: Case, playing: dict[int, float], outlines: bool
) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if case.hover:
        centre = frame.point(case.hover[0] + 0.5, case.hover[1] + 0.5)
        _cross(painter, centre, QRectF(0, 0, frame.width, frame.height))
    if outlines:
        _matches(painter, frame, case.result.matches)
    smallest = _SMALLEST if outlines else 6
    if case.selection:
        box = _inset(frame.outline(case.selection, smallest), frame)
        _outlined(painter, box, QPen(SELECTION, 2))
        _playhead(painter, frame, case, playing, box)
    if case.brush:
        box = frame.outline(case.brush, smallest)
        painter.fillRect(box, QColor(255, 255, 255, 45))
        _outlined(painter, box, QPen(_WHITE, 1, Qt.PenStyle.DashLine))


def _inset(box: QRectF, frame: Frame) -> QRectF:
    """An edge that lies on the canvas's own is moved in, where all of its line shows."""
    left, top = (1 if abs(edge) < 1 else 0 for edge in (box.left(), box.top()))
    gaps = frame.width - box.right(), frame.height - box.bottom()
    right, bottom = (-1 if abs(gap) < 1 else 0 for gap in gaps)
    return box.adjusted(left, top, right, bottom)


def _cross(painter: QPainter, centre: QPointF, area: QRectF) -> None:
    x, y = centre.x(), centre.y()
    for offset, colour in ((1, QColor(0, 0, 0, 70)), (0, QColor(255, 255, 255, 200))):
        painter.fillRect(QRectF(x + offset - 0.5, 0, 1, area.height()), colour)
        painter.fillRect(QRectF(0, y + offset - 0.5, area.width(), 1), colour)


def _outlined(painter: QPainter, box: QRectF, pen: QPen) -> None:
    """Over a dark rim, so that it shows on yellow as well as on purple."""
    for each in (QPen(_SHADOW, pen.widthF() + 2), pen):
        each.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
        painter.setPen(each)
        painter.drawRect(box.toRect())


def _matches(painter: QPainter, frame: Frame, matches: list[Match]) -> None:
    """The best are outlined and numbered; of many others, only those too small to notice."""
    best, area = matches[:_NUMBERED], QRectF(0, 0, frame.width, frame.height)
    others = [*matches[_NUMBERED:], *(repeat for match in matches for repeat in match.repeats)]
    if len(others) > _NUMBERED:
        others = list(filter(frame.is_small, others[:_MOST_OUTLINES]))
    for places, alpha in ((others, 130), (best, 235)):
        painter.setPen(QColor(255, 255, 255, alpha))
        painter.drawRects([frame.outline(place).toRect() for place in places])
    painter.setFont(scaled_font(painter.font(), 0.85, bold=True))
    taken: list[QRectF] = []
    for rank, match in enumerate(best, 1):
        box = frame.outline(match).intersected(area)
        if box.isEmpty():
            continue
        tag = QRectF(box.right() + 2, box.top(), 8 + 7 * len(str(rank)), 14)
        if box.width() > 2.5 * tag.width() and box.height() > 2 * tag.height():
            tag.moveRight(box.right())  # inside, in the corner that a diagonal leaves free
        elif tag.right() > frame.width:
            tag.moveRight(box.left() - 2)
        tag.moveTop(min(tag.top(), frame.height - tag.height()))
        if not any(tag.intersects(other) for other in taken):
            taken.append(tag)
            painter.fillRect(tag, _WHITE)
            painter.setPen(QColor("black"))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, str(rank))


def _playhead(
    painter: QPainter, frame: Frame, case: Case, playing: dict[int, float], box: QRectF
) -> None:
    lines = []
    if 0 in playing:
        y = frame.point(_bar_place(case.a, playing[0]), 0).y()
        lines.append(QLineF(0, y, box.right() + 6, y))
    if 1 in playing:
        x = frame.point(0, _bar_place(case.b, playing[1])).x()
        lines.append(QLineF(x, box.top() - 6, x, frame.height))
    for pen in (QPen(_SHADOW, 3), QPen(SELECTION, 2)) if lines else ():
        painter.setPen(pen)
        painter.drawLines(lines)


def _bar_place(song: Song, quarters: float) -> float:
    bar = int(song.bar_at(quarters))
    start, end = song.span_quarters(range(bar, bar + 1))
    return bar + (quarters - start) / (end - start)
