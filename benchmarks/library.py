"""Indexing and searching maestro, and a library ten times its size."""

import random
import shutil
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.inputs import POP, Inputs
from benchmarks.measure import Row, Timing, run_command, timed
from msim_gui import Library, Song, load_song, search_library
from msim_gui.song.edit import excerpt, transposed
from msim_gui.song.load import find_songs
from msim_gui.song.write_midi import midi_bytes

INDEX, PASSAGE = "Index a library", "Search for 16 bars"
QUERIES = 5


def measure(inputs: Inputs) -> Iterator[Row]:
    files = find_songs([inputs.unpacked("maestro")])[: 20 if inputs.quick else None]
    folder = inputs.scratch / "library"
    folder.mkdir()
    path, size = folder / "maestro.msimlib", f"{len(files):,} works"
    passages = _passages(files, 1 if inputs.quick else QUERIES)
    query = folder / "query.mid"
    query.write_bytes(midi_bytes(passages[0]))

    index = partial(_index, path, folder / "files", files)
    indexing = index(range(1))
    yield indexing.row(INDEX, "command line", size, 30)
    command = run_command("search", query, "--library", path)
    yield command.row(PASSAGE, "command line", size, 4)
    library = Library(path)
    passage = _searches(library, passages)
    yield passage.row(PASSAGE, "API", size, 1)
    performance = sorted(files, key=lambda file: file.stat().st_size)[len(files) // 2]
    songs = {"pop song": inputs.pair(POP)[0], "performance": performance}
    for name, file in songs.items():
        whole = _searches(library, [load_song(file)])
        yield whole.row(f"Search for a whole {name}", "API", size, 5)
    yield from _memory(size, 1500, indexing, command, passage, whole)
    by_paper = _searches(library, passages[:3], model="paper")
    yield by_paper.row(f"{PASSAGE}, paper model", "API", size)
    every_work = _searches(library, passages[:1], exhaustive=True)
    yield every_work.row(f"{PASSAGE}, exhaustively", "API", size)

    rest = index(range(1, 10))
    library, size = Library(path), f"{10 * len(files):,} works"
    total = Timing(indexing.seconds + rest.seconds, rest.peak_mb)
    yield total.row(INDEX, "command line", size, 300)
    larger_command = run_command("search", query, "--library", path)
    yield larger_command.row(PASSAGE, "command line", size, 10 * command.seconds)
    larger = _searches(library, passages[:3])
    yield larger.row(PASSAGE, "API", size, 10 * passage.seconds)
    yield from _memory(size, 4000, rest, larger_command, larger)
    shutil.rmtree(folder)


def _passages(files: list[Path], count: int) -> list[Song]:
    draw, passages = random.Random(0), []
    for song in map(load_song, draw.sample(files, count)):
        start = draw.randrange(song.bar_count - 16)
        passages.append(transposed(excerpt(song, range(start, start + 16)), draw.randint(1, 6)))
    return passages


def _index(library: Path, folder: Path, files: list[Path], copies: range) -> Timing:
    """Each copy ends in a chunk that readers skip, so that it is not a duplicate."""
    for copy in copies:
        (folder / str(copy)).mkdir(parents=True)
        for number, file in enumerate(files):
            data = file.read_bytes() + b"Copy\0\0\0\1" + bytes([copy])
            (folder / str(copy) / f"{number}.mid").write_bytes(data)
    timing = run_command("library", "add", folder, "--library", library)
    shutil.rmtree(folder)
    return timing


def _searches(library: Library, songs: list[Song], **options: object) -> Timing:
    """The median over `songs`, once the index and the model are in memory."""
    model = options.get("model", "default")
    search_library(library, songs[0], range(2), model=model, limit=1)
    timings = [timed(partial(search_library, library, song, **options), 1) for song in songs]
    peak = max(timing.peak_mb or 0 for timing in timings)
    return Timing(statistics.median(timing.seconds for timing in timings), peak or None)


def _memory(size: str, target: float, *timings: Timing) -> Iterator[Row]:
    if peak := max(timing.peak_mb or 0 for timing in timings):
        yield Row("Library's peak memory", "API", size, round(peak), "MB", target)
