import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from msim_gui import compare, load_song
from msim_gui.cli.main import main
from msim_gui.engine.result import Chance
from msim_gui.errors import Cancelled, LibraryError
from msim_gui.library.adding import add_to_library
from msim_gui.library.index import sketches
from msim_gui.library.originality import check_originality
from msim_gui.library.prior_art import _Closeness, find_prior_art
from msim_gui.library.results import LibraryChance
from msim_gui.library.search import search_library
from msim_gui.library.store import Library
from msim_gui.song.edit import excerpt
from tests.library.tunes import HOOK, SONG_A, SONG_B, bars_of, song_from, tune, write

QUOTED = range(4, 12)


@pytest.mark.parametrize("model", ["default", "paper"])
def test_scores_are_those_of_compare(stocked, model):
    found = search_library(stocked, SONG_A, QUOTED, model=model, limit=9)
    expected = [
        compare(excerpt(SONG_A, QUOTED), load_song(hit.path), model) for hit in found.results
    ]
    assert [hit.score for hit in found.results] == [result.score for result in expected]
    assert [hit.score for hit in found.results] == sorted((r.score for r in expected), reverse=True)
    assert {hit.work.title for hit in found.results[:2]} == {"Old air", "Long hymn"}


def test_a_hit_names_bars_and_notes_of_the_whole_song(stocked):
    (hit,) = search_library(stocked, SONG_A, QUOTED, before=1800, limit=1).results
    assert (hit.match.bars_a, hit.match.bars_b, hit.match.seconds_a) == (QUOTED, QUOTED, (8, 24))
    mine, theirs = hit.match.note_pairs.T
    assert set(hit.song.notes["pitch"][theirs] - SONG_A.notes["pitch"][mine]) == {3}


def test_the_year_limit_is_strict_and_says_what_it_left_out(stocked):
    found = search_library(stocked, SONG_A, before=1850)
    assert {hit.work.title for hit in found.results} == {"Old air", "Tune 0"}
    assert "9 works, 2 dated before 1850 (5 with no year left out)" in found.scope.sentence()
    assert search_library(stocked, SONG_A, before=1000).results == ()


def test_chance_allows_for_the_size_of_the_library():
    assert LibraryChance(Chance(400, False, ""), 1282).brief() == "about 3 of 1,282 works"
    assert LibraryChance(Chance(50_000, True, ""), 100).brief() == "under 0.002 of 100 works"
    assert LibraryChance(Chance(200, True, ""), 2638).brief() == "under 14 of 2,638 works"
    assert LibraryChance(Chance(1, False, ""), 1282).brief() == "about 1,282 of 1,282 works"


def test_a_search_can_be_cancelled_and_an_empty_library_says_so(stocked, tmp_path):
    def cancel(share, step):
        raise Cancelled

    with pytest.raises(Cancelled):
        search_library(stocked, SONG_A, progress=cancel)
    with pytest.raises(LibraryError, match="empty"):
        search_library(Library(tmp_path / "new"), SONG_A)


@pytest.mark.parametrize("damage", ["version = 0", "data = x'00'"])
def test_an_outdated_or_damaged_index_is_rebuilt(stocked, damage):
    def stored():
        with closing(sqlite3.connect(stocked.path)) as db:
            return db.execute("SELECT * FROM sketches").fetchall()

    sound = stored()
    with closing(sqlite3.connect(stocked.path)) as db, db:
        db.execute(f"UPDATE sketches SET {damage}")
    assert len(sketches(stocked, stocked.works())) == 9
    assert stored() == sound


def test_prior_art_counts_long_and_short_works_alike_and_not_the_songs_at_issue(stocked, tmp_path):
    paths = write(tmp_path / "case", SONG_A, SONG_B)
    add_to_library(stocked, paths, workers=0)
    a, b = map(load_song, paths)
    art = find_prior_art(stocked, a, b, compare(a, b).matches[0])
    assert {work.song.title for work in art.works if work.as_close} == {"Old air", "Long hymn"}
    assert art.works[2].song.title == "Half way"
    assert art.sentence() == (
        "2 of 9 works hold a passage as close to A’s as B’s is. Library “test”: 11 works, "
        "less 2 that are songs at issue. Every one was compared."
    )


def test_where_no_work_is_as_close_the_closest_is_still_stated(stocked):
    own = tune(70)
    art = find_prior_art(stocked, own, own, compare(own, own).matches[0])
    chosen_none = replace(art, works=())
    assert art.count == 0
    assert f"The closest scores {art.works[0].match.score:.2f}, and B" in chosen_none.headline()


def test_a_work_printed_with_the_score_of_b_is_as_close():
    b = _Closeness(0.984, range(54), (108, 83, 0.86))
    assert _Closeness(0.978, range(44), (90, 70, 0.8)).reaches(b)
    assert not _Closeness(0.974, range(44), (90, 70, 0.8)).reaches(b)


def test_the_looser_b_is_the_more_works_come_as_close(stocked):
    loose = song_from(bars_of(31, 4) + HOOK[:3] + bars_of(32, 9))
    art = find_prior_art(stocked, SONG_A, loose, compare(SONG_A, loose).candidates[0])
    assert {"Old air", "Long hymn", "Half way"} <= {w.song.title for w in art.works if w.as_close}


def test_originality_adds_up_the_bars_taken_from_several_works(stocked, tmp_path):
    patchwork = song_from(bars_of(1, 16)[:8] + bars_of(60, 16) + bars_of(2, 16)[8:], "Patchwork")
    write(tmp_path / "pieces", tune(61), patchwork)
    (tmp_path / "pieces/broken.mid").write_bytes(b"")
    check = check_originality(stocked, tmp_path / "pieces", sources=1)
    patched, fresh = check.pieces
    assert patched.sources[0].work.title in ("Tune 1", "Tune 2") and patched.similar_count == 2
    assert patched.matched[np.r_[:8, 24:32]].all() and not patched.matched[10:22].any()
    assert fresh.matched_share == 0 and [p.path for p in check.problems] == ["broken.mid"]


def test_the_commands(stocked, tmp_path, capsys):
    def run(*words, status=0):
        assert main([*map(str, words), "--library", str(stocked.path)]) == status
        return "".join(capsys.readouterr())

    (query,) = write(tmp_path / "pieces", SONG_A)
    (tmp_path / "songs/bad.mid").write_bytes(b"")
    assert "9 files unchanged, 1 file skipped" in run("library", "add", tmp_path / "songs")
    best = json.loads(run("search", query, "--bars", "5-12", "--before", 1800, "--json"))[
        "results"
    ][0]
    assert best["path"].endswith("Old air.mid") and best["match"]["label_a"] == "bars 5–12"
    run("library", "edit", best["id"], "--title", "\x1b[2JAir")
    assert "?[2JAir (1790)" in run("search", query)
    assert "must end in .csv" in run("library", "export", "-o", stocked.path, status=1)
    table, picture = tmp_path / "table.csv", tmp_path / "gallery.png"
    assert "1 of 1 piece has" in run("originality", query.parent, "-o", table, "--gallery", picture)
    assert b"Claim.mid" in table.read_bytes() and picture.read_bytes().startswith(b"\x89PNG")
    assert "1 work removed" in run("library", "remove", best["id"])
    assert len(json.loads(run("library", "list", "--json"))["works"]) == 8


def test_a_mistyped_library_is_not_created(tmp_path, capsys):
    (query,) = write(tmp_path, SONG_A)
    assert main(["search", str(query), "--library", str(tmp_path / "typo")]) == 1
    assert "There is no library" in capsys.readouterr().err and not (tmp_path / "typo").exists()
