"""Says where an export went, and offers to open it, until the work goes on."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from msim_gui.case.state import Case, Change
from msim_gui.ui.banners import Banner
from msim_gui.ui.widgets import button, icon_button, row


class ExportNotice(Banner):
    def __init__(self, case: Case) -> None:
        super().__init__("notice", QWidget())
        self._path = Path()
        self.open_button = button("Open", self._open)
        self.action.setLayout(row(self.open_button, icon_button("close", "Dismiss", self.hide)))
        # Not on a new selection: the maps would move under the pointer.
        case.subscribe(lambda _: self.hide(), Change.SONGS | Change.FINDINGS)

    def offer(self, path: Path) -> None:
        self._path = path.resolve()
        self.say(f"Wrote {self._path}")

    def _open(self) -> None:
        if QDesktopServices.openUrl(QUrl.fromLocalFile(self._path)):
            self.hide()
        else:
            self.say(f"No program on this computer opens {self._path}")
