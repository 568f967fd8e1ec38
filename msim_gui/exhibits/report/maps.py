"""The report's section of maps, and its list of everything that the model matched."""

from collections.abc import Iterator, Sequence

from msim_gui.case.analysis import Analysis
from msim_gui.case.maps import MASK, Map, pinned_map, result_map, voting_keys
from msim_gui.engine.explain import percent
from msim_gui.exhibits.chosen import Chosen
from msim_gui.exhibits.figure import PAGE_WIDTH, Figure
from msim_gui.exhibits.labels import match_parts, match_relation
from msim_gui.exhibits.maps import Outline, analysis_figure
from msim_gui.exhibits.report.document import COLUMN_GAP, Block, Illustration, Table, Text
from msim_gui.exhibits.report.words import chance, inline, place, score

_MOST_LISTED = 12
_MAPS_TO_A_FIGURE = 4


def map_blocks(chosen: Chosen) -> Iterator[Block]:
    analysis, result = chosen.analysis, chosen.analysis.result
    yield Text(
        "Each map sets every bar of song A (down the side) against every bar of song B (along the "
        "bottom). Yellow is most alike and dark purple least, on a scale that is the same for "
        "every pair of songs. A map only points to passages: what they share must be judged from "
        "the notes, the rhythm and the harmony.",
        introduces=True,
    )
    outlines = [
        Outline(entry.finding.match.bars_a, entry.finding.match.bars_b, entry.tag)
        for entry in chosen.entries
    ]
    caption = f"The passages whose score reaches the threshold of {result.threshold:.3g}."
    if not result.matches:
        caption += " There are none, so the whole map is dark."
    if outlines:
        caption += " Boxes mark the passages of Table\u00a01."
    mask = analysis_figure(analysis, result_map(analysis, MASK), outlines=outlines, tallest=300)
    yield Illustration(caption, (mask,), "mask")
    if result.matches and not analysis.alone:
        yield _matches(analysis)
    voting = [result_map(analysis, key) for key in voting_keys(analysis)]
    pinned = [pinned_map(analysis, entry) for entry in chosen.content.pinned]
    yield Table(
        "What each map compares, and its weight in the model.",
        ("Map", "What it compares", "Weight"),
        tuple((entry.title, _meaning(entry), _weight(entry)) for entry in (*voting, *pinned)),
        (115, 280, 55),
    )
    drawn = [entry for entry in voting if not is_blank(entry)]
    for start in range(0, len(drawn), _MAPS_TO_A_FIGURE):
        caption = (
            "The model’s maps of less weight."
            if start
            else "The maps on which the model’s scores rest, by weight. Each compares the bars in "
            "one respect, so unrelated songs also have bright areas here."
        )
        maps = _small(analysis, drawn[start : start + _MAPS_TO_A_FIGURE])
        yield Illustration(caption, maps, "map", columns=2)
    if pinned:
        caption = "Further maps chosen by the author. They do not vote: no score depends on them."
        yield Illustration(caption, _small(analysis, pinned), "pinned", columns=2)


def is_blank(entry: Map) -> bool:
    """Whether one song has nothing to measure in any bar, as a melody alone has no harmony."""
    return entry.weight is not None and any(bars.all() for bars in entry.undefined or ())


def _small(analysis: Analysis, maps: Sequence[Map]) -> tuple[Figure, ...]:
    width = (PAGE_WIDTH - COLUMN_GAP) / 2
    return tuple(analysis_figure(analysis, entry, width=width, tallest=102) for entry in maps)


def _meaning(entry: Map) -> str:
    if is_blank(entry):
        return f"{entry.meaning} Not drawn: at least one song has nothing of the kind to measure."
    why = " B is transposed so that the strongest passage is in one key in both."
    return entry.meaning + why * bool(entry.shift_note)


def _weight(entry: Map) -> str:
    return "no vote" if entry.weight is None else percent(entry.weight)


def _matches(analysis: Analysis) -> Table:
    a, b, result = analysis.a, analysis.b, analysis.result
    aligned = any(match.part_a is not None for match in result.matches)
    rows = [
        (
            str(rank),
            place(a, match.bars_a),
            place(b, match.bars_b),
            "\n".join(filter(None, (inline(match_parts(a, b, match)), match_relation(match)))),
            score(match.score, result.threshold),
            chance(match),
        )
        for rank, match in enumerate(result.matches[:_MOST_LISTED], 1)
    ]
    named = any(match_parts(a, b, match) for match in result.matches)
    relation = "Parts of A and B" if named else "Relation"
    header = ("Rank", "Song A", "Song B", relation, "Score", "By chance")
    shares = (34, 76, 76, 140, 40, 84)
    kept = [0, 1, 2, 3, 4, 5] if aligned else [0, 1, 2, 4]
    caption = "Every match that the model found, strongest first."
    if len(result.matches) > _MOST_LISTED:
        caption = f"The {_MOST_LISTED} strongest of the model’s {len(result.matches)} matches."
    if any(match.repeats for match in result.matches):
        caption += " Material that recurs is listed once, and is bright on the map at each place."
    return Table(
        caption,
        tuple(header[i] for i in kept),
        tuple(tuple(row[i] for i in kept) for row in rows),
        tuple(shares[i] for i in kept),
    )
