import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from msim_gui.song.model import Barring, ReadSettings
from msim_gui.ui.song_dialog import SongDialog
from tests.song.files import arrangement, midi, moved
from tests.ui.driving import click, settle, wait_until

EDGE = QPoint(8, 9)  # on the mark of a check box or a radio button


@pytest.fixture
def path(tmp_path):
    (tmp_path / "song.mid").write_bytes(midi(moved(arrangement(bars=16), 0.3)))
    return tmp_path / "song.mid"


def dialog_for(window, path):
    window.songs.open_files(path)
    settle(window)
    window.edit_song("a")
    dialog = window.findChild(SongDialog)
    wait_until(dialog.isVisible)
    return dialog


def press(window, widget, point=None):
    click(widget, point)
    settle(window)


def test_parts_are_previewed_and_reach_the_case_only_on_apply(window, path):
    dialog = dialog_for(window, path)
    whole = window.case.a
    press(window, dialog.parts.melody)
    assert set(dialog.preview.song.notes["part"]) == {0}
    assert window.case.a is whole
    press(window, dialog.apply)
    assert set(window.case.a.notes["part"]) == {0}
    window.case.undo()
    assert window.case.a is whole


def test_no_parts_cannot_be_applied(window, path):
    dialog = dialog_for(window, path)
    whole, listing = window.case.a, dialog.parts.list
    for index in range(3):
        box = listing.visualItemRect(listing.topLevelItem(index))
        press(window, listing.viewport(), QPoint(box.left() + 12, box.center().y()))
    assert "no pitched notes" in dialog.status.text()
    assert not dialog.apply.isEnabled()
    press(window, dialog.cancel)
    assert window.case.a is whole


def test_a_clicked_note_becomes_a_downbeat_that_is_heard(window, path):
    dialog = dialog_for(window, path)
    assert "inferred" in dialog.warnings.toPlainText()
    press(window, dialog.preview, QPoint(round(dialog.preview.x_of(1)), 60))
    assert dialog.bars.by_hand.isChecked()
    assert dialog.song.barlines[:3].tolist() == [0, 1, 5]
    click(dialog.play)
    drums = window.playback.player.clip.entries[0].excerpt.song.drums
    assert np.allclose(drums["onset"][drums["velocity"] == 127][:2], [1, 5])
    press(window, dialog.bars.own, EDGE)
    press(window, dialog.apply)
    assert window.case.a.barring is Barring.FILE
    assert not window.playback.playing


def test_reloading_keeps_the_choices(window, path):
    dialog = dialog_for(window, path)
    press(window, dialog.parts.melody)
    before = dialog.song.notes["pitch"]
    path.write_bytes(midi(moved(arrangement(bars=16), 0.3, up=3)))
    press(window, dialog.reload)
    assert dialog.song is window.case.a
    assert dialog.song.notes["pitch"].tolist() == (before + 3).tolist()


def test_another_tune(window, tmp_path):
    (tmp_path / "book.abc").write_text("X:1\nT:One\nK:C\nCDEF|\n\nX:2\nT:<b>Two\nK:C\nGABc|\n")
    dialog = dialog_for(window, tmp_path / "book.abc")
    QTest.keyClick(dialog.tune, Qt.Key.Key_Down)
    settle(window)
    press(window, dialog.apply)
    assert window.case.a.title == "<b>Two"


def test_title_and_key_are_corrected(window, path):
    dialog = dialog_for(window, path)
    assert dialog.names.title.text() == "song"
    dialog.names.title.selectAll()
    QTest.keyClicks(dialog.names.title, "Night Air")
    QTest.keyClick(dialog.names.key, Qt.Key.Key_Down)
    settle(window)
    assert "C major (set by hand)" in dialog.facts.text()
    press(window, dialog.apply)
    assert window.case.a.settings == ReadSettings(title="Night Air", key="C major")
    assert window.case.a.title == "Night Air"
