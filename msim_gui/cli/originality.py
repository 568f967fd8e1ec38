"""msim originality: a folder of pieces against a library."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from msim_gui.cli.searching import (
    add_search_options,
    csv_path,
    hit_json,
    hit_lines,
    shown,
    terminal_progress,
)
from msim_gui.errors import MsimError
from msim_gui.files import write_atomically
from msim_gui.library.originality import Originality, check_originality
from msim_gui.library.store import Library


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="the pieces, or their folder")
    parser.add_argument("-o", "--output", metavar="OUT.csv", help="save the table")
    parser.add_argument("--gallery", metavar="OUT.png", help="save the masks as PNG, SVG or PDF")
    parser.add_argument("--sources", type=int, default=3, metavar="N", help="for each piece (3)")
    add_search_options(parser)


def run(arguments: argparse.Namespace) -> None:
    _check_outputs(arguments)
    with terminal_progress() as progress:
        check = check_originality(
            Library(arguments.library, create=False),
            arguments.paths,
            model=arguments.model,
            before=arguments.before,
            sources=arguments.sources,
            exhaustive=arguments.exhaustive,
            progress=progress,
        )
    if arguments.output:
        write_atomically(arguments.output, check.table())
    if arguments.gallery:
        from msim_gui.exhibits.gallery import gallery

        gallery(check).save(arguments.gallery)
    print(json.dumps(_as_json(check), indent=2) if arguments.json else _as_text(check))


def _check_outputs(arguments: argparse.Namespace) -> None:
    """Before the check, which can take minutes."""
    if arguments.output:
        csv_path(arguments.output)
    if arguments.gallery:
        from msim_gui.exhibits.figure import SUFFIXES

        if Path(arguments.gallery).suffix.lower() not in SUFFIXES:
            raise MsimError(
                f"{arguments.gallery}: a gallery's name must end in .png, .svg or .pdf."
            )
    for output in filter(None, (arguments.output, arguments.gallery)):
        if not Path(output).parent.is_dir():
            raise MsimError(f"There is no folder {Path(output).parent}.")


def _as_json(check: Originality) -> dict[str, object]:
    pieces = [
        {
            "name": piece.name,
            "bars": piece.sounding_bars,
            "matched_bars": piece.matched_bars,
            "matched_share": piece.matched_share,
            "similar_works": piece.similar_count,
            "compared": piece.compared,
            "sources": [hit_json(piece.song, hit) for hit in piece.sources],
        }
        for piece in check.pieces
    ]
    return {
        "pieces": pieces,
        "problems": list(map(asdict, check.problems)),
        "model": check.model.name,
        "threshold": check.model.threshold,
        "scope": asdict(check.scope),
    }


def _as_text(check: Originality) -> str:
    lines = [check.sentence(), check.scope.sentence()]
    for piece in check.pieces:
        lines += ["", f"{piece.name}: bars matched, {piece.share_label()}"]
        lines += [f"  {line}" for hit in piece.sources for line in hit_lines(piece.song, hit)[:2]]
    lines += [f"Skipped {problem.path}: {problem.reason}" for problem in check.problems]
    return "\n".join(map(shown, lines))
