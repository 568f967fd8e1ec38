"""Why two passages match, in plain words. The Why panel and the report both print this."""

from dataclasses import dataclass

import numpy as np

from msim_gui.engine.counts import Counts, Marking, arrange_match, count_notes, mark_notes
from msim_gui.engine.harmony import Harmony, harmony_of, passage_key, symbol_in_key
from msim_gui.engine.lineup import Track, line_up
from msim_gui.engine.map_names import map_label
from msim_gui.engine.model import SHIPPED, load_model
from msim_gui.engine.profiles import Histogram, passage_histograms
from msim_gui.engine.result import Comparison, Match
from msim_gui.engine.written import QUARTER, SIXTEENTH, simplifications
from msim_gui.features.registry import FIFTHS
from msim_gui.song.key import Key, stated_key
from msim_gui.song.labels import span_label
from msim_gui.song.model import Barring, Song
from msim_gui.song.reading import counted
from msim_gui.song.rendition import Excerpt

COMMONPLACE = "Made of common material: only a few notes, or scales, repeats or stock figures."
_MOST_CHORDS = 12
_FEWEST_DISPLACED = 8  # shared notes


@dataclass(frozen=True)
class Row:
    label: str
    value: str  # with its denominator
    meaning: str


@dataclass(frozen=True)
class Section:
    title: str
    sentences: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


@dataclass(frozen=True)
class Contribution:
    name: str
    label: str
    share: float  # negative where the map speaks against the match


@dataclass(frozen=True)
class Explanation:
    """All of its text is plain, and may quote users' part names."""

    summary: str
    counts: tuple[Row, ...]
    sections: tuple[Section, ...]
    contributions: tuple[Contribution, ...]  # largest first
    histograms: tuple[Histogram, ...]
    cautions: tuple[str, ...]


def explain(a: Song, b: Song, match: Match, result: Comparison) -> Explanation:
    counts, marking = count_notes(a, b, match), mark_notes(a, b, match)
    first, second = line_up(arrange_match(a, b, match).excerpts, [marking])
    ranked = sorted(match.contributions.items(), key=lambda item: -item[1])
    return Explanation(
        summary(counts),
        _rows(counts, a, b, match),
        (
            Section("How unusual", _rarity(a, b, match, result)),
            Section("What was compared", _compared(marking, match)),
            Section("Rhythm", _rhythm(marking, first, second)),
            Section("Chords", _chords(first, second)),
        ),
        tuple(Contribution(name, map_label(name), share) for name, share in ranked),
        passage_histograms(a, b, match, result.heatmaps),
        cautions(a, b, result),
    )


def summary(counts: Counts) -> str:
    empty = [side for side, notes in (("A", counts.notes_a), ("B", counts.notes_b)) if not notes]
    if empty:
        return f"No note starts in these bars of {' or '.join(empty)}: there is nothing to count."
    both = {0: "none has", 1: "1 has"}.get(counts.both, f"{counts.both:,} have")
    near = "1 is a near miss" if counts.near == 1 else f"{counts.near:,} are near misses"
    return (
        f"Of {counted(counts.notes_a, 'note')} in A and {counts.notes_b:,} in B, "
        f"{both} the same pitch and rhythm{f'; {near}' if counts.near else ''}."
    )


def cautions(a: Song, b: Song, result: Comparison) -> tuple[str, ...]:
    """Why the model's measured error rates do not describe this result, if they do not."""
    reasons = []
    if abs(result.threshold - result.model.threshold) > 1e-9:
        reasons.append(
            f"The threshold was changed from {result.model.threshold:.3g} to {result.threshold:.3g}"
        )
    narrowed = [side for side, song in (("A", a), ("B", b)) if _narrowed(song)]
    if narrowed:
        reasons.append(f"Only chosen parts or lines of {' and '.join(narrowed)} were compared")
    if all(result.model.sha256 != load_model(name).identity.sha256 for name in SHIPPED):
        reasons.append("The model is not one that comes with this version of msim")
    return tuple(f"{reason}, so the measured error rates do not apply." for reason in reasons)


def _narrowed(song: Song) -> bool:
    chosen = song.settings.parts
    pitched = {i for i, part in enumerate(song.parts) if part.role != "drums"}
    return song.settings.top_line or (chosen is not None and not pitched <= set(chosen))


def shift_note(result: Comparison, map_key: str) -> str:
    """ "B lowered 2 semitones", for a map that compares the songs in a common key."""
    if map_key != FIFTHS or not result.key_shift:
        return ""
    way = "lowered" if result.key_shift > 0 else "raised"
    return f"B {way} {counted(abs(result.key_shift), 'semitone')}"


def percent(share: float) -> str:
    """Rounding never makes "all" or "none" of what is not."""
    if 1e-6 < abs(share) < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 - 1e-6 else f"{share:z.0%}".replace("-", "−")


def _rows(counts: Counts, a: Song, b: Song, match: Match) -> tuple[Row, ...]:
    def of_both(count: int) -> str:
        if counts.notes_a == counts.notes_b:
            return f"{count:,} of {counted(counts.notes_a, 'note')} in each"
        return f"{count:,} of A’s {counted(counts.notes_a, 'note')} and B’s {counts.notes_b:,}"

    def share(song: Song, bars: range) -> str:
        unit = "time step" if song.barring is Barring.TIME_GRID else "bar"
        part = percent(len(bars) / song.bar_count)
        return f"{len(bars):,} of {counted(song.bar_count, unit)} ({part})"

    mean = (counts.notes_a + counts.notes_b) / 2
    return (
        Row(
            "Same pitch",
            of_both(counts.same_pitch),
            "Aligned notes with the same name in a common key, in any octave.",
        ),
        Row(
            "Same rhythm",
            of_both(counts.same_rhythm),
            "Aligned notes of the same length, or with the same time to the next note.",
        ),
        Row("Both", of_both(counts.both), "Same pitch and same rhythm: the shared notes."),
        Row(
            "Near misses",
            of_both(counts.near),
            "The same pitch in another rhythm, or the same rhythm one or two semitones apart.",
        ),
        Row(
            "Longest run",
            f"{counted(counts.longest_run, 'note')}; {counts.longest_shared_run:,} with rhythm too",
            "The same pitches one after another, with no other note between them in A or B.",
        ),
        Row(
            "Melodic identity",
            f"{percent(counts.identity)} ({counts.identical:,} of a mean {mean:,g} notes)",
            "Percent melodic identity (Savage and others): identical pitches when the passages "
            "are aligned from end to end, over their mean length. It ignores rhythm.",
        ),
        Row("Share of A", share(a, match.bars_a), "This passage against all of A, as played."),
        Row("Share of B", share(b, match.bars_b), "This passage against all of B, as played."),
    )


def _rarity(a: Song, b: Song, match: Match, result: Comparison) -> tuple[str, ...]:
    verdict = "reaches" if match.score >= result.threshold else "is below"
    digits = next(
        (d for d in (2, 3, 4) if f"{match.score:.{d}f}" != f"{result.threshold:.{d}f}"), 2
    )
    sentences = [
        f"The score of {match.score:.{digits}f} {verdict} the threshold of "
        f"{result.threshold:.{digits}f}."
    ]
    sentences += _scored_part(a, b, match)
    if match.chance:
        sentences += [match.chance.sentence(), "This allows for having searched both whole songs."]
    else:
        sentences.append("This model does not estimate how often unrelated songs score as high.")
    if match.commonplace:
        sentences.append(COMMONPLACE)
    if match.repeats:
        places = counted(len(match.repeats), "other pair")
        sentences.append(f"The same material recurs in {places} of places.")
    return tuple(sentences)


def _scored_part(a: Song, b: Song, match: Match) -> list[str]:
    """A wide selection has the score of the best stretch inside it, and must not pass for more."""
    if not match.chance:  # The score is of windows of bars, not of an alignment.
        return []
    if not len(match.note_pairs):
        return ["It is the model’s best for any alignment within these bars."]
    ours = _bars_holding(a, match.note_pairs[:, 0], match.bars_a)
    theirs = _bars_holding(b, match.note_pairs[:, 1], match.bars_b)
    if max(len(match.bars_a) - len(ours), len(match.bars_b) - len(theirs)) <= 1:
        return []
    return [f"It rests on A {span_label(a, ours)} and B {span_label(b, theirs)} alone."]


def _bars_holding(song: Song, notes: np.ndarray, within: range) -> range:
    bars = np.clip(song.bar_at(song.notes["onset"][notes]), within[0], within[-1])
    return range(bars.min(), bars.max() + 1)


def _compared(marking: Marking, match: Match) -> tuple[str, ...]:
    sides = (("A", marking.line_a, match.bars_a), ("B", marking.line_b, match.bars_b))
    sentences = [f"{side}: {line.described(bars)}." for side, line, bars in sides]
    if not len(match.note_pairs):
        sentences.append("They are lined up from their first barlines.")
    key_a, key_b = (
        f"{'set by hand' if stated_key(line.song) else 'estimated'} as "
        f"{passage_key(line.song, bars).name}"
        for _, line, bars in sides
    )
    sentences.append(
        f"Both keys are {key_a}." if key_a == key_b else f"A’s key is {key_a}; B’s is {key_b}."
    )
    if shift := match.transposition:
        sentences.append(
            f"B’s notes lie {counted(abs(shift), 'semitone')} {'above' if shift > 0 else 'below'} "
            "A’s, and are compared after removing that shift."
        )
    if match.time_ratio != 1:
        values = {2.0: "twice", 0.5: "half"}.get(match.time_ratio, f"{match.time_ratio:.3g} times")
        sentences.append(f"B’s note values are {values} A’s, and are compared in that proportion.")
    return (*sentences, *(text for side in sides for text in simplifications(*side)))


def _pace(excerpt: Excerpt) -> str:
    song, bars = excerpt.song, excerpt.bars
    seconds = float(np.diff(song.span_seconds(bars))[0])
    if song.barring is Barring.TIME_GRID:
        return f"lasts {seconds:.0f} seconds"
    metres = song.bars[["beats", "beat_unit"]][bars.start : bars.stop].tolist()
    named = " and ".join(dict.fromkeys(f"{beats}/{unit}" for beats, unit in metres))
    tempo = 60 * float(np.diff(song.span_quarters(bars))[0]) / seconds
    return f"is in {named} at {tempo:.0f} quarter notes a minute"


def _rhythm(marking: Marking, first: Track, second: Track) -> tuple[str, ...]:
    pace_a, pace_b = _pace(first.excerpt), _pace(second.excerpt)
    sentences = [f"Each passage {pace_a}." if pace_a == pace_b else f"A {pace_a}; B {pace_b}."]
    onsets_a = first.beats(marking.line_a.onsets[marking.places_a])
    onsets_b = second.beats(marking.line_b.onsets[marking.places_b])
    if not len(onsets_a) or not len(onsets_b):
        return tuple(sentences)
    together = np.intersect1d(np.round(onsets_a * QUARTER), np.round(onsets_b * QUARTER))
    sentences.append(
        f"As the staves are lined up, {len(together):,} of A’s {counted(len(onsets_a), 'note')} "
        f"and B’s {len(onsets_b):,} start at the same moment, whatever their pitch."
    )
    if blanks := len(first.blanks) + len(second.blanks):
        sentences.append(
            f"That takes {counted(blanks, 'blank')} on the page, where one passage runs longer "
            "than the other: played together, they fall out of step."
        )
    barred = Barring.TIME_GRID not in (first.line.song.barring, second.line.song.barring)
    if barred and marking.shared.any():
        here, there = marking.pairs[marking.shared].T
        ratio = second.excerpt.passage.time_ratio
        apart = marking.line_a.into_bar(here) - marking.line_b.into_bar(there) / ratio
        same = int((np.abs(apart) < SIXTEENTH / 4).sum())
        sentences.append(
            f"The place in the bar is the same for {same:,} of {counted(len(here), 'shared note')}."
        )
        sentences += _displacement(apart, first.excerpt, second.excerpt)
    return tuple(sentences)


def _displacement(apart: np.ndarray, first: Excerpt, second: Excerpt) -> list[str]:
    """Where nearly all shared notes are equally far out, the cause may be a file's barlines."""
    lengths = {round(beats * QUARTER) for e in (first, second) for beats in np.diff(e.barlines)}
    if len(lengths) > 1 or len(apart) < _FEWEST_DISPLACED:
        return []
    (bar,) = lengths
    shifts, counts = np.unique(np.round(apart) % bar, return_counts=True)
    shift, count = float(shifts[counts.argmax()]), int(counts.max())
    if not shift or count < 0.75 * len(apart):
        return []
    way, quarters = "earlier" if shift > bar / 2 else "later", min(shift, bar - shift) / QUARTER
    distance = "a quarter note" if quarters == 1 else f"{quarters:.3g} quarter notes"
    return [
        f"For {count:,} it is {distance} {way} in A than in B: either the music is displaced, or "
        "one file’s barlines are."
    ]


def _progression(harmony: Harmony, semitones: int, key: Key) -> str:
    texts = [symbol_in_key(c, semitones, key) for c in harmony.chords if c.pitch_classes]
    return ", ".join(texts[:_MOST_CHORDS]) + (" and more" if len(texts) > _MOST_CHORDS else "")


def _chords(first: Track, second: Track) -> tuple[str, ...]:
    ours, theirs = (harmony_of(t.excerpt.song, t.excerpt.bars) for t in (first, second))
    if not ours or not theirs:
        lacking = "B has no" if ours else "A has no" if theirs else "Neither passage has"
        return (f"{lacking} chord symbols or chordal accompaniment, so chords are not compared.",)
    shift, key = (
        second.excerpt.passage.transposition,
        passage_key(first.line.song, first.excerpt.bars),
    )
    beats = np.arange(*first.line.span(first.excerpt.bars), QUARTER)
    facing = second.ticks(first.beats(beats))
    beats, facing = beats[~np.isnan(facing)], facing[~np.isnan(facing)]
    here, there = ours.triads_at(beats / QUARTER), theirs.triads_at(facing / QUARTER)
    both = (here[:, 0] >= 0) & (there[:, 0] >= 0)
    same = both & ((there[:, 0] - here[:, 0] - shift) % 12 == 0) & (here[:, 1] == there[:, 1])
    sentences = [
        f"The chords have the same root and third on {int(same.sum()):,} of the "
        f"{counted(int(both.sum()), 'quarter-note beat')} where both passages have one.",
        f"Song A has {_progression(ours, 0, key)}.",
        f"Song B{', in A’s key,' if shift % 12 else ''} has {_progression(theirs, -shift, key)}.",
    ]
    if guessed := [side for side, h in (("A", ours), ("B", theirs)) if h.estimated]:
        sentences.append(f"The chords of {' and '.join(guessed)} are estimated from the notes.")
    return tuple(sentences)
