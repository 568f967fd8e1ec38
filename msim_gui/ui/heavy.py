"""Loads the large libraries from a job, in ways that leave the UI thread running."""

import ctypes
import gc
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from msim_gui.compiling import watch_compiling
from msim_gui.progress import Progress

_loading = threading.Lock()
_loaded: set[str] = set()
_BINARIES = {"torch": "lib/libtorch_python.so", "verovio": "_verovio*.so"}


@contextmanager
def collector_paused() -> Iterator[None]:
    """A full collection stops every thread, for as long as there are objects to look at."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def load_library(name: str, progress: Progress) -> None:
    if name in _loaded:
        return
    progress(0, "Loading the engine")
    with _loading, collector_paused():
        if name not in sys.modules:
            _open_binaries(name)
            import_module(name)
            gc.freeze()  # What it made stays for good, so later collections can pass it by.
        if name == "numba" and name not in _loaded:
            watch_compiling()
        _loaded.add(name)


def load_engine(progress: Progress) -> None:
    for name in ("numba", "verovio"):
        load_library(name, progress)


def _open_binaries(package: str) -> None:
    """An import holds the GIL while a large binary starts up. A foreign call does not."""
    spec = find_spec(package)
    if sys.platform == "linux" and package in _BINARIES and spec and spec.origin:
        for path in Path(spec.origin).parent.glob(_BINARIES[package]):
            ctypes.CDLL(None).dlopen(os.fsencode(path), os.RTLD_LAZY)
