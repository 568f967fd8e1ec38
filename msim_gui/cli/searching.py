"""Options and printing that the library's commands share."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from msim_gui.errors import MsimError
from msim_gui.library.results import Hit
from msim_gui.progress import Progress, silent
from msim_gui.song.labels import span_label
from msim_gui.song.model import Song


def add_library_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--library", metavar="FILE", help="default: the one in your data folder")


def add_search_options(parser: argparse.ArgumentParser) -> None:
    add_library_option(parser)
    parser.add_argument("--model", default="default", help="default, paper, or a model's path")
    parser.add_argument("--before", type=int, metavar="YEAR", help="only works dated earlier")
    parser.add_argument(
        "--exhaustive", action="store_true", help="compare every work, not only the likeliest"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def csv_path(name: str) -> Path:
    """A slip must not put a table in place of a song or a library."""
    if Path(name).suffix.lower() != ".csv":
        raise MsimError(f"{name}: the table's name must end in .csv.")
    return Path(name)


def shown(text: str) -> str:
    """Text from a library, which must not be able to steer the terminal."""
    return "".join(c if c.isprintable() else "?" for c in text)


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    try:
        yield lambda share, step: print(f"\r{share:4.0%} {step:<50}", end="", file=sys.stderr)
    finally:
        print(f"\r{'':56}\r", end="", file=sys.stderr)


def hit_json(song: Song, hit: Hit) -> dict[str, Any]:
    from msim_gui.cli.compare import match_json  # the engine is slow to import

    return {
        **asdict(hit.work),
        "score": hit.score,
        "similar": hit.similar,
        "expected_by_chance": hit.chance and hit.chance.expected,
        "chance": hit.chance and hit.chance.sentence(),
        "match": hit.match and match_json(song, hit.song, hit.match),
    }


def hit_lines(song: Song, hit: Hit) -> list[str]:
    facts = [] if hit.similar else ["below the threshold"]
    if match := hit.match:
        mine, theirs = span_label(song, match.bars_a), span_label(hit.song, match.bars_b)
        facts.insert(0, f"{mine} and its {theirs}{' (commonplace)' if match.commonplace else ''}")
    if hit.chance:
        facts.append(f"by chance, {hit.chance.brief()}")
    return [f"{hit.score:.2f}  {hit.work.credit}", f"      {'; '.join(facts)}", f"      {hit.path}"]
