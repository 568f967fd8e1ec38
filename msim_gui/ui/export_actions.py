"""Export the report and the exhibit folder, and copy or save any figure."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, floor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QWidget

from msim_gui.case.maps import MASK, pinned_map, result_map
from msim_gui.case.records import PinnedMap
from msim_gui.exhibits.figure import Figure, put_on_clipboard
from msim_gui.exhibits.maps import Outline, analysis_figure
from msim_gui.progress import Progress
from msim_gui.ui.asking import ask_save_path, file_name
from msim_gui.ui.case_actions import case_name
from msim_gui.ui.export_dialog import ExportDialog
from msim_gui.ui.export_notice import ExportNotice

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_FIGURE_KINDS = {"PNG picture": ".png", "SVG drawing": ".svg", "PDF drawing": ".pdf"}


def install(window: MainWindow) -> None:
    window.banners.layout.addWidget(ExportNotice(window.case))
    add = window.add_action
    add("export", "Export r&eport…", lambda: export_report(window), "Ctrl+E", needs="songs")
    add(
        "export",
        "Export e&xhibit folder…",
        lambda: export_folder(window),
        "Ctrl+Shift+E",
        needs="songs",
    )
    add(
        "edit",
        "Copy &mask as a figure",
        lambda: copy_figure(window, map_on_screen(window, MASK)),
        "Ctrl+Shift+C",
        needs="songs",
    )


def export_report(window: MainWindow) -> None:
    dialog = _ask_choices(window, report=True)
    if dialog is None:
        return
    kinds = {dialog.format.currentText().split(" (")[0]: dialog.format.currentData()}
    name = f"{case_name(window.case)} report"
    if path := ask_save_path(window, "Export report", name, kinds, _folder(window)):
        content, choices = window.case.content, _private(dialog)
        paper = dialog.paper.currentData()

        def work(progress: Progress) -> None:
            from msim_gui.exhibits.report.write import write_report

            write_report(content, path, paper=paper, progress=progress, **choices)

        _run(window, path, work, "Writing the report")


def export_folder(window: MainWindow) -> None:
    dialog = _ask_choices(window, report=False)
    if dialog is None:
        return
    start = str(_folder(window) or "")
    if parent := QFileDialog.getExistingDirectory(window, "Make the exhibit folder in", start):
        path = _unused(Path(parent), f"{file_name(case_name(window.case))} exhibits")
        content, choices = window.case.content, _private(dialog)

        def work(progress: Progress) -> None:
            from msim_gui.exhibits.folder import write_exhibits

            write_exhibits(content, path, progress=progress, **choices)

        _run(window, path, work, "Writing the exhibits")


def add_figure_actions(
    host: QWidget, window: MainWindow, make_figure: Callable[[], Figure], name: str = "figure"
) -> None:
    """Add Copy and Save to a menu, or to a widget's context menu. `make_figure` runs in a job."""
    for text, slot in (
        ("Copy figure", lambda: copy_figure(window, make_figure)),
        ("Save figure…", lambda: save_figure(window, make_figure, name)),
    ):
        action = QAction(text, host)
        action.triggered.connect(slot)
        host.addAction(action)
    if not isinstance(host, QMenu):
        host.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)


def add_map_actions(menu: QMenu, window: MainWindow, which: str | PinnedMap) -> None:
    """For a menu that is built as it opens."""
    name = which.feature if isinstance(which, PinnedMap) else which
    add_figure_actions(menu, window, map_on_screen(window, which), name)


def map_on_screen(window: MainWindow, which: str | PinnedMap) -> Callable[[], Figure]:
    """A map with the zoom and the selection that it has now."""
    analysis, view, selection = window.case.analysis, window.case.view, window.case.selection
    assert analysis is not None
    shown = tuple(range(floor(start + 1e-6), ceil(end - 1e-6)) for start, end in (view.a, view.b))
    outlines = [Outline(selection.bars_a, selection.bars_b)] if selection else []

    def make() -> Figure:
        entry = (
            result_map(analysis, which) if isinstance(which, str) else pinned_map(analysis, which)
        )
        return analysis_figure(analysis, entry, outlines=outlines, shown=shown)

    return make


def copy_figure(window: MainWindow, make_figure: Callable[[], Figure]) -> None:
    def work(_: Progress) -> tuple[QImage, bytes]:
        figure = make_figure()
        return figure.image(), figure.svg()

    def done(forms: tuple[QImage, bytes]) -> None:
        put_on_clipboard(*forms)
        window.notify("Figure copied.")

    window.jobs.run("copy figure", work, done)


def save_figure(window: MainWindow, make_figure: Callable[[], Figure], name: str) -> None:
    parent = QApplication.activeWindow() or window
    if path := ask_save_path(parent, "Save figure", name, _FIGURE_KINDS, _folder(window)):
        _run(window, path, lambda _: make_figure().save(path), "Saving the figure")


def _ask_choices(window: MainWindow, report: bool) -> ExportDialog | None:
    dialog = ExportDialog(window, window.case.content, window.settings, report)
    accepted = dialog.exec()
    dialog.setParent(None)  # freed with the last reference to it
    if not accepted:
        return None
    window.case.set_details(title=dialog.title.text(), author=dialog.author.text())
    return dialog


def _private(dialog: ExportDialog) -> dict[str, Any]:
    return {
        "private_notes": dialog.private_notes.isChecked(),
        "rejected": dialog.rejected_findings.isChecked(),
    }


def _run(window: MainWindow, path: Path, work: Callable[[Progress], None], title: str) -> None:
    def done(_: None) -> None:
        window.notify(f"Wrote {path}")
        if notice := window.findChild(ExportNotice):
            notice.offer(path)

    window.jobs.run(f"export {path}", work, done, title=title)


def _folder(window: MainWindow) -> Path | None:
    return window.case.path.parent if window.case.path else None


def _unused(parent: Path, name: str) -> Path:
    path, number = parent / name, 1
    while path.exists():
        number += 1
        path = parent / f"{name} {number}"
    return path
