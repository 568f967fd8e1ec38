"""The report's section on the two files, and how each was read."""

from collections.abc import Iterator

from msim_gui.case.analysis import Analysis
from msim_gui.exhibits.report.document import Block, Table, Text
from msim_gui.exhibits.report.words import inline
from msim_gui.library.results import credit
from msim_gui.song.key import song_key, stated_key
from msim_gui.song.labels import clock_time
from msim_gui.song.model import Barring, Role, Song
from msim_gui.song.reading import counted

_BARRING = {
    Barring.FILE: "Barlines are the file’s own.",
    Barring.INFERRED: "Barlines were inferred from the notes.",
    Barring.MANUAL: "Barlines were set by the author.",
    Barring.TIME_GRID: "No regular beat was found, so equal time steps stand in for bars.",
}
_MOST_METRES = 4


def source_blocks(analysis: Analysis) -> Iterator[Block]:
    yield Text(
        "The analysis rests on these files alone. A file’s SHA-256 is its fingerprint: any change "
        "to the file changes it.",
        introduces=True,
    )
    for side, song in zip("AB", dict.fromkeys((analysis.a, analysis.b)), strict=False):
        header = (f"Song {side}", credit(inline(song.title), inline(song.composer), song.year))
        yield Table(f"The source of song {side}.", header, tuple(_rows(song)), (80, 370))


def _rows(song: Song) -> Iterator[tuple[str, str]]:
    if song.source:
        yield "File", f"{inline(song.source.name)} ({counted(len(song.source.data), 'byte')})"
        yield "SHA-256", song.source.sha256
    else:
        yield "File", "None: this song was not read from a file."
    if len(song.tunes) > 1:
        yield "Tune", f"{(song.settings.tune or 0) + 1} of the {len(song.tunes)} in the file"
    yield "Music", _extent(song)
    chosen = song.settings.parts
    compared: list[str] = []
    left_out: list[str] = []
    for index, part in enumerate(song.parts):
        used = part.role is not Role.DRUMS and (chosen is None or index in chosen)
        (compared if used else left_out).append(inline(part.name))
    line = "The highest line only, of: " if song.settings.top_line else ""
    yield "Parts compared", line + "; ".join(compared)
    if left_out:
        yield "Not compared", "; ".join(left_out)
    named = [field for field in ("title", "composer") if getattr(song.settings, field)]
    naming = [f"The author gave the {' and the '.join(named)}."] if named else []
    yield "Reading", "\n".join([_barring(song), *naming, *map(inline, song.warnings)])


def _extent(song: Song) -> str:
    start, end = song.span_seconds(range(song.bar_count))
    if song.barring is Barring.TIME_GRID:
        bars = counted(song.bar_count, "time step")
    else:
        metres = list(dict.fromkeys(song.bars[["beats", "beat_unit"]].tolist()))
        named = ", ".join(f"{beats}/{unit}" for beats, unit in metres)
        bars = counted(song.bar_count, "bar")
        bars += f" in {named if len(metres) <= _MOST_METRES else 'changing metres'}"
    return (
        f"{bars}; {counted(len(song.notes), 'note')} compared; length {clock_time(end - start)}; "
        f"key {'set by the author' if stated_key(song) else 'estimated'} as {song_key(song).name}"
    )


def _barring(song: Song) -> str:
    settings, text = song.settings, _BARRING[song.barring]
    if settings.file_bars:
        text += " The author chose to keep them."
    if settings.metre:
        text += f" Metre: {settings.metre[0]}/{settings.metre[1]}."
    if settings.first_downbeat is not None:
        text += f" First downbeat: {settings.first_downbeat:g} seconds."
    return text
