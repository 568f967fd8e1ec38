"""A library: its works, their notes, and the files that they came from."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from msim_gui.errors import LibraryError
from msim_gui.files import data_folder
from msim_gui.library.database import create_if_empty, damaged, transaction
from msim_gui.library.packing import unpack_song
from msim_gui.library.results import Work
from msim_gui.song.model import Song, Source

SUFFIX = ".msimlib"
YEARS = range(1, 3000)


@dataclass(frozen=True)
class Problem:
    """A file, or a tune in one, that could not be added."""

    path: str
    reason: str


def default_path() -> Path:
    return data_folder() / f"library{SUFFIX}"


def path_bytes(path: str | Path) -> bytes:
    """Paths are stored as bytes, since a file's name need not be valid text."""
    return str(path).encode("utf-8", "surrogatepass")


def storable(text: str) -> str:
    """One line of valid text."""
    return " ".join(text.encode("utf-8", "replace").decode().replace("\0", " ").split())


class Library:
    """One library file. It holds no connection, so threads and other programs may share it."""

    def __init__(self, path: str | Path | None = None, *, create: bool = True) -> None:
        self.path = Path(path or default_path()).expanduser().resolve()
        if not create and not self.path.exists():
            raise LibraryError(
                f"There is no library at {self.path}. Make one with “msim library add”."
            )
        create_if_empty(self.path)
        with self.transaction():
            pass

    def transaction(self, write: bool = False) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.path, write)

    def __len__(self) -> int:
        with self.transaction() as db:
            return int(db.execute("SELECT count(*) FROM works").fetchone()[0])

    @property
    def name(self) -> str:
        """What reports call this library."""
        with self.transaction() as db:
            row = db.execute("SELECT value FROM settings WHERE name = 'name'").fetchone()
        unnamed = "My library" if self.path == default_path().resolve() else self.path.stem
        return storable(str(row[0]) if row else unnamed)

    def rename(self, name: str) -> None:
        if not storable(name):
            raise LibraryError("A library's name cannot be empty.")
        with self.transaction(write=True) as db:
            db.execute("REPLACE INTO settings VALUES ('name', ?)", (storable(name),))

    def works(self) -> list[Work]:
        with self.transaction() as db:
            rows = db.execute(
                "SELECT id, (SELECT path FROM files WHERE files.sha256 = works.sha256"
                " ORDER BY rowid LIMIT 1), tune, title, composer, year, collection, bars, sha256"
                " FROM works ORDER BY id"
            ).fetchall()
        kinds = (int, bytes, int | None, str, str, int | None, str, int, str)
        if not all(all(map(isinstance, row, kinds)) for row in rows):
            raise damaged(self.path)
        return [Work(row[0], self.path_text(row[1]), *row[2:]) for row in rows]

    def work(self, work_id: int) -> Work:
        found = next((work for work in self.works() if work.id == work_id), None)
        if found is None:
            raise LibraryError(f"The library has no work {work_id}.")
        return found

    def paths(self) -> list[tuple[str, str]]:
        """Every path that works were added from, copies included, with the file's SHA-256."""
        with self.transaction() as db:
            rows = db.execute("SELECT path, sha256 FROM files WHERE sha256 IS NOT NULL").fetchall()
        return [(self.path_text(path), str(digest)) for path, digest in rows]

    def problems(self) -> list[Problem]:
        with self.transaction() as db:
            rows = db.execute(
                "SELECT path, problem FROM files WHERE problem IS NOT NULL ORDER BY path"
            ).fetchall()
        return [Problem(self.path_text(path), str(reason)) for path, reason in rows]

    def song(self, work: Work, *, with_source: bool = True) -> Song:
        """The stored notes, under the library's title. Only a case needs the file's bytes too."""
        song = self.song_if_present(work, with_source=with_source)
        if song is None:
            raise LibraryError(f"“{work.title}” is no longer in the library.")
        return song

    def song_if_present(self, work: Work, *, with_source: bool = False) -> Song | None:
        """For long jobs, during which another program may remove a work."""
        with self.transaction() as db:
            packed = db.execute("SELECT data FROM songs WHERE work = ?", (work.id,)).fetchone()
            file = with_source and (
                db.execute("SELECT name, data FROM sources WHERE sha256 = ?", (work.sha256,))
            ).fetchone()  # fmt: skip
        if packed is None:
            return None
        try:
            source = Source(str(file[0]), file[1], sha256(file[1]).hexdigest()) if file else None
            if with_source and (source is None or source.sha256 != work.sha256):
                raise ValueError("not the file that was added")
            song = unpack_song(packed[0], source)
        except (ValueError, TypeError) as error:
            raise LibraryError(
                f"The library's copy of “{work.title}” is damaged. Remove it and add it again."
            ) from error
        return replace(song, title=work.title, composer=work.composer, year=work.year)

    def edit(self, work: Work, **changes: str | int | None) -> None:
        """Set any of `title`, `composer` and `year`."""
        self.edit_many({work.id: changes})

    def edit_many(self, changes: Mapping[int, Mapping[str, str | int | None]]) -> None:
        """Edit works by their ids, all or none. Edits outlast a change to the work's file."""
        with self.transaction(write=True) as db:
            for work_id, fields in changes.items():
                for name, value in fields.items():
                    checked = _checked(name, value)
                    flag = 1 << EDITABLE.index(name)
                    if not db.execute(
                        f"UPDATE works SET {name} = ?, edited = edited | ? WHERE id = ?",
                        (checked, flag, work_id),
                    ).rowcount:
                        raise LibraryError(f"Work {work_id} is no longer in the library.")

    def remove(self, works: Iterable[Work]) -> None:
        """Take works out of the library. Their files stay, and adding those again restores them."""
        with self.transaction(write=True) as db:
            for work in works:
                delete_work(db, work.id)
                db.execute("UPDATE files SET stamp = '' WHERE sha256 = ?", (work.sha256,))
                if not db.execute(
                    "SELECT 1 FROM works WHERE sha256 = ?", (work.sha256,)
                ).fetchone():
                    db.execute("DELETE FROM files WHERE sha256 = ?", (work.sha256,))
                    db.execute("DELETE FROM sources WHERE sha256 = ?", (work.sha256,))

    def forget_problems(self) -> None:
        """Empty the list of skipped files. The next add tries them again."""
        with self.transaction(write=True) as db:
            db.execute("DELETE FROM files WHERE sha256 IS NULL")
            db.execute("UPDATE files SET problem = NULL, stamp = '' WHERE problem IS NOT NULL")

    def path_text(self, stored: bytes) -> str:
        try:
            return stored.decode("utf-8", "surrogatepass")
        except (AttributeError, UnicodeDecodeError) as error:
            raise damaged(self.path) from error


EDITABLE = ("title", "composer", "year")  # the bits of works.edited, from the lowest


def delete_work(db: sqlite3.Connection, work_id: int) -> None:
    db.execute("DELETE FROM works WHERE id = ?", (work_id,))
    db.execute("DELETE FROM songs WHERE work = ?", (work_id,))
    db.execute("DELETE FROM sketches WHERE work = ?", (work_id,))


def parse_year(value: str | int | None) -> int | None:
    """A year as typed or as a spreadsheet saves it. Nothing is no year."""
    text = "" if value is None else str(value).strip().removesuffix(".0")
    if not text:
        return None
    if not (text.isdecimal() and len(text) <= 4 and int(text) in YEARS):
        raise LibraryError(f"“{value}” is not a year. Give one such as 1903, or leave it empty.")
    return int(text)


def _checked(name: str, value: str | int | None) -> str | int | None:
    if name not in EDITABLE:
        raise LibraryError(f"A work has a title, a composer and a year, but no “{name}”.")
    if name == "year":
        return parse_year(value)
    text = storable(str(value or ""))
    if name == "title" and not text:
        raise LibraryError("A work's title cannot be empty.")
    return text
