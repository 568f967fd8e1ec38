"""A song's features as rows for a spreadsheet."""

from collections.abc import Iterable

import numpy as np

from msim_gui.features.extract import bar_features
from msim_gui.features.registry import FEATURES
from msim_gui.song.labels import bar_label
from msim_gui.song.model import Song


def feature_rows(song: Song, names: Iterable[str]) -> list[list[object]]:
    """A header, then one row a bar. A histogram takes a column for each bin."""
    features = bar_features(song, names)
    header: list[object] = ["bar", "seconds"]
    for name in features:
        header += [f"{name} [{label}]" for label in FEATURES[name].bins] or [name]
    table = np.column_stack([song.seconds(song.barlines[:-1]), *features.values()]).round(6)
    return [header, *([bar_label(song, bar), *row] for bar, row in enumerate(table.tolist()))]
