"""How well scores separate related from unrelated pairs. Pure functions of arrays.

A higher score means more alike, and a pair is flagged when its score reaches the threshold. Ties
count against a rank and as half in the AUC. Intervals are 95%, from resampling whole groups,
because the pairs that share a song are not independent.
"""

from dataclasses import astuple, dataclass
from functools import cached_property
from math import nan, sqrt

import numpy as np

RESAMPLES = 1000
FEWEST_GROUPS = 5  # for an interval
_Z = 1.959964


@dataclass(frozen=True, eq=False)
class Trial:
    """Each query (row) against each candidate (column). Those in one group are related."""

    scores: np.ndarray
    row_groups: np.ndarray  # whole numbers from 0
    column_groups: np.ndarray
    compared: np.ndarray | bool = True  # false for cells to leave out, such as a song with itself
    mirrored: bool = False  # the queries are the candidates, so each pair fills two cells

    @cached_property
    def related(self) -> np.ndarray:
        return (self.row_groups[:, None] == self.column_groups) & self.compared

    @cached_property
    def unrelated(self) -> np.ndarray:
        return (self.row_groups[:, None] != self.column_groups) & self.compared

    @cached_property
    def asked(self) -> np.ndarray:
        """The queries that have a related candidate to find."""
        return np.flatnonzero(self.related.any(axis=1))

    def split(self) -> tuple[np.ndarray, np.ndarray]:
        """The scores of the related pairs, and of the unrelated."""
        return self.scores[self.related], self.scores[self.unrelated]

    def counts(self, threshold: float) -> "Confusion":
        """Of distinct pairs."""
        cells = astuple(confusion(*self.split(), threshold))
        return Confusion(*(count // (1 + self.mirrored) for count in cells))


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None = None  # None where there are too few groups to say
    high: float | None = None

    def text(self, form: str = ".2f") -> str:
        interval = "" if self.low is None else f" ({self.low:{form}} to {self.high:{form}})"
        return f"{self.value:{form}}{interval}"


@dataclass(frozen=True)
class Measures:
    first: Estimate  # the share of queries whose best candidate is related
    reciprocal_rank: Estimate
    mean_average_precision: Estimate
    auc: Estimate
    related_flagged: Estimate
    unrelated_flagged: Estimate


@dataclass(frozen=True)
class Confusion:
    true_positive: int
    false_positive: int
    true_negative: int
    false_negative: int

    @property
    def related(self) -> int:
        return self.true_positive + self.false_negative

    @property
    def unrelated(self) -> int:
        return self.false_positive + self.true_negative

    @property
    def precision(self) -> float:
        return self.true_positive / max(self.true_positive + self.false_positive, 1)

    @property
    def recall(self) -> float:
        return self.true_positive / max(self.related, 1)

    @property
    def accuracy(self) -> float:
        return (self.true_positive + self.true_negative) / (self.related + self.unrelated)

    @property
    def f1(self) -> float:
        twice = 2 * self.true_positive
        return twice / max(twice + self.false_positive + self.false_negative, 1)


def confusion(related: np.ndarray, unrelated: np.ndarray, threshold: float) -> Confusion:
    hits, alarms = (int((scores >= threshold).sum()) for scores in (related, unrelated))
    return Confusion(hits, alarms, len(unrelated) - alarms, len(related) - hits)


def log_likelihood(probabilities: np.ndarray, labels: np.ndarray) -> float:
    """Summed over the pairs. Minus its mean is the binary cross entropy."""
    return float(np.log(np.where(labels, probabilities, 1 - probabilities).clip(1e-12)).sum())


def auc(related: np.ndarray, unrelated: np.ndarray) -> float:
    """The chance that a related pair scores above an unrelated one."""
    ordered = np.sort(unrelated)
    below = np.searchsorted(ordered, related) + np.searchsorted(ordered, related, "right")
    return float(below.mean() / 2 / len(ordered))


def roc_curve(related: np.ndarray, unrelated: np.ndarray) -> tuple[np.ndarray, ...]:
    """The shares of unrelated and of related pairs flagged as the threshold falls, and those."""
    thresholds = np.append(np.inf, np.unique(np.concatenate([related, unrelated]))[::-1])
    shares = (1 - np.searchsorted(np.sort(s), thresholds) / len(s) for s in (unrelated, related))
    return *shares, thresholds


def balanced_threshold(related: np.ndarray, unrelated: np.ndarray) -> float:
    """The middle of the gap between scores at which the two error rates have their least sum."""
    alarms, hits, thresholds = roc_curve(related, unrelated)
    best = 1 + int(np.argmax((hits - alarms)[1:]))
    return float(thresholds[best : best + 2].mean())


def ranks(trial: Trial) -> np.ndarray:
    """For each of `trial.asked`, the place of its best related candidate, from 1."""
    best = np.where(trial.related, trial.scores, -np.inf).max(axis=1, keepdims=True)
    return 1 + (trial.unrelated & (trial.scores >= best)).sum(axis=1)[trial.asked]


def average_precisions(trial: Trial) -> np.ndarray:
    """For each of `trial.asked`."""
    results = []
    for row in trial.asked:
        related = -np.sort(-trial.scores[row, trial.related[row]])
        unrelated = np.sort(trial.scores[row, trial.unrelated[row]])
        found = np.arange(1, len(related) + 1)
        ahead = len(unrelated) - np.searchsorted(unrelated, related)
        results.append((found / (found + ahead)).mean())
    return np.array(results)


def wilson(count: float, total: float) -> Estimate:
    """A share of independent trials, with Wilson's interval."""
    share, pull = count / total, _Z**2 / total
    reach = sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return Estimate(share, max(low, 0.0), min(high, 1.0))


def measure(trial: Trial, threshold: float, resamples: int = RESAMPLES) -> Measures:
    """Every figure with its interval. The same trial always gives the same intervals."""
    group_count = int(max(trial.row_groups.max(), trial.column_groups.max())) + 1
    present = np.union1d(trial.row_groups, trial.column_groups)
    if len(np.unique(trial.row_groups[trial.asked])) < FEWEST_GROUPS:
        resamples = 0
    # How often each group is drawn. The first row is the trial itself.
    drawn = np.ones((resamples + 1, group_count))
    even = np.full(len(present), 1 / len(present))
    drawn[1:, present] = np.random.default_rng(0).multinomial(len(present), even, resamples)

    place, asking = ranks(trial), drawn[:, trial.row_groups[trial.asked]]
    per_query = (place == 1, 1 / place, average_precisions(trial))
    first, reciprocal, precision = (_weighted_mean(values, asking) for values in per_query)
    area, hits, alarms = _pair_figures(trial, threshold, drawn)
    counts, groups = trial.counts(threshold), _group_pairs(trial, trial.related)
    return Measures(
        first=_share(first, len(place), groups),
        reciprocal_rank=_estimate(reciprocal),
        mean_average_precision=_estimate(precision),
        auc=_estimate(area),
        related_flagged=_share(hits, counts.related, groups),
        unrelated_flagged=_share(alarms, counts.unrelated, _group_pairs(trial, trial.unrelated)),
    )


def _weighted_mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return weights @ values / weights.sum(axis=1)


def _pair_figures(trial: Trial, threshold: float, drawn: np.ndarray) -> np.ndarray:
    """The AUC and the two shares flagged, for each row of `drawn`."""
    related, unrelated = trial.split()
    own = trial.row_groups[np.nonzero(trial.related)[0]]
    order = np.argsort(unrelated)
    rows, columns = np.nonzero(trial.unrelated)
    one, other = trial.row_groups[rows[order]], trial.column_groups[columns[order]]
    below, up_to = (np.searchsorted(unrelated[order], related, s) for s in ("left", "right"))
    quiet, flagged = int((unrelated < threshold).sum()), related >= threshold
    figures = np.full((3, len(drawn)), nan)
    running = np.zeros(len(unrelated) + 1)
    for sample, times in enumerate(drawn):
        np.cumsum(times[one] * times[other], out=running[1:])
        weights, total = times[own], running[-1]
        if total and weights.any():
            figures[:, sample] = (
                np.average(running[below] + running[up_to], weights=weights) / 2 / total,
                np.average(flagged, weights=weights),
                1 - running[quiet] / total,
            )
    return figures


def _group_pairs(trial: Trial, cells: np.ndarray) -> int:
    rows, columns = np.nonzero(cells)
    low, high = np.sort([trial.row_groups[rows], trial.column_groups[columns]], axis=0)
    return len(np.unique(low * (high.max() + 1) + high))


def _estimate(samples: np.ndarray) -> Estimate:
    if len(samples) == 1:
        return Estimate(float(samples[0]))
    return Estimate(float(samples[0]), *np.nanquantile(samples[1:], [0.025, 0.975]).tolist())


def _share(samples: np.ndarray, trials: int, groups: int) -> Estimate:
    """Resampling sees no doubt in "none of 20". So a share is never surer than if its trials were
    independent, nor than if every one of its groups had agreed."""
    resampled = _estimate(samples)
    if resampled.low is None or resampled.high is None:
        return resampled
    independent = wilson(resampled.value * trials, trials)
    low = min(resampled.low, independent.low or 0, wilson(groups, groups).low or 0)
    high = max(resampled.high, independent.high or 0, wilson(0, groups).high or 0)
    return Estimate(resampled.value, low, high)
