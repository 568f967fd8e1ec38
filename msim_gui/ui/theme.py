"""Light and dark colours, and the style sheet made from them."""

import sys
from dataclasses import dataclass
from string import Template
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from msim_gui.exhibits.colours import SONG_A, SONG_B
from msim_gui.files import RESOURCES

APPEARANCES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}


@dataclass(frozen=True)
class Colours:
    window: QColor
    panel: QColor
    text: QColor
    muted: QColor
    faint: QColor  # disabled text
    border: QColor
    control: QColor  # a control's outline
    hover: QColor
    chosen: QColor
    accent: QColor
    button: QColor  # under white text
    warning: QColor
    warning_tint: QColor


_LIGHT_AND_DARK = {
    "window": ("#f1f3f6", "#15171c"),
    "panel": ("#ffffff", "#1f2229"),
    "text": ("#1b1f27", "#e8eaee"),
    "muted": ("#5a6371", "#a0a8b5"),
    "faint": ("#9aa1ad", "#69717e"),
    "border": ("#dde1e7", "#30343e"),
    "control": ("#c6ccd5", "#454b58"),
    "hover": ("#e9ecf1", "#2a2e37"),
    "chosen": ("#e3e6fb", "#30365c"),
    "accent": ("#4650c8", "#98a2ff"),
    "button": ("#4650c8", "#5560dc"),
    "warning": ("#8a5300", "#f0b75a"),
    "warning_tint": ("#fdf3dd", "#3a2f1a"),
}
LIGHT = Colours(**{name: QColor(pair[0]) for name, pair in _LIGHT_AND_DARK.items()})
DARK = Colours(**{name: QColor(pair[1]) for name, pair in _LIGHT_AND_DARK.items()})


def colours() -> Colours:
    """The colours in force. Ask when painting: the user can switch."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def song_colour(side: str) -> QColor:
    """The colour of song "a" or "b", lightened to be read on a dark panel."""
    if colours() is DARK:
        return QColor("#62b8ee" if side == "a" else "#ff9a52")
    return SONG_A if side == "a" else SONG_B.darker(112)


def scaled_font(base: QFont, scale: float = 1.0, *, bold: bool = False) -> QFont:
    font = QFont(base)
    font.setPointSizeF(base.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


def apply_theme(appearance: str = "system") -> None:
    app = cast(QApplication, QApplication.instance())
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if appearance == "dark" or (appearance == "system" and system_is_dark) else LIGHT
    folder = RESOURCES / "ui"
    sheet = Template((folder / "style.qss").read_text(encoding="utf-8")).substitute(
        {name: colour.name() for name, colour in vars(chosen).items()}, images=folder.as_posix()
    )
    if sheet == app.styleSheet():
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
        if sys.platform == "linux":
            font = app.font()
            font.setFamilies(["Inter", "Noto Sans", "Liberation Sans", font.family()])
            app.setFont(font)
    app.setStyleSheet("")  # Replacing a sheet restyles each widget once for every ancestor.
    app.setPalette(_palette(chosen))
    app.setStyleSheet(sheet)


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(chosen.panel, chosen.window)
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for roles, colour in (
        ((role.Base, role.Button, role.ToolTipBase), chosen.panel),
        ((role.Window, role.AlternateBase), chosen.window),
        ((role.Link, role.LinkVisited, role.Accent), chosen.accent),
        ((role.Highlight,), chosen.chosen),
        ((role.PlaceholderText,), chosen.muted),
        ((role.Mid,), chosen.control),
        (texts, chosen.text),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, chosen.faint)
    return palette
