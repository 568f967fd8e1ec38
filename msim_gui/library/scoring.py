"""Choose which of a library's works to compare with each query, and compare them on all cores."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from msim_gui.engine.compare import pair_score
from msim_gui.engine.model import Model, load_model
from msim_gui.errors import LibraryError
from msim_gui.library.results import Scope, Work
from msim_gui.library.shortlist import shortlists
from msim_gui.library.store import Library
from msim_gui.progress import Progress, silent, stage
from msim_gui.song.model import Song
from msim_gui.song.reading import counted
from msim_gui.threads import on_all_cores

Result = TypeVar("Result")


class Searcher:
    """A library's works as they are now, a model, and a year limit."""

    def __init__(
        self, library: Library, model: str | Path | Model, before: int | None, exhaustive: bool
    ) -> None:
        self.library, self.before, self.exhaustive = library, before, exhaustive
        self.model = load_model(model)
        self.everything = library.works()
        if not self.everything:
            raise LibraryError("The library is empty. Add songs to it first.")
        self.works = [
            work
            for work in self.everything
            if before is None or (work.year is not None and work.year < before)
        ]
        self.eligible = len(self.works)

    def leave_out(self, unwanted: Callable[[Work], bool]) -> None:
        self.works = [work for work in self.works if not unwanted(work)]

    def scope(self, compared: int) -> Scope:
        undated = 0 if self.before is None else sum(work.year is None for work in self.everything)
        size = len(self.everything)
        own = self.eligible - len(self.works)
        return Scope(self.library.name, size, len(self.works), compared, self.before, undated, own)

    def candidates(
        self, queries: Sequence[Song], wanted: int, progress: Progress = silent
    ) -> list[list[Work]]:
        """For each query, the works worth comparing if its `wanted` best are to be found."""
        if self.exhaustive:
            return [self.works] * len(queries)
        return shortlists(self.library, self.works, self.model, queries, wanted, progress)

    def scores(
        self, queries: Sequence[Song], wanted: int, progress: Progress = silent
    ) -> list[list[tuple[Work, float]]]:
        """For each query, its candidates and their scores, best first."""
        candidates = self.candidates(queries, wanted, stage(progress, 0, 0.2))
        return self.rank(queries, candidates, stage(progress, 0.2, 1))

    def rank(
        self, queries: Sequence[Song], candidates: Sequence[Sequence[Work]], progress: Progress
    ) -> list[list[tuple[Work, float]]]:
        askers: dict[Work, list[int]] = defaultdict(list)
        for index, works in enumerate(candidates):
            for work in works:
                askers[work].append(index)

        # Work by work, so that each is unpacked and analysed once however many queries want it.
        def score(work: Work, song: Song) -> list[float]:
            return [pair_score(queries[index], song, self.model) for index in askers[work]]

        found: list[list[tuple[Work, float]]] = [[] for _ in queries]
        for work, scores in self.each(list(askers), score, progress).items():
            for index, value in zip(askers[work], scores, strict=True):
                found[index].append((work, value))
        return [sorted(row, key=lambda pair: (-pair[1], pair[0].id)) for row in found]

    def each(
        self,
        works: Sequence[Work],
        job: Callable[[Work, Song], Result],
        progress: Progress = silent,
        with_source: bool = False,
    ) -> dict[Work, Result]:
        """`job` on each work that is still in the library."""

        def run(work: Work) -> list[Result]:
            song = self.library.song_if_present(work, with_source=with_source)
            return [] if song is None else [job(work, song)]

        outcomes = on_all_cores(run, works, progress, f"Comparing {counted(len(works), 'work')}")
        return {work: found[0] for work, found in zip(works, outcomes, strict=True) if found}
