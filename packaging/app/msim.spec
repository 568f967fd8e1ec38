# PyInstaller's recipe. build.py runs it, and adds the licences and the desktop files.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

import msim_gui
from msim_gui.case.file import SUFFIX
from msim_gui.files import RESOURCES
from msim_gui.library.starter import COLLECTIONS, corpus_folder
from msim_gui.sound.soundfont import font_path

package = Path(msim_gui.__file__).parent
icon = str(RESOURCES / "icon.png") if sys.platform != "linux" else None

# Commands and readers are imported by name, which PyInstaller cannot follow.
modules = {
    ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in package.rglob("*.py")
}
# numba keys its cache on a kernel's source path. An archived module's is relative, so it would be
# compiled again in every working folder.
kernels = [name for name, path in modules.items() if "from numba" in path.read_text("utf-8")]
# Of music21's corpus, only the starter collections that state no restriction are passed on.
site = corpus_folder().parents[1]
corpus = {path for each in COLLECTIONS if not each.restricted for path in each.files()}


def is_wanted(name):
    path = site / name
    if path.is_relative_to(corpus_folder()):
        return path in corpus or path.name == "license.txt"
    is_torch_tool = any(map(Path(name).is_relative_to, ("torch/bin", "torch/test")))
    return not is_torch_tool or "shm_manager" in name


analysis = Analysis(
    [str(Path(SPECPATH, "entry.py"))],
    pathex=[str(package.parent)],
    hiddenimports=list(modules),
    datas=[
        (str(RESOURCES), "msim_gui/resources"),
        (str(font_path()), "pretty_midi"),
        *collect_data_files("music21"),
        *collect_data_files("verovio"),
    ],
    # Without its code, pretty_midi is just the folder that holds the instrument sounds.
    excludes=["pretty_midi", "readline", "tkinter", "matplotlib", "pytest", "hypothesis", "mypy"],
    # python-docx reaches its templates through the folders of its own code.
    module_collection_mode={"docx": "pyz+py"} | dict.fromkeys(kernels, "py"),
)
archive = PYZ(analysis.pure)


def program(name, console):
    # argv_emulation turns a document opened from the Finder into an argument.
    options = {"console": console, "icon": icon, "argv_emulation": sys.platform == "darwin"}
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, **options)


programs = [program("msim", console=sys.platform != "darwin")]
if sys.platform == "win32":  # There, a program either has a console or has none.
    programs.append(program("msim-window", console=False))
folder = COLLECT(
    *programs,
    [entry for entry in analysis.binaries + analysis.datas if is_wanted(entry[0])],
    name="msim",
)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="msim.app",
        icon=icon,
        bundle_identifier="msim",
        version=msim_gui.__version__,
        info_plist={
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "msim case",
                    "CFBundleTypeExtensions": [SUFFIX.lstrip(".")],
                    "CFBundleTypeRole": "Editor",
                }
            ]
        },
    )
