"""Every expected value here is worked by hand from docs/counts.md."""

from dataclasses import replace

import numpy as np
import pytest

from msim_gui.engine.counts import Mark, arrange_match, count_notes, mark_notes
from msim_gui.engine.identity import identical_notes
from msim_gui.engine.picked import fuller_alignment
from msim_gui.song.rendition import Rendition
from tests.matches import paired, worked_example
from tests.songs import line, song_of

S, N, D = Mark.SHARED, Mark.NEAR, Mark.DIFFERENT


def test_the_worked_example_of_the_docs():
    a, b, match = worked_example()
    marking, counts = mark_notes(a, b, match), count_notes(a, b, match)
    assert list(marking.marks_a.values()) == [S, S, N, N, N, D, S]
    assert list(marking.marks_b.values()) == [S, S, N, N, N, D, D, S]
    assert (counts.notes_a, counts.notes_b) == (7, 8)
    assert (counts.same_pitch, counts.same_rhythm, counts.both, counts.near) == (5, 4, 3, 3)
    assert (counts.longest_run, counts.longest_shared_run) == (4, 2)
    assert counts.identical == 5
    assert counts.identity == pytest.approx(5 / 7.5)


def test_counts_do_not_depend_on_which_song_is_first():
    a, b, match = worked_example()
    there = count_notes(b, a, match.swapped())
    assert replace(there, notes_a=7, notes_b=8) == count_notes(a, b, match)


def test_octaves_are_ignored_and_note_values_are_in_proportion():
    a = song_of(line([60, 62, 64, 65], [0.5, 0.5, 1, 2]))
    b = song_of(line([63, 77, 55, 68], [1, 1, 2, 4]))
    assert count_notes(a, b, paired(a, b, transposition=3, time_ratio=2)).both == 4
    assert count_notes(a, b, paired(a, b, transposition=3)).both == 0


def test_a_note_cut_short_by_a_rest_has_the_same_rhythm():
    a = song_of(line([60, 62, 64], [2, 1, 1]))
    b = song_of(line([60, None, 62, 64]))
    assert count_notes(a, b, paired(a, b)).both == 3


def test_notes_that_the_model_passed_over_are_still_compared():
    song = song_of(line([60, 62, 64, 65, 67, 69, 71, 72]))
    counts = count_notes(song, song, paired(song, song, [(0, 0), (1, 1), (4, 4), (6, 6), (7, 7)]))
    assert counts.both == counts.longest_run == 8


def test_an_inserted_note_breaks_a_run():
    a, b = song_of(line([60, 62, 64, 65])), song_of(line([60, 62, 71, 64, 65]))
    counts = count_notes(a, b, paired(a, b, [(0, 0), (1, 1), (2, 3), (3, 4)]))
    assert (counts.both, counts.longest_run) == (4, 2)


def test_notes_beyond_the_models_alignment_are_compared_too():
    a = song_of(line([72, 71, 60, 62, 64, 65, 69, 67], [1, 1, 1, 1, 1, 1, 1, 1]))
    b = song_of(line([72, 55, 60, 62, 64, 65, 58, 50, 67], [1, 1, 1, 1, 0.5, 1, 0.5, 1, 1]))
    match = paired(a, b, [(2, 2), (3, 3)])
    marking = mark_notes(a, b, match)
    # E and F carry on the run, out of step. The others start at the same moment.
    assert marking.pairs.tolist() == [*([i, i] for i in range(6)), [6, 7], [7, 8]]
    assert list(marking.marks_a.values()) == [S, D, S, S, N, S, D, S]
    assert mark_notes(b, a, match.swapped()).pairs[:, ::-1].tolist() == marking.pairs.tolist()


def test_an_anticipated_note_beyond_the_alignment_is_paired_with_its_like():
    a = song_of(line([60, 62, 71, 67, 72], [1, 1, 2, 2, 2]))
    b = song_of(line([60, 62, 57, 67, 72], [1, 1, 1.5, 1.5, 3]))
    match = paired(a, b, [(0, 0), (1, 1)])
    # G comes an eighth early, and C a whole quarter.
    assert mark_notes(a, b, match).pairs.tolist() == [[i, i] for i in range(4)]
    assert mark_notes(b, a, match.swapped()).pairs.tolist() == [[i, i] for i in range(4)]


@pytest.mark.parametrize(("out_of_step", "starts"), [(3, [0, 0]), (5, [0, 0.5])])
def test_barlines_stay_together_unless_twice_as_many_notes_meet_otherwise(out_of_step, starts):
    tune = [60, 62, 64, 65, 67, 69, 71][: 2 + out_of_step]
    a = song_of(line(tune, [1, 1.5] + [0.5] * out_of_step))
    b = song_of(line(tune, [1, 1] + [0.5] * out_of_step))
    assert [e.start for e in arrange_match(a, b, paired(a, b)).excerpts] == starts


def test_passages_that_the_model_did_not_align_are_compared_from_their_barlines():
    a, b = song_of(line([60, 62, 64, 65])), song_of(line([None] * 4 + [60, 70, 64], [1] * 6 + [2]))
    counts = count_notes(a, b, paired(a, b, [], bars_b=range(1, 2)))
    assert (counts.same_pitch, counts.same_rhythm, counts.both) == (2, 2, 1)


def test_picked_passages_are_lined_up_from_their_barlines_if_that_shows_more():
    a = song_of(line([60, 62, 64, 65, 67, 60, 71, 72]))
    b = song_of(line([74, 76, 78, 79, 81, 50, 67, 60]))
    stray = paired(a, b, [(4, 6), (5, 7)])
    better = fuller_alignment(a, b, stray)
    assert (better.transposition, better.score) == (14, stray.score)
    assert count_notes(a, b, better).both == 6
    assert [excerpt.start for excerpt in arrange_match(a, b, better).excerpts] == [0, 0]
    sound = paired(a, b, transposition=14)
    assert fuller_alignment(a, b, sound) is sound


def test_only_notes_that_start_in_the_bars_are_counted():
    song = song_of(line([60, 62, 64, 65, 67], [3, 2, 1, 2, 4]))
    counts = count_notes(song, song, paired(song, song, bars_a=range(1, 2), bars_b=range(1, 3)))
    assert (counts.notes_a, counts.notes_b, counts.both) == (2, 3, 2)
    assert (counts.share_a, counts.share_b) == pytest.approx((1 / 3, 2 / 3))


def test_a_bass_line_under_chords_is_the_line_that_is_counted():
    riff = [40, 43, 45, 47]
    a, b = song_of(line(riff) + line([72] * 4)), song_of(line(riff))
    match = paired(a, b, [(0, 0), (2, 1), (4, 2)])
    marking = mark_notes(a, b, match)
    assert marking.line_a.pitches.tolist() == riff
    assert marking.line_a.described(range(1)).endswith("lowest line")


def test_shared_only_plays_exactly_the_shared_notes():
    a, b, match = worked_example()
    first, second = arrange_match(a, b, match, Rendition(shared_only=True)).excerpts
    assert first.heard.notes["pitch"].tolist() == [60, 62, 60]
    assert second.heard.notes["pitch"].tolist() == [62, 64, 62]


def every_alignment(a, b, last=None):
    """(score, identities) of each way to align two lists from end to end."""
    if not a and not b:
        yield 0, 0
    if a and b:
        for score, same in every_alignment(a[1:], b[1:]):
            yield (score + 8, same + 1) if a[0] == b[0] else (score - 6, same)
    for side, rest in (("a", (a[1:], b)), ("b", (a, b[1:]))):
        if a if side == "a" else b:
            for score, same in every_alignment(*rest, side):
                yield score - (6 if last == side else 18), same


def test_identity_agrees_with_trying_every_alignment():
    rng = np.random.default_rng(5)
    for _ in range(60):
        a, b = (rng.integers(0, 3, rng.integers(0, 7)).tolist() for _ in "ab")
        assert identical_notes(np.array(a), np.array(b)) == max(every_alignment(a, b))[1]
