"""One engraved system with its marks, bar numbers, chords and degrees, and where each note is."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtSvg import QSvgRenderer

from msim_gui.engine.counts import Mark
from msim_gui.exhibits.colours import SONG_A, SONG_B
from msim_gui.exhibits.figure import INK, MUTED, Figure, draw_text, font
from msim_gui.exhibits.notation.breaks import Span
from msim_gui.exhibits.notation.engraver import SPACE, DrawnStaff, engrave
from msim_gui.exhibits.notation.marks import draw_link, draw_mark
from msim_gui.exhibits.notation.mei import Item, system_items, system_mei
from msim_gui.exhibits.notation.rhythm import WHOLE, Note
from msim_gui.exhibits.notation.score import Score, Staff

_MARGIN = 14.0  # for the staff's letter
_LANE = 9.0  # one line of small text
_LINKS = 13.0  # between staves
_OTTAVA = 8.0  # the height of an octave sign
_FARTHEST_LINK = 4  # beats
_BLANK = QColor("#dfe2e6")
_CENTRE = Qt.AlignmentFlag.AlignHCenter


def side_colour(side: str) -> QColor:
    return {"A": SONG_A, "B": SONG_B}.get(side, INK)


def usual_height(score: Score) -> float:
    """Of a system whose notes stay near their staves."""
    lanes = sum(1 + score.degrees + bool(staff.chords) for staff in score.staves)
    return len(score.staves) * (7.2 * SPACE + _LINKS) - _LINKS + lanes * _LANE


@dataclass(frozen=True)
class Head:
    """A notehead or a rest on the page."""

    item: Item
    centre: QPointF

    @property
    def struck(self) -> Note | None:
        """The note that starts here."""
        return None if self.item.symbol.tied_back else self.item.symbol.note


@dataclass(frozen=True)
class _Row:
    """A staff and the lanes round it, by their heights in the system."""

    staff: Staff
    drawn: DrawnStaff
    heads: list[Head]
    top: float
    line: float  # the staff's top line
    bottom: float


class System:
    """Engraves on construction, on any thread."""

    def __init__(self, score: Score, span: Span) -> None:
        self.score, self.span, self.width = score, span, span.width
        items = system_items(score, span.start, span.end)
        mei = system_mei(score, items, span.start, span.end)
        drawing = engrave(mei, self.width - _MARGIN, len(items))
        self._rows: list[_Row] = []
        top = 0.0
        for staff, drawn, own in zip(score.staves, drawing.staves, items, strict=True):
            octaves = [item.symbol.note.octaves for item in own if item.symbol.note]
            drawn.top -= _OTTAVA * any(moved > 0 for moved in octaves)
            drawn.bottom += _OTTAVA * any(moved < 0 for moved in octaves)
            line = top + _LANE * (0.7 + bool(staff.chords)) - drawn.top
            bottom = line + drawn.bottom + 1.5 + _LANE * score.degrees
            heads = [Head(item, _centre(item, drawn, line)) for item in own]
            self._rows.append(_Row(staff, drawn, heads, top, line, bottom))
            top = bottom + _LINKS
        self.height = self._rows[-1].bottom + 2
        self.heads = [head for row in self._rows for head in row.heads]
        lines = [row.line for row in self._rows]
        ends = [self._staff_end(row) for row in self._rows]
        self._svg = drawing.svg(lines, ends, self.width - _MARGIN, self.height, INK.name())
        places = {float(head.item.beat): head.centre.x() for head in reversed(self.heads)}
        places.setdefault(float(span.start), min(places.values(), default=self.width / 4) - SPACE)
        self._beats, self._xs = np.array(sorted({**places, float(span.end): self.width}.items())).T

    @property
    def figure(self) -> Figure:
        return Figure(self.width + 1, self.height, self._paint)

    def x_at(self, beat: float) -> float:
        return float(np.interp(beat, self._beats, self._xs))

    def band(self, staff: int) -> tuple[float, float]:
        """The top and bottom of a staff with its lanes."""
        return self._rows[staff].top, self._rows[staff].bottom

    def note_at(self, point: QPointF) -> Head | None:
        """The nearest note on the staff under a point, if one is close."""
        near = [
            head
            for row in self._rows
            if row.top - _LINKS / 2 <= point.y() < row.bottom + _LINKS / 2
            for head in row.heads
            if head.item.symbol.note and abs(head.centre.x() - point.x()) < 3 * SPACE
        ]
        return min(near, key=lambda head: abs(head.centre.x() - point.x()), default=None)

    def _staff_end(self, row: _Row) -> float:
        """A staff stops at its last barline, unless a bar runs on to the next system."""
        bars = row.staff.bars_between(self.span.start, self.span.end)
        closed = bars and row.staff.beat(bars[-1].end) <= self.span.end
        return row.drawn.barlines[-1] if closed else self.width - _MARGIN

    def _paint(self, painter: QPainter) -> None:
        for number, row in enumerate(self._rows):
            self._paint_blanks(painter, row)
            for head in row.heads:
                if (note := head.struck) and note.mark is Mark.DIFFERENT:
                    y = row.top - 3.5 if number else row.bottom + 3
                    draw_mark(painter, note.mark, QPointF(head.centre.x(), y))
                elif note and note.mark:
                    draw_mark(painter, note.mark, head.centre, 3.8 * head.item.symbol.dots)
        for (upper, lower), links in zip(pairwise(self._rows), self.score.links, strict=True):
            below = {head.struck.index: head for head in lower.heads if head.struck}
            for head in upper.heads:
                index, mark = links.get(head.struck.index, _NO_LINK) if head.struck else _NO_LINK
                other = below.get(index)
                if other and abs(other.item.beat - head.item.beat) <= _FARTHEST_LINK:
                    ends = (
                        QPointF(head.centre.x(), upper.bottom),
                        QPointF(other.centre.x(), lower.top),
                    )
                    draw_link(painter, mark, *ends)
        area = QRectF(_MARGIN, 0, self.width - _MARGIN, self.height)
        painter.save()
        QSvgRenderer(self._svg).render(painter, area)
        painter.restore()
        painter.setPen(QPen(INK, 0.8))
        last = self._rows[-1].line + 4 * SPACE
        painter.drawLine(QPointF(_MARGIN, self._rows[0].line), QPointF(_MARGIN, last))
        for row in self._rows:
            self._paint_labels(painter, row)
            self._paint_octave_signs(painter, row)
            self._paint_loose_ties(painter, row)

    def _paint_labels(self, painter: QPainter, row: _Row) -> None:
        staff = row.staff
        letter = QRectF(0, row.line, _MARGIN, 4 * SPACE)
        draw_text(painter, letter, staff.side, 12, bold=True, colour=side_colour(staff.side))
        lane = row.top + _LANE * bool(staff.chords)
        for x, label in self._bar_numbers(row):
            box = QRectF(x - 30, lane, 60, _LANE)
            draw_text(painter, box, label, 7, _CENTRE, colour=MUTED)
        free, metrics = 0.0, QFontMetricsF(font(8, bold=True))
        for ticks, text in staff.chords:
            if self.span.start <= (beat := staff.beat(ticks)) < self.span.end:
                length = min(metrics.horizontalAdvance(text), 60)
                x = max(min(self.x_at(float(beat)) - 3, self.width - length), free)
                draw_text(painter, QRectF(x, row.top, length + 1, _LANE), text, 8, bold=True)
                free = x + length + 3
        for head in row.heads if self.score.degrees else ():
            if note := head.struck:
                box = QRectF(head.centre.x() - 10, row.bottom - _LANE, 20, _LANE)
                draw_text(painter, box, note.degree, 8, _CENTRE, bold=note.mark is Mark.SHARED)

    def _bar_numbers(self, row: _Row) -> Iterator[tuple[float, str]]:
        """Each bar's number over its barline; in brackets for one begun on the last system."""
        for number, head in enumerate(row.heads):
            bar, x = head.item.bar, head.centre.x()
            before = [line + _MARGIN for line in row.drawn.barlines if line + _MARGIN < x]
            if head.item.symbol.start == bar.start:
                yield max(before, default=x - SPACE), bar.label
            elif not number and (
                not row.drawn.barlines or row.drawn.barlines[0] + _MARGIN > x + 15
            ):
                yield x - 2 * SPACE, f"[{bar.label}]"

    def _paint_blanks(self, painter: QPainter, row: _Row) -> None:
        for ticks, beats in row.staff.blanks:
            end = row.staff.beat(ticks)
            if end > self.span.start and end - beats < self.span.end:
                earlier = [head.centre.x() + 9 for head in row.heads if head.item.beat < end]
                left = max([self.x_at(float(end - beats)) - SPACE, *earlier])
                right = self.x_at(float(end)) - (1.8 * SPACE if end < self.span.end else 0)
                if any(bar.end == ticks for bar in row.staff.bars_between(end - beats, end)):
                    barlines = (x + _MARGIN for x in row.drawn.barlines)
                    right = next((x for x in barlines if x > max(earlier, default=0) - 9), right)
                box = QRectF(min(left, right - 4), row.line, max(right - left, 4), 4 * SPACE)
                painter.fillRect(box, _BLANK)

    def _paint_octave_signs(self, painter: QPainter, row: _Row) -> None:
        notes = [
            (h.item.symbol.note.octaves, h.centre.x()) for h in row.heads if h.item.symbol.note
        ]
        for octaves, run in groupby(notes, lambda note: note[0]):
            if octaves:
                first, *others = (x for _, x in run)
                y = row.line + (row.drawn.top if octaves > 0 else row.drawn.bottom - _OTTAVA)
                draw_text(painter, QRectF(first - 12, y, 24, _OTTAVA), _ottava(octaves), 6, _CENTRE)
                if others:
                    start, end = (QPointF(x, y + _OTTAVA / 2) for x in (first + 9, others[-1] + 4))
                    painter.setPen(QPen(INK, 0.5, Qt.PenStyle.DashLine))
                    painter.drawPolyline([start, end, end + QPointF(0, 3 * np.sign(octaves))])

    def _paint_loose_ties(self, painter: QPainter, row: _Row) -> None:
        """Ties from and to notes that are not on this system."""
        for head, way in zip(row.heads[:1] + row.heads[-1:], (-1, 1), strict=False):
            symbol = head.item.symbol
            if symbol.tied_back if way < 0 else symbol.tied_on:
                side = -1 if head.centre.y() <= row.line + 2 * SPACE else 1
                start = head.centre + QPointF(way * 2, side * 3.5)
                end = start + QPointF(way * min(11, self.width - start.x() if way > 0 else 9), 0)
                path = QPainterPath(start)
                path.quadTo((start + end) / 2 + QPointF(0, side * 4.4), end)
                path.quadTo((start + end) / 2 + QPointF(0, side * 2.6), start)
                painter.fillPath(path, INK)


_NO_LINK = (-1, Mark.DIFFERENT)


def _ottava(octaves: int) -> str:
    """8va, 8vb, 15ma and so on."""
    return f"{7 * abs(octaves) + 1}{'v' if abs(octaves) == 1 else 'm'}{'a' if octaves > 0 else 'b'}"


def _centre(item: Item, drawn: DrawnStaff, line: float) -> QPointF:
    x, y = drawn.heads[item.id]
    half_head = SPACE * (0.82 if item.symbol.value >= WHOLE else 0.62)
    return QPointF(_MARGIN + x + half_head, line + y)
