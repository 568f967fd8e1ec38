"""Two passages' histograms overlaid, and each map's contribution: for the window and the report."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from msim_gui.engine.explain import Contribution, percent
from msim_gui.engine.profiles import Histogram
from msim_gui.exhibits.colours import SONG_A, SONG_B
from msim_gui.exhibits.figure import INK, PAGE_WIDTH, Figure, draw_text, font, grid

_LINE = 12.0
_PLOT_HEIGHT = 44.0
_AXIS = 21.0  # room for "100%"
_GAP = 12.0
_VALUE = 40.0  # room for "under 1%"
_FOR = QColor("#5b8c7b")
_RIGHT, _CENTRE = Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter


def histograms_figure(
    histograms: Sequence[Histogram], width: float = PAGE_WIDTH, columns: int = 2, ink: QColor = INK
) -> Figure:
    """A is filled and B outlined, so that they stay apart without colour."""
    each = (width - _GAP * (columns - 1)) / columns
    plots = [_histogram(histogram, each, ink) for histogram in histograms]
    rows = [grid(plots, columns, _GAP)] if plots else []
    return grid([_key(width, ink), *rows], gap=3, title="The two passages’ histograms")


def contributions_figure(
    contributions: Sequence[Contribution], width: float = PAGE_WIDTH, ink: QColor = INK
) -> Figure:
    """A bar for each map. One that speaks against the match is hollow, and runs to the left."""
    contributions, metrics = _folded(contributions), QFontMetricsF(font(8))
    names = max((metrics.horizontalAdvance(c.label) for c in contributions), default=0) + 6
    names = min(names, width / 2)
    shares = [0.0, *(c.share for c in contributions)]
    above, below = max(shares), -min(shares)
    room = width - names
    scale = min((room - 30) / max(above + below, 1e-6), (room - _VALUE) / max(below, 1e-6))
    zero = names + below * scale

    def paint(painter: QPainter) -> None:
        for row, item in enumerate(contributions):
            y = row * _LINE
            draw_text(painter, QRectF(0, y, names - 4, _LINE), item.label, colour=ink)
            painter.setPen(QPen(_FOR, 0.7))
            painter.setBrush(_FOR if item.share > 0 else Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(zero, y + 2.5, item.share * scale, _LINE - 5).normalized())
            value = QRectF(zero + max(item.share, 0) * scale + 4, y, _VALUE, _LINE)
            draw_text(painter, value, percent(item.share), colour=ink)
        painter.setPen(QPen(ink, 0.5))
        painter.drawLine(QPointF(zero, 0), QPointF(zero, _LINE * len(contributions)))

    return Figure(width, _LINE * max(len(contributions), 1), paint, "Each map’s contribution")


def _folded(contributions: Sequence[Contribution]) -> list[Contribution]:
    """The maps that had next to no say share the last row."""
    slight = [each for each in contributions if abs(each.share) < 0.01]
    if len(slight) < 2:
        return list(contributions)
    most = max(abs(each.share) for each in slight)
    rest = Contribution("", f"{len(slight)} other maps, each", most)
    return [*(each for each in contributions if each not in slight), rest]


def _faded(colour: QColor, alpha: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(alpha)
    return faded


def _draw_bar(painter: QPainter, box: QRectF, side: str, ink: QColor) -> None:
    lightness = 150 if ink.lightness() > 128 else 100  # on a dark panel
    if side == "A":
        painter.fillRect(box, _faded(SONG_A.lighter(lightness), 0.55))
    else:
        painter.setPen(QPen(SONG_B.lighter(lightness), 1.1, j=Qt.PenJoinStyle.MiterJoin))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)


def _key(width: float, ink: QColor) -> Figure:
    def paint(painter: QPainter) -> None:
        for x, side in ((1, "A"), (29, "B")):
            _draw_bar(painter, QRectF(x, 2.5, 9, 7), side, ink)
            draw_text(painter, QRectF(x + 12, 0, 12, _LINE), side, colour=ink)
        note = "All parts in scope, in the selected bars"
        draw_text(painter, QRectF(58, 0, width - 58, _LINE), note, colour=_faded(ink, 0.75))

    return Figure(width, _LINE, paint)


def _histogram(histogram: Histogram, width: float, ink: QColor) -> Figure:
    plot = QRectF(_AXIS, _LINE + 5, width - _AXIS - 1, _PLOT_HEIGHT)
    tallest = max(*histogram.a, *histogram.b, 1e-9)
    top = next(limit for limit in (0.25, 0.5, 0.75, 1.0, tallest) if limit >= tallest)
    step, muted = plot.width() / len(histogram.bins), _faded(ink, 0.75)
    widest = max(map(QFontMetricsF(font(7)).horizontalAdvance, histogram.bins))
    every = int((widest + 1) // step) + 1
    # Names cannot be guessed from their neighbours as numbers can, so they go on two lines.
    staggered = every == 2 and not histogram.bins[0][0].isdigit()
    sides = (("A", histogram.a), ("B", histogram.b))
    empty = " or ".join(side for side, shares in sides if not any(shares))

    def paint(painter: QPainter) -> None:
        title = QRectF(0, 0, width, _LINE)
        draw_text(painter, title, histogram.label, bold=True, colour=ink)
        title.setLeft(QFontMetricsF(font(8, bold=True)).horizontalAdvance(histogram.label) + 5)
        if QFontMetricsF(font(7)).horizontalAdvance(histogram.note) <= title.width():
            draw_text(painter, title, histogram.note, 7, colour=muted)
        for share in (0, top):
            y = plot.bottom() - plot.height() * share / top
            painter.setPen(QPen(_faded(ink, 0.2 if share else 0.7), 0.5))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            draw_text(
                painter, QRectF(0, y - 4, _AXIS - 2, 8), f"{share:.0%}", 7, _RIGHT, colour=muted
            )
        for side, shares in sides:
            inset = step * (0.08 if side == "A" else 0.26)
            for place, share in enumerate(shares):
                if (height := plot.height() * share / top) > 0.2:
                    left = plot.left() + place * step + inset
                    box = QRectF(left, plot.bottom() - height, step - 2 * inset, height)
                    _draw_bar(painter, box, side, ink)
        for place in range(0, len(histogram.bins), 1 if staggered else every):
            box = QRectF(plot.left() + (place + 0.5) * step - 40, plot.bottom() + 1, 80, 9)
            box.translate(0, 7 * (staggered and place % 2))
            draw_text(painter, box, histogram.bins[place], 7, _CENTRE, colour=muted)
        if empty:
            box = QRectF(plot.left(), plot.top() + 1, plot.width(), _LINE)
            draw_text(painter, box, f"Nothing to count in {empty}", 7, _RIGHT, colour=muted)

    return Figure(width, plot.bottom() + 10 + 7 * staggered, paint)
