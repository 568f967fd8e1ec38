"""What each note of a line is like: how surprising, how repetitive, how prominent.

Surprise is in nats. A line's traits are one float32 row a note, with the columns named below.
"""

import numpy as np
from numba import njit

from msim_gui.song.model import Barring, Song

LEAP = 12  # wider intervals count as an octave
INTERVALS = 2 * LEAP + 1
RHYTHMS = 17  # classes of a note's length over the one before
NEARBY = 20  # notes on each side that set the local key and the usual note value
MEMORY = 32  # notes back within which a pattern counts as just heard

(
    TUNE_SURPRISE,  # of the pitch, among melodies
    BACKING_SURPRISE,  # of the pitch, among accompaniments
    PITCH_RARITY,  # of the pitch class, nearby
    RHYTHM_SURPRISE,
    VALUE_RARITY,  # of the time since the last note, nearby
    PITCH_ECHO,  # log(1 + intervals up to here that repeat something just heard)
    RHYTHM_ECHO,
    LENGTH,  # log of the time to the next note over the usual one
    REPEATED,  # 1 where the pitch is that of the note before
    STOCK,  # 1 within a scale, a run of one note, a broken chord or a short ostinato
    PLAIN,  # 1 where such a figure also has an even or circling rhythm
    ACCENT,  # 1 on a downbeat, down to 0 off the beat's halves
    TUNEFUL,  # the probability that the line is a melody
    TRAITS,
) = range(14)


def interval_classes(pitch: np.ndarray) -> np.ndarray:
    """The interval into each note; the first counts as a repeat."""
    return np.clip(np.diff(pitch, prepend=pitch[0]), -LEAP, LEAP) + LEAP


def gaps(onset: np.ndarray) -> np.ndarray:
    """The time into each note; the first takes the second's."""
    between = np.diff(onset)
    return np.concatenate([between[:1], between])


def rhythm_classes(gap: np.ndarray) -> np.ndarray:
    change = np.round(3 * np.diff(np.log2(gap), prepend=np.log2(gap[0])))
    return np.clip(change, -(RHYTHMS // 2), RHYTHMS // 2).astype(np.int64) + RHYTHMS // 2


def bar_places(song: Song, onset: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each onset's place in its bar, that bar's full length (0 on a time grid), and its accent."""
    if song.barring is Barring.TIME_GRID:
        return np.zeros(len(onset)), np.zeros(len(onset)), np.full(len(onset), 0.4)
    bar = song.bar_at(onset + 0.05)
    beats, unit = song.bars["beats"][bar], song.bars["beat_unit"][bar]
    length = beats * 4.0 / unit
    place = onset - song.barlines[bar]
    place += (bar == 0) * np.maximum(length - (song.barlines[1] - song.barlines[0]), 0)
    compound = (beats % 3 == 0) & (unit >= 8)
    beat = np.where(compound, 12.0, 4.0) / unit
    half = np.where(beats % 2 == 0, length / 2, length)
    accent = np.zeros(len(onset))
    for level, weight in ((beat / (2 + compound), 0.25), (beat, 0.5), (half, 0.7), (length, 1.0)):
        accent[(place + 0.05) % level < 0.1] = weight
    return place, length, accent


def line_traits(
    pitch: np.ndarray, onset: np.ndarray, pitch_odds: np.ndarray, rhythm_odds: np.ndarray
) -> np.ndarray:
    """All but ACCENT and TUNEFUL. The odds are those of a class after the two before it."""
    traits = np.zeros((len(pitch), TRAITS), np.float32)
    gap = gaps(onset)
    log_gap = np.log(gap)
    _surprises(
        pitch,
        interval_classes(pitch),
        log_gap,
        rhythm_classes(gap),
        pitch_odds,
        rhythm_odds,
        traits,
    )
    _patterns(pitch, log_gap, traits)
    return traits


@njit(cache=True, nogil=True)
def _surprises(
    pitch: np.ndarray,
    interval: np.ndarray,
    log_gap: np.ndarray,
    rhythm: np.ndarray,
    pitch_odds: np.ndarray,
    rhythm_odds: np.ndarray,
    traits: np.ndarray,
) -> None:
    count = len(pitch)
    pull = np.empty(2 * NEARBY + 2)
    for heard in range(len(pull)):
        pull[heard] = (heard + 0.3) ** 0.7
    nearby = np.zeros(12, np.int64)
    for i in range(min(NEARBY, count)):
        nearby[pitch[i] % 12] += 1
    for i in range(count):
        if i + NEARBY < count:
            nearby[pitch[i + NEARBY] % 12] += 1
        if i > NEARBY:
            nearby[pitch[i - NEARBY - 1] % 12] -= 1
        first, stop = max(i - NEARBY, 0), min(i + NEARBY + 1, count)
        own, before, earlier = pitch[i] % 12, max(i - 1, 0), max(i - 2, 0)
        nearby[own] -= 1
        rarity = -np.log((nearby[own] + 0.5) / (stop - first + 5))
        traits[i, PITCH_RARITY] = rarity
        # In a style that training never met, a line's own habits predict it better.
        habit = ((interval[first:stop] == interval[i]).sum() - 0.8) / (stop - first + 4)
        for kind in range(2):
            total = 0.0
            for leap in range(INTERVALS):
                odds = pitch_odds[kind, interval[earlier], interval[before], leap]
                total += odds * pull[nearby[(pitch[before] + leap) % 12]]
            odds = pitch_odds[kind, interval[earlier], interval[before], interval[i]]
            learnt = max(odds * pull[nearby[own]], 1e-9) / max(total, 1e-9)
            surprise = -np.log(max(learnt, habit))
            traits[i, TUNE_SURPRISE + kind] = min(max(surprise, 0.0), 6.0) if i else rarity
        nearby[own] += 1
        odds = rhythm_odds[rhythm[earlier], rhythm[before], rhythm[i]]
        traits[i, RHYTHM_SURPRISE] = -np.log(max(odds, 0.01))
        alike, usual = 0, 0.0
        for other in range(first, stop):
            alike += abs(log_gap[other] - log_gap[i]) < 0.12
            usual += log_gap[other]
        traits[i, VALUE_RARITY] = -np.log(alike / (stop - first))
        held = log_gap[i + 1] - usual / (stop - first) if i + 1 < count else 1.0
        traits[i, LENGTH] = min(max(held, -1.5), 1.5)


@njit(cache=True, nogil=True)
def _patterns(pitch: np.ndarray, log_gap: np.ndarray, traits: np.ndarray) -> None:
    pitch_runs, rhythm_runs = np.zeros(MEMORY + 1, np.int64), np.zeros(MEMORY + 1, np.int64)
    scale = 0
    for i in range(1, len(pitch)):
        step = pitch[i] - pitch[i - 1]
        pitch_echo = rhythm_echo = stock = plain = 0
        for lag in range(1, min(MEMORY, i - 1) + 1):
            same_step = step == pitch[i - lag] - pitch[i - lag - 1]
            pitch_runs[lag] = (pitch_runs[lag] + 1) * same_step
            rhythm_runs[lag] = (rhythm_runs[lag] + 1) * (abs(log_gap[i] - log_gap[i - lag]) < 0.12)
            pitch_echo = max(pitch_echo, pitch_runs[lag])
            rhythm_echo = max(rhythm_echo, rhythm_runs[lag])
            if lag <= 4 and rhythm_runs[lag] >= 2 * lag - 1:
                plain = max(plain, min(rhythm_runs[lag], 8) + lag + 1)
            if lag <= 2 and pitch_runs[lag] >= lag + 1:
                stock = max(stock, min(pitch_runs[lag], 8) + lag + 1)
        traits[i, PITCH_ECHO] = np.log1p(min(pitch_echo, 16))
        traits[i, RHYTHM_ECHO] = np.log1p(min(rhythm_echo, 16))
        traits[i, REPEATED] = step == 0
        onward = i > 1 and step * (pitch[i - 1] - pitch[i - 2]) > 0
        scale = (scale * onward + 1) * (0 < abs(step) <= 2)
        if scale >= 4:
            stock = max(stock, min(scale, 8) + 1)
        if i >= 3 and _within_a_triad(pitch, i - 3, i + 1):
            stock = max(stock, 4)
        for back in range(stock):
            traits[i - back, STOCK] = 1
        for back in range(plain if plain > 3 else 0):
            traits[i - back, PLAIN] = 1
    for i in range(len(pitch)):
        traits[i, PLAIN] *= traits[i, STOCK]


@njit(inline="always")
def _within_a_triad(pitch, start, stop):  # type: ignore[no-untyped-def]
    classes = 0
    for i in range(start, stop):
        classes |= 1 << pitch[i] % 12
    classes |= classes << 12
    for root in range(12):
        from_root = classes >> root & 0xFFF
        if from_root & ~0b10010001 == 0 or from_root & ~0b10001001 == 0:
            return True
    return False
