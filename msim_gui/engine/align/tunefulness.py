"""How much a line looks like a song's melody, judged from its notes and never from its name."""

from collections.abc import Sequence

import numpy as np

from msim_gui.engine.align import traits as trait
from msim_gui.engine.lines import Line

MEASURES = 14


def line_measures(lines: Sequence[Line], traits: Sequence[np.ndarray]) -> np.ndarray:
    """[line, MEASURES], unchanged by transposing the song or doubling its note values."""
    heights = np.array([line.pitch.mean() for line in lines])
    sizes = np.array([len(line.pitch) for line in lines])
    middle = np.average(heights, weights=sizes)
    length = max(line.onset[-1] for line in lines) - min(line.onset[0] for line in lines)
    rows = []
    for line, notes, height in zip(lines, traits, heights, strict=True):
        steps, gap, mean = np.abs(np.diff(line.pitch)), np.diff(line.onset), notes.mean(axis=0)
        rows.append(
            [
                line.hidden,
                line.lowest,
                np.clip((height - middle) / 12, -1.5, 0.5),
                min(line.pitch.std() / 6, 2),
                np.mean((steps > 0) & (steps <= 2)),
                np.mean(steps > 7),
                mean[trait.REPEATED],
                mean[trait.STOCK],
                mean[trait.BACKING_SURPRISE] - mean[trait.TUNE_SURPRISE],
                mean[trait.RHYTHM_SURPRISE],
                mean[trait.PITCH_ECHO],
                mean[trait.RHYTHM_ECHO],
                np.minimum(gap, 6 * np.exp(np.log(gap).mean())).sum() / length,
                np.clip(np.log(len(line.pitch) / sizes.max()), -3, 0),
            ]
        )
    return np.array(rows, np.float32)
