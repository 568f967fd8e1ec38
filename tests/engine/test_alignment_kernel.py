"""The vector kernel and the compiled sums, against plain loops."""

from itertools import pairwise

import numpy as np
import pytest

from msim_gui import load_model
from msim_gui.engine.align import kernel, vocabulary
from msim_gui.engine.align.aligner import aligner_of
from msim_gui.engine.align.evidence import summed_stretches
from msim_gui.engine.align.profile import stretch_of
from tests.engine.tunes import between, moved, tune, with_passage
from tests.songs import song_of


def profile(rows):
    return aligner_of(load_model()).profile(song_of(rows))


def pitch_score(a, i, b, j, shift):
    wanted = (a[kernel.PITCH_CLASS][i] + shift) % 12
    same = b[kernel.PITCH_CLASS][j] == wanted
    return b[kernel.AGAINST + wanted][j] + same * a[kernel.PITCH_GAIN][i]


def move_score(a, i, down, b, j, across, stretch):
    apart = abs(a[kernel.SPAN + down - 1][i] + stretch - b[kernel.SPAN + across - 1][j])
    gain = a[kernel.MOVE_GAIN + down - 1][i] + b[kernel.MOVE_GAIN + across - 1][j]
    skipped = a[kernel.SKIP + down - 1][i] + b[kernel.SKIP + across - 1][j]
    return max(gain - apart, a[kernel.TIMING_FLOOR][i]) - skipped


def plain_best(a, b, task, shift):
    scores = {}
    for i in range(task[0], task[1]):
        for j in range(task[2], task[3]):
            arriving = (
                scores.get((i - down, j - across), 0)
                + move_score(a, i, down, b, j, across, task[4])
                for down, across in kernel.MOVES
            )
            scores[i, j] = max(0, *arriving) + pitch_score(a, i, b, j, shift)
    return max(scores.values())


@pytest.mark.parametrize(("seed", "ratio"), [(0, 1.0), (1, 2.0), (2, 0.5)])
def test_the_kernel_equals_a_plain_alignment_in_every_key(seed, ratio):
    source = tune(seed, 5)
    passage = moved(between(source, 4, 16), 3, 2, ratio)
    a, b = profile(source), profile(with_passage(tune(seed + 50, 9), passage))
    task = [0, int(a.stops[0]), 0, int(b.stops[0]), int(stretch_of(ratio))]
    tables = a.table.tolist(), b.table.tolist()
    expected = [plain_best(*tables, task, shift) for shift in range(12)]
    assert kernel.best_scores(a.table, b.table, np.array([task]))[0].tolist() == expected
    assert np.argmax(expected) == 3

    one = np.array([task]), np.array([3]), np.array([kernel.UNIT])
    steps, paths = kernel.trace_paths(a.table, b.table, *one, 1)
    path = steps[paths[0, 1] : paths[0, 2]].tolist()
    first, second = tables
    total = sum(pitch_score(first, i, second, j, 3) for i, j in path) + sum(
        move_score(first, i, i - i0, second, j, j - j0, task[4])
        for (i0, j0), (i, j) in pairwise(path)
    )
    assert 0 <= expected[3] - total <= 2 * kernel.UNIT  # the move into the first note is not listed


def test_evidence_is_summed_over_every_start_and_end():
    evidence = np.random.default_rng(0).normal(size=9)
    odds = {(i, j): np.exp(evidence[i:j].sum()) for i in range(2, 9) for j in range(i + 1, 10)}
    total = sum(odds.values())
    totals, inside = summed_stretches(evidence, np.array([[2, 9]]))
    assert totals[0] == pytest.approx(np.log(total))
    expected = [sum(v for (i, j), v in odds.items() if i <= k < j) / total for k in range(9)]
    assert inside == pytest.approx(expected, abs=1e-6)


def test_vocabularies_overlap_wholly_only_in_the_right_key():
    a, b = profile(tune(3, 8)), profile(moved(tune(3, 8), 5))
    starts, stops = np.zeros((12, 2), np.int64), np.full((12, 2), a.stops[0])
    usual = np.zeros(vocabulary.WORDS, np.float32)
    shared, _ = vocabulary.overlaps(a.words, b.words, starts, stops, np.arange(12), usual)
    assert shared[5] == pytest.approx(1, abs=1e-5)
    assert np.delete(shared, 5).max() < 0.9
    dense = [vocabulary.vocabularies(p.words, np.array([[0, p.stops[0]]]))[0] for p in (a, b)]
    assert shared == pytest.approx(dense[1][vocabulary.IN_KEY] @ dense[0], abs=1e-5)
