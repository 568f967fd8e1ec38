"""Opening and saving cases. This module imports quickly; the format is in `case.layout`."""

import io
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from msim_gui.case.audit import note_as_stored
from msim_gui.case.state import Content
from msim_gui.errors import CaseError, ModelError, MsimError
from msim_gui.files import write_atomically

SUFFIX = ".msim"
MAX_FINDINGS = 1000


def is_case(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def load_case(path: str | Path) -> Content:
    """The case as it was saved. Nothing is read again or recomputed."""
    file = Path(path)
    try:
        if file.exists() and not file.is_file():
            raise CaseError(f"{file.name} is not a file.")
        with file.open("rb") as stream:
            content = _read(stream, file.name)
    except OSError as error:
        raise CaseError(f"{path}: {error.strerror}") from error
    assert content.analysis is not None
    note_as_stored(content.analysis)
    return content


def save_case(content: Content, path: str | Path) -> None:
    """Replace nothing but a sound case of this version or an earlier one, and that atomically."""
    file = Path(path)
    if file.exists() and file.stat().st_size:
        try:
            load_case(file)
        except CaseError as error:
            raise CaseError(f"{error} It was left as it is: save under another name.") from error
    write_atomically(file, case_bytes(content))


def case_bytes(content: Content) -> bytes:
    from msim_gui.case import archive, layout

    data = archive.pack(layout.members_of(content))
    _read(io.BytesIO(data), "The case was not saved, because it")  # never write what cannot open
    return data


def for_disclosure(content: Content) -> Content:
    """The case without its private notes and its rejected findings."""
    return without_private(content, notes=False, rejected=False)


def without_private(content: Content, *, notes: bool, rejected: bool) -> Content:
    """`notes` and `rejected` say what to keep all the same."""
    kept = (finding for finding in content.findings if finding.accepted or rejected)
    return replace(content, findings=tuple(f if notes else replace(f, notes="") for f in kept))


def _read(stream: BinaryIO, name: str) -> Content:
    from safetensors import SafetensorError

    from msim_gui.case import archive, layout
    from msim_gui.case.codec import UnknownField

    try:
        return layout.content_of(archive.unpack(stream))
    except CaseError as error:
        raise CaseError(f"{name} {error}.") from error
    except ModelError as error:
        raise CaseError(f"{name} needs a model that cannot be used. {error}") from error
    except UnknownField as error:
        raise CaseError(f"{name} holds data that only a newer msim knows. Update msim.") from error
    except (
        MsimError,
        ValueError,
        TypeError,
        LookupError,
        OverflowError,
        RecursionError,
        SafetensorError,
    ) as error:
        cause = error if isinstance(error, archive.Damage) else "its contents do not fit together"
        raise CaseError(f"{name} is damaged: {cause}.") from error
