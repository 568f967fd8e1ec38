import pytest

from msim_gui import load_case
from msim_gui.case.recovery import recovery_folder
from msim_gui.ui.asking import file_name
from tests.cases import example_analysis


def error(window):
    return window.banners.error.text.text()


def autosaved():
    return sorted(load_case(file).findings[0].caption for file in recovery_folder().glob("*.msim"))


@pytest.fixture
def path(user, tmp_path):
    user.will_name(tmp_path / "Smith v. Jones")
    return tmp_path / "Smith v. Jones.msim"


def test_a_saved_case_reopens_in_another_window(user, path):
    first = user.window()
    user.keep(first, caption="hook", notes="mine")
    user.choose(first, "Save case")
    assert (first.case.path, first.isWindowModified()) == (path, False)

    second = user.window(songs=False)
    second.opening.open_paths([path])
    user.settle(second)
    assert second.workspace.sidebar.findings.notes.toPlainText() == "mine"
    assert second.case.result.score == first.case.result.score
    assert (second.case.selection.bars_a, second.case.dirty) == (range(4, 8), False)
    assert (user.asked, error(second)) == ([], "")

    user.keep(second, 8)
    user.choose(second, "Save case")
    user.keep(first, 12)
    user.answers = ["Cancel"]
    user.choose(first, "Save case")
    assert "has changed since" in user.asked[0]
    assert load_case(path).findings[1].match.bars_a.start == 8


@pytest.mark.parametrize(
    ("answer", "closed", "saved"),
    [("Cancel", False, False), ("Don’t save", True, False), ("Save", True, True)],
)
def test_closing_asks_before_work_is_dropped(user, qtbot, path, answer, closed, saved):
    window = user.window()
    user.keep(window, caption="hook")
    qtbot.waitUntil(lambda: autosaved() == ["hook"])
    user.answers = [answer]
    assert (window.close(), path.exists()) == (closed, saved)
    assert autosaved() == ([] if closed else ["hook"])


def test_a_damaged_file_is_neither_opened_nor_replaced(user, path):
    path.write_bytes(b"PK damaged")
    window = user.window()
    user.keep(window)
    user.answers = ["Don’t save"]
    window.opening.open_paths([path])
    user.settle(window)
    assert "is damaged" in error(window)
    assert len(window.case.findings) == 1

    user.answers = ["Save", "Replace"]
    assert not window.close()
    assert path.read_bytes() == b"PK damaged"


def test_a_read_only_case_is_left_alone_and_the_work_can_go_elsewhere(user, path):
    window = user.window()
    error = window.banners.error
    user.will_name(path)
    user.choose(window, "Save case")
    filed = path.read_bytes()
    path.chmod(0o444)
    user.keep(window, caption="later")
    user.choose(window, "Save case")
    assert path.read_bytes() == filed
    assert error.text.text() == f"Not saved. {path}: The file is read-only"
    assert window.case.has_unsaved_work
    user.will_name(path.with_name("other.msim"))
    user.choose(window, "Save case as")
    assert error.isHidden()
    assert not window.case.has_unsaved_work


def test_a_disclosure_copy_never_takes_the_place_of_the_case(user, path):
    window = user.window()
    user.keep(window, notes="mine")
    user.choose(window, "Save case")
    user.will_name(path)
    user.choose(window, "Save a copy for disclosure")
    assert "your own case" in error(window)

    user.will_name(copy := path.with_name("copy.msim"))
    user.choose(window, "Save a copy for disclosure")
    assert [load_case(file).findings[0].notes for file in (path, copy)] == ["mine", ""]
    assert window.case.path == path


def test_only_a_dead_windows_work_is_offered(user, qtbot, path):
    dead = user.window()
    user.keep(dead, caption="lost")
    user.choose(dead, "Save case")
    user.keep(dead, notes="typed after saving")
    living = user.window()
    user.keep(living, caption="open")
    qtbot.waitUntil(lambda: autosaved() == ["lost", "open"])
    qtbot.wait(100)
    user.settle(dead)
    dead.cases._autosave._slot.release()  # as the system does for a killed process

    fresh = user.window(songs=False)
    user.answers = ["Not now", "Recover"]
    fresh.cases.offer_recovery()
    assert fresh.case.analysis is None
    fresh.cases.offer_recovery()
    assert fresh.case.findings[0].notes == "typed after saving"
    assert (fresh.case.path, fresh.case.has_unsaved_work, len(user.asked)) == (path, True, 2)

    user.choose(fresh, "Save case")
    assert load_case(path).findings[0].notes == "typed after saving"
    assert (autosaved(), len(user.asked)) == (["open"], 2)


def test_a_case_that_is_set_aside_keeps_its_autosave(user, qtbot):
    window, other = user.window(), example_analysis(2)
    user.keep(window, caption="aside")
    window.songs.open_pair(other.a, other.b)
    user.settle(window)
    user.keep(window, caption="detour")
    qtbot.waitUntil(lambda: autosaved() == ["aside", "detour"])
    user.answers = ["Don’t save"]
    window.songs.go_back()
    user.settle(window)
    assert autosaved() == ["aside"]


def test_any_title_gives_a_usable_file_name():
    assert file_name('../AC/DC: "歌" <live>?') == "AC DC 歌 live"
    assert len(file_name("歌" * 500).encode()) == 150
