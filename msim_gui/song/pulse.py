"""Whether onsets keep to a grid: the file's own beat, or a steady pulse at another tempo."""

import numpy as np

from msim_gui.song.model import along

_BINS = 96  # to a beat
_DIVISIONS = np.array([1, 2, 3, 4, 6, 8, 12])
_FRAME = 0.01  # seconds
_WINDOW = 2048  # frames: a pianist's free timing does not hold its phase this long
_PULSE_RATES = (1.5, 14.0)  # a second
_STEADY = 0.65
_SMOOTHING = 3.0  # seconds over which a drifting pulse is followed


def grid_fit(beats: np.ndarray) -> float:
    """From 0 to 1, how closely times keep to some division of the beat, at any phase."""
    spectrum = np.abs(np.fft.rfft(_folded(beats)))
    return float(spectrum[_DIVISIONS].max() / len(beats))


def share_on_grid(beats: np.ndarray) -> float:
    """The share of times that lie exactly on a division of the beat, as a sequencer puts them."""
    return float(np.mean(np.abs(beats * 24 - np.round(beats * 24)) < 0.02))


def beat_phases(beats: np.ndarray, most: int = 4) -> list[float]:
    """The places in the beat where most times gather, each of which may be the true beat."""
    folded = _folded(beats)
    ring = np.concatenate([folded[-3:], folded, folded[:3]])
    heights = np.convolve(ring, [1, 2, 3, 4, 3, 2, 1], "valid")
    lowest = heights.max() / 5
    phases: list[float] = []
    while len(phases) < most and heights.max() > lowest:
        peak = int(heights.argmax())
        offsets = (beats - peak / _BINS + 0.5) % 1 - 0.5
        near = np.sort(offsets[np.abs(offsets) < 0.06])
        phases.append((peak / _BINS + float(near[len(near) // 2]) + 0.5) % 1 - 0.5)
        heights[(peak + np.arange(-11, 12)) % _BINS] = 0
    return phases


def looseness(beats: np.ndarray) -> float:
    """How far times usually stray from the place in the beat where most of them gather."""
    offsets = np.abs((beats - beat_phases(beats, 1)[0] + 0.5) % 1 - 0.5)
    return float(np.median(offsets[offsets < 0.1]))


def steady_pulse(seconds: np.ndarray) -> np.ndarray | None:
    """Rows of (seconds, pulses counted) for the rising onsets; None if their timing is free."""
    start = seconds[0]
    frames = np.round((seconds - start) / _FRAME).astype(np.intp)
    windows = frames[-1] // _WINDOW + 1
    if windows > 400:  # over two hours
        return None
    train = np.bincount(frames, minlength=windows * _WINDOW).reshape(windows, _WINDOW)
    sample = train[:: -(-windows // 10)]
    spectrum = np.abs(np.fft.rfft(sample.astype(np.float32), 2 * _WINDOW))
    # A player who keeps time without a click still drifts by a little.
    spectrum = np.maximum(spectrum[:, 1:-1], np.maximum(spectrum[:, :-2], spectrum[:, 2:]))
    rates = np.fft.rfftfreq(2 * _WINDOW, _FRAME)[1:-1]
    counts = sample.sum(axis=1)
    by_chance = 1.3 * np.sqrt(counts).sum() / counts.sum()
    fits = (
        spectrum.sum(axis=0)
        / counts.sum()
        * ((rates > _PULSE_RATES[0]) & (rates < _PULSE_RATES[1]))
    )
    if fits.max() < max(_STEADY, 2.5 * by_chance):
        return None
    return _followed(seconds, float(rates[fits.argmax()]))


def _followed(seconds: np.ndarray, rate: float) -> np.ndarray:
    """Track the pulse's phase. A straight line is preferred where it does as well."""
    steps = np.round(seconds - seconds[0]).astype(np.intp)
    turns = np.exp(2j * np.pi * rate * seconds)
    sums = np.bincount(steps, turns.real) + 1j * np.bincount(steps, turns.imag)
    reach = np.arange(-9, 10)
    smooth = np.convolve(sums, np.exp(-0.5 * (reach / _SMOOTHING) ** 2))[9:-9]
    heard = np.unique(steps)
    times = seconds[0] + heard
    pulses = rate * times - np.unwrap(np.angle(smooth[heard])) / (2 * np.pi)
    tracked = along(seconds, times, pulses)
    nearest = np.round(tracked)
    close = np.abs(tracked - nearest) < 0.15
    if len(np.unique(nearest[close])) > 8:
        line = np.polyfit(seconds[close], nearest[close], 1)
        if _closeness(np.polyval(line, seconds)) > 0.97 * _closeness(tracked):
            ends = times[[0, -1]]
            return np.column_stack([ends, np.polyval(line, ends)])
    return np.column_stack([times, pulses])


def _closeness(pulses: np.ndarray) -> float:
    return float(np.cos(2 * np.pi * pulses).mean())


def _folded(beats: np.ndarray) -> np.ndarray:
    return np.bincount(np.round(beats * _BINS).astype(np.int64) % _BINS, minlength=_BINS)
