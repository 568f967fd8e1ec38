"""Every map of an analysis in one form, for the screen and for exports."""

from dataclasses import dataclass

import numpy as np

from msim_gui.case.analysis import Analysis
from msim_gui.case.records import PinnedMap

MASK, RAW, WEIGHTED_SUM = "mask", "raw", "weighted_sum"
ENSEMBLE_MAPS = {
    MASK: ("Ensemble similarity mask", "The passages whose score reaches the threshold."),
    RAW: ("Raw ensemble output", "The ensemble's output for every pair of bars, unthresholded."),
    WEIGHTED_SUM: ("Weighted sum", "All the voting maps added up, each by its weight."),
}


@dataclass(frozen=True, eq=False)
class Map:
    key: str
    label: str
    meaning: str
    values: np.ndarray  # [bars of A, bars of B], 0 to 1
    undefined: tuple[np.ndarray, np.ndarray] | None = None  # bars of A and of B, drawn blank
    weight: float | None = None  # None for the ensemble's own maps and for pinned ones

    def value(self, bar_a: int, bar_b: int) -> float | None:
        if self.undefined and (self.undefined[0][bar_a] or self.undefined[1][bar_b]):
            return None
        return float(self.values[bar_a, bar_b])


def result_map(analysis: Analysis, key: str) -> Map:
    """One of ENSEMBLE_MAPS, or of the result's heatmaps."""
    from msim_gui.engine.map_names import map_label, map_meaning

    result = analysis.result
    if key in ENSEMBLE_MAPS:
        return Map(key, *ENSEMBLE_MAPS[key], getattr(result, key))
    return Map(
        key,
        map_label(key),
        map_meaning(key),
        result.heatmaps[key],
        result.undefined.get(key),
        result.weights.get(key),
    )


def pinned_map(analysis: Analysis, pinned: PinnedMap) -> Map:
    """Computed on each call: from the window, use a background job."""
    from msim_gui.features.extract import bar_features, defined_bars
    from msim_gui.features.metrics import similarity_image
    from msim_gui.features.registry import FEATURES

    name, songs = pinned.feature, (analysis.a, analysis.b)
    values_a, values_b = (bar_features(song, [name])[name] for song in songs)
    blank_a, blank_b = (~defined_bars(song, name) for song in songs)
    return Map(
        f"{name} ({pinned.metric})",
        f"{FEATURES[name].label} ({pinned.metric})",
        FEATURES[name].meaning,
        similarity_image(name, pinned.metric, values_a, values_b),
        (blank_a, blank_b),
    )
