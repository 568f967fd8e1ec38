"""The library's SQLite file: its format, and transactions on it.

A library may come from anyone, so it is used only if its schema is exactly ours: there is then no
trigger, view or expression in it for SQLite to run. The rollback journal keeps it to one file that
can be copied, or read from a locked disc, and undoes a write that was cut short.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msim_gui.errors import LibraryError

APPLICATION_ID = int.from_bytes(b"msim")
FORMAT_VERSION = 1
LOCK_SECONDS = 30

# Opening compares this text with the file's, so any change to it is a new format version.
SCHEMA = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT",
    "CREATE TABLE sources (sha256 TEXT PRIMARY KEY, name TEXT NOT NULL, data BLOB NOT NULL) STRICT",
    "CREATE TABLE files (path BLOB PRIMARY KEY, stamp TEXT NOT NULL, sha256 TEXT, problem TEXT)"
    " STRICT",
    "CREATE INDEX files_by_source ON files (sha256)",
    "CREATE TABLE works (id INTEGER PRIMARY KEY AUTOINCREMENT, sha256 TEXT NOT NULL, tune INTEGER,"
    " title TEXT NOT NULL, composer TEXT NOT NULL, year INTEGER, edited INTEGER NOT NULL,"
    " collection TEXT NOT NULL, bars INTEGER NOT NULL) STRICT",
    "CREATE INDEX works_by_source ON works (sha256)",
    "CREATE TABLE songs (work INTEGER PRIMARY KEY, data BLOB NOT NULL) STRICT",
    "CREATE TABLE sketches (work INTEGER PRIMARY KEY, version INTEGER NOT NULL, data BLOB NOT NULL)"
    " STRICT",
)
_SEQUENCE_TABLE = "CREATE TABLE sqlite_sequence(name,seq)"

_FAILURES = {
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. What was already added is safe",
    sqlite3.SQLITE_IOERR: "met a disk error; the disk may be full. What was already added is safe",
    sqlite3.SQLITE_BUSY: "is locked by another program. Try again when that has finished",
    sqlite3.SQLITE_READONLY: "is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its path and permissions",
    sqlite3.SQLITE_NOTADB: "is not an msim library",
}


@contextmanager
def transaction(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection of the caller's own, so that any thread may call. All or nothing is written."""
    with _connect(path, "rw") as db:
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        _check_format(db, path)
        yield db
        db.execute("COMMIT")


def create_if_empty(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and path.stat().st_size and not Path(f"{path}-journal").exists():
        return
    with _connect(path, "rwc") as db:
        db.execute("BEGIN IMMEDIATE")
        if not path.stat().st_size:  # under the lock: another process may have been quicker
            for statement in SCHEMA:
                db.execute(statement)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        db.execute("COMMIT")


def damaged(path: Path) -> LibraryError:
    return LibraryError(f"The library {path.name} is damaged, or was altered outside msim.")


@contextmanager
def _connect(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    # An empty authority: SQLite refuses the host that as_uri gives a Windows share.
    uri = path.as_uri() if not path.drive.startswith("\\\\") else f"file://{path.as_uri()[5:]}"
    try:
        with closing(
            sqlite3.connect(f"{uri}?mode={mode}", LOCK_SECONDS, isolation_level=None, uri=True)
        ) as db:
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("PRAGMA cell_size_check = ON")
            db.execute("PRAGMA secure_delete = ON")  # a removed song may be an unreleased one
            yield db
    except (sqlite3.Error, UnicodeDecodeError) as error:  # the second, from a damaged schema
        failure = _FAILURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if failure is None:
            raise damaged(path) from error
        raise LibraryError(f"The library {path.name} {failure}.") from error


def _check_format(db: sqlite3.Connection, path: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise LibraryError(f"{path.name} is not an msim library.")
    if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
        raise LibraryError(f"{path.name} was made by a newer msim. Update msim to open it.")
    schema = {sql for (sql,) in db.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")}
    if schema != {*SCHEMA, _SEQUENCE_TABLE}:
        raise damaged(path)
