"""Where else a finding's passage occurs. What the user ticks is kept with the finding."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QWidget

from msim_gui.case.records import Finding
from msim_gui.case.state import Change
from msim_gui.exhibits.labels import match_bars
from msim_gui.library.results import EarlierWork, PriorArt
from msim_gui.library.store import Library
from msim_gui.progress import Progress
from msim_gui.song.labels import span_label
from msim_gui.ui.library.parts import PAGE_MARGINS, SearchOptions, Stage, Summary, side_by_side
from msim_gui.ui.library.passages import PassagesPanel, Shown
from msim_gui.ui.library.result_list import Entry, ResultList
from msim_gui.ui.widgets import button, card, column, label, row

if TYPE_CHECKING:
    from msim_gui.case.analysis import Analysis
    from msim_gui.ui.library.window import LibraryWindow

_CHANNEL = "prior art"
_KEEP_TIP = "The report then states this count. Tick a work to show its passage there too."


class PriorArtPage(QWidget):
    def __init__(self, window: LibraryWindow) -> None:
        super().__init__()
        self._window, self._case = window, window.main.case
        # What is on show outlasts the case's own songs, so that a result can be opened and left.
        self._subject: tuple[Analysis, Finding] | None = None
        self.result: PriorArt | None = None
        self._starts_when_read = False
        self.findings = QComboBox(minimumContentsLength=38)
        self.findings.setAccessibleName("Finding")
        self.options = SearchOptions(window, with_model=False, exhaustive=True)
        self.start = button("Search", self._search, role="primary")
        self.keep = button("Keep in case", self._toggle_kept, _KEEP_TIP)
        self.summary, self.list = Summary(self.keep), ResultList("Other works")
        self.passages = PassagesPanel(window)
        listing = card(column(self.summary, self.list, margins=(6, 8, 6, 6)))
        self._stage = Stage(window, side_by_side(listing, self.passages, 0.47))
        tools = row(
            row(label("Finding", "muted"), self.findings),
            self.options,
            self.start,
            None,
            spacing=16,
        )
        self.setLayout(column(tools, (self._stage, 1), spacing=8, margins=PAGE_MARGINS))

        self.findings.activated.connect(lambda index: self._turn_to(self._case.findings[index]))
        self.list.currentRowChanged.connect(self._show_work)
        self.list.play_asked.connect(lambda: self.passages.play())
        self.list.open_asked.connect(self._open)
        self.list.kept_changed.connect(self._store)
        self._case.subscribe(lambda _: self._follow_case(), Change.FINDINGS | Change.RESULT)
        window.shelf.changed.connect(self._follow_case)
        window.main.jobs.ended.connect(self._enable)
        window.shelf.switched.connect(lambda: window.stop(_CHANNEL))
        self._follow_case()

    def take_up(self, finding: Finding) -> None:
        """Show a finding's prior art, and search for it unless there is some to show."""
        if self._live() is not finding:
            self._turn_to(finding)
        self._starts_when_read = self.result is None
        self._follow_case()

    def _turn_to(self, finding: Finding | None) -> None:
        self._window.stop(_CHANNEL)
        analysis = self._case.analysis
        self._subject = (analysis, finding) if analysis and finding else None
        if analysis and analysis.a.year and not self.options.dated.isChecked():
            self.options.year.setValue(analysis.a.year)
        self._show(finding.prior_art if finding else None)

    def _live(self) -> Finding | None:
        """The finding on show, if the case still holds it on the same songs and bars."""
        if self._subject is None or self._case.analysis is None:
            return None
        analysis, shown = self._subject
        finding = self._case.finding(shown.id)
        same = (self._case.a, self._case.b, self._case.model) == (
            analysis.a,
            analysis.b,
            analysis.model,
        )
        return finding if finding and same and finding.selection.covers(shown.selection) else None

    def _follow_case(self) -> None:
        case, aside = self._case, self._window.main.songs.aside
        waiting = self._subject and aside and aside.finding(self._subject[1].id)
        if self._live() is None and not waiting:
            again = self._subject and case.finding(self._subject[1].id)
            self._turn_to(again or next(iter(case.findings), None))
        self.findings.clear()
        for finding in case.findings:
            self.findings.addItem(match_bars(case.a, case.b, finding.match), finding.id)
        live = self._live()
        self.findings.setCurrentIndex(self.findings.findData(live.id) if live else -1)
        if live and live.prior_art and self.result is None:
            self._show(live.prior_art)
        self._enable()
        if self._starts_when_read and self._window.shelf.is_read:
            self._starts_when_read = False
            self.start.click()

    def _enable(self) -> None:
        live = self._live()
        stored = live.prior_art if live else None
        kept = self._is_kept()
        self.findings.setEnabled(bool(self._case.findings))
        self.start.setEnabled(bool(live and self._window.shelf.works))
        self.keep.setEnabled(live is not None)
        self.keep.setText(
            "Remove from case" if kept else "Replace in case" if stored else "Keep in case"
        )
        if self.result is None and self._window.busy(_CHANNEL):
            self._stage.say("Looking for prior art…")
            return
        if self.result is None:
            self._stage.invite(
                "Where else does this passage occur?",
                "Search to count the works that come as close to A’s passage as B does, and to "
                "see and hear the three together."
                if live
                else "Select a passage in the main window and add it as a finding first.",
            )
            return
        for work, line in zip(self.result.works, self.list.lines, strict=True):
            line.keep.setEnabled(live is not None)
            if live:
                line.keep.setChecked(bool(kept and stored and work in stored.works))

    def _is_kept(self) -> bool:
        live = self._live()
        stored = live.prior_art if live else None
        return bool(stored and self.result and stored.scope is self.result.scope)

    def _search(self) -> None:
        assert self._subject is not None
        (analysis, finding), choices = self._subject, self.options.choices()
        pair, before = (analysis.a, analysis.b, finding.match), choices["before"]

        def work(every: bool, library: Library, progress: Progress) -> PriorArt:
            from msim_gui.library.prior_art import find_prior_art

            return find_prior_art(
                library,
                *pair,
                model=analysis.model,
                before=before,
                exhaustive=every,
                progress=progress,
            )

        def go_on(first: PriorArt) -> None:
            """Every work can take minutes, so the likeliest are on show meanwhile."""
            self._show(first)
            if choices["exhaustive"] and not first.scope.exhaustive:
                title = "These are the likeliest. Looking through the rest"
                self._window.run(_CHANNEL, partial(work, True), self._complete, title)

        self._window.run(_CHANNEL, partial(work, False), go_on, "Looking for prior art")
        self._enable()

    def _complete(self, art: PriorArt) -> None:
        """Put the full count in place of the first, and carry over what was chosen from that."""
        live, known = self._live(), [_key(work) for work in art.works]
        if live and live.prior_art and self._is_kept():
            chosen = live.prior_art.works
            by_key = {_key(work): work for work in (*art.works, *chosen)}
            art = replace(art, works=tuple(by_key.values()))
            self._case.edit_finding(live.id, prior_art=replace(art, works=chosen))
        row = self.list.currentRow()
        in_hand = _key(self.result.works[row]) if self.result and row >= 0 else None
        self._show(art)
        if in_hand in known:
            self.list.setCurrentRow(known.index(in_hand))

    def _show(self, art: PriorArt | None) -> None:
        self.list.clear()
        self.result = art
        self.list.show_entries([_entry(art, work) for work in art.works] if art else [])
        if art:
            other = "B" if art.side == "a" else "A"
            reference = f"Scored passage against passage, {other} has {art.reference_score:.2f}."
            self.summary.say(art.headline(), f"{reference} {art.scope.sentence()}")
            self._stage.show_results()
        self._enable()

    def _show_work(self, number: int) -> None:
        shown = None
        if number >= 0 and self._subject and (art := self.result):
            (analysis, finding), work = self._subject, art.works[number]
            pair = art.oriented(analysis.a, analysis.b, finding.match)
            names = ("A", "B") if art.side == "a" else ("B", "A")
            shown = Shown(*pair, analysis.model, ((work.song, work.match),), names)
        self.passages.show_passages(shown)

    def _open(self, number: int) -> None:
        assert self._subject is not None and self.result is not None
        (analysis, finding), work = self._subject, self.result.works[number]
        searched = self.result.oriented(analysis.a, analysis.b, finding.match)[0]
        self._window.open_pair(searched, work.song, work.match, analysis.model)

    def _store(self) -> None:
        if (live := self._live()) and self.result:
            lines = zip(self.result.works, self.list.lines, strict=True)
            chosen = tuple(work for work, line in lines if line.keep.isChecked())
            self._case.edit_finding(live.id, prior_art=replace(self.result, works=chosen))

    def _toggle_kept(self) -> None:
        if (live := self._live()) and self._is_kept():
            self._case.edit_finding(live.id, prior_art=None)
        else:
            self._store()


def _key(work: EarlierWork) -> tuple[object, ...]:
    song = work.song
    return song.source and song.source.sha256, song.settings.tune


def _entry(art: PriorArt, work: EarlierWork) -> Entry:
    other = "B" if art.side == "a" else "A"
    verdict = f"as close as {other}" if work.as_close else f"less close than {other}"
    passage = f"Its {span_label(work.song, work.match.bars_b)} · {verdict}"
    return Entry(
        work.credit, (passage,), work.match.score, work.as_close, (work.credit,), choosable=True
    )
