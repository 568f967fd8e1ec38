"""How well barlines agree with POP909's annotated downbeats.

    python -m benchmarks.barlines POP909 [--songs 601-700]

A barline is right if it lies within 70 ms of a downbeat. The figure is the mean of the songs'
F-measures. Every barline counts, those that open and close the song included.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from msim_gui.song.load import load_song
from msim_gui.song.model import Song

TOLERANCE = 0.07


def f_measure(song: Song, annotated: np.ndarray) -> float:
    """Downbeats are far more than twice the tolerance apart, so each matches one barline."""
    found = song.seconds(song.barlines)
    hits = np.count_nonzero(np.abs(annotated[:, None] - found).min(axis=1) <= TOLERANCE)
    return 2 * hits / (len(found) + len(annotated))


def report(folder: Path, songs: range) -> None:
    own, chosen, sources = [], [], Counter[str]()
    for number in songs:
        path = folder / f"{number:03d}.mid"
        beats = np.loadtxt(path.with_suffix(".beats.txt"))
        downbeats = beats[beats[:, 2] > 0, 0]
        song = load_song(path)
        own.append(f_measure(load_song(path, file_bars=True), downbeats))
        chosen.append(f_measure(song, downbeats))
        sources[song.barring.value] += 1
    print(f"the files' own barlines: F = {np.mean(own):.3f}")
    print(f"msim's barlines:         F = {np.mean(chosen):.3f} (median {np.median(chosen):.3f})")
    print(f"songs under F = 0.5: {np.count_nonzero(np.array(chosen) < 0.5)} of {len(chosen)}")
    print("bars:", ", ".join(f"{count} {source}" for source, count in sources.most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--songs", default="601-700", help="001-600 are the training songs")
    arguments = parser.parse_args()
    first, last = map(int, arguments.songs.split("-"))
    report(arguments.folder, range(first, last + 1))


if __name__ == "__main__":
    main()
