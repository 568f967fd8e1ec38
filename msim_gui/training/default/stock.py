"""Material that is nobody's: scales, repeated notes, broken chords and aimless wandering."""

import numpy as np

from msim_gui.training.rewriting import Tune, stepped

_BROKEN_CHORDS = (
    (0, 4, 2, 4),
    (0, 2, 4, 7),
    (0, 2, 4, 2),
    (0, 4, 7, 4),
    (0, 2, 4),
    (0, 2, 4, 7, 4, 2),
    (0, 4, 7, 9, 11, 9, 7, 4),
    (0, 7),
    (0, 4),
    (0,),
)
_PROGRESSIONS = ((0,), (0, 4), (0, 3, 4, 0), (0, 4, 5, 3), (0, 5, 3, 4), (5, 3, 0, 4), (1, 4, 0, 0))
_RHYTHMS = ((0.5,), (0.5,), (0.25,), (1.0,), (1.0,), (0.75, 0.25), (1.0, 0.5, 0.5))
_C_MAJOR = np.array([p for p in range(128) if p % 12 in (0, 2, 4, 5, 7, 9, 11)])


def aimless_tunes(count: int, rng: np.random.Generator) -> list[Tune]:
    """Random tunes that share one manner, unlike that of any real melody, and nothing else."""
    values = rng.choice([0.25, 0.5, 0.5, 1.0, 1.0, 1.5, 2.0], rng.integers(1, 6))
    reach, walks, diatonic = rng.integers(2, 7), rng.random() < 0.6, rng.random() < 0.6
    tunes = []
    for notes in rng.integers(24, 200, count):
        steps = rng.integers(-reach, reach + 1, notes)
        steps = np.abs(np.cumsum(steps) % 28 - 14) - 7 if walks else steps
        pitches = [
            stepped(67, step, _C_MAJOR) if diatonic else 67 + step for step in steps.tolist()
        ]
        lengths = rng.choice(values, notes)
        tunes.append(list(zip((np.cumsum(lengths) - lengths).tolist(), pitches, strict=True)))
    return tunes


def stock_tune(length: float, bar: float, rng: np.random.Generator) -> Tune:
    """`length` quarters of one stock figure, in C."""
    values = np.resize(_RHYTHMS[rng.integers(len(_RHYTHMS))], int(length * 4))
    onsets = np.cumsum(values) - values
    onsets = onsets[onsets < length]
    kind = rng.random()
    if kind < 0.45:
        reach = int(rng.choice([4, 7, 7, 7, 8, 14]))
        up = list(range(reach + 1))
        shapes = (up, up[::-1], up + up[-2:0:-1], up + up[::-1])
        steps = np.resize(shapes[rng.integers(len(shapes))], len(onsets))
        if kind < 0.07:
            return list(zip(onsets.tolist(), (60 + steps).tolist(), strict=True))
        steps = steps + rng.integers(7) * (rng.random() < 0.4)
    else:
        roots = np.array(_PROGRESSIONS[rng.integers(len(_PROGRESSIONS))])
        figure = np.resize(_BROKEN_CHORDS[rng.integers(len(_BROKEN_CHORDS))], len(onsets))
        steps = roots[(onsets // bar).astype(int) % len(roots)] + figure
    pitches = [stepped(60, step, _C_MAJOR) for step in steps.tolist()]
    return list(zip(onsets.tolist(), pitches, strict=True))
