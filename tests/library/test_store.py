import dataclasses
import pickle
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from msim_gui import load_song
from msim_gui.errors import LibraryError
from msim_gui.library.metadata import import_metadata, metadata_table
from msim_gui.library.packing import pack_song, unpack_song
from msim_gui.library.store import Library
from msim_gui.song.examples import examples
from msim_gui.song.model import ChordSymbol
from tests.library.tunes import library_of, titles, tune, write


@pytest.fixture
def library(tmp_path):
    return library_of(tmp_path, tune(1), tune(2))


def tamper(library, statement, *values):
    with closing(sqlite3.connect(library.path)) as db, db:
        db.execute(statement, values)


def test_a_packed_song_keeps_every_field():
    chords = (ChordSymbol(1.5, "D7", 2, (2, 6, 9, 0)),)
    song = dataclasses.replace(
        load_song(examples()[0].b), chords=chords, year=1900, warnings=("w",)
    )
    again = unpack_song(pack_song(song), song.source)
    for field in dataclasses.fields(song):
        was, now = getattr(song, field.name), getattr(again, field.name)
        assert np.array_equal(was, now) if isinstance(was, np.ndarray) else was == now, field.name


def test_a_version_1_library_opens_whole(tmp_path):
    path = tmp_path / "old.msimlib"
    path.write_bytes((Path(__file__).parent / "version-1.msimlib").read_bytes())
    library = Library(path)
    (work,) = library.works()
    assert (library.name, work.credit) == ("Old library", "Tune 1 (Anon., 1850)")
    assert np.array_equal(library.song(work).notes["pitch"], tune(1).notes["pitch"])


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("CREATE TRIGGER t AFTER UPDATE ON works BEGIN DELETE FROM songs; END", "altered"),
        ("CREATE VIEW v AS SELECT 1", "altered"),
        ("DROP TABLE songs", "altered"),
        ("PRAGMA user_version = 2", "newer msim"),
        ("PRAGMA application_id = 7", "not an msim library"),
    ],
)
def test_a_foreign_or_altered_database_is_refused_untouched(library, statement, message):
    tamper(library, statement)
    before = library.path.read_bytes()
    with pytest.raises(LibraryError, match=message):
        Library(library.path)
    assert library.path.read_bytes() == before


def test_a_song_given_as_the_library_is_left_alone(tmp_path):
    (path,) = write(tmp_path, tune(1))
    before = path.read_bytes()
    with pytest.raises(LibraryError, match="not an msim library"):
        Library(path)
    assert path.read_bytes() == before


def test_a_pickle_in_place_of_a_song_is_not_run(library, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    tamper(library, "UPDATE songs SET data = ?", pickle.dumps(Trap()))
    with pytest.raises(LibraryError, match="“Tune 1” is damaged"):
        library.song(library.works()[0])
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("column", "value"), [("pitch", 400), ("part", 9), ("onset", np.nan)])
def test_impossible_notes_are_refused(column, value):
    notes = tune(1).notes.copy()
    notes[column][3] = value
    with pytest.raises(ValueError, match="impossible"):
        unpack_song(pack_song(dataclasses.replace(tune(1), notes=notes)))


def test_damage_anywhere_gives_a_plain_error_or_the_works(library):
    sound, rng, refused = library.path.read_bytes(), np.random.default_rng(0), 0
    filled = np.flatnonzero(np.frombuffer(sound, np.uint8))
    for _ in range(150):
        data = bytearray(sound)
        for place in rng.choice(filled, 3):
            data[place] = rng.integers(256)
        library.path.write_bytes(data)
        try:
            opened = Library(library.path)
            assert opened.name and opened.problems() is not None
            assert all(opened.song(work).bar_count for work in opened.works())
        except LibraryError:
            refused += 1
    assert refused > 50


def test_edits_are_checked_and_reach_the_song(library):
    work = library.works()[0]
    library.edit(work, title="'); DROP TABLE works; --", year="1903")
    with pytest.raises(LibraryError, match="“soon” is not a year"):
        library.edit(work, composer="Lost", year="soon")
    song = library.song(library.works()[0])
    assert (song.title, song.composer, song.year) == ("'); DROP TABLE works; --", "", 1903)


def test_a_removed_song_leaves_no_trace(library):
    work = library.works()[0]
    data = library.song(work).source.data
    library.remove([work])
    assert titles(library) == ["Tune 2"] and data[-200:] not in library.path.read_bytes()


@pytest.mark.parametrize(
    "cell", ["songs/Tune 1.mid", "songs\\Tune 1.mid", "tune 1.MID", "Tune 1", "./songs/Tune 1.mid"]
)
def test_a_table_names_files_as_people_do(library, tmp_path, cell):
    table = tmp_path / "details.csv"
    table.write_text(f"Year;File;Composer\r\n1875;{cell};Dvořák\r\n", encoding="utf-16")
    assert import_metadata(library, table).problems == ()
    assert [work.credit for work in library.works()] == ["Tune 1 (Dvořák, 1875)", "Tune 2"]


def test_doubtful_rows_are_reported_and_change_nothing(library, tmp_path):
    from msim_gui.library.adding import add_to_library

    (other,) = write(tmp_path / "other", tune(3))
    add_to_library(library, other.rename(other.with_name("Tune 1.mid")), workers=0)
    table = tmp_path / "details.csv"
    rows = ["Tune 1.mid,1800", "gone.mid,1800", "Tune 2.mid,c. 1800", "Tune 2,1700", "Tune 2,1701"]
    table.write_text("\n".join(["file,year", *rows]))
    problems = import_metadata(library, table).problems
    causes = ["Line 2: 2 files", "Line 3: The library has no", "not a year", "another year"]
    assert all(cause in problem for cause, problem in zip(causes, problems, strict=True))
    assert [work.year for work in library.works()] == [None, 1700, None]


def test_an_exported_table_is_safe_and_reads_back(library, tmp_path):
    library.edit(library.works()[0], title="=1+1", year=1850)
    table, before = tmp_path / "out.csv", library.works()
    table.write_bytes(metadata_table(library))
    assert b",'=1+1," in table.read_bytes()
    library.edit(before[0], title="Other", year=None)
    import_metadata(library, table)
    assert library.works() == before
