"""A figure is one painting function. SVG, PNG, PDF, the report and the clipboard all call it.

Figures are measured in points, with the origin at the top left, and are drawn on white.
"""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import (
    QBuffer,
    QLoggingCategory,
    QMarginsF,
    QMimeData,
    QRectF,
    QSize,
    QSizeF,
    Qt,
)
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from msim_gui import __version__
from msim_gui.errors import MsimError
from msim_gui.files import write_atomically

PAGE_WIDTH = 450.0
"""The width of a report's text. A wider figure is scaled down to it."""
PAGE_HEIGHT = 620.0
"""The tallest figure that shares a page with its caption. A taller one is scaled down."""
INK = QColor("#1b1f24")
MUTED = QColor("#565d66")
RULE = QColor("#b9bec5")
SUFFIXES = (".svg", ".png", ".pdf")

SANS = ["Arial", "Liberation Sans", "Helvetica", "Noto Sans", "DejaVu Sans"]
_PNG_QUALITY = 60  # lossless at any value: this one packs quickly
_MOST_PIXELS = 40e6
_NOT_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def ensure_application() -> None:
    """Start Qt, which fonts need, where no window has. Needs no display."""
    if QApplication.instance() is None:
        QLoggingCategory.setFilterRules(
            "qt.text.font.db=false"
        )  # it names each font it passes over
        # Elsewhere the native platform always starts, and only it finds the system's fonts.
        QApplication(["msim", "-platform", "offscreen"] if sys.platform == "linux" else ["msim"])


def printable(text: str) -> str:
    """`text` without the control characters that XML forbids."""
    return _NOT_TEXT.sub(" ", text)


def font(size: int, bold: bool = False, families: Sequence[str] = SANS) -> QFont:
    """A font `size` figure units high, with the same metrics on every device."""
    ensure_application()
    result = QFont(list(families))
    result.setPixelSize(size)
    result.setBold(bold)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    result.setFeature(QFont.Tag("liga"), 0)  # a ligature cannot be searched for in a PDF
    return result


def draw_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    size: int = 8,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
    *,
    bold: bool = False,
    colour: QColor = INK,
) -> None:
    """One line of plain text, centred in the height of `box` and shortened to its width."""
    face = font(size, bold)
    line = " ".join(printable(text).split())
    line = QFontMetricsF(face).elidedText(line, Qt.TextElideMode.ElideMiddle, box.width() + 1)
    painter.setFont(face)
    painter.setPen(colour)
    painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, line)


@dataclass(frozen=True)
class Figure:
    width: float
    height: float
    paint: Callable[[QPainter], None]
    title: str = ""

    def draw(self, painter: QPainter, x: float = 0, y: float = 0, scale: float = 1) -> None:
        """Paint this figure inside a page, a widget or a larger figure."""
        painter.save()
        painter.translate(x, y)
        painter.scale(scale, scale)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.setFont(font(8))
        painter.setPen(INK)
        try:
            self.paint(painter)
        finally:
            painter.restore()

    def image(self, dpi: float = 300) -> QImage:
        ensure_application()
        scale = min(dpi / 72, (_MOST_PIXELS / (self.width * self.height)) ** 0.5)
        size = QSize(round(self.width * scale), round(self.height * scale))
        image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            self.draw(painter, scale=scale)
        image.setDotsPerMeterX(round(scale * 72 / 0.0254))
        image.setDotsPerMeterY(round(scale * 72 / 0.0254))
        return image.convertToFormat(QImage.Format.Format_RGB888)

    def png(self, dpi: float = 300) -> bytes:
        buffer = open_buffer()
        self.image(dpi).save(buffer, "PNG", _PNG_QUALITY)  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def svg(self) -> bytes:
        buffer, area = open_buffer(), QRectF(0, 0, self.width, self.height)
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(72)
        generator.setSize(area.size().toSize())
        generator.setViewBox(area)
        generator.setTitle(printable(self.title) or "Figure")
        generator.setDescription(f"msim {__version__}")
        with QPainter(generator) as painter:
            painter.fillRect(area, Qt.GlobalColor.white)
            self.draw(painter)
        return bytes(buffer.data().data())

    def pdf(self) -> bytes:
        buffer = open_buffer()
        with QPainter(writer := pdf_writer(buffer, self.width, self.height, self.title)) as painter:
            self.draw(painter, scale=writer.resolution() / 72)
        return bytes(buffer.data().data())

    def save(self, path: str | Path) -> None:
        """Write the format that the file's suffix names."""
        writers = dict(zip(SUFFIXES, (self.svg, self.png, self.pdf), strict=True))
        suffix = Path(path).suffix.lower()
        if suffix not in writers:
            raise MsimError(f"{Path(path).name}: a figure's name must end in .svg, .png or .pdf.")
        write_atomically(path, writers[suffix]())

    def copy(self) -> None:
        """Put the figure on the clipboard, as a picture and as SVG. Main thread only."""
        put_on_clipboard(self.image(), self.svg())


def put_on_clipboard(image: QImage, svg: bytes) -> None:
    content = QMimeData()
    content.setImageData(image)
    content.setData("image/svg+xml", svg)
    QApplication.clipboard().setMimeData(content)


def grid(figures: Sequence[Figure], columns: int = 1, gap: float = 10, title: str = "") -> Figure:
    """Several figures as one, in reading order."""
    pitch = max(figure.width for figure in figures) + gap
    places, top = [], 0.0
    for start in range(0, len(figures), columns):
        row = figures[start : start + columns]
        places += [(figure, column * pitch, top) for column, figure in enumerate(row)]
        top += max(figure.height for figure in row) + gap

    def paint(painter: QPainter) -> None:
        for figure, x, y in places:
            figure.draw(painter, x, y)

    return Figure(pitch * min(columns, len(figures)) - gap, top - gap, paint, title)


def paragraph(text: str, width: float = PAGE_WIDTH, size: int = 8, bold: bool = False) -> Figure:
    """Wrapped plain text, to set above or below another figure with `grid`."""
    face, text, flags = font(size, bold), printable(text), Qt.TextFlag.TextWordWrap
    height = QFontMetricsF(face).boundingRect(QRectF(0, 0, width, 0), flags, text).height()

    def paint(painter: QPainter) -> None:
        painter.setFont(face)
        painter.drawText(QRectF(0, 0, width, height), flags | Qt.TextFlag.TextDontClip, text)

    return Figure(width, height, paint)


def open_buffer() -> QBuffer:
    ensure_application()
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def pdf_writer(buffer: QBuffer, width: float, height: float, title: str) -> QPdfWriter:
    """Pages of `width` by `height` points, without margins."""
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QSizeF(width, height), QPageSize.Unit.Point))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(720)
    writer.setTitle(printable(title))
    writer.setCreator(f"msim {__version__}")
    return writer
