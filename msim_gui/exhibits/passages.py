"""A finding's passages under the case's switches, alone or with one earlier work."""

from typing import Any

from msim_gui.case.records import Finding
from msim_gui.case.state import Content
from msim_gui.engine.counts import arrange_match
from msim_gui.exhibits.notation.score import Score, aligned_score
from msim_gui.library.results import EarlierWork
from msim_gui.song.rendition import Arrangement


def score_of(content: Content, finding: Finding, work: EarlierWork | None = None) -> Score:
    passages = _passages(content, finding, work)
    return aligned_score(**passages, degrees=content.degrees, chords=content.chords)


def arrangement_of(
    content: Content, finding: Finding, work: EarlierWork | None = None
) -> Arrangement:
    return arrange_match(**_passages(content, finding, work))


def _passages(content: Content, finding: Finding, work: EarlierWork | None) -> dict[str, Any]:
    assert content.analysis is not None
    a, b, match, art = content.analysis.a, content.analysis.b, finding.match, finding.prior_art
    third: dict[str, Any] = {}
    if art and work:  # the searched song leads, since the earlier work is aligned with it
        a, b, match = art.oriented(a, b, match)
        names = ("A", "B") if art.side == "a" else ("B", "A")
        third = {"earlier": [(work.song, work.match)], "names": names}
    return {"a": a, "b": b, "match": match, "rendition": content.rendition, **third}
