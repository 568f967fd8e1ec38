"""The mask, the feature maps and the pinned maps, side by side and linked through the case."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout, QMenu, QScrollArea, QWidget

from msim_gui.case.maps import ENSEMBLE_MAPS, MASK, Map, pinned_map, result_map
from msim_gui.case.state import Change
from msim_gui.engine.map_names import map_label
from msim_gui.features.registry import FEATURES, PAPER_FEATURES
from msim_gui.ui.export_actions import add_map_actions
from msim_gui.ui.maps.pane import MapPane
from msim_gui.ui.widgets import action_button, column, icon_button, plain_tip, row

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_PINNED = "pinned maps"


class MapBoard(QFrame):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._case = window, window.case
        self.setProperty("role", "card")
        self.switch = QComboBox()
        self.switch.setProperty("role", "flat")
        self.switch.setAccessibleName("Map in the large pane")
        self.switch.setToolTip("Choose the map in this pane (M)")
        self.switch.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.switch.setMaxVisibleItems(20)
        self.mask_pane = self._pane(large=True)
        zoom = [
            action_button(window.commands[name], name) for name in ("zoom out", "zoom in", "fit")
        ]
        self.mask_pane.set_controls(self.switch, *zoom)
        self.feature_panes = [self._pane() for _ in PAPER_FEATURES]
        self.pinned_panes: list[MapPane] = []

        grid = QGridLayout()
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(4)
        for index, pane in enumerate(self.feature_panes):
            grid.addWidget(pane, *divmod(index, 2))
        self._pinned_column, pinned_page = column(spacing=4), QWidget()
        pinned_page.setLayout(self._pinned_column)
        self._pinned_area = QScrollArea(widgetResizable=True)
        self._pinned_area.setWidget(pinned_page)
        self._pinned_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pinned_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._pinned_area.setMinimumWidth(165)
        self._pinned_area.hide()
        panes = (self.mask_pane, 9), (grid, 12), (self._pinned_area, 6)
        self.setLayout(row(*panes, spacing=14, margins=(8, 6, 8, 5)))

        self.switch.currentIndexChanged.connect(self._show_large)
        window.commands["next map"].triggered.connect(self._next_map)
        window.playback.moved.connect(self._marks_changed)
        window.case.subscribe(self._case_changed)

    @property
    def panes(self) -> list[MapPane]:
        return [self.mask_pane, *self.feature_panes, *self.pinned_panes]

    def _pane(self, *, large: bool = False) -> MapPane:
        pane = MapPane(self._window, large=large)
        pane.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        pane.canvas.customContextMenuRequested.connect(self._show_menu)
        return pane

    def _case_changed(self, change: Change) -> None:
        if Change.RESULT in change:
            self._show_result()
        elif Change.THRESHOLD in change:
            self._show_large()
        if change & (Change.PINNED | Change.SONGS):
            self._show_pinned()
        for pane in self.panes:
            if Change.VIEW in change:
                pane.view_changed()
            if Change.HOVER in change:
                pane.hover_changed()
        if change & (Change.SELECTION | Change.BRUSH):
            self._marks_changed()

    def _marks_changed(self) -> None:
        for pane in self.panes:
            pane.marks_changed()

    def _show_result(self) -> None:
        analysis = self._case.analysis
        names = list(analysis.result.heatmaps) if analysis else []
        ranked = sorted(names, key=lambda name: (name not in PAPER_FEATURES, name not in FEATURES))
        beside = dict(enumerate(ranked[: len(self.feature_panes)]))
        for index, pane in enumerate(self.feature_panes):
            pane.show_map(
                result_map(analysis, beside[index]) if analysis and index in beside else None
            )
            pane.canvas.setVisible(index in beside)

        chosen = self.switch.currentData()
        self.switch.blockSignals(True)
        self.switch.clear()
        for key, (text, _) in ENSEMBLE_MAPS.items():
            self.switch.addItem(text, key)
        for key in [*ranked[len(beside) :], *beside.values()]:
            self.switch.addItem(map_label(key), key)
        self.switch.setCurrentIndex(max(self.switch.findData(chosen), 0))
        self.switch.blockSignals(False)
        self._show_large()

    def _show_large(self) -> None:
        analysis = self._case.analysis
        shown = result_map(analysis, self.switch.currentData() or MASK) if analysis else None
        self.mask_pane.show_map(shown)
        if shown:
            self.switch.setToolTip(plain_tip(shown.meaning, "Choose the map in this pane (M)."))

    def _next_map(self) -> None:
        self.switch.setCurrentIndex((self.switch.currentIndex() + 1) % self.switch.count())

    def _show_pinned(self) -> None:
        analysis, pinned = self._case.analysis, self._case.pinned
        self._window.jobs.cancel(_PINNED)
        for pane in self.pinned_panes:
            pane.show_map(None)
            pane.hide()
            pane.deleteLater()
        self.pinned_panes = []
        self._pinned_area.setVisible(bool(analysis and pinned))
        if not (analysis and pinned):
            return

        def show(maps: list[Map]) -> None:
            for pin, shown in zip(pinned, maps, strict=True):
                pane = self._pane()
                unpin = icon_button("close", f"Unpin {shown.label}", partial(self._case.unpin, pin))
                pane.set_controls(None, unpin)
                pane.setMinimumHeight(140)
                self._pinned_column.addWidget(pane)
                self.pinned_panes.append(pane)
                pane.show_map(shown)

        self._window.jobs.run(
            _PINNED, lambda _: [pinned_map(analysis, pin) for pin in pinned], show
        )

    def _show_menu(self, at: QPoint) -> None:
        pane = next(pane for pane in self.panes if pane.canvas is self.sender())
        if pane.map is None:
            return
        pins = dict(zip(self.pinned_panes, self._case.pinned, strict=False))
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self._window.commands[name] for name in ("zoom to selection", "fit")])
        menu.addSeparator()
        add_map_actions(menu, self._window, pins.get(pane, pane.map.key))
        menu.popup(pane.canvas.mapToGlobal(at))
