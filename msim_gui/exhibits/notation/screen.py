"""A score cut into screenfuls. Each is engraved only when it is asked for. Lengths are pixels."""

from bisect import bisect_right
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter, QPen

from msim_gui.exhibits.figure import INK, MUTED, RULE, Figure, draw_text, font
from msim_gui.exhibits.notation.breaks import Span, break_score
from msim_gui.exhibits.notation.marks import legend
from msim_gui.exhibits.notation.score import Score
from msim_gui.exhibits.notation.system import Head, System, usual_height

_GAP = 12.0  # points between systems
_SHRINK = (1.0, 0.92, 0.84, 0.76, 0.68, 0.62, 0.56)  # tried in turn, to show a passage whole


@dataclass(frozen=True)
class Screenful:
    image: QImage
    scale: float
    systems: tuple[tuple[System, QPointF], ...]  # each with its top left corner

    def head_at(self, point: QPointF) -> Head | None:
        found = (system.note_at((point - corner) / self.scale) for system, corner in self.systems)
        return next(filter(None, found), None)

    def line_at(self, staff: int, beat: float) -> QRectF | None:
        """A rectangle without width, across one staff at a beat."""
        for system, corner in self.systems:
            if system.span.start <= beat < system.span.end:
                top, bottom = system.band(staff)
                place = corner + QPointF(system.x_at(beat), top) * self.scale
                return QRectF(place, QSizeF(0, (bottom - top) * self.scale))
        return None


class ScreenLayout:
    def __init__(self, score: Score, size: QSizeF, scale: float) -> None:
        """`scale` is the most pixels to a point."""
        self.score, self.size = score, size
        height = usual_height(score)
        largest = min(scale, size.height() / height)
        least = min(largest, max(largest * _SHRINK[-1], 1.05))
        self.scale = max(least, largest * _SHRINK[2])
        for tried in sorted({max(largest * share, least) for share in _SHRINK}):
            if len(self._pages(tried)) > 1:
                break
            self.scale = tried
        self.pages = self._pages(self.scale)

    def page_at(self, beat: float) -> int:
        return max(bisect_right(self.pages, beat, key=lambda spans: float(spans[0].start)) - 1, 0)

    def engrave(self, page: int, density: float) -> Screenful:
        spans = self.pages[page]
        systems = [System(self.score, span) for span in spans]
        height = sum(system.height + _GAP for system in systems) - _GAP
        scale = min(self.scale, self.size.height() / height)
        if scale < 0.95 * self.scale:  # unusually tall, so drawn smaller and set wider
            wider = (replace(span, width=span.width * self.scale / scale) for span in spans)
            systems = [System(self.score, span) for span in wider]
            height = sum(system.height + _GAP for system in systems) - _GAP
        width = max(system.figure.width for system in systems)
        scale = min(scale, self.size.height() / height, self.size.width() / width)
        image = QImage((self.size * density).toSize(), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(density)
        image.fill(Qt.GlobalColor.white)
        placed, top = [], (self.size.height() - height * scale) / 2
        with QPainter(image) as painter:
            for system in systems:
                system.figure.draw(painter, 0, top, scale)
                placed.append((system, QPointF(0, top)))
                top += (system.height + _GAP) * scale
        return Screenful(image, scale, tuple(placed))

    def _pages(self, scale: float) -> list[list[Span]]:
        spans = break_score(self.score, self.size.width() / scale - 1)
        rows = max(int((self.size.height() / scale + _GAP) // (usual_height(self.score) + _GAP)), 1)
        return [spans[first : first + rows] for first in range(0, len(spans), rows)]


def foot(width: float, pager: float, text: str, page: int, page_count: int) -> Figure:
    """The line under the staves, in points: legend, `text`, and a page turner if one is needed."""
    room = width - pager * (page_count > 1)
    key = legend(room, brief=bool(text) or room < 450)

    def paint(painter: QPainter) -> None:
        key.draw(painter)
        box = QRectF(key.width + 12, 0, max(room - key.width - 14, 0), key.height)
        shown = QFontMetricsF(font(8)).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
        draw_text(painter, box, shown, colour=MUTED)
        if page_count > 1:
            box, centre = QRectF(room, 0, pager, key.height), Qt.AlignmentFlag.AlignHCenter
            draw_text(painter, box, f"Page {page + 1} of {page_count}", 8, centre, bold=True)
            for x, way in ((room + 4, -1), (width - 4, 1)):
                tip = QPointF(x, key.height / 2)
                painter.setPen(QPen(INK if 0 <= page + way < page_count else RULE, 1.2))
                painter.drawPolyline([tip + QPointF(-3 * way, -3), tip, tip + QPointF(-3 * way, 3)])

    return Figure(width, key.height, paint)
