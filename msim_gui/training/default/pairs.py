"""Generate related and unrelated pairs from a set of unrelated songs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from msim_gui.progress import Progress
from msim_gui.song.edit import excerpt
from msim_gui.song.model import Song
from msim_gui.training import rewriting
from msim_gui.training.borrowing import set_into, shift_into_key
from msim_gui.training.default.performing import performed
from msim_gui.training.default.stock import aimless_tunes, stock_tune
from msim_gui.training.rewriting import Tune
from msim_gui.training.variations import (
    bar_length,
    melody_notes,
    notes_of,
    tune_of,
    vary,
    with_notes,
)

FEWEST_NOTES = 8
UNVARIED = 0.5
ELSEWHERE = 0.2  # the share of related melodies that are two stretches of one song
MOST_NOTES_CHANGED, MOST_RHYTHM_CHANGED = 0.8, 1.0


@dataclass(frozen=True)
class Pair:
    a: Song
    b: Song
    borrowed: tuple[float, float] | None = None  # the quarters of B that come from A


def watched(pairs: Iterable[Pair], about: int, progress: Progress) -> Iterator[Pair]:
    for done, pair in enumerate(pairs):
        progress(min(done / about, 1), "Aligning generated pairs")
        yield pair


class PairMaker:
    def __init__(self, songs: Sequence[Song], rng: np.random.Generator) -> None:
        self.songs, self.rng = songs, rng
        self.melodies = [replace(s, notes=s.notes[melody_notes(s, 0)]) for s in songs]
        self.bar_lengths = np.array([bar_length(song) for song in songs])

    def related_melodies(self) -> Pair:
        source, host = self._two_songs()
        a = self.cut(self.melodies[source], 6, 32)
        if self.chance(ELSEWHERE):
            return Pair(a, self._retold(self.cut(self.melodies[source], 6, 32)), (0, np.inf))
        return self._borrow(a, self.cut(self.melodies[host], 6, 32), whole=self.chance(0.25))

    def related_arrangements(self) -> Pair:
        source, host = self._two_songs()
        a, b = self.songs[source], self.songs[host]
        if self.chance(0.1):
            passage = self.cut(a, 8, 24)
            return Pair(performed(passage, self.rng), performed(passage, self.rng), (0, np.inf))
        if self.chance(0.25):
            return self.rearranged(self.cut(a, 8, 24) if self.chance(0.5) else self.ditty(source))
        if self.chance(0.7):
            a, b = self.cut(a, 8, 48), self.cut(b, 8, 48)
        return self._borrow(a, b, parts=(self._part(a), self._part(b)))

    def shared_stock(self) -> Pair:
        """Unrelated melodies that share one stock figure."""
        a, b = (self.cut(self.melodies[index], 6, 32) for index in self._two_songs())
        bar = bar_length(a)
        tune = stock_tune(bar * round(self._log_uniform(2, 16)), bar, self.rng)
        figure = np.array([pitch for _, pitch in tune])
        songs = []
        for song in (a, b):
            shift = shift_into_key(figure, song.notes["pitch"])
            moved = [(onset, pitch + shift) for onset, pitch in tune]
            songs.append(self._set(song, moved, 0, song.notes["onset"])[0])
        return Pair(songs[0], songs[1])

    def shared_manner(self) -> Pair:
        host = self.melodies[self._two_songs()[0]]
        a, b = (with_notes(host, notes_of(t, host.notes[0])) for t in aimless_tunes(2, self.rng))
        return Pair(a, b)

    def unrelated(self, one: Sequence[Song], other: Sequence[Song], count: int) -> Iterator[Pair]:
        """`one` and `other` each hold a form of every song. No two songs meet twice."""
        first, second = np.triu_indices(len(self.songs), 1)
        for pair in self.rng.permutation(len(first))[:count]:
            yield Pair(one[first[pair]], other[second[pair]])

    def excerpts(self, fewest: int = 6, most: int = 32, arranged: bool = False) -> list[Song]:
        return [
            self.cut(song, fewest, most) for song in (self.songs if arranged else self.melodies)
        ]

    def retold_excerpts(self) -> list[Song]:
        """Unrelated melodies are varied too, so that varying itself gives no clue."""
        return [self._retold(melody) for melody in self.excerpts()]

    def performances(self, songs: Sequence[Song]) -> list[Song]:
        return [performed(song, self.rng, self.chance(0.3)) for song in songs]

    def ditties(self) -> list[Song]:
        return [self._rewritten(self.ditty(index), 0.25) for index in range(len(self.songs))]

    def ditty(self, index: int) -> Song:
        """A melody made as plain as a children's song, in even notes and often over triads."""
        melody = self.cut(self.melodies[index], 8, 16)
        tune = rewriting.plain(tune_of(melody.notes), rewriting.scale_of(melody.notes["pitch"]))
        bare = with_notes(melody, notes_of(tune, melody.notes[0]))
        return vary(bare, ["chords"] * self.chance(0.6), self.rng)

    def rearranged(self, song: Song) -> Pair:
        """Two variations of one song, as in the paper's groups."""
        a, b = self._rewritten(song, 0.15), self._rewritten(song, 0.4)
        return Pair(a, b, b.span_quarters(range(b.bar_count)))

    def cut(self, song: Song, fewest: int, most: int) -> Song:
        """Some bars that hold enough of the melody."""
        sung = song.bar_at(song.notes["onset"][song.notes["part"] == 0])
        first = int(sung[self.rng.integers(max(len(sung) - 3 * FEWEST_NOTES, 1))])
        enough = int(sung.take(np.searchsorted(sung, first) + 2 * FEWEST_NOTES, mode="clip"))
        stop = max(first + round(self._log_uniform(fewest, most)), enough + 1)
        return excerpt(song, range(max(first, min(1, enough)), min(stop, song.bar_count)))

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def _two_songs(self) -> tuple[int, int]:
        source = int(self.rng.integers(len(self.songs)))
        hosts = np.delete(np.arange(len(self.songs)), source)
        alike = hosts[self.bar_lengths[hosts] == self.bar_lengths[source]]
        return source, int(self.rng.choice(alike if len(alike) and self.chance(0.75) else hosts))

    def _part(self, song: Song) -> int:
        parts, sizes = np.unique(song.notes["part"], return_counts=True)
        return int(self.rng.choice(parts[sizes >= FEWEST_NOTES])) if self.chance(0.15) else 0

    def _borrow(
        self, a: Song, host: Song, parts: tuple[int, int] = (0, 0), whole: bool = False
    ) -> Pair:
        rng, bar, host_bar = self.rng, bar_length(a), bar_length(host)
        line = a.notes[melody_notes(a, parts[0])]
        first = 0 if whole else rng.integers(max(len(line) - 2 * FEWEST_NOTES, 1))
        start = float(a.barlines[a.bar_at(line["onset"][first])])
        line = line[line["onset"] >= start]
        wanted = np.inf if whole else bar * round(self._log_uniform(2, 16))
        taken = line[: max(FEWEST_NOTES, np.searchsorted(line["onset"], start + wanted))]
        tune = tune_of(taken, start)
        if not self.chance(0.1):
            tune = self._varied(tune, bar, rewriting.scale_of(line["pitch"]))
        onsets, pitches = map(np.array, zip(*tune, strict=True))
        if self.chance(0.06):
            onsets = rewriting.swung(onsets)
        if min(bar, host_bar) >= 2 and np.log2(bar / host_bar) % 1 and self.chance(0.8):
            onsets = rewriting.in_metre(onsets, bar, host_bar, rng)
        elif self.chance(0.12):
            onsets = onsets * (2 if np.median(np.diff(onsets, prepend=-1)) < 0.5 else 0.5)
        home = host.notes[melody_notes(host, parts[1])]
        in_key = shift_into_key(line["pitch"], home["pitch"])
        pitches = pitches + (in_key if self.chance(0.9) else rng.integers(-5, 7))
        tune = list(zip(onsets.tolist(), pitches.tolist(), strict=True))
        b, span = self._set(host, tune, parts[1], home["onset"], whole)
        return Pair(a, b, span)

    def _retold(self, melody: Song) -> Song:
        if self.chance(UNVARIED):
            return melody
        scale = rewriting.scale_of(melody.notes["pitch"])
        tune = self._varied(tune_of(melody.notes), bar_length(melody), scale)
        return with_notes(melody, notes_of(tune, melody.notes[0]))

    def _varied(self, tune: Tune, bar: float, scale: np.ndarray) -> Tune:
        rng, severity = self.rng, self.rng.random()
        notes, rhythm = (severity + rng.random(2)) / 2 * (MOST_NOTES_CHANGED, MOST_RHYTHM_CHANGED)
        varied = rewriting.change_notes(tune, bar, scale, notes, rng)
        varied = rewriting.change_rhythm(varied, bar, scale, rhythm, rng)
        if self.chance(0.12):
            varied = rewriting.ornament(varied, bar, scale, rng.uniform(0.1, 0.6), rng)
        if self.chance(0.3):
            varied = rewriting.slip(varied, bar, 0.35, rng)
        return varied or tune

    def _set(
        self, host: Song, tune: Tune, part: int, sung: np.ndarray, at_start: bool = False
    ) -> tuple[Song, tuple[float, float]]:
        length = tune[-1][0] + 0.5
        places = sung[sung + length <= host.barlines[-1]]
        near = self.rng.choice(places) if len(places) and not at_start else sung[0]
        start = float(host.barlines[host.bar_at(near)])
        start += self.rng.integers(1, 8) / 2 * self.chance(0.1)
        return set_into(host, tune, start, length, part), (start, start + length)

    def _rewritten(self, song: Song, odds: float) -> Song:
        kinds = ("notes", "rhythm", "ornaments", "chords", "swing")
        chosen = [kind for kind in kinds if self.chance(odds)]
        return vary(song, chosen, self.rng, self.rng.uniform(0.1, 0.5))

    def _log_uniform(self, low: float, high: float) -> float:
        return float(np.exp(self.rng.uniform(np.log(low), np.log(high))))
