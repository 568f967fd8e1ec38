"""Real input for a real window. Mouse events enter at the top, as a user's do."""

import time

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def wait_until(condition, seconds=240):
    """Long enough for the kernels to compile on a slow machine."""
    deadline = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if condition():
            return
        assert time.monotonic() < deadline, "The window never got there."
        time.sleep(0.002)


def settle(window):
    for _ in range(2):  # A job's result may resize a view, which then starts another.
        wait_until(lambda: not window.jobs.busy())


def _entry(widget, point):
    top = widget.window()
    point = widget.rect().center() if point is None else QPointF(point).toPoint()
    return top.windowHandle(), widget.mapTo(top, point)


def click(widget, point=None):
    handle, at = _entry(widget, point)
    QTest.mouseClick(handle, LEFT, PLAIN, at)


def move(widget, point=None):
    QTest.mouseMove(*_entry(widget, point))


def press(widget, point, modifiers=PLAIN):
    handle, at = _entry(widget, point)
    QTest.mousePress(handle, LEFT, modifiers, at)


def release(widget, point, modifiers=PLAIN):
    handle, at = _entry(widget, point)
    QTest.mouseRelease(handle, LEFT, modifiers, at)


def drag(widget, start, end, modifiers=PLAIN):
    press(widget, start, modifiers)
    move(widget, end)
    release(widget, end, modifiers)


def scroll(widget, point, notches):
    handle, at = _entry(widget, point)
    turn, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
    place = QPointF(at), QPointF(handle.mapToGlobal(at))
    event = QWheelEvent(*place, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, phase, False)
    QApplication.sendEvent(handle, event)


def key(window, name, modifiers=PLAIN):
    QTest.keyClick(window.windowHandle(), getattr(Qt.Key, f"Key_{name}"), modifiers)


def drop(widget, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    at, copy = QPointF(widget.rect().center()), Qt.DropAction.CopyAction
    QApplication.sendEvent(widget, QDragEnterEvent(at, copy, data, LEFT, PLAIN))
    QApplication.sendEvent(widget, QDropEvent(at, copy, data, LEFT, PLAIN))


def cell(pane, bar_a, bar_b):
    """The middle of a pair of bars on a pane's canvas."""
    return pane.canvas.frame.point(bar_a + 0.5, bar_b + 0.5)


def click_cell(pane, bar_a, bar_b):
    click(pane.canvas, cell(pane, bar_a, bar_b))


def drag_cells(pane, start, end, modifiers=PLAIN):
    drag(pane.canvas, cell(pane, *start), cell(pane, *end), modifiers)


def colour_at(pane, bar_a, bar_b):
    return pane.canvas.grab().toImage().pixelColor(cell(pane, bar_a, bar_b).toPoint())
