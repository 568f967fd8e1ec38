from dataclasses import replace

import pytest

from msim_gui import load_song
from msim_gui.case.analysis import analyse
from msim_gui.case.history import History
from msim_gui.case.records import Selection, View
from msim_gui.case.state import Case, Change, Content
from msim_gui.library.results import PriorArt, Scope
from msim_gui.song.examples import examples
from msim_gui.song.load import with_settings
from msim_gui.song.model import ReadSettings

CHORUS = Selection(range(4, 12), range(16, 24))
ART = PriorArt(Scope("Library", 10, 10, 10), "Default", 0.9, 0, ())


@pytest.fixture(scope="module")
def analysis():
    return analyse(load_song(examples()[0].a), load_song(examples()[0].b))


@pytest.fixture
def case(analysis):
    return Case(Content(analysis))


def test_only_real_changes_are_announced(case):
    heard = []
    case.subscribe(heard.append)
    for _ in range(2):
        case.set_hover((1, 2))
        case.set_threshold(0.987)
        case.set_rendition(same_key=True)
        case.set_view(None)
    assert heard == [
        Change.HOVER,
        Change.THRESHOLD | Change.STATUS,
        Change.RENDITION | Change.STATUS,
    ]


def test_it_holds_nothing_outside_the_songs(case):
    case.set_hover((38, 0))
    case.set_view(View((-10, 10), (39, 40)))
    assert (case.hover, case.view) == (None, View((0, 20), (36, 40)))
    with pytest.raises(ValueError, match="38 bars"):
        case.select(Selection(range(30, 39), range(2)))


def test_a_run_of_typing_is_one_step_and_undo_returns_to_the_saved_state(case, tmp_path):
    finding = case.add_finding(CHORUS)
    case.mark_saved(tmp_path / "case.msim")
    for text in ("T", "Th", "The hook"):
        case.edit_finding(finding.id, caption=text)
    assert case.has_unsaved_work
    case.undo()
    assert (case.findings[0].caption, case.dirty) == ("", False)
    case.redo()
    assert case.findings[0].caption == "The hook"


def test_exploring_is_not_work_to_be_prompted_for(case):
    case.set_threshold(0.987)
    assert not case.has_unsaved_work
    case.add_finding(CHORUS)
    assert case.has_unsaved_work


def test_findings_follow_a_swap(case):
    case.add_finding(CHORUS, caption="The hook", prior_art=ART)
    case.revise(analyse(case.b, case.a), "Swap", swap=True)
    (finding,) = case.findings
    assert (finding.match.bars_a, finding.match.bars_b) == (CHORUS.bars_b, CHORUS.bars_a)
    assert (finding.caption, finding.prior_art.side) == ("The hook", "b")


def test_findings_stay_on_their_music_when_the_bars_change(case):
    before = case.add_finding(CHORUS, prior_art=ART)
    halved = with_settings(case.a, replace(ReadSettings(), metre=(2, 4)))
    case.revise(analyse(halved, case.b), "Change bars")
    (after,) = case.findings
    assert len(after.match.bars_a) == 16
    assert after.match.seconds_a == pytest.approx(before.match.seconds_a, abs=0.01)
    assert after.prior_art is None
    case.undo()
    assert case.findings == (before,)


def test_the_history_forgets_its_oldest_steps_rather_than_fill_the_memory():
    history = History(lambda state: {state: 100_000_000})
    for state in range(20):
        history.record(state, "step")
    states = [20]
    while history.undo_step:
        states.append(history.undo(states[-1]))
    assert states == [20, 19, 18, 17, 16]
