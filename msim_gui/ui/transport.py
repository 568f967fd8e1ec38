"""The play buttons, the rendition switches, and the statement of what they alter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame, QLabel, QSlider, QToolButton

from msim_gui.case.state import Change
from msim_gui.song.rendition import Rendition, arrange, passages_of
from msim_gui.ui.commands import MODES, SWITCHES
from msim_gui.ui.icons import icon
from msim_gui.ui.widgets import action_button, column, label, restyle, row

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_SPEEDS = (1.0, 0.85, 0.75, 0.5, 0.35)


class Transport(QFrame):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._case, self._playback, self._settings = window.case, window.playback, window.settings
        self.setProperty("role", "card")
        commands = window.commands
        self.buttons: dict[str, QToolButton] = {
            mode: action_button(commands[mode], "play", text) for mode, (text, *_) in MODES.items()
        }
        self.buttons |= {name: action_button(commands[name], name) for name in ("stop", "loop")}
        playing = row(*self.buttons.values(), spacing=4)
        switches = {
            name: action_button(commands[name], "", text) for name, (text, *_) in SWITCHES.items()
        }
        self.buttons |= switches

        self.speed = QComboBox()
        self.speed.setAccessibleName("Speed")
        self.speed.setToolTip("Play more slowly, at the same pitch")
        for speed in _SPEEDS:
            self.speed.addItem(f"{speed:.0%}", speed)
        self.speed.activated.connect(
            lambda: self._case.set_rendition(speed=self.speed.currentData())
        )
        loudspeaker = QLabel()
        loudspeaker.setPixmap(icon("volume").pixmap(16, 16))
        self.volume = QSlider(Qt.Orientation.Horizontal)
        self.volume.setRange(0, 100)
        self.volume.setSingleStep(5)
        self.volume.setAccessibleName("Volume")
        self.volume.setToolTip("Volume")
        self.volume.setMinimumWidth(50)
        self.volume.setMaximumWidth(90)
        self.volume.setValue(100)
        self.volume.valueChanged.connect(self._set_volume)
        self.volume.setValue(int(str(self._settings.value("volume", 100, int))))

        self.statement = label(role="muted", wrap=True, scale=0.95)
        self.statement.setAccessibleName("What was altered")
        controls = row(
            playing,
            None,
            row(*switches.values(), spacing=4),
            None,
            label("Speed", "muted"),
            self.speed,
            loudspeaker,
            self.volume,
        )
        self.setLayout(column(controls, self.statement, spacing=3, margins=(8, 5, 10, 4)))
        window.case.subscribe(lambda _: self._show(), Change.SELECTION | Change.RENDITION)
        window.playback.state_changed.connect(self._show)

    def _set_volume(self, percent: int) -> None:
        self._playback.player.volume = percent / 100
        self._settings.setValue("volume", percent)

    def _show(self) -> None:
        case, playback = self._case, self._playback
        for mode in MODES:
            sounding = playback.selection is not None and playback.mode is mode
            restyle(self.buttons[mode], "active" if sounding else "")
        speed = case.rendition.speed
        if self.speed.findData(speed) < 0:  # from a case saved with another speed
            self.speed.addItem(f"{speed:.0%}", speed)
        self.speed.setCurrentIndex(self.speed.findData(speed))

        problem = playback.player.problem
        self.statement.setText(" ".join(filter(None, (self._statement(), problem))))
        restyle(self.statement, "warning" if problem or case.rendition != Rendition() else "muted")

    def _statement(self) -> str:
        case, clip = self._case, self._playback.player.clip
        if clip and self._playback.selection:
            return clip.statement
        if case.selection is None:
            return "Select some bars to hear them."
        if case.selection.match is None:
            return "Aligning the notes…"
        return arrange(
            passages_of(case.a, case.b, case.selection.match), case.rendition
        ).statement()
