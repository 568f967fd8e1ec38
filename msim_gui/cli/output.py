"""What the measuring commands share: tables for the terminal, and early checks of output names."""

from collections.abc import Sequence
from pathlib import Path

from msim_gui.errors import MsimError


def print_columns(title: str, rows: Sequence[Sequence[object]]) -> None:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    print(title)
    for row in cells:
        print("  " + "  ".join(map(str.ljust, row, widths)).rstrip())


def check_output(name: str | Path, suffixes: Sequence[str] = ()) -> None:
    """So that a slip is found before a long job, and cannot replace a file of another kind."""
    path = Path(name)
    if suffixes and path.suffix.lower() not in suffixes:
        raise MsimError(f"{name}: the name must end in {' or '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise MsimError(f"{path.parent}: there is no such folder.")
