"""A case that the first release saved. The file is never made again: msim must come to it."""

from pathlib import Path

import pytest

from msim_gui import load_case, save_case
from msim_gui.case.records import PinnedMap
from msim_gui.cli.main import main
from msim_gui.song.rendition import Rendition
from tests.case.test_file import assert_same
from tests.cases import CAPTION, PRIVATE, REJECTED, TITLE

FILE = Path(__file__).with_name("version-1.msim")


def test_it_opens_whole_with_the_numbers_that_it_was_saved_with():
    case = load_case(FILE)
    a, b, result = case.analysis.a, case.analysis.b, case.analysis.result
    assert [(s.title, len(s.notes)) for s in (a, b)] == [
        ("Ode to Joy", 602),
        ("Lantern Parade", 1250),
    ]
    assert result.score == 0.8493851920791614
    assert result.strength.shape == (38, 40)
    assert result.strength.sum(dtype=float) == pytest.approx(132.342524)
    assert (result.matches[0].bars_a, result.matches[0].bars_b) == (range(4, 12), range(16, 24))
    assert [(f.accepted, f.caption, f.notes, len(f.match.note_pairs)) for f in case.findings] == [
        (False, REJECTED, PRIVATE, 5),
        (True, CAPTION, PRIVATE, 29),
        (True, "", "", 14),
    ]
    assert case.findings[1].prior_art.works[0].credit == "Oh Susanna (Traditional, 1848)"
    assert (case.title, case.degrees) == (TITLE, True)
    assert case.rendition == Rendition(same_key=True, same_tempo=True)
    assert case.pinned == (PinnedMap("Pitch Class Histogram", "cosine"),)


def test_it_can_be_saved_again_and_reported(qapp, tmp_path):
    case, again = load_case(FILE), tmp_path / "again.msim"
    save_case(case, again)
    assert_same(case, load_case(again))
    assert main(["report", str(FILE), "-o", str(tmp_path / "report.pdf")]) == 0
