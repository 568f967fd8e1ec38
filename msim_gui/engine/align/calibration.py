"""Set evidence against chance: what unrelated pairs of the same size reach."""

from dataclasses import dataclass

import numpy as np

from msim_gui.engine.result import Chance

THRESHOLD = 0.5
HALFWAY = 8.0  # nats beyond the threshold at which the score is halfway from it to 0 or 1


@dataclass(frozen=True, eq=False)
class Calibration:
    """A pair's size is the sum of its songs' `Profile.size`."""

    sizes: np.ndarray  # rising: those of the groups of reference pairs
    levels: np.ndarray  # [size] the evidence that the threshold asks for
    rarities: np.ndarray  # rising: "1 in so many"
    margins: np.ndarray  # [size, rarity] the evidence above the level that so few pairs reach

    def level(self, size: float) -> float:
        """Evidence has already paid for the search, so past the longest pairs this stays flat."""
        return float(np.interp(size, self.sizes, self.levels))

    def chance(self, margin: float, size: float, corpus: str) -> Chance:
        margins = [np.interp(size, self.sizes, column) for column in self.margins.T]
        rarity = np.exp(np.interp(margin, margins, np.log(self.rarities)))
        return Chance(round(float(rarity), 2), bool(margin > margins[-1]), corpus)


def score_of(margin: np.ndarray) -> np.ndarray:
    """From 0 to 1 without ever flattening, so that even strong matches keep their order."""
    return THRESHOLD + margin / (np.abs(margin) + HALFWAY) / 2
