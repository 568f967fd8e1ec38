import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from msim_gui.cli.main import main
from msim_gui.features.extract import bar_features, defined_bars
from msim_gui.features.registry import FEATURES, PAPER_FEATURES
from msim_gui.song.edit import excerpt, transposed
from msim_gui.song.write_midi import midi_bytes
from tests.songs import line, song_of

MELODIC, FIFTHS, VERTICAL, TOP_TWO = PAPER_FEATURES


def value(rows, name):
    return bar_features(song_of(rows), [name])[name][0]


def chord(pitches, onset=0, length=4):
    return [(pitch, onset, length, 0) for pitch in pitches]


def random_rows(seed, bars=6):
    rng = np.random.default_rng(seed)
    columns = (
        rng.integers(55, 70, 90),
        rng.integers(0, bars * 16, 90) / 4,
        rng.choice([0.125, 0.25, 0.5, 1, 3, 5], 90),
        rng.integers(0, 3, 90),
    )
    return list(zip(*columns, strict=True))


@pytest.mark.parametrize("seed", range(4))
def test_a_bar_has_the_values_that_it_would_have_alone(seed):
    rows = random_rows(seed)
    whole = bar_features(song_of(rows), FEATURES)
    for bar in range(6):
        start, end = 4 * bar, 4 * bar + 4
        cut = [
            (pitch, max(onset, start) - start, min(onset + length, end) - max(onset, start), part)
            for pitch, onset, length, part in rows
            if onset < end and onset + length > start
        ]
        for name, alone in bar_features(song_of(cut), FEATURES).items():
            assert whole[name][bar] == pytest.approx(alone[0]), (name, bar)


def test_only_the_folded_fifths_of_the_papers_four_change_with_the_key():
    song = song_of(random_rows(0))
    before, after = bar_features(song), bar_features(transposed(song, 2))
    assert np.array_equal(np.roll(before.pop(FIFTHS), 2, axis=1), after.pop(FIFTHS))
    assert all(np.array_equal(before[name], after[name]) for name in before)


def test_bars_with_nothing_to_count_are_zero_and_undefined():
    song = song_of(line([60, 62, 64, 65]) + chord([60, 67], onset=8))
    assert defined_bars(song, MELODIC).tolist() == [True, False, False]
    assert defined_bars(song, FIFTHS).tolist() == [True, False, True]
    assert defined_bars(song, TOP_TWO).tolist() == [False, False, True]
    for silent in (song, excerpt(song, range(1, 2))):
        for name, values in bar_features(silent, FEATURES).items():
            assert not values[silent.bar_count // 2].any(), name
            assert not defined_bars(silent, name)[silent.bar_count // 2], name


def test_drums_count_in_rhythm_alone():
    song = song_of(random_rows(1))
    drummed = replace(song, drums=song_of(line([36] * 40, 0.375)).notes)
    before, after = bar_features(song, FEATURES), bar_features(drummed, FEATURES)
    changed = {name for name in FEATURES if not np.array_equal(before[name], after[name])}
    assert {FEATURES[name].group for name in changed} == {"Rhythm and beat"}


def test_kurtosis_is_the_sample_excess_kurtosis():
    pitches = [60, 60, 62, 64, 64, 64, 67, 71]
    expected = stats.kurtosis(np.array(pitches) % 12, bias=False)
    assert value(line(pitches, 0.5), "Pitch Class Kurtosis") == pytest.approx(expected)


def test_chord_duration_loses_no_tick():
    assert value(chord([60, 64], 0, 2) + chord([62, 65], 2, 2), "Chord Duration") == pytest.approx(
        2
    )


def test_chord_types_count_all_twelve_classes_and_the_highest_pitch():
    name = "Chord Type Histogram"
    bins = FEATURES[name].bins
    assert value(chord(range(60, 72)), name)[bins.index("five or more classes")] == 1
    assert value(chord([60, 64, 127]), name)[bins.index("major")] == 1


def test_a_plain_pulse_has_no_polyrhythm_and_three_against_two_has():
    name, pulse = "Polyrhythms - Tempo Standardized", line([60] * 3, 1) + line([60], 0.5, 3)
    assert value(line([60, 60], 2), name) == value(line([60] * 3, 1), name) == 0
    assert value(pulse + line([72] * 3, 4 / 3, part=1), name) > 0


@pytest.fixture
def scale_file(tmp_path):
    path = tmp_path / "scale.mid"
    path.write_bytes(midi_bytes(song_of(line([60, 62, 64, 65, 67, 69, 71, 72]))))
    return str(path)


def test_the_command_prints_json(scale_file, capsys):
    assert main(["features", scale_file, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert tuple(printed) == PAPER_FEATURES
    assert [bar[1:3] for bar in printed[MELODIC]] == [pytest.approx([1 / 3, 2 / 3])] * 2
    main(["features", scale_file, "--json", "--all"])
    assert [len(bars) for bars in json.loads(capsys.readouterr().out).values()] == [2] * 33


def test_the_command_prints_and_saves_csv(scale_file, capsys, tmp_path):
    main(["features", scale_file, "--feature", "folded fifths"])
    printed = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [(r["bar"], r["seconds"], r[f"{FIFTHS} [D]"]) for r in printed] == [
        ("1", "0.0", "0.25"),
        ("2", "2.0", "0.0"),
    ]
    main(["features", scale_file, "--feature", FIFTHS, "-o", str(tmp_path / "out.csv")])
    assert (
        list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())) == printed
    )


def test_the_command_refuses_an_unknown_feature_and_will_not_replace_the_song(scale_file, capsys):
    assert main(["features", scale_file, "--feature", "Loudness"]) == 1
    assert "no feature called “Loudness”" in capsys.readouterr().err
    assert main(["features", scale_file, "-o", scale_file]) == 1
    assert "must end in .csv or .json" in capsys.readouterr().err
