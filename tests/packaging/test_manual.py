"""What docs/cli-and-api.md shows must keep working, as it is written."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from msim_gui.cli.main import COMMANDS, main
from msim_gui.files import RESOURCES

MANUAL = (Path(__file__).parents[2] / "docs" / "cli-and-api.md").read_text("utf-8")


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RESOURCES / "examples", tmp_path / "examples"))
    return Path.cwd()


def test_the_commands_run(folder, qapp):
    window, *commands = (shlex.split(line)[1:] for line in blocks("sh").splitlines())
    subprocess.run([sys.executable, "-m", "msim_gui", *window], check=True)
    assert [main(words) for words in commands] == [0] * len(commands)
    assert {"window.png", "chorus.wav", "report.pdf"} <= {path.name for path in folder.iterdir()}
    assert all(f"`msim {name}" in MANUAL for name in COMMANDS)


def test_the_python_runs(folder, capsys, qapp):
    exec(blocks("python"), {})
    printed = capsys.readouterr().out
    assert printed.startswith("True")
    assert "B is transposed down 3 semitones" in printed
    assert {"together.wav", "ode.msim", "report.pdf"} <= {path.name for path in folder.iterdir()}
