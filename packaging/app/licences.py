"""Gathers the licences of everything that the application carries into one folder."""

import re
import shutil
import subprocess
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|notice|copyright|^l?gpl|^ofl")
HEADING = """\
msim is under the MIT licence (LICENSE). This application also carries the works below, each under
its own licence. Their texts are in the folders beside this file.

The instrument sounds are TimGM6mb.sf2, by Tim Brechbill, under the GNU GPL version 2.
Qt (PySide6), verovio and pygame-ce are under the GNU LGPL. They are separate, unmodified files
in this application, and you may replace them. Their makers publish their source code.
Qt's packages carry no licence text: that of the LGPL 3 is in the folder verovio.

"""


def dependencies(name: str, found: dict[str, metadata.Distribution]) -> None:
    for requirement in map(Requirement, metadata.requires(name) or []):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            distribution = metadata.distribution(requirement.name)
            if found.setdefault(distribution.name, distribution) is distribution:
                dependencies(requirement.name, found)


def terms_of(distribution: metadata.Distribution) -> str:
    about = distribution.metadata
    classes = [c.split(" :: ")[-1] for c in about.get_all("Classifier", []) if "License ::" in c]
    stated = about.get("License-Expression") or ", ".join(classes) or about.get("License")
    return (stated or "see its folder").splitlines()[0]


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def debian_licences(libraries: list[str], folder: Path) -> list[str]:
    """The system's libraries that PyInstaller took along, and the licences that they refer to."""
    patterns = [f"/*lib/*/{name}" for name in libraries]
    owners = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True).stdout
    packages = sorted({line.split(":")[0] for line in owners.splitlines()})
    notices = {name: Path("/usr/share/doc", name, "copyright") for name in packages}
    for name, notice in notices.items():
        if notice.is_file():
            copy(notice, folder / name / "copyright")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    return [f"{name} (system library)" for name, notice in notices.items() if notice.is_file()]


def gather(folder: Path, libraries: list[str]) -> None:
    found = {"pyinstaller": metadata.distribution("pyinstaller")}
    dependencies("msim", found)
    lines = ["Python: PSF licence"]
    python = Path(sysconfig.get_path("stdlib"))
    for text in (python / "LICENSE.txt", python.parent / "LICENSE.txt"):
        if text.is_file():
            copy(text, folder / "Python" / text.name)
    for name, distribution in sorted(found.items(), key=lambda item: item[0].lower()):
        lines.append(f"{name} {distribution.version}: {terms_of(distribution)}")
        for file in distribution.files or []:
            is_text = file.suffix not in (".py", ".pyc", ".h", ".so", ".pyd")
            if is_text and (LICENCE_FILE.search(file.name) or "licenses" in file.parts):
                copy(Path(file.locate()), folder.joinpath(name, *file.parts[1:]))
    if shutil.which("dpkg"):
        lines += debian_licences(libraries, folder)
    (folder / "README.txt").write_text(HEADING + "\n".join(lines) + "\n", "utf-8")
