"""A part's line as it is written down: the notes that are engraved and counted.

Times are in ticks. Counts and notation both read this line, so every count can be checked on the
page. A score comes through as it is; played timing goes to the simplest rhythm that explains it.
"""

from dataclasses import dataclass

import numpy as np

from msim_gui.song.edit import chord_starts, top_line
from msim_gui.song.labels import span_label
from msim_gui.song.model import Barring, Song
from msim_gui.song.reading import counted

QUARTER = 96
EIGHTH, SIXTEENTH, THIRTY_SECOND = QUARTER // 2, QUARTER // 4, QUARTER // 8

# The steps that may divide the two halves of a quarter, and how much better than plain eighths
# each pair must fit to be chosen (in log odds).
_DIVISIONS = {
    (EIGHTH, EIGHTH): 0,
    (SIXTEENTH, SIXTEENTH): 1,
    (QUARTER // 3, QUARTER // 3): 4,
    (QUARTER // 6, QUARTER // 6): 7,
    (THIRTY_SECOND, THIRTY_SECOND): 7,
    (THIRTY_SECOND, QUARTER // 6): 10,
    (QUARTER // 6, THIRTY_SECOND): 10,
}
_STEPS, _RELUCTANCE = np.array(list(_DIVISIONS)), np.array(list(_DIVISIONS.values()))
_LOST_NOTE = 9
_JITTER = (0.75, 6.0)  # the least and most that timing is taken to stray
_FEWEST_SWUNG = 8


@dataclass(frozen=True, eq=False)
class Line:
    """One note at a time, in order, never overlapping."""

    song: Song
    part: int | None  # None for the whole song
    voice: str  # "top" or "lowest" where the part has chords, else empty
    indices: np.ndarray  # into song.notes
    onsets: np.ndarray
    ends: np.ndarray
    barlines: np.ndarray
    swung: np.ndarray  # played late, as swing, and written straight
    ornaments: np.ndarray  # onsets of notes too close to a neighbour to be written

    @property
    def pitches(self) -> np.ndarray:
        return self.song.notes["pitch"][self.indices].astype(int)

    @property
    def lengths(self) -> np.ndarray:
        return self.ends - self.onsets

    @property
    def gaps(self) -> np.ndarray:
        """From each note to the next: its length with any rest after it."""
        return np.diff(self.onsets, append=self.ends[-1:])

    def described(self, bars: range) -> str:
        """ "bar 4, Piano, top line". A song's only part needs no name, and seldom has one."""
        words = [span_label(self.song, bars)]
        if len(self.song.parts) > 1:
            present = np.unique(self.song.notes["part"]) if self.part is None else [self.part]
            words.append(self.song.parts[present[0]].name if len(present) == 1 else "all parts")
        return ", ".join([*words, f"{self.voice} line"] if self.voice else words)

    def span(self, bars: range) -> tuple[int, int]:
        return int(self.barlines[bars.start]), int(self.barlines[bars.stop])

    def bar_origin(self, bar: int) -> int:
        return _origin(self.song, self.barlines, bar)

    def into_bar(self, places: np.ndarray | range) -> np.ndarray:
        """How far these notes start from their own barlines."""
        onsets = self.onsets[places]
        bars = np.searchsorted(self.barlines, onsets, side="right") - 1
        return onsets - np.array([self.bar_origin(bar) for bar in bars.tolist()], int)

    def within(self, bars: range) -> range:
        """The places in the line of the notes that start in these bars."""
        return range(*np.searchsorted(self.onsets, self.span(bars)))


def written_line(song: Song, part: int | None, aligned: np.ndarray) -> Line:
    """The top line of a part, or its lowest if that is where the `aligned` notes lie."""
    own = np.arange(len(song.notes)) if part is None else np.flatnonzero(song.notes["part"] == part)
    barlines = np.round(song.barlines * 8).astype(int) * THIRTY_SECOND
    if not len(own):
        return Line(song, part, "", own, own, own, barlines, own.astype(bool), own)
    voice, indices = _outer_line(song, own, aligned)
    notes = song.notes[indices]
    edges = _cells(song, barlines)

    played = notes["onset"] * QUARTER
    played = played - _lag(played, edges)
    straight = _straightened(played, edges)
    onsets, steps = _snap(straight, edges)

    # Of notes that fall together, the longest is the one that the others lead to.
    order = np.lexsort((-notes["duration"], ~np.isin(indices, aligned), onsets))
    order = order[onsets[order] < barlines[-1]]
    first = np.diff(onsets[order], prepend=-1) > 0
    kept, ornaments = order[first], onsets[order[~first]]
    ends = _ends(onsets[kept], notes["duration"][kept] * QUARTER, edges, steps)
    swung = np.abs(straight - played)[kept] > 2
    return Line(song, part, voice, indices[kept], onsets[kept], ends, barlines, swung, ornaments)


def simplifications(side: str, line: Line, bars: range) -> list[str]:
    """How the written passage departs from the file, beyond rounding."""
    sentences = []
    if line.song.barring is Barring.TIME_GRID:
        sentences.append(f"{side} has no regular beat, so its written rhythm is approximate.")
    if line.swung[line.within(bars)].any():
        sentences.append(f"{side} is swung, and is written and counted straight.")
    start, end = line.span(bars)
    if lost := int(((line.ornaments >= start) & (line.ornaments < end)).sum()):
        verb = "is" if lost == 1 else "are"
        sentences.append(f"{counted(lost, 'very quick note')} of {side} {verb} left out.")
    return sentences


def is_compound(beats: int, unit: int) -> bool:
    return unit >= 8 and beats % 3 == 0


def cell_edges(start: int, end: int, origin: int, size: int) -> list[int]:
    """Where the cells of a bar start. A cell is divided either in twos or in threes."""
    return [start, *(tick for tick in range(origin, end, size) if tick > start)]


def _outer_line(song: Song, own: np.ndarray, aligned: np.ndarray) -> tuple[str, np.ndarray]:
    notes = song.notes[own]
    voice, line = "top", own[top_line(notes)]
    if len(line) == len(own):
        voice = ""
    elif len(aligned):
        notes["pitch"] = 127 - notes["pitch"]
        lowest = own[top_line(notes)]
        if np.isin(aligned, lowest).sum() > np.isin(aligned, line).sum():
            voice, line = "lowest", lowest
    # An aligned note takes the place of any other that is struck with it.
    line = np.union1d(line, aligned)
    starts = chord_starts(song.notes["onset"][line])
    chord = np.searchsorted(starts, np.arange(len(line)), side="right")
    is_aligned = np.isin(line, aligned)
    return voice, line[is_aligned | ~np.isin(chord, chord[is_aligned])]


def _origin(song: Song, barlines: np.ndarray, bar: int) -> int:
    """Where a bar's beats are counted from: a pickup is the end of a full bar."""
    if bar:
        return int(barlines[bar])
    _, _, beats, unit = song.bars[0].tolist()
    return int(min(barlines[0], barlines[1] - 4 * QUARTER * beats // unit))


def _cells(song: Song, barlines: np.ndarray) -> np.ndarray:
    edges: list[int] = []
    for bar, (_, _, beats, unit) in enumerate(song.bars.tolist()):
        size = EIGHTH if is_compound(beats, unit) else QUARTER
        start, end = barlines[bar : bar + 2].tolist()
        edges += cell_edges(start, end, _origin(song, barlines, bar), size)
    return np.unique([*edges, max(barlines[-1], barlines[0] + THIRTY_SECOND)])


def _cell_of(ticks: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return np.clip(np.searchsorted(edges, ticks, side="right") - 1, 0, len(edges) - 2)


def _stray(ticks: np.ndarray, step: int) -> np.ndarray:
    """The signed distance to the nearest multiple of `step`."""
    return (ticks + step / 2) % step - step / 2


def _lag(played: np.ndarray, edges: np.ndarray) -> float:
    """How far behind the beat the whole line sits."""
    stray = _stray(played - edges[_cell_of(played, edges)], EIGHTH)
    near = stray[np.abs(stray) < THIRTY_SECOND - 0.5]
    return float(np.median(near)) if len(near) >= 4 else 0.0


def _straightened(played: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Swung eighths or sixteenths moved back to where they are written."""
    cell = _cell_of(played, edges)
    into = played - edges[cell]
    whole = np.diff(edges)[cell] == QUARTER
    for period in (QUARTER, EIGHTH):
        phase = into % period / period
        late = whole & (phase > 0.58) & (phase < 0.72)
        even = (phase > 0.2) & (phase <= 0.58)
        if late.sum() >= max(_FEWEST_SWUNG, 2 * even.sum()):
            pulse = edges[cell] + into // period * period
            movable = late & ~np.isin(pulse, pulse[even])  # a real triplet stays one
            return np.where(movable, pulse + period / 2, played)
    return played


def _snap(played: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each note's written onset, and the steps by which each cell is divided."""
    cell, sizes = _cell_of(played, edges), np.diff(edges)
    into = played - edges[cell]
    stray = np.minimum(np.abs(_stray(into, SIXTEENTH)), np.abs(_stray(into, QUARTER // 3)))
    jitter = np.clip(2 * np.median(stray), *_JITTER)

    steps = _STEPS[:, (into >= EIGHTH).astype(int)]
    snapped = edges[cell] + np.clip(np.round(into / steps) * steps, 0, sizes[cell])
    misfit = ((snapped - played) / jitter) ** 2 / 2
    misfit[:, :-1] += _LOST_NOTE * (np.diff(snapped) == 0)
    costs = np.array([np.bincount(cell, row, len(sizes)) for row in misfit]) + _RELUCTANCE[:, None]
    triplet = np.where(_STEPS % THIRTY_SECOND, 3 * _STEPS, 1).max(axis=1)
    costs[sizes % triplet[:, None] > 0] = np.inf
    best = costs.argmin(axis=0)
    return snapped[best[cell], np.arange(len(played))].astype(int), _STEPS[best]


def _ends(onsets: np.ndarray, held: np.ndarray, edges: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """A score's rests are kept. A player's short silences are articulation, and are filled."""
    if not len(onsets):
        return onsets
    following = np.append(onsets[1:], edges[-1])
    room = following - onsets
    silence = room - held
    on_grid = np.minimum(np.abs(_stray(held, THIRTY_SECOND)), np.abs(_stray(held, QUARTER // 6)))
    from_score = np.mean(on_grid < 0.4) > 0.9 and np.mean(silence < 0.4) >= 0.5

    ends = np.minimum(onsets + held + (0 if from_score else THIRTY_SECOND), following)
    cell = _cell_of(ends, edges)
    step = steps[cell, (ends - edges[cell] >= EIGHTH).astype(int)]
    binary = step % THIRTY_SECOND == 0
    step = np.where(binary, np.minimum(step, SIXTEENTH) if from_score else EIGHTH, step)
    rounded = edges[cell] + np.round((ends - edges[cell]) / step).astype(int) * step
    rounded = np.where(rounded > onsets, rounded, rounded + step)
    ends = np.minimum(np.minimum(rounded, edges[cell + 1]), following)
    if from_score:
        return ends
    return np.where((room <= QUARTER) | (following - ends < EIGHTH), following, ends)
