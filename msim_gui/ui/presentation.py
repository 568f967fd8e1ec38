"""Presentation mode: one finding at a time, full screen, in large type, from the keyboard.

It is given only what the report would print, so private notes and rejected findings cannot appear.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QFont, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QLabel, QWidget

from msim_gui.case.state import Change, Content
from msim_gui.sound.clips import Clip, Mode, make_clip
from msim_gui.ui.commands import MODES, SWITCHES
from msim_gui.ui.notation_view import SWITCHES as NOTATION_SWITCHES
from msim_gui.ui.score_view import ScoreView
from msim_gui.ui.theme import song_colour
from msim_gui.ui.widgets import ElidedLabel, column, label, row

if TYPE_CHECKING:
    from msim_gui.exhibits.slides import Slide
    from msim_gui.ui.main_window import MainWindow

_CHANNEL, _SOUND = "presentation", "presentation sound"
_SLOW = 0.5
_FRAME_MS = 33
_DESIGN_HEIGHT = 768  # type sizes are for this height, and grow with the screen
_LONG_CAPTION = 160  # characters, from which a caption is set smaller
_LONGEST_CAPTION = 600
_KEYS = (
    "← → step    Space play or stop    A, B{third}    T in turn    G together    S slow    "
    "H shared notes    K key    E tempo    I instrument    D degrees    C chords    Esc leave"
)


class Presenter:
    """The Present command. `stage` is the full-screen window, while it is open."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.stage: Stage | None = None
        window.menus["view"].addSeparator()
        tip = "Show the findings one at a time on the whole screen, without private notes"
        self.action = window.add_action("view", "Pre&sent", self.present, "F5", tip, "songs")
        window.closing.connect(self._leave)

    def present(self) -> None:
        content = self._window.case.content

        def work(_: object) -> list[Slide]:
            from msim_gui.exhibits.slides import slides_of

            return slides_of(content)

        self._window.jobs.run(_CHANNEL, work, self._open, title="Preparing the presentation")

    def _open(self, slides: list[Slide]) -> None:
        self._leave()
        selection = self._window.case.selection
        chosen = (
            i for i, s in enumerate(slides) if selection and selection.covers(s.finding.match)
        )
        self.stage = Stage(self._window, slides, next(chosen, 0), self._closed)
        self.stage.setGeometry(self._window.screen().geometry())
        self.stage.showFullScreen()
        self.stage.activateWindow()
        # The window comes back on the same projector, so it must not be left on the private notes.
        self._window.workspace.sidebar.tabs.setCurrentIndex(0)

    def _leave(self) -> None:
        self._window.jobs.cancel(_CHANNEL)
        if self.stage:
            self.stage.close()

    def _closed(self) -> None:
        self.stage = None


def install(window: MainWindow) -> Presenter:
    return Presenter(window)


class Stage(QWidget):
    def __init__(
        self, window: MainWindow, slides: list[Slide], first: int, closed: Callable[[], None]
    ) -> None:
        super().__init__()
        self._window, self._case, self._playback = window, window.case, window.playback
        self._closed = closed
        self.slides, self.number = slides, first
        self._mode = Mode.IN_TURN
        self._clip: Clip | None = None
        self.setWindowTitle("msim presentation")
        self.setWindowModality(Qt.WindowModality.ApplicationModal)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        self.title, self.progress = label(role="heading"), label(role="muted")
        self.caption, self.summary = label(wrap=True), label(role="heading", wrap=True)
        self.statement, self.cautions = label(wrap=True), label(role="warning", wrap=True)
        self.keys = ElidedLabel("muted")
        self._letters = [label(role="heading") for _ in range(3)]
        self.sources = [ElidedLabel() for _ in range(3)]
        self.score = ScoreView(window.jobs)
        self.score.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.score.disclosure = lambda score: ""
        self.score.note_clicked.connect(self._play_note)
        self.score.engraved.connect(self._state)
        lines = zip(self._letters, self.sources, strict=True)
        self.setLayout(
            column(
                row(self.title, None, self.progress),
                self.caption,
                column(*(row(letter, (text, 1), spacing=12) for letter, text in lines), spacing=0),
                (self.score, 1),
                self.summary,
                self.statement,
                self.cautions,
                self.keys,
                spacing=8,
                margins=(36, 20, 36, 12),
            )
        )
        self._bind_keys()
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._follow)
        self._unsubscribe = self._case.subscribe(self._switched, Change.RENDITION | Change.NOTATION)
        self.go_to(first)

    def go_to(self, number: int) -> None:
        if not 0 <= number < len(self.slides):
            return
        self._stop()
        self.number, slide = number, self.slides[number]
        self.title.setText(slide.title)
        self.progress.setText(f"{number + 1} of {len(self.slides)}")
        caption = " ".join(slide.finding.caption.split())
        cut = len(caption) > _LONGEST_CAPTION
        self.caption.setText(caption[:_LONGEST_CAPTION] + "…" * cut)
        self.summary.setText(slide.summary)
        self.cautions.setText(" ".join(slide.cautions))
        self.keys.setText(_KEYS.format(third=", 3 third staff" if slide.work else ""))
        sources = [*slide.sources, ("", "")]
        for letter, line, (side, text) in zip(self._letters, self.sources, sources, strict=False):
            letter.setText(side)
            line.setText(text)
            tinted = side in ("A", "B")
            letter.setStyleSheet(f"color: {song_colour(side.lower()).name()}" if tinted else "")
        for optional in (self.caption, self.cautions, *self._letters, *self.sources):
            optional.setVisible(bool(optional.text()))
        self._size_type()
        self._engrave(same_passage=False)

    def step(self, by: int) -> None:
        """Through the pages of a long passage first, so that a clicker reaches them all."""
        if 0 <= self.score.page + by < self.score.page_count:
            self.score.turn_to(self.score.page + by)
        else:
            self.go_to(self.number + by)

    def play(self, mode: Mode | None = None, start: tuple[int, float] | None = None) -> None:
        from msim_gui.exhibits.passages import arrangement_of

        slide, content = self.slides[self.number], self._content
        mode = mode or self._mode
        if mode is Mode.THIRD and slide.work is None:
            mode = Mode.IN_TURN
        self._mode = mode

        def begin(clip: Clip) -> None:
            self._playback.play_clip(clip)
            if start:
                self._playback.player.play(clip, clip.seconds_at(*start))
            self._clip = clip
            self._timer.start()
            self._state()

        self._window.jobs.run(
            _SOUND,
            lambda _: make_clip(arrangement_of(content, slide.finding, slide.work), mode),
            begin,
            failed=self.statement.setText,
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_type()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._stop()
        self.score.clear()
        self._unsubscribe()
        self._closed()

    @property
    def _content(self) -> Content:
        """But for its switches, the case as it was on entering: a job may change it meanwhile."""
        now, shown = self._case.content, self.slides[self.number].content
        return replace(shown, rendition=now.rendition, degrees=now.degrees, chords=now.chords)

    def _bind_keys(self) -> None:
        commands: dict[str, Callable[[], object]] = {
            **dict.fromkeys(("Right", "Down", "PgDown"), partial(self.step, 1)),
            **dict.fromkeys(("Left", "Up", "PgUp"), partial(self.step, -1)),
            "N": lambda: self.go_to(self.number + 1),
            "P": lambda: self.go_to(self.number - 1),
            "Home": partial(self.go_to, 0),
            "End": partial(self.go_to, len(self.slides) - 1),
            "Space": lambda: self._stop() if self._clip else self.play(),
            "3": partial(self.play, Mode.THIRD),
            "S": lambda: self._case.set_rendition(
                speed=_SLOW if self._case.rendition.speed == 1 else 1.0
            ),
            "L": self._window.commands["loop"].toggle,
            "Esc": self.close,
            "F5": self.close,
        }
        for mode, (_, key, _) in MODES.items():
            commands[key] = partial(self._play_side, mode)
        for name, (_, key, _) in SWITCHES.items():
            commands[key] = self._window.commands[name].trigger
        for name, (_, key, *_) in NOTATION_SWITCHES.items():
            commands[key] = partial(self._flip_notation, name)
        for key, command in commands.items():
            shortcut = QShortcut(QKeySequence(key), self)
            shortcut.setAutoRepeat(False)
            shortcut.activated.connect(lambda command=command: command())

    def _size_type(self) -> None:
        unit = min(self.height(), self.width() * 9 / 16) / _DESIGN_HEIGHT
        sizes: dict[QLabel, float] = {
            self.title: 34,
            self.progress: 20,
            self.caption: 26 if len(self.caption.text()) < _LONG_CAPTION else 19,
            **dict.fromkeys((*self._letters, *self.sources), 21),
            self.summary: 24,
            **dict.fromkeys((self.statement, self.cautions), 17),
            self.keys: 13,
        }
        for text, size in sizes.items():
            font = QFont(text.font())
            font.setPixelSize(max(round(size * unit), 9))
            text.setFont(font)
        self.score.set_scales(3.2 * unit, 2.1 * unit)

    def _flip_notation(self, name: str) -> None:
        self._case.set_notation(**{name: not getattr(self._case.content, name)})

    def _engrave(self, same_passage: bool) -> None:
        from msim_gui.exhibits.passages import score_of

        slide = self.slides[self.number]
        make = partial(score_of, self._content, slide.finding, slide.work)
        self.score.show_score(make, same_passage=same_passage)
        if not same_passage:
            self.statement.setText("")

    def _switched(self, change: Change) -> None:
        self._engrave(same_passage=True)
        seconds = self._playback.player.position
        if Change.RENDITION in change and self._clip and seconds is not None:
            self.play(start=next(iter(self._clip.quarters_at(seconds).items()), None))

    def _state(self) -> None:
        """What was altered: in the sound that is playing, or else in what would be played."""
        if (score := self.score.score) is None:
            return
        excerpts = [staff.excerpt for staff in score.staves]
        heard = self._clip.statement if self._clip else excerpts[0].rendition.statement(excerpts)
        problem = self._playback.player.problem or ""
        self.statement.setText(" ".join([heard, *score.remarks, problem]).strip())

    def _play_side(self, mode: Mode) -> None:
        """With prior art for B's passage, B is on the top staff."""
        if self.slides[self.number].sources[0][0] == "B":
            mode = {Mode.A: Mode.B, Mode.B: Mode.A}.get(mode, mode)
        self.play(mode)

    def _play_note(self, staff: int, quarters: float) -> None:
        alone = (Mode.A, Mode.B, Mode.THIRD)
        self.play(alone[staff] if self._mode in alone else None, (staff, quarters))

    def _follow(self) -> None:
        player = self._playback.player
        if self._clip is None or player.clip is not self._clip or (now := player.position) is None:
            self._stop()
        else:
            self.score.set_playhead(self._clip.quarters_at(now))

    def _stop(self) -> None:
        self._window.jobs.cancel(_SOUND)
        self._timer.stop()
        self._playback.stop()
        self._clip = None
        self.score.set_playhead({})
        self._state()
