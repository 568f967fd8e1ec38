"""Small widgets that the views share. All text given to them is shown as plain text."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from msim_gui.ui.icons import icon
from msim_gui.ui.theme import scaled_font

Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""Something to lay out, alone or with its stretch. None is stretching space."""


def plain_tip(*paragraphs: str) -> str:
    """A tooltip that wraps, and shows markup in users' text as it was typed."""
    return "".join(f"<p>{escape(text)}</p>" for text in paragraphs if text)


def menu_text(text: str) -> str:
    """Users' text for a menu or a button, where "&" and a tab have meanings."""
    return " ".join(text.split()).replace("&", "&&")


def label(text: str = "", role: str = "", *, wrap: bool = False, scale: float = 1.0) -> QLabel:
    return _dress(QLabel(text), role, wrap, scale)


class ElidedLabel(QLabel):
    """One line that never widens its layout."""

    def __init__(self, role: str = "", scale: float = 1.0) -> None:
        super().__init__()
        _dress(self, role, False, scale)
        self._shorter: tuple[str, ...] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def set_wordings(self, text: str, *shorter: str) -> None:
        """The first of them that fits is shown."""
        self._shorter = shorter
        self.setText(text)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        lines = [text.replace("\n", " ") for text in (self.text(), *self._shorter)]
        # Widths are rounded, so only eliding tells whether a line fits.
        for whole in lines:
            line = self.fontMetrics().elidedText(whole, Qt.TextElideMode.ElideRight, self.width())
            if line == whole:
                break
        with QPainter(self) as painter:
            painter.setPen(self.palette().color(self.foregroundRole()))
            painter.drawText(self.rect(), self.alignment(), line)


def button(text: str, clicked: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    """A click leaves the focus where it was, so that Space still plays and stops."""
    result = QPushButton(menu_text(text))
    result.setProperty("role", role)
    result.setToolTip(plain_tip(tip))
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: clicked())
    return result


def icon_button(name: str, text: str, clicked: Callable[[], object]) -> QToolButton:
    result = QToolButton()
    result.setIcon(icon(name))
    result.setProperty("role", "flat")
    result.setToolTip(text)
    result.setAccessibleName(text)
    result.clicked.connect(lambda: clicked())
    return result


def action_button(action: QAction, icon_name: str = "", text: str = "") -> QToolButton:
    """A button that follows a menu command. Without `text` it is a flat icon."""
    result = QToolButton()
    result.setAccessibleName(action.iconText())
    if icon_name:
        action.setIcon(icon(icon_name))
        action.setIconVisibleInMenu(False)
    if text:
        action.setIconText(text)
        style = Qt.ToolButtonStyle
        result.setToolButtonStyle(
            style.ToolButtonTextBesideIcon if icon_name else style.ToolButtonTextOnly
        )
    else:
        result.setProperty("role", "flat")
    result.setDefaultAction(action)
    return result


def restyle(widget: QWidget, role: str) -> None:
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)
        widget.update()


def card(layout: QLayout, role: str = "card") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def row(*items: Item, spacing: int = 6, margins: tuple[int, ...] = (0, 0, 0, 0)) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = 6, margins: tuple[int, ...] = (0, 0, 0, 0)) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, spacing, margins)


def _fill(
    layout: QBoxLayout, items: tuple[Item, ...], spacing: int, margins: tuple[int, ...]
) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for entry in items:
        item, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def _dress(widget: QLabel, role: str, wrap: bool, scale: float) -> QLabel:
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    if scale != 1:
        widget.setFont(scaled_font(widget.font(), scale, bold=role == "heading"))
    return widget
