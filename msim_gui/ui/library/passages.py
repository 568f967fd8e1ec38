"""Two or three passages, in notation and sound."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from msim_gui.case.state import Change
from msim_gui.engine.result import Match
from msim_gui.song.model import Song
from msim_gui.sound.clips import Clip, Mode, make_clip
from msim_gui.ui.commands import SWITCHES
from msim_gui.ui.score_view import ScoreView
from msim_gui.ui.widgets import (
    ElidedLabel,
    action_button,
    button,
    column,
    icon_button,
    plain_tip,
    row,
)

if TYPE_CHECKING:
    from msim_gui.engine.model import Model
    from msim_gui.exhibits.notation.score import Score
    from msim_gui.ui.library.window import LibraryWindow

_FRAME_MS = 33
_ALONE = (Mode.A, Mode.B, Mode.THIRD)


@dataclass(frozen=True)
class Shown:
    a: Song
    b: Song
    match: Match
    model: Model
    earlier: tuple[tuple[Song, Match], ...] = ()
    names: tuple[str, str] = ("A", "B")

    @cached_property
    def aligned(self) -> Match:
        """For a job: a model that aligns no notes leaves that to be done now."""
        if self.match.part_a is not None:
            return self.match
        from msim_gui.engine.compare import match_passage

        return match_passage(self.a, self.b, self.match.bars_a, self.match.bars_b, self.model)


class PassagesPanel(QFrame):
    """Its switches for key and tempo are the case's, which every other view follows too."""

    def __init__(self, window: LibraryWindow) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._window, self._main = window, window.main
        self._shown: Shown | None = None
        self._clip: Clip | None = None
        self.view = ScoreView(window.main.jobs)
        self._songs = [ElidedLabel() for _ in _ALONE]
        self._statement = ElidedLabel("muted")
        texts = {**dict.fromkeys(_ALONE, ""), Mode.IN_TURN: "In turn", Mode.TOGETHER: "Together"}
        self.buttons = {
            mode: button(text, partial(self.play, mode)) for mode, text in texts.items()
        }
        stop = icon_button("stop", "Stop (Esc)", self._main.playback.stop)
        transport = row(*self.buttons.values(), stop, (self._statement, 1))
        self.switches = {
            name: action_button(self._main.commands[name], "", SWITCHES[name][0])
            for name in ("same_key", "same_tempo")
        }
        heading = row((column(*self._songs, spacing=2), 1), *self.switches.values())
        self.setLayout(column(heading, (self.view, 1), transport, margins=(10, 8, 10, 8)))
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._follow)
        self.view.note_clicked.connect(
            lambda staff, at: self.play(_ALONE[staff], lambda clip: clip.seconds_at(staff, at))
        )
        self._main.case.subscribe(lambda _: self.show_passages(self._shown), Change.RENDITION)
        self.show_passages(None)

    def show_passages(self, shown: Shown | None) -> None:
        self._shown = shown
        self._window.stop("clip")
        if self._timer.isActive():
            self._main.playback.stop()
        songs = [shown.a, shown.b, *(song for song, _ in shown.earlier)] if shown else []
        names = [*(shown.names if shown else "AB"), "C"]
        for index, (name, line, mode) in enumerate(zip(names, self._songs, _ALONE, strict=True)):
            line.setText(f"{name}:  {songs[index].title}" if index < len(songs) else "")
            line.setVisible(index < len(songs))
            self.buttons[mode].setText(f"Play {name}")
        self.buttons[Mode.THIRD].setVisible(len(songs) > 2)
        for control in self.buttons.values():
            control.setEnabled(shown is not None)
        self._statement.setText("")
        if shown is None:
            self.view.clear("No passage to show.")
            return
        rendition = self._main.case.rendition

        def score() -> Score:
            from msim_gui.exhibits.notation.score import aligned_score

            return aligned_score(
                shown.a, shown.b, shown.aligned, rendition, earlier=shown.earlier, names=shown.names
            )

        self.view.show_score(score)

    def play(self, mode: Mode = Mode.IN_TURN, start: Callable[[Clip], float] | None = None) -> None:
        shown, rendition = self._shown, self._main.case.rendition
        if shown is None:
            return

        def work(*_: object) -> Clip:
            from msim_gui.engine.counts import arrange_match

            pair = shown.a, shown.b, shown.aligned
            return make_clip(arrange_match(*pair, rendition, shown.earlier, shown.names), mode)

        def begin(clip: Clip) -> None:
            self._main.playback.play_clip(clip)
            if start:
                self._main.playback.player.play(clip, start(clip))
            self._clip = clip
            self._statement.setText(clip.statement)
            self._statement.setToolTip(plain_tip(clip.statement))
            self._timer.start()

        self._main.jobs.run("library clip", work, begin, failed=self._window.show_error)

    def _follow(self) -> None:
        player = self._main.playback.player
        seconds = player.position
        if self._clip and player.clip is self._clip and seconds is not None:
            self.view.set_playhead(self._clip.quarters_at(seconds))
            return
        self._timer.stop()
        self.view.set_playhead({})
        if player.problem:
            self._window.say(player.problem)
