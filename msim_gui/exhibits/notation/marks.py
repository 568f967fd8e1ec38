"""How shared notes, near misses and differences look. Shape tells them apart; colour only helps."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from msim_gui.engine.counts import Mark
from msim_gui.exhibits.figure import INK, MUTED, Figure, draw_text, font

COLOURS = {Mark.SHARED: QColor("#00805c"), Mark.NEAR: QColor("#9a4a9c"), Mark.DIFFERENT: MUTED}
_SHARED_FILL = QColor("#9fdfc6")
_RADIUS = 5.2
_LEGEND_SIZE, _LEGEND_LINE = 8, 14.0


def draw_mark(painter: QPainter, mark: Mark, centre: QPointF, stretch: float = 0) -> None:
    """A filled disc, an open diamond or a cross. `stretch` takes in a dot to the right."""
    painter.setPen(QPen(COLOURS[mark], 0.5 if mark is Mark.SHARED else 0.8))
    painter.setBrush(_SHARED_FILL if mark is Mark.SHARED else Qt.BrushStyle.NoBrush)
    if mark is Mark.SHARED:
        box = QRectF(-_RADIUS, -_RADIUS, 2 * _RADIUS + stretch, 2 * _RADIUS)
        painter.drawRoundedRect(box.translated(centre), _RADIUS, _RADIUS)
    elif mark is Mark.NEAR:
        reach = _RADIUS + 1.2
        left = [(0, reach), (-reach, 0), (0, -reach)]
        corners = [*left, *((stretch - x, y) for x, y in reversed(left))]
        painter.drawPolygon(QPolygonF([centre + QPointF(*corner) for corner in corners]))
    else:
        for arm in (QPointF(1.7, 1.7), QPointF(1.7, -1.7)):
            painter.drawLine(centre - arm, centre + arm)


def draw_link(painter: QPainter, mark: Mark, upper: QPointF, lower: QPointF) -> None:
    pen = QPen(COLOURS[mark], 1.2 if mark is Mark.SHARED else 0.8)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if mark is Mark.NEAR:
        pen.setDashPattern([2.5, 2])
    painter.setPen(pen)
    painter.drawLine(upper, lower)


def legend(width: float, brief: bool = False) -> Figure:
    """The three marks and their meanings, in as many lines as `width` needs."""
    metrics = QFontMetricsF(font(_LEGEND_SIZE))
    entries, x, y, widest = [], 0.0, 0.0, 0.0
    for mark in Mark:
        text = mark.capitalize()
        if not brief and mark is not Mark.DIFFERENT:
            text += f": {mark.meaning}"
        length = metrics.horizontalAdvance(text) + 17
        if x and x + length > width:
            x, y = 0.0, y + _LEGEND_LINE
        entries.append((mark, text, QRectF(x + 16, y, length - 15, _LEGEND_LINE)))
        widest = max(widest, x + length)
        x += length + 8

    def paint(painter: QPainter) -> None:
        for mark, text, box in entries:
            centre = QPointF(box.left() - 9, box.center().y())
            draw_mark(painter, mark, centre)
            if mark is not Mark.DIFFERENT:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(INK)
                painter.drawEllipse(centre, 2.9, 2.2)
            draw_text(painter, box, text, _LEGEND_SIZE)

    return Figure(widest, y + _LEGEND_LINE, paint)
