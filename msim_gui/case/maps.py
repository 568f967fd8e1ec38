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
    source: np.ndarray  # [bars of A, bars of B], 0 to 1
    undefined: tuple[np.ndarray, np.ndarray] | None = None  # bars of A and of B, drawn blank
    weight: float | None = None  # None for the ensemble's own maps and for pinned ones
    threshold: float | None = None  # the mask's: lower values count as 0
    shift_note: str = ""  # how B was transposed for this map, if it was

    @property
    def title(self) -> str:
        return f"{self.label} ({self.shift_note})" if self.shift_note else self.label

    @property
    def values(self) -> np.ndarray:
        return self.part(slice(None), slice(None))[0]

    def part(
        self, rows: slice, columns: slice
    ) -> tuple[np.ndarray, tuple[np.ndarray, np.ndarray] | None]:
        """The values and the undefined bars of some cells, at a cost that follows their number."""
        values, blank = self.source[rows, columns], self.undefined
        if self.threshold is not None:
            values = values * (values >= np.float32(self.threshold))
        return values, (blank[0][rows], blank[1][columns]) if blank else None

    def value(self, bar_a: int, bar_b: int) -> float | None:
        if self.undefined and (self.undefined[0][bar_a] or self.undefined[1][bar_b]):
            return None
        return self.part(slice(bar_a, bar_a + 1), slice(bar_b, bar_b + 1))[0].item()


def voting_keys(analysis: Analysis) -> list[str]:
    """The result's heatmaps, the weightiest first. Those that all but tie keep their order."""
    weights = analysis.result.weights
    return sorted(analysis.result.heatmaps, key=lambda key: -round(weights.get(key, 0), 2))


def result_map(analysis: Analysis, key: str) -> Map:
    """One of ENSEMBLE_MAPS, or of the result's heatmaps."""
    from msim_gui.engine.explain import shift_note
    from msim_gui.engine.map_names import map_label, map_meaning

    result = analysis.result
    if key == MASK:
        return Map(key, *ENSEMBLE_MAPS[key], result.strength, threshold=result.threshold)
    if key in ENSEMBLE_MAPS:
        return Map(key, *ENSEMBLE_MAPS[key], getattr(result, key))
    shift = shift_note(result, key)
    return Map(
        key,
        map_label(key),
        map_meaning(key),
        result.heatmaps[key],
        result.undefined.get(key),
        result.weights.get(key),
        shift_note=shift,
    )


def pinned_map(analysis: Analysis, pinned: PinnedMap) -> Map:
    """Computed on each call: from the window, use a background job."""
    from msim_gui.features.extract import bar_features, defined_bars
    from msim_gui.features.metrics import similarity_image
    from msim_gui.features.registry import FEATURES, METRICS

    name, songs = pinned.feature, (analysis.a, analysis.b)
    feature = FEATURES[name]
    values_a, values_b = (bar_features(song, [name])[name] for song in songs)
    blank_a, blank_b = (~defined_bars(song, name) for song in songs)
    return Map(
        f"{name} ({pinned.metric})",
        f"{feature.label} ({METRICS[pinned.metric]})" if feature.metrics[1:] else feature.label,
        feature.meaning,
        similarity_image(name, pinned.metric, values_a, values_b),
        (blank_a, blank_b),
    )
