"""Small masks: a search's thumbnails, and the originality check's gallery."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from msim_gui.exhibits.figure import MUTED, Figure, draw_text, grid, paragraph
from msim_gui.exhibits.maps import draw_cells, draw_legend

if TYPE_CHECKING:
    from msim_gui.library.originality import CheckedPiece, Originality

MOST_PANELS = 100
_COLUMNS, _PANEL, _MAP, _GAP, _LEGEND = 4, 126.0, 70.0, 10.0, 36.0


def shrunk(mask: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """At most so many cells, each the highest of those it stands for: no match can vanish."""
    for axis, most in enumerate((rows, columns)):
        if mask.shape[axis] > most:
            mask = np.maximum.reduceat(mask, np.arange(most) * mask.shape[axis] // most, axis)
    return mask


def gallery(check: Originality) -> Figure:
    """Each piece against its closest source, the closest first."""
    pieces = [piece for piece in check.pieces if piece.sources]
    width = _COLUMNS * (_PANEL + _GAP) - _GAP + _LEGEND
    title = "Each piece against its closest source"
    notes = [
        "The mask before its threshold: the piece’s bars run down, and the source’s across.",
        f"Model: {check.model.label}.",
        check.sentence(),
        check.scope.sentence(),
    ]
    if len(pieces) > MOST_PANELS:
        notes.append(f"The {MOST_PANELS} with the closest sources are shown.")
    parts = [paragraph(title, width, 11, bold=True), paragraph(" ".join(notes), width)]
    if pieces:
        panels = grid([_panel(piece) for piece in pieces[:MOST_PANELS]], _COLUMNS, _GAP)

        def paint(painter: QPainter) -> None:
            panels.draw(painter)
            draw_legend(painter, QRectF(panels.width + 8, 13, 7, _MAP))

        parts.append(Figure(width, panels.height, paint))
    body = grid(parts, gap=6)
    return Figure(width + 16, body.height + 16, lambda painter: body.draw(painter, 8, 8), title)


def _panel(piece: CheckedPiece) -> Figure:
    hit = piece.sources[0]
    cells = shrunk(hit.strength, ceil(_MAP), ceil(_PANEL))

    def paint(painter: QPainter) -> None:
        right = Qt.AlignmentFlag.AlignRight
        draw_text(painter, QRectF(0, 0, _PANEL - 24, 11), piece.name, bold=True)
        draw_text(painter, QRectF(0, 0, _PANEL, 11), f"{hit.score:.2f}", 8, right, bold=hit.similar)
        draw_cells(painter, QRectF(0, 13, _PANEL, _MAP), cells)
        draw_text(painter, QRectF(0, _MAP + 15, _PANEL, 9), hit.work.credit, 7)
        share = f"Bars in any match: {piece.share_label()}"
        draw_text(painter, QRectF(0, _MAP + 24, _PANEL, 9), share, 7, colour=MUTED)

    return Figure(_PANEL, _MAP + 34, paint)
