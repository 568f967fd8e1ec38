import os
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import numpy as np
import pytest

from msim_gui import load_song
from msim_gui.errors import Cancelled, LibraryError
from msim_gui.library import adding, database, workers
from msim_gui.library.adding import add_to_library
from msim_gui.library.starter import COLLECTIONS, add_starter
from msim_gui.library.store import Library
from msim_gui.song.write_midi import midi_bytes
from tests.library.tunes import library_of, titles, tune, write

TWO_TUNES = (
    "X:1\nT:First\nM:4/4\nL:1/4\nK:C\nCDEF|GABc|\n\nX:2\nT:Second\nM:4/4\nL:1/4\nK:G\nGBdB|AFD2|\n"
)


def add(library, *paths, **options):
    return add_to_library(library, paths, workers=0, **options)


def test_notes_outlive_their_file(tmp_path):
    library = library_of(tmp_path, tune(1))
    (work,) = library.works()
    original = load_song(work.path)
    os.remove(work.path)  # noqa: PTH107
    stored = Library(library.path).song(work)
    assert np.array_equal(stored.notes, original.notes)
    assert stored.source.data == original.source.data


def test_only_changed_files_are_read_again(tmp_path, monkeypatch):
    library = library_of(tmp_path, tune(1), tune(2), tune(3))
    read, real = [], workers.read_file
    monkeypatch.setattr(workers, "read_file", lambda n, data: read.append(n) or real(n, data))
    library.edit(library.works()[1], year=1901)
    (tmp_path / "songs/Tune 2.mid").write_bytes(midi_bytes(tune(2, count=20)))
    os.utime(tmp_path / "songs/Tune 3.mid", (1, 1))
    added = add(library, tmp_path / "songs")
    assert read == ["Tune 2.mid"]
    assert (added.works, added.updated, added.unchanged) == (0, 1, 2)
    assert [(w.bar_count, w.year) for w in library.works() if w.title == "Tune 2"] == [(20, 1901)]


def test_a_copy_is_a_duplicate_and_a_move_is_followed(tmp_path):
    first, second = write(tmp_path / "a", tune(1), tune(2))
    copy = tmp_path / "a/copy.mid"
    copy.write_bytes(first.read_bytes())
    library = Library(tmp_path / "library")
    assert add(library, tmp_path / "a").duplicates == [(str(copy), str(first))]
    moved = second.rename(tmp_path / "moved.mid")
    added = add(library, moved)
    assert (added.works, added.moved, added.duplicates) == (0, 1, [])
    assert [work.path for work in library.works()] == [str(first), str(moved)]


def test_files_that_trade_names_keep_both_works(tmp_path):
    library = library_of(tmp_path, tune(1), tune(2, count=20))
    one, two = sorted((tmp_path / "songs").iterdir())
    data = one.read_bytes(), two.read_bytes()
    one.write_bytes(data[1])
    two.write_bytes(data[0])
    add(library, tmp_path / "songs")
    assert {w.path: w.bar_count for w in library.works()} == {str(one): 20, str(two): 16}


def test_a_bad_file_is_listed_and_stops_nothing(tmp_path):
    write(tmp_path / "songs", tune(1))
    (tmp_path / "songs/a page.mid").write_text("<html>Not found</html>")
    library = Library(tmp_path / "library")
    for _ in range(2):
        (problem,) = add(library, tmp_path / "songs").problems
        assert problem.path.endswith("a page.mid") and "web page" in problem.reason
    assert library.problems() == [problem] and titles(library) == ["Tune 1"]


def test_a_file_that_breaks_keeps_its_work(tmp_path):
    library = library_of(tmp_path, tune(1))
    (tmp_path / "songs/Tune 1.mid").write_bytes(b"")
    assert "empty" in add(library, tmp_path / "songs").problems[0].reason
    assert library.song(library.works()[0]).bar_count == 16


def test_each_tune_is_a_work_and_edits_follow_their_tune(tmp_path):
    book, library = tmp_path / "book.abc", Library(tmp_path / "library")
    book.write_text(TWO_TUNES)
    add(library, book)
    library.edit(library.works()[1], year=1800)
    book.write_text("X:9\nT:New\nM:4/4\nL:1/4\nK:C\nEGcG|E4|\n\n" + TWO_TUNES)
    add(library, book)
    found = [(work.tune, work.title, work.year) for work in library.works()]
    assert found == [(0, "New", None), (1, "First", None), (2, "Second", 1800)]
    assert library.song(library.works()[2]).notes["pitch"][0] == 67
    library.remove(library.works()[:1])
    assert add(library, book).works == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_text(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9 ?#%.mid")
    path.write_bytes(midi_bytes(tune(1)))
    library = Library(tmp_path / "a ?#%20.msimlib")
    assert add(library, path).works == 1
    assert library.works()[0].path == str(path) and add(library, path).unchanged == 1


def test_cancel_keeps_what_was_read_and_adding_again_resumes(tmp_path):
    write(tmp_path / "songs", *map(tune, range(8)))
    library = Library(tmp_path / "library")

    def cancel_half_way(share, step):
        if share >= 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        add(library, tmp_path / "songs", progress=cancel_half_way)
    assert len(library) == 4
    added = add(library, tmp_path / "songs")
    assert (added.works, added.unchanged) == (4, 4)


def test_a_full_disk_loses_nothing(tmp_path, monkeypatch):
    library = library_of(tmp_path, tune(1))
    write(tmp_path / "more", tune(2, count=400))
    connect = database._connect

    @contextmanager
    def no_room(*arguments):
        with connect(*arguments) as db:
            db.execute("PRAGMA max_page_count = 1")  # SQLite raises it to the present size
            yield db

    with monkeypatch.context() as patch, pytest.raises(LibraryError, match="disk is full"):
        patch.setattr(database, "_connect", no_room)
        add(library, tmp_path / "more")
    assert titles(library) == ["Tune 1"]
    assert add(library, tmp_path / "more").works == 1


def test_a_process_killed_in_mid_write_loses_nothing(tmp_path):
    library = library_of(tmp_path, tune(1))
    script = (
        "import sys, msim_gui\n"
        "with msim_gui.Library(sys.argv[1]).transaction(write=True) as db:\n"
        "    db.execute('PRAGMA cache_size = 1')\n"
        "    db.execute('DELETE FROM works')\n"
        "    db.execute('UPDATE songs SET data = zeroblob(500000)')\n"
        "    print(flush=True)\n"
        "    input()\n"
    )
    size, pipe = library.path.stat().st_size, subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-c", script, library.path], stdin=pipe, stdout=pipe
    ) as run:
        run.stdout.readline()
        run.kill()
    assert library.path.stat().st_size > size  # the half-done write had reached the file
    again = Library(library.path)
    assert again.song(again.works()[0]).bar_count == 16


def test_two_adds_and_a_reader_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(adding, "COMMIT_SECONDS", 0)
    write(tmp_path / "songs", *map(tune, range(12)))
    path = tmp_path / "library"
    with ThreadPoolExecutor() as threads:
        adds = [threads.submit(lambda: add(Library(path), tmp_path / "songs")) for _ in range(2)]
        while not all(job.done() for job in adds):
            library = Library(path)
            assert all(library.song(work).bar_count == 16 for work in library.works()[-1:])
            time.sleep(0.01)
    assert sum(job.result().works for job in adds) == len(Library(path)) == 12
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_workers_run_neither_the_users_script_nor_code_in_the_working_folder(tmp_path):
    write(tmp_path / "songs", tune(1), tune(2))
    (tmp_path / "songs/numpy.py").write_text("raise SystemExit")
    (tmp_path / "script.py").write_text(
        "from msim_gui import Library, add_to_library\n"
        "open('../runs', 'a').write('x')\n"
        "print(add_to_library(Library('../library'), '.', workers=2).sentence())\n"
    )
    command = [sys.executable, tmp_path / "script.py"]
    done = subprocess.run(command, cwd=tmp_path / "songs", capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("2 works added.\n", "")
    assert (tmp_path / "runs").read_text() == "x"


def test_a_worker_that_dies_fails_one_file_and_is_replaced():
    data = midi_bytes(tune(1))
    with closing(workers.Readers(1)) as readers:
        assert readers.submit("a.mid", data).result().pieces
        readers._started[0].kill()
        lost = readers.submit("a.mid", data).result()
        assert "stopped" in lost.problem and not lost.lasting
        assert readers.submit("a.mid", data).result().pieces


def test_the_starter_leaves_out_restricted_collections(tmp_path, monkeypatch):
    assert all(collection.files() for collection in COLLECTIONS)
    monkeypatch.setattr("msim_gui.library.starter.add_files", lambda _, files, **__: files)
    files = add_starter(Library(tmp_path / "library"))
    folders = {path.parent.name for path in files}
    assert "oneills1850" in folders and not folders & {"essenFolksong", "palestrina", "monteverdi"}
    assert not any(path.suffix == ".krn" and path.parent.name == "bach" for path in files)


def test_a_starter_collection_is_named_and_dated(tmp_path):
    library = Library(tmp_path / "library")
    assert add_starter(library, ["bach-kern"], workers=0).works == 3
    assert all("Bach" in w.collection and w.year <= 1750 for w in library.works())
