"""Fit the networks that judge alignments, so that a pair's best path tells related from not."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch.nn.functional import softplus

from msim_gui.engine.align import steps
from msim_gui.engine.align import terms as term
from msim_gui.engine.align.evidence import Scorer, summed_stretches
from msim_gui.engine.align.profile import ONSET, Ear, Profile, build_profile
from msim_gui.engine.align.propose import Paths, propose
from msim_gui.progress import Progress, silent
from msim_gui.song.model import Song
from msim_gui.training.borrowing import shift_into_key
from msim_gui.training.default.networks import fresh_perceptron, frozen, parameters
from msim_gui.training.default.pairs import Pair

PATHS_KEPT = 4
UNITS = 16
DECISION = 3.0  # nats: the loss cares most about pairs near this much evidence
HOPELESS = -3.0  # nats: related pairs below this were varied past recognition, and teach nothing
EASY, EASY_KEPT = -3.0, 0.2  # of unrelated pairs below so many nats, a sample stands for all
HIDDEN_IN = 2.0  # a related pair counts as found in songs up to this much larger in size
BATCH = 256
DECAY = 3e-4
FIRST_TERMS = {
    term.SAME_PLACES: 0.5,
    term.HALVED: -2.0,
    term.OTHER_METRE: -1.5,
    term.HIGHER_PRIOR: 1.0,
    term.LOWER_PRIOR: 0.6,
    term.SIZE: -1.0,
    term.CONSTANT: -7.0,
}
# The cost of the search keeps its first weights: more notes and more lines take longer odds.
SEARCH_TERMS = [term.HIGHER_PRIOR, term.LOWER_PRIOR, term.SIZE]
# Generated borrowings teach too little of these two, so they are set by design and never fitted.
SET_TERMS = {term.OVERLAY: 5.0, term.VOCABULARY: 25.0}


@dataclass(frozen=True)
class Example:
    """A pair's most promising paths, described."""

    rows: np.ndarray
    lengths: np.ndarray
    terms: np.ndarray
    related: bool
    weight: float


def first_scorer() -> Scorer:
    """A plain count of agreements, in torch, from which fitting starts."""
    pitch = fresh_perceptron(steps.CONTEXT + steps.PITCH_ONLY, UNITS)
    rhythm = fresh_perceptron(steps.RHYTHM_ONLY + steps.CONTEXT, UNITS)
    with torch.no_grad():
        pitch.direct[steps.SAME_PITCH - steps.PITCH_COLUMNS.start] = 1.1
        rhythm.direct[steps.IN_TIME] = 0.4
        rhythm.hidden[:, 0], rhythm.bias[0], rhythm.output[0] = 0, 1, -1.0
    terms = torch.tensor([FIRST_TERMS.get(index, 0.0) for index in range(term.TERMS)])
    return Scorer(pitch, rhythm, terms.requires_grad_(), np.zeros(2))


def frozen_scorer(scorer: Scorer) -> Scorer:
    terms = scorer.terms.detach().numpy().copy()
    terms[list(SET_TERMS)] = list(SET_TERMS.values())
    return Scorer(frozen(scorer.pitch), frozen(scorer.rhythm), terms, scorer.unrelated)


def with_unrelated_steps(scorer: Scorer, pairs: Iterable[Pair], ear: Ear) -> Scorer:
    """Measure the steps of melodies that are paired note for note, with no search, in one key."""
    rows = []
    for pair in pairs:
        a, b = build_profile(pair.a, ear), build_profile(pair.b, ear)
        if a.lines and b.lines:
            slots = np.arange(min(a.stops[0], b.stops[0]), dtype=np.int32)
            shift = shift_into_key(a.lines[0].pitch, b.lines[0].pitch) % 12
            bounds = np.array([[0, len(slots)]])
            path = Paths(np.column_stack([slots, slots]), bounds, np.array([shift]), np.ones(1))
            rows.append(steps.step_rows(a, b, path))
    return replace(scorer, unrelated=np.mean(scorer.steps(np.concatenate(rows)), axis=1))


def examples_of(
    pairs: Iterable[Pair], ear: Ear, scorer: Scorer, rng: np.random.Generator
) -> list[Example]:
    profiles: WeakKeyDictionary[Song, Profile] = WeakKeyDictionary()
    examples = []
    for pair in pairs:
        for song in (pair.a, pair.b):
            if song not in profiles:
                profiles[song] = build_profile(song, ear)
        a, b = profiles[pair.a], profiles[pair.b]
        paths = propose(a, b, a.segments, b.segments)
        rows, terms = steps.step_rows(a, b, paths), term.path_terms(a, b, paths, ear)
        total = summed_stretches(np.add(*scorer.steps(rows)), paths.bounds)[0]
        terms[:, list(SET_TERMS)] = 0
        total += terms @ scorer.terms
        weight = 1.0
        if not pair.borrowed and total.max(initial=EASY) <= EASY:
            weight = (rng.random() < EASY_KEPT) / EASY_KEPT
        if pair.borrowed:
            terms[:, term.SIZE] += HIDDEN_IN * rng.random()
            onsets = b.facts[paths.steps[:, 1], ONSET]
            inside = np.append(
                0, np.cumsum((onsets >= pair.borrowed[0]) & (onsets < pair.borrowed[1]))
            )
            total[np.diff(inside[paths.bounds])[:, 0] < 0.4 * np.diff(paths.bounds)[:, 0]] = -np.inf
        kept = [path for path in np.argsort(-total)[:PATHS_KEPT] if total[path] > -np.inf]
        if kept and weight:
            described = [rows[slice(*paths.bounds[path])] for path in kept]
            lengths = np.array([len(path) for path in described])
            packed = np.concatenate(described).astype(np.float16)
            examples.append(Example(packed, lengths, terms[kept], bool(pair.borrowed), weight))
    return examples


def fit_scorer(
    scorer: Scorer,
    examples: list[Example],
    epochs: int,
    rng: np.random.Generator,
    progress: Progress = silent,
) -> None:
    related = sum(example.related for example in examples)
    unrelated = sum(example.weight for example in examples) - related
    unrelated_weight = np.exp(DECISION) * related / unrelated
    weights = [*parameters(scorer.pitch), *parameters(scorer.rhythm)]
    optimiser = torch.optim.Adam([scorer.terms])
    optimiser.add_param_group({"params": weights, "weight_decay": DECAY})
    batches = max(len(examples) // BATCH, 1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [0.015, 0.005], epochs * batches + 1)
    for epoch in range(epochs):
        progress(epoch / epochs, "Fitting the alignment's scores")
        for members in np.array_split(rng.permutation(len(examples)), batches):
            batch = [examples[index] for index in members]
            margin = torch.logaddexp(_evidence(scorer, batch), torch.tensor(HOPELESS)) - DECISION
            labels = torch.tensor([example.related for example in batch])
            losses = torch.where(labels, softplus(-margin), unrelated_weight * softplus(margin))
            optimiser.zero_grad()
            (losses * torch.tensor([example.weight for example in batch])).mean().backward()
            scorer.terms.grad[SEARCH_TERMS] = 0
            torch.nn.utils.clip_grad_norm_([*weights, scorer.terms], 3.0)
            optimiser.step()
            schedule.step()


def _evidence(scorer: Scorer, batch: list[Example]) -> torch.Tensor:
    """Each pair's evidence, summed as odds over its paths."""
    rows = torch.from_numpy(np.concatenate([example.rows for example in batch])).float()
    terms = torch.from_numpy(np.concatenate([example.terms for example in batch]))
    lengths = np.concatenate([example.lengths for example in batch])
    bounds = np.column_stack([np.cumsum(lengths) - lengths, np.cumsum(lengths)])
    by_step = torch.add(*scorer.steps(rows))
    totals, inside = summed_stretches(by_step.detach().numpy(), bounds)
    # Zero in value, this gives the totals their gradient.
    slope = (by_step - by_step.detach()) * torch.from_numpy(inside)
    of_path = torch.from_numpy(np.repeat(np.arange(len(lengths)), lengths))
    by_path = (torch.from_numpy(totals).float() + terms @ scorer.terms).index_add(0, of_path, slope)
    counts = np.array([len(example.lengths) for example in batch])
    filled = torch.from_numpy(np.arange(PATHS_KEPT) < counts[:, None])
    return torch.full(filled.shape, -1e4).masked_scatter(filled, by_path).logsumexp(dim=1)
