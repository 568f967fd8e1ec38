"""Train an ensemble on chosen features and songs, see how it validates, and keep it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox, QWidget

from msim_gui.engine.model import SUFFIX, Model, load_model
from msim_gui.exhibits.charts import training_figure
from msim_gui.exhibits.figure import Figure
from msim_gui.features.registry import FEATURES, GROUPS, METRICS, PAPER_FEATURES
from msim_gui.progress import Progress
from msim_gui.training.saving import install_model
from msim_gui.ui.asking import ask_save_path
from msim_gui.ui.export_actions import save_figure
from msim_gui.ui.heavy import load_library
from msim_gui.ui.lab.parts import (
    PAGE_MARGINS,
    MetricChoice,
    Outcome,
    holding,
    save_bytes,
    scrolling,
)
from msim_gui.ui.lab.song_set import HOW_TO_LABEL, SongSet, SongSetRow, read_then
from msim_gui.ui.widgets import button, card, column, label, plain_tip, restyle, row

if TYPE_CHECKING:
    from msim_gui.training.own import OwnEnsemble
    from msim_gui.ui.main_window import MainWindow

_INTRODUCTION = (
    f"{HOW_TO_LABEL}\n\nTick the features, and train. The ensemble is validated on groups that it "
    "has not seen, so it needs at least six groups."
)


class FeatureList(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes = {name: QCheckBox(feature.label) for name, feature in FEATURES.items()}
        self.metrics = {
            name: MetricChoice(feature.metrics, f"Metric for {feature.label}")
            for name, feature in FEATURES.items()
            if len(feature.metrics) > 1
        }
        widest = MetricChoice(METRICS).sizeHint().width()
        for choice in self.metrics.values():
            choice.setFixedWidth(widest)
        self.setLayout(layout := column(spacing=2, margins=(12, 8, 4, 8)))
        for group in GROUPS:
            layout.addWidget(label(group, "heading"))
            for name, box in self.boxes.items():
                if FEATURES[name].group == group:
                    box.setToolTip(plain_tip(name, FEATURES[name].meaning))
                    box.setMinimumHeight(self.fontMetrics().height() + 7)
                    box.toggled.connect(self.changed)
                    metric = [self.metrics[name]] if name in self.metrics else []
                    layout.addLayout(row((box, 1), *metric))
            layout.addSpacing(8)
        self.choose({name: FEATURES[name].metrics[0] for name in PAPER_FEATURES})

    def choose(self, choices: Mapping[str, str]) -> None:
        for name, box in self.boxes.items():
            box.setChecked(name in choices)
            if name in choices and name in self.metrics:
                self.metrics[name].setCurrentIndex(self.metrics[name].findData(choices[name]))

    def choices(self) -> list[tuple[str, str]]:
        metrics = {name: choice.currentData() for name, choice in self.metrics.items()}
        ticked = (name for name, box in self.boxes.items() if box.isChecked())
        return [(name, metrics.get(name, FEATURES[name].metrics[0])) for name in ticked]


class FigureSheet(QWidget):
    """A figure on white, as wide as the widget."""

    _MARGIN = 12

    def __init__(self) -> None:
        super().__init__()
        self.figure: Figure | None = None

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        self.setAccessibleName(figure.title)
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.white)
            if self.figure:
                self.figure.draw(painter, self._MARGIN, self._MARGIN, self._scale(self.figure))

    def _scale(self, figure: Figure) -> float:
        return (self.width() - 2 * self._MARGIN) / figure.width

    def _fit(self) -> None:
        if self.figure:
            height = self.figure.height * self._scale(self.figure)
            self.setMinimumSize(QSize(0, round(height) + 2 * self._MARGIN))


class TrainingPage(QWidget):
    def __init__(self, main: MainWindow, songs: SongSet) -> None:
        super().__init__()
        self._main, self._songs = main, songs
        self.ensemble: OwnEnsemble | None = None
        self.chooser, self.features = SongSetRow(songs), FeatureList()
        self.seed = QSpinBox(maximum=9999)
        self.seed.setAccessibleName("Seed")
        self.seed.setToolTip("The same songs, features and seed give the same model.")
        self.start = button("Train", self._train, role="primary")
        self.summary, self.sheet = label(wrap=True), FigureSheet()
        self.name = QLineEdit("My ensemble", maxLength=60)
        self.name.setAccessibleName("The model’s name")
        self.name.setFixedWidth(190)
        self.status = label(wrap=True)
        self.keep = button("Save and use", self._keep, "Add it to the list of models", "primary")
        self.export = button("Save as file…", self._export, "To send to someone else")
        self.charts = button("Save charts…", self._save_charts)
        saving = row(
            self.charts, (self.status, 1), label("Name"), self.name, self.export, self.keep
        )
        result = column(self.summary, (scrolling(self.sheet), 1), saving, margins=(12, 10, 12, 10))
        self.outcome = Outcome(main, "lab training", card(result))
        self.outcome.say("An ensemble of your own", _INTRODUCTION)
        features = card(column(scrolling(holding(column(self.features))), margins=(1, 4, 1, 4)))
        features.setFixedWidth(self.features.sizeHint().width() + 20)
        top = row((self.chooser, 1), label("Seed", "muted"), self.seed, self.start)
        body = row(features, (self.outcome, 1), spacing=8)
        self.setLayout(column(top, (body, 1), spacing=8, margins=PAGE_MARGINS))

        for signal in (songs.changed, self.outcome.changed, self.features.changed):
            signal.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        ready = self._songs.path is not None and bool(self.features.choices())
        self.start.setEnabled(ready and not self.outcome.working)

    def _train(self) -> None:
        path, choices, seed = self._songs.path, self.features.choices(), self.seed.value()
        assert path is not None

        def work(progress: Progress) -> OwnEnsemble:
            labelled, rest = read_then(path, progress)
            load_library("torch", rest)
            from msim_gui.training.own import train_own

            return train_own(labelled, choices, seed, rest)

        self.outcome.run(work, self._show, "No model was trained", "Training the ensemble")

    def _show(self, ensemble: OwnEnsemble) -> None:
        self.ensemble = ensemble
        self.summary.setText(" ".join([ensemble.error_rates(), *ensemble.notes()]))
        restyle(self.summary, "" if ensemble.beats_chance else "warning")
        self.sheet.show_figure(training_figure(ensemble.performances))
        self._say("Not saved yet.")

    def _say(self, text: str, role: str = "muted") -> None:
        self.status.setText(text)
        restyle(self.status, role)

    def _keep(self) -> None:
        ensemble, name = self.ensemble, self.name.text().strip()
        assert ensemble is not None

        def done(model: Model) -> None:
            self._main.songs.refresh_models()
            self._main.songs.use_model(model)
            self._say(f"Saved. “{name}” is now in the list of models.")

        self._main.jobs.run(
            f"save model {name}",
            lambda _: load_model(install_model(ensemble.model_bytes(name), name)),
            done,
            failed=partial(self._say, role="warning"),
        )

    def _export(self) -> None:
        ensemble = self.ensemble
        assert ensemble is not None
        if path := ask_save_path(self, "Save model", self.name.text(), {"msim model": SUFFIX}):
            save_bytes(self._main, path, partial(ensemble.model_bytes, path.stem))

    def _save_charts(self) -> None:
        if figure := self.sheet.figure:
            save_figure(self._main, lambda: figure, f"{self.name.text()} charts")
