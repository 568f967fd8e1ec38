"""Opens songs and changes what is compared. The case changes only once a job has succeeded."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from msim_gui.case.analysis import Analysis, carry_selection
from msim_gui.case.records import Selection
from msim_gui.case.request import Request, WantedSong
from msim_gui.case.state import Case, Change, Content
from msim_gui.engine.result import Match
from msim_gui.progress import Progress
from msim_gui.song.model import ReadSettings, Song
from msim_gui.ui.heavy import collector_paused, load_engine

if TYPE_CHECKING:
    from msim_gui.engine.model import Model
    from msim_gui.ui.main_window import MainWindow

CHANNEL = "compare"
_RERUN = "Rerun"


class Songs(QObject):
    models_changed = Signal()
    aside_changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._case = window, window.case
        self._pending: Request | None = None
        self.first_model: Model | str | Path = "default"  # for songs opened into an empty window
        self.aside: Case | None = None  # the case that Back returns to
        window.jobs.ended.connect(self._job_ended)
        # Undo, or a case that was opened, overtakes whatever was being compared.
        window.case.subscribe(lambda _: window.jobs.cancel(CHANNEL), Change.RESULT)

    def open_files(self, first: Path, second: Path | None = None) -> None:
        """Start a new case, on one song alone or on two."""
        self._open(WantedSong.from_file(first), WantedSong.from_file(second) if second else None)

    def open_as(self, side: str, path: Path) -> None:
        """Replace one song and keep the other. The first song opened is always A."""
        song, present = WantedSong.from_file(path), self._wanted()
        if present is None:
            self._open(song, None)
        elif side == "a":
            self._open(song, present.b)
        else:
            self._open(present.a, song)

    def open_pair(
        self,
        a: Song,
        b: Song,
        select: Match | None = None,
        *,
        back: bool = True,
        model: Model | None = None,
    ) -> None:
        """Show two songs. With `back`, the present case waits behind a Back button."""
        sets_aside = back and self.aside is None
        if sets_aside or self._window.may_discard():
            request = Request(
                WantedSong.of(a), None if b is a else WantedSong.of(b), model or self._model()
            )
            self._run(request, select, sets_aside)

    def go_back(self) -> bool:
        """Return to the case that was set aside. False if the user would rather stay."""
        if self.aside is None or not self._window.may_discard():
            return False
        aside, self.aside = self.aside, None
        self._case.resume(aside)
        self.aside_changed.emit()
        return True

    def close_songs(self) -> None:
        if self.aside:
            self.go_back()
        elif self._window.may_discard():
            self._window.jobs.cancel(CHANNEL)
            self._case.open(Content())

    def swap(self) -> None:
        if (present := self._wanted()) and present.b:
            self._run(present.swapped().revised("Swap A and B"))

    def use_model(self, model: Model) -> None:
        if present := self._wanted():
            self._run(replace(present, model=model).revised("Change model"))
        else:
            self.first_model = model

    def rerun(self) -> None:
        """Read both songs again from the bytes in the case, and compare them afresh."""
        if present := self._wanted():
            for side in present.sides:
                present = present.changed(side, WantedSong.reread)
            self._run(present.revised(_RERUN))

    def apply_settings(self, side: str, settings: ReadSettings) -> None:
        if present := self._wanted():
            changed = present.changed(side, lambda song: song.with_settings(settings))
            self._run(changed.revised("Change parts or bars"))

    def reload(self, side: str | None = None) -> None:
        """Read one song's file again, or both, and keep the settings. A case holds no paths."""
        analysis = self._case.analysis
        if analysis is None:
            return
        present = Request.like(analysis)
        for each in side or present.sides:
            source, path = getattr(analysis, each).source, None
            if source and not source.path:
                path = self._window.opening.ask_for_song(f"Where is {source.name} now?")
                if path is None or self._case.analysis is not analysis:
                    return
            present = present.changed(each, partial(WantedSong.reloaded, path=path))
        self._run(present.revised("Reload"))

    def refresh_models(self) -> None:
        self.models_changed.emit()

    def _wanted(self) -> Request | None:
        analysis = self._case.analysis
        return self._pending or (Request.like(analysis) if analysis else None)

    def _model(self) -> Model | str | Path:
        present = self._wanted()
        return present.model if present else self.first_model

    def _open(self, a: WantedSong, b: WantedSong | None) -> None:
        already_asked = self._pending is not None and self._pending.step is None
        if already_asked or self._window.may_discard():
            self._run(Request(a, b, self._model()))

    def _run(self, request: Request, select: Match | None = None, sets_aside: bool = False) -> None:
        case, old, kept = self._case, self._case.analysis, self._case.findings
        selections = [finding.selection for finding in kept]
        selections += [case.selection] if case.selection else []

        def work(progress: Progress) -> tuple[Analysis, dict[Selection, Selection]]:
            load_engine(progress)
            with collector_paused():  # Parsing a score makes millions of objects.
                new, carried = request.fulfil(progress), {}
            for selection in selections if old and request.step else ():
                progress(1, "Measuring the findings again")
                assert old is not None
                carried[selection] = carry_selection(selection, old, new, request.swap)
            return new, carried

        def done(outcome: tuple[Analysis, dict[Selection, Selection]]) -> None:
            if request.step:
                self._revise(request, *outcome)
            elif sets_aside or case.findings == kept or self._window.may_discard():
                self._start_case(outcome[0], select, sets_aside)

        self._window.jobs.run(CHANNEL, work, done, title="Comparing")
        self._pending = request

    def _start_case(self, analysis: Analysis, select: Match | None, sets_aside: bool) -> None:
        case = self._case
        if sets_aside and case.analysis:
            self.aside = case.set_aside()
            self.aside_changed.emit()
        selection = (
            analysis.selection_for(select.bars_a, select.bars_b) if select else analysis.best
        )
        case.open(Content(analysis), None, selection)
        for song in (analysis.b, analysis.a):
            if song.source and song.source.path:
                self._window.remember(Path(song.source.path))

    def _revise(
        self, request: Request, analysis: Analysis, carried: dict[Selection, Selection]
    ) -> None:
        case = self._case
        if analysis.result.model == case.result.model:
            if (analysis.a, analysis.b) == (case.a, case.b) and request.step != _RERUN:
                self._window.notify("Nothing has changed.")
                return
            analysis = replace(analysis, result=analysis.result.at_threshold(case.result.threshold))
        searched = sum(finding.prior_art is not None for finding in case.findings)
        case.revise(analysis, request.step or "", swap=request.swap, carried=carried)
        if searched > sum(finding.prior_art is not None for finding in case.findings):
            self._window.show_error(
                "The findings’ prior art was found for the earlier notes, so it was removed. "
                "Search again, or choose Undo to get it back."
            )

    def _job_ended(self, channel: str) -> None:
        if channel == CHANNEL:
            self._pending = None
