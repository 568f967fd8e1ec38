"""Charts of how a model performs: ROC, loss curves, confusion matrices and weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any, Protocol

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from msim_gui.exhibits.figure import INK, MUTED, RULE, Figure, draw_text, grid

_CENTRE, _RIGHT = Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight
# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = [QColor(c) for c in ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")]
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
_GRID = QColor("#e7e9ec")
_PANEL, _GAP, _LINE = 150.0, 14.0, 12.0
_KEY_WIDTH = 150
_COLUMNS = 4
_MOST_POINTS = 2000

Ticks = Sequence[tuple[float, str]]  # places from 0 to 1
_PERCENT: Ticks = [(step / 4, f"{step * 25}%") for step in range(5)]


class Performance(Protocol):
    """What training reports of a sub-model or of the ensemble."""

    @property
    def label(self) -> str: ...
    @property
    def weight(self) -> float | None: ...
    @property
    def confusion(self) -> Any: ...
    @property
    def auc(self) -> float: ...
    @property
    def roc(self) -> tuple[np.ndarray, np.ndarray]: ...
    @property
    def losses(self) -> tuple[np.ndarray, np.ndarray] | None: ...


@dataclass(frozen=True, eq=False)
class Curve:
    label: str
    x: np.ndarray  # both from 0 to 1
    y: np.ndarray


def roc_figure(
    curves: Sequence[Curve],
    title: str,
    marked: tuple[float, float],
    size: float = 240,
) -> Figure:
    """The last curve is the main one. `marked` is its point at the threshold."""
    plot = QRectF(42, 20, size, size)
    pens = [*map(_pen, range(len(curves) - 1)), QPen(INK, 1.8)]
    key = [
        QRectF(plot.right() + 14, plot.top() + row * _LINE, _KEY_WIDTH, 10)
        for row in range(len(curves) + 1)
    ]

    def paint(painter: QPainter) -> None:
        draw_text(painter, QRectF(0, 0, key[0].right(), _LINE), title, 10, bold=True)
        _draw_axes(painter, plot, _PERCENT, _PERCENT, "Unrelated pairs flagged")
        painter.save()
        painter.translate(0, plot.bottom())
        painter.rotate(-90)
        draw_text(painter, QRectF(0, 0, plot.height(), 10), "Related pairs flagged", 8, _CENTRE)
        painter.restore()
        painter.setPen(QPen(RULE, 0.7, Qt.PenStyle.DashLine))
        painter.drawLine(plot.bottomLeft(), plot.topRight())
        for curve, pen, box in zip(curves, pens, key, strict=False):
            _draw_curve(painter, plot, curve, pen)
            _draw_key(painter, box, curve.label, pen)
        painter.setPen(QPen(INK, 1))
        painter.setBrush(QColor("white"))
        for centre in (_point(plot, *marked), key[-1].topLeft() + QPointF(7, 5)):
            painter.drawEllipse(centre, 3, 3)
        draw_text(painter, key[-1].adjusted(19, 0, 0, 0), "At the threshold")

    return Figure(key[0].right(), max(plot.bottom() + 28, key[-1].bottom()), paint, title)


def loss_figure(title: str, learnt: np.ndarray, left_out: np.ndarray, top: float) -> Figure:
    plot = QRectF(22, 17, _PANEL - 28, 76)
    epochs = np.linspace(0, 1, len(learnt))
    across = [(0, "1"), (1, str(len(learnt)))]
    up = [(share, f"{share * top:g}") for share in (0, 0.5, 1)]

    def paint(painter: QPainter) -> None:
        draw_text(painter, QRectF(0, 0, _PANEL, _LINE), title, 9, _CENTRE)
        _draw_axes(painter, plot, across, up)
        below = QRectF(plot.left(), plot.bottom() + 3, plot.width(), 10)
        draw_text(painter, below, "Epoch", 8, _CENTRE, colour=MUTED)
        for index, (label, loss) in enumerate((("Training", learnt), ("Left out", left_out))):
            _draw_curve(painter, plot, Curve(label, epochs, loss / top), _pen(index))
            key = QRectF(plot.left() + 64 * index, plot.bottom() + 16, 62, 10)
            _draw_key(painter, key, label, _pen(index))

    return Figure(_PANEL, plot.bottom() + 28, paint, title)


def confusion_figure(title: str, counts: Any) -> Figure:
    """Each cell is shaded by its share of its row."""
    rows = {
        "Related": (counts.true_positive, counts.false_negative),
        "Unrelated": (counts.false_positive, counts.true_negative),
    }
    left, top, width, height = 42, 27 if title else 12, (_PANEL - 42) / 2, 30

    def paint(painter: QPainter) -> None:
        draw_text(painter, QRectF(0, 0, _PANEL, _LINE), title, 9, _CENTRE)
        for column, heading in enumerate(("Flagged", "Not flagged")):
            box = QRectF(left + column * width, top - 12, width, 10)
            draw_text(painter, box, heading, 8, _CENTRE, colour=MUTED)
        for row, (truth, cells) in enumerate(rows.items()):
            box = QRectF(0, top + row * height, left - 3, height)
            draw_text(painter, box, truth, 8, _RIGHT, colour=MUTED)
            for column, count in enumerate(cells):
                share = count / max(sum(cells), 1)
                cell = QRectF(left + column * width, box.top(), width - 1, height - 1)
                shade = QColor(_COLOURS[0])
                shade.setAlphaF(0.07 + 0.93 * share)
                painter.fillRect(cell, shade)
                ink = QColor("white") if share > 0.7 else INK
                draw_text(
                    painter,
                    cell.adjusted(0, 0, 0, -10),
                    f"{count:,}",
                    10,
                    _CENTRE,
                    bold=True,
                    colour=ink,
                )
                draw_text(
                    painter, cell.adjusted(0, 13, 0, 0), f"{share:.0%}", 8, _CENTRE, colour=ink
                )

    return Figure(_PANEL, top + 2 * height, paint, title)


def weights_figure(weights: Sequence[tuple[str, float]], width: float = 300) -> Figure:
    title, left, pitch = "Weights in the ensemble", 116, 17

    def paint(painter: QPainter) -> None:
        draw_text(painter, QRectF(0, 0, width, _LINE), title, 10, bold=True)
        for row, (label, weight) in enumerate(weights):
            track = QRectF(left, 20 + row * pitch, width - left - 26, 11)
            draw_text(painter, QRectF(0, track.top(), left - 6, 11), label)
            painter.fillRect(track, _GRID)
            filled = track.adjusted(0, 0, (weight - 1) * track.width(), 0)
            painter.fillRect(filled, _pen(row).color())
            draw_text(painter, QRectF(width - 24, track.top(), 24, 11), f"{weight:.2f}", 8, _RIGHT)

    return Figure(width, 20 + len(weights) * pitch, paint, title)


def training_figure(performances: Sequence[Performance]) -> Figure:
    """The paper's Figures 10 to 12, with ROC and weights. The ensemble's performance is last."""
    *members, ensemble = performances
    width = _COLUMNS * (_PANEL + _GAP) - _GAP
    counts = ensemble.confusion
    alarms = counts.false_positive / counts.unrelated
    curves = [Curve(f"{p.label}, AUC {p.auc:.2f}", *p.roc) for p in performances]
    roc = roc_figure(curves, "ROC on songs left out", (alarms, counts.recall), 160)
    rest = width - roc.width - _GAP
    beside = [
        weights_figure([(member.label, member.weight or 0) for member in members], rest),
        _heading("The ensemble on songs left out", rest),
        confusion_figure("", counts),
    ]
    overview = grid([roc, grid(beside, gap=6)], 2, _GAP)
    losses = [(member.label, *member.losses) for member in members if member.losses]
    top = ceil(max(np.max(pair) for _, *pair in losses) * 5) / 5
    sections = [
        replace(overview, width=width),
        _heading("Each sub-model alone on songs left out", width),
        grid([confusion_figure(m.label, m.confusion) for m in members], _COLUMNS, _GAP),
        _heading("Loss (binary cross entropy, the mean of the folds)", width),
        grid([loss_figure(*loss, top) for loss in losses], _COLUMNS, _GAP),
    ]
    return grid(sections, gap=10, title="Training and validation")


def _heading(text: str, width: float) -> Figure:
    box = QRectF(0, 4, width, _LINE)
    return Figure(width, box.bottom(), lambda painter: draw_text(painter, box, text, 10, bold=True))


def _pen(index: int) -> QPen:
    lap, colour = divmod(index, len(_COLOURS))
    return QPen(_COLOURS[colour], 1.1, _DASHES[lap % len(_DASHES)])


def _point(plot: QRectF, x: float, y: float) -> QPointF:
    return QPointF(plot.left() + x * plot.width(), plot.bottom() - y * plot.height())


def _draw_axes(painter: QPainter, plot: QRectF, across: Ticks, up: Ticks, title: str = "") -> None:
    for place, label in across:
        painter.setPen(QPen(_GRID, 0.6))
        painter.drawLine(foot := _point(plot, place, 0), _point(plot, place, 1))
        draw_text(
            painter, QRectF(foot.x() - 15, foot.y() + 3, 30, 10), label, 8, _CENTRE, colour=MUTED
        )
    for place, label in up:
        painter.setPen(QPen(_GRID, 0.6))
        painter.drawLine(edge := _point(plot, 0, place), _point(plot, 1, place))
        draw_text(
            painter, QRectF(edge.x() - 34, edge.y() - 5, 30, 10), label, 8, _RIGHT, colour=MUTED
        )
    painter.setPen(QPen(RULE, 0.7))
    painter.drawPolyline([plot.topLeft(), plot.bottomLeft(), plot.bottomRight()])
    draw_text(painter, QRectF(plot.left(), plot.bottom() + 16, plot.width(), 10), title, 8, _CENTRE)


def _draw_curve(painter: QPainter, plot: QRectF, curve: Curve, pen: QPen) -> None:
    # Of points too close to tell apart, only the first is drawn.
    cells = np.round(np.column_stack([curve.x, curve.y]) * _MOST_POINTS)
    kept = np.append(True, np.diff(cells, axis=0).any(axis=1))
    painter.setPen(pen)
    points = zip(curve.x[kept].tolist(), curve.y[kept].tolist(), strict=True)
    painter.drawPolyline([_point(plot, x, y) for x, y in points])


def _draw_key(painter: QPainter, box: QRectF, label: str, pen: QPen) -> None:
    painter.setPen(pen)
    painter.drawLine(QLineF(box.left(), box.center().y(), box.left() + 14, box.center().y()))
    draw_text(painter, box.adjusted(19, 0, 0, 0), label)
