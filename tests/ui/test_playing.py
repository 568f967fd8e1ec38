import wave

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QFileDialog

from msim_gui.song.write_midi import midi_bytes
from msim_gui.sound.clips import PAUSE, Mode
from msim_gui.sound.player import NO_DEVICE, Player
from tests.songs import line, song_of
from tests.sound.listening import between, pitch_class
from tests.ui.driving import click, click_cell, drag_cells, drop, key, settle, wait_until

TUNE = [
    64, 71, 69, 62, 66, 73, 67, 60, 70, 65, 74, 63, 68, 72, 61, 69,
    75, 66, 70, 59, 64, 68, 77, 71, 62, 67, 60, 73, 65, 69, 58, 64,
]  # fmt: skip
BPM = 400
BEAT = 60 / BPM


def filler(seed, bars):
    return np.random.default_rng(seed).integers(55, 80, 4 * bars).tolist()


PITCHES_A = filler(1, 4) + TUNE + filler(2, 8)
PITCHES_B = filler(3, 10) + [pitch + 3 for pitch in TUNE] + filler(4, 2)


@pytest.fixture
def device(tmp_path, monkeypatch):
    """Chooses the mixer's driver. The disk driver writes all that would have been heard."""

    def use(driver):
        Player().close()
        monkeypatch.setenv("SDL_AUDIODRIVER", driver)
        monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "mixer.raw"))

    yield use
    Player().close()


@pytest.fixture
def planted(window, tmp_path):
    """Bars 5 to 12 of A are bars 11 to 18 of B, three semitones higher."""
    for name, pitches in (("a", PITCHES_A), ("b", PITCHES_B)):
        (tmp_path / f"{name}.mid").write_bytes(midi_bytes(song_of(line(pitches), bpm=BPM)))
    drop(window, tmp_path / "a.mid", tmp_path / "b.mid")
    settle(window)
    window.case.select(None)
    return window


def captured(window, tmp_path):
    wait_until(lambda: not window.playback.playing)
    window.playback.player.close()
    samples = np.fromfile(tmp_path / "mixer.raw", "<i2").reshape(-1, 2)
    return samples[samples.any(axis=1).argmax() :]


def pitch_classes(samples, count, start=0.0):
    beats = start + BEAT * np.arange(count)
    return [pitch_class(between(samples, at + 0.25 * BEAT, at + 0.9 * BEAT)) for at in beats]


def in_bars(pitches, bars, shift=0):
    return [(pitch + shift) % 12 for pitch in pitches[4 * bars.start : 4 * bars.stop]]


def test_a_click_on_a_hot_region_sends_its_bars_to_the_mixer(planted, device, tmp_path):
    device("disk")
    assert planted.case.result.mask[7, 13] > 0
    click_cell(planted.workspace.maps.mask_pane, 7, 13)
    selection = planted.case.selection
    assert set(range(5, 11)) <= set(selection.bars_a)
    a, b = in_bars(PITCHES_A, selection.bars_a), in_bars(PITCHES_B, selection.bars_b)
    samples = captured(planted, tmp_path)
    assert pitch_classes(samples, len(a)) == a
    assert pitch_classes(samples, len(b), len(a) * BEAT + PAUSE) == b


def test_together_puts_a_on_the_left_and_b_on_the_right(planted, device, tmp_path):
    planted.case.select(planted.case.analysis.selection_for(range(4, 6), range(10, 12)))
    device("disk")
    click(planted.workspace.transport.buttons[Mode.TOGETHER])
    left, right = captured(planted, tmp_path).T
    assert pitch_classes(left, 8) == in_bars(PITCHES_A, range(4, 6))
    assert pitch_classes(right, 8) == in_bars(PITCHES_B, range(10, 12))


def test_same_key_is_heard_and_stated(planted, device, tmp_path):
    transport = planted.workspace.transport
    planted.case.select(planted.case.analysis.selection_for(range(4, 7), range(10, 13)))
    click(transport.buttons["same_key"])
    device("disk")
    key(planted, "B")
    assert pitch_classes(captured(planted, tmp_path), 12) == in_bars(PITCHES_B, range(10, 13), -3)
    assert "B is transposed down 3 semitones" in transport.statement.text()
    planted.case.undo()
    assert not transport.buttons["same_key"].isChecked()
    assert "unaltered" in transport.statement.text()


def test_the_playhead_runs_through_the_selection_and_loops_until_stopped(planted):
    heard = []
    planted.playback.moved.connect(heard.append)
    click(planted.workspace.transport.buttons["loop"])
    planted.playback.mode = Mode.A
    drag_cells(planted.workspace.maps.mask_pane, (2, 5), (3, 6))
    wait_until(lambda: (np.diff([at[0] for at in heard if at]) < 0).any())
    assert all(8 <= at[0] < 16 for at in heard if at)
    key(planted, "Escape")
    assert (heard[-1], planted.playback.playing) == ({}, False)


def test_a_click_on_the_piano_roll_plays_from_there(planted):
    drag_cells(planted.workspace.maps.mask_pane, (4, 10), (11, 17))
    key(planted, "R")
    settle(planted)
    view = planted.workspace.passage.roll
    click(view, QPointF(float(view.roll.x(16.0)), view.roll.lane(1).center().y()))
    wait_until(lambda: planted.playback.position)
    assert 55.9 < planted.playback.position[1] < 72


def test_new_songs_and_closing_both_silence_it(planted):
    key(planted, "L")
    key(planted, "N")
    assert planted.playback.player.playing
    key(planted, "X")
    settle(planted)
    assert not planted.playback.playing
    key(planted, "N")
    planted.close()
    assert not planted.playback.player.playing


def test_with_no_device_it_says_so_and_the_clip_can_be_saved(
    planted, device, tmp_path, monkeypatch
):
    device("none")
    drag_cells(planted.workspace.maps.mask_pane, (4, 10), (5, 11))
    wait_until(lambda: NO_DEVICE in planted.workspace.transport.statement.text())
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "clip.wav"), ""))
    planted.playback.save_clip()
    settle(planted)
    with wave.open(str(tmp_path / "clip.wav")) as clip:
        samples = np.frombuffer(clip.readframes(clip.getnframes()), "<i2").reshape(-1, 2)
    assert pitch_classes(samples, 8) == in_bars(PITCHES_A, range(4, 6))
