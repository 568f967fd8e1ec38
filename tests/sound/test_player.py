"""SDL's disk driver writes what the mixer would have sent to a loudspeaker."""

import subprocess
import sys
import time

import numpy as np
import pytest

from msim_gui.sound import player as player_module
from msim_gui.sound.clips import song_clip
from msim_gui.sound.player import NO_DEVICE, Player
from tests.songs import line, song_of
from tests.sound.listening import RATE, between, decibels, pitch_class


@pytest.fixture
def player(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "mixer.raw"))
    player = Player()
    player.close()  # the device may be open from an earlier test
    yield player
    player.close()


@pytest.fixture
def output(player, tmp_path):
    """Everything played, from its first sound."""

    def read():
        player.close()
        samples = np.fromfile(tmp_path / "mixer.raw", "<i2").reshape(-1, 2)
        return samples[samples.any(axis=1).argmax() :]

    return read


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def arpeggio():
    """One second: C, E, G and B."""
    return song_clip(song_of(line([60, 64, 67, 71]), bpm=240))


def notes_of(samples, count):
    return [pitch_class(between(samples, i / 4 + 0.02, i / 4 + 0.22)) for i in range(count)]


def test_the_mixer_gets_the_clip_whole_across_its_segments(player, output, monkeypatch):
    monkeypatch.setattr(player_module, "_SEGMENT", RATE // 2)
    clip = arpeggio()
    player.play(clip)
    wait_until(lambda: not player.playing)
    expected = clip.samples[clip.samples.any(axis=1).argmax() :]
    assert np.abs(output()[: len(expected)] - expected.astype(int)).max() <= 8
    assert player.position is None


def test_starting_from_a_note(player, output):
    clip = arpeggio()
    player.play(clip, clip.seconds_at(0, 2.0))
    assert player.position >= 0.5
    wait_until(lambda: not player.playing)
    assert notes_of(output(), 2) == [7, 11]


def test_a_loop_keeps_time_and_ends_when_switched_off(player, output):
    player.loop = True
    player.play(arpeggio())
    wait_until(lambda: player.position > 0.5)
    wait_until(lambda: player.position < 0.5)
    player.loop = False
    wait_until(lambda: not player.playing)
    assert notes_of(output(), 8) == [0, 4, 7, 11] * 2


def test_stopping_leaves_silence(player, output, tmp_path):
    player.loop = True
    player.play(song_clip(song_of(line([60] * 400))))
    wait_until(lambda: player.position > 0.2)
    player.stop()
    assert not player.playing
    capture = tmp_path / "mixer.raw"
    later = capture.stat().st_size + 4 * RATE
    wait_until(lambda: capture.stat().st_size > later)
    assert not output()[-RATE // 4 :].any()


def test_the_last_of_many_clicks_wins(player, output):
    for _ in range(30):
        player.play(song_clip(song_of(line([61] * 400))))
        time.sleep(0.003)
    player.play(arpeggio())
    wait_until(lambda: not player.playing)
    samples = output()
    ending = samples[: np.flatnonzero(np.abs(samples).max(axis=1) > 2000)[-1]]
    assert pitch_class(ending[-RATE // 10 :].astype(float)) == 11


def test_volume(player, output):
    clip = arpeggio()
    player.volume = 0.25
    player.play(clip)
    wait_until(lambda: not player.playing)
    change = decibels(output()[:RATE]) - decibels(clip.samples[:RATE])
    assert change == pytest.approx(-12, abs=0.5)


def test_without_a_device_it_says_so_and_recovers(player, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "absent")
    player.play(arpeggio())
    wait_until(lambda: not player.playing)
    assert player.problem == NO_DEVICE
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    assert player.open()


def test_a_script_may_end_while_it_plays():
    script = (
        "import time, msim_gui as m\n"
        "player = m.Player()\n"
        "player.play(m.song_clip(m.load_song(m.examples()[0].a)))\n"
        "while not player.sounding: time.sleep(0.01)\n"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
