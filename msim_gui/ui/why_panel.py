"""The Why panel: the selection's counts, its explanation in words, and what the model saw."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QLabel, QScrollArea, QTabWidget, QWidget

from msim_gui.case.state import Change
from msim_gui.engine.result import Match
from msim_gui.progress import Progress
from msim_gui.ui.export_actions import add_figure_actions
from msim_gui.ui.theme import colours, scaled_font
from msim_gui.ui.widgets import Item, button, column, label, plain_tip

if TYPE_CHECKING:
    from msim_gui.engine.explain import Explanation
    from msim_gui.exhibits.figure import Figure
    from msim_gui.ui.main_window import MainWindow

_CHANNEL = "why"
_TABS = ("Why", "In words", "Evidence")
_PAUSE_MS = 150  # a dragged threshold is explained once it rests
_CHART_SCALE = 1.35  # pixels to a point


class Chart(QWidget):
    """A figure that fills the panel's width. `make` takes `width` and `ink`, both optional."""

    def __init__(self, make: Callable[..., Figure], name: str, window: MainWindow) -> None:
        super().__init__()
        self._make = make
        self.setAccessibleName(name)
        add_figure_actions(self, window, make, name.lower())

    def _figure(self) -> Figure:
        return self._make(width=max(self.width(), 200) / _CHART_SCALE, ink=colours().text)

    def sizeHint(self) -> QSize:
        return QSize(200, self.minimumHeight())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setFixedHeight(round(self._figure().height * _CHART_SCALE) + 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._figure().draw(painter, scale=_CHART_SCALE)


class WhyPanel(QTabWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._case = window, window.case
        self._match: Match | None = None
        self.explanation: Explanation | None = None
        self._built: list[Explanation | None] = [None] * len(_TABS)
        self._pages = [QScrollArea(widgetResizable=True) for _ in _TABS]
        for page, title in zip(self._pages, _TABS, strict=True):
            page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            page.setAccessibleName(title)
            self.addTab(page, title)
        self.setAccessibleName("Why the selected passages match")
        self.tabBar().setAccessibleName("Counts, words or evidence")
        self.copy_button = button("Copy", self._copy, "Copy the explanation as text", "flat")
        self.setCornerWidget(self.copy_button)
        self.currentChanged.connect(self._build)
        self._pause = QTimer(self, interval=_PAUSE_MS, singleShot=True)
        self._pause.timeout.connect(self._refresh)
        window.case.subscribe(self._case_changed, Change.SELECTION | Change.THRESHOLD)
        window.closing.connect(self._pause.stop)
        self._refresh()

    def _case_changed(self, change: Change) -> None:
        if Change.SELECTION in change:
            self._refresh()
        else:
            self._pause.start()

    def _refresh(self) -> None:
        self._pause.stop()
        analysis, selection = self._case.analysis, self._case.selection
        match = selection.match if selection and self._window.selecting.ready else None
        if match is None or match is not self._match:
            self._say("" if selection else "Select a passage to see what its notes have in common.")
        self._match = match
        if analysis is None or match is None:
            self._window.jobs.cancel(_CHANNEL)
            return

        def work(_: Progress) -> Explanation:
            import msim_gui.exhibits.histograms  # noqa: F401 (so that the UI thread need not)
            from msim_gui.engine.explain import explain

            return explain(analysis.a, analysis.b, match, analysis.result)

        self._window.jobs.run(_CHANNEL, work, self._show, failed=self._say)

    def _say(self, message: str) -> None:
        self.explanation, self._built = None, [None] * len(_TABS)
        self.copy_button.setEnabled(False)
        for page in self._pages:
            page.setWidget(_sheet(label(message, "muted", wrap=True)))

    def _show(self, explanation: Explanation) -> None:
        self.explanation = explanation
        self.copy_button.setEnabled(True)
        self._build()

    def _build(self) -> None:
        """Only the tab in view: the others wait until they are opened."""
        tab, why = self.currentIndex(), self.explanation
        if why is None or self._built[tab] is why:
            return
        self._built[tab], page = why, self._pages[tab]
        scrolled = page.verticalScrollBar().value()
        page.setWidget(_sheet(*(self._counts, self._words, self._evidence)[tab](why)))
        page.verticalScrollBar().setValue(scrolled)

    def _counts(self, why: Explanation) -> list[Item]:
        table = QGridLayout()
        table.setHorizontalSpacing(10)
        table.setVerticalSpacing(1)
        table.setColumnStretch(1, 1)
        for number, count in enumerate(why.counts):
            name, value = _text(count.label, "muted", wrap=False), _text(count.value)
            for place, cell in enumerate((name, value)):
                cell.setToolTip(plain_tip(count.meaning))
                table.addWidget(cell, number, place, Qt.AlignmentFlag.AlignTop)
        warnings = [_text(caution, "warning") for caution in why.cautions]
        return [*warnings, _text(why.summary, "heading"), table, _text(why.sections[0].text)]

    def _words(self, why: Explanation) -> list[Item]:
        return [
            column(_text(section.title, "heading"), _text(section.text), spacing=1)
            for section in why.sections[1:]
        ]

    def _evidence(self, why: Explanation) -> list[Item]:
        from msim_gui.exhibits.histograms import contributions_figure, histograms_figure

        charts: list[tuple[str, Callable[..., Figure], tuple]] = [
            ("Each map’s share of the evidence", contributions_figure, why.contributions),
            ("Histograms", histograms_figure, why.histograms),
        ]
        return [
            column(
                _text(title, "heading"),
                Chart(partial(draw, values), title, self._window),
                spacing=2,
            )
            for title, draw, values in charts
            if values
        ]

    def _copy(self) -> None:
        if why := self.explanation:
            lines = [why.summary, *(f"{count.label}: {count.value}" for count in why.counts)]
            lines += [f"{section.title}. {section.text}" for section in why.sections]
            QApplication.clipboard().setText("\n".join([*lines, *why.cautions]))
            self._window.notify("Explanation copied.")


def _text(text: str, role: str = "", wrap: bool = True) -> QLabel:
    result = label(text, role, wrap=wrap)
    result.setFont(scaled_font(result.font(), 0.95, bold=role == "heading"))
    result.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    result.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return result


def _sheet(*items: Item) -> QWidget:
    sheet = QWidget()
    sheet.setLayout(column(*items, None, spacing=5, margins=(10, 5, 6, 5)))
    return sheet
