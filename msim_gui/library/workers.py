"""Worker processes that read files on all cores.

They run `msim library worker` and not multiprocessing, which would import the user's script again
and so need a main guard in it. A file that crashes its worker fails alone. Only this program's own
two ends of a pipe exchange pickles; nothing from a file is unpickled.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from msim_gui.errors import LibraryError
from msim_gui.library.reading import Reading, read_file

_READY = "ready"


class Readers:
    """Up to `count` workers, each started when first needed. With none, this process reads."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._threads = ThreadPoolExecutor(max(count, 1))
        self._own = threading.local()
        self._lock = threading.Lock()
        self._started: list[subprocess.Popen[bytes]] = []
        self._closed = False

    def submit(self, name: str, data: bytes) -> Future[Reading]:
        return self._threads.submit(self._ask if self._count else read_file, name, data)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in self._started:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._started:
            with suppress(OSError), process:  # closes its pipes and waits
                pass

    def _ask(self, name: str, data: bytes) -> Reading:
        process = self._own.process = getattr(self._own, "process", None) or self._start()
        try:
            pickle.dump((name, data), process.stdin)  # type: ignore[arg-type]
            process.stdin.flush()  # type: ignore[union-attr]
            return pickle.load(process.stdout)  # type: ignore[arg-type]
        except (OSError, EOFError, pickle.UnpicklingError):
            self._own.process = None
            return Reading((), "The reader stopped while reading this file.", lasting=False)

    def _start(self) -> subprocess.Popen[bytes]:
        frozen = getattr(sys, "frozen", False)
        program = [sys.executable] if frozen else [sys.executable, "-P", "-m", "msim_gui"]
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }
        with self._lock:
            if self._closed:
                raise LibraryError("The readers were stopped.")
            process = subprocess.Popen(
                [*program, "library", "worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=environment,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            self._started.append(process)
        with suppress(EOFError, pickle.UnpicklingError):
            if pickle.load(process.stdout) == _READY:  # type: ignore[arg-type]
                return process
        raise LibraryError("The process that reads files did not start. Reinstall msim.")


def serve() -> None:
    """A worker's life: read files for the parent until it goes away."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # a library's prints must not reach the pipe
    reply: Reading | str = _READY
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(reply, replies)
            replies.flush()
            reply = read_file(*pickle.load(requests))
