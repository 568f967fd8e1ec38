import numpy as np
import pytest
from scipy import stats

from msim_gui.training.statistics import (
    Confusion,
    Trial,
    auc,
    average_precisions,
    balanced_threshold,
    measure,
    ranks,
    roc_curve,
    wilson,
)


def disputes(scores):
    return Trial(np.asarray(scores, float), np.arange(len(scores)), np.arange(len(scores)))


def test_auc_is_mann_whitneys_and_the_area_under_the_curve():
    rng = np.random.default_rng(0)
    related, unrelated = rng.integers(2, 9, 30), rng.integers(0, 7, 80)
    expected = stats.mannwhitneyu(related, unrelated).statistic / (30 * 80)
    alarms, hits, _ = roc_curve(related, unrelated)
    assert auc(related, unrelated) == pytest.approx(expected)
    assert np.trapezoid(hits, alarms) == pytest.approx(expected)


def test_a_tie_is_not_first():
    trial = disputes([[0.9, 0.1, 0.2], [0.5, 0.5, 0.1], [0.8, 0.9, 0.3]])
    assert ranks(trial).tolist() == [1, 2, 3]
    measures = measure(trial, 0.5)
    assert measures.first.value == pytest.approx(1 / 3)
    assert measures.related_flagged.value == pytest.approx(2 / 3)
    assert measures.unrelated_flagged.value == pytest.approx(3 / 6)
    assert measures.auc.value == pytest.approx(auc(*trial.split()))
    assert measures.auc.low is None  # three disputes are too few for an interval


def test_average_precision_leaves_out_the_query_itself():
    scores = np.array([[1, 0.9, 0.5, 0.7, 0.1]])
    compared = np.array([[False, True, True, True, True]])
    trial = Trial(scores, np.array([0]), np.array([0, 0, 0, 1, 1]), compared)
    assert average_precisions(trial) == pytest.approx([(1 + 2 / 3) / 2])


def test_the_confusion_gives_the_papers_table_9():
    counts = Confusion(28, 3, 33, 2)
    figures = counts.precision, counts.recall, counts.accuracy, counts.f1
    assert figures == pytest.approx((0.903, 0.933, 0.924, 0.918), abs=5e-4)


def test_wilsons_interval_is_scipys():
    expected, ours = stats.binomtest(3, 40).proportion_ci(method="wilson"), wilson(3, 40)
    assert (ours.low, ours.high) == pytest.approx(tuple(expected), abs=1e-6)


def test_the_threshold_lies_in_the_gap():
    assert balanced_threshold(np.array([0.8, 0.9]), np.array([0.1, 0.4])) == pytest.approx(0.6)


def test_one_song_that_matches_everything_widens_the_interval():
    one_song, scattered = np.eye(30), np.eye(30)
    one_song[0] = 1
    scattered[np.arange(29), np.arange(1, 30)] = 1
    together, apart = (measure(disputes(s), 0.5).unrelated_flagged for s in (one_song, scattered))
    assert together.value == pytest.approx(apart.value)
    assert together.high > 1.5 * apart.high


def test_no_errors_in_a_few_pairs_is_not_certainty():
    measures = measure(disputes(np.eye(8)), 0.5)
    assert measures.related_flagged.low < 0.7
    assert measures.unrelated_flagged.high > 0.05
    # Many versions of five tunes are still only five tunes.
    groups = np.repeat(np.arange(5), 20)
    measures = measure(Trial(1.0 * (groups[:, None] == groups), groups, groups), 0.5, 50)
    assert measures.related_flagged.low < 0.6
    assert measures.unrelated_flagged.high > 0.25


def test_the_interval_of_the_auc_covers_the_truth():
    rng, truth, covered = np.random.default_rng(1), stats.norm.cdf(1 / 2**0.5), 0
    for _ in range(40):
        area = measure(disputes(rng.normal(size=(30, 30)) + np.eye(30)), 0, resamples=100).auc
        covered += area.low <= truth <= area.high
        assert area.high - area.low < 0.3
    assert covered >= 34
