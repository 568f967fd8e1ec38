"""Draw alignments as images of bars against bars."""

from collections.abc import Sequence

import numpy as np

from msim_gui.engine import map_names
from msim_gui.engine.align import terms
from msim_gui.engine.align.findings import Findings
from msim_gui.engine.align.profile import EARLY, Profile
from msim_gui.engine.align.vocabulary import IN_KEY, vocabularies
from msim_gui.engine.result import Match
from msim_gui.song.model import Song

BAND = 3  # bars on each side of a match's diagonal that are hot with it


def bars_of(song: Song, notes: np.ndarray) -> np.ndarray:
    return song.bar_at(song.notes["onset"][notes] + EARLY)


def strength(a: Song, b: Song, candidates: Sequence[Match]) -> np.ndarray:
    """Each match's score, along its diagonal and within its bars."""
    image = np.zeros((a.bar_count, b.bar_count), np.float32)
    for match in (place for best in candidates for place in (best, *best.repeats)):
        rows, columns = bars_of(a, match.note_pairs[:, 0]), bars_of(b, match.note_pairs[:, 1])
        every_row, every_column = np.array(match.bars_a), np.array(match.bars_b)
        first = np.interp(every_row - BAND - 0.5, rows, columns)[:, None]
        last = np.interp(every_row + BAND + 0.5, rows, columns)[:, None]
        hot = (every_column >= np.floor(first + 0.5)) & (every_column <= np.ceil(last - 0.5))
        block = image[
            match.bars_a.start : match.bars_a.stop, match.bars_b.start : match.bars_b.stop
        ]
        np.maximum(block, hot * np.float32(match.score), out=block)
    return image


class PathPainter:
    """Paints every alignment that was judged, weak ones too. The brightest wins a cell."""

    def __init__(
        self,
        a: Song,
        b: Song,
        profiles: tuple[Profile, Profile],
        found: Findings,
        scores: np.ndarray,
    ) -> None:
        self.shape, self.found, self.scores = (a.bar_count, b.bar_count), found, scores
        lengths = np.diff(found.edges)[:, 0]
        path = np.repeat(np.arange(len(lengths)), lengths)
        self.steps = np.arange(len(path)) + (found.edges[:, 1] - np.cumsum(lengths))[path]
        slots = found.paths.steps[self.steps]
        cell = bars_of(a, profiles[0].note[slots[:, 0]]) * b.bar_count
        cell += bars_of(b, profiles[1].note[slots[:, 1]])
        # A run is one path's notes in one cell.
        opens = (np.diff(cell, prepend=-1) != 0) | (np.diff(path, prepend=-1) != 0)
        self.run, self.cell, self.path = np.cumsum(opens) - 1, cell[opens], path[opens]

    def raw(self) -> np.ndarray:
        return self._painted(self.scores[self.path])

    def heatmaps(self) -> dict[str, np.ndarray]:
        found = self.found
        # A few notes agree everywhere, so a short alignment is drawn faintly.
        length = np.minimum(np.diff(found.edges)[:, 0] / 24, 1)[self.path]
        overlay = np.clip((found.terms[:, terms.OVERLAY] + 0.5) / 2.5, 0, 1)
        return {
            map_names.MELODY: self._painted(self._share(found.same_pitch) * length),
            map_names.RHYTHM: self._painted(self._share(found.in_time) * length),
            map_names.OVERLAY: self._painted(overlay[self.path]),
        }

    def _share(self, agrees: np.ndarray) -> np.ndarray:
        return np.bincount(self.run, agrees[self.steps]) / np.bincount(self.run)

    def _painted(self, values: np.ndarray) -> np.ndarray:
        image = np.zeros(self.shape, np.float32)
        np.maximum.at(image.reshape(-1), self.cell, values.astype(np.float32))
        return image


def vocabulary_image(
    a: Song, b: Song, profiles: tuple[Profile, Profile], found: Findings, best: np.ndarray
) -> np.ndarray:
    """The overlap of each two bars of the lines that the best path, if there is one, joins."""
    if not len(best):
        return np.zeros((a.bar_count, b.bar_count), np.float32)
    slots = found.paths.steps[found.paths.bounds[best[0], 0]]
    by_bar = []
    for song, profile, slot in zip((a, b), profiles, slots, strict=True):
        line = profile.line[slot]
        bars = bars_of(song, profile.lines[line].indices)
        edges = profile.starts[line] + np.searchsorted(bars, np.arange(song.bar_count + 1))
        by_bar.append(vocabularies(profile.words, np.column_stack([edges[:-1], edges[1:]])))
    used = np.flatnonzero(by_bar[0].any(axis=0))
    in_key = IN_KEY[found.paths.shift[best[0]], used]
    return np.minimum(by_bar[0][:, used] @ by_bar[1][:, in_key].T, 1)
