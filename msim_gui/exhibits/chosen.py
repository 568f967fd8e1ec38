"""Which passages an export shows. Private notes and rejected findings are dropped here, once."""

from dataclasses import dataclass

from msim_gui.case.analysis import Analysis
from msim_gui.case.audit import discrepancies
from msim_gui.case.file import without_private
from msim_gui.case.records import Finding, Selection
from msim_gui.case.state import Content
from msim_gui.errors import MsimError

BEST_MATCHES = 3
_OUTDATED = (
    "These are stored results, from a model other than the one now installed. A rerun may give "
    "other numbers, and any passage picked since was scored by the installed model."
)


@dataclass(frozen=True)
class Entry:
    """A finding, or one of the model's matches standing in for one."""

    name: str  # "Finding 2"
    tag: str  # its number on a map
    finding: Finding

    @property
    def slug(self) -> str:
        return "-".join(self.name.lower().split())


@dataclass(frozen=True)
class Chosen:
    content: Content  # holds nothing that was not asked for
    analysis: Analysis
    entries: tuple[Entry, ...]
    automatic: bool  # no finding was accepted, so the best matches stand in
    cautions: tuple[str, ...]  # all that a reader must know before relying on the numbers

    @property
    def private(self) -> bool:
        return any(f.notes.strip() or not f.accepted for f in self.content.findings)


def choose(content: Content, *, private_notes: bool = False, rejected: bool = False) -> Chosen:
    analysis = content.analysis
    if analysis is None:
        raise MsimError("There is nothing to export until two songs are open.")
    public = without_private(content, notes=private_notes, rejected=rejected)
    entries = sorted(numbered(public), key=lambda entry: not entry.finding.accepted)
    automatic = not any(finding.accepted for finding in content.findings)
    if automatic:
        entries = _best_matches(analysis, content.findings) + entries
    outdated = [_OUTDATED] if analysis.outdated else []
    cautions = (*outdated, *analysis.cautions, *discrepancies(content))
    return Chosen(public, analysis, tuple(entries), automatic, cautions)


def numbered(content: Content) -> list[Entry]:
    """Accepted findings are counted apart from rejected ones, so that no gap betrays one."""
    entries, counts = [], {True: 0, False: 0}
    for finding in content.findings:
        counts[finding.accepted] += 1
        number = counts[finding.accepted]
        if finding.accepted:
            entries.append(Entry(f"Finding {number}", str(number), finding))
        else:
            entries.append(Entry(f"Rejected finding {number}", f"R{number}", finding))
    return entries


def _best_matches(analysis: Analysis, rejected: tuple[Finding, ...]) -> list[Entry]:
    ranked = [
        (rank, match)
        for rank, match in enumerate([] if analysis.alone else analysis.result.matches, 1)
        if not any(
            _meet(match.bars_a, f.match.bars_a) and _meet(match.bars_b, f.match.bars_b)
            for f in rejected
        )
    ]
    return [
        Entry(f"Match {rank}", str(rank), Finding(analysis.align(Selection.of(match))))
        for rank, match in ranked[:BEST_MATCHES]
    ]


def _meet(first: range, second: range) -> bool:
    return first.start < second.stop and second.start < first.stop
