"""Times msim through the window, the command line and the API, and prints Markdown tables."""

import argparse
import os
import platform
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.inputs import Inputs
from benchmarks.measure import CPU_TIME
from benchmarks.runner import compile_kernels, rows_of
from benchmarks.tables import markdown

PARTS = ("baseline", "api", "command_line", "launch", "window", "library")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the reference data's folder")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seed", type=int, default=0, help="draws the songs (default: 0)")
    parser.add_argument("--quick", action="store_true", help="only see that everything runs")
    parser.add_argument("--cpu", action="store_true", help="CPU time, where the machine is busy")
    arguments = parser.parse_args()
    if not (arguments.data / "pop909.tar.xz").is_file():
        parser.error(f"{arguments.data} does not hold pop909.tar.xz")
    if arguments.cpu:
        os.environ[CPU_TIME] = "1"
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed msim has its bytecode.
    os.environ["SDL_AUDIODRIVER"] = "dummy"

    began, rows, failed = time.monotonic(), [], []
    with tempfile.TemporaryDirectory(prefix="msim-benchmark-") as scratch:
        inputs = Inputs(arguments.data.resolve(), Path(scratch), arguments.quick)
        os.environ["MSIM_DATA"] = str(inputs.scratch / "data")
        inputs.prepare(arguments.seed)
        compile_kernels(inputs)
        for part in arguments.only:
            print(f"{time.monotonic() - began:4.0f} s  {part}", file=sys.stderr)
            os.environ["MSIM_DATA"] = str(inputs.scratch / f"data-{part}")
            # A new process each, so that none inherits another's memory or imports.
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                own, finished = process.submit(rows_of, part, inputs).result()
            rows += own
            failed += [] if finished else [part]

    print(
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, seed {arguments.seed}, "
        f"{'CPU' if arguments.cpu else 'wall-clock'} time. "
        f"The run took {time.monotonic() - began:.0f} s. Peak memory is in brackets.\n"
    )
    print(markdown(rows))
    if failed:
        print(f"\n**Did not finish: {', '.join(failed)}.**")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
