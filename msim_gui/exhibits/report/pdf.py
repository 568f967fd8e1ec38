"""Writes a Document as PDF, with selectable text and vector figures.

Every block is cut into strips that a page cannot divide, and the strips are dealt onto pages.
"""

import ctypes
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from PySide6 import QtGui
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPdfWriter, QPen, QTextLayout, QTextOption
from shiboken6 import Shiboken

from msim_gui.exhibits.figure import (
    INK,
    MUTED,
    PAGE_WIDTH,
    RULE,
    Figure,
    draw_text,
    font,
    open_buffer,
    pdf_writer,
    printable,
)
from msim_gui.exhibits.report import document as doc
from msim_gui.exhibits.report.document import Document, Illustration, Paper, Table, Text
from msim_gui.progress import Progress, silent

_LEADING = 1.3
_LONGEST_UNBROKEN_TABLE = 260.0


@dataclass(frozen=True)
class _Strip:
    height: float
    paint: Callable[[QPainter], None]
    before: float = 0
    after: float = 0
    keep_with_next: bool = False
    reminder: tuple["_Strip", ...] = ()  # set above it if it opens a page


def pdf_bytes(document: Document, paper: Paper, progress: Progress = silent) -> bytes:
    width, height = paper.value
    strips = [strip for block, number in document.numbered() for strip in _strips(block, number)]
    pages = _paginate(strips, height - 2 * doc.MARGIN)
    buffer = open_buffer()
    writer = pdf_writer(buffer, width, height, document.title)
    with QPainter(writer) as painter:
        painter.scale(writer.resolution() / 72, writer.resolution() / 72)
        painter.translate(paper.side_margin, doc.MARGIN)
        for index, page in enumerate(pages):
            progress(index / len(pages), "Writing the pages")
            if index:
                _new_page(writer)
            for top, strip in page:
                Figure(PAGE_WIDTH, strip.height, strip.paint).draw(painter, 0, top)
            page_number = f"Page {index + 1} of {len(pages)}"
            _footer(painter, height - 2 * doc.MARGIN + 18, document.footer, page_number)
    return bytes(buffer.data().data())


def _new_page(writer: QPdfWriter) -> None:
    """Packing a page of maps takes up to a second, for which PySide's call holds the GIL and so
    freezes the window. A foreign call to the same function does not."""
    if sys.platform == "linux":
        new_page = ctypes.CDLL(QtGui.__file__)["_ZN10QPdfWriter7newPageEv"]
        new_page(ctypes.c_void_p(Shiboken.getCppPointer(writer)[0]))
    else:
        writer.newPage()


def _paginate(strips: Sequence[_Strip], room: float) -> list[list[tuple[float, _Strip]]]:
    pages: list[list[tuple[float, _Strip]]] = [[]]

    def top_after(page: Sequence[tuple[float, _Strip]], strip: _Strip) -> float:
        if not page:
            return 0
        top, last = page[-1]
        return top + last.height + max(last.after, strip.before)

    def fits(page: Sequence[tuple[float, _Strip]], group: Sequence[_Strip]) -> bool:
        end = list(page[-1:])
        for strip in group:
            end = [(top_after(end, strip), strip)]
        return end[0][0] + end[0][1].height <= room

    def turn_page(first: _Strip) -> None:
        if pages[-1]:
            pages.append([])
            for strip in first.reminder:
                pages[-1].append((top_after(pages[-1], strip), strip))

    for group in _kept_together(strips):
        if not fits(pages[-1], group) and fits([], group):
            turn_page(group[0])
        for strip in group:
            if not fits(pages[-1], [strip]):
                turn_page(strip)
            pages[-1].append((top_after(pages[-1], strip), strip))
    return pages


def _kept_together(strips: Sequence[_Strip]) -> Iterator[Sequence[_Strip]]:
    start = 0
    for index, strip in enumerate(strips, 1):
        if not strip.keep_with_next or index == len(strips):
            yield strips[start:index]
            start = index


def _strips(block: doc.Block, number: int) -> list[_Strip]:
    match block:
        case Text():
            return _text(block)
        case Table():
            return _table(block, number)
        case Illustration():
            return _illustration(block, number)


def _text(block: Text) -> list[_Strip]:
    style = block.style
    lines = _lines(block, style.indent, PAGE_WIDTH - style.indent)
    last, height = len(lines) - 1, style.size * _LEADING

    def strip(index: int) -> _Strip:
        def paint(painter: QPainter) -> None:
            if style is doc.BULLET and index == 0:
                draw_text(painter, QRectF(3, 0, style.indent, height), "•", style.size)
            if style is doc.QUOTE:
                painter.fillRect(QRectF(2, 0, 2, height), RULE)
            lines[index](painter)

        stranded = index < last and index in (0, last - 1)
        return _Strip(
            height,
            paint,
            before=style.before if index == 0 else 0,
            after=style.after if index == last else 0,
            keep_with_next=style.keep_with_next or block.introduces or stranded,
        )

    return [strip(index) for index in range(len(lines))]


def _lines(block: Text, left: float, width: float) -> list[Callable[[QPainter], None]]:
    """A painting function for each line of a wrapped paragraph."""
    text, style, lead = block.text, block.style, block.lead
    face = font(style.size, style.bold, doc.SERIF) if style.serif else font(style.size, style.bold)
    whole = printable(f"{lead} {text}" if lead else text)
    layout = QTextLayout(whole.replace("\n", "\u2028").replace("\t", " "), face)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    if block.right_to_left:
        option.setTextDirection(Qt.LayoutDirection.RightToLeft)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    opening = QTextLayout.FormatRange()
    opening.start, opening.length = 0, len(lead)
    opening.format.setFontWeight(700)
    layout.setFormats([opening] if lead else [])
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
    layout.endLayout()

    def painting(index: int) -> Callable[[QPainter], None]:
        def paint(painter: QPainter) -> None:
            line = layout.lineAt(index)
            painter.setPen(MUTED if style.muted else INK)
            line.draw(painter, QPointF(left, style.size - line.ascent()))

        return paint

    return [painting(index) for index in range(layout.lineCount())]


def _table(table: Table, number: int) -> list[_Strip]:
    header = _row(table.header, table.widths, heading=True)
    body = [strip for cells in table.rows for strip in _row(cells, table.widths)]
    short = sum(strip.height for strip in body) < _LONGEST_UNBROKEN_TABLE
    reminder = (*_continued(f"Table {number}"), *header)
    body = [replace(s, keep_with_next=s.keep_with_next or short, reminder=reminder) for s in body]
    strips = [*_text(Text(table.caption, doc.CAPTION, f"Table {number}.")), *header, *body]
    return [*strips[:-1], replace(strips[-1], keep_with_next=False, after=10)]


def _row(cells: Sequence[str], widths: Sequence[float], heading: bool = False) -> list[_Strip]:
    """A strip for each line, so that a row taller than a page can still be set."""
    style = replace(doc.CELL, bold=heading)
    columns = [
        _lines(Text(cell, style), left + doc.CELL_PADDING, width - 2 * doc.CELL_PADDING)
        for cell, left, width in zip(cells, accumulate(widths, initial=0.0), widths, strict=False)
    ]
    last = max(map(len, columns)) - 1

    def strip(index: int) -> _Strip:
        above = style.before if index == 0 else 0
        height = above + style.size * _LEADING + (style.after if index == last else 0)

        def paint(painter: QPainter) -> None:
            if heading:
                painter.fillRect(QRectF(0, 0, PAGE_WIDTH, height), QColor(doc.SHADE))
            if index == last:
                _rule(painter, height)
            painter.translate(0, above)
            for lines in columns:
                if index < len(lines):
                    lines[index](painter)

        return _Strip(height, paint, keep_with_next=heading or index < last)

    return [strip(index) for index in range(last + 1)]


def _illustration(illustration: Illustration, number: int) -> list[_Strip]:
    reminder, rows = _continued(f"Figure {number}"), illustration.rows

    def strip(piece: Figure) -> _Strip:
        scale = doc.fitting_scale(piece)
        left = (PAGE_WIDTH - piece.width * scale) / 2
        return _Strip(
            piece.height * scale,
            lambda painter: piece.draw(painter, left, 0, scale),
            after=8,
            keep_with_next=illustration.columns > 1 and piece is not rows[-1],
            reminder=reminder,
        )

    caption = _text(Text(illustration.caption, doc.CAPTION, f"Figure {number}."))
    return [*caption, *map(strip, rows)]


def _continued(name: str) -> tuple[_Strip, ...]:
    return tuple(_text(Text("(continued)", doc.CAPTION, name)))


def _footer(painter: QPainter, top: float, text: str, page_number: str) -> None:
    _rule(painter, top)
    size, right = doc.FOOTER.size, Qt.AlignmentFlag.AlignRight
    draw_text(painter, QRectF(0, top + 3, PAGE_WIDTH - 70, 12), text, size, colour=MUTED)
    draw_text(painter, QRectF(0, top + 3, PAGE_WIDTH, 12), page_number, size, right, colour=MUTED)


def _rule(painter: QPainter, y: float) -> None:
    painter.setPen(QPen(RULE, 0.5))
    painter.drawLine(QLineF(0, y, PAGE_WIDTH, y))
