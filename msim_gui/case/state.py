"""The window's only state. Views subscribe to it, and it announces only real changes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msim_gui.case.analysis import Analysis, carry_selection
from msim_gui.case.history import History
from msim_gui.case.records import Finding, PinnedMap, Selection, View
from msim_gui.engine.result import Comparison
from msim_gui.song.model import Song
from msim_gui.song.rendition import Rendition

if TYPE_CHECKING:
    from msim_gui.engine.model import Model

_NARROWEST_VIEW = 4.0  # bars


class Change(Flag):
    SONGS = auto()  # always comes with RESULT
    RESULT = auto()  # new maps; always comes with THRESHOLD
    THRESHOLD = auto()  # the mask, the matches and the verdict
    SELECTION = auto()
    BRUSH = auto()
    HOVER = auto()
    VIEW = auto()
    RENDITION = auto()
    NOTATION = auto()  # scale degrees and chord symbols
    PINNED = auto()
    FINDINGS = auto()
    DETAILS = auto()  # title and author
    STATUS = auto()  # path, dirty, undo and redo: comes with every change to the content


@dataclass(frozen=True, eq=False)
class Content:
    """All that is saved and undone. Being immutable, it is safe to hand to a background job."""

    analysis: Analysis | None = None
    rendition: Rendition = field(default_factory=Rendition)
    degrees: bool = False
    chords: bool = False
    pinned: tuple[PinnedMap, ...] = ()
    findings: tuple[Finding, ...] = ()
    title: str = ""
    author: str = ""


Listener = Callable[[Change], None]
_ANY_CHANGE = ~Change(0)


class Case:
    """Read the attributes freely; change them only through the methods, on one thread."""

    def __init__(self, content: Content | None = None) -> None:
        self.content = content or Content()
        self.path: Path | None = None
        self.selection: Selection | None = None
        self.brush: Selection | None = None  # a selection still being dragged
        self.hover: tuple[int, int] | None = None  # a bar of A and a bar of B
        self.view = self._whole_view()
        self.history: History[Content] = History(_maps_held)
        self._saved: Content | None = self.content
        self._listeners: list[tuple[Listener, Change]] = []

    def subscribe(self, listener: Listener, changes: Change = _ANY_CHANGE) -> Callable[[], None]:
        """Call `listener` after any of `changes`, with all that changed. Returns the way out."""
        entry = (listener, changes)
        self._listeners.append(entry)
        return lambda: self._listeners.remove(entry) if entry in self._listeners else None

    # Reading. The four that need songs are for callers that have checked `analysis`.

    @property
    def analysis(self) -> Analysis | None:
        return self.content.analysis

    @property
    def a(self) -> Song:
        return self._open.a

    @property
    def b(self) -> Song:
        return self._open.b

    @property
    def model(self) -> Model:
        return self._open.model

    @property
    def result(self) -> Comparison:
        return self._open.result

    @property
    def rendition(self) -> Rendition:
        return self.content.rendition

    @property
    def pinned(self) -> tuple[PinnedMap, ...]:
        return self.content.pinned

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.content.findings

    @property
    def dirty(self) -> bool:
        return self.content is not self._saved

    @property
    def has_unsaved_work(self) -> bool:
        """Worth a prompt: merely exploring two songs is not."""
        return self.dirty and bool(self.path or self.findings or self.content.title)

    # Whole cases.

    def open(
        self,
        content: Content,
        path: Path | None = None,
        selection: Selection | None = None,
        *,
        unsaved: bool = False,
    ) -> None:
        """Start afresh, with no history. `unsaved` marks recovered work."""
        self.path, self._saved = path, None if unsaved else content
        self.history.clear()
        self._show(content, selection, Change.RESULT | Change.THRESHOLD)

    def set_aside(self) -> Case:
        """Hand over the case with its history, for `resume`, before opening another."""
        aside = Case(self.content)
        aside.path, aside._saved, aside.selection = self.path, self._saved, self.selection
        aside.history, self.history = self.history, aside.history
        return aside

    def resume(self, aside: Case) -> None:
        self.path, self._saved, self.history = aside.path, aside._saved, aside.history
        self._show(aside.content, aside.selection)

    def mark_saved(self, path: Path, content: Content | None = None) -> None:
        """Note that `content` (by default the present one) is now in the file at `path`."""
        self.path, self._saved = path, content or self.content
        self._announce(Change.STATUS)

    def revise(
        self,
        analysis: Analysis,
        step: str,
        *,
        swap: bool = False,
        carried: Mapping[Selection, Selection] | None = None,
    ) -> None:
        """Take a new analysis of the same two works, and move the findings over to it.

        `carried` holds selections that a background job has already moved. Prior art is a
        search for A's notes measured against B's, so it does not outlive a change to either.
        """
        old, carried = self._open, carried or {}

        def carry(selection: Selection) -> Selection:
            return carried.get(selection) or carry_selection(selection, old, analysis, swap)

        same_songs = ((old.b, old.a) if swap else (old.a, old.b)) == (analysis.a, analysis.b)

        def carry_finding(finding: Finding) -> Finding:
            art = finding.prior_art if same_songs else None
            art = art.swapped() if art and swap else art
            return replace(finding, selection=carry(finding.selection), prior_art=art)

        findings = tuple(map(carry_finding, self.findings))
        self.history.record(self.content, step)
        content = replace(self.content, analysis=analysis, findings=findings)
        was = self.selection
        now = carried.get(was) if was else None
        if now is None or (was and now.hand_picked and not was.hand_picked):
            now = analysis.best  # The match that was selected is one no longer.
        self._show(content, now)

    # Settings.

    def set_threshold(self, threshold: float) -> None:
        threshold = min(max(float(threshold), 0.0), 1.0)
        if threshold != self.result.threshold:
            analysis = replace(self._open, result=self.result.at_threshold(threshold))
            self._edit("Change threshold", merge="threshold", analysis=analysis)

    def set_rendition(self, **switches: Any) -> None:
        self._edit("Change rendition", rendition=replace(self.rendition, **switches))

    def set_notation(self, **switches: bool) -> None:
        """Switch `degrees` or `chords`."""
        self._edit("Change notation", None, **switches)

    def set_details(self, *, title: str, author: str) -> None:
        self._edit("Edit case details", merge="details", title=title, author=author)

    def pin(self, pinned: PinnedMap) -> None:
        if pinned not in self.pinned:
            self._edit("Pin map", pinned=(*self.pinned, pinned))

    def unpin(self, pinned: PinnedMap) -> None:
        self._edit("Unpin map", pinned=tuple(p for p in self.pinned if p != pinned))

    # Findings.

    def finding(self, finding_id: str) -> Finding | None:
        return next((f for f in self.findings if f.id == finding_id), None)

    def finding_at(self, selection: Selection | None) -> Finding | None:
        return next((f for f in self.findings if selection and f.selection.covers(selection)), None)

    def add_finding(self, selection: Selection, **fields: Any) -> Finding:
        """Keep a selection. One that is already kept is returned as it is."""
        finding = self.finding_at(selection)
        if finding is None:
            finding = Finding(self._open.align(selection), **fields)
            self._edit("Add finding", findings=(*self.findings, finding))
        return finding

    def edit_finding(self, finding_id: str, **fields: Any) -> None:
        """Set fields of a finding. A run of typing in one text is one step to undo."""
        old = self.finding(finding_id)
        if old is None or all(getattr(old, name) == value for name, value in fields.items()):
            return
        typing = fields.keys() <= {"caption", "notes"}
        self._edit(
            "Edit finding",
            merge=(finding_id, *fields) if typing else None,
            findings=tuple(replace(f, **fields) if f is old else f for f in self.findings),
        )

    def remove_finding(self, finding_id: str) -> None:
        self._edit("Remove finding", findings=tuple(f for f in self.findings if f.id != finding_id))

    def move_finding(self, finding_id: str, position: int) -> None:
        if finding := self.finding(finding_id):
            others = [f for f in self.findings if f is not finding]
            others.insert(max(position, 0), finding)
            self._edit("Move finding", findings=tuple(others))

    def undo(self) -> None:
        if self.history.undo_step:
            self._return_to(self.history.undo(self.content))

    def redo(self) -> None:
        if self.history.redo_step:
            self._return_to(self.history.redo(self.content))

    # Looking, which is neither saved nor undone.

    def select(self, selection: Selection | None) -> None:
        if selection:
            self._check_bars(selection)
        changed = self._assign("selection", selection, Change.SELECTION)
        self._announce(changed | self._assign("brush", None, Change.BRUSH))

    def set_brush(self, brush: Selection | None) -> None:
        if not (brush and self.brush and brush.covers(self.brush)):
            self._announce(self._assign("brush", brush, Change.BRUSH))

    def set_hover(self, cell: tuple[int, int] | None) -> None:
        if cell and not (0 <= cell[0] < self.a.bar_count and 0 <= cell[1] < self.b.bar_count):
            cell = None
        self._announce(self._assign("hover", cell, Change.HOVER))

    def set_view(self, view: View | None) -> None:
        """Show part of the maps, moved to lie inside them; None shows all."""
        whole = self._whole_view()
        view = View(_fit(view.a, whole.a[1]), _fit(view.b, whole.b[1])) if view else whole
        self._announce(self._assign("view", view, Change.VIEW))

    @property
    def _open(self) -> Analysis:
        if self.content.analysis is None:
            raise LookupError("No songs are open.")
        return self.content.analysis

    def _whole_view(self) -> View:
        rows, columns = (self.a.bar_count, self.b.bar_count) if self.analysis else (1, 1)
        return View((0.0, float(rows)), (0.0, float(columns)))

    def _check_bars(self, selection: Selection) -> None:
        for bars, song in ((selection.bars_a, self.a), (selection.bars_b, self.b)):
            if not 0 <= bars.start < bars.stop <= song.bar_count:
                raise ValueError(f"{bars} is not among the {song.bar_count} bars of {song.title}")

    def _edit(self, step: str, merge: object = None, **fields: Any) -> None:
        if any(getattr(self.content, name) != value for name, value in fields.items()):
            self.history.record(self.content, step, merge)
            self._show(replace(self.content, **fields))

    def _return_to(self, content: Content) -> None:
        self._show(content, content.analysis.best if content.analysis else None)

    def _show(
        self, content: Content, selection: Selection | None = None, also: Change = Change.STATUS
    ) -> None:
        changed = _differences(self.content, content) | Change.STATUS | also
        self.content = content
        if Change.RESULT in changed:
            changed |= self._assign("selection", selection, Change.SELECTION)
            changed |= self._assign("brush", None, Change.BRUSH)
            changed |= self._assign("hover", None, Change.HOVER)
        if Change.SONGS in changed:
            changed |= self._assign("view", self._whole_view(), Change.VIEW)
        self._announce(changed)

    def _assign(self, name: str, value: object, change: Change) -> Change:
        if getattr(self, name) == value:
            return Change(0)
        setattr(self, name, value)
        return change

    def _announce(self, changed: Change) -> None:
        for listener, wanted in list(self._listeners):
            if changed & wanted:
                listener(changed)


def _differences(old: Content, new: Content) -> Change:
    changed = Change(0)
    was, now = old.analysis, new.analysis
    if was is not now:
        changed |= Change.THRESHOLD
        if not (was and now and was.a is now.a and was.b is now.b):
            changed |= Change.SONGS | Change.RESULT
        elif was.result.raw is not now.result.raw:
            changed |= Change.RESULT
    for change, differs in (
        (Change.RENDITION, old.rendition != new.rendition),
        (Change.NOTATION, (old.degrees, old.chords) != (new.degrees, new.chords)),
        (Change.PINNED, old.pinned != new.pinned),
        (Change.FINDINGS, old.findings != new.findings),
        (Change.DETAILS, (old.title, old.author) != (new.title, new.author)),
    ):
        if differs:
            changed |= change
    return changed


def _maps_held(content: Content) -> dict[int, int]:
    """The bytes of each large array that a step of the history keeps alive, by identity."""
    if content.analysis is None:
        return {}
    result = content.analysis.result
    return {
        id(result.raw): result.raw.nbytes * (len(result.heatmaps) + 2),
        id(result): result.raw.nbytes,
    }


def _fit(span: tuple[float, float], bars: float) -> tuple[float, float]:
    width = min(max(span[1] - span[0], _NARROWEST_VIEW), bars)
    start = min(max((span[0] + span[1] - width) / 2, 0.0), bars - width)
    return start, start + width
