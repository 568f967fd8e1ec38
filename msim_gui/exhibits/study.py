"""The variation study as a figure: a row of small maps for each feature."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from msim_gui.exhibits.figure import MUTED, Figure, draw_text, font, grid, paragraph
from msim_gui.exhibits.maps import Undefined, draw_cells, draw_legend

_LEFT, _TOP, _SIDE, _PITCH, _LEGEND = 104, 26, 48, 54, 32
_ROW = _SIDE + 15


def study_figure(
    caption: str,
    columns: Sequence[str],
    rows: Mapping[str, Sequence[tuple[np.ndarray, Undefined, str]]],
) -> Figure:
    """Each cell is a map, its blank bars, and the text under it."""
    width = _LEFT + len(columns) * _PITCH + _LEGEND
    align, wrap = Qt.AlignmentFlag, Qt.TextFlag.TextWordWrap

    def paint(painter: QPainter) -> None:
        painter.setFont(font(8))
        for place, heading in enumerate(columns):
            box = QRectF(_LEFT + place * _PITCH - 3, 0, _PITCH, _TOP - 3)
            painter.drawText(box, align.AlignHCenter | align.AlignBottom | wrap, heading)
        for line, label in enumerate(rows):
            box = QRectF(0, _TOP + line * _ROW, _LEFT - 6, _SIDE)
            painter.drawText(box, align.AlignVCenter | wrap, label)
        for line, cells in enumerate(rows.values()):
            for place, (image, undefined, text) in enumerate(cells):
                box = QRectF(_LEFT + place * _PITCH, _TOP + line * _ROW, _SIDE, _SIDE)
                draw_cells(painter, box, image, undefined)
                below = QRectF(box.left(), box.bottom() + 1, _SIDE, 10)
                draw_text(painter, below, text, 7, align.AlignHCenter, colour=MUTED)
        draw_legend(painter, QRectF(width - _LEGEND + 2, _TOP, 7, _SIDE))

    table = Figure(width, _TOP + len(rows) * _ROW, paint)
    return grid([table, paragraph(caption, width)], gap=4, title="Variation study")
