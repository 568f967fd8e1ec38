"""msim [A [B]] and msim CASE: open the window."""

import argparse
import re
from pathlib import Path

from msim_gui.errors import MsimError
from msim_gui.song.examples import examples


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="one song, two songs or a case"
    )
    parser.add_argument(
        "--example", nargs="?", const=1, type=int, metavar="N", help="open an example pair, from 1"
    )
    parser.add_argument("--model", default="default", help="default, paper or a model's path")
    parser.add_argument(
        "--screenshot",
        type=Path,
        metavar="OUT.png",
        help="save the window once it is drawn, and exit",
    )
    parser.add_argument("--size", type=_size, metavar="1366x768", help="the window's size")


def run(arguments: argparse.Namespace) -> int:
    files = arguments.files
    if len(files) > 2:
        raise MsimError("Give one song, two songs or a case. See msim --help for the commands.")
    if arguments.example is not None:
        if files or not 1 <= arguments.example <= len(examples()):
            raise MsimError(f"--example takes a number from 1 to {len(examples())}, and no files.")
        example = examples()[arguments.example - 1]
        files = [example.a, example.b]
    from msim_gui.ui import app

    return app.run(files, arguments.model, arguments.screenshot, arguments.size)


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{3,4})[x×](\d{3,4})", text)
    if not found:
        raise argparse.ArgumentTypeError("write a size as 1366x768")
    return int(found[1]), int(found[2])
