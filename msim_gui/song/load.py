"""From a file, and the user's choices about it, to a Song."""

import hashlib
import stat
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from msim_gui.errors import SongError
from msim_gui.progress import Progress, silent
from msim_gui.song import limits
from msim_gui.song.barring import choose_bars
from msim_gui.song.edit import in_order, top_line
from msim_gui.song.formats import SUFFIXES, read_file, tune_titles
from msim_gui.song.key import key_named
from msim_gui.song.model import ReadSettings, Role, Song, Source
from msim_gui.song.reading import Reading
from msim_gui.song.roles import describe_parts
from msim_gui.song.text import one_line

__all__ = [
    "SUFFIXES",
    "find_songs",
    "load_song",
    "read_song",
    "reload_song",
    "song_bytes",
    "tune_titles",
    "with_settings",
]

_AS_WRITTEN = ReadSettings()
# A change of settings then costs no second parse, which takes seconds for a long score.
_readings: WeakKeyDictionary[Song, Reading] = WeakKeyDictionary()


def load_song(
    path: str | Path,
    settings: ReadSettings = _AS_WRITTEN,
    *,
    progress: Progress = silent,
    **choices: Any,
) -> Song:
    """Read a music file. `choices` are fields of ReadSettings. Bad input raises SongError."""
    file = Path(path)
    data = song_bytes(path)
    settings = replace(settings, **choices)
    return read_song(data, file.name, settings, path=str(file.absolute()), progress=progress)


def song_bytes(path: str | Path) -> bytes:
    """A file's bytes, unless it is over the limit or no ordinary file."""
    try:
        status = Path(path).stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or a pipe"
            raise SongError(f"this is {kind}, not a file")
        limits.BYTES.check(status.st_size)
        return Path(path).read_bytes()
    except OSError as error:
        raise SongError(f"{path}: {error.strerror}") from error
    except (SongError, ValueError) as error:
        raise SongError(f"{path}: {error}") from error


def read_song(
    data: bytes,
    name: str,
    settings: ReadSettings = _AS_WRITTEN,
    *,
    path: str | None = None,
    progress: Progress = silent,
) -> Song:
    """Read a file's bytes. `name` is its file name, and `path` where it can be reloaded from."""
    source = Source(name, bytes(data), hashlib.sha256(data).hexdigest(), path)
    return _build(source, settings, None, progress)


def with_settings(song: Song, settings: ReadSettings, *, progress: Progress = silent) -> Song:
    """The same file under other choices."""
    if song.source is None:
        raise SongError(f"{song.title} was not read from a file, so it has no settings")
    reading = _readings.get(song) if settings.tune == song.settings.tune else None
    return _build(song.source, settings, reading, progress)


def reload_song(song: Song, *, progress: Progress = silent) -> Song:
    """The file as it now is on disk, under the same choices. Chosen parts are found by name."""
    if song.source is None or song.source.path is None:
        raise SongError(f"{song.title} has no file on disk to reload")
    fresh = load_song(song.source.path, song.settings, parts=None, progress=progress)
    if song.settings.parts is None:
        return fresh
    old, new = ([part.name for part in version.parts] for version in (song, fresh))
    parts = []
    for index in song.settings.parts:
        namesakes = [place for place, name in enumerate(new) if name == old[index]]
        if len(namesakes) == old.count(old[index]):
            parts.append(namesakes[old[:index].count(old[index])])
        elif len(new) == len(old) and new[index] not in old:  # renamed
            parts.append(index)
        else:
            raise SongError(
                f"{song.source.name}: the chosen part “{old[index]}” is no longer in the file. "
                "Open the file afresh and choose its parts again"
            )
    return with_settings(fresh, replace(song.settings, parts=tuple(parts)))


def find_songs(paths: Iterable[str | Path]) -> list[Path]:
    """The given files, and the music files at any depth in the given folders, each once."""
    found: list[Path] = []
    for path in map(Path, paths):
        if path.is_dir():
            found += sorted(filter(_looks_like_music, path.rglob("*")))
        else:
            found.append(path)
    return list(dict.fromkeys(found))


def _looks_like_music(path: Path) -> bool:
    if path.name.startswith("._") or not path.is_file():  # macOS leaves "._" files beside songs
        return False
    if path.suffix:
        return path.suffix.lower() in SUFFIXES
    try:
        with path.open("rb") as stream:
            return stream.read(4) == b"MThd"
    except OSError:
        return False


def _build(
    source: Source, settings: ReadSettings, reading: Reading | None, progress: Progress
) -> Song:
    try:
        if reading is None:
            progress(0, f"Reading {source.name}")
            reading = read_file(source.data, source.name, settings.tune)
        progress(0.8, f"Finding the bars of {source.name}")
        song = _apply(reading, settings, source)
    except SongError as error:
        raise SongError(f"{source.name}: {error}") from error
    _readings[song] = reading
    return song


def _apply(reading: Reading, settings: ReadSettings, source: Source) -> Song:
    if settings.tune and not reading.tunes:
        raise SongError(f"there is no tune {settings.tune + 1}: the file holds one")
    if reading.is_drum.all():
        only = ", only drums" if len(reading.notes) else ""
        raise SongError(f"the file has no pitched notes{only}")
    if settings.parts is not None:
        settings = replace(settings, parts=tuple(sorted(set(map(int, settings.parts)))))
    if settings.key:
        settings = replace(settings, key=key_named(settings.key).name)
    # Bars and roles come from the whole file, so that the choice of parts moves neither.
    reading = replace(reading, notes=in_order(reading.notes))
    parts = describe_parts(reading)
    if sum(not part.drums for part in reading.parts) > 1:
        reading = replace(reading, melody=[part.role for part in parts].index(Role.MELODY))
    reading, barring = choose_bars(reading, settings)
    notes, drums = _in_scope(reading, settings)
    return Song(
        title=one_line(settings.title) or reading.title or one_line(PurePath(source.name).stem),
        notes=notes,
        drums=drums,
        parts=parts,
        barlines=reading.barlines,
        bars=reading.bars,
        clock=reading.clock,
        ticks_per_quarter=reading.ticks_per_quarter,
        barring=barring,
        chords=reading.chords,
        composer=one_line(settings.composer) or reading.composer,
        year=reading.year,
        tunes=reading.tunes,
        warnings=tuple(reading.warnings),
        settings=settings,
        source=source,
    )


def _in_scope(reading: Reading, settings: ReadSettings) -> tuple[np.ndarray, np.ndarray]:
    """The pitched notes and the drums that the user chose."""
    chosen = np.full(len(reading.parts), settings.parts is None)
    for part in settings.parts or ():
        if not 0 <= part < len(chosen):
            raise SongError(f"there is no part {part + 1}: the file has {len(chosen)}")
        chosen[part] = True
    kept, is_drum = chosen[reading.notes["part"]], reading.is_drum
    notes, drums = reading.notes.compress(kept & ~is_drum), reading.notes.compress(kept & is_drum)
    if not len(notes):
        raise SongError("the chosen parts have no pitched notes")
    if settings.top_line:
        notes, drums = notes[top_line(notes)], drums[:0]
        notes["duration"][:-1] = np.minimum(notes["duration"][:-1], np.diff(notes["onset"]))
    return notes, drums
