from dataclasses import replace

import numpy as np
import pytest

from msim_gui.engine.model import load_model
from msim_gui.library import melody_screen
from msim_gui.library.melody_screen import MelodyScreen
from msim_gui.library.search import search_library
from msim_gui.library.sketch import NOTES, PLACE, sketch, unpack_sketch
from tests.library.tunes import HOOK, bars_of, library_of, quoting, song_from, tune
from tests.songs import line, song_of


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    sources = [quoting(HOOK, 70 + n, f"Source {n}", shift=n - 1) for n in range(3)]
    return library_of(tmp_path_factory.mktemp("crowded"), *map(tune, range(60)), *sources)


@pytest.mark.parametrize("model", ["default", "paper"])
def test_a_quick_search_lists_what_an_exhaustive_one_does(crowded, model, monkeypatch):
    monkeypatch.setattr(melody_screen, "_AFFORDABLE", 0)
    monkeypatch.setattr(melody_screen, "_FOR_EACH_BAR", 0)
    quick, full = (
        search_library(crowded, song_from(HOOK, shift=4), model=model, limit=3, exhaustive=every)
        for every in (False, True)
    )
    assert quick.scope.compared < 40 and full.scope.compared == 63
    assert [(h.work, h.score) for h in quick.results] == [(h.work, h.score) for h in full.results]


def test_a_small_library_is_compared_in_full(crowded):
    assert search_library(crowded, song_from(HOOK), limit=1).scope.exhaustive


@pytest.mark.parametrize("before", [0, 30, 86, 200])
def test_the_scan_finds_a_quotation_anywhere_in_a_long_query(before):
    query = song_from(bars_of(80, before) + HOOK + bars_of(81, 20))
    works = [*map(tune, range(10)), song_from(HOOK, shift=5, stretch=2)]
    promise = MelodyScreen(query, load_model("default")).promise([*map(sketch, works)])
    assert promise[-1] > promise[:-1].max() + 5


def test_a_song_with_no_line_is_scanned_and_can_be_searched_for():
    bare, model = song_of(line([60, 62], [1, 1])), load_model("default")
    sketches = [sketch(bare), sketch(tune(1))]
    assert MelodyScreen(tune(1), model).promise(sketches).argmax() == 1
    assert MelodyScreen(bare, model).promise(sketches).shape == (2,)


def test_a_sketch_that_would_lead_the_scan_astray_is_refused():
    sound = sketch(tune(1))
    assert np.array_equal(unpack_sketch(sound.packed()).steps, sound.steps)
    for name, column, value in (("steps", 0, 200), ("steps", PLACE, 17), ("lines", NOTES, 999)):
        values = getattr(sound, name).copy()
        values[0, column] = value
        assert unpack_sketch(replace(sound, **{name: values}).packed()) is None
