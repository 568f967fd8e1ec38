"""The selection as a piano roll, with a playhead. A click plays from that place."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from msim_gui.case.state import Change
from msim_gui.engine.counts import mark_notes
from msim_gui.exhibits.colours import SELECTION
from msim_gui.exhibits.piano_roll import RollLayout, paint_piano_roll
from msim_gui.progress import Progress
from msim_gui.ui.playback import arrange_selection
from msim_gui.ui.theme import colours, scaled_font, song_colour

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_CHANNEL = "piano roll"
_REDRAWS = (QEvent.Type.Show, QEvent.Type.Resize, QEvent.Type.PaletteChange)


class PianoRollView(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._case = window, window.case
        self.roll: RollLayout | None = None
        self._picture = QImage()
        self.setAccessibleName("Piano roll of the selected passages")
        self.setMinimumHeight(110)
        window.case.subscribe(self._case_changed, Change.SELECTION | Change.RENDITION)
        window.playback.moved.connect(self._playhead_moved)

    def event(self, event: QEvent) -> bool:
        if event.type() in _REDRAWS:
            self._draw()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._case.selection is None:
                painter.setPen(colours().muted)
                hint = "Click or drag on a map to see and hear those bars."
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, hint)
            if self.roll is None:
                return
            painter.drawImage(self.rect(), self._picture)
            for index, quarters in self._window.playback.position.items():
                lane = self.roll.lane(index)
                x = float(self.roll.x(self.roll.arrangement.excerpts[index].beats(quarters)))
                painter.fillRect(QRectF(x - 1, lane.top(), 2, lane.height()), SELECTION)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.roll is None or event.button() != Qt.MouseButton.LeftButton:
            return
        for index, excerpt in enumerate(self.roll.arrangement.excerpts):
            if self.roll.lane(index).contains(event.position()):
                quarters = float(excerpt.quarters(self.roll.beat(event.position().x())))
                self._window.playback.play(start=(index, quarters))

    def _playhead_moved(self) -> None:
        self.update()

    def _case_changed(self, change: Change) -> None:
        if Change.SELECTION in change:
            self.roll = None
            self.update()
        self._draw()

    def _draw(self) -> None:
        """In a job, because a selection can be two whole symphonies."""
        content, selection = self._case.content, self._case.selection
        analysis, match = content.analysis, selection.match if selection else None
        if not (
            analysis and selection and match and self._window.selecting.ready and self.isVisible()
        ):
            self._window.jobs.cancel(_CHANNEL)
            return
        size, ratio, font = self.size(), self.devicePixelRatioF(), scaled_font(self.font(), 0.88)
        box, line = QRectF(self.rect()).adjusted(0, 0, -4, -2), self.fontMetrics().height()
        theme, songs = colours(), (song_colour("a"), song_colour("b"))

        def work(progress: Progress) -> tuple[RollLayout, QImage]:
            roll = RollLayout(arrange_selection(content, selection), box, line)
            marking = mark_notes(analysis.a, analysis.b, match)
            marks = marking.marks_a, marking.marks_b
            picture = QImage(size * ratio, QImage.Format.Format_RGB32)
            picture.setDevicePixelRatio(ratio)
            picture.fill(theme.panel)
            with QPainter(picture) as painter:
                painter.setFont(font)
                paint_piano_roll(painter, roll, marks, theme.text, songs)
            return roll, picture

        def show(drawn: tuple[RollLayout, QImage]) -> None:
            self.roll, self._picture = drawn
            self.update()

        self._window.jobs.run(_CHANNEL, work, show)
