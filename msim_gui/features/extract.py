"""A song's features for each bar, computed once for each song."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np

from msim_gui.features.bars import bars_of
from msim_gui.features.registry import FEATURES, PAPER_FEATURES
from msim_gui.song.model import Song

_Known = dict[str, tuple[np.ndarray, np.ndarray]]
_known: WeakKeyDictionary[Song, _Known] = WeakKeyDictionary()


def bar_features(song: Song, names: Iterable[str] = PAPER_FEATURES) -> dict[str, np.ndarray]:
    """Read-only arrays, [bars] or [bars, bins]. They are 0 where there was nothing to count."""
    wanted = tuple(names)
    known = _extracted(song, wanted)
    return {name: known[name][0] for name in wanted}


def defined_bars(song: Song, name: str) -> np.ndarray:
    """False for the bars in which the feature had nothing to count."""
    return _extracted(song, (name,))[name][1]


def _extracted(song: Song, names: tuple[str, ...]) -> _Known:
    known = _known.setdefault(song, {})
    if missing := [FEATURES[name] for name in names if name not in known]:
        bars = bars_of(song)
        for feature in missing:
            values = np.asarray(feature.compute(bars), float)
            defined = feature.counted(bars).sum(axis=1) > 0
            values.flags.writeable = defined.flags.writeable = False
            known[feature.name] = values, defined
    return known
