"""Runs the main job with an installed msim, away from the checkout and its environment.

python packaging/check_install.py wheel      build the wheel, and install it in a new environment
python packaging/check_install.py git        install the last commit from a git+file URL
python packaging/check_install.py PROGRAM    check an msim that is already installed or built
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import wave
import zipfile
from array import array
from pathlib import Path

from launch import ROOT, create_environment, tool

A, B = "Ode to Joy.mid", "Lantern Parade.mid"
SCALE = "X:1\nT:Scale\nM:4/4\nL:1/4\nK:C\nCDEF|GABc|cBAG|FEDC|\n"
KERN = "**kern\n*M4/4\n=1\n4c\n4d\n4e\n4f\n=2\n1g\n*-\n"


def install(source: str, scratch: Path) -> Path:
    environment = scratch / "environment"
    create_environment(environment)
    pip = [tool(environment, "python"), "-m", "pip", "--quiet"]
    wanted = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", scratch, ROOT], check=True)
        wanted = str(next(scratch.glob("msim-*.whl")))
    subprocess.run([*pip, "install", "--no-compile", wanted], check=True, cwd=scratch)
    return tool(environment, "msim")


def expect(condition: object, what: str) -> None:
    if not condition:
        sys.exit(f"FAILED  {what}")
    print(f"ok      {what}", flush=True)


def check(program: Path, scratch: Path) -> None:
    home, work = scratch / "home", scratch / "work"
    home.mkdir()
    shutil.copytree(ROOT / "resources" / "examples", work)
    (work / "scale.abc").write_text(SCALE)
    (work / "scale.krn").write_text(KERN)
    # No display, no PATH, and nothing of Python's.
    kept = ("SYSTEMROOT", "TEMP", "TMP", "LANG")
    environment = {name: os.environ[name] for name in kept if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "MSIM_DATA"), str(home))

    def msim(*words: str, folder: Path = work, **variables: str) -> str:
        done = subprocess.run(
            [program, *words], cwd=folder, env=environment | variables, capture_output=True
        )
        if done.returncode:
            sys.exit(f"FAILED  msim {' '.join(words)}\n{done.stderr.decode(errors='replace')}")
        return done.stdout.decode(errors="replace")

    result = json.loads(msim("compare", A, B, "--json"))
    expect(result["similar"] and result["matches"], "compare finds the borrowed chorus")
    paper = json.loads(msim("compare", A, B, "--model", "paper", "--json"))
    expect(0 < paper["score"] <= 1, "the paper's model runs")

    msim("render", B, "--bars", "17-24", "-o", "chorus.wav")
    with wave.open(str(work / "chorus.wav")) as sound:
        expect(max(array("h", sound.readframes(10**6))) > 8000, "render makes sound")
    again = ("render", str(work / A), "--bars", "5", "-o", "again.wav")
    log = msim(*again, folder=home, NUMBA_DEBUG_CACHE="1")
    expect("data loaded" in log and "data saved" not in log, "compiled code is kept and reused")

    msim("--example", "--screenshot", "window.png")
    expect((work / "window.png").stat().st_size > 50_000, "the window draws an example")
    msim("report", A, B, "-o", "report.pdf")
    expect((work / "report.pdf").read_bytes().startswith(b"%PDF"), "the report as PDF")
    msim("report", A, B, "-o", "report.docx")
    with zipfile.ZipFile(work / "report.docx") as document:
        expect(any("media/" in name for name in document.namelist()), "the report as DOCX")
    msim("export", A, B, "-o", "exhibits")
    for notation in (next(work.glob("exhibits/**/*.musicxml")), "scale.abc", "scale.krn"):
        expect(json.loads(msim("info", str(notation), "--json")), f"reads {Path(notation).suffix}")

    msim("library", "add", *sorted(path.name for path in work.glob("*.mid")))
    found = json.loads(msim("search", B, "--bars", "17-24", "--json"))["results"]
    expect(any(each["path"].endswith(A) for each in found[:2]), "the library finds the source")

    write_groups(work / "groups")
    msim("train", "groups", "--feature", "pitch classes", "--name", "Mine")
    expect(json.loads(msim("compare", A, B, "--model", "Mine", "--json")), "torch trains a model")


def write_groups(folder: Path) -> None:
    """Seven tunes of eight bars, each with three endings."""
    folder.mkdir()
    for group in range(7):
        draw = random.Random(group)
        bars = ["".join(draw.choices("CDEFGABc", k=4)) for _ in range(10)]
        for version in range(3):
            tune = "|".join([*bars[:7], bars[7 + version]])
            (folder / f"tune{group}_{version}.abc").write_text(f"X:1\nM:4/4\nL:1/4\nK:C\n{tune}|\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        target, scratch = sys.argv[1], Path(temporary)
        fresh = target in ("wheel", "git")
        check(install(target, scratch) if fresh else Path(target).resolve(), scratch)
