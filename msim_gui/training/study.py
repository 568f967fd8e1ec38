"""One passage against its own variations and an unrelated song: the paper's Figures 5 to 9."""

from dataclasses import dataclass, replace

import numpy as np

from msim_gui.engine.images import feature_image
from msim_gui.engine.result import WINDOW
from msim_gui.errors import SongError
from msim_gui.features.extract import bar_features, defined_bars
from msim_gui.features.registry import FEATURES
from msim_gui.song.edit import excerpt
from msim_gui.song.labels import span_label
from msim_gui.song.model import Song
from msim_gui.training.ranking import window_contrast
from msim_gui.training.variations import VARIATIONS, melody_notes, vary

ORIGINAL, UNRELATED = "Itself", "Unrelated"
_PAPER_KINDS = ("transpose", "ornaments", "chords", "swing")
_RECIPES = {
    **{VARIATIONS[kind]: (kind,) for kind in (*_PAPER_KINDS, "rhythm", "notes")},
    "First four at once": _PAPER_KINDS,
}
COLUMNS = (ORIGINAL, *_RECIPES, UNRELATED)


@dataclass(frozen=True, eq=False)
class Cell:
    image: np.ndarray  # the original's bars run down
    undefined: tuple[np.ndarray, np.ndarray]
    contrast: float | None  # None for a passage that is too short, or has nothing to count


def opening_bar(song: Song) -> int:
    """Where the melody starts."""
    return int(song.bar_at(song.notes["onset"][melody_notes(song)[0]]))


def versions(song: Song, first_bar: int, unrelated: Song, seed: int = 0) -> dict[str, Song]:
    """Eight bars for each of COLUMNS."""
    original = _passage(song, first_bar)
    rng = np.random.default_rng(seed)
    varied = {
        name: replace(vary(original, kinds, rng), title=f"{original.title}, {name.lower()}")
        for name, kinds in _RECIPES.items()
    }
    return {ORIGINAL: original, **varied, UNRELATED: _passage(unrelated, opening_bar(unrelated))}


def study_rows(songs: dict[str, Song], metric: str) -> dict[str, list[Cell]]:
    """A row for each feature: by `metric` where that applies, and otherwise by its usual one."""
    for song in songs.values():
        bar_features(song, FEATURES)
    return {
        name: [_cell(songs[ORIGINAL], s, name, feature.metric_like(metric)) for s in songs.values()]
        for name, feature in FEATURES.items()
    }


def _passage(song: Song, first_bar: int) -> Song:
    first = max(min(first_bar, song.bar_count - WINDOW), 0)
    bars = range(first, min(first + WINDOW, song.bar_count))
    passage = excerpt(song, bars)
    if not len(passage.notes):
        raise SongError(f"{song.title} has no notes in {span_label(song, bars)}.")
    return replace(passage, title=f"{song.title}, {span_label(song, bars)}")


def _cell(original: Song, other: Song, name: str, metric: str) -> Cell:
    image = feature_image(original, other, name, metric)
    rows, columns = ~defined_bars(original, name), ~defined_bars(other, name)
    measurable = min(image.shape) == WINDOW and not rows.all() and not columns.all()
    contrast = window_contrast(image, (rows, columns)).item() if measurable else None
    return Cell(image, (rows, columns), contrast)
