"""Work that releases the interpreter's lock, on all cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from msim_gui.progress import Progress

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_THREADS = 8  # each holds a comparison in memory, and more would only wait for the lock


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_all_cores(
    job: Callable[[Task], Result], tasks: Sequence[Task], progress: Progress, step: str
) -> list[Result]:
    """The results in order. Progress is reported, and cancels, on the calling thread."""
    results: list[Result] = []
    threads = ThreadPoolExecutor(min(core_count(), _MOST_THREADS))
    try:
        outcomes = threads.map(job, tasks)
        for done in range(len(tasks)):
            progress(done / len(tasks), step)
            results.append(next(outcomes))
    finally:
        threads.shutdown(cancel_futures=True)
    return results
