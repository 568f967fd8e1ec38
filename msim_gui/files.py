"""Where the product's files live, and how it writes them."""

import errno
import os
import secrets
import stat
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).parent
# The wheel holds the resources inside the package; a checkout holds them beside it.
RESOURCES = next(p for p in (_PACKAGE / "resources", _PACKAGE.parent / "resources") if p.is_dir())


def data_folder() -> Path:
    """The user's own folder for the library, models, settings and recovery files."""
    return Path(os.environ.get("MSIM_DATA") or user_data_path("msim", appauthor=False))


def write_atomically(path: str | Path, data: bytes) -> None:
    """Replace `path` with `data`, or leave it as it was."""
    target = Path(path).resolve()
    draft = target.with_name(f".msim-{secrets.token_hex(6)}.part")
    try:
        # Replacing needs only the folder's leave, and would override a lock put on the file.
        if target.exists() and not target.stat().st_mode & stat.S_IWUSR:
            raise OSError(errno.EACCES, "The file is read-only")
        with draft.open("xb") as stream:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
