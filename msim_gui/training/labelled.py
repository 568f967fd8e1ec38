"""Songs labelled as related or not: a folder of groups, or a CSV of groups or of pairs.

Songs in one group are related, and all others are taken as unrelated.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from msim_gui.errors import MsimError
from msim_gui.progress import Progress, silent
from msim_gui.song.load import find_songs, load_song
from msim_gui.song.model import Song
from msim_gui.song.table import Row, read_table
from msim_gui.training.statistics import Trial

MAX_SONGS = 2000
PAIR_COLUMNS, GROUP_COLUMNS = ("file_a", "file_b"), ("file", "group")


@dataclass(frozen=True, eq=False)
class LabelledSet:
    name: str  # of the folder or file, without its path: models quote it
    songs: tuple[Song, ...]
    files: tuple[str, ...]  # each song's, from the folder or the CSV
    groups: np.ndarray  # each song's, numbered from 0
    queries: np.ndarray  # indices of the songs that are each scored against all the candidates
    candidates: np.ndarray

    @property
    def compared(self) -> np.ndarray:
        """[queries, candidates]: false where a song would meet itself."""
        return self.queries[:, None] != self.candidates

    def pairs(self) -> np.ndarray:
        """[n, 2]: every query with every other candidate, each pair once, the lower index first."""
        rows, columns = np.nonzero(self.compared)
        return np.unique(np.sort([self.queries[rows], self.candidates[columns]], axis=0).T, axis=0)

    def trial(self, scores: np.ndarray) -> Trial:
        """`scores` are [queries, candidates]."""
        groups = self.groups[self.queries], self.groups[self.candidates]
        return Trial(scores, *groups, self.compared, np.array_equal(self.queries, self.candidates))

    def hashes(self) -> list[str]:
        return sorted(song.source.sha256 for song in self.songs if song.source)

    def describe(self) -> str:
        return f"{len(self.songs):,} songs in {self.groups.max() + 1:,} groups"


def read_labelled(path: str | Path, progress: Progress = silent) -> LabelledSet:
    """In a CSV of pairs, each file_b is a query and each file_a a candidate; otherwise all are."""
    path = Path(path)
    if path.is_dir():
        files = find_songs([path])
        return _loaded(path, path, files, [_group_in(path, file) for file in files], progress)
    has_pairs, rows = _read_rows(path)
    if has_pairs:
        return _from_pairs(path, rows, progress)
    group_of: dict[Path, str] = {}
    for row in rows:
        file, group = _file(path, row, "file"), _group_key(row["group"])
        if not group:
            raise MsimError(f"{path.name}, line {row.line}: {row['file']} has no group.")
        if group_of.setdefault(file, group) != group:
            raise MsimError(f"{path.name}, line {row.line}: {row['file']} is in two groups.")
    return _loaded(path, path.parent, list(group_of), list(group_of.values()), progress)


def is_papers_folder(folder: Path) -> bool:
    """Whether it is laid out as the paper's data: `training` beside `independent`."""
    return (folder / "training").is_dir() and (folder / "independent").is_dir()


def training_folder(path: Path) -> Path:
    """So that the paper's independent songs are never learnt from by a slip."""
    return path / "training" if is_papers_folder(path) else path


def _group_in(folder: Path, file: Path) -> str:
    first, *deeper = file.relative_to(folder).parts
    return _group_key(first if deeper else file.stem.split("_")[0])


def _group_key(label: str) -> str:
    """Labels that look the same to a reader are one group."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")


def _read_rows(path: Path) -> tuple[bool, list[Row]]:
    if not path.is_file():
        raise MsimError(f"{path}: there is no such folder or file.")
    problems = []
    for columns in (PAIR_COLUMNS, GROUP_COLUMNS):
        try:
            return columns == PAIR_COLUMNS, read_table(path, columns)
        except MsimError as error:
            if "no row names the columns" not in str(error):
                problems.append(error)
    raise next(iter(problems), None) or MsimError(
        f"{path.name}: save the table as CSV, with the columns file_a and file_b for pairs, "
        "or file and group for groups."
    )


def _file(table: Path, row: Row, column: str) -> Path:
    if not row[column]:
        raise MsimError(f"{table.name}, line {row.line}: {column} is empty.")
    written = row[column].replace("\\", "/")
    # Checked before the disk is asked, since Windows would look such a path up on the network.
    if written.startswith("//") or "\0" in written or not (table.parent / written).is_file():
        raise MsimError(
            f"{table.name}, line {row.line}: there is no file {row[column]}. "
            "Paths start from the folder that holds the table."
        )
    return (table.parent / written).resolve()


def _from_pairs(path: Path, rows: Sequence[Row], progress: Progress) -> LabelledSet:
    index: dict[Path, int] = {}
    sides = np.empty((len(rows), 2), int)
    for place, row in enumerate(rows):
        sides[place] = [index.setdefault(_file(path, row, c), len(index)) for c in PAIR_COLUMNS]
        if sides[place, 0] == sides[place, 1]:
            raise MsimError(f"{path.name}, line {row.line}: a file is paired with itself.")
    # Pairs that share a song are one group, so that a split or a resample keeps them together.
    groups = np.arange(len(index))
    for a, b in sides:
        groups[groups == groups[b]] = groups[a]
    return _loaded(path, path.parent, list(index), groups.tolist(), progress, sides)


def _loaded(
    source: Path,
    folder: Path,
    files: Sequence[Path],
    labels: Sequence[str | int],
    progress: Progress,
    sides: np.ndarray | None = None,
) -> LabelledSet:
    name = source.resolve().name
    if len(files) > MAX_SONGS:
        raise MsimError(f"{name} has {len(files):,} songs; the limit is {MAX_SONGS:,}.")
    _, groups, sizes = np.unique(np.array(labels), return_inverse=True, return_counts=True)
    if len(sizes) < 2 or sizes.max() < 2:
        advice = (
            "Put each group in a subfolder, or start its file names with the same word and “_”. "
            "If a CSV lists the pairs or groups, choose that instead."
        )
        raise MsimError(
            f"{name} needs two groups or more, and a group with two songs or more "
            f"(songs found: {len(files)}; groups: {len(sizes)}). {advice * source.is_dir()}".strip()
        )
    songs = []
    for done, file in enumerate(files):
        progress(done / len(files), f"Reading {file.name}")
        songs.append(load_song(file))
    base = folder if source.is_dir() else folder.resolve()
    names = [f.relative_to(base).as_posix() if f.is_relative_to(base) else f.name for f in files]
    everyone = np.arange(len(files))
    candidates, queries = (everyone, everyone) if sides is None else map(np.unique, sides.T)
    return LabelledSet(name, tuple(songs), tuple(names), groups, queries, candidates)
