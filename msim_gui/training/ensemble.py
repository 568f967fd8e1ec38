"""Training an ensemble of sub-models and weighing them: the paper's sections 2.4 and 2.5."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from msim_gui.engine.images import feature_image
from msim_gui.engine.model import Voter
from msim_gui.engine.network import network_from, window_probabilities
from msim_gui.progress import Progress, silent, stage
from msim_gui.song.model import Song
from msim_gui.training.fit import Fit, Schedule, fit_network, predict
from msim_gui.training.statistics import log_likelihood
from msim_gui.training.submodel import network_weights

ENSEMBLE = "Ensemble"
TAU = 0.2
VALIDATION_SHARE = 0.2


@dataclass(frozen=True)
class Member:
    feature: str
    metric: str
    schedule: Schedule


def split(labels: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Indices of the training and the validation images, 80:20 within each class."""
    order = np.random.default_rng(seed).permutation(len(labels))
    classes = (order[labels[order] == kind] for kind in (True, False))
    held = np.concatenate([rows[: round(len(rows) * VALIDATION_SHARE) or 1] for rows in classes])
    return np.setdiff1d(order, held), np.sort(held)


def ensemble_weights(log_likelihoods: Sequence[float], tau: float = TAU) -> np.ndarray:
    """The paper's posterior over sub-models, from log-likelihoods summed over the images."""
    weights = np.exp(tau * (np.array(log_likelihoods) - max(log_likelihoods)))
    return weights / weights.sum()


def train_ensemble(
    members: Sequence[Member],
    images: np.ndarray,
    labels: np.ndarray,
    seed: int,
    progress: Progress = silent,
    watched: tuple[np.ndarray, np.ndarray] | None = None,
) -> tuple[list[Voter], list[Fit]]:
    """`images` are [members, n, 8, 8].

    The validation loss follows `watched` images and labels where they are given. They influence
    nothing.
    """
    learn, held = split(labels, seed)
    watched_images, watched_labels = watched or (images[:, held], labels[held])
    edges = np.cumsum([0, *(member.schedule.epochs for member in members)])
    fits = [
        fit_network(
            images[index, learn],
            labels[learn],
            member.schedule,
            seed=seed,
            validation=(watched_images[index], watched_labels),
            progress=stage(progress, *edges[index : index + 2] / edges[-1]),
        )
        for index, member in enumerate(members)
    ]
    learnt = [network_weights(fit.network) for fit in fits]
    likelihoods = [
        log_likelihood(predict(network_from(parameters), own[held]), labels[held])
        for parameters, own in zip(learnt, images, strict=True)
    ]
    voters = [
        Voter(member.feature, member.metric, float(weight), parameters)
        for member, parameters, weight in zip(
            members, learnt, ensemble_weights(likelihoods), strict=True
        )
    ]
    return voters, fits


def votes(a: Song, b: Song, voters: Sequence[Voter]) -> np.ndarray:
    """The best window of each sub-model alone, and last of the ensemble: the pair's score."""
    maps = [
        window_probabilities(v.network, feature_image(a, b, v.feature, v.metric)) for v in voters
    ]
    together = sum(voter.weight * own for voter, own in zip(voters, maps, strict=True))
    return np.array([np.max(windows) for windows in (*maps, together)], float).clip(0, 1)
