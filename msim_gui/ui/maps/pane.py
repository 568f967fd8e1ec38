"""One map with its title, axes and legend."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QFontMetrics,
    QHelpEvent,
    QLinearGradient,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from msim_gui.case.maps import ENSEMBLE_MAPS, Map
from msim_gui.engine.explain import percent
from msim_gui.exhibits.colours import BLANK, colour_of
from msim_gui.exhibits.labels import axis_ticks, axis_title
from msim_gui.song.labels import bar_label
from msim_gui.song.model import Song
from msim_gui.ui.maps.canvas import MapCanvas
from msim_gui.ui.theme import colours, scaled_font, song_colour
from msim_gui.ui.widgets import plain_tip

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_Align = Qt.AlignmentFlag
_RIGHT = _Align.AlignRight | _Align.AlignVCenter
_LEGEND = 7  # pixels wide
_BLANK = "blank"
_SHIFTED = "B is transposed for this map, so that the strongest passage is in one key in both."
_KEYS = "Arrow keys move, Shift and the arrows select, and Enter plays."


class MapPane(QWidget):
    """`large` is the mask's pane, which outlines and numbers the matches."""

    def __init__(self, window: MainWindow, *, large: bool = False) -> None:
        super().__init__()
        self._case, self._large = window.case, large
        self.map: Map | None = None
        self.canvas = MapCanvas(self, window, outlines=large)
        self.canvas.setAccessibleDescription(_KEYS)
        self._leading: QWidget | None = None
        self._trailing: list[QWidget] = []
        self._small, self._bold = (
            scaled_font(self.font(), 0.88),
            scaled_font(self.font(), bold=True),
        )
        self._tick_widths = [0, 0]
        self._backdrop: QPixmap | None = None  # all that hovering and zooming leave as it is
        self._note, self._note_box = "", QRect()  # after the title: the weight, or a value
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set_controls(self, leading: QWidget | None, *trailing: QWidget) -> None:
        """Widgets for the title row: one in place of the title, and some after it."""
        self._leading, self._trailing = leading, list(trailing)
        for widget in filter(None, (leading, *trailing)):
            widget.setParent(self)

    def show_map(self, shown: Map | None) -> None:
        self.map = shown
        self.canvas.setAccessibleName(f"Map: {shown.title}" if shown else "Map")
        if shown:
            self._tick_widths = [self._widest_tick(song) for song in (self._case.a, self._case.b)]
        self.canvas.show_map(shown)
        self._lay_out()

    def show_threshold(self, shown: Map) -> None:
        """The same map at another threshold, which leaves the title and the axes as they are."""
        self.map = shown
        self.canvas.show_map(shown)
        self.hover_changed()

    def view_changed(self) -> None:
        self.canvas.update()
        self.update()

    def marks_changed(self) -> None:
        self.canvas.update()

    def hover_changed(self) -> None:
        self.marks_changed()
        self.update(self._note_box)
        self.update(self._legend_box.toRect().adjusted(-3, -3, 3, 3))

    def minimumSizeHint(self) -> QSize:
        return QSize(250, 200) if self._large else QSize(150, 110)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.PaletteChange:
            self._redraw()
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            if self.map and not self.canvas.geometry().contains(event.pos()):
                QToolTip.showText(event.globalPos(), self._tip(self.map), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.map is None or self._case.analysis is None:
            return
        ratio = self.devicePixelRatioF()
        if self._backdrop is None or self._backdrop.devicePixelRatio() != ratio:
            self._backdrop = QPixmap(self.size() * ratio)
            self._backdrop.setDevicePixelRatio(ratio)
            self._backdrop.fill(colours().panel)
            with QPainter(self._backdrop) as painter:
                painter.setFont(self._small)
                self._paint_axis_titles(painter, self.map)
                self._paint_legend(painter, self.map)
                self._paint_title(painter, self.map)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            if self.map.threshold is not None:
                box = self._legend_box
                cut = box.adjusted(0, box.height() * (1 - self.map.threshold), 0, 0)
                painter.fillRect(cut, colour_of(0))
            self._paint_note(painter, self.map)
            area = self.canvas.geometry()
            if event.rect().left() < area.left() or event.rect().bottom() > area.bottom() + 3:
                self._paint_ticks(painter)
            if self.canvas.hasFocus():
                painter.setPen(QPen(colours().accent, 2))
                painter.drawRect(self.canvas.geometry().adjusted(-2, -2, 2, 2))

    @property
    def _line(self) -> int:
        return self.fontMetrics().height()

    @property
    def _title_height(self) -> int:
        return self._line + (11 if self._large else 6)

    @property
    def _blank_key_width(self) -> int:
        return QFontMetrics(self._small).horizontalAdvance(_BLANK) + 12

    def _widest_tick(self, song: Song) -> int:
        last_repeated = np.flatnonzero(song.bars["repeat"])[-1:].tolist()
        labels = [bar_label(song, bar) for bar in (song.bar_count - 1, *last_repeated)]
        return max(map(self.fontMetrics().horizontalAdvance, [*labels, "00"]))

    def _redraw(self) -> None:
        self._backdrop = None
        self.update()

    def _lay_out(self) -> None:
        line, top, right = self._line, self._title_height, self.width()
        for widget in reversed(self._trailing):
            right -= top - 3
            widget.setGeometry(right, 0, top - 3, top - 3)
        if self._leading:
            width = min(self._leading.sizeHint().width(), right - 30)
            self._leading.setGeometry(0, 0, width, top - 3)
        left, bottom = line + self._tick_widths[0] + 3, 2 * line + 1
        legend = _LEGEND + 6 + self.fontMetrics().horizontalAdvance("0") + 3
        self.canvas.setGeometry(self.rect().adjusted(left, top, -legend, -bottom))
        self._redraw()

    def _tip(self, shown: Map) -> str:
        blank = "Grey bars have nothing to measure, and give no vote." if _has_blanks(shown) else ""
        vote = f"Its weight in the ensemble is {percent(shown.weight)}." if shown.weight else ""
        shifted = _SHIFTED if shown.shift_note else ""
        scale = "The scale is fixed, from 0 (purple, unlike) to 1 (yellow, alike)."
        return plain_tip(shown.title, shown.meaning, shifted, vote, f"{scale} {blank}")

    def _paint_title(self, painter: QPainter, shown: Map) -> None:
        end = min([self.width(), *(widget.x() - 6 for widget in self._trailing)])
        start = self._leading.geometry().right() if self._leading else 2
        box = QRect(start, 0, end - start, self._title_height - 3)
        title_font = scaled_font(self.font(), 0.96, bold=True)
        title_width = (
            0 if self._leading else QFontMetrics(title_font).horizontalAdvance(shown.label)
        )
        self._note = "" if shown.key in ENSEMBLE_MAPS else "not voting"
        if shown.weight is not None:
            share = percent(shown.weight)
            wordings = f"weight {share}", share, share.replace("under ", "<")
            self._note = _fitting(painter, box.width() - title_width - 8, *wordings)
        note_width = painter.fontMetrics().horizontalAdvance(self._note)
        width = max(note_width, QFontMetrics(self._bold).horizontalAdvance(_BLANK)) + 2
        self._note_box = box.adjusted(box.width() - width, 0, 0, 0)
        if not self._leading:
            painter.setFont(title_font)
            painter.setPen(colours().text)
            box.setWidth(box.width() - note_width - 6)
            _draw_elided(painter, QRectF(box), shown.label, _Align.AlignLeft)

    def _paint_note(self, painter: QPainter, shown: Map) -> None:
        """The map's value takes the place of its weight while the pointer is on the maps."""
        note, hover, theme = self._note, self._case.hover, colours()
        if hover:
            value = shown.value(*hover)
            note = _BLANK if value is None else f"{value:.2f}"
            if value is not None:
                self._mark_legend(painter, value)
        painter.setPen(theme.text if hover else theme.muted)
        painter.setFont(self._bold if hover else self._small)
        painter.drawText(self._note_box, _RIGHT, note)

    def _paint_ticks(self, painter: QPainter) -> None:
        case, area, line = self._case, QRectF(self.canvas.geometry()), self._line
        frame, theme = self.canvas.frame, colours()
        painter.setFont(self._small)
        painter.setPen(theme.muted)
        across = axis_ticks(case.b, *case.view.b, int(area.width() / (self._tick_widths[1] + 14)))
        for bar, text in across:
            x = area.left() + frame.point(0, bar + 0.5).x()
            painter.fillRect(QRectF(x - 0.5, area.bottom(), 1, 3), theme.faint)
            painter.drawText(QRectF(x - 40, area.bottom() + 2, 80, line), _Align.AlignCenter, text)
        for bar, text in axis_ticks(case.a, *case.view.a, int(area.height() / (line * 1.5))):
            y = area.top() + frame.point(bar + 0.5, 0).y()
            painter.fillRect(QRectF(area.left() - 3, y - 0.5, 3, 1), theme.faint)
            painter.drawText(QRectF(0, y - line / 2, area.left() - 5, line), _RIGHT, text)

    def _paint_axis_titles(self, painter: QPainter, shown: Map) -> None:
        case, area, line = self._case, QRectF(self.canvas.geometry()), self._line
        painter.setPen(song_colour("b"))
        box = QRectF(area.left(), self.height() - line, area.width(), line)
        if _has_blanks(shown):
            box.setRight(self.width() - self._blank_key_width - 4)
            box.setLeft(area.left() - (area.right() - box.right()))
        _draw_axis_title(painter, box, "B", case.b, shown.shift_note)
        painter.setPen(song_colour("a"))
        painter.save()
        painter.translate(0, area.bottom() + line)
        painter.rotate(-90)
        box = QRectF(line / 2, 0, area.height() + line, line)
        _draw_axis_title(painter, box, "A", case.a)
        painter.restore()

    @property
    def _legend_box(self) -> QRectF:
        area = self.canvas.geometry()
        return QRectF(area.right() + 7, area.top(), _LEGEND, area.height())

    def _paint_legend(self, painter: QPainter, shown: Map) -> None:
        box, line = self._legend_box, self._line
        gradient = QLinearGradient(box.bottomLeft(), box.topLeft())
        for step in range(17):
            gradient.setColorAt(step / 16, colour_of(step / 16))
        painter.fillRect(box, gradient)
        painter.setPen(colours().muted)
        for text, top in (("1", box.top() - 2), ("0", box.bottom() - line + 2)):
            painter.drawText(QRectF(box.right() + 2, top, 20, line), _Align.AlignVCenter, text)
        if _has_blanks(shown):
            note = QRectF(0, self.height() - line, self.width(), line)
            painter.drawText(note, _RIGHT, _BLANK)
            left = self.width() - self._blank_key_width
            painter.fillRect(QRectF(left, note.center().y() - 4, 8, 8), BLANK)

    def _mark_legend(self, painter: QPainter, value: float) -> None:
        box = self._legend_box
        y = box.bottom() - value * box.height()
        painter.fillRect(QRectF(box.left() - 2, y - 1.5, box.width() + 4, 3), colours().text)
        painter.fillRect(QRectF(box.left() - 1, y - 0.5, box.width() + 2, 1), colours().panel)


def _has_blanks(shown: Map) -> bool:
    return shown.undefined is not None and any(bars.any() for bars in shown.undefined)


def _draw_axis_title(
    painter: QPainter, box: QRectF, side: str, song: Song, shift_note: str = ""
) -> None:
    """Where room is short, a transposition outlasts the song's title."""
    wordings = [axis_title(side, song), f"{side}: {song.title}"]
    if shift_note:
        full = f"{side}: {song.title},{shift_note.removeprefix(side)}"
        wordings = [full, shift_note, shift_note.rpartition(" ")[0]]
    _draw_elided(painter, box, _fitting(painter, box.width(), *wordings), _Align.AlignHCenter)


def _fitting(painter: QPainter, width: float, *wordings: str) -> str:
    """The first that fits, or else the last."""
    measure = painter.fontMetrics().horizontalAdvance
    return next((text for text in wordings if measure(text) < width - 1), wordings[-1])


def _draw_elided(painter: QPainter, box: QRectF, text: str, align: Qt.AlignmentFlag) -> None:
    text = " ".join(text.split())
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, align | _Align.AlignVCenter, text)
