"""Aligned staves on white paper, a page at a time, with a playhead. It knows no case."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMarginsF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from msim_gui.progress import Progress
from msim_gui.ui.jobs import Jobs
from msim_gui.ui.theme import LIGHT, colours
from msim_gui.ui.widgets import plain_tip

if TYPE_CHECKING:
    from msim_gui.exhibits.notation.score import Score
    from msim_gui.exhibits.notation.screen import Screenful, ScreenLayout

_PLAYHEAD = QColor(255, 77, 109, 90)
_FOOT = 15.0  # points
_PAGER = 84.0
_WHEEL_NOTCH = 120


class ScoreView(QWidget):
    note_clicked = Signal(int, float)  # the staff, and the note's time in its song's quarters
    engraved = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._channel = jobs, f"notation {id(self)}"
        self._scale, self._foot_scale = 1.5, 1.3
        self._make: Callable[[], Score] | None = None
        self._layout: ScreenLayout | None = None
        self._ready: dict[int, Screenful] = {}
        self._stale = False
        self._message = ""
        self._playhead: dict[int, float] = {}  # beats, by staff
        self._cursor: tuple[int, int] | None = None  # the keyboard's staff and note
        self._wheel = 0
        self.score: Score | None = None
        self.shown: Screenful | None = None
        self.page = 0
        self.disclosure: Callable[[Score], str] = lambda score: score.disclosure
        """The words beside the legend, which leave out what the window says close by."""
        self.setMinimumSize(240, 110)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Notation of the selected passages")

    @property
    def page_count(self) -> int:
        return len(self._layout.pages) if self._layout else 0

    def show_score(self, make: Callable[[], Score], *, same_passage: bool = False) -> None:
        """`make` runs in a job. The same passage keeps its place, and its picture meanwhile."""
        if not same_passage:
            self.clear()
        self._make, self.score = make, None
        self._lay_out()

    def clear(self, message: str = "") -> None:
        self._jobs.cancel(self._channel)
        self._make = self._layout = self.score = self.shown = self._cursor = None
        self._ready, self._playhead, self.page, self._message = {}, {}, 0, message
        self.setToolTip("")
        self.update()

    def set_playhead(self, quarters: Mapping[int, float]) -> None:
        """Each sounding staff's time in its own song. The page turns to follow."""
        staves = self._layout.score.staves if self._layout else ()
        beats = {i: staves[i].beat_at(q) for i, q in quarters.items() if i < len(staves)}
        if self._layout and beats:
            page = self._layout.page_at(max(beats.values()))
            before = self._layout.page_at(max(self._playhead.values())) if self._playhead else None
            if page != before:  # a page turned by hand stays until the sound leaves its own
                self.turn_to(page)
        self._playhead = beats
        self.update()

    def set_scales(self, staves: float, legend: float) -> None:
        """The most pixels to a point."""
        if (staves, legend) != (self._scale, self._foot_scale):
            self._scale, self._foot_scale = staves, legend
            self._lay_out()

    def turn_to(self, page: int) -> None:
        page = min(max(page, 0), max(self.page_count - 1, 0))
        if page != self.page:
            self.page = page
            if not self._stale:
                self._show_page()

    def note_position(self, staff: int, index: int) -> QPointF | None:
        """Where a note of `song.notes` is drawn, if it is on this page."""
        for system, corner in self.shown.systems if self.shown else ():
            for head in system.heads:
                if head.item.staff == staff and head.struck and head.struck.index == index:
                    assert self.shown is not None
                    return self._paper.topLeft() + corner + head.centre * self.shown.scale
        return None

    # Engraving.

    @property
    def _paper(self) -> QRectF:
        return QRectF(self.rect()) - QMarginsF(8, 3, 8, _FOOT * self._foot_scale + 1)

    def _lay_out(self) -> None:
        make, known = self._make, self.score
        self._stale = True
        if make is None or not self.isVisible():
            self._jobs.cancel(self._channel)
            return
        size, density = self._paper.size(), self.devicePixelRatioF()
        beat = float(self._layout.pages[self.page][0].start) if self._layout else None

        def work(_: Progress) -> tuple[ScreenLayout, int, Screenful]:
            from msim_gui.exhibits.notation.screen import ScreenLayout

            layout = ScreenLayout(known or make(), size, self._scale)
            page = layout.page_at(float(layout.score.likeness_start) if beat is None else beat)
            return layout, page, layout.engrave(page, density)

        def done(made: tuple[ScreenLayout, int, Screenful]) -> None:
            self._layout, self.page, screenful = made
            self.score, self._ready = self._layout.score, {self.page: screenful}
            self._stale, self._playhead = False, {}
            sources = [f"{s.side}: {s.excerpt.song.title}, {s.source}" for s in self.score.staves]
            self.setAccessibleDescription(" ".join([*sources, self.score.disclosure]))
            self._show_page()

        self._jobs.run(self._channel, work, done, failed=self.clear)

    def _show_page(self) -> None:
        """Show the page if it is ready, and keep the next one ready too."""
        layout, density = self._layout, self.devicePixelRatioF()
        assert layout is not None
        self._ready = {n: s for n, s in self._ready.items() if abs(n - self.page) <= 1}
        if self.page in self._ready and self.shown is not self._ready[self.page]:
            self.shown = self._ready[self.page]
            self.engraved.emit()
        self.update()
        wanted = (n for n in (self.page, self.page + 1) if n not in self._ready)
        if (page := next(wanted, self.page_count)) < self.page_count:

            def done(screenful: Screenful) -> None:
                self._ready[page] = screenful
                self._show_page()

            self._jobs.run(
                self._channel, lambda _: layout.engrave(page, density), done, failed=self.clear
            )

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    # Painting.

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._make is None and self._message:
                painter.setPen(colours().muted)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, self._message)
                return
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawRoundedRect(self.rect(), 5, 5)
            if self.shown is None or self._layout is None:
                return
            self._paint_foot(painter, self._layout.score)
            painter.translate(self._paper.topLeft())
            painter.drawImage(0, 0, self.shown.image)
            reach = 4.5 * self.shown.scale
            for staff, beat in self._playhead.items():
                if (line := self.shown.line_at(staff, beat)) is not None:
                    painter.fillRect(line.adjusted(-reach / 2, 0, reach / 2, 0), _PLAYHEAD)
            if self._cursor and self.hasFocus():
                line = self.shown.line_at(self._cursor[0], self._cursor_beat())
                if line is not None:
                    painter.setPen(QPen(LIGHT.accent, 1.5))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRoundedRect(line.adjusted(-reach * 1.6, 0, reach * 1.6, 0), 3, 3)

    @property
    def _pager(self) -> QRectF:
        width, height = _PAGER * self._foot_scale, _FOOT * self._foot_scale
        return QRectF(self._paper.right() - width, self.height() - height - 1, width, height)

    def _paint_foot(self, painter: QPainter, score: Score) -> None:
        from msim_gui.exhibits.notation.screen import foot

        width = self._paper.width() / self._foot_scale
        figure = foot(width, _PAGER, self.disclosure(score), self.page, self.page_count)
        figure.draw(painter, self._paper.left(), self._pager.top(), self._foot_scale)

    # Mouse and keyboard.

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._lay_out()
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        on_note = self.shown and self.shown.head_at(point - self._paper.topLeft())
        on_pager = self.page_count > 1 and self._pager.contains(point)
        shapes = Qt.CursorShape
        self.setCursor(shapes.PointingHandCursor if on_note or on_pager else shapes.ArrowCursor)
        in_foot = self.score and point.y() > self._paper.bottom()
        self.setToolTip(_foot_tip(self.score) if self.score and in_foot else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if event.button() != Qt.MouseButton.LeftButton or self.shown is None:
            event.ignore()
        elif self._pager.contains(point):
            self.turn_to(self.page + (1 if point.x() > self._pager.center().x() else -1))
        elif (head := self.shown.head_at(point - self._paper.topLeft())) and head.item.symbol.note:
            self._play_from(head.item.staff, head.item.symbol.note.index)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel -= event.angleDelta().y() or event.angleDelta().x()
        if turns := int(self._wheel / _WHEEL_NOTCH):
            self._wheel = 0
            self.turn_to(self.page + turns)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, keys = event.key(), Qt.Key
        steps: dict[int, tuple[int, int]] = {
            keys.Key_Left: (0, -1),
            keys.Key_Right: (0, 1),
            keys.Key_Up: (-1, 0),
            keys.Key_Down: (1, 0),
        }
        if key in (keys.Key_PageDown, keys.Key_PageUp):
            self._cursor = None
            self.turn_to(self.page + (1 if key == keys.Key_PageDown else -1))
        elif key in steps and self._layout:
            self._move_cursor(self._layout, *steps[key])
        elif key in (keys.Key_Return, keys.Key_Enter) and self._cursor and self._layout:
            staff, place = self._cursor
            self._play_from(staff, self._layout.score.staves[staff].notes[place].index)
        else:
            super().keyPressEvent(event)

    def _cursor_beat(self) -> float:
        assert self._cursor is not None and self._layout is not None
        staff = self._layout.score.staves[self._cursor[0]]
        return float(staff.beat(max(staff.notes[self._cursor[1]].start, 0)))

    def _move_cursor(self, layout: ScreenLayout, down: int, along: int) -> None:
        staves = layout.score.staves
        number, place = self._cursor or (0, 0)
        if down or self._cursor is None:
            beat = self._cursor_beat() if self._cursor else layout.pages[self.page][0].start
            number = min(max(number + down, 0), len(staves) - 1)
            place = sum(staves[number].beat(note.start) < beat for note in staves[number].notes)
        else:
            place += along
        if notes := staves[number].notes:
            self._cursor = number, min(max(place, 0), len(notes) - 1)
            self.turn_to(layout.page_at(self._cursor_beat()))
            self.update()

    def _play_from(self, staff: int, index: int) -> None:
        assert self._layout is not None
        song = self._layout.score.staves[staff].excerpt.song
        self.note_clicked.emit(staff, float(song.notes["onset"][index]))


def _foot_tip(score: Score) -> str:
    from msim_gui.engine.counts import Mark

    return plain_tip(*(f"{mark.capitalize()}: {mark.meaning}." for mark in Mark), score.disclosure)
