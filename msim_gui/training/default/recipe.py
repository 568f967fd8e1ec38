"""Build the default model from the training sets, the same each time for one seed."""

from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from msim_gui.engine.align.aligner import Aligner, arrays_of
from msim_gui.engine.align.calibration import THRESHOLD
from msim_gui.engine.align.evidence import Scorer
from msim_gui.engine.align.profile import Ear
from msim_gui.engine.model import Voter, model_bytes, read_model
from msim_gui.progress import Progress, silent, stage
from msim_gui.training.default import notes
from msim_gui.training.default.chance import PROVISIONAL, measure_chance
from msim_gui.training.default.corpus import Corpus, read_corpus
from msim_gui.training.default.ear import learn_ear
from msim_gui.training.default.lessons import PAIRS, alignment_lessons, voting_lessons
from msim_gui.training.default.pairs import PairMaker, watched
from msim_gui.training.default.scorer import (
    examples_of,
    first_scorer,
    fit_scorer,
    frozen_scorer,
    with_unrelated_steps,
)
from msim_gui.training.default.voters import learn_voters
from msim_gui.training.submodel import one_thread

VOTING_ROUNDS = 1500
REFERENCE_PAIRS = 45_000


def train_default(folder: Path, seed: int = 0, progress: Progress = silent) -> bytes:
    rng = np.random.default_rng(seed)
    return build(read_corpus(folder, rng, stage(progress, 0, 0.1)), rng, stage(progress, 0.1, 1))


def build(
    corpus: Corpus, rng: np.random.Generator, progress: Progress = silent, effort: float = 1.0
) -> bytes:
    """`effort` scales every number of pairs."""
    makers = [PairMaker(songs, rng) for songs in corpus.learning]
    rounds = round(VOTING_ROUNDS * effort)
    with one_thread(), torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed := int(rng.integers(2**31)))
        progress(0, "Learning what melodies are like")
        ear = learn_ear(list(chain(*corpus.learning)))
        scorer = _learn_scorer(makers, ear, effort, rng, stage(progress, 0.02, 0.45))
        aligner = Aligner(ear, scorer, np.zeros(0), np.zeros(0), PROVISIONAL)
        pairs = watched(voting_lessons(makers, rounds), 6 * rounds, stage(progress, 0.45, 0.55))
        voters, votes, shares = learn_voters(pairs, aligner, seed)
    aligner = replace(aligner, votes=votes, shares=shares)
    provisional = read_model(_packed(voters, aligner, corpus))
    count = round(REFERENCE_PAIRS * effort)
    calibration = measure_chance(
        corpus.reference, provisional, count, rng, stage(progress, 0.55, 1)
    )
    return _packed(voters, replace(aligner, calibration=calibration), corpus)


def _learn_scorer(
    makers: list[PairMaker], ear: Ear, effort: float, rng: np.random.Generator, progress: Progress
) -> Scorer:
    """A short round first, so that the long one keeps the paths that a fitted scorer likes."""
    scorer, start = first_scorer(), 0.0
    for share in (0.12, 0.88):
        middle, end = start + 0.9 * share, start + share
        about = round(PAIRS * len(makers) * effort * share)
        pairs = watched(
            alignment_lessons(makers, effort * share), about, stage(progress, start, middle)
        )
        examples = examples_of(pairs, ear, frozen_scorer(scorer), rng)
        fit_scorer(scorer, examples, 10, rng, stage(progress, middle, end))
        start = end
    at_random = (m.unrelated(m.melodies, m.melodies, 100) for m in makers)
    return with_unrelated_steps(frozen_scorer(scorer), chain(*at_random), ear)


def _packed(voters: list[Voter], aligner: Aligner, corpus: Corpus) -> bytes:
    held = sum(map(len, corpus.reference))
    about = {
        "method": notes.METHOD,
        "choices": notes.CHOICES,
        "reference": notes.REFERENCE.format(songs=held),
    }
    return model_bytes(
        "default", notes.LABEL, THRESHOLD, notes.ERROR_RATES, voters, about, arrays_of(aligner)
    )
