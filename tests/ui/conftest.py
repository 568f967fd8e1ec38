import pytest

from msim_gui.case.state import Content
from msim_gui.song.examples import examples
from msim_gui.ui.main_window import MainWindow
from tests.ui.driving import settle, wait_until


@pytest.fixture
def new_window(qtbot):
    windows = []

    def make():
        window = MainWindow()
        windows.append(window)
        window.resize(1366, 700)
        window.show()
        window.activateWindow()
        wait_until(window.isActiveWindow)
        return window

    yield make
    for window in windows:
        window.songs.aside = None
        window.case.open(Content())
        window.close()
        window.deleteLater()
    wait_until(lambda: True)


@pytest.fixture
def window(new_window):
    return new_window()


@pytest.fixture
def opened(window):
    """The window on the example with a borrowed passage."""
    window.opening.open_example(examples()[0])
    settle(window)
    assert window.case.analysis, window.banners.error.text.text()
    return window
