"""msim search: one song, or some of its bars, against a library."""

import argparse
import json
from dataclasses import asdict

from msim_gui.cli.options import add_song_options, song_from_options
from msim_gui.cli.searching import add_search_options, hit_json, hit_lines, shown, terminal_progress
from msim_gui.library.search import search_library
from msim_gui.library.store import Library
from msim_gui.song.labels import parse_bars


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("song", metavar="SONG")
    parser.add_argument("--bars", metavar="2-5", help="printed bars; default: the whole song")
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="works to list (10)")
    add_search_options(parser)
    add_song_options(parser)


def run(arguments: argparse.Namespace) -> None:
    library = Library(arguments.library, create=False)
    song = song_from_options(arguments.song, arguments)
    with terminal_progress() as progress:
        search = search_library(
            library,
            song,
            None if arguments.bars is None else parse_bars(song, arguments.bars),
            model=arguments.model,
            before=arguments.before,
            limit=arguments.limit,
            exhaustive=arguments.exhaustive,
            progress=progress,
        )
    if arguments.json:
        answer = {
            "results": [hit_json(song, hit) for hit in search.results],
            "model": search.model.name,
            "threshold": search.model.threshold,
            "scope": asdict(search.scope),
            "warnings": song.warnings,
        }
        print(json.dumps(answer, indent=2))
        return
    lines = [search.headline(), search.scope.sentence(), *(f"Note: {w}" for w in song.warnings)]
    for hit in search.results:
        lines += ["", *hit_lines(song, hit)]
    print("\n".join(map(shown, lines)))
