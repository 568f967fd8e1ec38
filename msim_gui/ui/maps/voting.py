"""The small maps beside the mask: the bar features, the aligned notes, or both groups."""

from collections.abc import Callable
from itertools import zip_longest

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QGridLayout, QTabBar, QWidget

from msim_gui.case.analysis import Analysis
from msim_gui.case.maps import result_map
from msim_gui.engine.explain import percent
from msim_gui.engine.map_names import ALIGNMENT
from msim_gui.features.registry import FEATURES, PAPER_FEATURES
from msim_gui.ui.maps.pane import MapPane
from msim_gui.ui.widgets import column, plain_tip, row

_FEATURES, _ALIGNED, _BOTH = range(3)
_TABS = (
    ("Bar features", "Maps that compare whole bars, whatever the order of their notes."),
    ("Aligned notes", "The model’s other maps. The default’s follow two parts note by note."),
    ("Both", "All the maps that vote."),
)
_SETTING = "layout/small maps"


class VotingMaps(QWidget):
    def __init__(self, new_pane: Callable[[], MapPane], settings: QSettings) -> None:
        super().__init__()
        self._settings, self._roomy = settings, False
        self.tabs = QTabBar(usesScrollButtons=False, expanding=False)
        self.tabs.setAccessibleName("Small maps")
        for text, tip in _TABS:
            self.tabs.setTabToolTip(self.tabs.addTab(text), plain_tip(tip, "V shows the next."))
        self.tabs.hide()
        self.feature_panes = [new_pane() for _ in PAPER_FEATURES]
        self.further_panes = [new_pane() for _ in ALIGNMENT]  # or an ensemble's next features
        self.panes: list[MapPane] = []  # those on show
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(4)
        self.setLayout(column(row(self.tabs, None), (self._grid, 1), spacing=3))
        for pane in (*self.feature_panes, *self.further_panes):
            self._grid.addWidget(pane, 0, 0)
        self.tabs.currentChanged.connect(self._tab_chosen)

    def show_analysis(self, analysis: Analysis | None) -> None:
        weights = analysis.result.weights if analysis else {}
        names = analysis.result.heatmaps if analysis else {}
        features = sorted(
            (name for name in names if name in FEATURES), key=lambda n: n not in PAPER_FEATURES
        )
        first = features[: len(self.feature_panes)]
        rest = [name for name in names if name not in first]
        second = "More features" if set(rest) <= set(FEATURES) else _TABS[_ALIGNED][0]
        for tab, title, panes, keys in (
            (_FEATURES, _TABS[_FEATURES][0], self.feature_panes, first),
            (_ALIGNED, second, self.further_panes, rest[: len(self.further_panes)]),
        ):
            maps = [result_map(analysis, key) for key in keys] if analysis else []
            for pane, shown in zip_longest(panes, maps):
                pane.show_map(shown)
            weight = percent(sum(weights.get(key, 0) for key in keys))
            self.tabs.setTabText(tab, f"{title} (weight {weight})")
        self.tabs.setVisible(bool(rest))
        self._arrange()

    def set_roomy(self, roomy: bool) -> None:
        """Until the user chooses, both groups are shown where there is room for them."""
        if roomy != self._roomy:
            self._roomy = roomy
            self._arrange()

    def next_group(self) -> None:
        if not self.tabs.isHidden():
            self.tabs.setCurrentIndex((self.tabs.currentIndex() + 1) % self.tabs.count())

    def _tab_chosen(self, tab: int) -> None:
        self._settings.setValue(_SETTING, str(tab))
        self._arrange()

    def _arrange(self) -> None:
        stored = {str(tab): tab for tab in range(len(_TABS))}
        tab = stored.get(str(self._settings.value(_SETTING)), _BOTH if self._roomy else _FEATURES)
        self.tabs.blockSignals(True)
        self.tabs.setCurrentIndex(tab)
        self.tabs.blockSignals(False)
        both = [*self.feature_panes, *self.further_panes]
        wanted = (self.feature_panes, self.further_panes, both)[
            _FEATURES if self.tabs.isHidden() else tab
        ]
        self.panes = [pane for pane in wanted if pane.map]
        columns = 4 if len(self.panes) > 4 else 2
        for pane in both:
            self._grid.removeWidget(pane)
            if pane in self.panes:
                self._grid.addWidget(pane, *divmod(self.panes.index(pane), columns))
            pane.setVisible(pane in self.panes)
