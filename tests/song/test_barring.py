import numpy as np
import pytest

from msim_gui import MsimError
from msim_gui.song.model import Barring
from tests.song.files import PIECE, arrangement, midi, moved, read

BEAT = 0.6  # seconds, at the files' 100 a minute


def downbeat_times(song):
    return song.seconds(song.barlines[:-1])


@pytest.mark.parametrize(("beats", "metre"), [(4, (4, 4)), (4, (2, 4)), (3, (3, 4))])
def test_barlines_that_fit_are_kept(beats, metre):
    song = read(midi(arrangement(beats), metre=metre))
    assert (song.barring, song.warnings) == (Barring.FILE, ())


def test_loose_playing_to_a_click_keeps_its_barlines():
    rng = np.random.default_rng(1)
    loose = [[(p, 4 + on + rng.normal(0, 0.03), d * 0.8) for p, on, d in t] for t in arrangement()]
    assert read(midi(loose)).barring is Barring.FILE


@pytest.mark.parametrize(
    ("beats", "later", "stretch", "metre"),
    [
        (4, 0.37, 1, (4, 4)),
        (4, 1, 1, (4, 4)),
        (4, 2.5, 1, (4, 4)),
        (4, 3.97, 1, (4, 4)),
        (4, 0, 1, (1, 4)),
        (3, 0, 1, (4, 4)),
        (4, 0.2, 1.137, (4, 4)),
        (3, 1.3, 0.91, (4, 4)),
    ],
)
def test_bars_are_found_whatever_is_wrong_with_the_files(beats, later, stretch, metre):
    data = midi(moved(arrangement(beats), later, stretch), metre=metre)
    song, own = read(data), read(data, file_bars=True)
    assert (song.barring, own.barring) == (Barring.INFERRED, Barring.FILE)
    assert "inferred" in song.warnings[0]
    expected = (later + np.arange(48) * beats * stretch) * BEAT
    assert downbeat_times(song)[:48] == pytest.approx(expected, abs=0.01)
    halves = song.notes["onset"] * 2
    assert halves == pytest.approx(np.round(halves), abs=0.02)
    assert song.seconds(song.notes["onset"]) == pytest.approx(
        own.seconds(own.notes["onset"]), abs=1e-5
    )


def test_inference_ignores_key_track_order_and_scope():
    tracks = moved(arrangement(seed=3), 1.61)
    song = read(midi(tracks))
    for other in (
        read(midi(moved(tracks, up=5))),
        read(midi(tracks[::-1])),
        read(midi(tracks), parts=(0,)),
    ):
        assert other.barlines.tolist() == song.barlines.tolist()
        assert other.clock == pytest.approx(song.clock)


def test_a_short_tune_keeps_its_barlines():
    assert read(midi(moved(arrangement(bars=12)[:1], 1))).barring is Barring.FILE


def test_free_timing_gets_a_time_grid():
    rng = np.random.default_rng(0)
    onsets = np.cumsum(rng.uniform(0.15, 0.9, 400))
    song = read(midi([[(rng.integers(50, 80), onset, 0.1) for onset in onsets]]))
    assert song.barring is Barring.TIME_GRID
    assert "time grid" in song.warnings[0]
    assert np.diff(song.seconds(song.barlines)) == pytest.approx(2)
    assert song.seconds(song.notes["onset"]) == pytest.approx(onsets * BEAT, abs=0.001)


def test_the_user_sets_metre_and_downbeat():
    song = read(midi(arrangement()), metre=(3, 4), first_downbeat=2 * BEAT + 0.004)
    assert song.barring is Barring.MANUAL
    assert song.barlines[:4].tolist() == [0, 2, 5, 8]
    assert song.bars["number"][:3].tolist() == [0, 1, 2]
    assert song.seconds(2.0) == pytest.approx(2 * BEAT)


def test_a_metre_alone_keeps_the_pickup():
    assert read(PIECE["abc"], metre=(6, 4)).barlines.tolist() == [0, 1, 7, 13, 19]


@pytest.mark.parametrize(
    "choices",
    [
        {"metre": (0, 4)},
        {"metre": (3, 5)},
        {"first_downbeat": 999},
        {"first_downbeat": float("nan")},
    ],
)
def test_impossible_bars_are_refused(choices):
    with pytest.raises(MsimError, match=r"not a metre|must lie between"):
        read(PIECE["abc"], **choices)


def test_an_inferred_bar_of_another_length_is_named():
    verse = arrangement(bars=24)
    link = [[note for note in notes if note[1] < 2] for notes in arrangement(bars=1)]
    link[2] = [(43, 0, 2)]
    tracks = [a + b + c for a, b, c in zip(verse, moved(link, 96), moved(verse, 98), strict=True)]
    song = read(midi(moved(tracks, 0.3)))
    (odd,) = song.bars[song.bars["beats"] != 4]
    assert odd["number"] in (24, 25)
    assert f"another metre in bar {odd['number']})" in song.warnings[0]
