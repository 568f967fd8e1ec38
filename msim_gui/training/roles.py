"""Fit the network that tells a melody from the other parts.

    python -m msim_gui.training.roles POP909 LIEDER LEAD_SHEETS

It learns from POP909's songs 001 to 600, from art songs, and from bands that are generated
around their melodies and those of the lead sheets.
"""

import io
import sys
from pathlib import Path

import numpy as np
import torch

from msim_gui.files import write_atomically
from msim_gui.song.edit import chord_starts, in_order, top_line
from msim_gui.song.load import find_songs, load_song
from msim_gui.song.model import NOTE, Role, Song
from msim_gui.song.part_features import part_features
from msim_gui.song.roles import WEIGHTS

_HIDDEN = 16
_MOST_PARTS = 12
# Onsets within four quarters.
_RHYTHMS = (
    [0], [0, 2], [0, 1, 2, 3], [0, 1.5, 2], [0, 1.5, 3], [0, 1.5, 2, 3.5],
    [0, 0.75, 1.5, 2, 3, 3.5], [0.5, 1.5, 2.5, 3.5], [1, 3],
    np.arange(0, 4, 0.5), np.arange(0, 4, 0.5), np.arange(0, 4, 0.25),
)  # fmt: skip


def band_around(
    melody: np.ndarray, harmony: np.ndarray, rng: np.random.Generator
) -> list[np.ndarray]:
    """The melody, then generated basses, chords, broken chords, riffs and slow lines."""
    melody = melody.copy()
    melody["pitch"] += rng.choice([-12, -12, 0, 0, 12]) * (melody["pitch"].mean() > 64)
    if rng.random() < 0.25:  # doubled, or in thirds
        second = melody[rng.random(len(melody)) < rng.choice([0.2, 0.5, 1])].copy()
        second["pitch"] -= rng.choice([12, 4, 3])
        melody = in_order(np.concatenate([melody, second]))
    chords: list[list[int]] = []
    for start in np.arange(0, harmony["onset"][-1], 2):
        heard = harmony[(harmony["onset"] >= start - 0.1) & (harmony["onset"] < start + 1.9)]
        classes = list(dict.fromkeys(np.sort(heard["pitch"]) % 12))[:4]
        chords.append(classes or (chords[-1] if chords else [0, 4, 7]))
    kinds = ["bass", *rng.choice(["chords", "broken", "riff", "line"], rng.integers(1, 7))]
    return [melody, *(_generated(kind, chords, rng) for kind in kinds)]


def _generated(kind: str, chords: list[list[int]], rng: np.random.Generator) -> np.ndarray:
    rhythm = np.array(_RHYTHMS[rng.integers(3 if kind == "line" else len(_RHYTHMS))], float)
    if kind in ("riff", "bass") and rng.random() < 0.5:
        rhythm = np.sort(rng.choice(16, rng.integers(3, 10), replace=False)) / 4
    lengths = np.diff(rhythm, append=rhythm[0] + 4) * rng.choice([0.5, 0.95, 1])
    floor = rng.integers(28, 42) if kind == "bass" else rng.integers(48, 80)
    figure = rng.integers(4, size=16)
    riff = rng.choice(chords[len(chords) // 2] + chords[len(chords) // 3], 32)
    playing = rng.random(len(chords) // 16 + 1) < (1 if kind == "bass" else rng.uniform(0.2, 1.3))
    playing[rng.integers(len(playing))] = True
    rows: list[tuple[float, ...]] = []
    for bar in range(len(chords) // 2):
        for place, (at, length) in enumerate(zip(rhythm, lengths, strict=True)):
            chord = chords[2 * bar + int(at >= 2)]
            classes = {
                "bass": [chord[figure[place] % len(chord) * (figure[place - 1] == 0)]],
                "chords": chord,
                "broken": [chord[figure[place] % len(chord)]],
                "riff": [riff[place + 16 * (bar % 2)]],
                "line": [min(chord, key=lambda pitch: (pitch - floor) % 12)],
            }[kind]
            if playing[bar // 8] or not rows:
                rows += [(floor + (c - floor) % 12, 4 * bar + at, length, 80, 0) for c in classes]
    return in_order(np.array(rows, NOTE))


def ensembles(song: Song, rng: np.random.Generator) -> list[list[np.ndarray]]:
    """Lists of parts, the melody first. A score's melody is the staff with its lyrics."""
    parts = [song.notes[song.notes["part"] == index] for index in range(len(song.parts))]
    melody, others = parts[0], [notes for notes in parts[1:] if len(notes)]
    if len(melody) < 16 or song.barlines[-1] < 16:
        return []
    if not others:
        rows = [
            (48 + p + 12 * (p != c.root), c.onset, 1, 80, 0)
            for c in song.chords
            for p in c.pitch_classes
        ]
        return [band_around(melody, np.array(rows, NOTE), rng)] if len(song.chords) > 8 else []
    harmony = in_order(np.concatenate(others))
    found = [[melody, *others]]
    if song.parts[0].name == "MELODY":
        lines = [harmony[top_line(harmony)], harmony[chord_starts(harmony["onset"])]]
        real = [notes for notes in [*others, *lines] if rng.random() < 0.5]
        found += [band_around(melody, parts[-1], rng) + extra for extra in (real, others[:1])]
    return found


def train(pop909: Path, scores: list[Song]) -> None:
    rng = np.random.default_rng(0)
    songs = [load_song(pop909 / f"{number:03d}.mid") for number in range(1, 601)]
    songs += [s for s in scores if len(s.parts) in (1, 3) and s.parts[0].role is Role.MELODY]
    examples = [
        part_features(
            parts, song.seconds(song.barlines[-1]) / song.barlines[-1] * rng.uniform(0.7, 1.2)
        )
        for song in songs
        for parts in ensembles(song, rng)
    ]
    features = torch.tensor(
        np.stack([np.pad(e, ((0, _MOST_PARTS - len(e)), (0, 0))) for e in examples])
    )
    absent = torch.arange(_MOST_PARTS) >= torch.tensor([len(e) for e in examples])[:, None]
    torch.manual_seed(0)
    shapes = {"hidden": (features.shape[2], _HIDDEN), "bias": (_HIDDEN,), "exit": (_HIDDEN,)}
    weights = {n: (torch.randn(s).double() / 5).requires_grad_() for n, s in shapes.items()}
    optimiser = torch.optim.Adam(weights.values(), 0.02, weight_decay=2e-3)
    for _ in range(400):
        noisy = features + 0.08 * torch.randn(features.shape)
        odds = torch.tanh(noisy @ weights["hidden"] + weights["bias"]) @ weights["exit"]
        loss = -odds.masked_fill(absent, -1e9).log_softmax(1)[:, 0].mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    stored = io.BytesIO()
    np.savez(stored, allow_pickle=False, **{n: w.detach().numpy() for n, w in weights.items()})
    write_atomically(WEIGHTS, stored.getvalue())


if __name__ == "__main__":
    train(Path(sys.argv[1]), [load_song(path) for path in find_songs(sys.argv[2:])])
