"""Search a library for a song or for some of its bars."""

from pathlib import Path

from msim_gui.engine.compare import compare
from msim_gui.engine.model import Model
from msim_gui.engine.result import Comparison
from msim_gui.errors import LibraryError
from msim_gui.library.passage import Cut, cut
from msim_gui.library.results import Hit, LibraryChance, Search, Work
from msim_gui.library.scoring import Searcher
from msim_gui.library.store import Library
from msim_gui.progress import Progress, silent, stage
from msim_gui.song.labels import span_label
from msim_gui.song.model import Song

_FEW = 4  # candidates for each result


def search_library(
    library: Library,
    song: Song,
    bars: range | None = None,
    *,
    model: str | Path | Model = "default",
    before: int | None = None,
    limit: int = 10,
    exhaustive: bool = False,
    progress: Progress = silent,
) -> Search:
    """The `limit` works most like `song`, or like its `bars` (indices from 0)."""
    if limit < 1:
        raise LibraryError("A search lists at least one work.")
    query = cut(song, bars)
    if not len(query.song.notes):
        raise LibraryError(f"No note starts in {span_label(song, query.bars)} of {song.title}.")
    searcher = Searcher(library, model, before, exhaustive)
    identity = searcher.model.identity
    (works,) = searcher.candidates([query.song], limit, stage(progress, 0, 0.2))
    scores: dict[Work, float] = {}
    if len(works) > _FEW * limit:  # too many to keep a comparison of each
        (ranked,) = searcher.rank([query.song], [works], stage(progress, 0.2, 0.95))
        scores, works = dict(ranked), [work for work, _ in ranked[:limit]]

    def describe(work: Work, found: Song) -> Hit:
        return hit_of(searcher, query, work, found, compare(query.song, found, searcher.model))

    hits = searcher.each(works, describe, stage(progress, 0.95 if scores else 0.2, 1), True)
    scores |= {work: hit.score for work, hit in hits.items()}
    return Search(
        song=song,
        bars=query.bars,
        model=identity,
        scope=searcher.scope(len(scores)),
        results=tuple(sorted(hits.values(), key=lambda hit: (-hit.score, hit.work.id))[:limit]),
        similar_count=sum(score >= identity.threshold for score in scores.values()),
    )


def hit_of(searcher: Searcher, query: Cut, work: Work, song: Song, result: Comparison) -> Hit:
    return Hit(
        work=work,
        song=song,
        score=result.score,
        similar=result.similar,
        strength=result.strength,
        match=query.placed(result.candidates[0]) if result.candidates else None,
        chance=LibraryChance(result.chance, len(searcher.works)) if result.chance else None,
    )
