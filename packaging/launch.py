"""Sets msim up in .venv and runs it. This needs nothing but Python.

python packaging/launch.py              open the window on an example pair
python packaging/launch.py ARGUMENTS    run `msim ARGUMENTS`
python packaging/launch.py test         run the tests; further arguments go to pytest
python packaging/launch.py lint         run ruff, mypy and import-linter
python packaging/launch.py benchmark    run the benchmarks; see --help after it
python packaging/launch.py app          build the self-contained application, and check it
"""

from __future__ import annotations

import hashlib
import os
import shlex
import subprocess
import sys
from pathlib import Path

import system_libraries

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
OLDEST_PYTHON = (3, 11)

# Name -> the extra that it needs, and its commands.
TASKS = {
    "test": ("dev", ["python -m pytest"]),
    "lint": ("dev", ["ruff check", "ruff format --check", "mypy", "lint-imports"]),
    "benchmark": ("dev", ["python -m benchmarks"]),
    "app": ("app", ["python packaging/app/build.py"]),
}


def tool(environment: Path, name: str) -> Path:
    return environment / (f"Scripts/{name}.exe" if os.name == "nt" else f"bin/{name}")


def create_environment(environment: Path) -> None:
    if subprocess.call([sys.executable, "-m", "venv", "--clear", str(environment)]):
        sys.exit("Python could not create an environment. On Debian, install python3-venv.")


def install(extra: str | None) -> None:
    """Quick when nothing has changed. An install that was interrupted is finished."""
    # An environment works only where it was made, and with the Python that made it.
    home = f"{ROOT} {sys.version}".encode()
    made = ENVIRONMENT / f"made-{hashlib.sha256(home).hexdigest()[:16]}"
    if not made.exists() or not tool(ENVIRONMENT, "python").exists():
        print(f"Creating {ENVIRONMENT}", file=sys.stderr)
        create_environment(ENVIRONMENT)
        made.touch()
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extra or 'msim'}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing msim and its libraries. The first time takes minutes.", file=sys.stderr)
    pip = [str(tool(ENVIRONMENT, "python")), "-m", "pip", "install", "--editable"]
    if subprocess.call([*pip, f".[{extra}]" if extra else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed: see above. Run this command again to retry.")
    for done in (stamp, ENVIRONMENT / "installed-msim"):
        done.write_text(wanted)


def main(words: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("msim needs Python {}.{} or later.".format(*OLDEST_PYTHON))
    if words in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    system_libraries.provide()
    if not words or words[0] not in TASKS:
        install(None)
        return subprocess.call([str(tool(ENVIRONMENT, "msim")), *(words or ["--example"])])
    extra, commands = TASKS[words[0]]
    install(extra)
    statuses = [
        subprocess.call([str(tool(ENVIRONMENT, name)), *arguments, *words[1:]], cwd=ROOT)
        for name, *arguments in map(shlex.split, commands)
    ]
    return next(filter(None, statuses), 0)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
