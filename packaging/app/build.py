"""Builds the self-contained application for this system, and runs the main job with it."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import licences

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT, help="gets build/ and dist/")
    output = parser.parse_args().output.resolve()
    folders = ["--workpath", output / "build", "--distpath", output / "dist"]
    recipe = ["--noconfirm", "--log-level", "WARN", *folders, HERE / "msim.spec"]
    if status := subprocess.call([sys.executable, "-m", "PyInstaller", *recipe]):
        return status

    application = output / "dist" / "msim"
    libraries = [path.name for path in (application / "_internal").glob("lib*.so*")]
    licences.gather(application / "licences", libraries)
    shutil.copy(ROOT / "LICENSE", application)
    shutil.copy(ROOT / "resources" / "icon.svg", application / "msim.svg")
    for desktop_file in (HERE / sys.platform).glob("*"):
        shutil.copy(desktop_file, application)
    print(f"Built {application}")
    check = ROOT / "packaging" / "check_install.py"
    return subprocess.call([sys.executable, check, shutil.which("msim", path=application)])


if __name__ == "__main__":
    sys.exit(main())
