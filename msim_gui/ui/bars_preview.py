"""A few bars of one song as a piano roll, for judging its parts and barlines."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from msim_gui.song.labels import bar_label
from msim_gui.song.metronome import beats_of
from msim_gui.song.model import Role, Song
from msim_gui.ui.theme import colours, song_colour

SHOWN_BARS = 8
_MARGIN, _RULER = 8, 22
_MOST_NOTES = 5000  # drawn


def _heading(song: Song, bar: int) -> str:
    """Its label, and its metre where that changes."""
    metres = song.bars[["beats", "beat_unit"]]
    changes = bar and metres[bar] != metres[bar - 1]
    return bar_label(song, bar) + (" · {}/{}".format(*metres[bar].item()) if changes else "")


class BarsPreview(QWidget):
    note_clicked = Signal(float)  # when the nearest note starts, in seconds

    def __init__(self, side: str) -> None:
        super().__init__()
        self._side = side
        self.song: Song | None = None
        self.bars = range(0)
        self._playhead: float | None = None
        self.setMinimumHeight(130)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Notes and barlines")

    def show_bars(self, song: Song, first: int) -> None:
        self.song, self.bars = song, range(first, min(first + SHOWN_BARS, song.bar_count))
        self.update()

    def show_playhead(self, quarters: float | None) -> None:
        self._playhead = quarters
        self.update()

    def x_of(self, quarters: float) -> float:
        assert self.song is not None
        start, end = self.song.span_quarters(self.bars)
        return _MARGIN + (quarters - start) / (end - start) * (self.width() - 2 * _MARGIN)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.song and event.button() == Qt.MouseButton.LeftButton and len(self._notes()):
            x = event.position().x()
            onset = min(self._notes()["onset"].tolist(), key=lambda at: abs(self.x_of(at) - x))
            self.note_clicked.emit(self.song.seconds(onset))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colours().border)
            painter.setBrush(colours().panel)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            if self.song:
                self._paint_bars(painter, self.song)
                self._paint_notes(painter, self.song)
                if self._playhead is not None:
                    painter.setPen(QPen(colours().accent, 2))
                    self._rule(painter, self._playhead, 1)

    def _notes(self) -> np.ndarray:
        assert self.song is not None
        start, end = self.song.span_quarters(self.bars)
        notes = self.song.notes[: np.searchsorted(self.song.notes["onset"], end)]
        return notes[notes["onset"] + notes["duration"] > start][:_MOST_NOTES]

    def _rule(self, painter: QPainter, quarters: float, top: float) -> None:
        x = round(self.x_of(quarters)) + 0.5
        painter.drawLine(QLineF(x, top, x, self.height() - 1))

    def _paint_bars(self, painter: QPainter, song: Song) -> None:
        for bar in self.bars:
            painter.setPen(colours().border)
            for beat in beats_of(song, bar)[:64]:
                self._rule(painter, beat, _RULER)
            start, end = song.span_quarters(range(bar, bar + 1))
            painter.setPen(colours().muted)
            self._rule(painter, start, 4)
            box = QRectF(self.x_of(start) + 4, 2, self.x_of(end) - self.x_of(start) - 4, _RULER - 2)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, _heading(song, bar))
        self._rule(painter, song.barlines[self.bars.stop], 4)

    def _paint_notes(self, painter: QPainter, song: Song) -> None:
        notes = self._notes()
        if not len(notes):
            return
        top, bottom = int(notes["pitch"].max()) + 2, int(notes["pitch"].min()) - 3
        step = (self.height() - _RULER) / (top - bottom)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setClipRect(self.rect().adjusted(_MARGIN, 0, -_MARGIN, 0))
        for pitch, onset, duration, _, part in notes.tolist():
            is_melody = song.parts[part].role is Role.MELODY
            painter.setBrush(song_colour(self._side) if is_melody else colours().faint)
            left, right = self.x_of(onset), self.x_of(onset + duration)
            y = _RULER + (top - pitch) * step
            box = QRectF(left + 1, y, max(right - left - 1.5, 2), min(max(step, 3), 8))
            painter.drawRoundedRect(box, 1.5, 1.5)
        painter.setClipping(False)
