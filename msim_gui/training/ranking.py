"""Which features and metrics separate a labelled set, with no training.

A pair's score is the contrast of its best 8 x 8 window: how much brighter the diagonal is than the
window as a whole. That is the pattern that the paper's authors looked for by eye.
"""

from dataclasses import dataclass

import numpy as np

from msim_gui.engine.result import WINDOW
from msim_gui.features.extract import bar_features, defined_bars
from msim_gui.features.metrics import similarity_image
from msim_gui.features.registry import FEATURES, METRICS, PAPER_FEATURES
from msim_gui.progress import Progress, silent, stage
from msim_gui.song.model import Song
from msim_gui.training.labelled import LabelledSet
from msim_gui.training.statistics import Estimate, measure

_RESAMPLES = 200
_BLOCK_CELLS = 2**18


@dataclass(frozen=True)
class Ranked:
    feature: str
    metric: str
    auc: Estimate
    first: Estimate  # the share of queries whose best candidate is related
    measured: float  # the share of bars in which the feature had something to count


def rank_features(labelled: LabelledSet, progress: Progress = silent) -> list[Ranked]:
    """Every feature under each of its metrics, the highest AUC first."""
    for done, song in enumerate(labelled.songs):
        progress(0.1 * done / len(labelled.songs), "Measuring the features")
        bar_features(song, FEATURES)
    choices = [(name, metric) for name, feature in FEATURES.items() for metric in feature.metrics]
    edges = np.linspace(0.1, 1, len(choices) + 1)
    ranked = []
    for index, (name, metric) in enumerate(choices):
        scores = contrast_scores(labelled, name, metric, stage(progress, *edges[index : index + 2]))
        measures = measure(labelled.trial(scores), np.inf, _RESAMPLES)
        defined = np.concatenate([defined_bars(song, name) for song in labelled.songs])
        ranked.append(Ranked(name, metric, measures.auc, measures.first, float(defined.mean())))
    return sorted(ranked, key=lambda row: -row.auc.value)


def best_metrics(ranked: list[Ranked]) -> list[Ranked]:
    """Only the first row of each feature."""
    first = {row.feature: row for row in reversed(ranked)}
    return [row for row in ranked if first[row.feature] is row]


def ranking_rows(ranked: list[Ranked]) -> list[tuple[object, ...]]:
    """For a spreadsheet, with a header."""
    header = ("rank", "feature", "metric", "auc", "auc_low", "auc_high", "first", "bars_measured")
    rows: list[tuple[object, ...]] = [(*header, "group", "in_paper")]
    for place, row in enumerate(ranked, 1):
        figures = (row.auc.value, row.auc.low, row.auc.high, row.first.value, row.measured)
        rounded = (None if figure is None else round(figure, 4) for figure in figures)
        where = FEATURES[row.feature].group, row.feature in PAPER_FEATURES
        rows.append((place, row.feature, row.metric, *rounded, *where))
    return rows


def contrast_scores(
    labelled: LabelledSet, name: str, metric: str, progress: Progress = silent
) -> np.ndarray:
    """[queries, candidates]. The songs are laid end to end, so that one image holds many pairs."""
    rows, blank_rows, row_song = _end_to_end([labelled.songs[i] for i in labelled.queries], name)
    columns, blank_columns, column_song = _end_to_end(
        [labelled.songs[i] for i in labelled.candidates], name
    )
    firsts = np.unique(column_song[column_song >= 0], return_index=True)[1]
    scores = np.full((len(labelled.queries), len(labelled.candidates)), -np.inf, np.float32)
    step = max(8 * WINDOW, _BLOCK_CELLS // len(columns))
    for top in range(0, len(row_song), step):
        progress(top / len(row_song), f"{FEATURES[name].label}, {METRICS[metric]}")
        block, songs = slice(top, top + step + WINDOW - 1), row_song[top : top + step]
        image = similarity_image(name, metric, rows[block], columns)
        contrast = window_contrast(image, (blank_rows[block], blank_columns))
        best = np.maximum.reduceat(contrast[:, column_song >= 0], firsts, axis=1)
        np.maximum.at(scores, songs[songs >= 0], best[songs >= 0])
    return scores.round(5)  # so that rounding errors break no ties


def window_contrast(
    image: np.ndarray, undefined: tuple[np.ndarray, np.ndarray] | None = None
) -> np.ndarray:
    """For each window, by its first bars: the mean of its diagonal less the mean of it all.

    The cells of `undefined` rows and columns count as the window's mean, so two silences that
    coincide add nothing.
    """
    if undefined is None:
        diagonal, whole = _window_sums(image)
        return diagonal / WINDOW - whole / WINDOW**2
    known = np.outer(~undefined[0], ~undefined[1]).view(np.uint8)
    (diagonal, whole), (on_diagonal, cells) = _window_sums(image * known), _window_sums(known)
    return (diagonal - on_diagonal * whole / np.maximum(cells, 1)) / WINDOW


def _window_sums(image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    diagonal = whole = image
    for step in (1, 2, 4):  # doubling reaches the window's 8 bars
        diagonal = diagonal[step:, step:] + diagonal[:-step, :-step]
        whole = whole[step:] + whole[:-step]
        whole = whole[:, step:] + whole[:, :-step]
    return diagonal, whole


def _end_to_end(songs: list[Song], name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every bar's value, whether it is blank, and each window's song: -1 where it spans two."""
    values, blank = [], []
    for song in songs:
        bars = np.arange(max(song.bar_count, WINDOW)) % song.bar_count  # a short one is repeated
        values.append(bar_features(song, [name])[name][bars])
        blank.append(~defined_bars(song, name)[bars])
    owner = np.repeat(np.arange(len(songs)), list(map(len, blank)))
    first, last = owner[: 1 - WINDOW], owner[WINDOW - 1 :]
    return np.concatenate(values), np.concatenate(blank), np.where(first == last, first, -1)
