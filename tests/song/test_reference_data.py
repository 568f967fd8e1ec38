"""The conformance files, and the sets whose barlines are known to be right."""

import re
import tarfile
from collections import Counter

import pytest

from msim_gui import MsimError, load_song
from msim_gui.song.load import find_songs
from msim_gui.song.model import Barring
from tests.song.files import pitches, read


@pytest.fixture(scope="module")
def conformance(shared):
    with tarfile.open(shared / "data/format-tests.tar.xz") as archive:
        files = [member for member in archive if member.isfile()]
        return {m.name.rpartition("/")[2]: archive.extractfile(m).read() for m in files}


def test_midi_files_that_promise_a_scale_play_one(conformance):
    scales = [
        name
        for name, data in conformance.items()
        if b"must hear a C-Major scale" in data and "velocity" not in name
    ]
    assert len(scales) > 20
    for name in scales:
        assert pitches(read(conformance[name], name)) == [60, 62, 64, 65, 67, 69, 71, 72], name


def test_only_files_without_pitches_or_with_broken_xml_are_refused(conformance):
    refused = set()
    for name, data in conformance.items():
        try:
            read(data, name)
        except MsimError as error:
            if "no pitched notes" not in str(error) or b"<pitch>" in data:
                refused.add(name)
    broken = {"test-empty-file.mid", "test-not-a-midi-file.mid", "32ad-Notations5.musicxml"}
    assert refused == broken | {"LICENSE", "LICENSE.md"}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("prefix", ["03a", "23a", "23d", "33d", "42a", "43d", "46e", "72b", "72c"])
def test_musicxml_agrees_with_music21s_importer(conformance, prefix):
    from music21 import converter

    name = min(name for name in conformance if name.startswith(prefix))
    score = converter.parseData(conformance[name], format="musicxml").toSoundingPitch().stripTies()
    notes = score.flatten().notes
    expected = Counter((p.midi, round(float(n.offset), 3)) for n in notes for p in n.pitches)
    found = read(conformance[name]).notes[["pitch", "onset"]].tolist()
    assert Counter((pitch, round(onset, 3)) for pitch, onset in found) == expected


@pytest.mark.parametrize(
    "folder", ["saner-chen/training", "saner-chen/independent", "tune-families"]
)
def test_right_barlines_are_kept(shared, folder):
    paths = find_songs([shared / "data" / folder])
    assert {load_song(path).barring for path in paths} == {Barring.FILE}


@pytest.mark.parametrize(
    ("prefix", "played"),
    [
        ("45a", [1, 1, 1, 1, 1, 2]),
        ("45b", [1, 2, 1, 3, 4]),
        # The file means its unopened repeat to nest. Scores mean it to follow the one before.
        ("45c", [1, *[2, 3] * 5, *[4, 5, 6, 7] * 3, 8]),
        ("45d", [1, 2, 1, 3, 4, 5, 1, 6, 7, 8, 9, 1, 10, 1, 11, 12]),
        ("45e", [1, 2, 1, 3, 4, 5, 5, 6, 7, 6, 8, 9, 8, 9, 10]),
    ],
)
def test_repeats_are_played_as_the_files_describe(conformance, prefix, played):
    """Most hold only rests, so each rest becomes a note."""
    data = conformance[min(name for name in conformance if name.startswith(prefix))]
    data = re.sub(rb"<rest[^>]*/>", b"<pitch><step>C</step><octave>4</octave></pitch>", data)
    assert read(data).bars["number"].tolist() == played
