"""The variation study: a row for each feature, and a column for each version of one passage."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QLabel, QSizePolicy, QWidget

from msim_gui.case.state import Change
from msim_gui.engine.result import WINDOW
from msim_gui.exhibits.colours import map_image
from msim_gui.exhibits.study import study_figure
from msim_gui.features.registry import FEATURES, GROUPS, METRICS, PAPER_FEATURES, Feature
from msim_gui.progress import Progress
from msim_gui.song.examples import examples
from msim_gui.song.labels import span_label
from msim_gui.song.load import load_song
from msim_gui.song.model import Song
from msim_gui.song.write_midi import midi_bytes
from msim_gui.sound.clips import song_clip
from msim_gui.training import study
from msim_gui.ui.asking import ask_save_path, song_filter
from msim_gui.ui.export_actions import save_figure
from msim_gui.ui.icons import icon
from msim_gui.ui.lab.parts import (
    NO_SONGS,
    PAGE_MARGINS,
    MetricChoice,
    Outcome,
    Thumbnail,
    holding,
    save_bytes,
    scrolling,
)
from msim_gui.ui.widgets import button, card, column, icon_button, label, plain_tip, row

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_LABEL_WIDTH = 200
_STRANGERS = ("Minuet in G", "Ode to Joy")  # examples; the first that is not the song itself
_SHOWN = {
    "The paper’s four features": PAPER_FEATURES,
    "All features": tuple(FEATURES),
    **{group: tuple(n for n, f in FEATURES.items() if f.group == group) for group in GROUPS},
}
_READING = (
    "The passage’s bars run down, and each version’s across; yellow is alike, and grey has nothing "
    "to count. A useful feature keeps a bright diagonal in every column but the last. The number "
    "is how much brighter the diagonal is than the whole map."
)


class VersionHeading(QWidget):
    def __init__(self, name: str, page: StudyPage) -> None:
        super().__init__()
        title = label(name, "heading", wrap=True)
        title.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom)
        self.play = icon_button("play", f"Play: {name}", partial(page.play, name))
        self.save = button("MIDI…", partial(page.save_midi, name), "Save this version", "link")
        self.save.setAccessibleName(f"Save as MIDI: {name}")
        self.setLayout(
            column((title, 1), row(None, self.play, self.save, None, spacing=0), spacing=0)
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)


class FeatureRow(QWidget):
    def __init__(self, feature: Feature) -> None:
        super().__init__()
        meaning = label(feature.meaning, "muted", wrap=True, scale=0.92)
        about = holding(
            column(label(feature.label, "heading", wrap=True), meaning, None, spacing=2)
        )
        about.setFixedWidth(_LABEL_WIDTH)
        about.setToolTip(plain_tip(feature.name))
        self.thumbnails = [Thumbnail(96, square=True) for _ in study.COLUMNS]
        self.numbers: list[QLabel] = []
        self.setLayout(layout := row(about))
        for thumbnail in self.thumbnails:
            self.numbers.append(number := label(role="muted", scale=0.92))
            number.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            layout.addLayout(column(thumbnail, number, None, spacing=1), 1)

    def show_cells(self, cells: list[study.Cell]) -> None:
        for cell, thumbnail, number in zip(cells, self.thumbnails, self.numbers, strict=True):
            thumbnail.show_image(map_image(cell.image, cell.undefined))
            number.setText(_number(cell))


class StudyPage(QWidget):
    def __init__(self, main: MainWindow) -> None:
        super().__init__()
        self._main, self._case = main, main.case
        self._seed, self._stale, self._sounding = 0, True, ""
        self.versions: dict[str, Song] = {}
        self._cells: dict[str, list[study.Cell]] = {}
        self.song, self.bar = _choice("Song", 20), _choice("First bar", 5)
        self.unrelated, self.shown = _choice("Unrelated song", 14), _choice("Features", 18)
        self.shown.addItems(list(_SHOWN))
        for path in sorted({path for pair in examples() for path in (pair.a, pair.b)}):
            self.unrelated.addItem(path.stem, str(path))
        self.unrelated.setCurrentText(_STRANGERS[0])
        self.metric_choice = MetricChoice(METRICS)
        self.again = button("Vary again", self._vary_again, "Generate other variations")
        self.export = button("Save figure…", self._save_figure)
        self._controls = holding(
            row(
                *(self.song, label("from", "muted"), self.bar, label("Unrelated", "muted")),
                self.unrelated,
                icon_button("open", "Choose the unrelated song’s file", self._choose_unrelated),
                *(None, self.shown, self.metric_choice, self.again, self.export),
            )
        )

        self.headings = {name: VersionHeading(name, self) for name in study.COLUMNS}
        self.rows: dict[str, FeatureRow] = {}
        self._rows = column(None, spacing=6)
        area = scrolling(holding(self._rows))
        margins = (_LABEL_WIDTH + 6, 0, area.verticalScrollBar().sizeHint().width(), 0)
        header = row(*((heading, 1) for heading in self.headings.values()), margins=margins)
        reading = label(_READING, "muted", wrap=True)
        table = card(column(header, (area, 1), reading, spacing=4, margins=(12, 8, 6, 8)))
        self.outcome = Outcome(main, "lab study", table)
        self.setLayout(column(self._controls, (self.outcome, 1), spacing=8, margins=PAGE_MARGINS))

        self.song.activated.connect(self._song_chosen)
        for choice in (self.bar, self.unrelated, self.metric_choice):
            choice.activated.connect(self._run)
        self.shown.activated.connect(self._show_rows)
        self.outcome.changed.connect(lambda: self.export.setEnabled(self.outcome.has_result))
        main.playback.state_changed.connect(lambda: self._show_sounding(""))
        main.case.subscribe(self._songs_changed, Change.SONGS)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._songs_changed(Change.SONGS)

    def play(self, name: str) -> None:
        if name == self._sounding:
            self._main.playback.stop()
        else:
            self._main.playback.play_clip(song_clip(self.versions[name]))
            self._show_sounding(name)

    def save_midi(self, name: str) -> None:
        song = self.versions[name]
        if path := ask_save_path(self, "Save as MIDI", song.title, {"MIDI": ".mid"}):
            save_bytes(self._main, path, lambda: midi_bytes(song))

    def _show_sounding(self, sounding: str) -> None:
        self._sounding = sounding
        for name, heading in self.headings.items():
            heading.play.setIcon(icon("stop" if name == sounding else "play"))

    def _songs_changed(self, _: Change) -> None:
        self._stale = not self.isVisible()
        if self._stale:
            return
        analysis = self._case.analysis
        self._controls.setEnabled(analysis is not None)
        self.song.clear()
        if analysis is None:
            self._main.jobs.cancel(self.outcome.channel)
            self.outcome.say("One passage against its own variations", NO_SONGS)
            return
        for side in "a" if analysis.alone else "ab":
            self.song.addItem(f"{side.upper()}: {getattr(analysis, side).title}", side)
        self._song_chosen()

    def _song_chosen(self) -> None:
        side = self.song.currentData()
        song, selection = getattr(self._case, side), self._case.selection
        if self.unrelated.currentText() in _STRANGERS:
            self.unrelated.setCurrentText(next(t for t in _STRANGERS if t != song.title))
        self.bar.clear()
        starts = range(max(song.bar_count - WINDOW + 1, 1))
        self.bar.addItems([span_label(song, range(bar, bar + 1)) for bar in starts])
        first = getattr(selection, f"bars_{side}").start if selection else study.opening_bar(song)
        self.bar.setCurrentIndex(min(first, starts[-1]))
        self._run()

    def _choose_unrelated(self) -> None:
        kinds = song_filter()
        if name := QFileDialog.getOpenFileName(self, "Choose an unrelated song", "", kinds)[0]:
            self.unrelated.insertItem(0, Path(name).stem, name)
            self.unrelated.setCurrentIndex(0)
            self._run()

    def _vary_again(self) -> None:
        self._seed += 1
        self._run()

    def _run(self) -> None:
        song, first = getattr(self._case, self.song.currentData()), self.bar.currentIndex()
        other, metric, seed = (
            self.unrelated.currentData(),
            self.metric_choice.currentData(),
            self._seed,
        )

        def work(progress: Progress) -> tuple[dict[str, Song], dict[str, list[study.Cell]]]:
            versions = study.versions(song, first, load_song(other, progress=progress), seed)
            return versions, study.study_rows(versions, metric)

        def done(outcome: tuple[dict[str, Song], dict[str, list[study.Cell]]]) -> None:
            self.versions, self._cells = outcome
            for name, heading in self.headings.items():
                heading.setToolTip(plain_tip(self.versions[name].title))
            self._show_rows()

        title = "" if self.outcome.has_result else "Making the variations"
        if title:
            self.outcome.say("Cancelled", "Choose Vary again to make the variations.")
        self.outcome.run(work, done, "The study could not be made", title)

    def _show_rows(self) -> None:
        if self._cells:
            self._main.jobs.run_in_turns("lab study rows", self._fill_rows())

    def _fill_rows(self) -> Iterator[None]:
        for name, one in self.rows.items():
            if name not in self._names():
                one.hide()
        for name in self._names():
            if name not in self.rows:
                self.rows[name] = FeatureRow(FEATURES[name])
                place = [known for known in FEATURES if known in self.rows].index(name)
                self._rows.insertWidget(place, self.rows[name])
            self.rows[name].show_cells(self._cells[name])
            self.rows[name].show()
            yield

    def _names(self) -> tuple[str, ...]:
        return _SHOWN[self.shown.currentText()]

    def _save_figure(self) -> None:
        original, other = (self.versions[name].title for name in (study.ORIGINAL, study.UNRELATED))
        caption = f"{original}, against variations that msim generated, and {other}. {_READING}"
        metric, rows = self.metric_choice.currentData(), {}
        for name in self._names():
            heading = f"{FEATURES[name].label} ({METRICS[FEATURES[name].metric_like(metric)]})"
            rows[heading] = [(c.image, c.undefined, _number(c)) for c in self._cells[name]]
        save_figure(self._main, partial(study_figure, caption, study.COLUMNS, rows), "Variations")


def _choice(name: str, letters: int) -> QComboBox:
    """Long titles must not widen the window."""
    choice = QComboBox()
    choice.setAccessibleName(name)
    choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    choice.setMinimumContentsLength(letters)
    choice.setMaxVisibleItems(20)
    return choice


def _number(cell: study.Cell) -> str:
    return "–" if cell.contrast is None else f"{cell.contrast:z.2f}"
