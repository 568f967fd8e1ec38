"""Maps as figures: crisp cells, printed bar numbers, and the fixed colour scale.

As on screen, A's bars run down and B's run across.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPaintEngine, QPainter, QPainterPath, QPen

from msim_gui.case.analysis import Analysis
from msim_gui.case.maps import ENSEMBLE_MAPS, MASK, Map
from msim_gui.exhibits import colours
from msim_gui.exhibits.figure import INK, MUTED, PAGE_WIDTH, Figure, draw_text, font
from msim_gui.exhibits.labels import axis_ticks, axis_title
from msim_gui.song.model import Song

Undefined = tuple[np.ndarray, np.ndarray] | None

MOST_SHAPES = 60_000  # runs of equal cells; more would take a viewer seconds to draw
_PICTURE_PIXELS = 2000  # across a map that is embedded as a picture
_CENTRE, _RIGHT = Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight
_TITLE_HEIGHT, _AXIS_HEIGHT, _LEGEND_WIDTH, _BLANK_KEY_HEIGHT = 16, 27, 34, 13
_TAG_HEIGHT = 11


@dataclass(frozen=True)
class Outline:
    """A numbered box around a pair of passages."""

    bars_a: range
    bars_b: range
    label: str = ""


def map_figure(
    values: np.ndarray,
    a: Song,
    b: Song,
    title: str,
    undefined: Undefined = None,
    *,
    outlines: Sequence[Outline] = (),
    width: float = PAGE_WIDTH,
    tallest: float = 380,
    shown: tuple[range, range] | None = None,
    threshold: float = 0,
) -> Figure:
    """Cells are square unless the songs differ much in length. `shown` limits it to some bars."""
    rows, columns = shown or (range(a.bar_count), range(b.bar_count))
    indices = colours.colour_indices(values, undefined)[np.ix_(rows, columns)]
    metrics = QFontMetricsF(font(8))
    row_labels = [label for _, label in axis_ticks(a, rows.start, rows.stop, 20)]
    left = 19 + max(map(metrics.horizontalAdvance, row_labels), default=0)
    across = width - left - _LEGEND_WIDTH
    down = min(max(across * len(rows) / len(columns), across / 2), tallest)
    plot = QRectF(left, _TITLE_HEIGHT, across, down)
    has_blanks = bool((indices == colours.BLANK_INDEX).any())

    def paint(painter: QPainter) -> None:
        draw_text(painter, QRectF(left, 0, width - left, 12), title, 9, bold=True)
        _draw_indices(painter, plot, indices)
        _draw_axes(painter, plot, a, b, rows, columns)
        draw_legend(painter, QRectF(plot.right() + 7, plot.top(), 7, plot.height()), threshold)
        _draw_outlines(painter, plot, outlines, rows, columns)
        if has_blanks:
            top = plot.bottom() + _AXIS_HEIGHT + 2
            painter.fillRect(QRectF(left, top + 1, 8, 8), colours.BLANK)
            key = "Bars with nothing to measure"
            draw_text(painter, QRectF(left + 12, top, across, 10), key, colour=MUTED)

    return Figure(
        width, plot.bottom() + _AXIS_HEIGHT + has_blanks * _BLANK_KEY_HEIGHT, paint, title
    )


def analysis_figure(analysis: Analysis, shown: Map, /, **layout: Any) -> Figure:
    """One of a case's maps, titled with what a reader must know if it travels alone."""
    title = shown.title
    if shown.key == MASK:
        title += f" (threshold {analysis.result.threshold:.3g})"
        layout["threshold"] = analysis.result.threshold
    elif shown.key not in ENSEMBLE_MAPS and shown.key not in analysis.result.heatmaps:
        title += ", not voting"
    return map_figure(shown.values, analysis.a, analysis.b, title, shown.undefined, **layout)


def draw_cells(
    painter: QPainter, box: QRectF, values: np.ndarray, undefined: Undefined = None
) -> None:
    """A bare map, with hard edges between its cells on every device."""
    _draw_indices(painter, box, colours.colour_indices(values, undefined))


def draw_legend(painter: QPainter, box: QRectF, threshold: float = 0) -> None:
    """The scale from 0 to 1 as an upright bar, with its numbers in the 20 points to its right."""
    scale = np.linspace(1, 0, 100, dtype=np.float32)[:, None]
    draw_cells(painter, box, scale * (scale >= threshold))  # a mask is dark below its threshold
    for value in (0, 0.5, 1):
        y = box.bottom() - 4 - value * (box.height() - 8)
        draw_text(painter, QRectF(box.right() + 3, y - 5, 17, 10), f"{value:g}")


def _draw_indices(painter: QPainter, box: QRectF, indices: np.ndarray) -> None:
    rows, columns = indices.shape
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    if painter.paintEngine().type() == QPaintEngine.Type.Raster:
        painter.drawImage(box, colours.indexed_image(indices))
    elif np.count_nonzero(np.diff(indices)) + rows > MOST_SHAPES:
        # Viewers blur a picture's pixels, so each cell gets many.
        image = colours.indexed_image(indices)
        size = (count * ceil(_PICTURE_PIXELS / count) for count in (columns, rows))
        painter.drawImage(box, image.scaled(*size))
    else:
        painter.translate(box.topLeft())
        painter.scale(box.width() / columns / 2, box.height() / rows / 2)
        _fill_runs(painter, indices)
    painter.restore()


def _fill_runs(painter: QPainter, indices: np.ndarray) -> None:
    """One path for each colour, in half cells, darkest first.

    Shapes that only touch show a hairline between them in most viewers. So each run also reaches
    half a cell under those of its neighbours that are painted later.
    """
    shapes = np.concatenate([_runs(indices), _runs(indices.T)[:, [0, 2, 1, 4, 3]]])
    darkest = int(indices.min())
    whole = QRectF(0, 0, 2 * indices.shape[1], 2 * indices.shape[0])
    painter.fillRect(whole, QColor(colours.COLOUR_TABLE[darkest]))
    for index in np.unique(indices)[1:].tolist():
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        for x, y, width, height in shapes[shapes[:, 0] == index, 1:].tolist():
            path.addRect(x, y, width, height)
        painter.fillPath(path, QColor(colours.COLOUR_TABLE[index]))


def _runs(indices: np.ndarray) -> np.ndarray:
    """(colour, x, y, width, height) of each run of equal cells along a row, with its overlaps."""
    padded = np.pad(indices.astype(int), ((0, 0), (1, 1)), constant_values=-1)
    cells, before, after = padded[:, 1:-1], padded[:, :-2], padded[:, 2:]
    row, first = np.nonzero(cells != before)
    last = np.nonzero(cells != after)[1]
    colour = cells[row, first]
    left = 2 * first - (before[row, first] > colour)
    right = 2 * last + 2 + (after[row, last] > colour)
    return np.column_stack([colour, left, 2 * row, right - left, np.full_like(row, 2)])


def _draw_axes(
    painter: QPainter, plot: QRectF, a: Song, b: Song, rows: range, columns: range
) -> None:
    def rule(x1: float, y1: float, x2: float, y2: float) -> None:
        painter.setPen(QPen(MUTED, 0.5))
        painter.drawLine(QLineF(x1, y1, x2, y2))

    for bar, label in axis_ticks(a, rows.start, rows.stop, int(plot.height() / 18)):
        y = plot.top() + (bar + 0.5 - rows.start) / len(rows) * plot.height()
        rule(plot.left() - 3, y, plot.left(), y)
        draw_text(painter, QRectF(plot.left() - 55, y - 5, 50, 10), label, 8, _RIGHT)
    widest = 42 if b.bars["repeat"].any() else 28
    for bar, label in axis_ticks(b, columns.start, columns.stop, int(plot.width() / widest)):
        x = plot.left() + (bar + 0.5 - columns.start) / len(columns) * plot.width()
        rule(x, plot.bottom(), x, plot.bottom() + 3)
        draw_text(painter, QRectF(x - 25, plot.bottom() + 4, 50, 10), label, 8, _CENTRE)
    below = QRectF(plot.left() - 14, plot.bottom() + 16, plot.width() + 28, 10)
    draw_text(painter, below, axis_title("B", b), 8, _CENTRE)
    painter.save()
    painter.translate(0, plot.bottom() + 14)
    painter.rotate(-90)
    draw_text(painter, QRectF(0, 0, plot.height() + 28, 10), axis_title("A", a), 8, _CENTRE)
    painter.restore()


def _draw_outlines(
    painter: QPainter, plot: QRectF, outlines: Sequence[Outline], rows: range, columns: range
) -> None:
    across, down = plot.width() / len(columns), plot.height() / len(rows)
    tags: list[tuple[QRectF, str]] = []
    for outline in outlines:
        box = QRectF(
            plot.left() + (outline.bars_b.start - columns.start) * across,
            plot.top() + (outline.bars_a.start - rows.start) * down,
            len(outline.bars_b) * across,
            len(outline.bars_a) * down,
        ).intersected(plot)
        if box.isEmpty():
            continue
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for pen in (QPen(INK, 1.8), QPen(QColor("white"), 0.9)):  # shows on any cell, in grey too
            pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
            painter.setPen(pen)
            painter.drawRect(box)
        if outline.label:
            taken = [tag for tag, _ in tags]
            tags.append((_place_tag(box, plot, len(outline.label), taken), outline.label))
    for tag, label in tags:
        painter.setPen(QPen(INK, 0.5))
        painter.setBrush(QColor("white"))
        painter.drawRect(tag)
        draw_text(painter, tag, label, 8, _CENTRE, bold=True)


def _place_tag(box: QRectF, plot: QRectF, letters: int, taken: Sequence[QRectF]) -> QRectF:
    """At a corner of the box: outside it where there is room, so that it hides no matched cell."""
    width = 6 + 5 * letters
    places = [
        QRectF(x, y, width, _TAG_HEIGHT)
        for x in (box.right() + 1, box.left() - width - 1, box.right() - width, box.left())
        for y in (box.top(), box.bottom() - _TAG_HEIGHT, box.top() - _TAG_HEIGHT, box.bottom())
    ]
    inside = [place for place in places if plot.adjusted(-1, -1, 1, 1).contains(place)] or places
    return min(inside, key=lambda place: sum(map(place.intersects, taken)))
