import numpy as np
import pytest

from msim_gui.engine.written import QUARTER, simplifications, written_line
from tests.songs import line, song_of

RHYTHM = [1, 0.5, 0.5, 0.75, 0.25, 1 / 3, 1 / 3, 1 / 3, 1.5, 0.5, 2] * 4


def written(rows):
    return written_line(song_of(rows), 0, np.empty(0, int))


def tune(lengths):
    return line([60 + i % 7 for i in range(len(lengths))], lengths)


def test_a_score_comes_through_unchanged():
    lengths = [*RHYTHM, 0.125, 0.125, 0.25, 1 / 6, 1 / 6, 1 / 6, 2 / 3, 2 / 3, 2 / 3, 1]
    assert written(tune(lengths)).lengths / QUARTER == pytest.approx(lengths)


def test_a_scores_rests_are_kept():
    rows = line([60, None, 62, 64, 65, 67], [0.25, 0.25, 0.5, 1, 1, 1])
    assert (written(rows).lengths / QUARTER).tolist() == [0.25, 0.5, 1, 1, 1]


@pytest.mark.parametrize("seed", range(5))
def test_late_uneven_detached_playing_gives_the_written_rhythm(seed):
    rng = np.random.default_rng(seed)
    played = [
        (pitch, onset + 0.04 + rng.uniform(-0.03, 0.03), length * rng.uniform(0.85, 1), part)
        for pitch, onset, length, part in tune(RHYTHM)
    ]
    assert written(played).gaps[:-1] / QUARTER == pytest.approx(RHYTHM[:-1])


def test_swing_is_written_straight_and_disclosed_but_a_real_triplet_stays():
    result = written(tune([2 / 3, 1 / 3] * 11 + [1 / 3] * 3))
    assert result.gaps / QUARTER == pytest.approx([0.5] * 22 + [1 / 3] * 3)
    assert simplifications("B", result, range(3)) == [
        "B is swung, and is written and counted straight."
    ]


def test_notes_too_quick_to_write_are_disclosed():
    result = written(tune([1, 1, 1, 1] + [0.075] * 12 + [3.1]))
    lost = 17 - len(result.onsets)
    assert lost > 1
    assert f"{lost} very quick notes of A are left out." in simplifications("A", result, range(2))
    assert not simplifications("A", result, range(1))
