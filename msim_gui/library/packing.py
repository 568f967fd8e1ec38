"""A Song as the library stores it: safetensors of plain columns, with the rest as JSON."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np
import safetensors.numpy

from msim_gui.song import limits
from msim_gui.song.model import (
    BAR,
    NOTE,
    Barring,
    ChordSymbol,
    Part,
    ReadSettings,
    Role,
    Song,
    Source,
)

_TABLES = {"notes": NOTE, "drums": NOTE, "bars": BAR}
_LATEST = 1e7  # quarters or seconds: far past any song, and far from overflowing a tick count


def pack_song(song: Song) -> bytes:
    about = {
        "title": song.title,
        "composer": song.composer,
        "year": song.year,
        "parts": [asdict(part) for part in song.parts],
        "chords": [asdict(chord) for chord in song.chords],
        "ticks_per_quarter": song.ticks_per_quarter,
        "barring": song.barring,
        "tunes": song.tunes,
        "tune": song.settings.tune,
        "warnings": song.warnings,
    }
    arrays = {
        "about": np.frombuffer(json.dumps(about, default=int).encode(), np.uint8),
        "barlines": song.barlines,
        "clock": song.clock,
    }
    for table, row in _TABLES.items():
        arrays |= {f"{table}.{name}": getattr(song, table)[name] for name in row.names or ()}
    return safetensors.numpy.save({k: np.ascontiguousarray(v) for k, v in arrays.items()})


def unpack_song(data: bytes, source: Source | None = None) -> Song:
    """Raises ValueError for anything but a sound song."""
    try:
        arrays = safetensors.numpy.load(data)
        about = json.loads(arrays["about"].tobytes())
        song = Song(
            title=str(about["title"]),
            notes=_table(arrays, "notes"),
            drums=_table(arrays, "drums"),
            parts=tuple(map(_part, about["parts"])),
            barlines=arrays["barlines"].astype(float),
            bars=_table(arrays, "bars"),
            clock=arrays["clock"].astype(float),
            ticks_per_quarter=int(about["ticks_per_quarter"]),
            barring=Barring(about["barring"]),
            chords=tuple(map(_chord, about["chords"])),
            composer=str(about["composer"]),
            year=None if about["year"] is None else int(about["year"]),
            tunes=tuple(map(str, about["tunes"])),
            warnings=tuple(map(str, about["warnings"])),
            settings=ReadSettings(tune=None if about["tune"] is None else int(about["tune"])),
            source=source,
        )
    except (
        safetensors.SafetensorError,
        KeyError,
        TypeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise ValueError("not a stored song") from error
    check_song(song)
    return song


def check_song(song: Song) -> None:
    """Raise ValueError for a song that no reader gives: compiled code indexes by its values."""
    if not _sound(song):
        raise ValueError("an impossible song")


def _table(arrays: dict[str, np.ndarray], table: str) -> np.ndarray:
    row = _TABLES[table]
    columns = {name: arrays[f"{table}.{name}"] for name in row.names or ()}
    result = np.empty(min(column.size for column in columns.values()), row)
    for name, column in columns.items():
        result[name] = column
    return result


def _part(entry: dict[str, Any]) -> Part:
    program, channel = int(entry["program"]) % 128, int(entry["channel"]) % 16
    return Part(str(entry["name"]), program, Role(entry["role"]), channel)


def _chord(entry: dict[str, Any]) -> ChordSymbol:
    classes = tuple(int(value) % 12 for value in entry["pitch_classes"])
    return ChordSymbol(float(entry["onset"]), str(entry["text"]), int(entry["root"]) % 12, classes)


def _sound(song: Song) -> bool:
    if not (
        0 < len(song.notes) <= limits.NOTES.most
        and len(song.drums) <= limits.NOTES.most
        and 0 < song.bar_count <= limits.BARS.most
        and len(song.parts) <= limits.PARTS.most
        and song.barlines.shape == (song.bar_count + 1,)
        and song.clock.shape[1:] == (2,)
        and len(song.clock) >= 2
        and song.ticks_per_quarter > 0
    ):
        return False
    for notes in (song.notes, song.drums):
        ranges = {"pitch": 127, "velocity": 127, "part": len(song.parts) - 1, "duration": _LATEST}
        if not all(_within(notes[name], 0, highest) for name, highest in ranges.items()):
            return False
    times = (song.notes["onset"], song.drums["onset"], song.barlines, song.clock)
    return bool(
        all(_within(values, -_LATEST, _LATEST) for values in times)
        and (np.diff(song.notes["onset"]) >= 0).all()
        and (np.diff(song.barlines) > 0).all()
        and (np.diff(song.clock, axis=0) > 0).all()
        and (song.bars["beats"] > 0).all()
        and (song.bars["beat_unit"] > 0).all()
    )


def _within(values: np.ndarray, lowest: float, highest: float) -> bool:
    return not values.size or bool(lowest <= values.min() and values.max() <= highest)
