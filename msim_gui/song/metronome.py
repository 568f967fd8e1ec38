"""A click on every beat, so that barlines can be checked by ear."""

from dataclasses import replace

import numpy as np

from msim_gui.song.bars import beat_length, first_downbeat
from msim_gui.song.edit import in_order
from msim_gui.song.model import NOTE, Part, Role, Song

_HIGH_BLOCK, _LOW_BLOCK = 76, 77


def beats_of(song: Song, bar: int) -> np.ndarray:
    """In quarters. A pickup's beats are counted back from its end."""
    start, end = song.span_quarters(range(bar, bar + 1))
    step = beat_length(song.bars[["beats", "beat_unit"]][bar].item())
    return np.arange(start + (end - start + 1e-9) % step * (bar == 0), end - 1e-6, step)


def with_metronome(song: Song, bars: range) -> Song:
    """The song with a wood block in `bars`: high and loud on each downbeat."""
    first = first_downbeat(song.barlines, song.bars)
    clicks = []
    for bar in bars:
        for index, at in enumerate(beats_of(song, bar)):
            pitch, velocity = (_LOW_BLOCK, 70) if index or at < first - 1e-6 else (_HIGH_BLOCK, 127)
            clicks.append((pitch, at, 0.1, velocity, len(song.parts)))
    return replace(
        song,
        drums=in_order(np.concatenate([song.drums, np.array(clicks, NOTE)])),
        parts=(*song.parts, Part("Metronome", 0, Role.DRUMS, 9)),
        source=None,
    )
