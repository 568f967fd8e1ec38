from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from msim_gui.case.analysis import analyse
from msim_gui.case.records import PinnedMap, View
from msim_gui.case.state import Content
from msim_gui.engine.map_names import ALIGNMENT
from msim_gui.engine.model import load_model
from msim_gui.engine.result import Match
from msim_gui.exhibits.colours import BLANK, colour_of
from msim_gui.features.registry import PAPER_FEATURES
from tests.songs import line, song_of
from tests.ui.driving import (
    SHIFT,
    cell,
    click,
    click_cell,
    colour_at,
    drag_cells,
    key,
    move,
    press,
    release,
    scroll,
    settle,
)

HOOK = Match(0.9, range(120, 122), range(40, 42), (240, 244), (80, 84))
REPEAT = Match(0.8, range(120, 122), range(150, 152), (240, 244), (300, 304))
VERSE = Match(0.7, range(20, 36), range(100, 116), (40, 72), (200, 232), commonplace=True)
FAINT = Match(0.3, range(160, 176), range(10, 26), (320, 352), (20, 52))


@pytest.fixture(scope="module")
def staged():
    """Two 200-bar songs, with matches that do not depend on the model."""
    rng = np.random.default_rng(0)
    a, b = (song_of(line(rng.integers(55, 80, 800).tolist())) for _ in "ab")
    analysis = analyse(a, b)
    strength = np.zeros((200, 200), np.float32)
    for match in (HOOK, REPEAT, VERSE, FAINT):
        strength[np.ix_(match.bars_a, match.bars_b)] = match.score
    silent = np.isin(np.arange(200), range(60, 70))
    result = replace(
        analysis.result,
        model=replace(analysis.result.model, threshold=0.503),
        threshold=0.503,
        score=0.9,
        strength=strength,
        candidates=(replace(HOOK, repeats=(REPEAT,)), VERSE, FAINT),
        undefined={PAPER_FEATURES[2]: (silent, np.zeros(200, bool))},
    )
    return replace(analysis, result=result)


@pytest.fixture
def long(window, staged):
    window.case.open(Content(staged))
    settle(window)
    return window


def selected(window):
    return window.case.selection.bars_a, window.case.selection.bars_b


def listed(window):
    entries = window.workspace.sidebar.matches.entries
    return [(e.match.score, e.below, e.repeat) for e in entries if e.match]


def test_every_pane_draws_its_own_values_on_the_fixed_scale(opened):
    opened.case.select(None)
    panes = opened.workspace.maps.voting.feature_panes
    assert [pane.map.key for pane in panes] == list(PAPER_FEATURES)
    for pane in panes:
        for bars in ((6, 18), (20, 9), (30, 33)):
            value = opened.case.result.heatmaps[pane.map.key][bars]
            expected = BLANK if pane.map.value(*bars) is None else colour_of(float(value))
            assert colour_at(pane, *bars) == expected


def test_undefined_bars_are_blank(long):
    _, other, blanked, _ = long.workspace.maps.voting.feature_panes
    assert colour_at(blanked, 65, 100) == BLANK
    assert BLANK not in (colour_at(blanked, 90, 100), colour_at(other, 65, 100))


def test_the_large_pane_can_show_every_map_that_votes(opened):
    maps, seen = opened.workspace.maps, []
    for _ in range(maps.switch.count()):
        seen.append(maps.mask_pane.map.key)
        key(opened, "M")
    assert set(seen) == {"mask", "raw", "weighted_sum", *opened.case.result.weights}


def test_the_alignment_maps_are_a_click_away_or_beside_the_others_if_there_is_room(opened):
    voting = opened.workspace.maps.voting

    def on_show():
        settle(opened)
        panes = (*voting.feature_panes, *voting.further_panes)
        return tuple(pane.map.key for pane in panes if pane.isVisible())

    assert on_show() == PAPER_FEATURES
    opened.resize(1920, 1040)
    assert on_show() == (*PAPER_FEATURES, *ALIGNMENT)
    click(voting.tabs, voting.tabs.tabRect(1).center())
    opened.resize(1366, 700)
    assert on_show() == ALIGNMENT
    drag_cells(voting.panes[0], (2, 4), (10, 20))
    assert selected(opened) == (range(2, 11), range(4, 21))
    opened.songs.use_model(load_model("paper"))
    assert (on_show(), voting.tabs.isVisible()) == (PAPER_FEATURES, False)


def test_the_fifths_map_says_that_b_is_transposed_for_it(window, staged):
    result = replace(staged.result, key_shift=-2)
    window.case.open(Content(replace(staged, result=result)))
    titles = [pane.canvas.accessibleName() for pane in window.workspace.maps.panes]
    assert [title for title in titles if "semitone" in title] == [
        "Map: Folded fifths (B raised 2 semitones)"
    ]


def test_hovering_one_map_marks_all_and_reads_out_every_value(opened):
    panes = opened.workspace.maps.panes
    before = [colour_at(pane, 25, 11) for pane in panes]
    move(panes[3].canvas, cell(panes[3], 7, 11))
    assert opened.case.hover == (7, 11)
    text = opened.status.text.text()
    assert text.startswith("A bar 8 (") and "B bar 12 (" in text
    assert f"Melodic intervals {opened.case.result.heatmaps[PAPER_FEATURES[0]][7, 11]:.2f}" in text
    assert all(colour_at(pane, 25, 11) != was for pane, was in zip(panes, before, strict=True))
    move(opened.workspace.transport)
    assert opened.case.hover is None


def test_a_drag_highlights_while_it_lasts_and_selects_when_it_ends(opened):
    pane, before = opened.workspace.maps.voting.feature_panes[1], opened.case.selection
    press(pane.canvas, cell(pane, 20, 9))
    move(pane.canvas, cell(pane, 12, 3))
    assert (opened.case.brush.bars_a, opened.case.selection) == (range(12, 21), before)
    assert not opened.playback.playing
    release(pane.canvas, cell(pane, 12, 3))
    assert selected(opened) == (range(12, 21), range(3, 10))
    assert opened.playback.playing
    settle(opened)
    assert opened.case.selection.hand_picked
    assert opened.case.selection.match.bars_b == range(3, 10)


def test_a_click_selects_the_match_there_or_else_that_pair_of_bars(long):
    maps = long.workspace.maps
    click_cell(maps.voting.feature_panes[0], 30, 104)
    assert selected(long) == (VERSE.bars_a, VERSE.bars_b)
    assert long.workspace.sidebar.matches.currentItem().toolTip(0).count("bars 21–36") == 1
    click_cell(maps.mask_pane, 168, 18)
    assert selected(long) == (range(168, 169), range(18, 19))


def test_a_two_bar_match_in_200_takes_a_click_that_only_comes_near(long):
    pane = long.workspace.maps.mask_pane
    click(pane.canvas, cell(pane, 121, 151) + QPointF(7, -7))
    assert selected(long) == (REPEAT.bars_a, REPEAT.bars_b)


def test_zoom_keeps_the_bar_under_the_pointer_and_pan_stays_inside(long):
    panes = long.workspace.maps.panes
    at = cell(panes[0], 28, 108)
    scroll(panes[0].canvas, at, 6)
    top, bottom = long.case.view.a
    assert bottom - top == pytest.approx(200 * 0.8**6)
    assert panes[0].canvas.frame.place(at) == pytest.approx((28.5, 108.5), abs=0.5)
    value = long.case.result.heatmaps[PAPER_FEATURES[0]][40, 95]
    assert colour_at(panes[1], 40, 95) == colour_of(float(value))
    drag_cells(panes[0], (25, 100), (60, 100), SHIFT)
    assert long.case.view.a == pytest.approx((0, bottom - top))
    assert long.case.selection is None
    key(long, "0")
    assert long.case.view == View((0, 200), (0, 200))


def test_the_threshold_acts_at_once_on_mask_list_and_error_rates(long):
    threshold, sidebar = long.workspace.header.threshold, long.workspace.sidebar
    pane = long.workspace.maps.mask_pane
    assert listed(long) == [
        (0.9, False, False),
        (0.8, False, True),
        (0.7, False, False),
        (0.3, True, False),
    ]
    assert (colour_at(pane, 168, 18), sidebar.caution.text()) == (colour_of(0), "")
    slider = threshold.slider
    press(slider, None)
    move(slider, QPointF(slider.width() * 0.2, slider.height() / 2))
    assert colour_at(pane, 168, 18) == colour_of(0.3)
    assert listed(long)[-1] == (0.3, False, False)
    assert sidebar.verdict.text() == "3 similar passages"
    assert "error rates do not apply" in sidebar.caution.text()
    move(slider)
    release(slider, None)
    slider.setValue(50)
    assert long.case.result.threshold == 0.503
    assert not sidebar.caution.isVisible()


def test_the_list_and_the_maps_point_at_each_other(long):
    matches, pane = long.workspace.sidebar.matches, long.workspace.maps.mask_pane
    item = matches.topLevelItem(2)
    move(pane.canvas, cell(pane, 30, 104))
    assert matches.is_pointed_at(matches.entry(item))
    move(matches.viewport(), matches.visualItemRect(item).center())
    assert long.case.brush.covers(VERSE)
    click(matches.viewport(), matches.visualItemRect(item).center())
    assert long.case.selection.covers(VERSE)
    assert long.playback.playing


def test_the_keyboard_alone_steps_through_matches_and_selects_bars(long):
    key(long, "N")
    key(long, "N")
    assert long.case.selection.covers(VERSE)
    canvas = long.workspace.maps.mask_pane.canvas
    for _ in range(40):
        if not canvas.hasFocus():
            key(long, "Tab")
    assert long.case.hover == (20, 100)
    key(long, "Up")
    for arrow in ("Down", "Down", "Right"):
        key(long, arrow, SHIFT)
    key(long, "Return")
    assert selected(long) == (range(19, 22), range(100, 102))
    key(long, "Space")
    assert not long.playback.playing


def test_a_pinned_map_is_linked_and_does_not_vote(opened):
    result = opened.case.result
    opened.case.pin(PinnedMap("Pitch Class Histogram", "cosine"))
    settle(opened)
    (pane,) = opened.workspace.maps.pinned_panes
    drag_cells(pane, (2, 4), (10, 20))
    assert selected(opened) == (range(2, 11), range(4, 21))
    assert (pane.map.weight, opened.case.result) == (None, result)
    opened.case.undo()
    assert not opened.workspace.maps.pinned_panes
