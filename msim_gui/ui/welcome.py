"""What the window shows before any song is open."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QWidget

from msim_gui.files import RESOURCES
from msim_gui.song.examples import Example, examples
from msim_gui.ui.songs import CHANNEL
from msim_gui.ui.widgets import button, card, column, label, row

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_WIDTH = 680
_RECENT_SHOWN = 3
_FIRST_START = (
    "The first comparison can take half a minute, while msim adapts itself to this computer.\n"
    "Later ones are quick."
)


class Welcome(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._opening, self._jobs = window.opening, window.jobs
        self._expecting = False
        lines = [
            _mark(),
            label("See and hear where two songs are alike", "heading", scale=1.8),
            label("Drop two music files on this window, or open them.", scale=1.15),
            label("MIDI, MusicXML, kern, ABC and MEI. Nothing leaves this computer.", "muted"),
        ]
        self._first_start = label(_FIRST_START, "muted")
        waiting = [_mark(), label("Opening…", scale=1.5), self._first_start]
        for line in (*lines, *waiting):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.open_button = button(
            "Open songs or a case…", self._opening.choose_files, role="primary"
        )
        self.open_button.setMinimumSize(210, 36)
        invitation = column(
            *lines,
            row(None, self.open_button, None, margins=(0, 10, 0, 0)),
            spacing=8,
            margins=(24, 28, 24, 30),
        )

        grid = QGridLayout()
        grid.setSpacing(10)
        self.example_buttons = [self._example_button(example) for example in examples()]
        for index, tile in enumerate(self.example_buttons):
            grid.addWidget(tile, *divmod(index, 2))
        self._recent = row(spacing=2)
        page = QWidget()
        page.setFixedWidth(_WIDTH)
        heading = row(label("Or try an example", "heading"), margins=(2, 12, 0, 0))
        page.setLayout(
            column(None, card(invitation), heading, grid, self._recent, None, spacing=10)
        )
        self._page, self._waiting = page, QWidget()
        self._waiting.setLayout(column(None, *waiting, None, spacing=10))
        self._first_start.hide()
        self.setLayout(row(None, page, self._waiting, None))
        window.jobs.changed.connect(self._show_state)
        self._show_state()

    def expect_songs(self, expecting: bool) -> None:
        """Songs named on the command line are on their way, though no job is reading them yet."""
        self._expecting = expecting
        self._show_state()

    def _show_state(self) -> None:
        waiting = self._expecting or self._jobs.busy(CHANNEL)
        self._page.setHidden(waiting)
        self._waiting.setVisible(waiting)

    def hideEvent(self, event: QHideEvent) -> None:
        self._first_start.hide()

    def explain_wait(self) -> None:
        self._first_start.setVisible(self._waiting.isVisible())

    def showEvent(self, event: QShowEvent) -> None:
        while item := self._recent.takeAt(0):
            if widget := item.widget():
                widget.deleteLater()
        paths = self._opening.recent()[:_RECENT_SHOWN]
        if paths:
            self._recent.addWidget(label("Recent", "heading"))
            self._recent.addSpacing(8)
        for path in paths:
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 170)
            reopen = partial(self._opening.open_paths, [path])
            self._recent.addWidget(button(name, reopen, str(path), "flat"))
        self._recent.addStretch()

    def _example_button(self, example: Example) -> QPushButton:
        tile = button("", partial(self._opening.open_example, example))
        tile.setAccessibleName(f"Example: {example.title}")
        tile.setAccessibleDescription(example.description)
        texts = label(example.title, "heading"), label(example.description, "muted", wrap=True)
        tile.setLayout(column(*texts, None, spacing=3, margins=(12, 10, 12, 6)))
        tile.setFixedHeight(4 * self.fontMetrics().height() + 24)
        return tile


def _mark() -> QLabel:
    mark = QLabel()
    mark.setPixmap(QIcon(str(RESOURCES / "icon.svg")).pixmap(64, 64))
    return mark
