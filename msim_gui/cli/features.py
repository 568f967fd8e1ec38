"""msim features: a song's features for each bar."""

import argparse
import json
import sys
from pathlib import Path

from msim_gui.cli.options import add_song_options, song_from_options
from msim_gui.cli.output import check_output
from msim_gui.features.extract import bar_features
from msim_gui.features.registry import FEATURES, GROUPS, PAPER_FEATURES, find_feature
from msim_gui.features.table import feature_rows
from msim_gui.files import write_atomically
from msim_gui.song.table import table_bytes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument("file", nargs="?", metavar="FILE")
    subject.add_argument("--list", action="store_true", help="name the features and their metrics")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--all", action="store_true", help="all 33, not only the paper's four")
    which.add_argument("--feature", action="append", metavar="NAME", help="this one; repeatable")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="each feature's name, and a value a bar")
    form.add_argument("--csv", action="store_true", help="one row a bar (the default)")
    parser.add_argument("-o", "--output", metavar="OUT", help="write a .csv or .json file")
    add_song_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.list:
        _print_list()
        return
    suffix = ".json" if arguments.json else ".csv"
    if arguments.output:
        allowed = (suffix,) if arguments.json or arguments.csv else (".csv", ".json")
        check_output(arguments.output, allowed)
        suffix = Path(arguments.output).suffix.lower()
    names = [find_feature(words).name for words in arguments.feature or PAPER_FEATURES]
    names = list(FEATURES) if arguments.all else names
    song = song_from_options(arguments.file, arguments)
    if suffix == ".json":
        values = {name: array.tolist() for name, array in bar_features(song, names).items()}
        data = f"{json.dumps(values)}\n".encode()
    else:
        data = table_bytes(feature_rows(song, names))
    if arguments.output:
        write_atomically(arguments.output, data)
    else:
        sys.stdout.write(data.decode("utf-8-sig").replace("\r\n", "\n"))


def _print_list() -> None:
    for group in GROUPS:
        print(group)
        for feature in FEATURES.values():
            if feature.group == group:
                print(f"  {feature.name}, or “{feature.label}” ({', '.join(feature.metrics)})")
                print(f"      {feature.meaning}")
