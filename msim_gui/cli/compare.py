"""msim compare: the finding for two songs, as text or JSON."""

import argparse
import json
from typing import Any

from msim_gui.case.analysis import Analysis, analyse
from msim_gui.cli.options import add_song_options, song_from_options
from msim_gui.cli.searching import shown, terminal_progress
from msim_gui.engine.result import Match
from msim_gui.exhibits import labels
from msim_gui.song.labels import span_label
from msim_gui.song.model import Song

LISTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="the first song")
    parser.add_argument("b", metavar="B", help="the second song")
    parser.add_argument("--model", default="default", help="default, paper, or a model's path")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_song_options(parser, "a")
    add_song_options(parser, "b")


def run(arguments: argparse.Namespace) -> None:
    a, b = (song_from_options(getattr(arguments, side), arguments, side) for side in "ab")
    with terminal_progress() as progress:
        analysis = analyse(a, b, arguments.model, progress)
    if arguments.json:
        print(json.dumps(_json(analysis), indent=2))
    else:
        print(*map(shown, _lines(analysis)), sep="\n")


def match_json(a: Song, b: Song, match: Match) -> dict[str, Any]:
    """Bars are [start, stop) in running indices from 0; labels are as printed."""
    return {
        "score": match.score,
        "bars_a": [match.bars_a.start, match.bars_a.stop],
        "bars_b": [match.bars_b.start, match.bars_b.stop],
        "label_a": span_label(a, match.bars_a),
        "label_b": span_label(b, match.bars_b),
        "seconds_a": match.seconds_a,
        "seconds_b": match.seconds_b,
        "part_a": None if match.part_a is None else a.parts[match.part_a].name,
        "part_b": None if match.part_b is None else b.parts[match.part_b].name,
        "transposition": match.transposition,
        "time_ratio": match.time_ratio,
        "chance": match.chance and match.chance.sentence(),
        "commonplace": match.commonplace,
        "contributions": match.contributions,
        "repeats": [match_json(a, b, repeat) for repeat in match.repeats],
    }


def _json(analysis: Analysis) -> dict[str, Any]:
    a, b, result = analysis.a, analysis.b, analysis.result
    return {
        "score": result.score,
        "similar": result.similar,
        "threshold": result.threshold,
        "chance": result.chance and result.chance.sentence(),
        "model": result.model.name,
        "model_sha256": result.model.sha256,
        "cautions": analysis.cautions,
        "warnings_a": a.warnings,
        "warnings_b": b.warnings,
        "matches": [match_json(a, b, match) for match in result.matches],
    }


def _lines(analysis: Analysis) -> list[str]:
    a, b, result = analysis.a, analysis.b, analysis.result
    lines = [f"A  {a.title}", f"B  {b.title}", "", labels.one_line_finding(analysis)]
    for number, match in enumerate(result.matches[:LISTED], 1):
        facts = [labels.match_parts(a, b, match), labels.match_relation(match)]
        if match.chance:
            facts.append(f"by chance, {match.chance.brief()}")
        if match.repeats:
            facts.append(f"again at {len(match.repeats)} more")
        lines += [f"{number:>3}  {match.score:.2f}  {labels.match_bars(a, b, match)}"]
        lines += [f"{'':11}{'; '.join(filter(None, facts))}"] * any(facts)
    if len(result.matches) > LISTED:
        lines.append(f"     and {len(result.matches) - LISTED} more: --json lists them all")
    lines += ["", f"Model: {result.model.label}. {result.model.error_rates}", *analysis.cautions]
    for side, song in (("A", a), ("B", b)):
        lines += [f"Note on {side}: {warning}" for warning in song.warnings]
    return lines
