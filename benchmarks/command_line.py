"""Every command, each in a new process: start-up and imports are part of the figure."""

from collections.abc import Iterator

from benchmarks.inputs import PAPERS_SET, Inputs
from benchmarks.measure import Row, run_command


def measure(inputs: Inputs) -> Iterator[Row]:
    out = inputs.scratch
    for size, (a, b) in inputs.pairs.items():
        commands = {
            "info": ["info", a],
            "features --all": ["features", a, "--all"],
            "compare": ["compare", a, b],
            "compare --model paper": ["compare", a, b, "--model", "paper"],
            "render --bars 1-8": ["render", a, "--bars", "1-8", "-o", out / "bars.wav"],
            "report": ["report", a, b, "-o", out / "report.pdf"],
        }
        # The API's table has the rest of these: the command adds only its start-up.
        if size in ("8 bars", "full band"):
            commands["render"] = ["render", a, "-o", out / "song.wav"]
            commands["export"] = ["export", a, b, "-o", out / "exhibits"]
            commands["--screenshot"] = [a, b, "--screenshot", out / "window.png"]
        for name, words in commands.items():
            yield run_command(*words).row(f"`msim {name}`", "command line", size)
    if inputs.quick:
        return
    training = inputs.papers_set
    for name, words in {
        "train": ["train", training, "-o", out / "trained.msimmodel"],
        "evaluate": ["evaluate", training],
        "evaluate --rank-features": ["evaluate", training, "--rank-features"],
    }.items():
        yield run_command(*words).row(f"`msim {name}`", "command line", PAPERS_SET)
