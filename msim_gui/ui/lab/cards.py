"""The gallery's cards, one for each feature, and the shelves that hold them."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QWidget

from msim_gui.case.records import PinnedMap
from msim_gui.features.registry import GROUPS, PAPER_FEATURES, Feature
from msim_gui.ui.lab.parts import (
    MetricChoice,
    Thumbnail,
)
from msim_gui.ui.theme import colours
from msim_gui.ui.widgets import ElidedLabel, column, label, plain_tip, row

_NARROWEST_CARD = 205


class FeatureCard(QFrame):
    picked = Signal()

    def __init__(self, feature: Feature) -> None:
        super().__init__()
        self.feature, self.current = feature, False
        self.setProperty("role", "card")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(feature.label)
        self.setToolTip(plain_tip(feature.name))
        self.thumbnail = Thumbnail(116)
        self.metric_choice: MetricChoice | None = None
        if len(feature.metrics) > 1:
            self.metric_choice = MetricChoice(feature.metrics, f"Metric for {feature.label}")
        self.pin = QPushButton("Pin")
        self.pin.setCheckable(True)
        self.pin.setAccessibleName(f"Pin {feature.label}")
        self.pin.setToolTip("Show this map beside the main ones. It does not vote.")
        title, meaning = (
            ElidedLabel("heading"),
            label(feature.meaning, "muted", wrap=True, scale=0.92),
        )
        title.setText(feature.label)
        tag = label("paper" if feature.name in PAPER_FEATURES else "", "muted", scale=0.85)
        tag.setToolTip("One of the four features that the paper chose")
        meaning.setAlignment(Qt.AlignmentFlag.AlignTop)
        controls = row((self.metric_choice or label("By difference", "muted"), 1), self.pin)
        top = row((title, 1), tag)
        self.setLayout(column(top, self.thumbnail, (meaning, 1), controls, margins=(9, 7, 9, 9)))

    @property
    def choice(self) -> PinnedMap:
        metric = self.metric_choice.currentData() if self.metric_choice else self.feature.metrics[0]
        return PinnedMap(self.feature.name, metric)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.picked.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.picked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.current:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(colours().accent, 2))
                painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 7, 7)


class CardShelves(QWidget):
    """The cards under the headings of the paper's tables, in as many columns as fit."""

    def __init__(self) -> None:
        super().__init__()
        self._shelves: dict[str, tuple[QGridLayout, list[FeatureCard]]] = {}
        self._columns = 1
        layout = column(spacing=8, margins=(0, 0, 4, 0))
        for group in GROUPS:
            layout.addWidget(label(group, "heading", scale=1.15))
            layout.addLayout(grid := QGridLayout())
            layout.addSpacing(8)
            self._shelves[group] = grid, []
        layout.addStretch(1)
        self.setLayout(layout)
        self._arrange(4)

    def add(self, card: FeatureCard) -> None:
        grid, cards = self._shelves[card.feature.group]
        grid.addWidget(card, *divmod(len(cards), self._columns))
        cards.append(card)

    def minimumSizeHint(self) -> QSize:
        return QSize(_NARROWEST_CARD, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(max(1, self.width() // _NARROWEST_CARD))

    def _arrange(self, columns: int) -> None:
        if columns == self._columns:
            return
        self._columns = columns
        for grid, cards in self._shelves.values():
            for index, one in enumerate(cards):
                grid.removeWidget(one)
                grid.addWidget(one, *divmod(index, columns))
            for place in range(max(grid.columnCount(), columns)):
                grid.setColumnStretch(place, int(place < columns))
