"""Notices numba's one-time compiling, which no job can report while it lasts."""

from collections.abc import Callable

NOTICE = "Compiling for this computer, this time only…"
_under_way: list[object] = []


def watch_compiling(began: Callable[[], object] = lambda: None) -> None:
    """Imports numba. `began` is called for the first kernel that is not in its cache."""
    from numba.core import event

    untold = [began]

    class Watcher(event.Listener):
        def on_start(self, started: event.Event) -> None:
            _under_way.append(started)
            while untold:
                untold.pop()()

        def on_end(self, _: event.Event) -> None:
            del _under_way[-1:]

    event.register("numba:compile", Watcher())


def is_compiling() -> bool:
    return bool(_under_way)
