"""A case file's container: a ZIP archive whose manifest gives its version and every hash."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any, BinaryIO

from msim_gui import __version__
from msim_gui.errors import CaseError

FORMAT = "msim case"
VERSION = 1
MANIFEST = "manifest.json"

MAX_BYTES = 1500 * 2**20  # unpacked; the longest songs' maps take two thirds of it
MAX_JSON_BYTES = 16 * 2**20
_MAX_MEMBERS = 5000
# Past the allowance, a file must be large in proportion to what it unpacks to.
_ALLOWANCE, _MOST_EXPANSION = 64 * 2**20, 50


class Damage(ValueError):
    """A fault in a case file, in words that can be shown."""


def pack(members: Mapping[str, bytes]) -> bytes:
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": f"msim {__version__}",
        "sha256": {name: hashlib.sha256(data).hexdigest() for name, data in members.items()},
    }
    members = {MANIFEST: json.dumps(manifest, indent=1).encode(), **members}
    packed = _zipped(members, zipfile.ZIP_DEFLATED)
    if _swells(len(packed), sum(map(len, members.values()))):
        return _zipped(members, zipfile.ZIP_STORED)
    return packed


def unpack(stream: BinaryIO) -> dict[str, bytes]:
    """The members that the manifest lists. Raises CaseError, or Damage."""
    size = stream.seek(0, io.SEEK_END)
    try:
        with zipfile.ZipFile(stream) as archive:
            if MANIFEST not in archive.namelist():
                raise CaseError("is not an msim case")
            hashes = _hashes(json.loads(_read(archive, MANIFEST)))
            total = sum(archive.getinfo(name).file_size for name in hashes)
            if total > MAX_BYTES or len(hashes) > _MAX_MEMBERS:
                raise CaseError(f"is over the limit of 1,500 MB or {_MAX_MEMBERS:,} members")
            if _swells(size, total):
                raise Damage("it unpacks to far more than a case of its size can")
            members = {name: _read(archive, name) for name in hashes}
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError) as error:
        raise Damage("it is cut short, corrupted or not a case at all") from error
    for name, data in members.items():
        if hashlib.sha256(data).hexdigest() != hashes[name]:
            raise Damage(f"{name} does not match its SHA-256")
    return members


def _hashes(manifest: Any) -> dict[str, str]:
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise CaseError("is not an msim case")
    if manifest["version"] > VERSION:
        raise CaseError("was saved by a newer msim. Update msim to open it")
    return dict(manifest["sha256"])


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    member, encrypted = archive.getinfo(name), 1
    # Only for these two methods does zipfile unpack no more than it is asked for.
    bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if not bounded or member.flag_bits & encrypted:
        raise Damage(f"{name} is packed in an unknown way")
    if name.endswith(".json") and member.file_size > MAX_JSON_BYTES:
        raise CaseError(f"is over the limit of {MAX_JSON_BYTES // 2**20} MB of text")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _swells(packed: int, unpacked: int) -> bool:
    return unpacked > max(_ALLOWANCE, _MOST_EXPANSION * packed)


def _zipped(members: Mapping[str, bytes], method: int) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            member = zipfile.ZipInfo(name)  # undated: a disclosure copy tells no working hours
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, method, compresslevel=1)
    return stream.getvalue()
