"""The ranked matches with their repeats and, set apart, the closest below the threshold."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from msim_gui.case.records import Selection
from msim_gui.case.state import Change
from msim_gui.engine.explain import COMMONPLACE
from msim_gui.engine.result import Match
from msim_gui.exhibits.labels import chance_note, match_bars, match_parts, match_relation
from msim_gui.song.labels import span_times
from msim_gui.song.reading import counted
from msim_gui.ui.match_rows import Entry, Index, MatchRows
from msim_gui.ui.widgets import plain_tip

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_BELOW_SHOWN = 5
_ENTRY = Qt.ItemDataRole.UserRole


class MatchList(QTreeWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._case = window, window.case
        self.entries: list[Entry] = []
        self._items: list[QTreeWidgetItem] = []
        self._shape: object = None
        self._pointed: Entry | None = None
        self.setAccessibleName("Matches")
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setMouseTracking(True)
        self.setExpandsOnDoubleClick(False)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(MatchRows(self, window.case))
        self.itemClicked.connect(self._activate)
        self.itemEntered.connect(self._point_at)
        self.viewportEntered.connect(lambda: self._case.set_brush(None))
        window.case.subscribe(self._case_changed)

    def entry(self, item: QTreeWidgetItem | Index) -> Entry:
        at = item.data(0, _ENTRY) if isinstance(item, QTreeWidgetItem) else item.data(_ENTRY)
        return self.entries[at]

    def is_pointed_at(self, entry: Entry) -> bool:
        return entry is self._pointed

    def leaveEvent(self, event: QEvent) -> None:
        self._case.set_brush(None)
        super().leaveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows select, Enter plays, and Space is left to the window."""
        before = self.currentItem()
        if event.key() == Qt.Key.Key_Space:
            event.ignore()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and before:
            self._activate(before)
        else:
            super().keyPressEvent(event)
            item = self.currentItem()
            if item and item is not before and (match := self.entry(item).match):
                self._window.selecting.choose_match(match, play=False)

    def _activate(self, item: QTreeWidgetItem) -> None:
        if match := self.entry(item).match:
            self._window.selecting.choose_match(match)
        else:
            item.setExpanded(not item.isExpanded())

    def _point_at(self, item: QTreeWidgetItem) -> None:
        match = self.entry(item).match
        self._case.set_brush(Selection.of(match) if match else None)

    def _case_changed(self, change: Change) -> None:
        if Change.RESULT in change:
            self._shape = None
        if Change.THRESHOLD in change:
            self._fill()
        if change & (Change.THRESHOLD | Change.SELECTION):
            self._show_selection(scroll=Change.SELECTION in change)
        if Change.HOVER in change:
            pointed = self._entry_under_pointer()
            if pointed is not self._pointed:
                self._pointed = pointed
                self.viewport().update()
        if change & (Change.VIEW | Change.FINDINGS):
            self.viewport().update()

    def _entry_under_pointer(self) -> Entry | None:
        """The row that a click there would choose; for a folded repeat, the row above it."""
        match = self._case.result.match_at(*self._case.hover) if self._case.hover else None
        if match is None:
            return None
        pointed = Selection.of(match)
        for entry in self.entries:
            if entry.match and any(map(pointed.covers, (entry.match, *entry.match.repeats))):
                return entry
        return None

    def _fill(self) -> None:
        matches = self._case.result.matches if self._case.analysis else []
        shape = [len(match.repeats) for match in matches]
        if shape == self._shape:
            return
        self._shape, self._pointed = shape, None
        self.clear()
        self.entries, self._items = [], []
        root = self.invisibleRootItem()
        for rank, match in enumerate(matches, 1):
            self._add(root, Entry(match, self._lines(match), str(rank)))
            if match.repeats:
                heading = f"Also at {counted(len(match.repeats), 'other place')}"
                group = self._add(root, Entry(None, (heading,), folds=True))
                for repeat in match.repeats:
                    self._add(group, Entry(repeat, (), repeat=True))
        below = self._case.result.candidates[len(matches) :] if self._case.analysis else ()
        if below:
            heading_item = self._add(root, Entry(None, ("Below the threshold: not matches",)))
            heading_item.setFlags(Qt.ItemFlag.NoItemFlags)
        for match in below[:_BELOW_SHOWN]:
            self._add(root, Entry(match, self._lines(match), below=True))

    def _lines(self, match: Match) -> tuple[str, ...]:
        a, b = self._case.a, self._case.b
        chance = chance_note(match.chance) if match.chance else ""
        relation = match_relation(match)
        facts = match_parts(a, b, match), relation[:1].upper() + relation[1:], chance
        lines = tuple(filter(None, facts))
        return lines or (f"{span_times(a, match.bars_a)} and {span_times(b, match.bars_b)}",)

    def _add(self, parent: QTreeWidgetItem, entry: Entry) -> QTreeWidgetItem:
        item, words = QTreeWidgetItem(parent), list(entry.lines)
        item.setData(0, _ENTRY, len(self.entries))
        if match := entry.match:
            standing = ", below the threshold" if entry.below else ""
            bars = match_bars(self._case.a, self._case.b, match)
            words.insert(0, f"{bars}, score {match.score:.2f}{standing}")
            words += [COMMONPLACE] if match.commonplace else []
            item.setToolTip(0, plain_tip(*words, match.chance.sentence() if match.chance else ""))
        item.setData(0, Qt.ItemDataRole.AccessibleTextRole, ". ".join(words))
        self.entries.append(entry)
        self._items.append(item)
        return item

    def _show_selection(self, *, scroll: bool) -> None:
        selection = self._case.selection
        for entry, item in zip(self.entries, self._items, strict=True):
            if selection and entry.match and selection.covers(entry.match):
                self.setAutoScroll(scroll)
                self.setCurrentItem(item)
                self.setAutoScroll(True)
                return
        self.clearSelection()
