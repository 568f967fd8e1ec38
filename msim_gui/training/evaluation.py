"""Measuring any model on a labelled set."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from msim_gui.engine.compare import pair_score
from msim_gui.engine.model import Model, load_model
from msim_gui.engine.result import ModelIdentity
from msim_gui.progress import Progress, silent
from msim_gui.training.labelled import LabelledSet
from msim_gui.training.statistics import Measures, Trial, measure


@dataclass(frozen=True, eq=False)
class Evaluation:
    model: ModelIdentity
    threshold: float
    trial: Trial
    measures: Measures
    trained_on: int  # how many of the songs the model has learnt from, as far as it says


def evaluate(
    labelled: LabelledSet,
    model: str | Path | Model = "default",
    threshold: float | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """At the model's own threshold, unless another is given."""
    model = load_model(model)
    threshold = model.identity.threshold if threshold is None else threshold
    trial = labelled.trial(score_matrix(labelled, model, progress))
    learnt = str(model.about.get("training_files", ""))
    seen = sum(song.source is not None and song.source.sha256 in learnt for song in labelled.songs)
    return Evaluation(model.identity, threshold, trial, measure(trial, threshold), seen)


def score_matrix(labelled: LabelledSet, model: Model, progress: Progress = silent) -> np.ndarray:
    """[queries, candidates]. A score does not depend on which song is A, so each is found once."""
    songs, pairs = labelled.songs, labelled.pairs()
    scores = np.zeros((len(songs), len(songs)))
    for done, (a, b) in enumerate(pairs):
        progress(done / len(pairs), f"Scoring {len(pairs):,} pairs")
        scores[a, b] = scores[b, a] = pair_score(songs[a], songs[b], model)
    return scores[np.ix_(labelled.queries, labelled.candidates)]


def score_rows(labelled: LabelledSet, result: Evaluation) -> list[tuple[object, ...]]:
    """Every score for a spreadsheet, with a header."""
    trial, files = result.trial, labelled.files
    rows: list[tuple[object, ...]] = [("query", "candidate", "related", "score", "flagged")]
    for row, column in np.argwhere(labelled.compared):
        names = files[labelled.queries[row]], files[labelled.candidates[column]]
        score = float(trial.scores[row, column])
        rows.append((*names, bool(trial.related[row, column]), score, score >= result.threshold))
    return rows
