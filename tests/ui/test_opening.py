import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog

from msim_gui.case import request
from msim_gui.case.state import Content
from msim_gui.song.examples import examples
from msim_gui.song.model import ReadSettings
from tests.ui.driving import CONTROL, click, drop, key, settle, wait_until

BORROWED, WALTZ = examples()[:2]


def titles(window):
    settle(window)
    return window.case.a.title, window.case.b.title


def test_an_example_opens_from_the_empty_state_with_its_best_match_selected(window):
    assert not window.workspace.isVisible()
    click(window.welcome.example_buttons[0])
    assert titles(window) == ("Ode to Joy", "Lantern Parade")
    assert all(pane.canvas.isVisible() for pane in window.workspace.maps.panes)
    assert window.case.selection.covers(window.case.result.matches[0])
    assert not window.playback.playing


def test_the_dialog_opens_two_songs(window, monkeypatch):
    names = [str(BORROWED.b), str(BORROWED.a)]
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (names, ""))
    key(window, "O", CONTROL)
    assert titles(window) == ("Lantern Parade", "Ode to Joy")


def test_one_song_is_compared_with_itself_until_a_second_is_dropped(window):
    drop(window, BORROWED.a)
    assert titles(window) == ("Ode to Joy", "Ode to Joy")
    assert "itself" in window.workspace.sidebar.verdict.text()
    drop(window, BORROWED.b)
    assert titles(window) == ("Ode to Joy", "Lantern Parade")
    drop(window.workspace.header.a, WALTZ.a)
    assert titles(window) == ("Greensleeves", "Lantern Parade")


def test_a_second_song_that_arrives_while_the_first_is_loading_joins_it(window):
    window.opening.open_paths([BORROWED.a])
    window.opening.open_paths([BORROWED.b])
    window.songs.swap()
    assert titles(window) == ("Lantern Parade", "Ode to Joy")


def test_swapping_carries_the_selection_and_can_be_undone(opened):
    before = opened.case.selection
    click(opened.workspace.header.swap)
    assert titles(opened) == ("Lantern Parade", "Ode to Joy")
    after = opened.case.selection
    assert (after.bars_a, after.bars_b) == (before.bars_b, before.bars_a)
    key(opened, "Z", CONTROL)
    assert titles(opened) == ("Ode to Joy", "Lantern Parade")


@pytest.mark.parametrize("data", [b"", b"MThd\0\0", b"%PDF-1.7"])
def test_an_unreadable_file_gives_a_message_and_leaves_the_work(opened, tmp_path, data):
    key(opened, "F")
    settle(opened)
    content, selection = opened.case.content, opened.case.selection
    path = tmp_path / "bad & worse.mid"
    path.write_bytes(data)
    opened.case.mark_saved(tmp_path / "case.msim")
    drop(opened, path)
    settle(opened)
    assert opened.banners.error.isVisible()
    assert "bad & worse.mid" in opened.banners.error.text.text()
    assert (opened.case.content, opened.case.selection) == (content, selection)


def test_a_comparison_shows_progress_and_cancelling_it_leaves_the_work(opened, monkeypatch):
    content, gate, analyse = opened.case.content, threading.Event(), request.analyse
    monkeypatch.setattr(request, "analyse", lambda *given: gate.wait() and analyse(*given))
    opened.opening.open_example(WALTZ)
    wait_until(lambda: opened.status.bar.value() > 0)
    click(opened.status.cancel)
    gate.set()
    assert not opened.status.progress.isVisible()
    opened.jobs.shut_down()
    settle(opened)
    assert opened.case.content is content


def test_recent_files_and_the_layout_are_remembered(new_window, tmp_path):
    first, path = new_window(), shutil.copy(WALTZ.a, tmp_path / "R&B.mid")
    drop(first, path)
    settle(first)
    first.workspace.passage.tabs.setCurrentIndex(1)
    first.workspace.sidebar.parent().moveSplitter(340, 1)
    first.close()

    second = new_window()
    second.opening.recent_menu.aboutToShow.emit()
    entry = second.opening.recent_menu.actions()[0]
    assert entry.text().startswith("R&&B.mid")
    entry.trigger()
    assert titles(second) == ("R&B", "R&B")
    assert second.workspace.passage.roll.isVisible()
    assert second.workspace.sidebar.width() == pytest.approx(340, abs=6)


def test_reloading_reads_the_changed_file_and_keeps_the_settings(window, tmp_path):
    path = shutil.copy(BORROWED.a, tmp_path / "draft.mid")
    drop(window, path, BORROWED.b)
    settle(window)
    window.songs.apply_settings("a", ReadSettings(top_line=True))
    settle(window)
    assert "error rates do not apply" in window.workspace.sidebar.caution.text()
    shutil.copy(WALTZ.a, path)
    key(window, "R", CONTROL)
    settle(window)
    assert window.case.a.source.data == WALTZ.a.read_bytes()
    assert window.case.a.settings.top_line


def test_warnings_show_on_the_song_that_has_them(opened):
    flawed = replace(opened.case.b, warnings=("<b>2 notes</b> had no end.",))
    opened.songs.open_pair(opened.case.a, flawed, back=False)
    settle(opened)
    header = opened.workspace.header
    assert (header.a.warnings.isVisible(), header.b.warnings.isVisible()) == (False, True)
    assert "&lt;b&gt;2 notes" in header.b.warnings.toolTip()


def test_back_returns_to_the_case_with_its_findings_and_history(opened):
    key(opened, "F")
    settle(opened)
    content = opened.case.content
    opened.songs.open_pair(opened.case.b, opened.case.a)
    assert titles(opened) == ("Lantern Parade", "Ode to Joy")
    assert not opened.case.findings
    click(opened.banners.back.action)
    assert opened.case.content is content
    assert opened.case.has_unsaved_work
    assert opened.case.history.undo_step == "Add finding"


def test_the_chooser_names_the_reimplementation_and_switches_to_it(opened):
    chooser = opened.workspace.header.model
    click(chooser)
    index = chooser.model().index(chooser.findText("paper (reimplementation)"), 0)
    chooser.view().setCurrentIndex(index)
    key(chooser.view().window(), "Return")
    settle(opened)
    model = opened.case.result.model
    assert model.name == "paper"
    assert model.error_rates in chooser.toolTip()


def test_results_from_another_model_stay_until_they_are_rerun(opened):
    analysis = opened.case.analysis
    other = replace(analysis.result.model, sha256="0" * 64)
    stored = replace(analysis.result, model=other, score=0.123)
    opened.case.open(Content(replace(analysis, result=stored)))
    settle(opened)
    assert opened.case.result.score == 0.123
    assert "stored" in opened.workspace.header.model.currentText()
    click(opened.banners.stored.action)
    settle(opened)
    assert opened.case.result.score == analysis.result.score
    assert not opened.banners.stored.isVisible()


def msim(*words):
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "msim_gui", *map(str, words)]
    return subprocess.run(command, env=bare, capture_output=True, text=True, timeout=300)


def test_a_screenshot_needs_no_display_and_shows_the_maps(tmp_path):
    done = msim(BORROWED.a, BORROWED.b, "--screenshot", tmp_path / "out.png", "--size", "1366x768")
    assert (done.returncode, done.stderr) == (0, "")
    picture = QImage(str(tmp_path / "out.png"))
    assert (picture.width(), picture.height()) == (1366, 768)
    assert "#440154" in {picture.pixelColor(x, 120).name() for x in range(1366)}


def test_a_screenshot_of_an_unreadable_file_fails_in_one_line(tmp_path):
    done = msim(tmp_path / "absent.mid", "--screenshot", tmp_path / "out.png")
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    assert "absent.mid" in done.stderr
    assert not (tmp_path / "out.png").exists()


def test_the_window_can_appear_before_the_heavy_libraries_load():
    heavy = "{'torch', 'numba', 'music21', 'scipy', 'verovio', 'pygame'}"
    script = (
        "import sys, msim_gui.ui.app as app; q = app.QApplication([]);"
        f"app.MainWindow(complete=False).show(); print(sorted({heavy} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
