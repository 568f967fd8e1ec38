"""The sample player: any stretch of a set of voices, without playing what comes before it.

A voice's place in its recording and its envelopes are functions of its age alone. Only the filter
has a memory, and a short run-up restores that.
"""

import math

import numpy as np
from numba import njit

from msim_gui.sound.soundfont import RATE

VOICE = np.dtype(
    [
        ("zone", np.int64),
        ("start", np.int64),  # frames
        ("held", np.int64),  # frames from the start to the release
        ("end", np.int64),  # the frame by which it is inaudible
        ("release", np.float64),
        ("step", np.float64),  # samples of the recording a frame
        ("left", np.float64),
        ("right", np.float64),
    ]
)
AUDIBLE_FALL = 0.7  # of the volume envelope's 100 dB
_TICK = 64  # frames between updates of the envelopes
_RUN_UP = 1024


@njit(cache=True, nogil=True, fastmath=True)
def _fall(
    age: float, held: float, attack: float, hold: float, decay: float, floor: float, release: float
) -> float:
    """How far an envelope has dropped from its peak: 1 is its full depth."""
    decayed = max(min(age, held) - attack - hold, 0.0) / decay
    return min(decayed, floor) + max(age - held, 0.0) / release


@njit(cache=True, nogil=True, fastmath=True)
def add_voices(
    out: np.ndarray, start: int, voices: np.ndarray, zones: np.ndarray, samples: np.ndarray
) -> None:
    """Add frames from `start` on to `out`, float32 [frames, 2]."""
    for index in range(len(voices)):
        voice = voices[index]
        zone = zones[voice.zone]
        offset = voice.start - start
        first = max(-offset - _RUN_UP, 0) // _TICK * _TICK
        last = min(voice.end - voice.start, len(out) - offset)
        held, step, left, right = float(voice.held), voice.step, voice.left, voice.right
        looped, loop = zone.looped, zone.loop
        limit = zone.loop_last if looped else zone.last
        loop_first = limit - round(loop)
        x1 = x2 = y1 = y2 = b0 = a1 = a2 = gain = 0.0
        tuned_to = -1.0
        for tick in range(first, last, _TICK):
            age = float(tick + _TICK)
            fall = _fall(age, held, zone.attack, zone.hold, zone.decay, zone.sustain, voice.release)
            place = zone.first + tick * step
            if fall > AUDIBLE_FALL + 0.05 or (place >= limit and not looped):
                break
            if place >= limit:
                place = limit - loop + (place - limit) % loop
            slope = (min(min(age, held) / zone.attack, 1.0) * 10.0 ** (-5 * fall) - gain) / _TICK

            swept = min(min(age, held) / zone.sweep_attack, 1.0) - _fall(
                age,
                held,
                zone.sweep_attack,
                zone.sweep_hold,
                zone.sweep_decay,
                zone.sweep_sustain,
                zone.sweep_release,
            )
            cutoff = min(zone.cutoff + zone.sweep * max(swept, 0.0), 13_400.0)
            if cutoff != tuned_to:  # A two-pole low-pass filter.
                tuned_to = cutoff
                angle = 2 * math.pi * 8.176 * 2.0 ** (cutoff / 1200) / RATE
                damping, cosine = math.sin(angle) / (2 * zone.resonance), math.cos(angle)
                b0 = (1 - cosine) / 2 / (1 + damping)
                a1, a2 = -2 * cosine / (1 + damping), (1 - damping) / (1 + damping)

            for frame in range(tick + offset, min(tick + _TICK, last) + offset):
                while looped and place >= limit:
                    place -= loop
                if place >= limit:
                    break
                here = int(place)
                after = loop_first if looped and here + 1 == limit else here + 1
                x = samples[here] + (place - here) * (float(samples[after]) - samples[here])
                y = b0 * (x + 2 * x1 + x2) - a2 * y2 - a1 * y1
                x2, x1, y2, y1 = x1, x, y1, y
                place += step
                gain += slope
                if frame >= 0:
                    out[frame, 0] += y * gain * left
                    out[frame, 1] += y * gain * right
