"""`msim info`: what was read from a file."""

import argparse
import json

from msim_gui.cli.options import add_song_options, song_from_options
from msim_gui.song.summary import BAR_SOURCES, summarise, summary_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a MIDI, MusicXML, kern, ABC or MEI file")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_song_options(parser)


def run(arguments: argparse.Namespace) -> None:
    song = song_from_options(arguments.file, arguments)
    facts = summarise(song)
    if arguments.json:
        print(json.dumps(facts, indent=2))
        return
    print(" by ".join(filter(None, [song.title, song.composer])))
    print(summary_line(facts))
    print(f"\nBars     {facts['first_bar']} to {facts['last_bar']}, {BAR_SOURCES[song.barring]}")
    print(f"Notes    {facts['notes']:,} compared{', top line only' * facts['top_line']}")
    print(f"SHA-256  {facts['sha256']}\n\nParts")
    name, instrument = (max(len(p[key]) for p in facts["parts"]) for key in ("name", "instrument"))
    for part in facts["parts"]:
        notes = f"{part['notes']:>7,} notes" if part["in_scope"] else "  not in scope"
        print(
            f"{part['number']:>4}  {part['name']:<{name}}  {part['instrument']:<{instrument}}  "
            f"{part['role']:<13}{notes}"
        )
    if song.tunes:
        print("\nTunes (choose one with --tune)")
        for number, title in enumerate(song.tunes, 1):
            print(f"{number:>4}  {title}{'  (shown)' * (number == facts['tune'])}")
    if song.warnings:
        print("\nWarnings", *song.warnings, sep="\n  - ")
