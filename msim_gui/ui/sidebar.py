"""The left column: the finding in a line, the matches, the findings and the error rates."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QTabWidget, QWidget

from msim_gui.case.state import Case, Change
from msim_gui.engine.explain import Contribution, percent
from msim_gui.engine.map_names import map_label
from msim_gui.exhibits.figure import Figure
from msim_gui.exhibits.histograms import contributions_figure
from msim_gui.exhibits.labels import evidence, verdict
from msim_gui.ui.findings import FindingsPanel
from msim_gui.ui.match_list import MatchList
from msim_gui.ui.theme import colours
from msim_gui.ui.widgets import button, column, label, plain_tip

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_MARGIN = 10
_ROOMY = 900  # pixels of screen height
_CHART_SCALE = 1.3  # pixels to a figure's point


class Sidebar(QFrame):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._case = window.case
        self.setProperty("role", "card")
        self.setMinimumWidth(250)
        self.verdict = label(role="heading", wrap=True, scale=1.3)
        self.evidence = label(role="muted", wrap=True, scale=0.95)
        self.caution = label(role="warning", wrap=True, scale=0.95)
        self.rates = label(role="muted", wrap=True, scale=0.9)
        self.matches, self.findings = MatchList(window), FindingsPanel(window)
        self.contributions = Contributions(window.case)
        roomy = window.screen().availableSize().height() >= _ROOMY
        self.rates.setContentsMargins(_MARGIN, 0, _MARGIN, 4)
        self._rates_fold = Fold("The model’s error rates", self.rates, window.settings, roomy)
        shares = Fold("What each map contributed", self.contributions, window.settings, True)
        page = QWidget()
        page.setLayout(column((self.matches, 1), shares, self._rates_fold, spacing=0))
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Matches or findings")
        self.tabs.addTab(page, "Matches")
        self.tabs.addTab(self.findings, "Findings")
        self.findings.wants_showing.connect(lambda: self.tabs.setCurrentWidget(self.findings))
        summary = column(
            self.verdict, self.evidence, self.caution, spacing=3, margins=(_MARGIN, 8, _MARGIN, 0)
        )
        self.setLayout(column(summary, (self.tabs, 1), spacing=2, margins=(0, 0, 0, 2)))
        window.case.subscribe(self._show, Change.THRESHOLD | Change.FINDINGS)
        shares.hide()
        window.case.subscribe(
            lambda _: shares.setVisible(window.case.selection is not None), Change.SELECTION
        )

    def _show(self, _: Change) -> None:
        analysis, kept = self._case.analysis, len(self._case.findings)
        if analysis is None:
            return
        cautions, model = analysis.cautions, analysis.result.model
        self.verdict.setText(verdict(analysis))
        self.evidence.setText(evidence(analysis, brief=True))
        self.evidence.setToolTip(plain_tip(evidence(analysis)))
        self.caution.setText(" ".join(cautions))
        self.caution.setVisible(bool(cautions))
        self.rates.setText(f"{model.label}. {model.error_rates}")
        self._rates_fold.setVisible(not cautions)
        title = f"Findings ({kept})" if kept else "Findings"
        if title != self.tabs.tabText(1):  # Even the same text would repaint the whole list.
            self.tabs.setTabText(1, title)


class Fold(QWidget):
    """A section that its heading opens and shuts, and that stays as the user left it."""

    def __init__(self, title: str, body: QWidget, settings: QSettings, starts_open: bool) -> None:
        super().__init__()
        key = f"layout/{title}"

        def show(is_open: bool) -> None:
            body.setVisible(is_open)
            heading.setText(f"{'▾' if is_open else '▸'} {title}")

        def flip() -> None:
            settings.setValue(key, body.isHidden())
            show(body.isHidden())

        heading = button(title, flip, role="fold")
        self.setLayout(column(heading, body, spacing=0))
        show(bool(settings.value(key, starts_open, bool)))


class Contributions(QWidget):
    """What each map gave to the selected match."""

    def __init__(self, case: Case) -> None:
        super().__init__()
        self._case = case
        self.shares: list[Contribution] = []
        self.setAccessibleName("Each map’s contribution to the selection")
        self.setToolTip(
            plain_tip("Each map’s share of the evidence. Below zero, it speaks against.")
        )
        case.subscribe(self._show, Change.SELECTION | Change.RESULT)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.shares:
            with QPainter(self) as painter:
                self._figure().draw(painter, _MARGIN, 0, _CHART_SCALE)

    def _figure(self) -> Figure:
        width = (self.width() - 2 * _MARGIN) / _CHART_SCALE
        return contributions_figure(self.shares, width, colours().text)

    def _show(self, _: Change) -> None:
        selection = self._case.selection
        shares = selection.match.contributions if selection and selection.match else {}
        self.shares = [Contribution(name, map_label(name), share) for name, share in shares.items()]
        self.setAccessibleDescription(
            ", ".join(f"{each.label} {percent(each.share)}" for each in self.shares)
        )
        if self.shares:  # While the next selection is being aligned, the list above stays still.
            self.setFixedHeight(round(self._figure().height * _CHART_SCALE) + 5)
        self.update()
