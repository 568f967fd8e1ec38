"""What the library's index keeps of a song. It depends on no model, key or tempo."""

from dataclasses import dataclass

import numpy as np
import safetensors.numpy

from msim_gui.engine.align.traits import bar_places
from msim_gui.engine.lines import Line, song_lines
from msim_gui.features.extract import bar_features
from msim_gui.features.registry import FEATURES, PAPER_FEATURES
from msim_gui.song.model import Role, Song

SKETCH_VERSION = 2  # raise it when a song's sketch changes, its lines or features included
REACH = 3  # notes back that a step is coded from
RHYTHMS = 13  # classes of a step's time over that of the step before, three to a doubling
NO_STEP = 12 * RHYTHMS  # the code for a step from before the line's start
PLACE = REACH  # the column after the codes: sixteenths into the bar
NO_PLACE = 16  # where the song has no metre
NOTES, VARIETY, MELODY = range(3)  # a line's notes, its different phrases, and 1 for a melody

SLICES = 16  # of equal mass, that a bar's histogram is cut into
SPAN = 64  # the distance between two bars' slices at which their similarity is 0
_WIDEST = 32  # bins: wider melodic intervals count as this
_ENDS = np.cumsum([0, *(SLICES if FEATURES[name].bins else 1 for name in PAPER_FEATURES)]).tolist()
COLUMNS = {name: slice(*_ENDS[i : i + 2]) for i, name in enumerate(PAPER_FEATURES)}
BAR_WIDTH = _ENDS[-1]


@dataclass(frozen=True, eq=False)
class Sketch:
    steps: np.ndarray  # uint8 [note, REACH codes and PLACE], line after line
    lines: np.ndarray  # int32 [line, (NOTES, VARIETY, MELODY)]
    bars: np.ndarray  # uint8 [bar, BAR_WIDTH]

    def packed(self) -> bytes:
        return safetensors.numpy.save(vars(self))


def sketch(song: Song) -> Sketch:
    lines = song_lines(song)
    facts = [
        (
            len(line.pitch),
            len(np.unique(np.convolve(line.pitch, 128 ** np.arange(4)))),
            song.parts[line.part].role is Role.MELODY and not line.lowest,
        )
        for line in lines
    ]
    return Sketch(steps_of(song, lines), np.array(facts, np.int32).reshape(-1, 3), bar_slices(song))


def steps_of(song: Song, lines: list[Line]) -> np.ndarray:
    each = (_line_steps(song, line) for line in lines)
    return np.concatenate([np.empty((0, PLACE + 1), np.uint8), *each])


def _line_steps(song: Song, line: Line) -> np.ndarray:
    steps = np.full((len(line.pitch), PLACE + 1), NO_STEP, np.uint8)
    gap = np.diff(line.onset)
    gap_before = np.concatenate([gap[:1], gap])
    for back in range(1, min(REACH + 1, len(steps))):
        ratio = (line.onset[back:] - line.onset[:-back]) / gap_before[:-back] / back
        rhythm = np.clip(np.rint(3 * np.log2(ratio)) + RHYTHMS // 2, 0, RHYTHMS - 1)
        steps[back:, back - 1] = (line.pitch[back:] - line.pitch[:-back]) % 12 * RHYTHMS + rhythm
    place, bar_length, _ = bar_places(song, line.onset)
    steps[:, PLACE] = np.where(bar_length > 0, np.rint(4 * place) % NO_PLACE, NO_PLACE)
    return steps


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
    """None for anything that is not a sketch: compiled code indexes by its values."""
    try:
        stored = Sketch(**safetensors.numpy.load(data))
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError):
        return None
    steps, lines, bars = stored.steps, stored.lines, stored.bars
    sound = (
        steps.dtype == bars.dtype == np.uint8
        and lines.dtype == np.int32
        and (steps.shape[1:], lines.shape[1:], bars.shape[1:]) == ((PLACE + 1,), (3,), (BAR_WIDTH,))
        and len(bars)
        and steps.max(initial=0) <= NO_STEP
        and steps[:, PLACE].max(initial=0) <= NO_PLACE
        and lines.min(initial=0) >= 0
        and lines[:, NOTES].sum(dtype=np.int64) == len(steps)
    )
    return stored if sound else None
