"""Maps, matches and findings as CSV."""

from collections.abc import Iterator

import numpy as np

from msim_gui.case.analysis import Analysis
from msim_gui.case.maps import Map
from msim_gui.engine.counts import count_notes
from msim_gui.engine.result import Match
from msim_gui.exhibits.chosen import Chosen
from msim_gui.song.labels import bar_label
from msim_gui.song.table import table_bytes

_STEPS = 10_000  # four decimals
_MATCH_COLUMNS = (
    "score",
    *(
        f"{column}_{side}"
        for side in "ab"
        for column in ("first_bar", "last_bar", "start_seconds", "end_seconds", "part")
    ),
    "transposition",
    "time_ratio",
    "by_chance",
    "commonplace",
)
_COUNTS = ("notes_a", "notes_b", "same_pitch", "same_rhythm", "both", "near", "longest_run")


def matrix_csv(analysis: Analysis, entry: Map) -> bytes:
    """A row for each printed bar of A and a column for each of B. A blank cell is left empty."""
    rows, columns = entry.values.shape
    # Looking each value up is a hundred times quicker than formatting it.
    texts = np.array([f",{step / _STEPS:.4f}" for step in range(_STEPS + 1)] + [","], "S")
    steps = np.rint(np.clip(entry.values, 0, 1) * _STEPS).astype(np.int16)
    if entry.undefined:
        steps[entry.undefined[0], :] = steps[:, entry.undefined[1]] = _STEPS + 1
    lines = [table_bytes([["A \\ B", *(bar_label(analysis.b, bar) for bar in range(columns))]])]
    for bar in range(rows):
        cells = texts[steps[bar]].tobytes().replace(b"\0", b"")
        lines.append(bar_label(analysis.a, bar).encode() + cells + b"\r\n")
    return b"".join(lines)


def matches_csv(analysis: Analysis) -> bytes:
    """Every match at the threshold, each followed by its repeats."""
    rows = [
        (rank, repeat, *_match_cells(analysis, place))
        for rank, match in enumerate(analysis.result.matches, 1)
        for repeat, place in enumerate((match, *match.repeats))
    ]
    return table_bytes([("rank", "repeat", *_MATCH_COLUMNS), *rows])


def findings_csv(chosen: Chosen) -> bytes:
    analysis = chosen.analysis
    with_notes = any(entry.finding.notes for entry in chosen.entries)
    texts = ("caption", "notes") if with_notes else ("caption",)
    rows: list[tuple[object, ...]] = [("name", *_MATCH_COLUMNS, *_COUNTS, "identity", *texts)]
    for entry in chosen.entries:
        counts = count_notes(analysis.a, analysis.b, entry.finding.match)
        rows.append(
            (
                entry.name,
                *_match_cells(analysis, entry.finding.match),
                *(getattr(counts, name) for name in _COUNTS),
                round(counts.identity, 4),
                *(getattr(entry.finding, name) for name in texts),
            )
        )
    return table_bytes(rows)


def _match_cells(analysis: Analysis, match: Match) -> Iterator[object]:
    yield round(match.score, 6)
    for song, bars, seconds, part in (
        (analysis.a, match.bars_a, match.seconds_a, match.part_a),
        (analysis.b, match.bars_b, match.seconds_b, match.part_b),
    ):
        yield from (bar_label(song, bars[0]), bar_label(song, bars[-1]))
        yield from (round(time, 3) for time in seconds)
        yield "" if part is None else song.parts[part].name
    yield from ("", "") if match.part_a is None else (match.transposition, match.time_ratio)
    yield match.chance.brief() if match.chance else ""
    yield "yes" if match.commonplace else "no"
