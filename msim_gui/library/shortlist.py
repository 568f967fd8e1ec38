"""Which works are worth comparing with a query, judged from the library's index alone."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import numpy as np

from msim_gui.engine.model import Model
from msim_gui.library.index import sketches
from msim_gui.library.results import Work
from msim_gui.library.sketch import Sketch
from msim_gui.library.store import Library
from msim_gui.progress import Progress, silent, stage
from msim_gui.song.model import Song
from msim_gui.threads import on_all_cores

_BATCH_BARS = 2_000  # of the works that one task screens: their images stay in the cache


class Screen(Protocol):
    def promise(self, sketches: Sequence[Sketch]) -> np.ndarray:
        """For each work, a number that rises with the score that it is likely to get."""

    def shortlisted(self, sketches: Sequence[Sketch], wanted: int) -> int:
        """How many works to compare, given all of them from the most promising down."""


def shortlists(
    library: Library,
    works: Sequence[Work],
    model: Model,
    queries: Sequence[Song],
    wanted: int,
    progress: Progress = silent,
) -> list[list[Work]]:
    """For each query, the works likely to hold its `wanted` best, the likeliest first."""
    if len(works) <= 2 * wanted or not (kind := _screen_for(model)):
        return [list(works)] * len(queries)
    known = sketches(library, works, stage(progress, 0, 0.2))
    works, stored = list(known), list(known.values())
    lists = []
    for done, query in enumerate(queries):
        screen = kind(query, model)
        step = stage(progress, *(0.2 + 0.8 * n / len(queries) for n in (done, done + 1)))
        parts = on_all_cores(screen.promise, list(_batches(stored)), step, "Scanning the index")
        order = np.argsort(-np.concatenate([[], *parts]), kind="stable")
        count = screen.shortlisted([stored[n] for n in order], wanted)
        lists.append([works[n] for n in order[:count]])
    return lists


def _screen_for(model: Model) -> Callable[[Song, Model], Screen] | None:
    if model.alignment:
        from msim_gui.library.melody_screen import MelodyScreen

        return MelodyScreen
    from msim_gui.library.bar_screen import BarScreen

    return BarScreen if BarScreen.suits(model) else None


def _batches(stored: Sequence[Sketch]) -> Iterator[Sequence[Sketch]]:
    first = bars = 0
    for stop, sketch in enumerate(stored, 1):
        bars += len(sketch.bars)
        if bars >= _BATCH_BARS or stop == len(stored):
            yield stored[first:stop]
            first, bars = stop, 0
