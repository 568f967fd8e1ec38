"""Small labelled sets: random tunes, each in several keys."""

import numpy as np

from msim_gui.song.write_midi import midi_bytes
from tests.songs import line, song_of


def tune(seed, shift=0, lead_in=0, bars=8):
    """Each bar has intervals of its own. `lead_in` bars of other music come first."""

    def pitches(rng, count):
        steps = rng.integers(0, 11, (count, 1)) + rng.integers(0, 2, (count, 4))
        return (60 + shift + steps * [0, 1, 0, 1]).ravel().tolist()

    before = pitches(np.random.default_rng([seed, shift, 1]), lead_in)
    return song_of(line(before + pitches(np.random.default_rng(seed), bars)))


def write_groups(folder, groups=7, versions=3, *, related=True):
    """Files named like tune2_1.mid. Not `related`, every file is a different tune."""
    folder.mkdir(exist_ok=True)
    for group in range(groups):
        for version in range(versions):
            seed = group if related else 100 + group * versions + version
            song = tune(seed, shift=version, lead_in=version)
            (folder / f"tune{group}_{version}.mid").write_bytes(midi_bytes(song))
    return folder
