"""One song's parts, bars and warnings. Choices are seen and heard here before they are applied."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QPlainTextEdit, QScrollBar, QWidget

from msim_gui.case.state import Change
from msim_gui.song.load import with_settings
from msim_gui.song.metronome import with_metronome
from msim_gui.song.model import ReadSettings, Song
from msim_gui.song.summary import BAR_SOURCES, summarise, summary_line
from msim_gui.sound.clips import Clip, song_clip
from msim_gui.ui.bars_preview import SHOWN_BARS, BarsPreview
from msim_gui.ui.song_choices import BarChoices, NameChoices, PartChoices
from msim_gui.ui.widgets import ElidedLabel, button, column, label, restyle, row

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_CHANNEL = "song preview"
_HINT = "The melody is in colour. Click a note to make it a downbeat."


def edit_song(window: MainWindow, side: str) -> SongDialog | None:
    if window.case.analysis is None:
        return None
    dialog = SongDialog(window, side)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
    return dialog


class SongDialog(QDialog):
    def __init__(self, window: MainWindow, side: str) -> None:
        super().__init__(window)
        self._window, self._side = window, side
        self._original: Song = getattr(window.case, side)
        self.song = self._original  # under the latest choices that could be met
        self._reload_next = False
        self._clip: Clip | None = None
        self._timer = QTimer(self, interval=33)
        self._timer.timeout.connect(self._follow_sound)
        self.setWindowTitle(f"Song {side.upper()}: parts and bars")
        self._build()
        self._start_from(self._original)
        self._unsubscribe = window.case.subscribe(self._case_changed, Change.SONGS)
        window.closing.connect(self.reject)
        self.resize(860, 620)
        self.parts.list.setFocus()

    def _build(self) -> None:
        self.facts = ElidedLabel("muted")
        self.tune = QComboBox()
        self.tune.setAccessibleName("Tune")
        self.tune.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.tune.setMinimumContentsLength(28)
        self.tune.activated.connect(lambda index: self._try(ReadSettings(tune=index)))
        self._tune_row = QWidget()
        self._tune_row.setLayout(row(label("Tune"), (self.tune, 1), spacing=8))
        self.names, self.parts, self.bars = NameChoices(), PartChoices(), BarChoices()
        for choices in (self.names, self.parts, self.bars):
            choices.changed.connect(self._choices_changed)
        self.warnings = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.warnings.setAccessibleName("Warnings")
        self.warnings.setPlaceholderText("Nothing was repaired, guessed or left out.")
        self.preview = BarsPreview(self._side)
        self.preview.note_clicked.connect(self.bars.set_downbeat)
        self.place = QScrollBar(Qt.Orientation.Horizontal)
        self.place.setPageStep(SHOWN_BARS)
        self.place.setAccessibleName("First bar shown")
        self.place.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.place.valueChanged.connect(self._show_bars)
        self.play = button("Play these bars", self._toggle_sound)
        self.metronome = QCheckBox("With a &click")
        self.metronome.setChecked(True)
        self.metronome.setToolTip("A high wood block marks each downbeat")
        self.metronome.toggled.connect(self._show_bars)
        self.status = ElidedLabel("muted")
        self.reload = button(
            "Reload from disk", self._reload, "Read the file again, with these choices"
        )
        self.cancel = button("Cancel", self.reject)
        self.apply = button("Apply", self.accept, "Compare again with these choices", "primary")
        for each in (self.parts.all, self.parts.melody, self.play, self.reload, self.cancel):
            each.setAutoDefault(False)
        self.apply.setDefault(True)
        self.play.setMinimumWidth(self.play.sizeHint().width())
        side = column(
            self.bars, label("Warnings", "heading", scale=1.05), (self.warnings, 1), spacing=8
        )
        self.setLayout(
            column(
                column(self._tune_row, self.names, self.facts, spacing=6),
                (row((self.parts, 3), (side, 2), spacing=20), 3),
                (column((self.preview, 1), self.place, spacing=2), 2),
                row(self.play, self.metronome, (self.status, 1), spacing=12),
                row(self.reload, None, self.cancel, self.apply),
                spacing=12,
                margins=(18, 16, 18, 16),
            )
        )

    def accept(self) -> None:
        self._apply()
        super().accept()

    def done(self, result: int) -> None:
        self._stop_sound()
        self._window.jobs.cancel(_CHANNEL)
        if self.isVisible():
            self._unsubscribe()
        super().done(result)

    def _settings(self) -> ReadSettings:
        choices = self.names.choices() | self.parts.choices() | self.bars.choices()
        return ReadSettings(self.song.settings.tune, **choices)

    def _apply(self) -> None:
        if self._wanted != self._original.settings:
            self._window.songs.apply_settings(self._side, self._wanted)

    def _reload(self) -> None:
        """A reload keeps the case's settings, so choices made here are applied first."""
        self._reload_next = self.apply.isEnabled() and self._wanted != self._original.settings
        if self._reload_next:
            self._apply()
        else:
            self._window.songs.reload(self._side)

    def _case_changed(self, change: Change) -> None:
        if self._window.case.analysis is None:
            self.reject()
        elif (song := getattr(self._window.case, self._side)) is not self._original:
            self._window.jobs.cancel(_CHANNEL)
            reloaded = song.source != self._original.source
            self._original = song
            self._start_from(song)
            if reloaded:
                self._say("The file was read again, with the same choices.")
            if self._reload_next:
                self._reload()

    def _start_from(self, song: Song) -> None:
        """Set every control from a song: on opening, after a reload, and for another tune."""
        self._wanted = song.settings
        self.tune.clear()
        self.tune.addItems([f"{n}. {title}" for n, title in enumerate(song.tunes, 1)])
        self.tune.setCurrentIndex(song.settings.tune or 0)
        self._tune_row.setVisible(bool(song.tunes))
        self.names.show_song(song)
        self.parts.show_song(song)
        self.bars.show_song(song)
        self._show(song)
        self.place.setValue(int(song.bar_at(song.notes["onset"][0])))

    def _choices_changed(self) -> None:
        self.tune.setCurrentIndex(self.song.settings.tune or 0)
        self._try(self._settings())

    def _try(self, settings: ReadSettings) -> None:
        song, self._wanted = self.song, settings
        self._window.jobs.run(
            _CHANNEL,
            lambda progress: with_settings(song, settings, progress=progress),
            self._show if settings.tune == song.settings.tune else self._start_from,
            failed=self._refuse,
        )

    def _refuse(self, message: str) -> None:
        name = self.song.source.name if self.song.source else ""
        cause = message.removeprefix(f"{name}: ")
        self._say(f"{cause[:1].upper()}{cause[1:]}.", "warning")
        self.apply.setEnabled(False)

    def _say(self, text: str, role: str = "muted") -> None:
        self.status.setText(text)
        restyle(self.status, role)

    def _show(self, song: Song) -> None:
        shown_from = self.song.seconds(float(self.song.barlines[self.place.value()]))
        at_start = self.place.value() == 0
        self.song, facts = song, summarise(song)
        about = [summary_line(facts), f"bars: {BAR_SOURCES[song.barring]}", facts["file"]]
        self.facts.setText(" · ".join(filter(None, about)))
        self.parts.show_counts(facts["parts"])
        self.bars.follow(song)
        self.warnings.setPlainText("\n\n".join(song.warnings))
        self._say(_HINT)
        self.apply.setEnabled(True)
        with QSignalBlocker(self.place):
            self.place.setMaximum(max(song.bar_count - SHOWN_BARS, 0))
            self.place.setValue(0 if at_start else int(song.bar_at(song.quarters(shown_from))))
        self._show_bars()

    def _show_bars(self) -> None:
        self.preview.show_bars(self.song, self.place.value())
        if self._clip:  # A change is heard at once.
            self._start_sound()

    def _toggle_sound(self) -> None:
        if self._clip:
            self._stop_sound()
        else:
            self._start_sound()

    def _start_sound(self) -> None:
        bars = self.preview.bars
        song = with_metronome(self.song, bars) if self.metronome.isChecked() else self.song
        self._clip = song_clip(song, bars)
        self._window.playback.play_clip(self._clip)
        self.play.setText("Stop")
        self._timer.start()

    def _stop_sound(self) -> None:
        if self._clip:
            self._window.playback.stop()
        self._clip = None
        self._timer.stop()
        self.play.setText("Play these bars")
        self.preview.show_playhead(None)

    def _follow_sound(self) -> None:
        player = self._window.playback.player
        seconds = player.position
        if self._clip and player.clip is self._clip and seconds is not None:
            self.preview.show_playhead(self._clip.quarters_at(seconds).get(0))
        else:
            self._stop_sound()
            if player.problem:
                self._say(player.problem, "warning")
