"""Which format a file is in, told by its content, and the reader for it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import PurePath
from types import ModuleType

from msim_gui.errors import SongError
from msim_gui.song import limits
from msim_gui.song.reading import Reading
from msim_gui.song.text import decode_text, one_line

SUFFIXES = (".mid", ".midi", ".kar", ".rmi", ".musicxml", ".xml", ".mxl", ".krn", ".abc", ".mei")

_FORMATS = "msim reads MIDI, MusicXML, Humdrum kern, ABC and MEI"
_AUDIO = (
    "this is an audio or video recording, and msim compares notes: transcribe it, "
    "and export the transcription as MIDI or MusicXML"
)
_PICTURE = (
    "this is {}, which holds no notes that msim can read: export MusicXML from the program "
    "that made it, or scan it with a music-recognition program and export MusicXML"
)
_PROJECT = "this is a {0} file: open it in {0} and export it as MusicXML or MIDI"
# What people try to open: its suffixes, how its bytes start, and what to do instead.
_OTHERS = (
    (".mscz .mscx", rb".{0,400}?(<museScore|\.mscx)", _PROJECT.format("MuseScore")),
    (".sib", rb"\x0fSIBELIUS", _PROJECT.format("Sibelius")),
    (".mus .musx", rb"ENIGMA |Finale|PK.{0,200}?vnd\.makemusic", _PROJECT.format("Finale")),
    (".dorico", rb"(?!)", _PROJECT.format("Dorico")),
    (".gp .gp3 .gp4 .gp5 .gpx", rb".FICHIER GUITAR|BCFZ", _PROJECT.format("Guitar Pro")),
    (".pdf", rb"%PDF", _PICTURE.format("a PDF")),
    (".png .jpg .jpeg .tif .tiff", rb"\x89PNG|\xff\xd8\xff", _PICTURE.format("a picture")),
    (
        ".mp3 .wav .flac .ogg .m4a .aac .aif .aiff .wma .opus .mp4",
        rb"ID3|fLaC|OggS|RIFF....WAVE|FORM....AIF|....ftyp|\xff[\xfb\xfa\xf3\xf2]",
        _AUDIO,
    ),
)
_TEXT_FORMATS = (
    ("musicxml", r"<(\w+:)?score-(part|time)wise[\s>]"),
    ("mei", r"<(\w+:)?mei(Corpus)?[\s>]"),
    ("kern", r"(?m)^(\*\*\S+\t+)*\*\*kern\b"),
    ("abc", r"(?m)^[ \t]*(X:[ \t]*\d|K:[ \t]*([A-Ga-g]|none|H[Pp]|$))"),
)
_HEAD = 2**18  # bytes that may come before a text format shows itself


def read_file(data: bytes, name: str, tune: int | None) -> Reading:
    with _reader(data, name) as (format_name, module):
        return getattr(module, f"read_{format_name}")(data, tune)


def tune_titles(data: bytes, name: str) -> tuple[str, ...]:
    """The tunes of a file that can hold several, without reading their music."""
    with _reader(data, name) as (_, module):
        return module.tune_titles(data) if hasattr(module, "tune_titles") else ()


@contextmanager
def _reader(data: bytes, name: str) -> Iterator[tuple[str, ModuleType]]:
    """Readers are imported on first use: they bring numba or music21 with them."""
    limits.BYTES.check(len(data))
    format_name = _identify(data, PurePath(name).suffix.lower())
    module = import_module(f"msim_gui.song.read_{format_name}")
    try:
        yield format_name, module
    except (SongError, MemoryError):
        raise
    except Exception as error:  # zipfile, zlib and music21 share no base class for bad input
        cause = one_line(str(error))[:200]
        raise SongError(f"the file is damaged, or breaks its format's rules ({cause})") from error


def _identify(data: bytes, suffix: str) -> str:
    if not data:
        raise SongError("the file is empty")
    if data.startswith(b"MThd") or b"MThd\0\0\0\6" in data[:4096]:
        return "midi"
    for _, signature, advice in _OTHERS:
        if re.match(signature, data[:1024], re.DOTALL):
            raise SongError(advice)
    if data.startswith(b"PK\3\4") and not any(suffix in o[0].split() for o in _OTHERS):
        return "musicxml"
    head = decode_text(data[:_HEAD]).replace("\r", "\n")
    for format_name, pattern in _TEXT_FORMATS:
        if re.search(pattern, head):
            return format_name
    for suffixes, _, advice in _OTHERS:
        if suffix in suffixes.split():
            raise SongError(advice)
    if re.search(r"(?i)<(!doctype html|html)", head):
        raise SongError(f"this is a web page, not a music file (a failed download?). {_FORMATS}")
    if suffix == ".abc" and "|" in head:
        return "abc"
    raise SongError(f"this is not a music file. {_FORMATS}")
