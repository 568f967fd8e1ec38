"""Add files to a library: find what has changed, read it on all cores, and store it."""

import os
import sqlite3
import time
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from msim_gui import __version__
from msim_gui.errors import Cancelled, LibraryError, SongError
from msim_gui.library.packing import unpack_song
from msim_gui.library.reading import Piece, Reading, read_file
from msim_gui.library.results import counted
from msim_gui.library.store import (
    EDITABLE,
    Library,
    Problem,
    delete_work,
    path_bytes,
    storable,
)
from msim_gui.library.workers import Readers
from msim_gui.progress import Progress, silent
from msim_gui.song.load import find_songs, song_bytes
from msim_gui.threads import core_count

COMMIT_SECONDS = 0.5


@dataclass
class Added:
    """What an add did."""

    works: int = 0  # new to the library
    updated: int = 0  # works whose file had changed
    unchanged: int = 0  # files
    moved: int = 0  # files
    duplicates: list[tuple[str, str]] = field(default_factory=list)  # a copy and its original
    problems: list[Problem] = field(default_factory=list)

    def sentence(self) -> str:
        others = {
            f"{counted(self.updated, 'work')} updated": self.updated,
            f"{counted(self.unchanged, 'file')} unchanged": self.unchanged,
            f"{counted(self.moved, 'file')} moved": self.moved,
            counted(len(self.duplicates), "duplicate"): self.duplicates,
            f"{counted(len(self.problems), 'file')} skipped": self.problems,
        }
        stated = [text for text, amount in others.items() if amount]
        return ", ".join([f"{counted(self.works, 'work')} added", *stated]) + "."


@dataclass(frozen=True)
class Origin:
    """What is known of a set of files. It fills in what a file does not say."""

    collection: str = ""
    composer: str = ""
    year: int | None = None


@dataclass(frozen=True)
class _File:
    path: Path
    origin: Origin
    stamp: str = ""  # size and time of change; empty has the file read again
    data: bytes = b""
    sha256: str = ""


def add_to_library(
    library: Library,
    paths: str | Path | Iterable[str | Path],
    *,
    workers: int | None = None,
    progress: Progress = silent,
) -> Added:
    """Add files, and the songs in folders. Calling again resumes an add that was cut short."""
    given = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    progress(0, "Looking for songs")
    missing = [path for path in given if not path.exists()]
    if missing and len(missing) == len(given):
        raise LibraryError(f"There is no file or folder {missing[0]}.")
    found = find_songs([path for path in given if path not in missing])
    files = dict.fromkeys((path.resolve() for path in found), Origin())
    added = add_files(library, files, workers=workers, progress=progress)
    added.problems += [Problem(str(path), "There is no such file or folder.") for path in missing]
    return added


def add_files(
    library: Library,
    files: dict[Path, Origin],
    *,
    workers: int | None = None,
    progress: Progress = silent,
) -> Added:
    count = core_count() if workers is None else workers
    adder = _Adder(library, len(files), progress)
    with closing(Readers(count)) as readers:
        try:
            for path, origin in files.items():
                adder.begin(path, origin, readers)
                adder.collect(until=4 * count)
            adder.collect(until=0)
        except (Cancelled, KeyboardInterrupt):
            adder.commit()
            raise
    adder.commit()
    adder.added.problems.sort(key=lambda problem: problem.path)
    return adder.added


class _Adder:
    """One add under way. It writes in short transactions, between which others get their turn."""

    def __init__(self, library: Library, total: int, progress: Progress) -> None:
        self.library, self.total, self.progress = library, total, progress
        self.added = Added()
        self.done = 0
        self.reading: dict[Future[Reading], list[_File]] = {}  # a file, then any copies of it
        self.ready: list[tuple[_File, Reading | None]] = []  # None: the library has these bytes
        self.committed = time.monotonic()
        with library.transaction() as db:
            rows = db.execute("SELECT path, stamp, sha256, problem FROM files").fetchall()
        self.known = {path: (stamp, problem) for path, stamp, _, problem in rows}
        self.whole = {digest for _, stamp, digest, problem in rows if stamp and not problem}

    def begin(self, path: Path, origin: Origin, readers: Readers) -> None:
        try:
            status = path.stat()
            stamp = f"{status.st_size} {status.st_mtime_ns}"
            known_stamp, problem = self.known.get(path_bytes(path), (None, None))
            if known_stamp == (_problem_stamp(stamp) if problem else stamp):
                self.done += 1
                if problem:
                    self.added.problems.append(Problem(str(path), str(problem)))
                else:
                    self.added.unchanged += 1
                return
            data = song_bytes(path)
        except (OSError, SongError) as error:
            reason = getattr(error, "strerror", None) or str(error)
            self._finish(_File(path, origin), Reading((), reason, lasting=False))
            return
        file = _File(path, origin, stamp, data, sha256(data).hexdigest())
        twins = next((f for f in self.reading.values() if f[0].sha256 == file.sha256), None)
        if twins:
            twins.append(file)
        elif file.sha256 in self.whole:
            self._finish(file, None)
        else:
            self.reading[readers.submit(storable(path.name), data)] = [file]

    def collect(self, until: int) -> None:
        """Take in finished files until at most `until` are still being read."""
        while True:
            self.progress(self.done / max(self.total, 1), f"Read {self.done:,} of {self.total:,}")
            patience = 0.1 if len(self.reading) > until else 0
            finished = wait(self.reading, patience, FIRST_COMPLETED).done
            for future in [future for future in self.reading if future in finished]:
                for file in self.reading.pop(future):
                    self._finish(file, future.result())
            if time.monotonic() - self.committed > COMMIT_SECONDS:
                self.commit()
            if len(self.reading) <= until:
                return

    def commit(self) -> None:
        if self.ready:
            with self.library.transaction(write=True) as db:
                for file, reading in self.ready:
                    self._store(db, file, reading)
            self.ready.clear()
        self.committed = time.monotonic()

    def _finish(self, file: _File, reading: Reading | None) -> None:
        self.done += 1
        self.ready.append((file, reading))
        if reading and not reading.problem:
            self.whole.add(file.sha256)

    def _store(self, db: sqlite3.Connection, file: _File, reading: Reading | None) -> None:
        key = path_bytes(file.path)
        (former,) = db.execute("SELECT max(sha256) FROM files WHERE path = ?", (key,)).fetchone()
        held = db.execute("SELECT 1 FROM sources WHERE sha256 = ?", (file.sha256,)).fetchone()
        if reading is None and not held:  # those bytes were replaced or removed since
            reading = read_file(storable(file.path.name), file.data)
        pieces, problem = (reading.pieces, reading.problem) if reading else ((), None)
        stamp = file.stamp
        if reading and problem:
            self.added.problems.append(Problem(str(file.path), problem))
            stamp = _problem_stamp(stamp) if reading.lasting else ""
        # A file that no longer reads keeps the works that it gave before.
        current = file.sha256 if pieces or held else former
        db.execute(
            "INSERT INTO files VALUES (?1, ?2, ?3, ?4)"
            " ON CONFLICT DO UPDATE SET stamp = ?2, sha256 = ?3, problem = ?4",
            (key, stamp, current, problem and storable(problem)),
        )
        replaced = _retire(db, former) if former and former != current else {}
        if pieces and not held:
            name = storable(file.path.name)
            db.execute("INSERT INTO sources VALUES (?, ?, ?)", (file.sha256, name, file.data))
        tunes = db.execute("SELECT tune FROM works WHERE sha256 = ?", (file.sha256,))
        present = {tune for (tune,) in tunes}
        fresh = [piece for piece in pieces if piece.tune not in present]
        for piece in fresh:
            # Tunes may have been inserted or reordered, so one of several is known by its title.
            edits = replaced.get(None if piece.tune is None else piece.title)
            _insert(db, file, piece, edits or {})
            self.added.works += edits is None
            self.added.updated += edits is not None
        if held and former != file.sha256:
            self._note_copy(db, file)
        elif not fresh and not problem:
            self.added.unchanged += 1

    def _note_copy(self, db: sqlite3.Connection, file: _File) -> None:
        rows = db.execute(
            "SELECT path FROM files WHERE sha256 = ? AND path != ? ORDER BY rowid",
            (file.sha256, path_bytes(file.path)),
        )
        for (key,) in rows.fetchall():
            other = self.library.path_text(key)
            # Another's library may name a network share, which must not be touched.
            if other.replace("\\", "/").startswith("//") or os.path.lexists(other):
                self.added.duplicates.append((str(file.path), other))
                return
            db.execute("DELETE FROM files WHERE path = ?", (key,))
        self.added.moved += 1


def _problem_stamp(stamp: str) -> str:
    """A newer msim may read what this one could not."""
    return f"{stamp} {__version__}"


def _retire(db: sqlite3.Connection, digest: str) -> dict[str | None, dict]:
    """Drop the works of a file's former bytes, unless a copy remains. Gives the user's edits."""
    if db.execute("SELECT 1 FROM files WHERE sha256 = ?", (digest,)).fetchone():
        return {}
    edits = {}
    rows = db.execute(
        "SELECT id, tune, edited, title, composer, year FROM works WHERE sha256 = ?", (digest,)
    )
    for work_id, tune, edited, *values in rows.fetchall():
        packed = db.execute("SELECT data FROM songs WHERE work = ?", (work_id,)).fetchone()
        key = None if tune is None else _title_in_file(packed)
        fields = enumerate(zip(EDITABLE, values, strict=True))
        edits[key] = {name: value for bit, (name, value) in fields if edited >> bit & 1}
        delete_work(db, work_id)
    db.execute("DELETE FROM sources WHERE sha256 = ?", (digest,))
    return edits


def _title_in_file(row: tuple[bytes] | None) -> str:
    try:
        return storable(unpack_song(row[0]).title) if row else ""
    except ValueError:
        return ""


def _insert(db: sqlite3.Connection, file: _File, piece: Piece, edits: dict) -> None:
    fields = {
        "title": piece.title,
        "composer": piece.composer or file.origin.composer,
        "year": piece.year or file.origin.year,
    } | edits
    edited = sum(1 << EDITABLE.index(name) for name in edits)
    work_id = db.execute(
        "INSERT INTO works VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        (file.sha256, piece.tune, *fields.values(), edited, file.origin.collection, piece.bars),
    ).lastrowid
    db.execute("REPLACE INTO songs VALUES (?, ?)", (work_id, piece.song))
    db.execute(
        "REPLACE INTO sketches VALUES (?, ?, ?)", (work_id, piece.sketch_version, piece.sketch)
    )
