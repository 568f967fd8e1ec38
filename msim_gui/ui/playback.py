"""Plays the selection, and tells the views where the sound has got to."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from msim_gui.case.records import Selection
from msim_gui.case.state import Change, Content
from msim_gui.files import write_atomically
from msim_gui.progress import Progress
from msim_gui.song.rendition import Arrangement, Passage, arrange
from msim_gui.sound.clips import Clip, Mode, make_clip, wav_bytes
from msim_gui.sound.player import Player
from msim_gui.ui.asking import ask_save_path

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

Start = tuple[int, float]
"""0 for A or 1 for B, and a time in that song's quarters."""

_CHANNEL = "clip"
_FRAME_MS = 33


def arrange_selection(content: Content, selection: Selection) -> Arrangement:
    """The selection as it is shown and played; bar against bar until its notes are aligned."""
    assert content.analysis is not None
    a, b = content.analysis.a, content.analysis.b
    if selection.match is None:
        passages = [Passage(a, selection.bars_a, "A"), Passage(b, selection.bars_b, "B")]
        return arrange(passages, content.rendition)
    from msim_gui.engine.counts import arrange_match

    return arrange_match(a, b, selection.match, content.rendition)


class Playback(QObject):
    moved = Signal(object)  # {0: quarters of A, 1: quarters of B}, for those that are sounding
    state_changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._case = window, window.case
        self.player = Player()
        self.mode = Mode.IN_TURN  # the last one asked for, which a click uses
        self.position: dict[int, float] = {}
        self.selection: Selection | None = None  # what is playing, or about to
        self._waiting: tuple[Start | None] | None = None  # for the notes to be aligned
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._follow)
        window.case.subscribe(
            self._case_changed, Change.SELECTION | Change.RENDITION | Change.SONGS
        )
        window.closing.connect(self._close)
        self._choosing = False
        # Engraving would take the interpreter from the thread that makes the first sound.
        window.jobs.gives_way = lambda: (
            self._choosing or (self.player.playing and not self.player.sounding)
        )

    @property
    def playing(self) -> bool:
        return self.selection is not None or self.player.playing

    def play(self, mode: Mode | None = None, start: Start | None = None) -> None:
        """Play the selection, from the beginning or from `start`."""
        self.stop()
        content, selection = self._case.content, self._case.selection
        if selection is None:
            return
        self.mode = mode = mode or self.mode
        if start and mode is (Mode.B, Mode.A)[start[0]]:
            self.mode = mode = (Mode.A, Mode.B)[start[0]]
        self.selection = selection
        switches = content.rendition
        aligned = switches.same_key or switches.same_tempo or switches.solo or switches.shared_only
        if not aligned and mode is not Mode.TOGETHER:
            bare = Selection(selection.bars_a, selection.bars_b)
            self._begin(make_clip(arrange_selection(content, bare), mode), start)
        elif self._window.selecting.ready:
            self._window.jobs.run(
                _CHANNEL,
                lambda progress: make_clip(arrange_selection(content, selection), mode),
                lambda clip: self._begin(clip, start),
                failed=self._failed,
            )
        else:
            self._waiting = (start,)
        self.state_changed.emit()

    def select_and_play(self, selection: Selection | None) -> None:
        self._choosing = True
        try:
            self._case.select(selection)
            self.play()
        finally:
            self._choosing = False

    def play_clip(self, clip: Clip) -> None:
        """Play something other than the selection."""
        self.stop()
        self._begin(clip, None)

    def toggle(self) -> None:
        if self.playing:
            self.stop()
        else:
            self.play()

    def stop(self) -> None:
        was_playing = self.playing or self._timer.isActive()
        self._window.jobs.cancel(_CHANNEL)
        self._timer.stop()
        self.player.stop()
        self.selection = self._waiting = None
        self._move({})
        if was_playing:
            self.state_changed.emit()

    def save_clip(self) -> None:
        content, selection, mode = self._case.content, self._case.selection, self.mode
        path = ask_save_path(self._window, "Save clip", f"Clip {mode}", {"WAV audio": ".wav"})
        if path and selection:
            self.write_clip(path, content, selection, mode)

    def write_clip(self, path: Path, content: Content, selection: Selection, mode: Mode) -> None:
        def work(progress: Progress) -> str:
            assert content.analysis is not None
            clip = make_clip(arrange_selection(content, content.analysis.align(selection)), mode)
            write_atomically(path, wav_bytes(clip, progress))
            return f"Saved {path.name}. {clip.statement}"

        self._window.jobs.run(f"save {path}", work, self._window.notify, title="Saving the clip")

    def _begin(self, clip: Clip, start: Start | None) -> None:
        self.player.play(clip, clip.seconds_at(*start) if start else 0.0)
        self._timer.start()
        self.state_changed.emit()

    def _failed(self, message: str) -> None:
        self.stop()
        self._window.show_error(message)

    def _follow(self) -> None:
        clip, seconds = self.player.clip, self.player.position
        if clip is None or seconds is None:
            self.stop()
        elif self.selection:
            self._move(clip.quarters_at(seconds))

    def _move(self, position: dict[int, float]) -> None:
        if position != self.position:
            self.position = position
            self.moved.emit(position)

    def _case_changed(self, change: Change) -> None:
        playing, selection = self.selection, self._case.selection
        if playing is None:
            return
        if Change.SONGS in change or selection is None or not selection.covers(playing):
            self.stop()
        elif self._waiting:
            self.play(start=self._waiting[0])
        elif Change.RENDITION in change:  # A switch is heard at once, from where the sound is.
            self.play(start=next(iter(self.position.items()), None))

    def _close(self) -> None:
        self.stop()
        self.player.close()
