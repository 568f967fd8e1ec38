"""Rewrite one line as a borrower, a singer or an arranger might.

A tune is a list of (onset in quarters, pitch), in time order. `amount` runs from 0 to 1 and is
roughly the share of notes that change.
"""

from collections.abc import Callable
from itertools import groupby, pairwise

import numpy as np

Tune = list[tuple[float, int]]
_MAJOR = np.array([0, 2, 4, 5, 7, 9, 11])


def scale_of(pitches: np.ndarray) -> np.ndarray:
    """Every MIDI pitch of the diatonic scale that holds most of these, and an octave beyond."""
    counts = np.bincount(pitches % 12, minlength=12)
    scales = (_MAJOR + np.arange(12)[:, None]) % 12
    fit = counts[scales] @ np.array([1.03, 1, 1.02, 0.99, 1.02, 1.01, 0.99])
    return np.flatnonzero(np.isin(np.arange(-12, 140) % 12, scales[fit.argmax()])) - 12


def stepped(pitch: int, steps: int, scale: np.ndarray) -> int:
    if not steps:
        return pitch
    place = np.searchsorted(scale, pitch, side="left" if steps < 0 else "right") - (steps > 0)
    return int(np.clip(scale[np.clip(place + steps, 0, len(scale) - 1)], 0, 127))


def bar_by_bar(
    tune: Tune, bar: float, rng: np.random.Generator, rewrite: Callable[[Tune], Tune]
) -> Tune:
    """Rewrite each bar, timed from its own start. A bar that recurs usually recurs alike."""
    done: dict[tuple[tuple[float, int], ...], Tune] = {}
    written: Tune = []
    for index, notes in groupby(tune, key=lambda note: (note[0] + 0.01) // bar):
        local = tuple((round(onset - index * bar, 3), pitch) for onset, pitch in notes)
        if local not in done or rng.random() < 0.2:
            done[local] = rewrite(list(local))
        written += [(onset + index * bar, pitch) for onset, pitch in done[local]]
    return in_order(written)


def in_order(tune: Tune) -> Tune:
    kept: Tune = []
    for note in sorted(tune):
        if note[0] >= 0 and (not kept or note[0] - kept[-1][0] > 0.1):
            kept.append(note)
    return kept


def change_notes(
    tune: Tune, bar: float, scale: np.ndarray, amount: float, rng: np.random.Generator
) -> Tune:
    """Move notes along the scale, weak and short ones most, and sometimes several together."""

    def rewrite(notes: Tune) -> Tune:
        here = amount * rng.uniform(0.3, 1.7)
        written: Tune = []
        steps = 0
        for (onset, pitch), until in zip(notes, _ends(notes, bar), strict=True):
            firm = 0.25 * (onset % (bar / 2) < 0.01) + 0.25 * (until - onset >= 1)
            if not (steps and rng.random() < 0.4):
                changes = rng.random() < here * (1 - firm)
                steps = (-1, 1, -1, 1, -1, 1, -2, 2, -2, 2, -3, 3)[rng.integers(12)] * changes
            if steps and written and rng.random() < 0.2:
                written.append((onset, written[-1][1]))
            elif steps and rng.random() < 0.06:
                written.append((onset, int(np.clip(pitch + np.sign(steps), 0, 127))))
            else:
                written.append((onset, stepped(pitch, steps, scale)))
        return written

    return bar_by_bar(tune, bar, rng, rewrite)


def change_rhythm(
    tune: Tune, bar: float, scale: np.ndarray, amount: float, rng: np.random.Generator
) -> Tune:
    """Push, delay, drop and divide notes, as new words for an old tune do."""
    if len(tune) < 2:
        return tune
    usual = float(np.median(np.diff([onset for onset, _ in tune])))
    pulse = 0.25 if usual < 0.45 else 0.5 if usual < 1.4 else 1.0

    def rewrite(notes: Tune) -> Tune:
        here = amount * rng.uniform(0.3, 1.7)
        written: Tune = []
        push = 0.0
        for index, ((onset, pitch), until) in enumerate(zip(notes, _ends(notes, bar), strict=True)):
            before = written[-1] if written else (-1.0, -1)
            following = notes[min(index + 1, len(notes) - 1)][1]
            unit = pulse / 2 if pulse > 0.25 and rng.random() < 0.3 else pulse
            choice = rng.random() / max(here, 1e-6)
            push *= rng.random() < 0.4
            if choice < 0.45:
                push = -unit if rng.random() < (0.65 if onset % 1 == 0 else 0.4) else unit
            elif choice < 0.7 and (until - onset <= 2 * pulse or pitch == before[1]):
                continue
            if not before[0] + 0.1 < onset + push < until + (push > 0) * push - 0.1:
                push = 0.0
            written.append((onset + push, pitch))
            if 0.7 <= choice < 1 and until - onset - push > unit + 0.2:
                towards = int(np.sign(following - pitch)) or int(rng.choice((-1, 1)))
                added = (pitch, pitch, following, stepped(pitch, towards, scale))[rng.integers(4)]
                written.append((until - unit if rng.random() < 0.5 else onset + push + unit, added))
        return written

    return bar_by_bar(tune, bar, rng, rewrite)


def ornament(
    tune: Tune, bar: float, scale: np.ndarray, amount: float, rng: np.random.Generator
) -> Tune:
    """Add mordents, turns, appoggiaturas and passing notes."""
    figures = ((0, 1, 0), (0, -1, 0), (1, 0), (-1, 0), (1, 0, -1, 0), (0, 1, 0, 1, 0))

    def rewrite(notes: Tune) -> Tune:
        written: Tune = []
        for index, ((onset, pitch), until) in enumerate(zip(notes, _ends(notes, bar), strict=True)):
            room = min(until - onset, 2.0)
            leap = notes[min(index + 1, len(notes) - 1)][1] - pitch
            if room < 0.5 or rng.random() >= amount:
                written.append((onset, pitch))
            elif abs(leap) > 2 and rng.random() < 0.6:
                passing = stepped(pitch, int(np.sign(leap)), scale)
                written += [(onset, pitch), (until - room / 2, passing)]
            else:
                figure = figures[rng.integers(len(figures) if room >= 1 else 4)]
                quick = 0.25 if room > len(figure) / 4 and rng.random() < 0.6 else 0.125
                written += [
                    (onset + quick * place, stepped(pitch, steps, scale))
                    for place, steps in enumerate(figure)
                ]
        return written

    return bar_by_bar(tune, bar, rng, rewrite)


def slip(tune: Tune, bar: float, amount: float, rng: np.random.Generator) -> Tune:
    """Lengthen or shorten the ends of phrases, so that what follows comes later or sooner."""
    written, delay = tune[:1], 0.0
    for (before, _), (onset, pitch) in pairwise(tune):
        if onset - before >= 1.5 and rng.random() < amount:
            change = (-bar, -bar / 2, -1.0, 1.0, bar / 2, bar, bar)[rng.integers(7)]
            delay += change * (onset - before + change >= 0.5)
        written.append((onset + delay, pitch))
    return written


def plain(tune: Tune, scale: np.ndarray) -> Tune:
    """At most one note to a pulse, each within the scale."""
    pulse = 1.0 if np.median(np.diff([onset for onset, _ in tune], prepend=-1)) > 0.4 else 0.5
    kept: dict[float, int] = {}
    for onset, pitch in tune:
        kept.setdefault(round(onset / pulse) * pulse, min(stepped(pitch - 1, 1, scale), 127))
    return list(kept.items())


def swung(quarters: np.ndarray) -> np.ndarray:
    return quarters // 1 + np.interp(quarters % 1, (0, 0.5, 1), (0, 2 / 3, 1))


def in_metre(
    quarters: np.ndarray, bar: float, new_bar: float, rng: np.random.Generator
) -> np.ndarray:
    """Fit each bar into one of another length: evenly, or by stretching only one end of it."""
    kept = min(bar, new_bar) - 1
    knee = ((bar / 2, new_bar / 2), (kept, kept), (bar - kept, new_bar - kept))[rng.integers(3)]
    inside = np.interp(quarters % bar, (0, knee[0], bar), (0, knee[1], new_bar))
    return quarters // bar * new_bar + inside


def _ends(notes: Tune, bar: float) -> list[float]:
    return [onset for onset, _ in notes[1:]] + [bar]
