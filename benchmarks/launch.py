"""From the command to the window, and on to its first result, in a new process."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator

import numpy as np

from benchmarks.inputs import POP, Inputs
from benchmarks.measure import CPU_TIME, Row

_LAUNCH = """
import json, sys, time
from PySide6.QtCore import QTimer
from msim_gui.cli.main import main
from msim_gui.ui import app

def now():
    return time.process_time() if sys.argv[1] == "cpu" else time.time() - float(sys.argv[1])

def watched(window, *arguments, real=app.start, **choices):
    beats, shown = [], {}

    def beat():
        beats.append(now())
        if window.windowHandle().isExposed():
            shown.setdefault("window", now())
        if window.case.analysis and "result" not in shown:
            window.repaint()
            shown["result"] = now()
        if "result" in shown and not window.jobs.busy():
            shown["stall"] = max(b - a for a, b in zip(beats, beats[1:]))
            print(json.dumps(shown))
            window.close()

    QTimer(window, interval=2, timeout=beat).start()
    real(window, *arguments, **choices)

app.start = watched
main(sys.argv[2:])
"""


def measure(inputs: Inputs) -> Iterator[Row]:
    runs = []
    for _ in range(1 if inputs.quick else 3):
        began = "cpu" if os.environ.get(CPU_TIME) else str(time.time())
        command = [sys.executable, "-c", _LAUNCH, began, *inputs.pair(POP)]
        done = subprocess.run(command, capture_output=True, check=True, timeout=300)
        runs.append(json.loads(done.stdout.splitlines()[-1]))
    for key, feature, target in (
        ("window", "Launch to window", 1.0),
        ("result", "Launch to first result", 3.5),
        ("stall", "Longest stall while starting", 0.1),
    ):
        yield Row(feature, "window", POP, float(np.median([r[key] for r in runs])), target=target)
