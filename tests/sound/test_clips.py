import io
import wave
from dataclasses import replace

import numpy as np
import pytest

from msim_gui import MsimError
from msim_gui.cli.main import main
from msim_gui.errors import Cancelled
from msim_gui.song.examples import examples
from msim_gui.song.rendition import Passage, arrange
from msim_gui.sound.clips import PAUSE, Mode, make_clip, song_clip, wav_bytes
from tests.songs import line, song_of
from tests.sound.listening import RATE, between, decibels, pitch_class

TUNE = [60, 64, 67, 71]


@pytest.fixture
def arrangement():
    """A slows to half speed halfway. B is a tone higher, in doubled values, a beat late."""
    a = song_of(line(TUNE))
    a = replace(a, clock=np.array([[0, 0], [2, 1.0], [4, 3.0]]))
    b = song_of(line([pitch + 2 for pitch in TUNE], 2.0, start=2), bpm=240)
    pairs = np.column_stack([range(4), range(4)])
    return arrange([Passage(a, range(1)), Passage(b, range(3), "B", 0, 2, 2.0, pairs)])


def heard_at(samples, times):
    return [pitch_class(between(samples, time + 0.05, time + 0.3)) for time in times]


def test_one_after_the_other_each_in_its_own_time(arrangement):
    clip = make_clip(arrangement, Mode.IN_TURN)
    assert heard_at(clip.samples, [0, 0.5, 1, 2]) == [0, 4, 7, 11]
    assert heard_at(clip.samples, 3 + PAUSE + np.array([0.5, 1, 1.5, 2])) == [2, 6, 9, 1]
    assert clip.quarters_at(2.0) == {0: 3.0}
    assert clip.quarters_at(3 + PAUSE / 2) == {}
    assert clip.quarters_at(clip.seconds_at(1, 6.0)) == {1: pytest.approx(6.0)}


def test_together_is_left_and_right_in_step(arrangement):
    clip = make_clip(arrangement, Mode.TOGETHER)
    left, right = clip.samples.T
    onsets = [0.5, 1, 1.5, 2.5]
    assert heard_at(left, onsets) == [0, 4, 7, 11]
    assert heard_at(right, onsets) == [2, 6, 9, 1]
    assert abs(decibels(left) - decibels(right)) < 3
    assert clip.quarters_at(2.5) == {0: pytest.approx(3), 1: pytest.approx(8)}
    assert "B is set to the tempo of A" in clip.statement
    assert "A on the left, B on the right" in clip.statement


def test_empty_bars_are_silence_of_their_length():
    samples = song_clip(song_of(line([60], start=8)), range(1)).samples
    assert samples.shape == (2 * RATE, 2)
    assert not samples.any()


def test_saving_can_be_cancelled():
    def cancel(share, step):
        if share:
            raise Cancelled

    with pytest.raises(Cancelled):
        wav_bytes(song_clip(song_of(line([60] * 40))), cancel)


def test_a_clip_of_many_hours_is_refused():
    with pytest.raises(MsimError, match="too long to save"):
        wav_bytes(song_clip(song_of(line([60] * 400), bpm=1)))


def test_render_saves_the_printed_bars(tmp_path, capsys):
    out = tmp_path / "theme.wav"
    words = ["render", str(examples()[0].a), "--bars", "5-6", "--parts", "melody", "-o", str(out)]
    assert main(words) == 0
    with wave.open(io.BytesIO(out.read_bytes())) as wav:
        assert wav.getparams()[:3] == (2, 2, RATE)
        samples = np.frombuffer(wav.readframes(wav.getnframes()), "<i2").reshape(-1, 2)
    assert heard_at(samples, np.arange(8) * 60 / 112 + 0.15) == [6, 6, 7, 9, 9, 7, 6, 4]
    assert "bars 5–6, 4.3 s" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-o", "out.mp3"], "end the name with .wav"),
        (["-o", "out.wav", "--bars", "90-99"], "90"),
        (["-o", "out.wav", "--speed", "nan"], "speed must be"),
        (["-o", "absent/out.wav", "--bars", "1"], "out.wav"),
    ],
)
def test_render_names_what_is_wrong(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["render", str(examples()[0].a), *words]) == 1
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_saved_clip_carries_its_disclosure(arrangement):
    clip = make_clip(arrangement, Mode.TOGETHER)
    data = wav_bytes(clip)
    assert int.from_bytes(data[4:8], "little") == len(data) - 8
    after_sound = data[44 + 4 * clip.frames :]
    assert after_sound[:4] + after_sound[8:16] == b"LISTINFOICMT"
    assert after_sound[20:].rstrip(b"\0").decode() == clip.statement
