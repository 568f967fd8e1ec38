"""The `paper` model: Saner and Chen's training, and their Tables 7, 8 and 9."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from msim_gui.engine.images import feature_image
from msim_gui.engine.model import Model, Voter, model_bytes
from msim_gui.engine.network import fill_window
from msim_gui.engine.result import WINDOW
from msim_gui.errors import ModelError
from msim_gui.features.registry import FEATURES, PAPER_FEATURES
from msim_gui.progress import Progress, silent, stage
from msim_gui.training import paper_notes
from msim_gui.training.ensemble import ENSEMBLE, Member, split, train_ensemble, votes
from msim_gui.training.fit import Schedule, predict
from msim_gui.training.labelled import LabelledSet
from msim_gui.training.statistics import Confusion, auc, confusion, log_likelihood

THRESHOLD = 0.5
_TABLE_7 = ((0.005, 300), (0.005, 100), (0.01, 100), (0.01, 200))  # learning rates and epochs
MEMBERS = tuple(
    Member(name, FEATURES[name].metrics[0], Schedule(*settings))
    for name, settings in zip(PAPER_FEATURES, _TABLE_7, strict=True)
)
# Of the 34 training files: the shipped model's name and error rates are true of these alone.
_PAPER_FILES = "ae465b42bb33e9bf0dc071b3ac226eec501aa2468cd4e2e678594a31dbf8e9cf"


@dataclass(frozen=True)
class Result:
    """One row of a table: a sub-model, or the ensemble."""

    name: str
    confusion: Confusion
    auc: float
    loss: float


def train_paper(
    labelled: LabelledSet,
    seed: int = 0,
    progress: Progress = silent,
    members: Sequence[Member] = MEMBERS,
) -> bytes:
    """The model's file. With seed 0 it is the shipped one."""
    _check_is_the_papers(labelled)
    images, labels = _all_pairs(labelled, members, stage(progress, 0, 0.05))
    voters, _ = train_ensemble(members, images, labels, seed, stage(progress, 0.05, 1))
    about = {
        "method": paper_notes.METHOD,
        "choices": paper_notes.CHOICES,
        "recipe": "paper",
        "seed": seed,
        "training_files": labelled.hashes(),
    }
    if seed == 0 and tuple(members) == MEMBERS:
        return model_bytes(
            "paper", paper_notes.LABEL, THRESHOLD, paper_notes.ERROR_RATES, voters, about
        )
    label, unmeasured = f"{paper_notes.LABEL}, seed {seed}", "Its error rates are not measured."
    return model_bytes(f"paper-{seed}", label, THRESHOLD, unmeasured, voters, about)


def validation_results(model: Model, labelled: LabelledSet) -> list[Result]:
    """Tables 7 and 8: on the fifth of the training set's images that the model did not learn."""
    seed = model.about.get("seed")
    features = tuple(voter.feature for voter in model.voters)
    by_recipe = model.about.get("recipe") == "paper" and features == PAPER_FEATURES
    if not by_recipe or not isinstance(seed, int) or seed < 0:
        raise ModelError("Tables 7 and 8 need a model that was trained by the paper's recipe.")
    _check_is_the_papers(labelled)
    images, labels = _all_pairs(labelled, model.voters)
    held = split(labels, seed)[1]
    alone = [predict(v.network, own[held]) for v, own in zip(model.voters, images, strict=True)]
    together = np.dot([voter.weight for voter in model.voters], alone)
    return _results(model, np.array([*alone, together]), labels[held])


def independent_results(model: Model, labelled: LabelledSet) -> list[Result]:
    """Table 9: every pair of different pieces, once."""
    pairs, songs = labelled.pairs(), labelled.songs
    scores = np.transpose([votes(songs[a], songs[b], model.voters) for a, b in pairs])
    return _results(model, scores, np.equal(*labelled.groups[pairs].T))


def is_papers_training_set(labelled: LabelledSet) -> bool:
    return hashlib.sha256(" ".join(labelled.hashes()).encode()).hexdigest() == _PAPER_FILES


def _check_is_the_papers(labelled: LabelledSet) -> None:
    if not is_papers_training_set(labelled):
        raise ModelError(
            f"{labelled.name} is not the paper's 34 training files. For other songs, train an "
            "ensemble of your own, which is validated on songs left out."
        )


def _all_pairs(
    labelled: LabelledSet, members: Sequence[Member | Voter], progress: Progress = silent
) -> tuple[np.ndarray, np.ndarray]:
    """The first 8 x 8 bars of every ordered pair, each song with itself included."""
    # Folders list their files in another order on Windows.
    order = np.argsort(labelled.files)
    songs, groups = [labelled.songs[index] for index in order], labelled.groups[order]
    images = np.empty((len(members), len(songs), len(songs), WINDOW, WINDOW), np.float32)
    for index, row, column in np.ndindex(images.shape[:3]):
        progress(index / len(members), "Drawing the images")
        member = members[index]
        image = feature_image(songs[row], songs[column], member.feature, member.metric)
        images[index, row, column] = fill_window(image)[:WINDOW, :WINDOW]
    return images.reshape(len(members), -1, WINDOW, WINDOW), (groups[:, None] == groups).ravel()


def _results(model: Model, scores: np.ndarray, labels: np.ndarray) -> list[Result]:
    names = [*(voter.feature for voter in model.voters), ENSEMBLE]
    return [
        Result(
            name,
            confusion(row[labels], row[~labels], THRESHOLD),
            auc(row[labels], row[~labels]),
            -log_likelihood(row, labels) / len(labels),
        )
        for name, row in zip(names, scores, strict=True)
    ]
