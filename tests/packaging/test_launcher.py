import importlib
import shutil
import subprocess
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"


@pytest.fixture
def libraries(monkeypatch):
    """A Debian system that lacks one library."""
    monkeypatch.syspath_prepend(PACKAGING)
    module = importlib.import_module("system_libraries")
    monkeypatch.setattr(module, "LIBRARIES", {"libc.so.6": "libc6", "libabsent.so.9": "libabsent9"})
    monkeypatch.setattr(module.sys, "platform", "linux")
    monkeypatch.setattr(shutil, "which", lambda name: name == "apt-get")
    return module


@pytest.fixture
def commands(monkeypatch):
    calls = []
    monkeypatch.setattr(subprocess, "call", lambda words, **options: calls.append(words) or 0)
    return calls


def test_a_user_is_given_the_exact_command(libraries, commands, monkeypatch):
    monkeypatch.setattr(libraries.os, "geteuid", lambda: 1000, raising=False)
    with pytest.raises(
        SystemExit, match="sudo apt-get install -y --no-install-recommends libabsent9"
    ):
        libraries.provide()
    assert not commands


def test_root_installs_only_what_is_missing(libraries, commands, monkeypatch):
    monkeypatch.setattr(libraries.os, "geteuid", lambda: 0, raising=False)
    libraries.provide()
    assert "libabsent9" in commands[-1]
    assert "libc6" not in commands[-1]


def test_it_installs_once_and_again_after_a_change(libraries, commands, monkeypatch, tmp_path):
    launch = importlib.import_module("launch")
    monkeypatch.setattr(libraries, "provide", lambda: None)
    monkeypatch.setattr(launch, "ROOT", tmp_path)
    monkeypatch.setattr(launch, "ENVIRONMENT", tmp_path / ".venv")
    python = launch.tool(launch.ENVIRONMENT, "python")
    python.parent.mkdir(parents=True)
    python.touch()

    def steps(*words):
        commands.clear()
        assert launch.main(list(words)) == 0
        return [" ".join(command[1:3]) for command in commands]

    (tmp_path / "pyproject.toml").write_text("first")
    assert steps() == ["-m venv", "-m pip", "--example"]
    assert steps("info", "a.mid") == ["info a.mid"]
    assert steps("test") == ["-m pip", "-m pytest"]
    (tmp_path / "pyproject.toml").write_text("second")
    assert steps() == ["-m pip", "--example"]
