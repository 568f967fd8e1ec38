"""Variations of a whole song: the paper's four kinds, and changed rhythm and notes."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from msim_gui.errors import MsimError
from msim_gui.song.edit import in_order, top_line, transposed
from msim_gui.song.model import NOTE, Role, Song
from msim_gui.training import rewriting
from msim_gui.training.rewriting import Tune

VARIATIONS = {
    "notes": "Notes changed",
    "rhythm": "Rhythm changed",
    "ornaments": "Ornaments added",
    "chords": "Chords altered",
    "swing": "Swung",
    "transpose": "Transposed",
}
_REWRITES = {
    "notes": rewriting.change_notes,
    "rhythm": rewriting.change_rhythm,
    "ornaments": rewriting.ornament,
}


def vary(song: Song, kinds: Iterable[str], rng: np.random.Generator, amount: float = 0.3) -> Song:
    """The song under all of `kinds` at once, with its bars unchanged."""
    chosen = set(kinds)
    if unknown := chosen - set(VARIATIONS):
        raise MsimError(f"There is no variation “{unknown.pop()}”.")
    scale, bar = rewriting.scale_of(song.notes["pitch"]), bar_length(song)
    melody = melody_notes(song)
    tune_notes, rest = song.notes[melody], np.delete(song.notes, melody)
    if chosen & set(_REWRITES):
        # Rewriting counts bars from 0, so a pickup is first filled out.
        lead = -float(song.barlines[1]) % bar
        tune = tune_of(tune_notes, -lead)
        for kind, rewrite in _REWRITES.items():
            if kind in chosen:
                tune = rewrite(tune, bar, scale, amount, rng) or tune
        tune_notes = notes_of(tune, tune_notes[0], -lead)
    if "chords" in chosen:
        rest = _reharmonised(song, tune_notes, rest, scale, rng)
    notes, drums = np.concatenate([tune_notes, rest]), song.drums.copy()
    if "swing" in chosen:
        for played in (notes, drums):
            ends = rewriting.swung(played["onset"] + played["duration"])
            played["onset"] = rewriting.swung(played["onset"])
            played["duration"] = ends - played["onset"]
    varied = replace(with_notes(song, notes), drums=drums, chords=())
    if "transpose" in chosen:
        return transposed(varied, int(rng.choice([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6])))
    return varied


def bar_length(song: Song) -> float:
    return float(np.median(np.diff(song.barlines)))


def melody_notes(song: Song, part: int | None = None) -> np.ndarray:
    """Indices of the top line of a part: by default the melody, or else the highest in scope."""
    parts, pitch = song.notes["part"], song.notes["pitch"]
    if part is None:
        part = max(
            np.unique(parts),
            key=lambda index: (song.parts[index].role is Role.MELODY, pitch[parts == index].mean()),
        )
    members = np.flatnonzero(parts == part)
    return members[top_line(song.notes[members])]


def tune_of(notes: np.ndarray, start: float = 0.0) -> Tune:
    return list(zip((notes["onset"] - start).tolist(), notes["pitch"].tolist(), strict=True))


def notes_of(tune: Tune, like: np.void, start: float = 0.0) -> np.ndarray:
    """The tune played legato from `start`, in the part and at the velocity of a given note."""
    notes = np.full(len(tune), like, NOTE)
    notes["onset"] = [onset + start for onset, _ in tune]
    notes["pitch"] = [pitch for _, pitch in tune]
    notes["duration"] = np.minimum(np.diff(notes["onset"], append=np.inf), 2.0)
    return notes


def with_notes(song: Song, notes: np.ndarray) -> Song:
    """The song's bars, holding other notes."""
    end = song.barlines[-1]
    kept = notes[(notes["onset"] >= song.barlines[0]) & (notes["onset"] < end - 1e-6)]
    kept["duration"] = np.minimum(kept["duration"], end - kept["onset"])
    return replace(song, notes=in_order(kept), source=None)


def _reharmonised(
    song: Song, tune: np.ndarray, backing: np.ndarray, scale: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Substitute the chord a third away in most bars; under a bare tune, add triads."""
    if len(backing):
        steps = rng.choice([-2, -2, 0, 2], song.bar_count)[song.bar_at(backing["onset"])]
        changed = backing.copy()
        changed["pitch"] = [
            rewriting.stepped(pitch, step, scale)
            for pitch, step in zip(backing["pitch"].tolist(), steps.tolist(), strict=True)
        ]
        return changed
    bars, firsts = np.unique(song.bar_at(tune["onset"]), return_index=True)
    chords = np.repeat(tune[firsts], 3)
    ceiling = int(tune["pitch"].min()) - 8
    roots = [
        rewriting.stepped(int(p), -2 * int(rng.integers(3)), scale) for p in tune["pitch"][firsts]
    ]
    chords["pitch"] = [
        rewriting.stepped(max(ceiling - (ceiling - root) % 12, 0), step, scale)
        for root in roots
        for step in (0, 2, 4)
    ]
    chords["onset"] = np.repeat(song.barlines[bars], 3)
    chords["duration"] = np.repeat(np.diff(song.barlines)[bars], 3)
    return chords
