"""Timing, peak memory, and the rows that every benchmark yields."""

import contextlib
import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

CPU_TIME = "MSIM_BENCHMARK_CPU_TIME"  # set by --cpu, for a machine that is doing other work
clock = time.process_time if os.environ.get(CPU_TIME) else time.perf_counter
_PATIENCE = 1.5  # seconds; slower work is not repeated

# A small go-between, because a process inherits the peak memory of the one that started it.
_STOPWATCH = """
import json, os, subprocess, sys, time
began = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
if hasattr(os, "wait4"):
    _, status, used = os.wait4(child.pid, 0)
    unit = 2**20 if sys.platform == "darwin" else 2**10
    cpu, peak = used.ru_utime + used.ru_stime, used.ru_maxrss / unit
else:
    status, cpu, peak = child.wait(), None, None
print(json.dumps([status, time.perf_counter() - began, cpu, peak]))
"""


@dataclass(frozen=True)
class Row:
    feature: str
    interface: str  # "window", "command line" or "API"
    size: str  # the input's name
    value: float
    unit: str = "s"
    target: float | None = None
    at_least: bool = False  # the target is a floor, not a ceiling
    peak_mb: float | None = None
    note: str = ""

    @property
    def met(self) -> bool:
        if self.target is None:
            return True
        return self.value >= self.target if self.at_least else self.value <= self.target


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float | None  # of the whole process, libraries included

    def row(self, feature: str, interface: str, size: str, target: float | None = None) -> Row:
        return Row(feature, interface, size, self.seconds, target=target, peak_mb=self.peak_mb)


def timed(work: Callable[[], object], repeats: int = 3) -> Timing:
    """The median of up to `repeats` runs."""
    reset_peak()
    times: list[float] = []
    while len(times) < repeats and sum(times) < _PATIENCE:
        began = clock()
        work()
        times.append(clock() - began)
    return Timing(statistics.median(times), peak_mb())


def reset_peak() -> None:
    with contextlib.suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")


def peak_mb() -> float | None:
    """Linux only."""
    with contextlib.suppress(OSError):
        return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
    return None


def run_command(*words: str | Path) -> Timing:
    """`msim WORDS` in a new process, from its start to its exit."""
    command = [sys.executable, "-m", "msim_gui", *map(str, words)]
    done = subprocess.run([sys.executable, "-c", _STOPWATCH, *command], capture_output=True)
    status, seconds, cpu, peak = json.loads(done.stdout)
    if status:
        raise RuntimeError(f"{' '.join(command[3:])} failed:\n{done.stderr.decode()}")
    return Timing(cpu if cpu and os.environ.get(CPU_TIME) else seconds, peak)
