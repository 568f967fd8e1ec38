import mido
import numpy as np
import pytest

from msim_gui import MsimError, load_song
from msim_gui.song.write_midi import midi_bytes
from tests.song.files import PIECE, arrangement, midi, pitches, raw_midi, read, rows


@pytest.mark.parametrize("seed", range(5))
def test_random_notes_written_by_mido_come_back(seed):
    rng = np.random.default_rng(seed)
    tracks = [
        [(p, onset + rng.integers(4) / 4, rng.integers(1, 8) / 4) for onset in range(0, 60, 3)]
        for p in rng.choice(128, 6, replace=False).tolist()
    ]
    song = read(midi(tracks), file_bars=True)
    assert sorted(rows(song)) == sorted(note for track in tracks for note in track)
    assert song.seconds(10.0) == pytest.approx(6)


@pytest.mark.parametrize(
    ("track", "expected"),
    [
        ("00903c40 60903c40 00803c00 60803c00", [(60, 0, 1), (60, 1, 1)]),  # start before ending
        ("00903c40 60903c40 30803c00 60803c00", [(60, 0, 1.5), (60, 1, 1.5)]),  # overlapping
        ("00903c40 00903c40 60803c00", [(60, 0, 1), (60, 0, 1)]),  # doubled, with one ending
        ("00903c40 60b07b00 60903e40 603e00", [(60, 0, 1), (62, 2, 1)]),  # all notes off
        ("00803c00 00903c40 60903e40 603e00", [(60, 0, 0.0625), (62, 1, 1)]),  # no length
        ("00903c40 00ff0100 603c00", [(60, 0, 1)]),  # running status across a meta event
        ("00ff2f00 00903c40 603c00", [(60, 0, 1)]),  # an early end of track
        ("00b06500 006402 000642 00903c40 603c00", [(62, 0, 1)]),  # coarse tuning
    ],
)
def test_notes_end_where_they_should(track, expected):
    assert rows(read(raw_midi(track))) == expected


def test_type_2_tracks_play_in_turn():
    tracks = ("00903c40 603c00", "00903e40 603e00")
    assert rows(read(raw_midi(*tracks, file_type=2))) == [(60, 0, 1), (62, 1, 1)]


def test_a_file_timed_in_frames_keeps_its_seconds():
    song = read(raw_midi("8768903c40 87683c00", division=0xE728))  # 1,000 ticks a second
    assert song.seconds(song.notes["onset"][0]) == pytest.approx(1)


def test_a_wrong_track_length_loses_no_notes():
    data = bytearray(raw_midi("00903c40 603c00 003e40 603e00", "00914040 604000"))
    for length in (3, 200):
        data[21] = length
        assert pitches(read(bytes(data))) == [60, 64, 62]


def test_a_cut_off_file_is_read_as_far_as_it_goes():
    song = read(raw_midi("00903c40 603c00 003e40 603e00 004040 604000")[:-9])
    assert pitches(song) == [60, 62]
    assert "cut off" in song.warnings[0]


def test_zero_tempo_metre_and_division():
    song = read(raw_midi("00ff5103000000 00ff580400021808 00903c40 603c00"))
    assert (song.seconds(1.0), song.barlines.tolist(), len(song.warnings)) == (0.5, [0, 4], 2)
    with pytest.raises(MsimError, match="no length for a beat"):
        read(raw_midi("00903c40 603c00", division=0))


def test_written_midi_reads_back(tmp_path):
    for song in (read(PIECE["abc"]), read(midi(arrangement(3), metre=(3, 4)))):
        path = tmp_path / "out.mid"
        path.write_bytes(midi_bytes(song))
        again = load_song(path)
        assert rows(again) == rows(song)
        assert again.barlines.tolist() == song.barlines.tolist()
        assert again.bars["number"][0] == song.bars["number"][0]
        assert mido.MidiFile(path).length == pytest.approx(song.seconds(song.barlines[-1]), 1e-4)
