"""Everything about one song that alignment needs, worked out once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from msim_gui.engine.align import kernel
from msim_gui.engine.align import traits as trait
from msim_gui.engine.align.lanes import LANES
from msim_gui.engine.align.perceptron import Perceptron
from msim_gui.engine.align.tunefulness import line_measures
from msim_gui.engine.align.vocabulary import KINDS, line_words
from msim_gui.engine.lines import Line, song_lines
from msim_gui.engine.network import sigmoid
from msim_gui.song.model import Barring, Song

OVERLAP = 3 * LANES  # notes that two segments of a long line share
EARLY = 0.06  # quarters: a note played this early still belongs to the next bar
NEVER = -2000  # a score that no path survives

# The proposer's scores, in nats. They only find candidates: `evidence` judges them.
SAME_PITCH, PITCH_BY_SURPRISE = 0.35, 0.45
OTHER_PITCH = (-0.7, -0.7, -0.9, -0.9, -1.2, -1.3)  # by semitones apart
SAME_TIME, TIME_BY_SURPRISE, OTHER_TIME = 0.1, 0.3, -1.2
TIME_SLOPE = 1.7  # lost for each doubling of one span over the other
SKIPPED, SKIPPED_REPEAT = 0.7, 0.4
ECHO_DISCOUNT = 0.3

PITCH, ONSET, PLACE, BAR_LENGTH, PHRASE = range(5)


@dataclass(frozen=True, eq=False)
class Ear:
    """What a model has learned of single lines."""

    pitch_odds: np.ndarray
    rhythm_odds: np.ndarray
    tunefulness: Perceptron
    usual_words: np.ndarray
    overlap: np.ndarray  # [terms.SURROUNDINGS] the mean `unusual_overlap` of unrelated passages


@dataclass(frozen=True, eq=False)
class Profile:
    """A song's lines end to end, each padded to a multiple of LANES. A `slot` is a place here."""

    lines: list[Line]
    starts: np.ndarray  # each line's first slot
    stops: np.ndarray  # and the slot after its last note
    note: np.ndarray  # [slot] index into the song's notes; -1 in the padding
    line: np.ndarray  # [slot]
    facts: np.ndarray  # [slot, (PITCH, ONSET, PLACE, BAR_LENGTH, PHRASE)]
    traits: np.ndarray  # [slot, TRAITS]
    table: np.ndarray  # the kernel's view of the notes
    segments: np.ndarray  # [segment, (start, stop)]
    prior: np.ndarray  # [line] log of its share of the song's tunefulness
    variety: np.ndarray  # [line] its different phrases, which is what chance draws on
    words: np.ndarray  # [slot, kind]
    backward_words: np.ndarray  # those of each line played from its end
    bar_length: float  # the usual one, in quarters; 0 on a time grid

    @property
    def size(self) -> float:
        """The log of how much melodic material the song offers to a search."""
        return float(np.log(8 + self.variety @ np.exp(self.prior))) if self.lines else 0.0

    def segments_within(self, start: float, end: float) -> np.ndarray:
        """As `segments`, for the notes from `start` to `end` in quarters."""
        edges = (np.searchsorted(line.onset + EARLY, (start, end)) for line in self.lines)
        return _segments(first + edge for first, edge in zip(self.starts, edges, strict=True))


def build_profile(song: Song, ear: Ear) -> Profile:
    lines = song_lines(song)
    rooms = [-(-len(line.pitch) // LANES) * LANES for line in lines]
    starts = np.cumsum([0, *rooms])
    note = np.full(starts[-1], -1, np.int32)
    facts = np.zeros((starts[-1], 5))
    traits = np.zeros((starts[-1], trait.TRAITS), np.float32)
    owner = np.repeat(np.arange(len(lines)), rooms)
    spans = [slice(s, s + len(line.pitch)) for s, line in zip(starts, lines, strict=False)]
    for line, span in zip(lines, spans, strict=True):
        note[span], facts[span, PITCH], facts[span, ONSET] = line.indices, line.pitch, line.onset
        traits[span] = trait.line_traits(line.pitch, line.onset, ear.pitch_odds, ear.rhythm_odds)
    places = trait.bar_places(song, facts[:, ONSET])
    facts[:, PLACE], facts[:, BAR_LENGTH], traits[:, trait.ACCENT] = places
    if song.barring is Barring.TIME_GRID:  # A player's even notes are never quite even.
        traits[:, trait.PLAIN] = traits[:, trait.STOCK]
    for back in range(4):  # the last four pitches, as one number
        facts[:, PHRASE] += np.roll(facts[:, PITCH], back) * 128.0**back
    words, backward_words = np.zeros((2, starts[-1], KINDS), np.int16)
    for line, span in zip(lines, spans, strict=True):
        place, length = places[0][span], places[1][span]
        words[span] = line_words(line.pitch, line.onset, place, length)
        backward = (column[::-1] for column in (line.pitch, -line.onset, -place, length))
        backward_words[span] = line_words(*backward)[::-1]
    prior = np.zeros(0)
    if lines:
        logits = ear.tunefulness(line_measures(lines, [traits[span] for span in spans]))
        tuneful = sigmoid(np.clip(logits, -8, 8))
        prior = np.log((tuneful + 0.01) / (tuneful + 0.01).sum())
        # A song's most tuneful line is its melody, whatever it looks like.
        traits[:, trait.TUNEFUL] = np.maximum(tuneful, np.exp(prior))[owner]
    metres, counts = np.unique(
        song.bars["beats"] * 4.0 / song.bars["beat_unit"], return_counts=True
    )
    return Profile(
        lines=lines,
        starts=starts[:-1],
        stops=np.array([span.stop for span in spans], np.int64),
        note=note,
        line=owner,
        facts=facts,
        traits=traits,
        table=_kernel_table(facts, traits, note >= 0, np.arange(len(note)) - starts[owner]),
        segments=_segments((span.start, span.stop) for span in spans),
        words=words,
        backward_words=backward_words,
        prior=prior,
        variety=np.array([len(np.unique(facts[span, PHRASE])) for span in spans]),
        bar_length=0.0 if song.barring is Barring.TIME_GRID else float(metres[counts.argmax()]),
    )


def stretch_of(time_ratio: np.ndarray) -> np.ndarray:
    """A ratio of times in the kernel's units."""
    return np.rint(np.log2(time_ratio) * TIME_SLOPE * kernel.UNIT)


def _segments(spans: Iterable[Sequence[int]]) -> np.ndarray:
    pieces = [
        (first, min(first + kernel.SEGMENT, stop))
        for start, stop in spans
        if stop > start
        for first in range(start, max(stop - OVERLAP, start + 1), kernel.SEGMENT - OVERLAP)
    ]
    return np.array(pieces, np.int64).reshape(-1, 2)


def search_surprises(traits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each note's bounded surprise in pitch and in rhythm, as a search rewards them."""
    pitch = np.minimum(traits[:, trait.TUNE_SURPRISE], 4.0)
    backing = 1 - traits[:, trait.TUNEFUL]
    pitch -= backing * np.maximum(pitch - traits[:, trait.BACKING_SURPRISE], 0)
    rhythm = (traits[:, trait.RHYTHM_SURPRISE] + traits[:, trait.VALUE_RARITY]) / 2
    return pitch, np.minimum(rhythm, 2.5)


def _kernel_table(
    facts: np.ndarray, traits: np.ndarray, real: np.ndarray, position: np.ndarray
) -> np.ndarray:
    """Gains are halves: a pair of notes scores one from each song."""
    unit, onset = kernel.UNIT, facts[:, ONSET]
    table = np.zeros((kernel.ROWS, len(facts)), np.int16)
    table[kernel.PITCH_CLASS] = pitch_class = facts[:, PITCH].astype(np.int64) % 12
    tuneful = traits[:, trait.TUNEFUL]
    surprise, rhythm = search_surprises(traits)
    fresh = 1 - ECHO_DISCOUNT * np.maximum(traits[:, trait.PITCH_ECHO] - 1.1, 0)
    fresh *= 0.7 + 0.3 * tuneful
    pitch_gain = np.rint((SAME_PITCH + PITCH_BY_SURPRISE * surprise) * fresh * unit / 2)
    table[kernel.PITCH_GAIN] = np.where(real, pitch_gain, 0)
    table[kernel.TIMING_FLOOR] = round(OTHER_TIME * unit)
    move_gain = np.rint((SAME_TIME + TIME_BY_SURPRISE * rhythm) * fresh * unit / 2)
    repeats = (traits[:, trait.REPEATED] + np.roll(traits[:, trait.REPEATED], -1)) > 0
    skip, skipped = np.where(repeats, SKIPPED_REPEAT, SKIPPED) * unit, np.zeros(len(facts))
    for back in range(1, kernel.REACH + 1):
        reachable = real & (position >= back)
        span = np.where(reachable, onset - np.roll(onset, back), 1.0)
        table[kernel.SPAN + back - 1] = stretch_of(span)
        table[kernel.MOVE_GAIN + back - 1] = move_gain
        table[kernel.SKIP + back - 1] = np.where(reachable, np.rint(skipped), -NEVER)
        skipped = skipped + np.roll(skip, back)
    by_distance = np.rint(np.array([0, *OTHER_PITCH, *OTHER_PITCH[-2::-1]]) * unit)
    apart = (np.arange(12)[:, None] - pitch_class) % 12
    against = np.where(apart == 0, pitch_gain, by_distance[apart])
    table[kernel.AGAINST : kernel.SAME] = np.where(real, against, NEVER)
    table[kernel.SAME : kernel.SAME + 12] = (apart == 0) * -NEVER
    return table
