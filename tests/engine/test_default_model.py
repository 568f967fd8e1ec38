"""What the shipped model finds, and what it leaves alone."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from msim_gui import compare, load_model
from msim_gui.engine import map_names
from msim_gui.engine.compare import best_match, match_passage, pair_score
from msim_gui.song.edit import transposed
from msim_gui.training.default.performing import performed
from msim_gui.training.variations import VARIATIONS, vary
from tests.engine.tunes import SCALE, between, moved, tune, with_passage
from tests.songs import line, song_of

SOURCE, HOST = tune(1, 24), tune(2, 32)
PASSAGE = moved(between(SOURCE, 16, 32), later=-16)  # A's bars 4 to 7, from quarter 0


def borrowed(**change):
    return song_of(SOURCE), song_of(with_passage(HOST, moved(PASSAGE, **change)))


def near(bars, start, stop):
    return abs(bars.start - start) <= 1 and abs(bars.stop - stop) <= 1


@pytest.mark.parametrize(
    ("change", "bars"),
    [
        ({"semitones": 5, "later": 40}, (10, 14)),
        ({"semitones": -14, "later": 41.5}, (10, 15)),
        ({"semitones": 2, "later": 40, "stretch": 2}, (10, 18)),
        ({"semitones": 0, "later": 40, "stretch": 0.5}, (10, 12)),
    ],
)
def test_a_borrowed_passage_is_found_with_its_bars_key_and_note_values(change, bars):
    a, b = borrowed(**change)
    result = compare(a, b)
    (match,) = result.matches
    assert near(match.bars_a, 4, 8) and near(match.bars_b, *bars)
    assert (match.transposition, match.time_ratio) == (
        change["semitones"],
        change.get("stretch", 1),
    )
    apart = b.notes["pitch"][match.note_pairs[:, 1]] - a.notes["pitch"][match.note_pairs[:, 0]]
    assert (apart == match.transposition).sum() >= len(PASSAGE) - 1
    assert match.chance.one_in >= 200 and not match.commonplace
    rows, columns = np.nonzero(result.mask)
    assert (set(rows), set(columns)) == (set(match.bars_a), set(match.bars_b))


def test_agreeing_pitches_and_rhythms_both_count_for_the_match():
    result = compare(*borrowed(later=40))
    shares = result.matches[0].contributions
    assert shares[map_names.MELODY] > 0.1 and shares[map_names.RHYTHM] > 0.1
    assert set(shares) == set(result.heatmaps) == set(result.weights)
    assert sum(result.weights.values()) == pytest.approx(1)


@pytest.mark.parametrize("kind", VARIATIONS)
def test_each_kind_of_variation_is_still_the_tune(kind):
    song = song_of(tune(4, 12))
    assert compare(song, vary(song, [kind], np.random.default_rng(0))).similar


def test_a_tune_is_found_in_another_metre():
    waltz = song_of(moved(tune(5, 8), 3, stretch=0.75), beats=3)
    assert compare(song_of(tune(5, 8)), waltz).matches[0].time_ratio == 0.75


def test_a_bass_line_is_found_as_a_melody():
    bass = with_passage(moved(tune(7, 24, part=1), -24), moved(PASSAGE, -24, 32, part=1), part=1)
    match = compare(song_of(tune(6, 24) + bass), borrowed(later=40)[1]).matches[0]
    assert (match.part_a, match.part_b, match.transposition) == (1, 0, 24)


def test_a_hook_of_two_bars_is_found():
    hook = line([60, 67, 66, 67, 72, 70, 63, 65, 67, 58, 60, 75], [0.75, 0.25, 0.5, 1, 0.5, 1] * 2)
    a = song_of(with_passage(tune(8, 12), moved(hook, later=8)))
    match = compare(a, song_of(with_passage(tune(9, 12), moved(hook, 4, 24)))).matches[0]
    assert near(match.bars_a, 2, 4) and near(match.bars_b, 6, 8)


def test_repeats_are_gathered_under_one_match():
    twice = with_passage(with_passage(HOST, moved(PASSAGE, later=16)), moved(PASSAGE, later=80))
    (match,) = compare(song_of(SOURCE), song_of(twice)).matches
    first, second = sorted((match, *match.repeats), key=lambda place: place.bars_b.start)
    assert near(first.bars_b, 4, 8) and near(second.bars_b, 20, 24)


def test_a_long_wait_in_one_song_makes_two_matches():
    halves = between(SOURCE, 0, 32) + moved(between(SOURCE, 32, 64), later=48)
    matches = compare(song_of(SOURCE), song_of(halves)).matches
    assert sorted((m.bars_b.start, m.bars_b.stop) for m in matches) == [(0, 8), (20, 28)]


def even_notes(seed, bars):
    return line(np.random.default_rng(seed).choice(SCALE[4:12], 4 * bars).tolist())


@pytest.mark.parametrize("manner", [tune, even_notes])
def test_tunes_that_share_only_a_manner_are_seldom_flagged(manner):
    songs = [song_of(manner(seed, 24)) for seed in range(100, 116)]
    assert np.mean([pair_score(a, b) >= 0.5 for a, b in combinations(songs, 2)]) < 0.1


STOCK = {
    "scale": [60, 62, 64, 65, 67, 69, 71, 72, 71, 69, 67, 65, 64, 62],
    "chromatic scale": [*range(60, 72), *range(72, 60, -1)],
    "one note": [60],
    "trill": [75, 76],
    "Alberti bass": [48, 55, 52, 55] * 2 + [47, 55, 50, 55] * 2,
}


@pytest.mark.parametrize("played", [False, True])
@pytest.mark.parametrize("figure", STOCK)
def test_stock_figures_are_commonplace_and_stay_dark(figure, played):
    a = song_of(line(np.resize(STOCK[figure], 128).tolist(), 0.5))
    b = transposed(a, 2)
    if played:
        a, b = (performed(song, np.random.default_rng(seed)) for seed, song in enumerate((a, b)))
    result = compare(a, b)
    assert result.candidates[0].commonplace
    assert not result.similar and not result.mask.any()


def test_swapping_transposes_everything_and_reruns_agree():
    a, b = borrowed(semitones=5, later=40)
    one, other, again = compare(a, b), compare(b, a), compare(replace(a), replace(b))
    assert one.score == other.score == again.score == pair_score(b, a)
    assert np.array_equal(one.mask, other.mask.T) and np.array_equal(one.mask, again.mask)
    assert all(np.array_equal(image, other.heatmaps[k].T) for k, image in one.heatmaps.items())
    assert other.matches[0].transposition == -5
    assert np.array_equal(best_match(b, a).note_pairs, other.matches[0].note_pairs)


def test_the_key_of_a_song_does_not_change_the_score():
    a, b = borrowed(later=40)
    assert compare(a, transposed(b, 4)).score == pytest.approx(compare(a, b).score, abs=2e-3)


def test_a_picked_passage_is_set_against_the_whole_search():
    a, b = borrowed(later=40)
    assert match_passage(a, b, range(3, 9), range(9, 15)).score == pytest.approx(
        compare(a, b).score, abs=0.02
    )
    assert match_passage(a, b, range(12, 16), range(20, 24)).score < load_model().identity.threshold


@pytest.mark.parametrize("pitches", [[60], [60, 64], [60, 64, 62, 67]])
def test_a_few_notes_match_nothing(pitches):
    result = compare(song_of(line(pitches)), song_of(SOURCE))
    assert not result.matches and result.mask.shape == (1, 24)
