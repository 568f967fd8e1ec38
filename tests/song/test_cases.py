"""Small files of the kinds that bug reports describe, with their right readings."""

import json

import pytest

from msim_gui import MsimError, load_song
from tests.song.files import CASES

EXPECTED = json.loads((CASES / "expected.json").read_text())
REFUSALS = {
    "drums-only.mid": "no pitched notes",
    "web-page.mid": "not a music file.*MIDI, MusicXML, Humdrum kern, ABC and MEI",
    "endless.mid": "limit of 5,000 bars",
}


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - REFUSALS.keys()))
def test_reads_as_expected(name):
    song = load_song(CASES / name)
    found = {
        "pitches": song.notes["pitch"].tolist(),
        "onsets": song.notes["onset"].tolist(),
        "durations": song.notes["duration"].tolist(),
        "barlines": song.barlines.tolist(),
        "last_onset_seconds": song.seconds(song.notes["onset"][-1]),
    }
    expected = {key: value for key, value in EXPECTED[name].items() if key != "why"}
    assert {key: found[key] for key in expected} == expected


@pytest.mark.parametrize(("name", "message"), REFUSALS.items())
def test_is_refused(name, message):
    with pytest.raises(MsimError, match=f"{name}: .*{message}"):
        load_song(CASES / name)


@pytest.mark.parametrize("name", ["pickup.musicxml", "pickup-as-short-bar.mid"])
def test_a_pickup_is_bar_zero(name):
    assert load_song(CASES / name).bars["number"].tolist() == [0, 1, 2]


@pytest.mark.parametrize("name", ["missing-note-off.mid", "last-note-never-ends.mid"])
def test_a_repair_is_declared(name):
    assert "1 note had no ending" in load_song(CASES / name).warnings[0]
