"""What is run in a benchmark's own process."""

import traceback
from importlib import import_module

from benchmarks.inputs import POP, Inputs
from benchmarks.measure import Row, run_command


def compile_kernels(inputs: Inputs) -> None:
    """numba compiles once for each installation, which is not what is being timed."""
    run_command("export", *inputs.pair("8 bars"), "-o", inputs.scratch / "warm-up")
    run_command(*inputs.pair(POP), "--screenshot", inputs.scratch / "warm-up.png")


def rows_of(part: str, inputs: Inputs) -> tuple[list[Row], bool]:
    """Its rows, and whether it finished: one failure need not cost the whole run."""
    rows = []
    try:
        for row in import_module(f"benchmarks.{part}").measure(inputs):
            rows.append(row)
    except Exception:
        traceback.print_exc()
        return rows, False
    return rows, True
