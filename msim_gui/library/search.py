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

    def describe(work: Work, found: Song) -> Hit:
        return hit_of(searcher, query, work, found, compare(query.song, found, searcher.model))

    # The likeliest are described at once, so that most results are compared only one time.
    hits = searcher.each(works[:limit], describe, stage(progress, 0.2, 0.3), with_source=True)
    (ranked,) = searcher.rank([query.song], [works[limit:]], stage(progress, 0.3, 0.95))
    scores = dict(ranked) | {work: hit.score for work, hit in hits.items()}
    best = sorted(scores, key=lambda work: (-scores[work], work.id))[:limit]
    others = [work for work in best if work not in hits]
    hits |= searcher.each(others, describe, stage(progress, 0.95, 1), with_source=True)
    return Search(
        song=song,
        bars=query.bars,
        model=identity,
        scope=searcher.scope(len(scores)),
        results=tuple(hits[work] for work in best if work in hits),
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
