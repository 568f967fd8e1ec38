"""CSV as spreadsheets save it, and as they can safely open it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from msim_gui.errors import MsimError
from msim_gui.song.text import decode_text

_DELIMITERS = ",;\t|"
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?")


class Row(dict[str, str]):
    """A row's cells by column name. `line` is its line in the file, for messages."""

    line: int


def read_table(path: str | Path, columns: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """The rows under the header that names all `columns`, with those and the `optional` cells.

    Names match in any case, order and spacing. Titles above the header, empty rows and other
    columns are skipped. An optional column that is absent gives empty cells.
    """
    text = decode_text(Path(path).read_bytes())
    try:
        # The delimiter is the one that reveals the most of the wanted columns.
        tables = [_split(text, delimiter, columns) for delimiter in _DELIMITERS]
    except csv.Error as error:
        raise MsimError(f"{path}: this is not a CSV file ({error})") from error
    names = [*columns, *optional]
    lines = max(
        tables, key=lambda t: len(set(map(_plain, t[0][1])) & set(map(_plain, names))) if t else 0
    )
    if not lines:
        raise MsimError(
            f"{path}: no row names the columns {', '.join(columns)}. "
            "Save the table as CSV, with those names above the columns"
        )
    header = [_plain(cell) for cell in lines[0][1]]
    for name in names:
        if header.count(_plain(name)) > 1:
            raise MsimError(f"{path}: two columns are called {name}")
    rows = []
    for line, cells in lines[1:]:
        if "\n" in "".join(cells) and text.count('"') % 2:
            raise MsimError(f"{path}, line {line}: a quote on this or an earlier line never closes")
        if any(cells[len(header) :]):
            raise MsimError(
                f"{path}, line {line}: more cells than the header has. "
                "Put quotes round a value that holds the separator"
            )
        fence = cells[:1] == ["```"]  # of a table pasted from a chat or a wiki
        if any(cells) and not fence and list(map(_plain, cells)) != header:
            by_name = dict(zip(header, map(_unguarded, cells), strict=False))
            rows.append(Row({name: by_name.get(_plain(name), "") for name in names}))
            rows[-1].line = line
    return rows


def table_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """CSV that Excel opens as UTF-8, in which no text can run as a formula."""
    stream = io.StringIO()
    csv.writer(stream).writerows([_guarded(cell) for cell in row] for row in rows)
    return stream.getvalue().encode("utf-8-sig", "replace")


def _split(text: str, delimiter: str, columns: Sequence[str]) -> list[tuple[int, list[str]]]:
    """Numbered rows from the header on; none if this delimiter reveals no header."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    wanted = set(map(_plain, columns))
    for cells in reader:
        if wanted <= set(map(_plain, cells)):
            first = (reader.line_num, cells)
            return [first, *((reader.line_num, [cell.strip() for cell in row]) for row in reader)]
    return []


def _plain(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff]+", "", name).casefold()


def _guarded(cell: object) -> object:
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
