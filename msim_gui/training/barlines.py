"""Fit the network that finds beats and downbeats.

    python -m msim_gui.training.barlines POP909 LIEDER LEAD_SHEETS

It learns from POP909's songs 001 to 600 and from the scores' own barlines.
"""

import io
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from numba import njit
from torch import nn

from msim_gui.files import write_atomically
from msim_gui.song.accents import DILATIONS, WEIGHTS, beat_features
from msim_gui.song.downbeats import LONGEST_BAR, ODD_SHIFT, OTHER_LENGTH
from msim_gui.song.load import find_songs, load_song
from msim_gui.song.model import Song, along

_WIDTH, _CROP, _BATCH, _STEPS = 40, 96, 32, 4000
_LAST_TRAINING_SONG = 600

Example = tuple[np.ndarray, np.ndarray]  # features; per beat (true beat, downbeat, counts)


class AccentNetwork(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.entry = nn.Linear(features, _WIDTH)
        self.layers = nn.ModuleList(nn.Linear(_WIDTH, 3 * _WIDTH, bias=False) for _ in DILATIONS)
        self.biases = nn.Parameter(torch.zeros(len(DILATIONS), _WIDTH))
        self.exit = nn.Linear(_WIDTH, 2)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        """[crop, beat, feature] to [crop, beat, 2], with the dropout that fitting needs."""
        state = self.entry(_thinned(features, 0.05)).relu()
        for layer, bias, step in zip(self.layers, self.biases, DILATIONS, strict=True):
            before, here, after = layer(state).chunk(3, dim=2)
            before = nn.functional.pad(before, (0, 0, step, -step))
            after = nn.functional.pad(after, (0, 0, -step, step))
            state = state + _thinned((before + here + after + bias).relu(), 0.15)
        return self.exit(state)

    def arrays(self) -> dict[str, np.ndarray]:
        """The weights as `song.accents` applies them."""
        stored = {name: value.numpy().T.copy() for name, value in self.state_dict().items()}
        return {
            "entry": stored["entry.weight"],
            "entry_bias": stored["entry.bias"],
            "taps": np.stack([stored[f"layers.{n}.weight"] for n in range(len(DILATIONS))]),
            "tap_biases": stored["biases"].T.copy(),
            "exit": stored["exit.weight"],
            "exit_bias": stored["exit.bias"],
        }


def _thinned(channels: torch.Tensor, share: float) -> torch.Tensor:
    """Whole channels are dropped: a song repeats itself, so single beats would not be missed."""
    kept = torch.rand(len(channels), 1, channels.shape[2]) > share
    return channels * (kept / (1 - share))


def pop_examples(folder: Path, rng: np.random.Generator) -> Iterator[Example]:
    for number in range(1, _LAST_TRAINING_SONG + 1):
        song = load_song(folder / f"{number:03d}.mid", file_bars=True)
        marks = np.loadtxt(folder / f"{number:03d}.beats.txt")
        beats = song.quarters(marks[:, 0])
        for parts in [[0, 1, 2]] * 6 + [[0, 2], [[0], [2]][rng.integers(2)]]:
            notes = song.notes[np.isin(song.notes["part"], parts)]
            if len(notes):
                yield from _examples(notes, beats, beats[marks[:, 2] > 0], rng)


def score_examples(song: Song, rng: np.random.Generator) -> Iterator[Example]:
    """Scores whose barlines all fall on a beat, which is a quarter or a dotted quarter."""
    downbeats = song.barlines[1:-1]
    beats, unit = song.bars[-1][["beats", "beat_unit"]]
    beat = 1.5 if unit == 8 and beats % 3 == 0 and (beats != 6 or rng.random() < 0.5) else 1.0
    if len(downbeats) > 8 and not np.any((downbeats - downbeats[0]) % beat):
        grid = np.arange(downbeats[0] % beat, song.barlines[-1], beat)
        yield from _examples(song.notes, grid, downbeats, rng)


def _examples(
    notes: np.ndarray, beats: np.ndarray, downbeats: np.ndarray, rng: np.random.Generator
) -> Iterator[Example]:
    """One grid that is right, and as often as not one at a wrong phase or tempo."""
    kept = rng.random(len(notes)) >= rng.choice([0, 0.05, 0.1, 0.2])
    kept[0] = True
    notes = notes[kept]
    # In all three sets the melody is the first part.
    in_melody = (notes["part"] == 0) & notes["part"].any() & (rng.random() < 0.85)
    if rng.random() < 0.25:
        notes["velocity"] = 80
    else:
        notes["velocity"] += rng.integers(-6, 7, len(notes))
    if rng.random() < 0.2:
        notes["duration"] = np.minimum(notes["duration"], rng.choice([0.5, 1, 2])) * 0.8
    wrong = (1.0, rng.choice([1 / 4, 1 / 2, 1 / 2, 3 / 4, 1 / 3, 2 / 3]))
    if rng.random() < 0.3:
        wrong = (rng.choice([2 / 3, 3 / 4, 4 / 3, 3 / 2]), 0.0)
    right = (rng.choice([1.0, 2.0], p=[0.93, 0.07]), 0.0)
    jitter = rng.normal(0, rng.choice([0, 0, 0.02]), len(notes))
    times = [np.sort(notes["onset"] + jitter), notes["onset"] + notes["duration"], downbeats]
    for is_right, (scale, shift) in [(True, right), (False, wrong)][: rng.integers(1, 3)]:
        starts, ends, marks = (
            along(t, beats, np.arange(len(beats))) * scale + shift for t in times
        )
        origin = np.floor(starts[0] + 0.125)
        count = int(np.ceil(ends.max() - origin)) + 1
        targets = np.zeros((count, 3), np.float32)
        places = np.round(marks - origin).astype(int)
        targets[places[(places >= 0) & (places < count)], 1] = is_right
        targets[:, 0], targets[:, 2] = is_right, 1
        yield beat_features(notes, in_melody, starts - origin, ends - origin, count), targets


def fit(examples: list[Example], rng: np.random.Generator) -> AccentNetwork:
    torch.manual_seed(0)
    network = AccentNetwork(examples[0][0].shape[1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.3, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=_STEPS)
    for _ in range(_STEPS):
        crops = [_crop(examples[index], rng) for index in rng.integers(len(examples), size=_BATCH)]
        features, targets = (torch.from_numpy(np.stack(a)) for a in zip(*crops, strict=True))
        odds = network(features)
        losses = nn.functional.binary_cross_entropy_with_logits(
            odds, targets[..., :2], reduction="none"
        )
        # Downbeats are learned only on grids that are right.
        loss = 0.3 * losses[..., 0] * targets[..., 2] + losses[..., 1] * targets[..., 0]
        slopes = list(map(_run_slope, odds[..., 1].detach().numpy(), targets[..., 1].numpy()))
        loss = loss + 2 * odds[..., 1] * torch.from_numpy(np.stack(slopes))
        optimiser.zero_grad()
        loss.mean().backward()
        optimiser.step()
        schedule.step()
    return network


@njit
def _run_slope(odds: np.ndarray, marked: np.ndarray) -> np.ndarray:
    """The gradient of the surprise at the marked run of bars, among all runs over these beats.

    Bars are chosen as a run, so this teaches what a beat-by-beat loss cannot: to speak up where
    a bar of another length moves all that follows.
    """
    count, downbeats = len(odds), np.flatnonzero(marked)
    lengths = np.diff(downbeats)
    if len(lengths) < 8 or lengths.min() < 2 or lengths.max() > LONGEST_BAR:
        return np.zeros_like(odds)
    metre = np.bincount(lengths).argmax()
    if downbeats[0] >= metre or downbeats[-1] < count - metre:
        return np.zeros_like(odds)
    priors = np.exp(-OTHER_LENGTH - ODD_SHIFT * ((np.arange(LONGEST_BAR + 1) - metre) % 2))
    priors[metre] = 1
    weights = np.exp(np.clip(odds.astype(np.float64), -12, 12))
    ahead, behind = np.zeros(count), np.zeros(count)  # the runs up to each beat, and from it on
    for beat in range(count):
        back = count - 1 - beat
        ahead[beat] = behind[back] = beat < metre
        for length in range(2, min(beat, LONGEST_BAR) + 1):
            ahead[beat] += ahead[beat - length] * priors[length]
            behind[back] += behind[back + length] * weights[back + length] * priors[length]
        ahead[beat] *= weights[beat]
    return (ahead * behind / ahead[-metre:].sum() - marked).astype(np.float32)


def _crop(example: Example, rng: np.random.Generator) -> Example:
    start = rng.integers(max(len(example[0]) - _CROP, 0) + 1)
    features, targets = (array[start : start + _CROP] for array in example)
    padding = ((0, _CROP - len(features)), (0, 0))
    return np.pad(features, padding), np.pad(targets, padding)


def train(pop909: Path, scores: list[Song]) -> None:
    rng = np.random.default_rng(0)
    examples = list(pop_examples(pop909, rng))
    examples += [example for song in scores for example in score_examples(song, rng)]
    stored = io.BytesIO()
    np.savez(stored, allow_pickle=False, **fit(examples, rng).arrays())
    write_atomically(WEIGHTS, stored.getvalue())


if __name__ == "__main__":
    train(Path(sys.argv[1]), [load_song(path) for path in find_songs(sys.argv[2:])])
