"""The arguments that `report` and `export` share: two songs or a case, and what to include."""

import argparse
from dataclasses import replace

from msim_gui.case.analysis import analyse
from msim_gui.case.file import SUFFIX, is_case, load_case
from msim_gui.case.state import Case, Content
from msim_gui.cli.options import add_song_options, song_from_options
from msim_gui.errors import MsimError

_RENDITION = {
    "same_key": "show and play B in A’s key",
    "same_tempo": "play B at A’s tempo",
    "neutral_instrument": "play every part on a piano",
}
_NOTATION = {"degrees": "show scale degrees", "chords": "show chord symbols"}


def add_subject_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="A|CASE", help=f"song A, or a {SUFFIX} case")
    parser.add_argument("second", metavar="B", nargs="?", help="song B")
    parser.add_argument("--title", help="the matter’s title")
    parser.add_argument("--author", help="who prepared it")
    for name, summary in (_RENDITION | _NOTATION).items():
        switch = f"--{name.replace('_', '-')}"
        parser.add_argument(switch, action=argparse.BooleanOptionalAction, help=summary)
    parser.add_argument("--threshold", type=_threshold, help="0 to 1; voids the error rates")
    parser.add_argument("--model", help="default, paper or a model’s path (for two songs)")
    group = parser.add_argument_group("for a case")
    group.add_argument("--private-notes", action="store_true", help="include the private notes")
    group.add_argument("--rejected", action="store_true", help="include the rejected findings")
    for side in "ab":
        add_song_options(parser, side)


def content_from(arguments: argparse.Namespace) -> Content:
    """A switch that is not given stays as the case has it."""
    given = {name: value for name, value in vars(arguments).items() if value is not None}

    def among(*names: str) -> dict[str, object]:
        return {name: given[name] for name in names if name in given}

    case = Case(_open(arguments))
    case.set_rendition(**among(*_RENDITION))
    if "threshold" in given:
        case.set_threshold(arguments.threshold)
    return replace(case.content, **among("title", "author", *_NOTATION))  # type: ignore[arg-type]


def _open(arguments: argparse.Namespace) -> Content:
    if is_case(arguments.first) == bool(arguments.second) or is_case(arguments.second or ""):
        raise MsimError(f"Give two songs, or one {SUFFIX} case.")
    if arguments.second:
        a = song_from_options(arguments.first, arguments, "a")
        b = song_from_options(arguments.second, arguments, "b")
        return Content(analyse(a, b, arguments.model or "default"))
    for name, value in vars(arguments).items():
        if (
            (name == "model" or name.endswith(("_a", "_b")))
            and value is not None
            and value is not False
        ):
            raise MsimError(
                f"--{name.replace('_', '-')} is for two songs. A case keeps its own settings and "
                "results: change them in the window."
            )
    return load_case(arguments.first)


def _threshold(text: str) -> float:
    if not 0 <= (value := float(text)) <= 1:
        raise argparse.ArgumentTypeError("a threshold lies between 0 and 1")
    return value
