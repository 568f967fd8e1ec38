"""The report's one description: what it says, and in what order."""

from collections.abc import Iterator
from datetime import date

from msim_gui import __version__
from msim_gui.engine.counts import count_notes
from msim_gui.exhibits.chosen import Chosen
from msim_gui.exhibits.labels import match_bars
from msim_gui.exhibits.report import document as doc
from msim_gui.exhibits.report.document import Block, Document, Table, Text
from msim_gui.exhibits.report.findings import finding_blocks
from msim_gui.exhibits.report.maps import map_blocks
from msim_gui.exhibits.report.method import method_blocks
from msim_gui.exhibits.report.sources import source_blocks
from msim_gui.exhibits.report.words import chance, inline, place, score, shortened
from msim_gui.progress import Progress, silent
from msim_gui.song.reading import counted

_UNTITLED = "Musical similarity report"


def compose(chosen: Chosen, progress: Progress = silent) -> Document:
    title = chosen.content.title.strip() or _UNTITLED
    blocks = [
        *_opening(chosen, title),
        Text("1  Summary", doc.HEADING),
        *_summary(chosen),
        Text("2  Sources", doc.HEADING),
        *source_blocks(chosen.analysis),
        Text("3  Maps", doc.HEADING),
        *map_blocks(chosen),
    ]
    section = 4
    if chosen.entries:
        heading = "Matches in detail" if chosen.automatic else "Findings"
        blocks.append(Text(f"{section}  {heading}", doc.HEADING))
        section += 1
    for index, entry in enumerate(chosen.entries):
        progress(index / len(chosen.entries), f"Engraving {entry.name.lower()}")
        blocks += finding_blocks(chosen, entry)
    blocks.append(Text(f"{section}  Method", doc.HEADING))
    blocks += method_blocks(chosen)
    footer = f"{'PRIVATE, not for disclosure · ' if chosen.private else ''}{shortened(title, 60)}"
    return Document(title, footer, tuple(blocks))


def _opening(chosen: Chosen, title: str) -> Iterator[Block]:
    analysis, author, today = chosen.analysis, chosen.content.author.strip(), date.today()
    yield Text(title, doc.TITLE)
    yield Text(inline(analysis.a.title), doc.SUBTITLE, "Song A:")
    yield Text(inline(analysis.b.title), doc.SUBTITLE, "Song B:")
    by = f" by {inline(author)}" if author else ""
    yield Text(f"Prepared{by} on {today.day} {today:%B %Y} with msim {__version__}.", doc.NOTE)
    if chosen.private:
        yield Text(
            "This copy holds private notes or rejected findings.", lead="Not for disclosure."
        )


def _summary(chosen: Chosen) -> Iterator[Block]:
    yield Text(_outcome(chosen))
    for caution in chosen.cautions:
        yield Text(caution, lead="Caution.")
    accepted = sum(entry.finding.accepted for entry in chosen.entries)
    if not chosen.automatic:
        yield Text(
            f"The author puts forward {counted(accepted, 'finding')}. Section 4 gives the "
            "notation, the counts and an explanation."
        )
    elif accepted:
        found = len(chosen.analysis.result.matches)
        which = "that passage" if found == 1 else "each of them"
        if accepted < found:
            which = f"{accepted} of them, in order of score,"
        yield Text(
            f"The author has chosen no findings, so section 4 shows {which} with notation, counts "
            "and an explanation."
        )
    if chosen.entries:
        yield _overview(chosen)
    yield Text(
        "This report measures how alike two written or sequenced pieces of music are. It does not "
        "show how a likeness arose, and no figure in it is a probability of copying."
    )


def _outcome(chosen: Chosen) -> str:
    analysis, result = chosen.analysis, chosen.analysis.result
    if analysis.alone:
        return "One song was compared with itself, so the maps show only its own repetitions."
    found = counted(len(result.matches), "similar passage") if result.matches else None
    text = f"The comparison found {found or 'no similar passage'}."
    value, threshold = (
        score(result.score, result.threshold),
        f"{result.threshold:.3f}".removesuffix("0"),
    )
    if not result.candidates:
        return f"{text} The pair scores {value} out of 1, against a threshold of {threshold}."
    best = result.candidates[0]
    which = "closest pair of passages" if not found else "strongest"
    bars = match_bars(analysis.a, analysis.b, best)
    subject = f"It lies in {bars}, and" if len(result.matches) == 1 else f"The {which}, {bars},"
    text += (
        f" {subject} scores {value} on a scale from 0 to 1, where {threshold} or more counts as "
        "similar."
    )
    if best.commonplace:
        text += " It is made of common material."
    return f"{text} {result.chance.sentence()}" if result.chance else text


def _overview(chosen: Chosen) -> Table:
    a, b, threshold = chosen.analysis.a, chosen.analysis.b, chosen.analysis.result.threshold
    rows = []
    for entry in chosen.entries:
        match = entry.finding.match
        counts = count_notes(a, b, match)
        rows.append(
            (
                entry.name,
                place(a, match.bars_a),
                place(b, match.bars_b),
                f"A {counts.notes_a:,}\nB {counts.notes_b:,}",
                f"{counts.same_pitch:,}",
                f"{counts.both:,}",
                score(match.score, threshold)
                + ("\nbelow threshold" if match.score < threshold else ""),
                chance(match),
            )
        )
    return Table(
        "The passages examined. “By chance” is how often unrelated songs match as strongly.",
        (
            "Passage",
            "Song A",
            "Song B",
            "Notes",
            "Same pitch",
            "Same pitch and rhythm",
            "Score",
            "By chance",
        ),
        tuple(rows),
        (54, 72, 72, 38, 38, 66, 42, 78),
    )
