"""Controls and layouts that the library's pages share."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QComboBox,
    QSpinBox,
    QSplitter,
    QStackedWidget,
    QTableView,
    QWidget,
)

from msim_gui.library.store import YEARS
from msim_gui.ui.widgets import Item, button, card, column, label, plain_tip, row

if TYPE_CHECKING:
    from msim_gui.engine.model import Model
    from msim_gui.ui.library.window import LibraryWindow

PAGE_MARGINS = (0, 10, 0, 0)


class SearchOptions(QWidget):
    """The model, the year limit, and whether to compare every work."""

    def __init__(self, window: LibraryWindow, *, with_model: bool, exhaustive: bool) -> None:
        super().__init__()
        self._window, self._chosen = window, False
        self.model = QComboBox()
        self.model.setAccessibleName("Model")
        self.model.activated.connect(lambda: setattr(self, "_chosen", True))
        self.dated = QCheckBox("Only before")
        self.dated.setToolTip(plain_tip("Works that have no year are left out."))
        self.year = QSpinBox(minimum=YEARS[0], maximum=YEARS[-1])
        self.year.setAccessibleName("Year")
        self.year.setValue(date.today().year)
        self.year.setEnabled(False)
        self.dated.toggled.connect(self.year.setEnabled)
        self.exhaustive = QCheckBox("Compare every work")
        self.exhaustive.setChecked(exhaustive)
        self.exhaustive.setToolTip(
            plain_tip("Slower. Otherwise the library’s index picks the likeliest works to compare.")
        )
        model = [row(label("Model", "muted"), self.model)] if with_model else []
        self.setLayout(row(*model, row(self.dated, self.year), self.exhaustive, spacing=16))
        self._with_model = with_model

    def choices(self) -> dict[str, Any]:
        """Keyword arguments for a search."""
        before = self.year.value() if self.dated.isChecked() else None
        return {"before": before, "exhaustive": self.exhaustive.isChecked()}

    def chosen_model(self) -> Model:
        return self.model.currentData()

    def showEvent(self, event: QShowEvent) -> None:
        """Offer the installed models, and follow the case's until the user picks one."""
        if not self._with_model:
            return
        from msim_gui.engine.model import installed_models

        analysis = self._window.main.case.analysis
        wanted = self.chosen_model() if self._chosen else analysis and analysis.model
        models = {m.identity: m for m in (*installed_models(), *([wanted] if wanted else []))}
        self.model.clear()
        for identity, model in models.items():
            self.model.addItem(identity.name, model)
            tip = plain_tip(identity.label)
            self.model.setItemData(self.model.count() - 1, tip, Qt.ItemDataRole.ToolTipRole)
        self.model.setCurrentIndex(list(models).index(wanted.identity) if wanted else 0)


class Stage(QStackedWidget):
    """A page's results, or words in their place."""

    def __init__(self, window: LibraryWindow, results: QWidget, *offers: Item) -> None:
        super().__init__()
        self._window, self._results = window, results
        self.title, self.detail = label("", "heading", scale=1.3), label("", "muted", wrap=True)
        self.detail.setFixedWidth(560)
        for text in (self.title, self.detail):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._fill = button("Add works…", self._show_works, role="primary")
        buttons = row(None, *(offers or [self._fill]), None, margins=(0, 8, 0, 0))
        self._words = card(column(None, self.title, row(None, self.detail, None), buttons, None))
        self.addWidget(self._words)
        self.addWidget(results)

    def show_results(self) -> None:
        self.setCurrentWidget(self._results)

    def say(self, title: str, detail: str = "") -> None:
        self.title.setText(title)
        self.detail.setText(detail)
        self.detail.setMinimumHeight(self.detail.heightForWidth(self.detail.width()))
        self._fill.hide()
        self.setCurrentWidget(self._words)

    def invite(self, title: str, detail: str) -> None:
        """Say what the page is for; or, while the library is empty, that it needs works."""
        shelf = self._window.shelf
        if shelf.works or not shelf.is_read:
            self.say(title, detail)
        else:
            self.say("The library is empty", "Add your own files, or build the starter library.")
            self._fill.show()

    def _show_works(self) -> None:
        self._window.tabs.setCurrentWidget(self._window.works)


def side_by_side(left: QWidget, right: QWidget, share: float = 0.5) -> QSplitter:
    splitter = QSplitter(childrenCollapsible=False, handleWidth=8)
    splitter.addWidget(left)
    splitter.addWidget(right)
    splitter.setSizes([round(10_000 * share), round(10_000 * (1 - share))])
    return splitter


def plain_table(name: str) -> QTableView:
    table = QTableView(showGrid=False, wordWrap=False)
    table.setAccessibleName(name)
    table.setTabKeyNavigation(False)
    table.setFrameShape(QTableView.Shape.NoFrame)
    table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 12)
    header = table.horizontalHeader()
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    header.setHighlightSections(False)
    header.setStretchLastSection(True)
    header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
    table.setSortingEnabled(True)
    return table


class Summary(QWidget):
    """What was found, and what was searched."""

    def __init__(self, *beside: QWidget) -> None:
        super().__init__()
        self.headline, self.detail = (
            label("", "heading", wrap=True, scale=1.1),
            label("", "muted", wrap=True),
        )
        first = row((self.headline, 1), *beside)
        self.setLayout(column(first, self.detail, spacing=2, margins=(6, 0, 4, 2)))

    def say(self, headline: str, detail: str) -> None:
        self.headline.setText(headline)
        self.detail.setText(detail)
