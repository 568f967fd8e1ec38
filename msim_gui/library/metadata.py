"""Titles, composers and years, to and from a spreadsheet."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from msim_gui.errors import LibraryError
from msim_gui.library.results import Work
from msim_gui.library.store import EDITABLE, Library, parse_year
from msim_gui.song.reading import counted
from msim_gui.song.table import Row, read_table, table_bytes


@dataclass(frozen=True)
class Imported:
    works: int  # that the table described
    problems: tuple[str, ...]  # one for each row that was left out

    def sentence(self) -> str:
        skipped = f", {counted(len(self.problems), 'row')} left out" if self.problems else ""
        return f"Details set for {counted(self.works, 'work')}{skipped}."


def metadata_table(library: Library) -> bytes:
    """CSV that `import_metadata` reads back."""
    rows = [
        (w.path, None if w.tune is None else w.tune + 1, w.title, w.composer, w.year, w.collection)
        for w in library.works()
    ]
    return table_bytes([("file", "tune", *EDITABLE, "collection"), *rows])


def import_metadata(library: Library, path: str | Path) -> Imported:
    """Set details from a CSV with the column `file` and any of tune, title, composer and year.

    An empty cell changes nothing. A row that fits no file, or several, is left out and reported.
    """
    rows = read_table(path, ["file"], ["tune", *EDITABLE])
    if not any(row[name] for row in rows for name in EDITABLE):
        raise LibraryError(f"{path}: there is nothing in a column named title, composer or year.")
    finder = _Finder(library, Path(path).resolve().parent)
    changes: dict[int, dict[str, str | int | None]] = defaultdict(dict)
    problems = []
    for row in rows:
        try:
            fields: dict[str, str | int | None] = {n: row[n] for n in EDITABLE if row[n]}
            if row["year"]:
                fields["year"] = parse_year(row["year"])
            works = finder.works(row)
            for name, value in fields.items():
                if any(changes.get(work.id, {}).get(name, value) != value for work in works):
                    raise LibraryError(f"An earlier row gives “{row['file']}” another {name}.")
        except LibraryError as error:
            problems.append(f"Line {row.line}: {error}")
            continue
        for work in works if fields else ():
            changes[work.id] |= fields
    library.edit_many(changes)
    return Imported(len(changes), tuple(problems))


class _Finder:
    """Finds the file that a cell names: beside the table, or else by the end of its path."""

    def __init__(self, library: Library, folder: Path) -> None:
        self.folder = folder
        self.by_source: dict[str, list[Work]] = defaultdict(list)
        for work in library.works():
            self.by_source[work.sha256].append(work)
        self.by_name: dict[str, list[tuple[tuple[str, ...], str]]] = defaultdict(list)
        for path, digest in library.paths():
            *folders, name = _steps(path) or ("",)
            for known_as in {name, name.rpartition(".")[0]}:
                self.by_name[known_as.casefold()].append(((*folders, known_as), digest))

    def works(self, row: Row) -> list[Work]:
        works = self.by_source[self._source(row["file"])]
        if row["tune"]:
            tune = row["tune"].removesuffix(".0")
            works = [work for work in works if str((work.tune or 0) + 1) == tune]
            if not works:
                raise LibraryError(f"The library has no tune {tune} of “{row['file']}”.")
        elif row["title"] and len(works) > 1:
            raise LibraryError(f"“{row['file']}” holds several tunes: give a title its tune.")
        return works

    def _source(self, cell: str) -> str:
        steps = _steps(cell)
        files = self.by_name.get(steps[-1].casefold(), []) if steps else []
        beside, folded = _steps(f"{self.folder}/{cell}"), _steps(cell.casefold())
        for found in (
            {digest for path, digest in files if path in (beside, steps)},
            {d for path, d in files if _steps("/".join(path).casefold())[-len(folded) :] == folded},
        ):
            if len(found) == 1:
                return found.pop()
        if found:
            raise LibraryError(f"{len(found)} files are called “{cell}”: give the folder too.")
        raise LibraryError(f"The library has no file “{cell}”.")


def _steps(path: str) -> tuple[str, ...]:
    """A path's names, whichever system wrote it."""
    steps: list[str] = []
    for step in unicodedata.normalize("NFC", path).replace("\\", "/").split("/"):
        if step == "..":
            del steps[-1:]
        elif step not in ("", "."):
            steps.append(step)
    return tuple(steps)
