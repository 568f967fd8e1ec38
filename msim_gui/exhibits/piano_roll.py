"""Passages as piano rolls, one above the other on one axis of beats."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

from msim_gui.engine.counts import Mark
from msim_gui.exhibits.colours import SONG_A, SONG_B
from msim_gui.song.labels import bar_label
from msim_gui.song.rendition import Arrangement, Excerpt

_BLACK_KEYS = (1, 3, 6, 8, 10)
_FEWEST_ROWS = 14
_THINNEST = 4  # a semitone's height, before the other parts are cropped
_OTHER = "other parts"
_Align = Qt.AlignmentFlag


@dataclass(frozen=True)
class RollLayout:
    """Where an arrangement falls inside a box, for painting and for pointing."""

    arrangement: Arrangement
    box: QRectF
    line: float  # the height of a line of text

    def lane(self, index: int) -> QRectF:
        """The notes' area of one excerpt. Its bar numbers stand above it."""
        height = (self.box.height() - self.line * 1.2) / len(self.arrangement.excerpts)
        left, top = self.box.left() + 2.8 * self.line, self.box.top() + index * height
        return QRectF(left, top + self.line, self.box.right() - left, height - self.line * 1.1)

    def x(self, beats: float | np.ndarray) -> np.ndarray:
        lane = self.lane(0)
        return lane.left() + np.asarray(beats) / self.arrangement.length * lane.width()

    def beat(self, x: float) -> float:
        lane = self.lane(0)
        return (x - lane.left()) / lane.width() * self.arrangement.length


def paint_piano_roll(
    painter: QPainter,
    layout: RollLayout,
    marks: Sequence[Mapping[int, Mark]],
    ink: QColor,
    song_colours: tuple[QColor, ...] = (SONG_A, SONG_B),
) -> None:
    """`marks` has each excerpt's compared notes. Solid, hatched and hollow read in greyscale."""
    for index, excerpt in enumerate(layout.arrangement.excerpts):
        colour = song_colours[index] if index < len(song_colours) else ink
        lane, notes = layout.lane(index), excerpt.notes
        kinds = np.array([marks[index].get(note, _OTHER) for note in excerpt.indices.tolist()], str)
        low, high = _pitch_range(notes["pitch"], kinds != _OTHER, int(lane.height() / _THINNEST))
        step = lane.height() / (high - low + 1)
        _paint_keys(painter, layout, lane, range(low, high + 1), ink)
        _paint_bars(painter, layout, lane, excerpt, ink)
        painter.setPen(colour)
        name = QRectF(layout.box.left(), lane.top(), layout.line, lane.height())
        painter.drawText(name, _Align.AlignCenter, "ABC"[index])

        starts = layout.x(notes["onset"])
        widths = np.maximum(layout.x(notes["onset"] + notes["duration"]) - starts - 1.5, 1.5)
        thickness = max(step, layout.line / 4)
        tops = lane.top() + (high - notes["pitch"] + 0.5) * step - thickness / 2
        boxes = np.column_stack([starts + 0.5, tops, widths, np.full(len(notes), thickness)])
        painter.save()
        painter.setClipRect(lane.adjusted(-1, -1, 1, 1))
        for kind, (pen, fill) in reversed(_styles(colour, ink).items()):
            painter.setPen(pen)
            painter.setBrush(fill)
            painter.drawRects([QRectF(*box) for box in boxes[kinds == kind].tolist()])
        painter.restore()
    _paint_key(painter, layout, ink)


def _faded(colour: QColor, alpha: int) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), alpha)


def _styles(colour: QColor, ink: QColor) -> dict[str, tuple[QPen, QBrush]]:
    return {
        Mark.SHARED: (QPen(colour, 1), QBrush(colour)),
        Mark.NEAR: (QPen(colour, 1), QBrush(colour, Qt.BrushStyle.Dense5Pattern)),
        Mark.DIFFERENT: (QPen(colour, 1), QBrush()),
        _OTHER: (QPen(Qt.PenStyle.NoPen), QBrush(_faded(ink, 42))),
    }


def _pitch_range(pitches: np.ndarray, compared: np.ndarray, rows: int) -> tuple[int, int]:
    """All of the compared line, and as much of the other parts as `rows` leaves room for."""
    if not len(pitches):
        return 60, 72
    line = pitches[compared] if compared.any() else pitches
    low, high = int(line.min()) - 1, int(line.max()) + 1
    low = max(min(low, high - rows), int(pitches.min()) - 1)
    high = min(max(high, low + rows), int(pitches.max()) + 1)
    spare = max(_FEWEST_ROWS - (high - low), 0) // 2
    return low - spare, high + spare


def _paint_keys(
    painter: QPainter, layout: RollLayout, lane: QRectF, pitches: range, ink: QColor
) -> None:
    step = lane.height() / len(pitches)
    painter.fillRect(lane, _faded(ink, 7))
    painter.setPen(_faded(ink, 170))
    labelled = -np.inf
    for place, pitch in enumerate(reversed(pitches)):
        band = QRectF(lane.left(), lane.top() + place * step, lane.width(), step)
        if pitch % 12 in _BLACK_KEYS and step >= 3:
            painter.fillRect(band, _faded(ink, 9))
        middle = band.center().y()
        if pitch % 12 == 0 and middle - labelled >= layout.line:
            labelled = middle
            text = QRectF(lane.left() - 44, middle - layout.line / 2, 40, layout.line)
            painter.drawText(text, _Align.AlignRight | _Align.AlignVCenter, f"C{pitch // 12 - 1}")


def _paint_bars(
    painter: QPainter, layout: RollLayout, lane: QRectF, excerpt: Excerpt, ink: QColor
) -> None:
    xs = layout.x(excerpt.barlines).tolist()
    crowded, free_from = len(xs) > lane.width() / 8, -np.inf
    painter.setPen(_faded(ink, 170))
    for bar, x in zip([*excerpt.bars, None], xs, strict=True):
        text = "" if bar is None or x < free_from else bar_label(excerpt.song, bar)
        if text or not crowded:
            painter.fillRect(QRectF(x - 0.5, lane.top(), 1, lane.height()), _faded(ink, 55))
        if text:
            painter.drawText(QRectF(x + 1, lane.top() - layout.line, 80, layout.line), text)
            free_from = x + painter.fontMetrics().horizontalAdvance(text) + layout.line


def _paint_key(painter: QPainter, layout: RollLayout, ink: QColor) -> None:
    x, line = layout.lane(0).left(), layout.line
    top = layout.box.bottom() - line
    for kind, (pen, fill) in _styles(_faded(ink, 190), ink).items():
        name = kind.capitalize()
        painter.setPen(pen)
        painter.setBrush(fill)
        painter.drawRect(QRectF(x, top + line * 0.3, line, line * 0.4))
        painter.setPen(_faded(ink, 170))
        painter.drawText(QRectF(x + line * 1.3, top, 20 * line, line), _Align.AlignVCenter, name)
        x += painter.fontMetrics().horizontalAdvance(name) + line * 2.4
