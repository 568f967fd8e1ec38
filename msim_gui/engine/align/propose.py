"""Find the alignments of two songs that are worth judging."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from msim_gui.engine.align import kernel
from msim_gui.engine.align.profile import ONSET, Profile, stretch_of
from msim_gui.progress import Progress, silent
from msim_gui.threads import on_all_cores

FOLLOWED = 14  # the best combinations of lines, key and note values whose paths are traced
FOLLOWED_IN_MELODY = 8  # and as many more between the two likeliest melodies
PATHS_EACH = 24
STRONG = 12.0  # nats: a path this good is traced however much better the best one is
OTHER_VALUES = 1.0  # nats that a change of note values costs a candidate
LONGEST_WAIT = 8.5  # quarters
CELLS_A_STEP = 100_000_000  # between reports of progress


@dataclass(frozen=True, eq=False)
class Paths:
    """Alignments, end to end."""

    steps: np.ndarray  # [step, (slot of A, slot of B)]
    bounds: np.ndarray  # [path, (first step, stop)]
    shift: np.ndarray  # [path] semitones that B lies above A, from 0 to 11
    ratio: np.ndarray  # [path] B's note values over A's


def time_ratios(a: Profile, b: Profile) -> np.ndarray:
    """Equal, half and double note values, and those that make unlike bars the same length."""
    ratios = [1.0, 0.5, 2.0]
    if not (a.bar_length and b.bar_length):
        ratios += [2**-0.5, 2**0.5]
    elif (octaves := np.log2(b.bar_length / a.bar_length) % 1) > 0.01:
        ratios += [2**octaves, 2 ** (octaves - 1)]
    return np.array(ratios)


def propose(
    a: Profile,
    b: Profile,
    segments_a: np.ndarray,
    segments_b: np.ndarray,
    progress: Progress = silent,
) -> Paths:
    tables = a.table, b.table
    ratios = time_ratios(a, b)
    in_a, in_b, by_ratio = np.indices((len(segments_a), len(segments_b), len(ratios))).reshape(
        3, -1
    )
    stretch = stretch_of(ratios).astype(np.int64)[by_ratio]
    tasks = np.column_stack([segments_a[in_a], segments_b[in_b], stretch])
    prior = a.prior[a.line[tasks[:, 0]]] + b.prior[b.line[tasks[:, 2]]]
    best = _best_scores(tables, tasks, progress) / kernel.UNIT
    promise = best + (prior - OTHER_VALUES * (by_ratio > 0))[:, None]
    ranked = np.argsort(-promise, axis=None, kind="stable")
    in_melody = ranked[prior[ranked // 12] == prior.max(initial=-np.inf)]
    followed = FOLLOWED + 2 * max(len(segments_a) - len(a.lines), len(segments_b) - len(b.lines), 0)
    task, shift = np.divmod(np.union1d(ranked[:followed], in_melody[:FOLLOWED_IN_MELODY]), 12)
    floors = np.clip(0.7 * best[task, shift], 1, STRONG) * kernel.UNIT
    steps, paths = kernel.trace_paths(
        *tables, tasks[task], shift, floors.astype(np.int64), PATHS_EACH
    )
    traced = Paths(steps, paths[:, 1:], shift[paths[:, 0]], ratios[by_ratio[task]][paths[:, 0]])
    return _cut_at_jumps(a, b, traced)


def _cut_at_jumps(a: Profile, b: Profile, paths: Paths) -> Paths:
    """Where one song waits for bars while the other goes on, a path is two matches."""
    path = np.repeat(np.arange(len(paths.bounds)), np.diff(paths.bounds)[:, 0])
    root = np.sqrt(paths.ratio)[path]
    lag = b.facts[paths.steps[:, 1], ONSET] / root - a.facts[paths.steps[:, 0], ONSET] * root
    opens = (np.diff(path, prepend=-1) != 0) | (np.abs(np.diff(lag, prepend=0)) > LONGEST_WAIT)
    edges = np.append(np.flatnonzero(opens), len(path))
    bounds = np.column_stack([edges[:-1], edges[1:]])[np.diff(edges) >= kernel.FEWEST_STEPS]
    return Paths(
        paths.steps, bounds, paths.shift[path[bounds[:, 0]]], paths.ratio[path[bounds[:, 0]]]
    )


def _best_scores(
    tables: tuple[np.ndarray, np.ndarray], tasks: np.ndarray, progress: Progress
) -> np.ndarray:
    batch = CELLS_A_STEP // kernel.SEGMENT**2
    if len(tasks) <= batch:
        return kernel.best_scores(*tables, tasks)
    batches = [tasks[first : first + batch] for first in range(0, len(tasks), batch)]
    align = partial(kernel.best_scores, *tables)
    return np.concatenate(on_all_cores(align, batches, progress, "Aligning notes"))
