"""Which bars a song gets: the file's, the user's, or those that its notes imply.

The file's barlines have the benefit of the doubt, and a score's are never doubted.
"""

import math
from dataclasses import replace

import numpy as np

from msim_gui.errors import SongError
from msim_gui.song.bars import BEAT_UNITS, MOST_BEATS, bar_length, first_downbeat, main_metre
from msim_gui.song.edit import chord_starts
from msim_gui.song.infer_bars import (
    KICKS,
    SNARES,
    BeatGrid,
    chance,
    grids_at_own_tempo,
    shifted_grid,
)
from msim_gui.song.model import Barring, ReadSettings, along
from msim_gui.song.pulse import beat_phases, grid_fit, looseness, share_on_grid
from msim_gui.song.reading import Reading
from msim_gui.song.rebar import end_of, on_bars, on_time_grid

_FEWEST_ONSETS = 24  # that can show a beat
_FEWEST_ONSETS_AGAINST_A_GRID = 200  # that can overrule barlines on which notes do fall
_ON_THE_BEAT = 0.05  # quarters
_MOST_LISTED = 6


def choose_bars(reading: Reading, settings: ReadSettings) -> tuple[Reading, Barring]:
    """`reading` has its notes in time order. Any change of bars is added to its warnings."""
    barring = Barring.FILE
    if not reading.notated and not settings.file_bars:
        reading, barring = _by_the_notes(reading)
    if settings.metre is not None or settings.first_downbeat is not None:
        reading, barring = _by_the_user(reading, settings), Barring.MANUAL
    if barring is Barring.FILE:
        return reading, barring
    return replace(reading, warnings=[_notice(reading, barring), *reading.warnings]), barring


def _notice(reading: Reading, barring: Barring) -> str:
    if barring is Barring.TIME_GRID:
        return (
            "This is a free performance, with no steady beat: its bars are only a two-second "
            "time grid, and places are given as times."
        )
    beats, unit = main_metre(reading.bars)
    seconds = along(first_downbeat(reading.barlines, reading.bars), *reading.clock.T)
    found = f"{beats}/{unit}, first downbeat at {max(seconds, 0):.2f} seconds"
    if barring is Barring.MANUAL:
        return f"The bars were set by hand ({found}), and are not the file's own."
    odd = reading.bars["number"][reading.bars["beats"] != beats].tolist()
    if odd:
        listed = ", ".join(map(str, odd[:_MOST_LISTED])) + " and more" * (len(odd) > _MOST_LISTED)
        found += f"; another metre in bar{'s' * (len(odd) > 1)} {listed}"
    return (
        f"The file's barlines do not fit its notes, so bars were inferred from the notes ({found})."
        " Check them by ear before citing bar numbers."
    )


def _by_the_notes(reading: Reading) -> tuple[Reading, Barring]:
    onsets = reading.notes["onset"]
    onsets = onsets[chord_starts(onsets)]
    if len(onsets) < _FEWEST_ONSETS:
        return reading, Barring.FILE
    quantised = reading.ticks_per_quarter >= 96 and share_on_grid(onsets) > 0.3
    if quantised or grid_fit(onsets) > max(0.2, 2.5 / math.sqrt(len(onsets))):
        grid = _better_grid(reading, onsets, quantised)
        if grid is None:
            return reading, Barring.FILE
    else:
        grid = max(grids_at_own_tempo(reading, onsets), key=_fit, default=None)
        if grid is None or grid.fit < 0.5:
            return on_time_grid(reading), Barring.TIME_GRID
    return on_bars(reading, grid.old, grid.new, grid.metres()), Barring.INFERRED


def _fit(grid: BeatGrid) -> float:
    return grid.fit


def _better_grid(reading: Reading, onsets: np.ndarray, quantised: bool) -> BeatGrid | None:
    """For notes that follow the file's tempo: a beat to use instead of its barlines, if any."""
    has_metre = main_metre(reading.bars) != (1, 4)  # Converters write 1/4 when they know none.
    # Notes that are all late or early by one exact amount were not played so: the grid is off.
    leeway = (
        _ON_THE_BEAT if quantised else float(np.clip(2 * looseness(onsets), 0.01, _ON_THE_BEAT))
    )
    near = [abs(phase) < leeway for phase in beat_phases(_into_bar(reading, onsets), 8)]
    on_beat, mainly_on_beat = any(near), any(near[:2])
    if has_metre:
        if (quantised or mainly_on_beat) and len(onsets) < _FEWEST_ONSETS_AGAINST_A_GRID:
            return None
        in_eighths = np.any(reading.barlines[1:] % 1) or main_metre(reading.bars)[1] > 4
        if (in_eighths and mainly_on_beat) or _drums_agree(reading):
            return None
    own = best = shifted_grid(reading, 0)
    if not on_beat or own.fit < 0.8:
        best = max((shifted_grid(reading, phase) for phase in beat_phases(onsets)), key=_fit)
    if best.fit < 0.3 and not quantised:
        other = max(grids_at_own_tempo(reading, onsets), key=_fit, default=best)
        best = other if other.fit > 0.75 else best
    if not on_beat or best.fit > own.fit + has_metre * (0.8 if quantised else 0.3):
        return best
    return own if not has_metre or _downbeats_lie_elsewhere(reading, own) else None


def _into_bar(reading: Reading, quarters: np.ndarray) -> np.ndarray:
    bars = np.searchsorted(reading.barlines[:-1], quarters + _ON_THE_BEAT, "right") - 1
    return quarters - reading.barlines[bars]


def _drums_agree(reading: Reading) -> bool:
    """Whether bass drum and snare keep to the file's beats, without the snare taking the first."""
    drums = reading.notes.compress(reading.is_drum)
    kicks, snares = (
        _into_bar(reading, drums["onset"][np.isin(drums["pitch"], keys)])
        for keys in (KICKS, SNARES)
    )
    both = np.concatenate([kicks, snares])
    if len(both) < 16 or np.mean(np.abs(both - np.round(both)) < 2 * _ON_THE_BEAT) < 0.3:
        return False
    return bool(np.sum(kicks < 2 * _ON_THE_BEAT) >= np.sum(snares < 2 * _ON_THE_BEAT))


def _downbeats_lie_elsewhere(reading: Reading, grid: BeatGrid) -> bool:
    """Whether the notes mark bars clearly, and the file's barlines miss them throughout."""
    heard = np.flatnonzero(grid.heard)
    downbeats = grid.downbeats()
    stated = np.intersect1d(reading.barlines.astype(np.intp) - grid.first, heard)
    found = np.intersect1d(downbeats, heard)
    if grid.fit < 0.8 or min(len(stated), len(found)) < 16:
        return False
    shared = len(np.intersect1d(stated, found)) / min(len(stated), len(found))
    # Bars of three meet bars of four now and then, by arithmetic alone.
    lengths = int(np.median(np.diff(downbeats))), int(bar_length(main_metre(reading.bars)))
    by_arithmetic = max(lengths) / math.lcm(*lengths) % 1
    chances = chance(2 * grid.odds)  # They are fitted to be summed over bars, so each is mild.
    clarity, support = (chances[beats].sum() / chances[heard].sum() for beats in (found, stated))
    return bool(shared < 0.15 + by_arithmetic and clarity > 0.78 and clarity - support > 0.55)


def _by_the_user(reading: Reading, settings: ReadSettings) -> Reading:
    """Even bars on the beat that is in force."""
    beats, unit = metre = settings.metre or main_metre(reading.bars)
    if settings.metre and not (beats in range(1, MOST_BEATS + 1) and unit in BEAT_UNITS):
        raise SongError(f"{beats}/{unit} is not a metre: write one such as 3/4 or 6/8")
    downbeat = first_downbeat(reading.barlines, reading.bars)
    if settings.first_downbeat is not None:
        quarters, seconds = reading.clock.T
        length = along(end_of(reading), quarters, seconds)
        if not 0 <= settings.first_downbeat < length:
            raise SongError(f"the first downbeat must lie between 0 and {length:.2f} seconds")
        downbeat = along(settings.first_downbeat, seconds, quarters)
        # A time typed to two decimals means the beat or the note that it is next to.
        onsets = reading.notes["onset"]
        for near in (round(downbeat * 4) / 4, onsets[np.abs(onsets - downbeat).argmin()]):
            if abs(along(near, quarters, seconds) - settings.first_downbeat) < 0.015:
                downbeat = float(near)
                break
    new = np.array([0.0, 1.0])
    return on_bars(reading, new + downbeat, new, [(0.0, metre)])
