"""The example pairs that come with msim."""

import json
from dataclasses import dataclass
from pathlib import Path

from msim_gui.files import RESOURCES


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    a: Path
    b: Path


def examples() -> tuple[Example, ...]:
    folder = RESOURCES / "examples"
    return tuple(
        Example(entry["title"], entry["description"], folder / entry["a"], folder / entry["b"])
        for entry in json.loads((folder / "index.json").read_text("utf-8"))
    )
