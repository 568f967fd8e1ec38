"""The `msim` command: picks the subcommand and turns failures into one plain line.

Each subcommand is the module of its name, with `add_arguments(parser)` and `run(arguments)`.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from msim_gui import __version__
from msim_gui.compiling import NOTICE, watch_compiling
from msim_gui.errors import MsimError

COMMANDS = {
    "compare": "Compare two songs",
    "info": "Show a file's parts, bars, key and warnings",
    "render": "Save bars of a song as audio",
    "report": "Write a report as PDF or DOCX",
    "export": "Write a folder of exhibits",
    "library": "Build and edit a library",
    "search": "Search a library for a song or a passage",
    "originality": "Check a folder of pieces against a library",
    "features": "Print a song's features for each bar",
    "train": "Build a model",
    "evaluate": "Measure a model",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows cannot carry "♭".
        sys.stdout.reconfigure(errors="backslashreplace")
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = argparse.ArgumentParser(prog=f"msim {name}", description=COMMANDS[name])
    else:
        name, parser = "window", _window_parser()
    command = import_module(f"msim_gui.cli.{name}")
    command.add_arguments(parser)
    arguments = parser.parse_args(words)
    if name in COMMANDS and sys.stderr.isatty():
        watch_compiling(lambda: print(f"\r{NOTICE}", file=sys.stderr))
    try:
        return command.run(arguments) or 0
    except MsimError as error:
        message = str(error)
    except BrokenPipeError:
        return 0
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except KeyboardInterrupt:
        return 130
    print(f"msim: {message}", file=sys.stderr)
    return 1


def _window_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:<13}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="msim",
        description="See, hear and report where two songs are alike.",
        epilog=f"commands (see msim COMMAND --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"msim {__version__}")
    return parser
