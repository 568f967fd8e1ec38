"""What presentation mode shows: the report's findings, each followed by its chosen prior art."""

from dataclasses import dataclass

from msim_gui.case.records import Finding
from msim_gui.case.state import Content
from msim_gui.engine.counts import count_notes
from msim_gui.engine.explain import COMMONPLACE, summary
from msim_gui.errors import MsimError
from msim_gui.exhibits.chosen import choose
from msim_gui.exhibits.passages import score_of
from msim_gui.library.results import EarlierWork


@dataclass(frozen=True)
class Slide:
    content: Content  # without private notes or rejected findings
    title: str
    finding: Finding
    work: EarlierWork | None
    sources: tuple[tuple[str, str], ...]  # each staff's letter, and what is on it
    summary: str
    cautions: tuple[str, ...]


def slides_of(content: Content) -> list[Slide]:
    chosen = choose(content)
    if not chosen.entries:
        raise MsimError(
            "There is nothing to present yet. Select a passage and add it as a finding."
        )
    slides = []
    for entry in chosen.entries:
        finding, art = entry.finding, entry.finding.prior_art
        counted = summary(count_notes(chosen.analysis.a, chosen.analysis.b, finding.match))
        cautions = (*[COMMONPLACE] * finding.match.commonplace, *chosen.cautions)
        sources = _sources(chosen.content, finding, None)
        slides.append(Slide(chosen.content, entry.name, finding, None, sources, counted, cautions))
        for work in art.works if art else ():
            assert art is not None
            title, sources = f"{entry.name}: prior art", _sources(chosen.content, finding, work)
            slides.append(
                Slide(chosen.content, title, finding, work, sources, art.sentence(), cautions)
            )
    return slides


def _sources(
    content: Content, finding: Finding, work: EarlierWork | None
) -> tuple[tuple[str, str], ...]:
    staves = score_of(content, finding, work).staves
    titles = [staff.excerpt.song.title for staff in staves[:2]] + ([work.credit] if work else [])
    return tuple(
        (staff.side, f"{title}, {staff.source}")
        for staff, title in zip(staves, titles, strict=True)
    )
