"""The Library menu. The library's window is built when it is first asked for."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from msim_gui.case.records import Finding, Selection

if TYPE_CHECKING:
    from msim_gui.ui.library.window import LibraryWindow
    from msim_gui.ui.main_window import MainWindow


def install(window: MainWindow) -> LibraryActions:
    return LibraryActions(window)


class LibraryActions:
    def __init__(self, main: MainWindow) -> None:
        self._main = main
        self.actions = {
            name: main.add_action("library", text, slot, shortcut, needs=needs)
            for name, text, slot, shortcut, needs in (
                ("works", "&Show library", self._show_works, "Ctrl+Shift+L", None),
                ("search", "Search &library…", self._search, "Ctrl+F", "songs"),
                ("prior art", "Find &prior art…", self._for_selection, "Ctrl+Shift+F", "selection"),
                ("originality", "Check &originality…", self._show_originality, None, None),
            )
        }

    @cached_property
    def window(self) -> LibraryWindow:
        from msim_gui.ui.library.window import LibraryWindow

        return LibraryWindow(self._main)

    def find_prior_art(self, finding: Finding) -> None:
        self.window.present(self.window.prior_art)
        self.window.prior_art.take_up(finding)

    def _show_works(self) -> None:
        self.window.present(self.window.works)

    def _search(self) -> None:
        self.window.present(self.window.search)
        self.window.search.offer_queries(prefer_selection=True)

    def _show_originality(self) -> None:
        self.window.present(self.window.originality)

    def _for_selection(self) -> None:
        """Prior art belongs to a finding, so the selection becomes one."""
        case, selection = self._main.case, self._main.case.selection
        if selection and case.analysis:
            analysis = case.analysis

            def keep(aligned: Selection) -> None:
                if case.analysis and (case.a, case.b) == (analysis.a, analysis.b):
                    self.find_prior_art(case.add_finding(aligned))

            self._main.jobs.run("finding for prior art", lambda _: analysis.align(selection), keep)
