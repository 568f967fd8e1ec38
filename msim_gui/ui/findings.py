"""The list of findings: add, order, accept or reject, caption, and keep private notes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QSizePolicy, QWidget

from msim_gui.case.file import MAX_FINDINGS
from msim_gui.case.records import Finding, Selection
from msim_gui.case.state import Change
from msim_gui.exhibits.chosen import numbered
from msim_gui.song.labels import span_label
from msim_gui.ui.widgets import action_button, button, column, icon_button, label, plain_tip, row

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_ID = Qt.ItemDataRole.UserRole
_HINT = (
    "Select a match, or drag across a map, then add it as a finding. Findings go into the report, "
    "in this order."
)


class FindingsPanel(QWidget):
    wants_showing = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._case = window, window.case
        self.add_action = window.add_action(
            "edit", "Add &finding", self.add, "F", "Keep the selected bars", needs="selection"
        )
        self.list = QListWidget()
        self.list.setAccessibleName("Findings. A ticked finding is accepted.")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setMinimumHeight(56)
        self.list.setFrameShape(QListWidget.Shape.NoFrame)
        self.list.currentItemChanged.connect(self._pick)
        self.list.itemClicked.connect(self._pick)
        self.list.itemChanged.connect(self._ticked)
        self.caption = self._editor("caption", "Caption", "Printed in the report")
        self.notes = self._editor("notes", "Private notes", "Left out of exports")
        self.up = icon_button("up", "Move up (Alt+Up)", lambda: self._move(-1))
        self.down = icon_button("down", "Move down (Alt+Down)", lambda: self._move(1))
        self.remove = icon_button("close", "Remove (Delete)", self._remove)
        self.verdict = button("Reject", self._toggle, "A rejected finding stays out of exports")
        self.prior_art = button("Prior art…", self._find_prior_art, "Where else does this occur?")
        for key, control in (("Alt+Up", self.up), ("Alt+Down", self.down), ("Del", self.remove)):
            shortcut = QShortcut(QKeySequence(key), self.list, control.click)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        self._hint = label(_HINT, "muted", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._details = QWidget()
        self._details.setLayout(
            column(
                label("Caption", "heading", scale=0.92),
                (self.caption, 1),
                label("Private notes", "heading", scale=0.92),
                (self.notes, 1),
                row(self.verdict, self.prior_art),
                spacing=3,
            )
        )
        add = action_button(self.add_action, text="Add finding")
        tools = row(add, None, self.up, self.down, self.remove, spacing=2)
        self.setLayout(
            column(
                tools,
                (self._hint, 1),
                (self.list, 4),
                (self._details, 5),
                spacing=4,
                margins=(6,) * 4,
            )
        )
        self._case.subscribe(self._refresh, Change.FINDINGS | Change.SONGS | Change.SELECTION)
        self._refresh(Change.FINDINGS)

    @property
    def current(self) -> Finding | None:
        item = self.list.currentItem()
        return self._case.finding(item.data(_ID)) if item else None

    def add(self) -> None:
        case = self._case
        analysis, selection = case.analysis, case.selection
        if analysis is None or selection is None:
            return
        if len(case.findings) >= MAX_FINDINGS:
            self._window.show_error(f"A case holds at most {MAX_FINDINGS:,} findings.")
            return

        def keep(aligned: Selection) -> None:
            if case.analysis and case.result.raw is analysis.result.raw:
                self._make_current(case.add_finding(aligned))
                self._show_details()
                self.wants_showing.emit()

        # A channel for each pair of passages: a quick second finding must not cancel the first.
        channel = f"add finding {selection.bars_a} {selection.bars_b}"
        self._window.jobs.run(channel, lambda _: analysis.align(selection), keep)

    def _editor(self, field: str, name: str, purpose: str) -> QPlainTextEdit:
        editor = QPlainTextEdit()
        editor.setPlaceholderText(purpose)
        editor.setAccessibleName(name)
        editor.setToolTip(purpose)
        editor.setTabChangesFocus(True)
        editor.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        editor.setMinimumHeight(2 * editor.fontMetrics().height() + 14)
        editor.textChanged.connect(lambda: self._edit(**{field: editor.toPlainText()}))
        return editor

    def _refresh(self, change: Change) -> None:
        case, current = self._case, self.current
        if change & (Change.FINDINGS | Change.SONGS):
            self._fill()
        selected = case.finding_at(case.selection) if Change.SELECTION in change else None
        if selected and not (current and current.selection.covers(selected.selection)):
            current = selected
        self._make_current(current)
        self._show_details()

    def _fill(self) -> None:
        """Rows are reused, so that typing a caption neither scrolls the list nor moves focus."""
        case, entries = self._case, numbered(self._case.content)
        with QSignalBlocker(self.list):
            while self.list.count() > len(entries):
                self.list.takeItem(self.list.count() - 1)
            for index, entry in enumerate(entries):
                if index == self.list.count():
                    self.list.addItem(QListWidgetItem())
                item, finding = self.list.item(index), entry.finding
                match, art = finding.match, finding.prior_art
                name = entry.name if finding.accepted else "Rejected"
                bars = f"A {span_label(case.a, match.bars_a)}, B {span_label(case.b, match.bars_b)}"
                item.setText(f"{name}{' · prior art' if art else ''}\n{bars}")
                item.setToolTip(plain_tip(bars, finding.caption, art.sentence() if art else ""))
                item.setSizeHint(QSize(0, 2 * self.list.fontMetrics().height() + 10))
                item.setData(_ID, finding.id)
                state = Qt.CheckState.Checked if finding.accepted else Qt.CheckState.Unchecked
                item.setCheckState(state)

    def _make_current(self, finding: Finding | None) -> None:
        ids = [each.id for each in self._case.findings]
        index = ids.index(finding.id) if finding and finding.id in ids else self.list.currentRow()
        with QSignalBlocker(self.list):
            self.list.setCurrentRow(max(index, 0) if ids else -1)

    def _show_details(self) -> None:
        finding, index = self.current, self.list.currentRow()
        self._hint.setVisible(finding is None)
        for widget in (self.list, self._details, self.up, self.down, self.remove):
            widget.setVisible(finding is not None)
        self.up.setEnabled(index > 0)
        self.down.setEnabled(index < self.list.count() - 1)
        self.verdict.setText("Accept" if finding and not finding.accepted else "Reject")
        texts = (finding.caption, finding.notes) if finding else ("", "")
        for editor, text in zip((self.caption, self.notes), texts, strict=True):
            owner = finding.id if finding else ""
            # Setting the text also clears the editor's own undo, which belongs to one finding.
            if editor.toPlainText() != text or editor.property("finding") != owner:
                editor.setProperty("finding", owner)
                with QSignalBlocker(editor):
                    editor.setPlainText(text)

    def _pick(self) -> None:
        if finding := self.current:
            self._case.select(finding.selection)
        self._show_details()

    def _ticked(self, item: QListWidgetItem) -> None:
        accepted = item.checkState() == Qt.CheckState.Checked
        self._case.edit_finding(item.data(_ID), accepted=accepted)

    def _toggle(self) -> None:
        if finding := self.current:
            self._edit(accepted=not finding.accepted)

    def _edit(self, **fields: object) -> None:
        if finding := self.current:
            self._case.edit_finding(finding.id, **fields)

    def _move(self, step: int) -> None:
        if finding := self.current:
            self._case.move_finding(finding.id, self.list.currentRow() + step)

    def _remove(self) -> None:
        if finding := self.current:
            self._case.remove_finding(finding.id)
            self._window.notify("Finding removed. Undo brings it back.")

    def _find_prior_art(self) -> None:
        if finding := self.current:
            self._window.library.find_prior_art(finding)
