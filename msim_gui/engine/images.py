"""A feature's comparative image of two songs."""

import numpy as np

from msim_gui.features.extract import bar_features
from msim_gui.features.metrics import similarity_image
from msim_gui.song.model import Song


def feature_image(a: Song, b: Song, feature: str, metric: str, shift: int = 0) -> np.ndarray:
    """`shift` lowers B by so many semitones, and is only for the folded fifths histogram."""
    values_a, values_b = (bar_features(song, [feature])[feature] for song in (a, b))
    if shift:
        values_b = np.roll(values_b, -7 * shift, axis=1)
    return similarity_image(feature, metric, values_a, values_b)
