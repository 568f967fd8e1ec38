"""Check many pieces against a library: their closest sources, and how much of each is matched."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from msim_gui.engine.compare import compare
from msim_gui.engine.model import Model
from msim_gui.engine.result import ModelIdentity
from msim_gui.errors import LibraryError, SongError
from msim_gui.library.passage import cut
from msim_gui.library.results import Hit, Scope, Work
from msim_gui.library.scoring import Searcher
from msim_gui.library.search import hit_of
from msim_gui.library.store import Library, Problem
from msim_gui.progress import Progress, silent, stage
from msim_gui.song.labels import span_label
from msim_gui.song.load import find_songs, load_song
from msim_gui.song.model import Song
from msim_gui.song.reading import counted
from msim_gui.song.table import table_bytes

_BATCH = 16  # works compared before looking whether every bar is already matched


@dataclass(frozen=True, eq=False)
class CheckedPiece:
    name: str  # its path within the checked folder
    song: Song
    sources: tuple[Hit, ...]  # closest first
    similar_count: int  # compared works that reach the threshold
    compared: int
    matched: np.ndarray  # [bars] inside a match with any of those works
    sounding: np.ndarray  # [bars] in which a note starts

    @property
    def matched_bars(self) -> int:
        return int((self.matched & self.sounding).sum())

    @property
    def sounding_bars(self) -> int:
        return int(self.sounding.sum())

    @property
    def matched_share(self) -> float:
        return self.matched_bars / self.sounding_bars

    def share_label(self) -> str:
        return f"{self.matched_bars} of {self.sounding_bars} ({self.matched_share:.0%})"


@dataclass(frozen=True, eq=False)
class Originality:
    model: ModelIdentity
    scope: Scope  # `compared` is the fewest for any piece
    pieces: tuple[CheckedPiece, ...]  # the one with the closest source first
    problems: tuple[Problem, ...]

    def sentence(self) -> str:
        similar = sum(piece.similar_count > 0 for piece in self.pieces)
        return (
            f"{similar:,} of {counted(len(self.pieces), 'piece')} "
            f"{'has' if 1 in (similar, len(self.pieces)) else 'have'} a source at or above "
            f"the threshold of {self.model.threshold:.2f}."
        )

    def table(self) -> bytes:
        """CSV, with a row for each source of each piece."""
        header = [
            "piece",
            "bars with notes",
            "matched bars",
            "matched share",
            "similar works",
            "works compared",
            "rank",
            "score",
            "similar",
            "title",
            "composer",
            "year",
            "file",
            "passage",
            "passage in source",
            "expected by chance",
            "library",
            "library size",
            "model",
            "threshold",
            "problem",
        ]
        setting = [self.scope.library_name, self.scope.library_size]
        setting += [self.model.name, self.model.threshold]
        rows: list[list[object]] = []
        for piece in self.pieces:
            own = [piece.name, piece.sounding_bars, piece.matched_bars]
            own += [round(piece.matched_share, 3), piece.similar_count, piece.compared]
            sources = [_cells(n, piece.song, hit) for n, hit in enumerate(piece.sources, 1)]
            rows += [[*own, *cells, *setting, ""] for cells in sources or [[""] * 10]]
        rows += [[p.path, *[""] * (len(header) - 2), p.reason] for p in self.problems]
        return table_bytes([header, *rows])


def _cells(rank: int, song: Song, hit: Hit) -> list[object]:
    work, match = hit.work, hit.match
    return [
        *(rank, round(hit.score, 4), "yes" if hit.similar else "no"),
        *(work.title, work.composer, work.year, work.path),
        match and span_label(song, match.bars_a),
        match and span_label(hit.song, match.bars_b),
        hit.chance and hit.chance.brief(),
    ]


def check_originality(
    library: Library,
    paths: str | Path | Iterable[str | Path],
    *,
    model: str | Path | Model = "default",
    before: int | None = None,
    sources: int = 3,
    exhaustive: bool = False,
    progress: Progress = silent,
) -> Originality:
    """Search the library for each piece in the given files and folders."""
    if sources < 1:
        raise LibraryError("A check lists at least one source for each piece.")
    searcher = Searcher(library, model, before, exhaustive)
    songs, problems = _read(paths, stage(progress, 0, 0.05))
    wanted = max(sources, 10)  # matched bars come from more works than are listed
    rankings = searcher.scores(list(songs.values()), wanted, stage(progress, 0.05, 0.85))
    pieces = []
    for done, ((name, song), ranked) in enumerate(zip(songs.items(), rankings, strict=True)):
        step = stage(progress, *(0.85 + 0.15 * n / len(songs) for n in (done, done + 1)))
        pieces.append(_checked(searcher, name, song, ranked, sources, step))
    pieces.sort(key=lambda piece: -piece.sources[0].score if piece.sources else 0)
    scope = searcher.scope(min(piece.compared for piece in pieces))
    return Originality(searcher.model.identity, scope, tuple(pieces), tuple(problems))


def _read(
    paths: str | Path | Iterable[str | Path], progress: Progress
) -> tuple[dict[str, Song], list[Problem]]:
    given = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    files = find_songs(given)
    songs, problems = {}, []
    for done, file in enumerate(files):
        progress(done / len(files), "Reading the pieces")
        inside = len(given) == 1 and file != given[0]
        name = str(file.relative_to(given[0]) if inside else file)
        try:
            first = load_song(file)
        except SongError as error:
            problems.append(Problem(name, str(error).removeprefix(f"{file.name}: ")))
            continue
        if len(first.tunes) < 2:
            songs[name] = first
            continue
        for tune in range(len(first.tunes)):
            try:
                songs[f"{name}, tune {tune + 1}"] = load_song(file, tune=tune)
            except SongError as error:
                problems.append(Problem(f"{name}, tune {tune + 1}", str(error)))
    if not songs:
        cause = f" {problems[0].path}: {problems[0].reason}" if problems else ""
        raise LibraryError(f"There is no piece to check.{cause}")
    return songs, problems


def _checked(
    searcher: Searcher,
    name: str,
    song: Song,
    ranked: list[tuple[Work, float]],
    sources: int,
    progress: Progress,
) -> CheckedPiece:
    matched, sounding = np.zeros((2, song.bar_count), bool)
    sounding[song.bar_at(song.notes["onset"])] = True

    def measure(work: Work, source: Song) -> Hit:
        result = compare(song, source, searcher.model)
        matched[result.mask.any(axis=1)] = True
        return hit_of(searcher, cut(song), work, source, result)

    def report(share: float, _: str) -> None:
        progress(0, "Measuring the matched bars")

    closest = [work for work, _ in ranked[:sources]]
    hits = searcher.each(closest, measure, report, with_source=True)
    similar = [work for work, score in ranked if score >= searcher.model.identity.threshold]
    for start in range(sources, len(similar), _BATCH):
        if matched[sounding].all():
            break
        searcher.each(similar[start : start + _BATCH], measure, report)
    return CheckedPiece(
        name, song, tuple(hits.values()), len(similar), len(ranked), matched, sounding
    )
