"""A score as figures for paper. Each page names its staves and has the legend and disclosure."""

from fractions import Fraction

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from msim_gui.exhibits.figure import (
    PAGE_HEIGHT,
    PAGE_WIDTH,
    Figure,
    draw_text,
    font,
    grid,
    paragraph,
)
from msim_gui.exhibits.notation.breaks import break_score
from msim_gui.exhibits.notation.marks import legend
from msim_gui.exhibits.notation.score import Score
from msim_gui.exhibits.notation.system import System, side_colour, usual_height
from msim_gui.progress import Progress, silent

MAX_PAGES = 4
_GAP = 12.0
_LINE = 12.0
_CUT_OFF = 24.0  # room for saying that the passage goes on
_PRINT_SCALE = 0.88  # a staff of 6.2 mm


def notation_pages(
    score: Score,
    width: float = PAGE_WIDTH,
    headroom: float = 0,
    max_pages: int = MAX_PAGES,
    progress: Progress = silent,
) -> list[Figure]:
    """Pages cropped to their content. Only what fits is engraved; they say what does not.

    The first page leaves `headroom` free.
    """
    head = heading(score, width)
    foot = grid([legend(width), paragraph(score.disclosure, width)], gap=2)
    room = PAGE_HEIGHT - head.height - foot.height - _GAP
    spans = break_score(score, width / _PRINT_SCALE)
    pages: list[list[Figure]] = [[]]
    used = headroom
    if len(spans) > max_pages * (room // (usual_height(score) + _GAP)):
        spans = [span for span in spans if span.end > score.likeness_start]
        if spans[0].start:
            pages[0].append(_omitted(score, Fraction(0), spans[0].start, width))
            used += _CUT_OFF + _GAP
    for span in spans:
        progress((len(pages) - 1) / max_pages, "Engraving")
        figure = System(score, span).figure
        figure = scaled(figure, min(_PRINT_SCALE, width / figure.width))
        if pages[-1] and used + figure.height > room - _CUT_OFF * (len(pages) == max_pages):
            if len(pages) == max_pages:
                pages[-1].append(_omitted(score, span.start, spans[-1].end, width))
                break
            pages.append([])
            used = 0.0
        pages[-1].append(figure)
        used += figure.height + _GAP
    title = "Notation of " + " and ".join(s.excerpt.song.title for s in score.staves)
    return [grid([head, grid(page, gap=_GAP), foot], gap=_GAP / 2, title=title) for page in pages]


def scaled(figure: Figure, scale: float) -> Figure:
    return Figure(
        figure.width * scale,
        figure.height * scale,
        lambda painter: figure.draw(painter, scale=scale),
        figure.title,
    )


def heading(score: Score, width: float) -> Figure:
    """A line for each staff: its letter, song, bars and part."""

    def paint(painter: QPainter) -> None:
        for number, staff in enumerate(score.staves):
            y, title = number * _LINE, staff.excerpt.song.title
            colour = side_colour(staff.side)
            draw_text(painter, QRectF(0, y, 12, _LINE), staff.side, 9, bold=True, colour=colour)
            length = min(QFontMetricsF(font(9, bold=True)).horizontalAdvance(title), width / 2)
            draw_text(painter, QRectF(12, y, length, _LINE), title, 9, bold=True)
            draw_text(painter, QRectF(length + 18, y, width - length - 18, _LINE), staff.source, 9)

    return Figure(width, _LINE * len(score.staves), paint)


def _omitted(score: Score, start: Fraction, end: Fraction, width: float) -> Figure:
    parts = [
        f"{staff.side} from {'bar ' * staff.barred}{bars[0].label} to {bars[-1].label}"
        for staff in score.staves
        if (bars := staff.bars_between(start, end))
    ]
    text = f"The passage is too long to show whole. Not shown, but counted: {' and '.join(parts)}."
    return paragraph(text, width, bold=True)
