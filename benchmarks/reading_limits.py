"""How soon `msim info` refuses a file that is past a limit, with 2 GB of address space. Unix."""

import io
import struct
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

_CAP = 2 * 2**30
_NEARLY = 49 * 2**20  # bytes: the most work that the limit on size lets through
_XML_NOTE = "<note><pitch><step>C</step><octave>4</octave></pitch><duration>1</duration></note>"
_MEI_NOTE = '<note pname="c" oct="4" dur="4"/>'
# A small go-between, because a process inherits the peak memory of the one that started it.
_CAPPED = f"""
import os, resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_AS, ({_CAP}, {_CAP}))
used = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)[2]
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def _filled(unit: str) -> str:
    return unit * (_NEARLY // len(unit))


def _midi(track: bytes) -> bytes:
    return struct.pack(">4sIHHH4sI", b"MThd", 6, 0, 1, 96, b"MTrk", len(track)) + track


def _musicxml(bars: str) -> str:
    return f'<score-partwise><part id="P">{bars}</part></score-partwise>'


def _mei(layer: str, bars: int = 1) -> str:
    bar = f"<measure><staff><layer>{layer}</layer></staff></measure>"
    return f"<mei><music><mdiv><score>{bar * bars}</score></mdiv></music></mei>"


def _zipped(text: str) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("score.xml", text)
    return packed.getvalue()


def oversized() -> Iterator[tuple[str, str | bytes]]:
    long_bar = f"<measure>{_XML_NOTE * 100}</measure>"
    again = '<barline><repeat direction="backward" times="999999999"/></barline>'
    yield "51 MB.mid", _midi(bytes(51 * 2**20))
    yield "200 MB unzipped.mxl", _zipped(_musicxml(" " * 200 * 2**20))
    yield "notes.mid", _midi(b"\0\x90\x3c\x40" + b"\0\x3c\x40" * (_NEARLY // 3))
    yield "bars.mid", _midi(b"\0\x90\x3c\x40\xff\xff\xff\x7f\x3c\0")
    yield "notes.musicxml", _musicxml(f"<measure>{_filled(_XML_NOTE)}</measure>")
    yield "bars.musicxml", _musicxml(f"<measure>{_XML_NOTE * 80}</measure>" * 5001)
    yield "repeats.musicxml", _musicxml(f"{long_bar * 20}<measure>{again}</measure>")
    yield "notes.krn", "**kern\n" + _filled("4c\n")
    yield "notes with lyrics.krn", "**kern\t**text\n" + "4c\tla\n" * 500_001
    yield "bars.krn", "**kern\n" + ("=\n" + "16c\n" * 90) * 5010
    yield "notes.abc", "X:1\nK:C\n" + _filled("CDEF GABc\n")
    yield "bars.abc", "X:1\nK:C\n" + ("CDEF" * 22 + "|\n") * 5001
    yield "notes.mei", _mei(_filled(_MEI_NOTE))
    yield "bars.mei", _mei(_MEI_NOTE * 90, 5001)
    yield "notes in Windows text.abc", b"X:1\nT:F\xfcr Elise\nK:C\n" + b"CDEF\n" * (_NEARLY // 5)


def report(scratch: Path) -> None:
    print("past a limit (CPU time of the whole command, and its peak memory):")
    _info(scratch / "warm-up.mid", _midi(b"\0\x90\x3c\x40\x60\x3c\0"))  # numba compiles once
    for name, content in oversized():
        done = _info(scratch / name, content.encode() if isinstance(content, str) else content)
        seconds, peak = map(float, done.stdout.split())
        message = done.stderr.strip().rpartition(": ")[2] or "NOT REFUSED"
        print(f"  {name:<26}{seconds:5.1f} s {peak:5.0f} MB  {message}")


def _info(path: Path, data: bytes) -> subprocess.CompletedProcess[str]:
    path.write_bytes(data)
    command = [sys.executable, "-c", _CAPPED, sys.executable, "-m", "msim_gui", "info", str(path)]
    done = subprocess.run(command, capture_output=True, text=True)
    path.unlink()
    return done
