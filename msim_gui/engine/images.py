"""A feature's comparative image of two songs."""

import numpy as np

from msim_gui.features.extract import bar_features
from msim_gui.features.metrics import similarity_image
from msim_gui.song.model import Song


def feature_image(a: Song, b: Song, feature: str, metric: str) -> np.ndarray:
    values_a, values_b = (bar_features(song, [feature])[feature] for song in (a, b))
    return similarity_image(feature, metric, values_a, values_b)
