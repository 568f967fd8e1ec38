"""What the library's index keeps of a song. It depends on no model, key or tempo.

`steps` has a row for each note of each line; `bars` has a row for each bar.
"""

from dataclasses import dataclass

import numpy as np
import safetensors.numpy

from msim_gui.engine.lines import Line, song_lines
from msim_gui.features.registry import FEATURES, PAPER_FEATURES
from msim_gui.song.model import Song

SKETCH_VERSION = 1  # raise it when a song's sketch changes, its lines or features included
REACH = 3  # notes back that a step is coded from
RHYTHMS = 13  # classes of a step's time over that of the step before, three to a doubling
NO_STEP = 12 * RHYTHMS  # the code for a step from before the line's start
SLICES = 12  # of equal mass, that a bar's histogram is cut into
BAR_WIDTH = sum(SLICES if FEATURES[name].bins else 1 for name in PAPER_FEATURES)


@dataclass(frozen=True, eq=False)
class Sketch:
    steps: np.ndarray  # uint8 [note, REACH]
    bars: np.ndarray  # uint8 [bar, BAR_WIDTH]

    def packed(self) -> bytes:
        return safetensors.numpy.save({"steps": self.steps, "bars": self.bars})


def sketch(song: Song) -> Sketch:
    lines = [line_steps(line) for line in song_lines(song)]
    return Sketch(np.concatenate([np.empty((0, REACH), np.uint8), *lines]), bar_slices(song))


def line_steps(line: Line) -> np.ndarray:
    codes = np.full((len(line.pitch), REACH), NO_STEP, np.uint8)
    gap = np.diff(line.onset)
    gap_before = np.concatenate([gap[:1], gap])
    for back in range(1, min(REACH + 1, len(codes))):
        ratio = (line.onset[back:] - line.onset[:-back]) / gap_before[:-back] / back
        rhythm = np.clip(np.rint(3 * np.log2(ratio)) + RHYTHMS // 2, 0, RHYTHMS - 1)
        codes[back:, back - 1] = (line.pitch[back:] - line.pitch[:-back]) % 12 * RHYTHMS + rhythm
    return codes


def bar_slices(song: Song) -> np.ndarray:
    return np.zeros((song.bar_count, BAR_WIDTH), np.uint8)
