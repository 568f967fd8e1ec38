import csv

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from msim_gui.case.file import load_case, save_case
from msim_gui.library.store import Library
from msim_gui.sound.clips import Mode
from tests.library.tunes import SONG_A, SONG_B, titles, tune, write
from tests.ui.driving import click, drop, key, settle, wait_until


def summon(window, name):
    window.library.actions[name].trigger()
    settle(window)
    shown = window.library.window
    wait_until(shown.isActiveWindow)
    return shown


def press(window, widget, point=None):
    assert widget.isVisible() and widget.isEnabled()
    click(widget, point)
    settle(window)


def tick(window, box):
    press(window, box, QPoint(8, box.height() // 2))


@pytest.fixture
def dispute(window, stocked, tmp_path):
    window.settings.setValue("library/path", str(stocked.path))
    window.songs.open_files(*write(tmp_path / "case", SONG_A, SONG_B))
    settle(window)
    return window


def test_drop_edit_filter_and_remove(window, tmp_path, monkeypatch):
    write(tmp_path / "songs", tune(1), tune(2))
    (tmp_path / "songs/bad.mid").write_bytes(b"")
    shown = summon(window, "works")
    page = shown.works
    drop(page, tmp_path / "songs")
    settle(window)
    assert shown.status.text() == "2 works added, 1 file skipped."
    assert "empty" in page.skipped.index(0, 1).data()

    QTest.keyClicks(page.filter, "tune 2")
    assert page.rows.rowCount() == 1
    for typed, year in (("1899", 1899), ("later", 1899)):
        press(window, page.table.viewport(), page.table.visualRect(page.rows.index(0, 2)).center())
        key(shown, "F2")
        QTest.keyClicks(QApplication.focusWidget(), typed)
        key(shown, "Return")
        settle(window)
        assert {work.title: work.year for work in Library().works()}["Tune 2"] == year
    assert shown.error.isVisible() and "not a year" in shown.error.text()

    monkeypatch.setattr("msim_gui.ui.library.works_page.ask", lambda *_: "Remove")
    press(window, page.remove)
    assert titles(Library()) == ["Tune 1"]


def test_a_cancelled_add_is_resumed(window, tmp_path):
    write(tmp_path / "songs", tune(1), tune(2))
    shown = summon(window, "works")
    drop(shown.works, tmp_path / "songs")
    QApplication.processEvents()
    press(window, shown.cancel)
    press(window, shown.works.resume)
    assert shown.works.rows.rowCount() == 2 and not shown.works.resume.isVisible()


def test_the_starter_dialog_leaves_restricted_collections_unticked(window):
    page = summon(window, "works").works
    page.offer_starter()
    assert "ryan" in page.starter.chosen() and "essen" not in page.starter.chosen()
    for name, box in page.starter.boxes.items():
        box.setChecked(name == "bach-kern")
    press(window, page.starter.build)
    assert page.rows.rowCount() == 3


def test_search_play_open_and_go_back(dispute):
    window, case = dispute, dispute.case
    finding = case.add_finding(case.selection)
    page = summon(window, "search").search
    assert page.query.currentText().startswith("A, bars")
    tick(window, page.options.dated)
    page.options.year.setValue(1900)
    press(window, page.start)
    assert [hit.work.title for hit in page.result.results] == ["Old air", "Half way", "Tune 0"]

    first = page.hits.list.lines[0]
    press(window, first, QPoint(200, 10))
    played = [entry.excerpt.song.title for entry in window.playback.player.clip.entries]
    assert played == ["Claim", "Old air"]
    press(window, first.open)
    assert (case.a.title, case.b.title) == ("Claim", "Old air")
    assert case.selection.bars_b == page.result.results[0].match.bars_b
    assert window.songs.go_back()
    assert (case.b.title, case.findings) == ("Answer", (finding,))


@pytest.fixture
def short_list(monkeypatch):
    """The index of a large library, which leaves works out."""
    monkeypatch.setattr(
        "msim_gui.library.scoring.shortlists",
        lambda library, works, *_: [[work for work in works if work.title == "Old air"]],
    )


def test_the_rest_are_compared_on_request(dispute, short_list):
    page = summon(dispute, "search").search
    press(dispute, page.start)
    assert page.summary.headline.text().startswith("At least 1 work")
    press(dispute, page.rest)
    assert page.result.scope.compared == 9 and not page.rest.isVisible()
    press(dispute, page.hits.passages.switches["same_key"])
    assert dispute.case.rendition.same_key


def test_a_work_ticked_before_the_count_is_complete_stays_ticked(dispute, short_list):
    page = dispute.library.window.prior_art
    first = []

    def tick_the_first(row):
        if row == 0 and not first:
            first.append(page.result.headline())
            page.list.lines[0].keep.click()

    page.list.currentRowChanged.connect(tick_the_first)
    summon(dispute, "prior art")
    settle(dispute)
    art = dispute.case.findings[0].prior_art
    assert first[0].startswith("At least 1 of 9") and art.headline().startswith("2 of 9")
    assert [work.song.title for work in art.works] == ["Old air"]
    assert sum(line.keep.isChecked() for line in page.list.lines) == 1


def test_chosen_prior_art_is_kept_in_the_case(dispute, stocked, tmp_path):
    window, case = dispute, dispute.case
    page = summon(window, "prior art").prior_art
    settle(window)
    assert page.summary.headline.text().startswith("2 of 9 works hold")
    assert case.findings[0].prior_art is None
    assert len(page.passages.view.score.staves) == 3
    press(window, page.passages.buttons[Mode.TOGETHER])
    assert len(window.playback.player.clip.entries) == 3

    tick(window, page.list.lines[1].keep)
    chosen = page.result.works[1].credit
    save_case(case.content, tmp_path / "kept.msim")
    stocked.path.unlink()
    art = load_case(tmp_path / "kept.msim").findings[0].prior_art
    assert [work.credit for work in art.works] == [chosen]
    assert (art.count, art.scope.library_name, art.scope.library_size) == (2, "test", 9)
    case.undo()
    assert not page.list.lines[1].keep.isChecked()


def test_prior_art_waits_while_one_of_its_works_is_open(dispute):
    window = dispute
    page = summon(window, "prior art").prior_art
    found = page.result
    press(window, page.list.lines[0].open)
    assert window.case.b is found.works[0].song
    assert page.result is found and not page.list.lines[0].keep.isEnabled()
    window.songs.go_back()
    assert page.result is found and page.list.lines[0].keep.isEnabled()


def test_originality_table_and_its_csv(dispute, tmp_path, monkeypatch):
    window = dispute
    write(tmp_path / "pieces", tune(50), SONG_A)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "pieces"))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.csv"), ""))
    page = summon(window, "originality").originality
    press(window, page.choose)
    press(window, page.start)
    assert [page.rows.index(row, 0).data() for row in (0, 1)] == ["Claim.mid", "Tune 50.mid"]
    assert page.hits.list.count() == 3 and not page.picture.pixmap().isNull()
    page.table.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    assert page.rows.index(0, 0).data() == "Tune 50.mid"
    press(window, page.save_table)
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 6 and rows[0]["title"] in ("Old air", "Long hymn")
