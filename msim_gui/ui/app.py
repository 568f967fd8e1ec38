"""Starts the application: the window first, and the heavy libraries behind it."""

import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QEventLoop, QSize, Qt, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from msim_gui.errors import MsimError
from msim_gui.files import write_atomically
from msim_gui.ui.jobs import describe_error
from msim_gui.ui.main_window import MainWindow
from msim_gui.ui.startup import start


def run(
    paths: Sequence[Path],
    model: str = "default",
    screenshot: Path | None = None,
    size: tuple[int, int] | None = None,
) -> int:
    has_display = sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )
    if not (has_display or screenshot):
        raise MsimError("There is no display for the window. See msim --help for the commands.")
    unseen = screenshot and sys.platform == "linux"
    if unseen:
        qInstallMessageHandler(lambda *_: None)  # It only lists what a real screen would have.
    app = QApplication.instance() or QApplication(
        ["msim", "-platform", "offscreen"] if unseen else ["msim"]
    )
    QApplication.setApplicationName("msim")
    QApplication.setDesktopFileName("msim")
    window = MainWindow(complete=False)
    window.songs.first_model = model
    if size or screenshot:
        window.resize(QSize(*(size or (1600, 1000))))
    if screenshot:
        return _take_screenshot(window, paths, screenshot)

    window.show()
    sys.excepthook = lambda _, error, __: window.show_error(describe_error(error))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow Ctrl+C.
    QApplication.styleHints().colorSchemeChanged.connect(lambda _: window.apply_appearance())
    window.closing.connect(QApplication.closeAllWindows, Qt.ConnectionType.QueuedConnection)
    start(window, paths, then=lambda: window.cases.offer_recovery())
    return app.exec()


def _take_screenshot(window: MainWindow, paths: Sequence[Path], target: Path) -> int:
    """Once nothing has been running for a few turns of the loop, everything has been drawn."""
    loop, timer, quiet = QEventLoop(), QTimer(interval=40), 0

    faults: list[str] = []
    sys.excepthook = lambda _, error, __: faults.append(describe_error(error))
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    window.show()

    def look() -> None:
        nonlocal quiet
        quiet = 0 if window.jobs.busy() else quiet + 1
        if quiet > 5:
            loop.quit()

    timer.timeout.connect(look)
    timer.start()
    start(window, paths, warm=False)
    loop.exec()
    window.jobs.shut_down()
    if window.case.analysis is None and window.banners.error.isVisible():
        faults.append(window.banners.error.text.text())
    if faults:
        raise MsimError(faults[0])
    picture = QBuffer()
    picture.open(QBuffer.OpenModeFlag.WriteOnly)
    window.grab().save(picture, "PNG")
    write_atomically(target, bytes(picture.data().data()))
    return 0
