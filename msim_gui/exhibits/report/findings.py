"""The report's pages on one finding."""

from collections.abc import Iterator

from msim_gui.engine.explain import explain
from msim_gui.exhibits.chosen import Chosen, Entry
from msim_gui.exhibits.figure import Figure
from msim_gui.exhibits.histograms import contributions_figure, histograms_figure
from msim_gui.exhibits.labels import match_bars
from msim_gui.exhibits.notation.pages import notation_pages
from msim_gui.exhibits.passages import score_of
from msim_gui.exhibits.report import document as doc
from msim_gui.exhibits.report.document import Block, Illustration, Table, Text
from msim_gui.exhibits.report.words import inline, place
from msim_gui.library.results import EarlierWork, PriorArt
from msim_gui.song.labels import span_label

_PAGES_OF_A_MATCH, _PAGES_OF_A_FINDING = 3, 20
_HEADROOM = 90  # above the first page of notation, for a heading and a short caption
_SHORT_CAPTION = 300  # characters
_AGAINST = " A negative share lowers the score. Without their signs, the shares make 100%."


def finding_blocks(chosen: Chosen, entry: Entry) -> Iterator[Block]:
    a, b, finding = chosen.analysis.a, chosen.analysis.b, entry.finding
    why = explain(a, b, finding.match, chosen.analysis.result)
    bars = match_bars(a, b, finding.match)
    yield Text(f"{entry.name}: {bars}", doc.SUBHEADING)
    for label, text in (("Author’s caption", finding.caption), ("Private notes", finding.notes)):
        if text.strip():
            yield Text(label, doc.LABEL)
            yield Text(text.strip(), doc.QUOTE, introduces=len(text) < _SHORT_CAPTION)
    who = "The author picked" if finding.selection.hand_picked else "The model found"
    yield Text(f"{who} these bars. {why.summary}", introduces=True)
    yield Illustration(
        f"{entry.name} in notation: song A above song B, lined up beat by beat.",
        _notation(chosen, entry),
        f"{entry.slug}-notation",
    )
    yield Table(
        f"{entry.name} in numbers. Each can be checked by counting notes.",
        ("Measure", "Count", "What is counted"),
        tuple((row.label, row.value, row.meaning) for row in why.counts),
        (84, 152, 214),
    )
    for section in why.sections:
        yield Text(inline(section.text), lead=f"{section.title}.")
    if drawn := [each for each in why.histograms if any(each.a + each.b)]:
        empty = ", ".join(each.label for each in why.histograms if each not in drawn)
        yield Illustration(
            f"{entry.name}: the two passages’ profiles on each feature, overlaid."
            + f" Not drawn, as neither has anything to count: {empty}." * bool(empty),
            (histograms_figure(drawn),),
            f"{entry.slug}-profiles",
        )
    if why.contributions:
        yield Illustration(
            f"{entry.name}: each map’s share of the evidence."
            + _AGAINST * (why.contributions[-1].share <= -0.01),
            (contributions_figure(why.contributions),),
            f"{entry.slug}-evidence",
        )
    if finding.prior_art:
        yield from _prior_art(chosen, entry, finding.prior_art)


def _notation(chosen: Chosen, entry: Entry, work: EarlierWork | None = None) -> tuple[Figure, ...]:
    engraved = score_of(chosen.content, entry.finding, work)
    most = _PAGES_OF_A_MATCH if chosen.automatic else _PAGES_OF_A_FINDING
    return tuple(notation_pages(engraved, headroom=_HEADROOM, max_pages=most))


def _prior_art(chosen: Chosen, entry: Entry, art: PriorArt) -> Iterator[Block]:
    searched, other = ("A", "B") if art.side == "a" else ("B", "A")
    yield Text(f"Prior art for {entry.name.lower()}", doc.SUBHEADING)
    yield Text(
        f"{inline(art.sentence())} In this search {other}’s passage scores "
        f"{art.reference_score:.2f} against {searched}’s. Model: {inline(art.model_label)}."
    )
    if not art.works:
        return
    yield Table(
        "Works that the author chose from that search.",
        ("Work", "Passage", "Score", f"As close as {other}"),
        tuple(
            (
                inline(work.credit),
                place(work.song, work.match.bars_b),
                f"{work.match.score:.2f}",
                "yes" if work.as_close else "no",
            )
            for work in art.works
        ),
        (235, 95, 45, 75),
    )
    for number, work in enumerate(art.works, 1):
        source = work.song.source
        file = f" File: {inline(source.name)}, SHA-256 {source.sha256}." if source else ""
        yield Illustration(
            f"{entry.name} with {inline(work.credit)}, {span_label(work.song, work.match.bars_b)}, "
            f"on the third staff.{file}",
            _notation(chosen, entry, work),
            f"{entry.slug}-prior-art-{number}",
        )
