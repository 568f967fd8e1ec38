"""Where else a finding's passage occurs, and how many works come as close to it as song B does.

Passages are measured against passages, each cut to its matched bars and part, so that a long work
is held to the same standard as B: a whole song's score allows for its length.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from msim_gui.engine.compare import best_match, match_passage, pair_score
from msim_gui.engine.counts import count_notes
from msim_gui.engine.model import Model
from msim_gui.engine.result import Match
from msim_gui.errors import LibraryError
from msim_gui.library.passage import cut
from msim_gui.library.results import EarlierWork, PriorArt, Work
from msim_gui.library.scoring import Searcher
from msim_gui.library.store import Library
from msim_gui.progress import Progress, silent, stage
from msim_gui.song.model import Song

_PRINTED_DIGITS = 2  # a work printed with the same score as B cannot be called less close


@dataclass(frozen=True)
class _Closeness:
    score: float
    bars: range  # of the other song
    notes: tuple[int, int, float] | None  # same pitch, same pitch and rhythm, melodic identity

    def reaches(self, other: "_Closeness") -> bool:
        """By the model's score, or by every count: the same notes must never fall just short."""
        if round(self.score, _PRINTED_DIGITS) >= round(other.score, _PRINTED_DIGITS):
            return True
        if not (self.notes and other.notes):
            return False
        return all(mine >= theirs for mine, theirs in zip(self.notes, other.notes, strict=True))


def find_prior_art(
    library: Library,
    a: Song,
    b: Song,
    match: Match,
    *,
    model: str | Path | Model = "default",
    before: int | None = None,
    limit: int = 20,
    exhaustive: bool = True,
    progress: Progress = silent,
) -> PriorArt:
    """Search for A's side of `match`. The two songs' own files are left out."""
    searcher = Searcher(library, model, before, exhaustive)
    own = {(song.source.sha256, song.settings.tune or 0) for song in (a, b) if song.source}
    searcher.leave_out(lambda work: (work.sha256, work.tune or 0) in own)
    aligns = bool(searcher.model.alignment)
    query = cut(a, match.bars_a, match.part_a if aligns else None)
    if not len(query.song.notes):
        raise LibraryError("No note starts in the passage of song A.")

    def closeness(song: Song, bars: range, part: int | None) -> _Closeness:
        passage = cut(song, bars, part if aligns else None).song
        if not len(passage.notes):
            return _Closeness(0, bars, None)
        if not aligns:
            return _Closeness(pair_score(query.song, passage, searcher.model), bars, None)
        if not (best := best_match(query.song, passage, searcher.model)):
            return _Closeness(0, bars, None)
        every_bar = replace(best, bars_a=range(query.song.bar_count))
        counts = count_notes(query.song, passage, every_bar)
        return _Closeness(best.score, bars, (counts.same_pitch, counts.both, counts.identity))

    def closest(_: Work, song: Song) -> _Closeness | None:
        best = best_match(query.song, song, searcher.model)
        return closeness(song, best.bars_b, best.part_b) if best else None

    reference = closeness(b, match.bars_b, match.part_b)
    works, screening = searcher.works, 0 if exhaustive else 0.5
    if not exhaustive:  # a score costs a fraction of what a passage's closeness does
        (scored,) = searcher.scores([query.song], limit, stage(progress, 0, screening))
        works = [work for work, _ in scored[: 3 * limit]]
    measured = searcher.each(works, closest, stage(progress, screening, 0.95))
    found = {work: close for work, close in measured.items() if close and close.score > 0}
    as_close = {work for work, close in found.items() if close.reaches(reference)}
    ranked = sorted(found, key=lambda work: (work not in as_close, -found[work].score, work.id))

    def earlier(work: Work, song: Song) -> EarlierWork:
        all_bars = range(query.song.bar_count)
        aligned = match_passage(query.song, song, all_bars, found[work].bars, searcher.model)
        placed = replace(query.placed(aligned), score=found[work].score, chance=None)
        return EarlierWork(song, placed, work in as_close)

    listed = searcher.each(ranked[:limit], earlier, stage(progress, 0.95, 1), with_source=True)
    return PriorArt(
        scope=searcher.scope(len(measured)),
        model_label=searcher.model.identity.label,
        reference_score=reference.score,
        count=len(as_close),
        works=tuple(listed.values()),
        closest_score=max((close.score for close in found.values()), default=0.0),
    )
