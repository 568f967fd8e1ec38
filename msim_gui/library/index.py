"""A library's sketches in memory. Those that are missing or outdated are rebuilt from its songs."""

from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakKeyDictionary

from msim_gui.errors import LibraryError
from msim_gui.library.results import Work
from msim_gui.library.sketch import SKETCH_VERSION, Sketch, sketch, unpack_sketch
from msim_gui.library.store import Library
from msim_gui.progress import Progress, silent

_BATCH = 200  # works in one transaction, so that other programs get their turn

_Key = tuple[int, str]
_loaded: WeakKeyDictionary[Library, dict[_Key, Sketch]] = WeakKeyDictionary()


def sketches(
    library: Library, works: Sequence[Work], progress: Progress = silent
) -> dict[Work, Sketch]:
    """The sketch of each work that is still in the library."""
    known = _loaded.setdefault(library, {})
    missing = [work for work in works if _key(work) not in known]
    for start in range(0, len(missing), _BATCH):
        progress(start / len(missing), "Reading the index")
        batch = missing[start : start + _BATCH]
        known |= _stored(library, batch)
        rebuilt = {}
        for done, work in enumerate(batch, start):
            if _key(work) not in known and (song := library.song_if_present(work)):
                progress(done / len(missing), "Rebuilding the index")
                known[_key(work)] = rebuilt[work.id] = sketch(song)
        if rebuilt:
            _save(library, rebuilt)
    return {work: known[_key(work)] for work in works if _key(work) in known}


def _key(work: Work) -> _Key:
    return work.id, work.sha256


def _stored(library: Library, works: Sequence[Work]) -> dict[_Key, Sketch]:
    found = {}
    with library.transaction() as db:
        for work in works:
            row = db.execute(
                "SELECT data FROM sketches WHERE work = ? AND version = ?",
                (work.id, SKETCH_VERSION),
            ).fetchone()
            if row and (stored := unpack_sketch(row[0])):
                found[_key(work)] = stored
    return found


def _save(library: Library, rebuilt: dict[int, Sketch]) -> None:
    # A read-only library, or a full disk, is searched all the same.
    with suppress(LibraryError), library.transaction(write=True) as db:
        db.executemany(
            "REPLACE INTO sketches SELECT id, ?, ? FROM works WHERE id = ?",
            ((SKETCH_VERSION, made.packed(), work_id) for work_id, made in rebuilt.items()),
        )
