"""Learn what single lines are like: the odds of their next note, and which of them are melodies."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch

from msim_gui.engine.align import traits as trait
from msim_gui.engine.align.profile import Ear
from msim_gui.engine.align.terms import SURROUNDINGS, unusual_overlap
from msim_gui.engine.align.tunefulness import MEASURES, line_measures
from msim_gui.engine.align.vocabulary import line_words, overlaps, vocabularies
from msim_gui.engine.lines import Line, song_lines
from msim_gui.song.model import Song
from msim_gui.training.borrowing import shift_into_key
from msim_gui.training.default.networks import fresh_perceptron, frozen, parameters

BACKING_OFF = 30  # sightings at which a context's own counts weigh as much as a shorter one's
PASSAGE, MATCH = 60, 12  # their usual notes
_C_MAJOR = np.array([0, 0, 2, 4, 4, 5, 7, 7, 9, 11])


def learn_ear(songs: Sequence[Song]) -> Ear:
    """The melody is each song's first part, as it is in all the training sets."""
    lines = [song_lines(song) for song in songs]
    every = [line for group in lines for line in group]
    pitch_odds = np.stack(
        [
            _odds(
                (
                    trait.interval_classes(line.pitch)
                    for line in every
                    if _is_melody(line) == wanted
                ),
                trait.INTERVALS,
            )
            for wanted in (True, False)
        ]
    )
    rhythm_odds = _odds(
        (trait.rhythm_classes(trait.gaps(line.onset)) for line in every if _is_melody(line)),
        trait.RHYTHMS,
    )
    groups = [group for group in lines if len(group) > 1]
    measures = [
        line_measures(g, [trait.line_traits(x.pitch, x.onset, pitch_odds, rhythm_odds) for x in g])
        for g in groups
    ]
    rows = torch.tensor(np.concatenate(measures))
    labels = torch.tensor([float(_is_melody(line)) for group in groups for line in group])
    network = fresh_perceptron(MEASURES, 8)
    # Strong decay and noise: other repertoires must not meet a classifier that is sure of itself.
    optimiser = torch.optim.Adam(parameters(network), lr=0.03, weight_decay=2e-3)
    for _ in range(400):
        optimiser.zero_grad()
        noisy = rows + 0.5 * rows.std(dim=0) * torch.randn_like(rows)
        torch.binary_cross_entropy_with_logits(network(noisy), labels).mean().backward()
        optimiser.step()
    return Ear(
        pitch_odds,
        rhythm_odds,
        frozen(network),
        *_usual_words([group[0] for group in lines], songs),
    )


def _usual_words(melodies: Sequence[Line], songs: Sequence[Song]) -> tuple[np.ndarray, np.ndarray]:
    """The mean vocabulary in a common key, and the overlap that it leaves in each surrounding."""
    tunes = []
    for line, song in zip(melodies, songs, strict=True):
        place, length, _ = trait.bar_places(song, line.onset)
        in_c = line.pitch + shift_into_key(line.pitch, _C_MAJOR)
        tunes.append(line_words(in_c, line.onset, place, length))
    words, ends = np.concatenate(tunes), np.cumsum([len(tune) for tune in tunes])
    starts, own = np.append(0, ends[:-1]), np.arange(len(tunes))
    usual = vocabularies(words, np.column_stack([starts, np.minimum(starts + PASSAGE, ends)]))
    usual = usual.mean(axis=0)
    pairs, same_key = np.column_stack([own, own - 1]), np.zeros(len(own), np.int64)
    left = [
        unusual_overlap(*overlaps(words, words, starts[pairs], stops[pairs], same_key, usual))
        for stops in (np.minimum(starts + 2 * notes + MATCH, ends) for notes in SURROUNDINGS)
    ]
    return usual, np.array([overlap.mean() for overlap in left], np.float32)


def _is_melody(line: Line) -> bool:
    return line.part == 0 and not line.lowest


def _odds(sequences: Iterable[np.ndarray], classes: int) -> np.ndarray:
    """[class two back, class one back, next], counting a song's repeats less than new sightings."""
    counts = np.zeros(classes**3)
    for sequence in sequences:
        triples = (sequence[:-2] * classes + sequence[1:-1]) * classes + sequence[2:]
        counts += np.bincount(triples, minlength=classes**3) ** 0.75
    cube = counts.reshape(classes, classes, classes)
    odds = np.full(classes, 1 / classes)
    for table in (cube.sum(axis=(0, 1)), cube.sum(axis=0), cube):
        odds = (table + BACKING_OFF * odds) / (table.sum(axis=-1, keepdims=True) + BACKING_OFF)
    return odds.astype(np.float32)
