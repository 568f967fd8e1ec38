"""The top row: the two songs, the model and the threshold."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSlider, QWidget

from msim_gui.case.state import Change
from msim_gui.song.labels import clock_time
from msim_gui.song.model import Barring, Song
from msim_gui.song.reading import counted
from msim_gui.ui.icons import icon
from msim_gui.ui.model_chooser import ModelChooser
from msim_gui.ui.opening import dropped_files
from msim_gui.ui.theme import colours, scaled_font, song_colour
from msim_gui.ui.widgets import (
    ElidedLabel,
    action_button,
    button,
    card,
    column,
    icon_button,
    label,
    plain_tip,
    row,
)

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_STEPS = 100
_BARRING = {
    Barring.FILE: "bar",
    Barring.INFERRED: "inferred bar",
    Barring.MANUAL: "hand-set bar",
    Barring.TIME_GRID: "time step",
}


class Header(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.a, self.b = SongCard(window, "a"), SongCard(window, "b")
        self.swap = action_button(window.commands["swap"], "swap")
        self.model, self.threshold = ModelChooser(window), Threshold(window)
        songs = row((self.a, 1), self.swap, (self.b, 1), spacing=2)
        model = row(label("Model", "muted"), self.model)
        settings = card(row(model, self.threshold, spacing=14, margins=(10, 4, 4, 4)))
        self.setLayout(row((songs, 1), settings))


def _summary(song: Song) -> str:
    chosen, parts = song.settings.parts, counted(len(song.parts), "part")
    if chosen is not None and len(chosen) < len(song.parts):
        parts = f"{len(chosen)} of {parts}"
    if song.settings.top_line:
        parts = f"top line of {parts}"
    length = clock_time(song.span_seconds(range(song.bar_count))[1])
    return " · ".join((counted(song.bar_count, _BARRING[song.barring]), parts, length))


class SongCard(QFrame):
    """One song's title and scope. A file dropped on it replaces that song."""

    def __init__(self, window: MainWindow, side: str) -> None:
        super().__init__()
        self._window, self._side = window, side
        name = f"song {side.upper()}"
        self.setProperty("role", "card")
        self.setObjectName(name)
        self.setAcceptDrops(True)
        self.title, self.detail = ElidedLabel("heading", 1.08), ElidedLabel("muted", 0.92)
        edit = partial(window.edit_song, side)
        self.warnings = button("", edit, role="warning")
        self.warnings.setIcon(icon("warning"))
        self.parts = button("Parts", edit, f"Choose the parts, metre and bars of {name}")
        self.parts.setAccessibleName(f"Parts and bars of {name}")
        replace = icon_button("open", f"Open {name}", partial(window.opening.choose_song, side))
        texts = column(self.title, self.detail, spacing=0)
        self.setLayout(
            row((texts, 1), self.warnings, self.parts, replace, spacing=4, margins=(42, 4, 4, 4))
        )
        window.case.subscribe(self._show, Change.SONGS)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        badge = QRectF(9, self.height() / 2 - 13, 26, 26)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(song_colour(self._side))
            painter.drawRoundedRect(badge, 6, 6)
            painter.setPen(colours().panel)
            painter.setFont(scaled_font(self.font(), 1.15, bold=True))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, self._side.upper())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self._window.dragEnterEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self._window.take_drop(dropped_files(event.mimeData()), self._side)

    def _show(self, _: Change) -> None:
        analysis = self._window.case.analysis
        if analysis is None:
            return
        song = getattr(analysis, self._side)
        absent = analysis.alone and self._side == "b"
        self.title.setText("The same song" if absent else song.title)
        self.detail.setText("Open or drop a second song here" if absent else _summary(song))
        origin = (song.source.path or song.source.name) if song.source else ""
        self.setToolTip(
            "" if absent else plain_tip(song.title, song.composer, _summary(song), origin)
        )
        self.parts.setVisible(not absent)
        self.warnings.setVisible(bool(song.warnings) and not absent)
        self.warnings.setText(str(len(song.warnings)))
        self.warnings.setToolTip(plain_tip(*song.warnings))
        count = counted(len(song.warnings), "warning")
        self.warnings.setAccessibleName(f"{count} about song {self._side.upper()}")


class Threshold(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._case = window.case
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(1, _STEPS)
        self.slider.setPageStep(5)
        self.slider.setFixedWidth(110)
        self.slider.setAccessibleName("Threshold")
        self.slider.setToolTip("The score that a passage needs to count as a match")
        self.slider.valueChanged.connect(self._moved)
        self._value = label(role="heading")
        self._value.setFixedWidth(self.fontMetrics().horizontalAdvance("0.00") + 6)
        self.reset = icon_button("reset", "Go back to the model’s threshold", self._reset)
        self.setLayout(row(label("Threshold", "muted"), self.slider, self._value, self.reset))
        window.case.subscribe(self._show, Change.THRESHOLD)

    def _moved(self, step: int) -> None:
        """The step nearest the model's threshold is exactly that, so sliding back restores it."""
        if self._case.analysis:
            own = self._case.result.model.threshold
            self._case.set_threshold(own if step == round(own * _STEPS) else step / _STEPS)

    def _reset(self) -> None:
        self._case.set_threshold(self._case.result.model.threshold)

    def _show(self, _: Change) -> None:
        if self._case.analysis:
            result = self._case.result
            self.slider.blockSignals(True)
            self.slider.setValue(round(result.threshold * _STEPS))
            self.slider.blockSignals(False)
            self._value.setText(f"{result.threshold:.2f}")
            self.reset.setEnabled(result.threshold != result.model.threshold)
