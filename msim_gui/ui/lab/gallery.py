"""The open pair under every feature."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QImage,
    QShowEvent,
)
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from msim_gui.case.analysis import Analysis
from msim_gui.case.maps import Map, pinned_map, result_map
from msim_gui.case.records import PinnedMap
from msim_gui.case.state import Change
from msim_gui.exhibits.colours import map_image
from msim_gui.exhibits.figure import Figure
from msim_gui.features.extract import bar_features
from msim_gui.features.registry import FEATURES
from msim_gui.features.table import feature_rows
from msim_gui.progress import Progress
from msim_gui.song.table import table_bytes
from msim_gui.ui.asking import ask_save_path
from msim_gui.ui.export_actions import copy_figure, map_on_screen, save_figure
from msim_gui.ui.lab.cards import CardShelves, FeatureCard
from msim_gui.ui.lab.parts import (
    NO_SONGS,
    PAGE_MARGINS,
    Outcome,
    holding,
    save_bytes,
    scrolling,
)
from msim_gui.ui.maps.pane import MapPane
from msim_gui.ui.widgets import button, card, column, label, row

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_LARGE_MAP = "lab large map"
_THUMBNAIL_CELLS = 400  # each way; a longer song is scaled down to it
_HINT = "Click the map to hear those bars, or drag to select. It is linked to the main window."


class GalleryPage(QWidget):
    def __init__(self, main: MainWindow) -> None:
        super().__init__()
        self._main, self._case = main, main.case
        self.cards: dict[str, FeatureCard] = {}
        self._chosen = next(iter(FEATURES))
        self._drawn: dict[str, PinnedMap] = {}
        self.pane = MapPane(main)
        self._name, self._meaning = label(role="heading", wrap=True), label(wrap=True)
        self.values = QPushButton("Save values")
        self.values.setToolTip("All 33 features for each bar, as a spreadsheet")
        self.values.setMenu(menu := QMenu(self))
        for side in "ab":
            menu.addAction(f"Song {side.upper()}…", partial(self._save_values, side))
        exports = row(
            button("Copy figure", lambda: copy_figure(main, self._figure())),
            button("Save figure…", lambda: save_figure(main, self._figure(), self._name.text())),
            None,
            self.values,
        )
        details = column(
            (self.pane, 1),
            self._name,
            self._meaning,
            label(_HINT, "muted", wrap=True),
            exports,
            margins=(10, 8, 10, 10),
        )
        shelves = CardShelves()
        self.shelves = scrolling(shelves)
        self.outcome = Outcome(
            main, "lab gallery", holding(row((self.shelves, 2), (card(details), 1)))
        )
        self.setLayout(column(self.outcome, margins=PAGE_MARGINS))

        main.playback.moved.connect(self.pane.marks_changed)
        main.case.subscribe(self._case_changed)
        main.jobs.run_in_turns("lab cards", self._add_cards(shelves))

    @property
    def current(self) -> FeatureCard:
        return self.cards[self._chosen]

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _add_cards(self, shelves: CardShelves) -> Iterator[None]:
        for name, feature in FEATURES.items():
            one = self.cards[name] = FeatureCard(feature)
            one.picked.connect(partial(self._pick, one))
            if one.metric_choice:
                one.metric_choice.currentIndexChanged.connect(partial(self._metric_changed, one))
            one.pin.clicked.connect(partial(self._pin, one))
            shelves.add(one)
            yield
        self._refresh()

    def _case_changed(self, change: Change) -> None:
        if Change.SONGS in change:
            self._main.jobs.cancel(self.outcome.channel)
            self._main.jobs.cancel(_LARGE_MAP)
            self._drawn.clear()
            self.pane.show_map(None)
            for one in self.cards.values():
                one.thumbnail.show_image(None)
        if not self.isVisible():
            return
        if change & (Change.RESULT | Change.PINNED):
            self._refresh()
        if Change.VIEW in change:
            self.pane.view_changed()
        if change & (Change.HOVER | Change.SELECTION | Change.BRUSH):
            self.pane.hover_changed()

    def _refresh(self) -> None:
        analysis = self._case.analysis
        if analysis is None:
            self.outcome.say("Every feature’s map of your two songs", NO_SONGS)
            return
        if len(self.cards) < len(FEATURES):
            return
        for one in self.cards.values():
            one.pin.setChecked(one.choice in self._case.pinned)
            one.pin.setText("Pinned" if one.pin.isChecked() else "Pin")
        self._pick(self.current)
        stale = [c.choice for name, c in self.cards.items() if self._drawn.get(name) != c.choice]
        if stale:
            title = "" if self.outcome.has_result else "Measuring the features"
            if title:
                self.outcome.say("Cancelled", "Open the gallery again to draw the maps.")
            work = partial(_thumbnails, analysis, stale)
            self.outcome.run(work, self._show_thumbnails, "The maps could not be drawn", title)

    def _show_thumbnails(self, images: dict[PinnedMap, QImage]) -> None:
        for choice, image in images.items():
            self._drawn[choice.feature] = choice
            self.cards[choice.feature].thumbnail.show_image(image)

    def _pick(self, chosen: FeatureCard) -> None:
        self._chosen = chosen.feature.name
        for one in self.cards.values():
            if one.current != (one is chosen):
                one.current = one is chosen
                one.update()
        self._name.setText(chosen.feature.name)
        self._meaning.setText(chosen.feature.meaning)
        if analysis := self._case.analysis:
            which = self._which(analysis)

            def work(_: Progress) -> Map:
                if isinstance(which, str):
                    return result_map(analysis, which)
                return pinned_map(analysis, which)

            self._main.jobs.run(_LARGE_MAP, work, self.pane.show_map)

    def _which(self, analysis: Analysis) -> str | PinnedMap:
        """The model's own map where it has this one, which must not be marked as not voting."""
        choice = self.current.choice
        voters = [PinnedMap(voter.feature, voter.metric) for voter in analysis.model.voters]
        votes = choice in voters and choice.feature in analysis.result.heatmaps
        return choice.feature if votes else choice

    def _metric_changed(self, one: FeatureCard, _: int) -> None:
        self._pick(one)
        self._refresh()

    def _pin(self, one: FeatureCard, _: bool = False) -> None:
        (self._case.pin if one.pin.isChecked() else self._case.unpin)(one.choice)

    def _figure(self) -> Callable[[], Figure]:
        assert self._case.analysis is not None
        return map_on_screen(self._main, self._which(self._case.analysis))

    def _save_values(self, side: str) -> None:
        song = getattr(self._case, side)
        if path := ask_save_path(self, "Save values", f"{song.title} features", {"CSV": ".csv"}):
            save_bytes(self._main, path, lambda: table_bytes(feature_rows(song, FEATURES)))


def _thumbnails(
    analysis: Analysis, choices: list[PinnedMap], progress: Progress
) -> dict[PinnedMap, QImage]:
    for song in (analysis.a, analysis.b):
        bar_features(song, FEATURES)
    images = {}
    for done, choice in enumerate(choices):
        progress(done / len(choices), "Drawing the maps")
        shown = pinned_map(analysis, choice)
        image = map_image(shown.values, shown.undefined)
        size = image.size().boundedTo(QSize(_THUMBNAIL_CELLS, _THUMBNAIL_CELLS))
        images[choice] = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
    return images
