"""Judge the alignments of two songs: each one's evidence, its edges and where that came from."""

from dataclasses import dataclass

import numpy as np

from msim_gui.engine.align import steps, terms
from msim_gui.engine.align import traits as trait
from msim_gui.engine.align.aligner import Aligner
from msim_gui.engine.align.evidence import best_stretches, summed_stretches
from msim_gui.engine.align.profile import ONSET, Profile
from msim_gui.engine.align.propose import Paths

COMMONPLACE_CEILING = -1.0  # nats: stock material stays this far below the threshold
FEWEST_SHARED = 6  # pitches: any fewer are commonplace, however alike their surroundings
SHORT = 8  # steps


@dataclass(frozen=True, eq=False)
class Findings:
    """One row for each of `paths`."""

    paths: Paths
    edges: np.ndarray  # [path, (first step, stop)] of the stretch that is alike
    terms: np.ndarray
    evidence: np.ndarray
    sources: np.ndarray  # [path, alignment map] nats above what unrelated notes give
    commonplace: np.ndarray
    same_pitch: np.ndarray  # [step]
    in_time: np.ndarray  # [step]

    def middles(self, a: Profile, b: Profile) -> np.ndarray:
        """[path, (A, B)] onsets of the middle pair of notes."""
        slots = self.paths.steps[self.edges.sum(axis=1) // 2]
        return np.column_stack([a.facts[slots[:, 0], ONSET], b.facts[slots[:, 1], ONSET]])


def judge_paths(a: Profile, b: Profile, paths: Paths, aligner: Aligner) -> Findings:
    rows, described = steps.step_rows(a, b, paths), terms.path_terms(a, b, paths, aligner.ear)
    pitch, rhythm = aligner.scorer.steps(rows)
    total, inside = summed_stretches(pitch + rhythm, paths.bounds)
    weighed = described * aligner.scorer.terms
    sources = np.column_stack(
        [
            _sums((pitch - aligner.scorer.unrelated[0]) * inside, paths.bounds),
            _sums((rhythm - aligner.scorer.unrelated[1]) * inside, paths.bounds)
            + weighed[:, terms.SAME_PLACES],
            weighed[:, terms.OVERLAY],
            weighed[:, terms.VOCABULARY],
        ]
    )
    same_pitch, in_time = rows[:, steps.SAME_PITCH] > 0, rows[:, steps.IN_TIME] > 0
    edges = _edges(pitch + rhythm, same_pitch, in_time, paths.bounds)
    return Findings(
        paths,
        edges,
        described,
        total + weighed.sum(axis=1),
        sources,
        _commonplace(a, b, paths, edges, same_pitch),
        same_pitch,
        in_time,
    )


def _sums(by_step: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    running = np.append(0, np.cumsum(by_step, dtype=np.float64))
    return running[bounds[:, 1]] - running[bounds[:, 0]]


def _edges(
    evidence: np.ndarray, same_pitch: np.ndarray, in_time: np.ndarray, bounds: np.ndarray
) -> np.ndarray:
    """A match ends where its notes stop being as alike as they are inside it.

    Plain agreement counts beside evidence, or a repeated chorus, which proves nothing new, would
    be cut off. Where that leaves only a few notes, the looser likeness around them is shown too.
    """
    timed = (in_time * 1.0 + np.roll(in_time, -1)) / 2
    likeness = np.where(same_pitch, 0.2 + timed, 0.6 * timed - 1) + 0.3 * np.clip(evidence, -2, 1)
    free = np.zeros(len(bounds))
    core, gain = best_stretches(likeness, bounds, free)
    tight, _ = best_stretches(likeness, bounds, 0.45 * np.maximum(gain, 0) / np.diff(core)[:, 0])
    telling, _ = best_stretches(evidence.astype(np.float64), bounds, free)
    loose = np.sort(np.hstack([core, telling]), axis=1)[:, [0, -1]]
    return np.where(np.diff(tight) < SHORT, loose, tight)


def _commonplace(
    a: Profile, b: Profile, paths: Paths, edges: np.ndarray, same_pitch: np.ndarray
) -> np.ndarray:
    """Whether the shared notes are few, or hardly more than a stock figure in a plain rhythm."""
    in_a, in_b = (s.traits[paths.steps[:, side], trait.PLAIN] for side, s in enumerate((a, b)))
    shared = _sums(same_pitch, edges)
    distinctive = _sums(same_pitch * (1 - (in_a + in_b) / 2), edges)
    return (shared < FEWEST_SHARED) | (distinctive <= np.minimum(0.25 * shared, 2 + 0.08 * shared))
