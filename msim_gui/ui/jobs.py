"""Background jobs. Each has a channel, and a new job cancels the last one on its channel.

Work runs on a thread of its own and must not touch widgets or the Case. Its callbacks run on the
UI thread, and never once the job is cancelled, so a stale result cannot arrive.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from msim_gui.errors import Cancelled, MsimError
from msim_gui.progress import Progress

Result = TypeVar("Result")

_REPORT_EVERY = 0.05  # seconds
_TURN = 0.015  # seconds
_LONGEST_WAIT = 0.1  # seconds
_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    channel: str
    title: str  # shown with progress and a Cancel button; a job without one runs unseen
    work: Callable[[Progress], Any]
    done: Callable[[Any], None] | None
    failed: Callable[[str], None] | None
    share: float = 0.0
    step: str = ""
    cancelled: threading.Event = field(default_factory=threading.Event)


def describe_error(error: BaseException) -> str:
    if isinstance(error, MsimError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    _log.error("Unexpected failure", exc_info=error)
    return f"Something went wrong inside msim ({type(error).__name__}: {error})."


class Jobs(QObject):
    changed = Signal()  # a job started, moved on or ended
    failed = Signal(str)  # the message of a job that has no `failed` of its own
    ended = Signal(str)  # the channel of a job that finished, failed or was cancelled outright
    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._wanted: dict[str, Job] = {}
        self._shut = False
        self.gives_way: Callable[[], bool] = lambda: False  # while true, new jobs wait a little
        self._threads: dict[str, threading.Thread] = {}
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        channel: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None] | None = None,
        *,
        failed: Callable[[str], None] | None = None,
        title: str = "",
    ) -> None:
        """Jobs of one channel never overlap: this one starts when the last has stopped."""
        if self._shut:
            return
        if last := self._wanted.get(channel):
            last.cancelled.set()
        self._wanted[channel] = Job(channel, title, work, done, failed)
        if channel not in self._threads:
            self._start(self._wanted[channel])
        self.changed.emit()

    def run_in_turns(self, channel: str, steps: Iterator[object]) -> None:
        """Long work on widgets, which only the UI thread may do: events get a turn in between."""
        deadline = time.monotonic() + _TURN
        self.cancel(channel)
        for _ in steps:
            if time.monotonic() > deadline:
                self.run(channel, lambda _: None, lambda _: self.run_in_turns(channel, steps))
                return

    def cancel(self, channel: str) -> None:
        if job := self._wanted.pop(channel, None):
            job.cancelled.set()
            self.ended.emit(channel)
            self.changed.emit()

    def busy(self, channel: str | None = None) -> bool:
        return channel in self._wanted if channel else bool(self._wanted)

    def shown(self) -> list[Job]:
        return [job for job in self._wanted.values() if job.title]

    def post(self, call: Callable[[], None]) -> None:
        """From any thread: run `call` on the UI thread, for results that come bit by bit."""
        self._posted.emit(call)

    def shut_down(self) -> None:
        """Cancel everything, and wait: a job may be in the middle of writing a file."""
        self._shut = True
        for channel in list(self._wanted):
            self.cancel(channel)
        for thread in self._threads.values():
            thread.join()

    def _call(self, call: Callable[[], None]) -> None:
        call()

    def _start(self, job: Job) -> None:
        thread = threading.Thread(target=self._work, args=(job,), name=f"msim {job.channel}")
        self._threads[job.channel] = thread
        thread.start()

    def _work(self, job: Job) -> None:
        reported = 0.0

        def progress(share: float, step: str) -> None:
            nonlocal reported
            if job.cancelled.is_set():
                raise Cancelled
            new_step = step != job.step
            job.share, job.step = share, step
            if job.title and (new_step or time.monotonic() - reported > _REPORT_EVERY):
                reported = time.monotonic()
                self.post(self.changed.emit)

        deadline = time.monotonic() + _LONGEST_WAIT
        while self.gives_way() and time.monotonic() < deadline:
            time.sleep(0.002)
        result, message = None, None
        try:
            result = job.work(progress)
        except Cancelled:
            job.cancelled.set()
        except BaseException as error:  # A native library's panic is no Exception.
            message = describe_error(error)
        self.post(lambda: self._finish(job, result, message))

    def _finish(self, job: Job, result: object, message: str | None) -> None:
        del self._threads[job.channel]
        wanted = self._wanted.get(job.channel)
        if wanted is not job:
            if wanted:
                self._start(wanted)
            return
        del self._wanted[job.channel]
        self.ended.emit(job.channel)
        if message is not None:
            (job.failed or self.failed.emit)(message)
        elif job.done and not job.cancelled.is_set():
            job.done(result)
        self.changed.emit()
