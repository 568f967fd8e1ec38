"""The notation, the Why panel and presentation mode, driven as a user drives them."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QLabel, QToolButton

from msim_gui.case.records import Selection
from msim_gui.sound.clips import Mode
from msim_gui.ui.why_panel import Chart
from tests.matches import paired, worked_example
from tests.songs import line, song_of
from tests.ui.driving import click, key, scroll, settle, wait_until


def show(window, a, b, match):
    window.songs.open_pair(a, b)
    settle(window)
    window.case.select(Selection.of(match))
    settle(window)
    return window.workspace.passage.notation


def long_pair():
    song = song_of(line(np.random.default_rng(1).integers(60, 76, 320), 0.5))
    other = song_of(line(song.notes["pitch"] + 2, 0.5))
    return song, other, paired(song, other, transposition=2)


def words(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def present(window):
    key(window, "F5")
    wait_until(lambda: window.presentation.stage and window.presentation.stage.isActiveWindow())
    settle(window)
    return window.presentation.stage


def test_a_click_on_a_note_plays_from_it(window):
    view = show(window, *worked_example())
    before = view.grab().toImage()
    click(view, view.note_position(1, 4))
    wait_until(lambda: window.playback.position)
    assert window.playback.position.keys() == {1}
    assert window.playback.position[1] >= 4 - 1e-6
    assert view.grab().toImage() != before  # the playhead
    window.playback.stop()
    assert view.grab().toImage() == before


def test_a_note_can_be_played_from_the_keyboard(window, qtbot):
    view = show(window, *worked_example())
    view.setFocus()
    for name in ("Right", "Right", "Right", "Down"):
        key(window, name)
    with qtbot.waitSignal(view.note_clicked) as clicked:
        key(window, "Return")
    assert clicked.args == [1, 2.0]


def test_pages_turn_by_wheel_and_with_the_playhead(window):
    view = show(window, *long_pair())
    assert view.note_position(0, 319) is None
    scroll(view, None, -1)
    settle(window)
    assert view.page == 1
    window.playback.moved.emit({0: 159.5})
    settle(window)
    assert view.page == view.page_count - 1
    assert view.note_position(0, 319) is not None


def test_the_switches_change_the_notation_and_copy_takes_it(window):
    view = show(window, *worked_example())
    buttons = {button.text(): button for button in view.tools.findChildren(QToolButton)}
    click(buttons["Degrees"])
    key(window, "K")
    settle(window)
    assert view.score.degrees
    assert view.score.staves[1].notes[0].pitch.midi == 60
    click(buttons["Copy"])
    settle(window)
    copied = QApplication.clipboard().mimeData().data("image/svg+xml").data().decode()
    assert "Scale degrees count from" in copied
    assert "transposed down 2 semitones" in copied
    QApplication.clipboard().clear()


def test_why_follows_the_selection_and_the_threshold(window):
    view = show(window, *worked_example())
    why = window.workspace.why
    assert "5 of A’s 7 notes and B’s 8" in words(why)
    assert "do not apply" not in words(why)
    window.case.set_threshold(0.99)
    wait_until(lambda: "error rates do not apply" in words(why), seconds=30)
    assert "below the threshold of 0.99" in words(why)
    click(why.tabBar(), why.tabBar().tabRect(2).center())
    settle(window)
    assert any(chart.isVisible() and chart.height() > 100 for chart in why.findChildren(Chart))
    window.case.select(None)
    settle(window)
    assert why.explanation is None
    assert view.shown is None


@pytest.fixture
def with_findings(window):
    a, b, _ = long_pair()
    show(window, a, b, paired(a, b, transposition=2))
    for bar, fields in enumerate(
        [
            {"caption": "<b>The hook</b>", "notes": "privileged"},
            {"caption": "A weak one", "accepted": False},
            {"caption": "The bridge"},
        ]
    ):
        bars = range(bar, bar + 2)
        match = paired(a, b, transposition=2, bars_a=bars, bars_b=bars)
        window.case.add_finding(Selection.of(match), **fields)
    return window


def test_presenting_steps_through_accepted_findings_and_hides_private_notes(with_findings):
    findings = with_findings.workspace.sidebar.findings
    with_findings.workspace.sidebar.tabs.setCurrentWidget(findings)
    stage = present(with_findings)
    assert stage.isFullScreen()
    assert "<b>The hook</b>" in words(stage)
    assert "privileged" not in words(stage)
    assert not any(slide.finding.notes for slide in stage.slides)
    for _ in range(2):
        key(stage, "Right")
        settle(with_findings)
        assert "Finding 2 2 of 2 The bridge" in words(stage)
    assert stage.score.note_position(0, 16) is not None
    key(stage, "Escape")
    assert with_findings.presentation.stage is None
    assert not findings.isVisible()


def test_presenting_plays_and_states_what_was_altered(with_findings):
    stage, player = present(with_findings), with_findings.playback.player
    for name in ("K", "S", "B"):
        key(stage, name)
    settle(with_findings)
    assert player.playing
    assert [entry.index for entry in player.clip.entries] == [1]
    assert "transposed down 2 semitones" in stage.statement.text()
    assert "50% of the speed" in stage.statement.text()
    key(stage, "Space")
    assert not player.playing
    stage.play(Mode.TOGETHER)
    settle(with_findings)
    key(stage, "Escape")
    assert not player.playing


def test_the_list_names_no_parts_where_each_song_has_only_one(window):
    a, b, match = long_pair()
    show(window, a, b, match)
    assert window.workspace.sidebar.matches.entries[0].lines[0] == "B 2 semitones higher"
