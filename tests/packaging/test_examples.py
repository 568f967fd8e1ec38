import runpy
from pathlib import Path

from msim_gui import compare, load_song
from msim_gui.files import RESOURCES
from msim_gui.song.examples import examples

BUILD = Path(__file__).parents[2] / "packaging" / "examples" / "build.py"


def test_the_shipped_files_are_what_their_source_builds():
    shipped = {path.name: path.read_bytes() for path in (RESOURCES / "examples").glob("*.mid")}
    assert shipped == runpy.run_path(str(BUILD))["build"]()
    assert {path.name for pair in examples() for path in (pair.a, pair.b)} == set(shipped)


def test_examples_are_whole_accompanied_songs_that_read_cleanly():
    for song in (load_song(path) for pair in examples() for path in (pair.a, pair.b)):
        assert song.bar_count >= 32
        assert len(song.parts) >= 3
        assert not song.warnings


def test_the_examples_show_what_they_say():
    results = [compare(load_song(pair.a), load_song(pair.b)) for pair in examples()]
    assert [result.similar for result in results] == [True, True, True, False]
    assert results[0].mask[7, 19]  # the theme's fourth bar, and the chorus's
