"""The 33 features of the paper's Tables 1 to 5, by their names in jSymbolic 2.2.

To add a feature, write a function from `Bars` to one value or histogram a bar, and list it here.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from msim_gui.errors import MsimError
from msim_gui.features import harmony, melody, pitch, rhythm, texture
from msim_gui.features.bars import Bars

GROUPS = MELODY, PITCH, HARMONY, RHYTHM, TEXTURE = (
    "Melody",
    "Pitch statistics",
    "Chords and vertical intervals",
    "Rhythm and beat",
    "Texture",
)
FIFTHS = "Folded Fifths Pitch Class Histogram"  # of the paper's four, the one that depends on key
METRICS = {
    "emd": "Earth mover's",
    "manhattan": "Manhattan",
    "euclidean": "Euclidean",
    "cosine": "Cosine",
}
_FIFTHS = ("C", "G", "D", "A", "E", "B", "F#", "C#", "G#", "D#", "A#", "F")


@dataclass(frozen=True)
class Feature:
    name: str
    label: str
    meaning: str
    group: str
    compute: Callable[[Bars], np.ndarray]
    counted: Callable[[Bars], np.ndarray]
    """The table behind the value. A bar whose row is empty has nothing to count."""
    span: float | None
    """The difference, or earth mover's distance, at which similarity is 0. Models depend on it.

    None for a histogram whose bins have no order.
    """
    bins: tuple[str, ...] = ()

    @property
    def metrics(self) -> tuple[str, ...]:
        """Those that apply, the usual one first. Between numbers, Euclidean equals Manhattan."""
        if not self.bins:
            return ("manhattan",)
        return tuple(metric for metric in METRICS if self.span or metric != "emd")

    def metric_like(self, metric: str) -> str:
        """That metric where it applies, and otherwise the usual one."""
        return metric if metric in self.metrics else self.metrics[0]

    def checked_metric(self, metric: str) -> str:
        if metric not in self.metrics:
            raise MsimError(f"{self.name} takes {' or '.join(self.metrics)}, not “{metric}”.")
        return metric


def _numbers(values: Iterable[float]) -> tuple[str, ...]:
    return tuple(f"{value:g}" for value in values)


_ALL = (
    Feature(
        "Melodic Interval Histogram",
        "Melodic intervals",
        "How often each size of step or leap occurs, up or down.",
        MELODY,
        melody.interval_histogram,
        melody.interval_counts,
        span=8,
        bins=_numbers(range(128)),
    ),
    Feature(
        "Amount of Arpeggiation",
        "Arpeggiation",
        "The share of intervals that repeat a note or outline a chord.",
        MELODY,
        melody.arpeggiation,
        melody.interval_counts,
        span=1,
    ),
    Feature(
        "Melodic Pitch Variety",
        "Pitch variety",
        "How many notes pass, on average, before a pitch returns.",
        MELODY,
        melody.pitch_variety,
        melody.pitch_gap_counts,
        span=4,
    ),
    Feature(
        "Number of Common Melodic Intervals",
        "Common intervals",
        "How many interval sizes each make up 9% or more.",
        MELODY,
        melody.common_intervals,
        melody.interval_counts,
        span=5,
    ),
    Feature(
        "Mean Melodic Interval",
        "Mean interval",
        "The average size of a step or leap, in semitones.",
        MELODY,
        melody.mean_interval,
        melody.interval_counts,
        span=8,
    ),
    Feature(
        "Direction of Melodic Motion",
        "Melodic direction",
        "The share of steps and leaps that rise.",
        MELODY,
        melody.direction,
        melody.direction_counts,
        span=1,
    ),
    Feature(
        "Distance Between Most Prevalent Melodic Intervals",
        "Top-two melodic distance",
        "Semitones between the two commonest melodic intervals.",
        MELODY,
        melody.top_two_distance,
        melody.interval_counts,
        span=12,
    ),
    Feature(
        "Pitch Class Histogram",
        "Pitch classes",
        "How often each note name occurs, counted up from the commonest.",
        PITCH,
        pitch.class_histogram,
        pitch.class_counts,
        span=6,
        bins=_numbers(range(12)),
    ),
    Feature(
        FIFTHS,
        "Folded fifths",
        "How often each note name occurs, round the circle of fifths.",
        PITCH,
        pitch.fifths_histogram,
        pitch.class_counts,
        span=6,
        bins=_FIFTHS,
    ),
    Feature(
        "Strong Tonal Centres",
        "Tonal centres",
        "How many note names stand out from their neighbours a fifth away.",
        PITCH,
        pitch.tonal_centres,
        pitch.class_counts,
        span=4,
    ),
    Feature(
        "Number of Common Pitch Classes",
        "Common pitch classes",
        "How many note names each make up 20% or more.",
        PITCH,
        pitch.common_classes,
        pitch.class_counts,
        span=4,
    ),
    Feature(
        "Mean Pitch Class",
        "Mean pitch class",
        "The average note name, with C as 0 and B as 11.",
        PITCH,
        pitch.mean_class,
        pitch.class_counts,
        span=6,
    ),
    Feature(
        "Pitch Class Variability",
        "Pitch class spread",
        "How widely the note names spread round their average.",
        PITCH,
        pitch.variability,
        pitch.class_counts,
        span=4,
    ),
    Feature(
        "Pitch Class Skewness",
        "Pitch class skewness",
        "Whether the note names lean above or below their middle one.",
        PITCH,
        pitch.skewness,
        pitch.class_counts,
        span=4,
    ),
    Feature(
        "Pitch Class Kurtosis",
        "Pitch class kurtosis",
        "Whether a few note names lie far from all the rest.",
        PITCH,
        pitch.kurtosis,
        pitch.class_counts,
        span=6,
    ),
    Feature(
        "Wrapped Vertical Interval Histogram",
        "Vertical intervals",
        "How long each interval sounds between notes heard together.",
        HARMONY,
        harmony.interval_histogram,
        harmony.interval_weights,
        span=4,
        bins=_numbers(range(12)),
    ),
    Feature(
        "Chord Type Histogram",
        "Chord types",
        "How long major, minor, seventh and other chords sound.",
        HARMONY,
        harmony.chord_type_histogram,
        harmony.chord_type_ticks,
        span=None,
        bins=harmony.CHORD_TYPES,
    ),
    Feature(
        "Most Common Vertical Interval",
        "Commonest vertical interval",
        "The interval heard most between notes that sound together.",
        HARMONY,
        harmony.commonest_interval,
        harmony.interval_weights,
        span=11,
    ),
    Feature(
        "Variability of Number of Simultaneous Pitch Classes",
        "Chord size spread",
        "How much the number of note names heard at once varies.",
        HARMONY,
        harmony.class_count_variability,
        harmony.class_count_ticks,
        span=1.5,
    ),
    Feature(
        "Second Most Common Vertical Interval",
        "Second vertical interval",
        "The interval heard second most between notes that sound together.",
        HARMONY,
        harmony.second_interval,
        harmony.interval_weights,
        span=11,
    ),
    Feature(
        "Distance Between Two Most Common Vertical Intervals",
        "Top-two distance",
        "Semitones between the two commonest vertical intervals.",
        HARMONY,
        harmony.top_two_distance,
        harmony.interval_weights,
        span=11,
    ),
    Feature(
        "Chord Duration",
        "Chord duration",
        "How long a chord lasts on average, in quarter notes.",
        HARMONY,
        harmony.chord_duration,
        harmony.class_count_ticks,
        span=2,
    ),
    Feature(
        "Rhythmic Value Histogram",
        "Note values",
        "How often each note value occurs.",
        RHYTHM,
        rhythm.value_histogram,
        rhythm.value_counts,
        span=4,
        bins=_numbers(rhythm.VALUES),
    ),
    Feature(
        "Beat Histogram",
        "Beat strengths",
        "How strongly the notes pulse at each tempo from 40 to 200.",
        RHYTHM,
        rhythm.beat_histogram,
        rhythm.pulses,
        span=60,
        bins=_numbers(rhythm.TEMPOS),
    ),
    Feature(
        "Rhythmic Value Median Run Lengths Histogram",
        "Runs of note values",
        "How many notes of each value usually come in a row.",
        RHYTHM,
        rhythm.run_length_histogram,
        rhythm.value_counts,
        span=4,
        bins=_numbers(rhythm.VALUES),
    ),
    Feature(
        "Rhythmic Value Variability",
        "Note value spread",
        "How much the note values vary, in quarter notes.",
        RHYTHM,
        rhythm.value_variability,
        rhythm.value_counts,
        span=1.5,
    ),
    Feature(
        "Prevalence of Most Common Rhythmic Value",
        "Commonest note value",
        "The share of notes that have the commonest value.",
        RHYTHM,
        rhythm.commonest_value_share,
        rhythm.value_counts,
        span=1,
    ),
    Feature(
        "Number of Strong Rhythmic Pulses - Tempo Standardized",
        "Strong pulses",
        "How many pulses stand out, whatever the tempo.",
        RHYTHM,
        rhythm.strong_pulses,
        rhythm.standard_pulses,
        span=5,
    ),
    Feature(
        "Polyrhythms - Tempo Standardized",
        "Polyrhythms",
        "The share of strong pulses that cut across the main one.",
        RHYTHM,
        rhythm.polyrhythms,
        rhythm.standard_pulses,
        span=1,
    ),
    Feature(
        "Parallel Motion",
        "Parallel motion",
        "How often two lines move the same way by the same interval.",
        TEXTURE,
        texture.parallel,
        texture.motion_counts,
        span=1,
    ),
    Feature(
        "Similar Motion",
        "Similar motion",
        "How often two lines move the same way by different intervals.",
        TEXTURE,
        texture.similar,
        texture.motion_counts,
        span=1,
    ),
    Feature(
        "Contrary Motion",
        "Contrary motion",
        "How often two lines move in opposite directions.",
        TEXTURE,
        texture.contrary,
        texture.motion_counts,
        span=1,
    ),
    Feature(
        "Oblique Motion",
        "Oblique motion",
        "How often one line moves while another holds.",
        TEXTURE,
        texture.oblique,
        texture.motion_counts,
        span=1,
    ),
)
FEATURES = {feature.name: feature for feature in _ALL}
PAPER_FEATURES = (
    "Melodic Interval Histogram",
    FIFTHS,
    "Wrapped Vertical Interval Histogram",
    "Distance Between Two Most Common Vertical Intervals",
)


def find_feature(words: str) -> Feature:
    """The feature with this name or label, in any case."""
    for feature in FEATURES.values():
        if words.strip().casefold() in (feature.name.casefold(), feature.label.casefold()):
            return feature
    raise MsimError(f"There is no feature called “{words}”. `msim features --list` names them.")
