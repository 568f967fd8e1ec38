"""Widgets that the lab's pages share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QLayout,
    QProgressBar,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QWidget,
)

from msim_gui.features.registry import METRICS
from msim_gui.files import write_atomically
from msim_gui.progress import Progress
from msim_gui.ui.theme import colours
from msim_gui.ui.widgets import ElidedLabel, button, card, column, label, restyle, row

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

Result = TypeVar("Result")

PAGE_MARGINS = (0, 10, 0, 0)
NO_SONGS = "Open a song or two in the main window first."


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    area.setWidget(content)
    return area


def save_bytes(main: MainWindow, path: Path, make: Callable[[], bytes]) -> None:
    main.jobs.run(
        f"save {path}",
        lambda _: write_atomically(path, make()),
        lambda _: main.notify(f"Wrote {path}"),
    )


class MetricChoice(QComboBox):
    def __init__(self, metrics: Iterable[str], name: str = "Metric") -> None:
        super().__init__()
        for metric in metrics:
            self.addItem(METRICS[metric], metric)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setToolTip("How two bars’ histograms are compared")

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change it


class Thumbnail(QWidget):
    """A bare map with hard-edged cells, which fills the widget or a square in its middle."""

    def __init__(self, height: int, *, square: bool = False) -> None:
        super().__init__()
        self.image: QImage | None = None
        self._square = square
        self.setFixedHeight(height)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_image(self, image: QImage | None) -> None:
        self.image = image
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(self.rect())
        if self._square:
            side = min(self.width(), self.height())
            box = QRectF((self.width() - side) // 2, 0, side, side)
        with QPainter(self) as painter:
            if self.image is None:
                painter.fillRect(box, colours().hover)
            else:
                shrunk = self.image.width() > box.width() or self.image.height() > box.height()
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, shrunk)
                painter.drawImage(box, self.image)


class Outcome(QStackedWidget):
    """A page's result; until there is one, a message or the progress of the job that makes it."""

    changed = Signal()

    def __init__(self, main: MainWindow, channel: str, result: QWidget) -> None:
        super().__init__()
        self._jobs, self.channel, self._result = main.jobs, channel, result
        self.heading, self.message = label(role="heading", scale=1.2), label(wrap=True)
        self.message.setFixedWidth(520)
        self._step, self._bar = ElidedLabel("muted"), QProgressBar(textVisible=False, maximum=1000)
        self._bar.setFixedSize(QSize(360, 6))
        self._bar.setAccessibleName("Progress")
        self._title = label(role="heading", scale=1.2)
        self.cancel = button("Cancel", lambda: self._jobs.cancel(channel))
        for text in (self.heading, self.message, self._title, self._step):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._waiting = card(column(None, self.heading, row(None, self.message, None), None))
        bar, cancel = row(None, self._bar, None), row(None, self.cancel, None)
        self._working = card(column(None, self._title, self._step, bar, cancel, None, spacing=10))
        for page in (self._waiting, self._working, result):
            self.addWidget(page)
        self._resting: QWidget = self._waiting
        main.jobs.changed.connect(self._follow)

    @property
    def has_result(self) -> bool:
        return self.currentWidget() is self._result

    @property
    def working(self) -> bool:
        return self.currentWidget() is self._working

    def say(self, heading: str, message: str = "", role: str = "muted") -> None:
        self.heading.setText(heading)
        self.message.setText(message)
        restyle(self.message, role)
        self._resting = self._waiting
        self._follow()

    def run(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        failure: str,
        title: str = "",
    ) -> None:
        """A job with a `title` shows its progress. Cancelled, it leaves what was there before."""

        def finished(result: Result) -> None:
            done(result)
            self._resting = self._result

        def failed(message: str) -> None:
            self.say(failure, message, "warning")

        self._jobs.run(self.channel, work, finished, failed=failed, title=title)

    def _follow(self) -> None:
        job = next((job for job in self._jobs.shown() if job.channel == self.channel), None)
        if job:
            self._title.setText(job.title)
            self._step.setText(job.step)
            self._bar.setValue(round(job.share * self._bar.maximum()))
        page = self._working if job else self._resting
        if page is not self.currentWidget():
            self.setCurrentWidget(page)
            self.changed.emit()
