"""The songs that the default model learns from, split by song."""

import tarfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import numpy as np

from msim_gui.errors import ModelError, SongError
from msim_gui.progress import Progress
from msim_gui.song.formats import SUFFIXES
from msim_gui.song.load import find_songs, read_song
from msim_gui.song.model import Role, Song

SETS = ("pop909", "lead-sheets", "lieder")
LAST_POP_SONG = 600  # those after it are for testing
MOST_OF_A_SET = 600  # so that no repertoire outweighs the others
REFERENCE_SHARE = 0.25
FEWEST_SONGS = 24


@dataclass(frozen=True)
class Corpus:
    """Each holds one list of songs for each of SETS."""

    learning: list[list[Song]]
    reference: list[list[Song]]  # never learned from: they only measure chance


def read_corpus(folder: Path, rng: np.random.Generator, progress: Progress) -> Corpus:
    """`folder` holds each of SETS, as a folder or as a .tar.xz."""
    corpus = Corpus([], [])
    for index, name in enumerate(SETS):
        files = sorted(_files(folder / name))
        if name == "pop909":
            files = [f for f in files if PurePosixPath(f[0]).stem <= f"{LAST_POP_SONG:03d}"]
        songs = []
        for done, drawn in enumerate(chosen := rng.permutation(len(files))[:MOST_OF_A_SET]):
            progress((index + done / len(chosen)) / len(SETS), f"Reading {name}")
            try:
                song = read_song(files[drawn][1], PurePosixPath(files[drawn][0]).name)
            except SongError:
                continue
            if _has_a_tune(song, known=name == "pop909"):
                songs.append(replace(song, source=None))
        if len(songs) < FEWEST_SONGS:
            raise ModelError(f"{folder / name} must hold at least {FEWEST_SONGS} songs.")
        held = round(len(songs) * REFERENCE_SHARE)
        corpus.reference.append(songs[:held])
        corpus.learning.append(songs[held:])
    return corpus


def _files(path: Path) -> Iterator[tuple[str, bytes]]:
    archive = path.with_suffix(".tar.xz")
    if path.is_dir():
        yield from ((f.relative_to(path).as_posix(), f.read_bytes()) for f in find_songs([path]))
    elif archive.is_file():
        with tarfile.open(archive) as members:
            for member in members:
                name = PurePosixPath(member.name)
                if name.suffix in SUFFIXES and (stream := members.extractfile(member)):
                    yield member.name.removeprefix(f"{path.name}/"), stream.read()


def _has_a_tune(song: Song, known: bool) -> bool:
    """Training takes the first part as the melody."""
    enough = (song.notes["part"] == 0).sum() >= 40 and 12 <= song.bar_count <= 300
    return enough and (known or song.parts[0].role is Role.MELODY)
