"""Whether files open, and with the right notes and bars.

    python -m benchmarks.reading DATA [--only PART...] [--sample 40] [--seed 0]

DATA is the folder of reference data. Each part prints its figures, and the files behind any miss.
"""

import argparse
import io
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import mido
import numpy as np

from benchmarks import barlines, reading_limits, reading_peers
from benchmarks.inputs import Inputs
from msim_gui import MsimError, Song, load_song
from msim_gui.song.load import find_songs

_DRUM_CHANNEL = 9
_C_MAJOR = [60, 62, 64, 65, 67, 69, 71, 72]


def opened(name: str, paths: Iterable[Path]) -> Iterator[Song]:
    """The songs that open. Afterwards, prints how many did, and why the others did not."""
    count, causes = 0, Counter[str]()
    for path in paths:
        count += 1
        try:
            yield load_song(path)
        except MsimError as error:
            causes[str(error).removeprefix(f"{path.name}: ")] += 1
    good = count - causes.total()
    print(f"{name}: {good:,} of {count:,} open ({good / count:.2%})")
    for cause, times in causes.most_common():
        print(f"  {times} refused: {cause}")


def barrings(songs: Iterable[Song]) -> str:
    return ", ".join(f"{n:,} {kind}" for kind, n in Counter(s.barring for s in songs).most_common())


def wild(inputs: Inputs) -> None:
    """mido counts the notes that each file starts outside the drum channel, and times them."""
    losses, drift, as_drums, unchecked = {}, 0.0, 0, 0
    songs = list(opened("wild", find_songs([inputs.unpacked("wild")])))
    for song in songs:
        expected = _note_starts(song.source.data)
        if expected is None:
            unchecked += 1
            continue
        channels = np.array([part.channel for part in song.parts])
        notes = np.concatenate([song.notes, song.drums])
        onsets = np.sort(notes["onset"][channels[notes["part"]] != _DRUM_CHANNEL])
        losses[song.source.name] = 1 - len(onsets) / max(len(expected), 1) if len(expected) else 0
        as_drums += len(song.notes) < 0.99 * len(onsets)
        if len(onsets) == len(expected) > 0:
            drift = max(drift, np.abs(song.seconds(onsets) - expected).max())
    over = {name: loss for name, loss in losses.items() if loss > 0.01}
    print(f"  {len(over)} of {len(losses)} lose over 1% of mido's notes", *over, sep="; ")
    print(f"  the worst loss is {max(losses.values()):.2%}, the worst onset {drift:.3f} s out")
    print(f"  in {as_drums}, over 1% are on channels that the file sets to drums")
    print(f"  mido cannot read {unchecked}; bars: {barrings(songs)}")


def _note_starts(data: bytes) -> np.ndarray | None:
    try:
        file = mido.MidiFile(file=io.BytesIO(data), clip=True)
    except Exception:  # mido raises many kinds
        return None
    starts, tempos = [], {0: 500_000}
    for track in file.tracks:
        tick = 0
        for message in track:
            tick += message.time
            if message.type == "set_tempo" and message.tempo:
                tempos[tick] = message.tempo
            elif message.type == "note_on" and message.velocity:
                starts += [tick] * (message.channel != _DRUM_CHANNEL)
    ticks = [*sorted(tempos), max([*starts, *tempos]) + 1]
    micros = np.cumsum([0, *np.diff(ticks) * [float(tempos[tick]) for tick in ticks[:-1]]])
    return np.interp(sorted(starts), ticks, micros / 1e6 / file.ticks_per_beat)


def scores(inputs: Inputs) -> None:
    for name in ("lieder", "lead-sheets"):
        for _ in opened(name, find_songs([inputs.unpacked(name)])):
            pass


def conformance(inputs: Inputs) -> None:
    """tests/song/test_reference_data.py holds these files to the rest of what they describe."""
    for folder in sorted(inputs.unpacked("format-tests").iterdir()):
        songs = list(opened(f"format-tests/{folder.name}", find_songs([folder])))
        # The velocity test makes the promise too, but holds a single pitch.
        scales = [
            song.notes["pitch"].tolist() == _C_MAJOR
            for song in songs
            if b"must hear a C-Major scale" in song.source.data and "velocity" not in song.title
        ]
        if scales:
            print(f"  {sum(scales)} of the {len(scales)} that promise a C major scale give it")


def bars(inputs: Inputs) -> None:
    barlines.report(inputs.unpacked("pop909"), range(601, 701))
    papers = [inputs.papers_set, inputs.papers_set.with_name("independent")]
    for name, folders in (("the paper's files", papers), ("maestro", [inputs.unpacked("maestro")])):
        print(f"  bars: {barrings(opened(name, find_songs(folders)))}")


def main() -> None:
    parts = {
        "wild": wild,
        "scores": scores,
        "conformance": conformance,
        "bars": bars,
        "limits": lambda inputs: reading_limits.report(inputs.scratch),
        "music21": lambda _: reading_peers.against_music21(arguments.sample, arguments.seed),
        "formats": lambda _: reading_peers.across_formats(arguments.sample, arguments.seed),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--sample", type=int, default=40, help="files of each notation format")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in arguments.only:
            parts[part](Inputs(arguments.data, Path(scratch)))


if __name__ == "__main__":
    main()
