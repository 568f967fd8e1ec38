"""Search the library for one of the open songs, or for its selected bars."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QWidget

from msim_gui.case.state import Change
from msim_gui.library.results import Search
from msim_gui.library.store import Library
from msim_gui.progress import Progress
from msim_gui.song.labels import span_label
from msim_gui.song.model import Song
from msim_gui.ui.library.hits_view import HitsView
from msim_gui.ui.library.parts import PAGE_MARGINS, SearchOptions, Stage, Summary, side_by_side
from msim_gui.ui.widgets import button, card, column, label, row

if TYPE_CHECKING:
    from msim_gui.engine.model import Model
    from msim_gui.ui.library.window import LibraryWindow

_MOST_LISTED = 160
_REST_TIP = "The index finds strong matches, but can miss loose ones. This takes longer."


@dataclass(frozen=True)
class _Asked:
    song: Song
    bars: range | None
    model: Model
    before: int | None
    exhaustive: bool
    limit: int = 10


class SearchPage(QWidget):
    def __init__(self, window: LibraryWindow) -> None:
        super().__init__()
        self._window, self._case = window, window.main.case
        self.result: Search | None = None
        self._asked: _Asked | None = None
        self._queries: list[tuple[Song, range | None]] = []
        self.query = QComboBox(minimumContentsLength=38)
        self.query.setAccessibleName("What to search for")
        self.query.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.options = SearchOptions(window, with_model=True, exhaustive=False)
        self.start = button("Search", self._search, role="primary")
        self.more = button("More results", lambda: self._again(2, False), role="flat")
        self.rest = button("Compare the rest", lambda: self._again(1, True), _REST_TIP, role="flat")
        self.summary, self.hits = Summary(self.rest, self.more), HitsView(window)
        listing = card(column(self.summary, self.hits.list, margins=(6, 8, 6, 6)))
        self._stage = Stage(window, side_by_side(listing, self.hits.passages, 0.52))
        tools = row(
            row(label("Search for", "muted"), self.query),
            self.options,
            self.start,
            None,
            spacing=16,
        )
        self.setLayout(column(tools, (self._stage, 1), spacing=8, margins=PAGE_MARGINS))
        self._case.subscribe(lambda _: self.offer_queries(), Change.SONGS | Change.SELECTION)
        window.shelf.changed.connect(self._invite)
        window.shelf.switched.connect(self._forget)
        self.offer_queries(prefer_selection=True)

    def offer_queries(self, prefer_selection: bool = False) -> None:
        case, selection = self._case, self._case.selection
        before = None if prefer_selection else self.query.currentData()
        self.query.clear()
        self._queries = []
        sides = (
            {}
            if not case.analysis
            else {"A": case.a}
            if case.analysis.alone
            else {"A": case.a, "B": case.b}
        )
        for side, song in sides.items():
            chosen = selection and (selection.bars_a if side == "A" else selection.bars_b)
            for bars in [chosen, None] if chosen else [None]:
                extent = span_label(song, bars) if bars else "whole song"
                self.query.addItem(f"{side}, {extent}: {song.title}", f"{side} {bars is None}")
                self._queries.append((song, bars))
        self.query.setCurrentIndex(max(self.query.findData(before), 0))
        self._invite()

    def _forget(self) -> None:
        self._window.stop("search")
        self.result = None
        self._invite()

    def _invite(self) -> None:
        self.query.setEnabled(bool(self._queries))
        self.start.setEnabled(bool(self._queries and self._window.shelf.works))
        if self.result is None:
            self._stage.invite(
                "Find the works most like a song or a passage",
                "Choose the whole song or the selected bars, and press Search."
                if self._queries
                else "Open a song in the main window. To search for a passage, select it there.",
            )

    def _search(self) -> None:
        song, bars = self._queries[self.query.currentIndex()]
        self._run(_Asked(song, bars, self.options.chosen_model(), **self.options.choices()))

    def _again(self, times_as_many: int, exhaustive: bool) -> None:
        """The search on show, whatever the controls say by now."""
        if asked := self._asked:
            limit = asked.limit * times_as_many
            self._run(replace(asked, limit=limit, exhaustive=asked.exhaustive or exhaustive))

    def _run(self, asked: _Asked) -> None:
        song, bars = asked.song, asked.bars

        def work(library: Library, progress: Progress) -> Search:
            from msim_gui.library.search import search_library

            return search_library(library, **vars(asked), progress=progress)

        def done(result: Search) -> None:
            self.result, self._asked = result, asked
            self.more.setVisible(asked.limit < min(result.scope.searched, _MOST_LISTED))
            self.rest.setVisible(not result.scope.exhaustive)
            what = f"{song.title}, {span_label(song, bars)}" if bars else song.title
            self.summary.say(result.headline(), f"Searched for {what}. {result.scope.sentence()}")
            self.hits.show_hits(song, result.results, asked.model)
            self._stage.show_results()
            self.hits.list.setFocus()

        self._window.run("search", work, done, "Searching the library")
