"""Where a newly trained model goes."""

import re
from pathlib import Path

from msim_gui.engine.model import SHIPPED, SUFFIX, models_folder
from msim_gui.errors import ModelError
from msim_gui.files import write_atomically

_NAME = re.compile(r"\w([\w .,()+'-]{0,58}[\w)])?")
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def installed_path(name: str) -> Path:
    """The free place for a model of this name, among those that the window offers."""
    if not _NAME.fullmatch(name) or _WINDOWS_DEVICES.fullmatch(name):
        raise ModelError("Name the model with up to 60 letters, digits, spaces and hyphens.")
    taken = [*SHIPPED, *(path.stem for path in models_folder().glob(f"*{SUFFIX}"))]
    if name.casefold() in map(str.casefold, taken):
        raise ModelError(f"There is already a model called “{name}”. Choose another name.")
    return models_folder() / f"{name}{SUFFIX}"


def install_model(data: bytes, name: str) -> Path:
    path = installed_path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, data)
    return path
