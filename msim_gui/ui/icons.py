"""Line icons on a 16-unit grid, drawn at any density."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

_INK = "#7b8494"  # readable on both the light and the dark panels
_FILLED = {"play", "stop"}
_PATHS = {
    "play": "M5 3.2v9.6l7.6-4.8z",
    "stop": "M4.2 4.2h7.6v7.6H4.2z",
    "loop": "M2.5 8V7a2.5 2.5 0 0 1 2.5-2.5h8M11 2.5l2 2-2 2"
    "M13.5 8v1a2.5 2.5 0 0 1-2.5 2.5H3M5 13.5l-2-2 2-2",
    "swap": "M2.5 5h11M11 2.5L13.5 5 11 7.5M13.5 11h-11M5 8.5L2.5 11 5 13.5",
    "open": "M2 4.5a1 1 0 0 1 1-1h3l1.5 1.7H13a1 1 0 0 1 1 1V12a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1z",
    "parts": "M2.5 4.5h11M2.5 11.5h11M6 2.5v4M10.5 9.5v4",
    "volume": "M2.5 6.2h2.2L8 3.5v9L4.7 9.8H2.5zM10.5 6a3 3 0 0 1 0 4M12.4 4a5.8 5.8 0 0 1 0 8",
    "reset": "M3 3v3.2h3.2M3.3 6.2A5 5 0 1 1 3.2 9.5",
    "close": "M4 4l8 8M12 4l-8 8",
    "back": "M13 8H3M7 4L3 8l4 4",
    "zoom in": "M8 3.5v9M3.5 8h9",
    "zoom out": "M3.5 8h9",
    "fit": "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
    "finding": "M4.5 2.5h7v11L8 11l-3.5 2.5z",
    "copy": "M5.5 5.5h8v8h-8zM10.5 3v-.5h-8v8H3",
    "up": "M8 13V3M4 7l4-4 4 4",
    "down": "M8 3v10M4 9l4 4 4-4",
    "warning": "M8 2.5l6 10.5H2zM8 6.7v2.6M8 11.2v.1",
}


@cache
def icon(name: str) -> QIcon:
    drawing = (
        f'<svg viewBox="0 0 16 16"><path d="{_PATHS[name]}" stroke="{_INK}" stroke-width="1.5" '
        f'fill="{_INK if name in _FILLED else "none"}" stroke-linecap="round" '
        'stroke-linejoin="round"/></svg>'
    )
    renderer, result = QSvgRenderer(drawing.encode()), QIcon()
    for size in (16, 32, 48):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        result.addPixmap(pixmap)
    return result
