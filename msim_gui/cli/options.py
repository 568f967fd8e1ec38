"""Options that several commands share: how to read a song."""

import argparse
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from msim_gui.errors import SongError
from msim_gui.song.load import load_song, with_settings
from msim_gui.song.model import Song


def add_song_options(parser: argparse.ArgumentParser, side: str = "") -> None:
    """Add --parts, --top-line and the rest; with `side` "a", they are --parts-a and so on."""
    end = f"-{side}" if side else ""
    group = parser.add_argument_group(
        f"reading song {side.upper()}" if side else "reading the song"
    )
    group.add_argument(
        f"--parts{end}",
        metavar="LIST",
        help="parts in scope, by number, name or role as msim info lists them: 1,3 or melody,bass",
    )
    group.add_argument(f"--top-line{end}", action="store_true", help="keep only the highest line")
    group.add_argument(
        f"--tune{end}", type=_tune, metavar="N", help="which tune of a file that holds several"
    )
    group.add_argument(f"--file-bars{end}", action="store_true", help="keep the file's barlines")
    group.add_argument(f"--metre{end}", type=_metre, metavar="3/4", help="set the metre")
    group.add_argument(
        f"--first-downbeat{end}", type=float, metavar="SECONDS", help="set the first downbeat"
    )
    group.add_argument(f"--title{end}", metavar="TEXT", help="name the song")
    group.add_argument(f"--composer{end}", metavar="TEXT", help="name its composer")
    group.add_argument(f"--key{end}", metavar="KEY", help="set its key: Eb or F#m")


def song_from_options(path: str | Path, arguments: argparse.Namespace, side: str = "") -> Song:
    """Load `path` as the options that `add_song_options` added for `side` ask."""

    def option(name: str) -> Any:
        return getattr(arguments, f"{name}_{side}" if side else name)

    names = ("tune", "top_line", "file_bars", "metre", "first_downbeat", "title", "composer", "key")
    song = load_song(path, **{name: option(name) for name in names if option(name) is not None})
    if option("parts") is None:
        return song
    return with_settings(song, replace(song.settings, parts=_find_parts(song, option("parts"))))


def _find_parts(song: Song, listing: str) -> tuple[int, ...]:
    names = [part.name.casefold() for part in song.parts]
    whole = listing.strip().casefold()
    chosen: list[int] = []
    for word in [whole] if whole in names else map(str.strip, whole.split(",")):
        if word.isdecimal():
            found = [int(word) - 1]
        else:
            found = [index for index, name in enumerate(names) if name == word]
            found = found or [index for index, part in enumerate(song.parts) if part.role == word]
        if not found:
            known = ", ".join(
                f"{n} {part.name} ({part.role})" for n, part in enumerate(song.parts, 1)
            )
            raise SongError(f"{song.title} has no part “{word}”. Its parts: {known}")
        chosen += found
    return tuple(chosen)


def _tune(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("tunes are counted from 1")
    return int(text) - 1


def _metre(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text)
    if not found:
        raise argparse.ArgumentTypeError("write a metre as 3/4 or 6/8")
    return int(found[1]), int(found[2])
