"""Small songs built in memory."""

import numpy as np

from msim_gui.song.model import BAR, NOTE, Part, Role, Song


def line(pitches, durations=1.0, start=0.0, part=0):
    """Rows of (pitch, onset, duration, part), one note after another. None is a rest."""
    durations = np.broadcast_to(durations, len(pitches))
    onsets = start + np.cumsum(durations) - durations
    rows = zip(pitches, onsets, durations, strict=True)
    return [(pitch, onset, length, part) for pitch, onset, length in rows if pitch is not None]


def song_of(rows, beats=4, bpm=120, title="Test song"):
    notes = np.array([(p, on, length, 80, part) for p, on, length, part in rows], NOTE)
    notes.sort(order=["onset", "pitch", "part"])
    count = int(np.ceil((notes["onset"] + notes["duration"]).max() / beats - 1e-9))
    return Song(
        title=title,
        notes=notes,
        drums=np.empty(0, NOTE),
        parts=tuple(
            Part(f"Part {i + 1}", 0, Role.ACCOMPANIMENT if i else Role.MELODY, i)
            for i in range(notes["part"].max() + 1)
        ),
        barlines=np.arange(count + 1.0) * beats,
        bars=np.array([(i + 1, 0, beats, 4) for i in range(count)], BAR),
        clock=np.array([[0, 0], [1, 60 / bpm]], float),
    )
