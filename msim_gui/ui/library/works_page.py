"""The works in the library: adding, describing and removing them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QFileDialog, QLineEdit, QSplitter, QWidget

from msim_gui.files import write_atomically
from msim_gui.library.adding import Added, add_to_library
from msim_gui.library.metadata import Imported, import_metadata, metadata_table
from msim_gui.library.results import Work
from msim_gui.library.starter import add_starter
from msim_gui.library.store import Library, Problem
from msim_gui.progress import Progress
from msim_gui.song.reading import counted
from msim_gui.ui.asking import Role, ask, ask_save_path, song_filter
from msim_gui.ui.library.parts import PAGE_MARGINS, Stage, plain_table
from msim_gui.ui.library.rows import Column, Rows
from msim_gui.ui.library.starter_dialog import StarterDialog
from msim_gui.ui.opening import dropped_files
from msim_gui.ui.widgets import button, card, column, label, row

if TYPE_CHECKING:
    from msim_gui.ui.library.window import LibraryWindow

Add = Callable[[Library, Progress], Added]

_ADDING = "add"
_ROWS_NAMED = 3
_GROWTH_MS = 2000  # between looks at a library that is being added to
_IMPORT_TIP = "From a CSV with the column “file” and any of “title”, “composer” and “year”"


def _file_name(record: Work | Problem) -> str:
    name = record.path.replace("\\", "/").rpartition("/")[2]
    tune = getattr(record, "tune", None)
    return name if tune is None else f"{name}, tune {tune + 1}"


_FILE = Column("File", _file_name, tip=lambda record: record.path)
_WORK_COLUMNS = {
    Column("Title", lambda work: work.title, editable=True): 350,
    Column("Composer", lambda work: work.composer, editable=True): 210,
    Column("Year", lambda work: work.year, editable=True): 64,
    Column("Bars", lambda work: work.bar_count): 64,
    Column("Collection", lambda work: work.collection): 240,
    _FILE: 100,
}


class WorksPage(QWidget):
    def __init__(self, window: LibraryWindow) -> None:
        super().__init__()
        self._window, self._shelf = window, window.shelf
        self._unfinished: list[Add] = []
        self.rows, self.table = Rows(list(_WORK_COLUMNS)), plain_table("Works")
        self.table.setModel(self.rows)
        triggers = QAbstractItemView.EditTrigger
        self.table.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed)
        for index, width in enumerate(_WORK_COLUMNS.values()):
            self.table.setColumnWidth(index, width)
        self.skipped, skipped = (
            Rows([_FILE, Column("Why", lambda p: p.reason)]),
            plain_table("Skipped"),
        )
        skipped.setModel(self.skipped)
        skipped.setColumnWidth(0, 350)
        self._skipped_title = label("", "heading")
        forget = button(
            "Clear list", lambda: self._shelf.change(Library.forget_problems), role="flat"
        )
        heading = row(self._skipped_title, None, forget, margins=(6, 0, 0, 0))
        self._skipped = card(column(heading, skipped, spacing=0, margins=(4, 4, 4, 4)))

        self.filter = QLineEdit(placeholderText="Filter")
        self.filter.setAccessibleName("Filter the works")
        self.filter.setClearButtonEnabled(True)
        self.filter.setFixedWidth(220)
        self.resume = button("Resume adding", self._add_next, role="primary")
        self.remove = button("Remove", self._remove, "Take the selected works out of the library")
        self._import = button("Import details…", self._import_table, _IMPORT_TIP)
        self._export = button("Export details…", self._export_table, "Save this table as CSV")
        tools = row(
            button("Add files…", self._choose_files),
            button("Add folder…", self._choose_folder),
            button("Starter library…", self.offer_starter),
            self.resume,
            None,
            *(self.filter, self._import, self._export, self.remove),
        )
        hint = label("Double-click a title, composer or year to change it.", "muted")
        hint.setContentsMargins(6, 6, 0, 2)
        self._stage = Stage(
            window,
            card(column(self.table, hint, spacing=0, margins=(4, 4, 4, 4))),
            button("Build the starter library…", self.offer_starter, role="primary"),
            button("Add a folder…", self._choose_folder),
        )
        lists = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        lists.addWidget(self._stage)
        lists.addWidget(self._skipped)
        lists.setSizes([750, 250])
        self.setLayout(column(tools, (lists, 1), spacing=8, margins=PAGE_MARGINS))
        self.setAcceptDrops(True)

        delete = QShortcut(QKeySequence(QKeySequence.StandardKey.Delete), self.table, self._remove)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.filter.textChanged.connect(self.rows.set_filter)
        self.rows.edited.connect(self._edit)
        self.rows.modelReset.connect(self._enable)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self._growth = QTimer(self, interval=_GROWTH_MS)
        self._growth.timeout.connect(self._shelf.refresh)
        self._shelf.changed.connect(self._show_works)
        self._shelf.switched.connect(self._forget_adding)
        window.main.jobs.ended.connect(self._enable)
        self._show_works()

    def add_paths(self, paths: list[Path]) -> None:
        self._add(lambda library, progress: add_to_library(library, paths, progress=progress))

    def offer_starter(self) -> None:
        dialog = self.starter = StarterDialog(self)

        def build() -> None:
            keys = dialog.chosen()
            self._add(lambda library, progress: add_starter(library, keys, progress=progress))

        dialog.accepted.connect(build)
        dialog.open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.add_paths(dropped_files(event.mimeData()))

    def _add(self, add: Add) -> None:
        """Adds take their turns. One that is cancelled, or fails, waits to be resumed."""
        running = self._window.busy(_ADDING)
        self._unfinished = [*self._unfinished, add] if running else [add]
        if not running:
            self._add_next()

    def _add_next(self) -> None:
        def done(added: Added) -> None:
            del self._unfinished[0]
            if self._unfinished:
                self._add_next()
            self._window.say(added.sentence())
            self._enable()

        def work(library: Library, progress: Progress) -> Added:
            try:
                return add(library, progress)
            finally:  # an add that is cut short has still added works
                self._window.main.jobs.post(self._shelf.refresh)

        add = self._unfinished[0]
        self._window.run(_ADDING, work, done, "Adding to the library")
        self._enable()

    def _forget_adding(self) -> None:
        self._window.stop(_ADDING)
        self._unfinished = []
        self._enable()

    def _show_works(self) -> None:
        works, problems = self._shelf.works, self._shelf.problems
        self.rows.set_records(works)
        self.table.setColumnHidden(4, not any(work.collection for work in works))
        self.skipped.set_records(problems)
        self._skipped.setVisible(bool(problems))
        self._skipped_title.setText(
            f"{counted(len(problems), 'file')} skipped, in whole or in part"
        )
        if works or not self._shelf.is_read:
            self._stage.show_results()
        else:
            self._stage.say(
                "A library holds the works that you search",
                "Start with the folk tunes, chorales and classical works that come with msim, or "
                "drop your own files and folders here. The library keeps a copy of the notes.",
            )
        self._enable()

    def _enable(self) -> None:
        adding = self._window.busy(_ADDING)
        if adding != self._growth.isActive():
            self._growth.start() if adding else self._growth.stop()
        self.resume.setVisible(bool(self._unfinished) and not adding)
        self.remove.setEnabled(self.table.selectionModel().hasSelection())
        for control in (self.filter, self._import, self._export):
            control.setEnabled(bool(self._shelf.works))

    def _choose_files(self) -> None:
        kinds = song_filter("Songs")
        if names := QFileDialog.getOpenFileNames(self, "Add files", "", kinds)[0]:
            self.add_paths(list(map(Path, names)))

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Add a folder"):
            self.add_paths([Path(name)])

    def _edit(self, work: Work, title: str, text: str) -> None:
        self._shelf.change(lambda library: library.edit(work, **{title.lower(): text}))

    def _remove(self) -> None:
        selection = self.table.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        numbers = {n for span in spans for n in range(span.top(), span.bottom() + 1)}
        if works := [self.rows.shown[number] for number in sorted(numbers)]:
            what = f"“{works[0].title}”" if len(works) == 1 else counted(len(works), "work")
            detail = "The original files stay. Details that you typed or imported are lost."
            answers = {"Cancel": Role.RejectRole, "Remove": Role.DestructiveRole}
            if ask(self, f"Remove {what} from the library?", detail, answers) == "Remove":
                self._shelf.change(lambda library: library.remove(works))

    def _import_table(self) -> None:
        kinds = "Tables (*.csv *.tsv *.txt);;All files (*)"

        def done(imported: Imported) -> None:
            self._shelf.refresh()
            self._window.say(imported.sentence())
            if named := imported.problems[:_ROWS_NAMED]:
                self._window.show_error("\n".join([imported.sentence(), *named]))

        if name := QFileDialog.getOpenFileName(self, "Import details", "", kinds)[0]:
            self._window.run(
                f"import {name}",
                lambda library, _: import_metadata(library, name),
                done,
                "Importing",
            )

    def _export_table(self) -> None:
        if path := ask_save_path(self, "Export details", self._shelf.name, {"CSV": ".csv"}):
            self._window.run(
                f"export {path}",
                lambda library, _: write_atomically(path, metadata_table(library)),
                lambda _: self._window.say(f"Saved {path.name}."),
            )
