"""What the library's index keeps of a song. It depends on no model, key or tempo.

`steps` has a row for each note of each line; `bars` has a row for each bar.
"""

from dataclasses import dataclass

import numpy as np
import safetensors.numpy

from msim_gui.engine.lines import Line, song_lines
from msim_gui.features.extract import bar_features
from msim_gui.features.registry import FEATURES, PAPER_FEATURES
from msim_gui.song.model import Song

SKETCH_VERSION = 1  # raise it when a song's sketch changes, its lines or features included
REACH = 3  # notes back that a step is coded from
RHYTHMS = 13  # classes of a step's time over that of the step before, three to a doubling
NO_STEP = 12 * RHYTHMS  # the code for a step from before the line's start
STALE, HANDICAP, STEP_WIDTH = range(REACH, REACH + 3)  # columns after the codes
UNIT = 16  # to a nat

SLICES = 16  # of equal mass, that a bar's histogram is cut into
SPAN = 64  # the distance between two bars' slices at which their similarity is 0
_WIDEST = 32  # bins: wider melodic intervals count as this
_ENDS = np.cumsum([0, *(SLICES if FEATURES[name].bins else 1 for name in PAPER_FEATURES)]).tolist()
COLUMNS = {name: slice(*_ENDS[i : i + 2]) for i, name in enumerate(PAPER_FEATURES)}
BAR_WIDTH = _ENDS[-1]


@dataclass(frozen=True, eq=False)
class Sketch:
    steps: np.ndarray  # uint8 [note, REACH]
    bars: np.ndarray  # uint8 [bar, BAR_WIDTH]

    def packed(self) -> bytes:
        return safetensors.numpy.save({"steps": self.steps, "bars": self.bars})


def sketch(song: Song) -> Sketch:
    lines = [np.pad(line_steps(line), ((0, 0), (0, 2))) for line in song_lines(song)]
    return Sketch(np.concatenate([np.empty((0, STEP_WIDTH), np.uint8), *lines]), bar_slices(song))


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
    """The paper's features, so that the mean difference of two bars' columns is their distance.

    The earth mover's distance between histograms is the area between their quantile functions.
    """
    slices = np.empty((song.bar_count, BAR_WIDTH), np.uint8)
    for name, values in bar_features(song, PAPER_FEATURES).items():
        empty = np.zeros(len(values), bool)
        if values.ndim == 2:
            empty |= ~values.any(axis=1)
            above = SLICES * (1 - values.cumsum(axis=1, dtype=np.float32)[:, :_WIDEST])
            # Each bin adds to a slice's mean the share of the slice that lies above the bin.
            values = np.clip(above[:, None] - np.arange(SLICES, dtype=np.float32)[:, None], 0, 1)
            values = values.sum(axis=2)
        scaled = values.reshape(len(slices), -1) * SPAN / (FEATURES[name].span or 1)
        slices[:, COLUMNS[name]] = np.where(empty[:, None], 255, np.rint(scaled).clip(0, 255))
    return slices


def unpack_sketch(data: bytes) -> Sketch | None:
    """None for anything that is not a sketch."""
    try:
        arrays = safetensors.numpy.load(data)
        steps, bars = arrays["steps"], arrays["bars"]
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError):
        return None
    sound = (
        steps.dtype == bars.dtype == np.uint8
        and steps.shape[1:] == (STEP_WIDTH,)
        and bars.shape[1:] == (BAR_WIDTH,)
        and len(bars)
        and steps[:, :REACH].max(initial=0) <= NO_STEP
    )
    return Sketch(steps, bars) if sound else None
