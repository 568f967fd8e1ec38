"""The songs that are timed. A seed draws them from the reference data, so none can be tuned to."""

import random
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from msim_gui import Song, load_song
from msim_gui.song.edit import excerpt
from msim_gui.song.write_midi import midi_bytes

SIZES = ("8 bars", "200 bars", "full band", "2,000 bars")
POP = "pop songs"
PAPERS_SET = "the paper's 34 pieces"


@dataclass(frozen=True)
class Inputs:
    data: Path  # the reference data
    scratch: Path
    quick: bool = False  # only see that every benchmark runs

    def pair(self, size: str) -> tuple[Path, Path]:
        stem = size.replace(",", "").replace(" ", "-")
        return self.scratch / f"{stem}-a.mid", self.scratch / f"{stem}-b.mid"

    @property
    def pairs(self) -> dict[str, tuple[Path, Path]]:
        return {size: self.pair(size) for size in SIZES[: 1 if self.quick else None]}

    @property
    def papers_set(self) -> Path:
        return self.data / "saner-chen" / "training"

    def unpacked(self, name: str) -> Path:
        """The folder of one of the reference data's archives."""
        folder = self.scratch / name
        if not folder.is_dir():
            with tarfile.open(self.data / f"{name}.tar.xz") as archive:
                archive.extractall(self.scratch, filter="data")
        return folder

    def prepare(self, seed: int) -> None:
        draw = random.Random(seed)
        paths = sorted(self.unpacked("pop909").glob("*.mid"))
        draw.shuffle(paths)
        songs = map(load_song, paths)
        bands = sorted((self.data / "band-versions").glob("*.mid"))
        titles = sorted({path.name.split(".")[0] for path in bands})
        for side in (0, 1):
            band = draw.choice([path for path in bands if path.name.startswith(titles[side])])
            files = {
                POP: next(songs).source.data,
                "8 bars": midi_bytes(excerpt(next(songs), range(16, 24))),
                "200 bars": midi_bytes(_medley(songs, 200)),
                "full band": band.read_bytes(),
                "2,000 bars": midi_bytes(_medley(songs, 2000)),
            }
            for size, data in files.items():
                self.pair(size)[side].write_bytes(data)


def _medley(songs: Iterator[Song], bar_count: int) -> Song:
    """Different songs end to end: one song repeated would be easier than any real piece."""
    whole = next(songs)
    while whole.bar_count < bar_count:
        song = next(songs)
        if len(song.parts) != len(whole.parts):
            continue
        whole, song = (excerpt(each, range(each.bar_count)) for each in (whole, song))
        notes = song.notes.copy()
        notes["onset"] += whole.barlines[-1]
        whole = replace(
            whole,
            notes=np.concatenate([whole.notes, notes]),
            barlines=np.concatenate([whole.barlines, song.barlines[1:] + whole.barlines[-1]]),
            bars=np.concatenate([whole.bars, song.bars]),
            clock=np.concatenate([whole.clock, song.clock[1:] + whole.clock[-1]]),
        )
    return excerpt(whole, range(bar_count))
