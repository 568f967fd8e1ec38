"""Seeded tunes, as songs and as files."""

import numpy as np

from msim_gui.library.adding import add_to_library
from msim_gui.library.store import Library
from msim_gui.song.write_midi import midi_bytes
from tests.songs import line, song_of


def bars_of(seed, count):
    """For each bar, its pitches and durations. Each seed has a scale and habits of its own."""
    rng, degree, bars = np.random.default_rng(seed), 7, []
    scale = 52 + np.cumsum(rng.choice([1, 2, 2, 3], 14))
    habits = rng.dirichlet(np.ones(7)) + 0.02
    for _ in range(count):
        starts = rng.choice(np.arange(1, 8), rng.integers(3, 6), False, habits / habits.sum())
        rhythm, pitches = (np.diff([0, *sorted(starts), 8]) / 2).tolist(), []
        for _ in rhythm:
            steps = [step for step in (-4, -3, -2, -1, 1, 2, 3, 4) if 0 <= degree + step < 14]
            degree += rng.choice(steps)
            pitches.append(int(scale[degree]))
        bars.append((pitches, rhythm))
    return bars


def song_from(bars, title="Tune", shift=0, stretch=1):
    pitches = [pitch + shift for bar in bars for pitch in bar[0]]
    durations = [length * stretch for bar in bars for length in bar[1]]
    return song_of(line(pitches, durations), title=title)


def tune(seed, count=16):
    return song_from(bars_of(seed, count), f"Tune {seed}")


def quoting(hook, seed, title, shift=0, around=4):
    """`hook` between bars of another tune."""
    own = bars_of(seed, 2 * around)
    return song_from(own[:around] + hook + own[around:], title, shift)


def write(folder, *songs):
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{song.title}.mid" for song in songs]
    for path, song in zip(paths, songs, strict=True):
        path.write_bytes(midi_bytes(song))
    return paths


def library_of(folder, *songs):
    library = Library(folder / "test.msimlib")
    write(folder / "songs", *songs)
    add_to_library(library, folder / "songs", workers=0)
    return library


def titles(library):
    return sorted(work.title for work in library.works())


HOOK = bars_of(100, 8)
SONG_A, SONG_B = quoting(HOOK, 11, "Claim"), quoting(HOOK, 12, "Answer", shift=5, around=6)
