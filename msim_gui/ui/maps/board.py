"""The mask, the feature maps and the pinned maps, side by side and linked through the case."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QFrame, QMenu, QScrollArea, QWidget

from msim_gui.case.maps import ENSEMBLE_MAPS, MASK, Map, pinned_map, result_map, voting_keys
from msim_gui.case.state import Change
from msim_gui.engine.map_names import map_label
from msim_gui.ui.export_actions import add_map_actions
from msim_gui.ui.maps.pane import MapPane
from msim_gui.ui.maps.voting import VotingMaps
from msim_gui.ui.widgets import action_button, column, icon_button, plain_tip, row

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_PINNED = "pinned maps"
_ROOMY = 1250  # pixels of width, from which eight small maps are readable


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
        self.voting = VotingMaps(self._pane, window.settings)
        self.pinned_panes: list[MapPane] = []

        self._pinned_column, pinned_page = column(spacing=4, margins=(0, 0, 4, 0)), QWidget()
        pinned_page.setLayout(self._pinned_column)
        self._pinned_area = QScrollArea(widgetResizable=True)
        self._pinned_area.setWidget(pinned_page)
        self._pinned_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pinned_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._pinned_area.setMinimumWidth(165)
        self._pinned_area.hide()
        panes = (self.mask_pane, 9), (self.voting, 12), (self._pinned_area, 6)
        self._row = row(*panes, spacing=14, margins=(8, 6, 8, 5))
        self.setLayout(self._row)

        self.switch.currentIndexChanged.connect(self._show_large)
        window.commands["next map"].triggered.connect(self._next_map)
        window.commands["next group"].triggered.connect(self.voting.next_group)
        self.voting.tabs.currentChanged.connect(self._share_width)
        window.playback.moved.connect(self._marks_changed)
        window.case.subscribe(self._case_changed)

    @property
    def panes(self) -> list[MapPane]:
        return [self.mask_pane, *self.voting.panes, *self.pinned_panes]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.voting.set_roomy(self.width() >= _ROOMY)
        self._share_width()

    def _share_width(self) -> None:
        self._row.setStretchFactor(self.voting, 20 if len(self.voting.panes) > 4 else 12)

    def _pane(self, *, large: bool = False) -> MapPane:
        pane = MapPane(self._window, large=large)
        pane.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        pane.canvas.customContextMenuRequested.connect(self._show_menu)
        return pane

    def _case_changed(self, change: Change) -> None:
        if Change.RESULT in change:
            self._show_result()
        elif Change.THRESHOLD in change and self._case.analysis and self.mask_pane.map:
            self.mask_pane.show_threshold(result_map(self._case.analysis, self.mask_pane.map.key))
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
        self.voting.show_analysis(analysis)
        self._share_width()
        chosen = self.switch.currentData()
        self.switch.blockSignals(True)
        self.switch.clear()
        for key, (text, _) in ENSEMBLE_MAPS.items():
            self.switch.addItem(text, key)
        for key in voting_keys(analysis) if analysis else ():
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
                pane.setMinimumHeight(125)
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
