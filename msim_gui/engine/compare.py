"""Compare two songs under any model."""

import hashlib
from dataclasses import replace
from pathlib import Path

from msim_gui.engine.align.judge import AlignmentJudge
from msim_gui.engine.model import Model, load_model
from msim_gui.engine.result import Comparison, Match
from msim_gui.engine.windows import WindowJudge
from msim_gui.progress import Progress, silent
from msim_gui.song.model import Song


def compare(
    a: Song, b: Song, model: str | Path | Model = "default", *, progress: Progress = silent
) -> Comparison:
    """The score, maps and matches of two songs."""
    if _out_of_order(a, b):
        return compare(b, a, model, progress=progress).swapped()
    return _judge(a, b, load_model(model), progress).comparison()


def pair_score(a: Song, b: Song, model: str | Path | Model = "default") -> float:
    """`compare(a, b, model).score`, without the cost of maps and matches."""
    if _out_of_order(a, b):
        a, b = b, a
    return _judge(a, b, load_model(model)).score()


def best_match(a: Song, b: Song, model: str | Path | Model = "default") -> Match | None:
    """The first of `compare(a, b, model).candidates`, without the cost of maps and repeats."""
    if _out_of_order(a, b):
        match = best_match(b, a, model)
        return match and match.swapped()
    return _judge(a, b, load_model(model)).best()


def match_passage(
    a: Song, b: Song, bars_a: range, bars_b: range, model: str | Path | Model = "default"
) -> Match:
    """The match within chosen bars. Its chance allows for having searched both whole songs."""
    if _out_of_order(a, b):
        return match_passage(b, a, bars_b, bars_a, model).swapped()
    chosen = load_model(model)
    aligning = chosen if chosen.alignment else load_model("default")
    aligned = AlignmentJudge(a, b, aligning, within=(bars_a, bars_b)).passage(bars_a, bars_b)
    if chosen is aligning:
        return aligned
    # The notes are lined up only to be shown: the score stays the chosen model's own.
    own = WindowJudge(a, b, chosen).passage(bars_a, bars_b)
    return replace(aligned, score=own.score, contributions=own.contributions, chance=None)


def _judge(
    a: Song, b: Song, model: Model, progress: Progress = silent
) -> AlignmentJudge | WindowJudge:
    return (AlignmentJudge if model.alignment else WindowJudge)(a, b, model, progress)


def _out_of_order(a: Song, b: Song) -> bool:
    """Pairs are always worked in one order, so ties and rounding cannot depend on which is A."""
    if len(a.notes) != len(b.notes):
        return len(a.notes) > len(b.notes)
    return _digest(a) > _digest(b)


def _digest(song: Song) -> bytes:
    return hashlib.sha256(song.notes.tobytes() + song.barlines.tobytes()).digest()
