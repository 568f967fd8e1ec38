from collections import Counter
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QPalette
from PySide6.QtWidgets import QLabel, QTextBrowser

from msim_gui.ui.theme import DARK, LIGHT, apply_theme
from tests.ui.driving import key, settle


def contrast(one, other):
    """As WCAG 2 defines it."""

    def luminance(colour):
        red, green, blue = (
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
            for c in colour.getRgbF()[:3]
        )
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    dark, light = sorted(map(luminance, (one, other)))
    return light / dark


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_text_is_readable_on_every_background(theme):
    for ink in (theme.text, theme.muted, theme.warning, theme.accent):
        for paper in (theme.window, theme.panel, theme.chosen, theme.hover, theme.warning_tint):
            assert contrast(ink, paper) >= 4.5, (ink.name(), paper.name())


def test_the_appearance_changes_at_once(opened):
    try:
        opened.commands["dark"].trigger()
        settle(opened)
        pane = opened.workspace.maps.mask_pane
        assert pane.grab().toImage().pixelColor(1, pane.height() - 2) == DARK.panel
        verdict = opened.workspace.sidebar.verdict
        assert verdict.palette().color(QPalette.ColorRole.WindowText) == DARK.text
    finally:
        apply_theme("light")


def test_it_fits_a_small_screen_whatever_the_titles(opened):
    title = "<h1>A very long title</h1> " * 30
    opened.songs.open_pair(replace(opened.case.a, title=title), opened.case.b)
    opened.show_error(title * 10)
    settle(opened)
    assert opened.minimumSizeHint().width() <= 1366
    assert opened.minimumSizeHint().height() <= 700
    for label in opened.findChildren(QLabel):
        assert "<h1>" not in label.text() or label.textFormat() == Qt.TextFormat.PlainText


def test_every_control_that_tab_reaches_has_a_name_and_none_traps_it(opened):
    reached = []
    for _ in range(80):
        key(opened, "Tab")
        reached.append(opened.focusWidget())
    assert reached.count(reached[0]) > 1
    workspace = opened.workspace
    wanted = [pane.canvas for pane in workspace.maps.panes]
    wanted += [
        workspace.sidebar.matches,
        workspace.header.model,
        *workspace.transport.buttons.values(),
    ]
    assert set(wanted) <= set(reached)
    for widget in set(reached):
        name = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
        assert name.strip(), widget


def test_enter_presses_the_button_that_has_the_focus(window):
    window.welcome.example_buttons[0].setFocus()
    key(window, "Return")
    settle(window)
    assert window.case.a.title == "Ode to Joy"


def test_no_two_commands_share_a_key(opened):
    actions = {action for menu in opened.menus.values() for action in menu.actions()}
    keys = Counter(keys.toString() for action in actions for keys in action.shortcuts())
    assert keys.most_common(1)[0][1] == 1


def test_f1_explains_the_maps(window):
    key(window, "F1")
    page = window.findChild(QTextBrowser)
    assert page.isVisible()
    assert "diagonal" in page.toPlainText()
    page.window().close()
