"""A song's main facts, as `msim info` and the window show them."""

from typing import Any

import numpy as np

from msim_gui.song.bars import first_downbeat, main_metre
from msim_gui.song.instruments import instrument_name
from msim_gui.song.key import song_key, stated_key
from msim_gui.song.labels import bar_label, clock_time
from msim_gui.song.model import Barring, Role, Song
from msim_gui.song.reading import counted

BAR_SOURCES = {
    Barring.FILE: "the file's own",
    Barring.INFERRED: "inferred from the notes",
    Barring.MANUAL: "set by hand",
    Barring.TIME_GRID: "only a time grid",
}


def summarise(song: Song) -> dict[str, Any]:
    """Plain values, ready for JSON. Parts and tunes are numbered from 1, as options take them."""
    end = song.seconds(float(song.barlines[-1]))
    paces = np.diff(song.seconds(song.barlines)) / np.diff(song.barlines)
    free = song.barring is Barring.TIME_GRID
    played = np.concatenate([song.notes["part"], song.drums["part"]])
    counts = np.bincount(played, minlength=len(song.parts))
    return {
        "title": song.title,
        "composer": song.composer,
        "file": song.source.name if song.source else None,
        "sha256": song.source.sha256 if song.source else None,
        "notes": len(song.notes),
        "drum_notes": len(song.drums),
        "chord_symbols": len(song.chords),
        "seconds": round(end, 3),
        "key": song_key(song).name,
        "key_estimated": stated_key(song) is None,
        "metre": None if free else "{}/{}".format(*main_metre(song.bars)),
        "tempo": None if free else round(60 / float(np.median(paces)), 1),
        "bars": song.bar_count,
        "first_bar": bar_label(song, 0),
        "last_bar": bar_label(song, song.bar_count - 1),
        "barring": song.barring.value,
        "first_downbeat": round(max(song.seconds(first_downbeat(song.barlines, song.bars)), 0), 3),
        "parts": [
            {
                "number": index + 1,
                "name": part.name,
                "instrument": instrument_name(part.program, part.role is Role.DRUMS),
                "role": part.role.value,
                "in_scope": song.settings.parts is None or index in song.settings.parts,
                "notes": int(counts[index]),
            }
            for index, part in enumerate(song.parts)
        ],
        "top_line": song.settings.top_line,
        "tune": (song.settings.tune or 0) + 1,
        "tunes": list(song.tunes),
        "warnings": list(song.warnings),
    }


def summary_line(facts: dict[str, Any]) -> str:
    """Such as "G major (estimated) · 3/4 · 96 quarters a minute · 33 bars · 1:02"."""
    timing = [facts["metre"], f"{facts['tempo']:.0f} quarters a minute"] if facts["metre"] else []
    bars = [counted(facts["bars"], "bar")] if timing else []
    key = f"{facts['key']} ({'estimated' if facts['key_estimated'] else 'set by hand'})"
    return " · ".join([key, *timing, *bars, clock_time(facts["seconds"])])
