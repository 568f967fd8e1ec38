from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from msim_gui import load_song
from msim_gui.song.examples import examples
from msim_gui.song.model import NOTE, Part, Role
from msim_gui.sound.clips import song_clip
from msim_gui.sound.mix import MOST_VOICES
from tests.songs import line, song_of
from tests.sound.listening import RATE, between, cents_off, decibels, pitch_class, spectrum


def played(rows, program=0):
    song = song_of(rows)
    parts = tuple(replace(part, program=program) for part in song.parts)
    return song_clip(replace(song, parts=parts)).samples


@pytest.mark.parametrize("program", [0, 4, 11, 22, 24, 33, 40, 48, 56, 65, 71, 73, 78, 80])
def test_instruments_are_in_tune(program):
    pitches = [55, 64, 72, 81]
    samples = played(line(pitches, 4.0), program)
    for index, pitch in enumerate(pitches):
        note = between(samples, 2 * index + 0.3, 2 * index + 1.3)
        assert abs(cents_off(note, pitch)) < 20
        assert pitch_class(note) in (pitch % 12, (pitch + 7) % 12)


def test_every_pitched_program_sounds_on_every_key():
    keys = range(21, 109)
    for program in range(112):
        song = song_of(line(keys, 0.25))
        song = replace(song, parts=(replace(song.parts[0], program=program),))
        assert len(np.unique(song_clip(song).mix.voices["start"])) == len(keys), program


def test_instruments_differ_as_real_ones_do():
    def fade(program):
        samples = played(line([60], 4.0), program)
        return decibels(between(samples, 0.1, 0.3)) - decibels(between(samples, 1.7, 1.9))

    assert fade(0) > 10  # a piano dies away
    assert abs(fade(19)) < 5  # an organ holds


def test_drums_are_heard():
    song = song_of(line([60], 0.1, start=7))
    hits = np.array([(36, 0, 0.01, 100, 1), (42, 2, 0.01, 100, 1)], NOTE)
    song = replace(song, drums=hits, parts=(*song.parts, Part("Drums", 0, Role.DRUMS)))
    samples = song_clip(song).samples

    def centre(start):
        pitches, power = spectrum(between(samples, start, start + 0.1))
        return np.average(pitches, weights=power)

    assert centre(0) < 50 < 100 < centre(1)  # a bass drum, then a hi-hat


def test_the_last_note_dies_away_after_the_barline():
    samples = played(line([60], 4.0), program=48)
    assert decibels(between(samples, 2.0, 2.1)) > -40
    assert np.abs(samples[-100:]).max() < 30


def test_soft_and_loud_songs_come_out_alike_and_unclipped():
    soft = song_of(line([60, 62, 64, 65]))
    soft = replace(soft, notes=np.array([(*n[:3], 15, 0) for n in soft.notes.tolist()], NOTE))
    cluster = song_of([(pitch, onset, 1, 0) for pitch in range(30, 100) for onset in range(4)])
    band = load_song(examples()[0].b)
    for clip in (song_clip(soft), song_clip(cluster), song_clip(band, range(16, 20))):
        samples = clip.samples
        assert -26 < decibels(between(samples, 0, clip.duration)) < -12
        assert np.abs(samples.astype(int)).max() < 32_000


def test_a_louder_note_stays_louder():
    notes = np.array([(60, 0, 1, 40, 0), (60, 4, 1, 120, 0)], NOTE)
    samples = song_clip(replace(song_of(line([60] * 5)), notes=notes)).samples
    assert decibels(between(samples, 2, 2.3)) - decibels(between(samples, 0, 0.3)) > 15


@pytest.fixture(scope="module")
def chorus():
    clip = song_clip(load_song(examples()[0].b), range(16, 18))
    return clip, clip.samples


@settings(max_examples=25, deadline=None, derandomize=True)
@given(start=st.integers(0, 3 * RATE), count=st.integers(1, RATE // 2))
def test_a_block_is_the_same_as_that_stretch_of_the_whole(chorus, start, count):
    clip, whole = chorus
    difference = clip.mix.render(start, count) - whole[start : start + count].astype(int)
    assert np.abs(difference).max() <= 8


def test_thousands_of_unended_notes_are_thinned():
    song = song_of([(40 + i % 50, i / 100, 60 - i / 100, 0) for i in range(5000)])
    clip = song_clip(song)
    voices, moment = clip.mix.voices, 20 * RATE
    assert ((voices["start"] <= moment) & (voices["end"] > moment)).sum() <= 2 * MOST_VOICES
    assert -30 < decibels(clip.mix.render(moment, RATE // 10)) < -8
