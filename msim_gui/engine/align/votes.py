"""The features' sub-models vote on the eight bars around each alignment."""

import numpy as np

from msim_gui.engine.images import feature_image
from msim_gui.engine.model import Voter
from msim_gui.engine.network import window_logits
from msim_gui.engine.result import WINDOW
from msim_gui.features.extract import defined_bars
from msim_gui.features.registry import FIFTHS
from msim_gui.song.model import Song


class FeatureImages:
    """A pair's images, with the one feature that depends on the key compared in a common key."""

    def __init__(self, a: Song, b: Song) -> None:
        self.a, self.b = a, b
        self._images: dict[tuple[str, str, int], np.ndarray] = {}

    def image(self, feature: str, metric: str, shift: int) -> np.ndarray:
        key = feature, metric, shift % 12 if feature == FIFTHS else 0
        if key not in self._images:
            self._images[key] = feature_image(self.a, self.b, *key)
        return self._images[key]

    def windows(
        self, feature: str, metric: str, bars: np.ndarray, shifts: np.ndarray
    ) -> np.ndarray:
        """[window, 8, 8] for bars [window, (A, B), 8]; NaN where the feature is undefined."""
        rows, columns = bars[:, 0, :, None], bars[:, 1, None, :]
        cells = np.empty((len(bars), WINDOW, WINDOW), np.float32)
        shifts = shifts * (feature == FIFTHS)
        for shift in set(shifts.tolist()):
            alike = shifts == shift
            cells[alike] = self.image(feature, metric, shift)[rows[alike], columns[alike]]
        defined = defined_bars(self.a, feature)[rows] & defined_bars(self.b, feature)[columns]
        return np.where(defined, cells, np.float32(np.nan))


def window_bars(a: Song, b: Song, middles: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """Around onsets [window, (A, B)] that are aligned: A's bars, and B's that sound with them."""
    first = np.clip(a.bar_at(middles[:, 0]) - WINDOW // 2 + 1, 0, max(a.bar_count - WINDOW, 0))
    rows = (first[:, None] + np.arange(WINDOW)) % a.bar_count
    centres = (a.barlines[rows] + a.barlines[rows + 1]) / 2 - 0.2
    columns = b.bar_at(middles[:, 1:] + (centres - middles[:, :1]) * ratios[:, None])
    return np.stack([rows, columns], axis=1)


def vote(voter: Voter, windows: np.ndarray) -> np.ndarray:
    """From -1 to 1, and the weaker the more of the window's diagonal is undefined."""
    undefined = np.isnan(windows)
    if undefined.all():
        return np.zeros(len(windows))
    say = 1 - undefined.diagonal(axis1=1, axis2=2).mean(axis=1)
    neutral = np.where(undefined, voter.parameters["mean"], windows)
    return say * np.tanh(window_logits(voter.network, neutral) / 3)
