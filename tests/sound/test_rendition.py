import numpy as np
import pytest

from msim_gui import MsimError
from msim_gui.song.rendition import Passage, Rendition, arrange
from tests.songs import line, song_of

TUNE = [60, 62, 64, 65, 67, 69, 71, 72]
PAIRS = np.column_stack([range(8), range(8)])


def pair(transposition=3, ratio=2.0, start=2.0):
    """B has the tune higher and in longer notes, off the barline, with its last note changed."""
    tune = [pitch + transposition for pitch in [*TUNE[:-1], 74]]
    a, b = song_of(line(TUNE, start=4), bpm=120), song_of(line(tune, ratio, start), bpm=90)
    bars = range(b.bar_count)
    return [Passage(a, range(1, 3)), Passage(b, bars, "B", 0, transposition, ratio, PAIRS)]


@pytest.mark.parametrize("ratio", [0.5, 1.0, 2.0])
@pytest.mark.parametrize("start", [0.0, 0.5, 3.0])
def test_aligned_notes_coincide(ratio, start):
    a, b = arrange(pair(ratio=ratio, start=start)).excerpts
    assert a.notes["onset"] == pytest.approx(b.notes["onset"])
    assert a.notes["duration"] == pytest.approx(b.notes["duration"])
    assert (a.start, b.start) == (start / ratio, 0)
    assert b.quarters(b.notes["onset"]) == pytest.approx(b.song.notes["onset"][b.indices])


def test_nothing_changes_unless_asked():
    arrangement = arrange(pair())
    b = arrangement.excerpts[1]
    assert b.heard.notes.tolist() == b.song.notes.tolist()
    assert b.heard.seconds(3.0) == pytest.approx(2.0)
    assert arrangement.statement() == "Key, tempo and instruments are unaltered."


def test_each_switch_acts_and_is_disclosed():
    switches = Rendition(True, True, True, speed=0.5, shared_only=True)
    arrangement = arrange(pair(), switches)
    a, b = (excerpt.heard for excerpt in arrangement.excerpts)
    assert a.notes["pitch"].tolist() == b.notes["pitch"].tolist() == TUNE[:-1]
    for song in (a, b):
        assert np.diff(song.seconds(song.notes["onset"])) == pytest.approx(1.0)
    seen = (
        "B is transposed down 3 semitones to match A. "
        "B is set to the tempo of A with its note values halved (267% of its own speed). "
        "Every part is given to one piano sound, evenly, without drums."
    )
    assert arrangement.statement(heard=False) == seen
    assert arrangement.statement() == (
        f"{seen} Only the shared notes are played. Played at 50% of the speed."
    )
    assert len(arrangement.excerpts[1].notes) == 8  # what is shown keeps the differences


def test_a_band_changes_key_but_not_octave():
    alone = pair(transposition=14, ratio=1.0)
    assert arrange(alone, Rendition(same_key=True)).excerpts[1].shift == -14
    band = song_of(line([pitch + 14 for pitch in TUNE]) + line([38], 8.0, part=1))
    passages = [alone[0], Passage(band, range(2), "B", 0, 14)]
    assert arrange(passages, Rendition(same_key=True)).excerpts[1].shift == -2
    solo = arrange(passages, Rendition(solo=True))
    assert set(solo.excerpts[1].heard.notes["part"]) == {0}
    assert solo.statement() == "Only the matched parts are played."


def test_a_third_passage_lines_up_with_the_first():
    earlier = song_of(line([pitch - 5 for pitch in TUNE], 0.5, start=1.5))
    third = Passage(earlier, range(2), "the earlier work", 0, -5, 0.5, PAIRS)
    arrangement = arrange([*pair(), third], Rendition(same_key=True))
    a, b, c = (excerpt.notes for excerpt in arrangement.excerpts)
    assert a["onset"] == pytest.approx(b["onset"])
    assert a[["pitch", "onset"]].tolist() == c[["pitch", "onset"]].tolist()
    assert "The earlier work is transposed up 5 semitones" in arrangement.statement()


def test_notes_are_cut_at_the_outer_barlines():
    song = song_of([(48, 0, 12, 0), (60, 3, 1, 0), (62, 7, 3, 0), (64, 8, 1, 0)])
    [excerpt] = arrange([Passage(song, range(1, 2))]).excerpts
    assert excerpt.notes[["pitch", "onset", "duration"]].tolist() == [(48, 0, 4), (62, 3, 1)]
    assert excerpt.indices.tolist() == [0, 2]


def test_an_impossible_speed_is_refused():
    with pytest.raises(MsimError, match="speed must be"):
        Rendition(speed=0)
