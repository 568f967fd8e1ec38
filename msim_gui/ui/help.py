"""The help page and the About box."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QTextBrowser, QWidget

from msim_gui import __version__
from msim_gui.files import RESOURCES
from msim_gui.ui.widgets import column

_NAME = "help"


def show_help(window: QWidget) -> None:
    dialog = window.findChild(QDialog, _NAME) or _help_dialog(window)
    dialog.show()
    dialog.activateWindow()


def show_about(window: QWidget) -> None:
    QMessageBox.about(
        window,
        "About msim",
        f"<h3>msim {__version__}</h3><p>See, hear and report where two songs are alike.</p>"
        "<p>It builds on Saner and Chen, “Music Similarity Detection Through Comparative Imagery "
        "Data”, Applied Sciences 15 (2025), 7706.</p>"
        "<p>MIT licence. It uses Qt (LGPL 3), and the TimGM6mb instruments (GPL 2). "
        "It never uses the network.</p>",
    )


def _help_dialog(window: QWidget) -> QDialog:
    dialog = QDialog(window, Qt.WindowType.Window)
    dialog.setObjectName(_NAME)
    dialog.setWindowTitle("Reading the maps")
    page = QTextBrowser(openLinks=False)
    page.setAccessibleName("Help")
    page.document().setDocumentMargin(18)
    page.setHtml((RESOURCES / "ui" / "help.html").read_text(encoding="utf-8"))
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.close)
    dialog.setLayout(column(page, buttons, margins=(8, 8, 8, 8)))
    dialog.resize(680, 640)
    return dialog
