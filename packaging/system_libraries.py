"""What Qt needs from a Linux system: installed when we are root, and otherwise named."""

from __future__ import annotations

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# Each library, and the Debian package that holds it.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11.so.6": "libx11-6",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
FONT = "a font"


def missing() -> list[str]:
    absent = []
    for library in LIBRARIES:
        try:
            ctypes.CDLL(library)
        except OSError:
            absent.append(library)
    return absent if any(Path("/usr/share/fonts").rglob("*.[ot]tf")) else [*absent, FONT]


def commands_for(absent: list[str]) -> list[list[str]]:
    """Empty where the package manager is not one that is known here."""
    if shutil.which("apt-get"):
        packages = [LIBRARIES.get(name, "fonts-dejavu-core") for name in absent]
        install = ["apt-get", "install", "-y", "--no-install-recommends", *packages]
        return [["apt-get", "update"], install]
    if shutil.which("dnf"):
        wants = ["dejavu-sans-fonts" if name == FONT else f"{name}()(64bit)" for name in absent]
        return [["dnf", "install", "-y", *wants]]
    return []


def provide() -> None:
    absent = missing() if sys.platform == "linux" else []
    if not absent:
        return
    commands = commands_for(absent)
    if not commands:
        # Such a system may keep them elsewhere, so Qt is left to have the last word.
        print(f"If msim does not start, install: {', '.join(absent)}", file=sys.stderr)
        return
    if os.geteuid() != 0:
        line = " && ".join(shlex.join(["sudo", *command]) for command in commands)
        sys.exit(f"Qt needs some system libraries. Run this, then try again:\n\n  {line}\n")
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    # One unreachable source fails the update, and need not stop the install.
    statuses = [subprocess.call(each, env=environment, stdout=sys.stderr) for each in commands]
    if statuses[-1]:
        sys.exit(f"Qt's system libraries could not be installed: {shlex.join(commands[-1])}")
