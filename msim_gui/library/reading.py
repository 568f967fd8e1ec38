"""A file's bytes to what the library stores of it. This is the work that workers do."""

from dataclasses import dataclass

from msim_gui.errors import SongError
from msim_gui.library.packing import check_song, pack_song
from msim_gui.library.store import YEARS, storable
from msim_gui.song.load import read_song, tune_titles
from msim_gui.song.model import ReadSettings

_TUNES_NAMED = 3


@dataclass(frozen=True)
class Piece:
    tune: int | None
    title: str
    composer: str
    year: int | None
    bars: int
    song: bytes
    sketch_version: int
    sketch: bytes


@dataclass(frozen=True)
class Reading:
    pieces: tuple[Piece, ...]
    problem: str | None = None
    lasting: bool = True  # the same bytes would fail again


def read_file(name: str, data: bytes) -> Reading:
    try:
        count = len(tune_titles(data, name))
        if count < 2:
            return Reading((_piece(name, data, None),))
    except Exception as error:  # whatever a reader meets, one file must not stop the others
        return Reading((), _reason(error, name), lasting=isinstance(error, SongError))
    pieces, failures = [], []
    for tune in range(count):
        try:
            pieces.append(_piece(name, data, tune))
        except Exception as error:
            failures.append(f"tune {tune + 1}: {_reason(error, name)}")
    if not failures:
        return Reading(tuple(pieces))
    named = "; ".join(failures[:_TUNES_NAMED]) + ("; …" if len(failures) > _TUNES_NAMED else "")
    return Reading(tuple(pieces), f"{len(failures)} of its {count} tunes left out ({named})")


def _piece(name: str, data: bytes, tune: int | None) -> Piece:
    from msim_gui.library.sketch import SKETCH_VERSION, sketch  # only workers need load numba

    song = read_song(data, name, ReadSettings(tune=tune))
    check_song(song)
    return Piece(
        tune=tune,
        title=storable(song.title) or name,
        composer=storable(song.composer),
        year=song.year if song.year and song.year in YEARS else None,
        bars=song.bar_count,
        song=pack_song(song),
        sketch_version=SKETCH_VERSION,
        sketch=sketch(song).packed(),
    )


def _reason(error: Exception, name: str) -> str:
    if isinstance(error, SongError):
        return str(error).removeprefix(f"{name}: ")
    return f"it could not be read ({type(error).__name__}: {error})"
