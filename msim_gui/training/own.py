"""An ensemble of one's own: chosen features and songs, validated on groups left out.

The groups are dealt into three folds. Each fold is scored by an ensemble, and at a threshold, that
came from the other two. The model that is kept is then trained in the same way on all of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from msim_gui.engine.images import feature_image
from msim_gui.engine.model import Voter, model_bytes
from msim_gui.engine.network import fill_window
from msim_gui.engine.result import WINDOW
from msim_gui.errors import ModelError
from msim_gui.features.extract import bar_features, defined_bars
from msim_gui.features.registry import FEATURES, METRICS
from msim_gui.progress import Progress, silent, stage
from msim_gui.song.model import Song
from msim_gui.training.ensemble import ENSEMBLE, Member, train_ensemble, votes
from msim_gui.training.fit import Schedule
from msim_gui.training.labelled import LabelledSet
from msim_gui.training.ranking import window_contrast
from msim_gui.training.statistics import (
    Confusion,
    Measures,
    Trial,
    auc,
    balanced_threshold,
    confusion,
    measure,
    roc_curve,
)

FOLDS = 3
FEWEST_GROUPS = 2 * FOLDS  # so that each fold has unrelated pairs of songs that are both unseen
FEWEST_RELATED_PAIRS = 20
MOST_PAIRS = 1200  # about the paper's number, for which its tau spreads the weights
_FEWEST_MEASURED_BARS = 0.05
SCHEDULE = Schedule(epochs=20)


@dataclass(frozen=True, eq=False)
class Performance:
    """A sub-model or the ensemble, on the songs left out."""

    label: str
    weight: float | None  # in the model that is kept
    confusion: Confusion
    auc: float
    roc: tuple[np.ndarray, np.ndarray]
    losses: tuple[np.ndarray, np.ndarray] | None  # by epoch, over the folds: learnt and left out


@dataclass(frozen=True, eq=False)
class OwnEnsemble:
    labelled: LabelledSet
    voters: tuple[Voter, ...]
    threshold: float
    seed: int
    performances: tuple[Performance, ...]  # the ensemble's is last
    measures: Measures
    left_out: tuple[str, ...]  # chosen features that had next to nothing to count

    @property
    def beats_chance(self) -> bool:
        return (self.measures.auc.low or 0) > 0.5

    def error_rates(self) -> str:
        measures = self.measures
        bars = np.median([song.bar_count for song in self.labelled.songs])
        return (
            f"On songs left out of training ({self.labelled.describe()}, in {FOLDS} folds), it "
            f"flagged {measures.related_flagged.text('.0%')} of related pairs and "
            f"{measures.unrelated_flagged.text('.0%')} of unrelated pairs; AUC "
            f"{measures.auc.text()}. The intervals are 95%. Those songs had about {bars:.0f} bars; "
            "longer ones are flagged more often."
        ) + ("" if self.beats_chance else " It is not shown to be better than chance.")

    def notes(self) -> list[str]:
        return [
            f"{FEATURES[name].label} was left out: these songs give it next to nothing to count."
            for name in self.left_out
        ]

    def model_bytes(self, name: str) -> bytes:
        features = "; ".join(f"{v.feature} ({METRICS[v.metric]})" for v in self.voters)
        method = [
            f"This ensemble was trained by a user of msim on {self.labelled.describe()} "
            f"(“{self.labelled.name}”), after the method of Saner and Chen (2025).",
            f"Each bar is measured by these features: {features}. For each feature, every bar of "
            "one song is compared with every bar of the other, and a small convolutional network "
            "judges every window of 8 by 8 bars. The networks' outputs are averaged with weights "
            "from their likelihoods. A pair's score is its best window.",
        ]
        choices = [
            "Each training pair gave one window: that whose diagonal stood out most.",
            "The threshold gives the least sum of both error rates on the training pairs.",
            f"The random seed was {self.seed}.",
        ]
        about = {
            "method": method,
            "choices": choices,
            "recipe": "own",
            "seed": self.seed,
            "training_files": self.labelled.hashes(),
        }
        label = f"{name} (trained by a user)"
        return model_bytes(name, label, self.threshold, self.error_rates(), self.voters, about)


def check_enough(labelled: LabelledSet) -> None:
    groups = labelled.groups[labelled.pairs()]
    related = groups[groups[:, 0] == groups[:, 1], 0]
    if len(set(related)) < FEWEST_GROUPS or len(related) < FEWEST_RELATED_PAIRS:
        raise ModelError(
            f"{labelled.name} is too little to train and validate on. That takes {FEWEST_GROUPS} "
            f"groups of two songs or more, and {FEWEST_RELATED_PAIRS} related pairs in all; it "
            f"has {len(set(related))} and {len(related)}."
        )


def train_own(
    labelled: LabelledSet,
    choices: Sequence[tuple[str, str]],
    seed: int = 0,
    progress: Progress = silent,
    schedule: Schedule | None = None,
) -> OwnEnsemble:
    """`choices` are (feature, metric), each feature once."""
    check_enough(labelled)
    members, left_out = _usable(labelled, choices, schedule or SCHEDULE, stage(progress, 0, 0.02))
    rng, pairs = np.random.default_rng(seed), labelled.pairs()
    folds = _folds(labelled.groups, rng)[pairs]
    songs = len(labelled.songs)
    # Each score less its own fold's threshold, so that the folds can be pooled.
    margins = np.full((len(members) + 1, songs, songs), np.nan, np.float32)
    losses = []
    edges = np.linspace(0.02, 1, FOLDS + 2)
    for fold in range(FOLDS):
        step = _titled(stage(progress, *edges[fold : fold + 2]), f"Fold {fold + 1} of {FOLDS}")
        learnt = _Sample.of(labelled, pairs[(folds != fold).all(axis=1)], rng)
        unseen = _Sample.of(labelled, pairs[(folds == fold).all(axis=1)], rng)
        watched = unseen.images(members, stage(step, 0, 0.05)), unseen.related
        voters, thresholds, curves = _train(members, learnt, seed, stage(step, 0.05, 0.9), watched)
        scores = unseen.scores(voters, stage(step, 0.9, 1))
        margins[:, unseen.pairs[:, 0], unseen.pairs[:, 1]] = scores - thresholds[:, None]
        losses.append(curves)
    step = _titled(stage(progress, edges[-2], 1), "All the songs")
    voters, thresholds, _ = _train(members, _Sample.of(labelled, pairs, rng), seed, step)

    trials = [Trial(m, labelled.groups, labelled.groups, ~np.isnan(m)) for m in margins]
    performances = [
        _performance(FEATURES[voter.feature].label, trial, voter.weight, (curve[0], curve[1]))
        for voter, trial, curve in zip(voters, trials[:-1], np.mean(losses, axis=0), strict=True)
    ]
    performances.append(_performance(ENSEMBLE, trials[-1]))
    return OwnEnsemble(
        labelled,
        tuple(voters),
        float(thresholds[-1]),
        seed,
        tuple(performances),
        measure(trials[-1], 0),
        left_out,
    )


@dataclass(frozen=True, eq=False)
class _Sample:
    songs: tuple[Song, ...]
    pairs: np.ndarray
    related: np.ndarray

    @classmethod
    def of(cls, labelled: LabelledSet, pairs: np.ndarray, rng: np.random.Generator) -> "_Sample":
        pairs = rng.permutation(pairs)
        related = np.equal(*labelled.groups[pairs].T)
        alike = np.flatnonzero(related)[: MOST_PAIRS // 2]
        kept = np.append(alike, np.flatnonzero(~related)[: MOST_PAIRS - len(alike)])
        return cls(labelled.songs, pairs[kept], related[kept])

    def images(self, members: Sequence[Member], progress: Progress) -> np.ndarray:
        """Each pair's most promising window. It is found without the label, as in use."""
        windows = np.empty((len(members), len(self.pairs), WINDOW, WINDOW), np.float32)
        for index, (a, b) in enumerate(self.pairs):
            progress(index / len(self.pairs), "Drawing the images")
            whole = [
                fill_window(feature_image(self.songs[a], self.songs[b], m.feature, m.metric))
                for m in members
            ]
            contrast = window_contrast(np.sum(whole, axis=0))
            top, left = np.unravel_index(contrast.argmax(), contrast.shape)
            windows[:, index] = [own[top : top + WINDOW, left : left + WINDOW] for own in whole]
        return windows

    def scores(self, voters: Sequence[Voter], progress: Progress) -> np.ndarray:
        """[sub-models and ensemble, pairs]"""
        scores = np.empty((len(voters) + 1, len(self.pairs)))
        for index, (a, b) in enumerate(self.pairs):
            progress(index / len(self.pairs), "Scoring the pairs")
            scores[:, index] = votes(self.songs[a], self.songs[b], voters)
        return scores


def _train(
    members: Sequence[Member],
    sample: _Sample,
    seed: int,
    progress: Progress,
    watched: tuple[np.ndarray, np.ndarray] | None = None,
) -> tuple[list[Voter], np.ndarray, np.ndarray]:
    """The voters, the thresholds of each and of the ensemble, and the loss curves."""
    images = sample.images(members, stage(progress, 0, 0.1))
    learning = stage(progress, 0.1, 0.85)
    voters, fits = train_ensemble(members, images, sample.related, seed, learning, watched)
    scores = sample.scores(voters, stage(progress, 0.85, 1))
    thresholds = [balanced_threshold(own[sample.related], own[~sample.related]) for own in scores]
    curves = [(fit.training_loss, fit.validation_loss) for fit in fits]
    return voters, np.array(thresholds), np.array(curves)


def _usable(
    labelled: LabelledSet,
    choices: Sequence[tuple[str, str]],
    schedule: Schedule,
    progress: Progress,
) -> tuple[list[Member], tuple[str, ...]]:
    names = [name for name, _ in choices]
    if not names or len(set(names)) < len(names):
        raise ModelError("Choose at least one feature, and each feature only once.")
    for done, song in enumerate(labelled.songs):
        progress(done / len(labelled.songs), "Measuring the features")
        bar_features(song, names)
    left_out = tuple(
        name
        for name in names
        if np.mean([defined_bars(s, name).mean() for s in labelled.songs]) < _FEWEST_MEASURED_BARS
    )
    if len(left_out) == len(names):
        raise ModelError(
            "These songs give the chosen features next to nothing to count. "
            "A melody alone has no chords, vertical intervals or texture."
        )
    return [Member(*choice, schedule) for choice in choices if choice[0] not in left_out], left_out


def _folds(groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each song's fold. Groups are dealt largest first, so that related pairs are shared out."""
    sizes = np.bincount(groups)
    order = np.lexsort((rng.random(len(sizes)), -sizes))
    return (np.argsort(order) % FOLDS)[groups]


def _performance(
    label: str,
    trial: Trial,
    weight: float | None = None,
    losses: tuple[np.ndarray, np.ndarray] | None = None,
) -> Performance:
    scores = trial.split()
    alarms, hits, _ = roc_curve(*scores)
    return Performance(label, weight, confusion(*scores, 0), auc(*scores), (alarms, hits), losses)


def _titled(progress: Progress, title: str) -> Progress:
    return lambda share, step: progress(share, f"{title}: {step.lower()}")
