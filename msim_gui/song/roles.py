"""A guess at what each part does.

A small network, fitted by `training.roles`, scores how much each part's notes behave like a
melody. Lyrics, names and instruments then add to or take from that score.
"""

import re
from functools import cache

import numpy as np

from msim_gui.files import RESOURCES
from msim_gui.song.instruments import instrument_name
from msim_gui.song.model import Part, Role, along
from msim_gui.song.part_features import part_features
from msim_gui.song.reading import FilePart, Reading

WEIGHTS = RESOURCES / "reading" / "roles.npz"
_BASS_PROGRAMS = range(32, 40)
_TOP_OF_THE_BASS = 62  # the D above middle C
_EFFECT_PROGRAMS = range(112, 128)
_BASS_NAME = re.compile(r"(?<![a-z])(bass|basse|basso|bajo|baixo)(?![a-z])", re.IGNORECASE)
_NAME_HINTS = (
    (r"back|bkg|bgv|harmon(y|ie)|counter|echo|delay|chord|accomp|rhythm|\bpad|arp\b", -3.0),
    (r"m[eé]lod|主旋律|メロ|\btune\b|lead ?vo|main ?vo", 5.0),
    (
        r"vocal|\bvox|\bvoice(?! ?(\d|oohs))|\bvo[cz]e?\b|\bvoix"
        r"|gesang|sing(er|stimme)|canto|sopran(?!o sax)",
        3.0,
    ),
    (r"\blead\b(?! ?\d)", 1.0),
)


def describe_parts(reading: Reading) -> tuple[Part, ...]:
    """One part is the melody. In an ensemble, the lowest single line is the bass."""
    roles = [Role.DRUMS if part.drums else Role.ACCOMPANIMENT for part in reading.parts]
    pitched = [index for index, part in enumerate(reading.parts) if not part.drums]
    melody = pitched[0]
    if len(pitched) > 1:
        order = np.argsort(reading.notes["part"], kind="stable")
        edges = np.cumsum(np.bincount(reading.notes["part"]))[:-1]
        split = np.split(reading.notes.take(order), edges)
        notes = [split[index] for index in pitched]
        end = float(reading.barlines[-1])
        features = part_features(notes, along(end, *reading.clock.T) / end)
        hints = [_hint(reading.parts[index]) for index in pitched]
        melody = pitched[int(np.argmax(np.round(melody_odds(features) + hints, 6)))]
        for index, bass in zip(pitched, _low_lines(notes), strict=True):
            if bass or _called_bass(reading.parts[index]):
                roles[index] = Role.BASS
    roles[melody] = Role.MELODY
    return tuple(
        Part(
            part.name or instrument_name(part.program, part.drums), part.program, role, part.channel
        )
        for part, role in zip(reading.parts, roles, strict=True)
    )


def melody_odds(features: np.ndarray) -> np.ndarray:
    weights = _weights()
    return np.tanh(features @ weights["hidden"] + weights["bias"]) @ weights["exit"]


def _hint(part: FilePart) -> float:
    name = part.name.casefold()
    named = next((odds for pattern, odds in _NAME_HINTS if re.search(pattern, name)), 0.0)
    unlikely = _called_bass(part) or part.program in _EFFECT_PROGRAMS
    return named + 8 * part.sung - 3 * unlikely


def _called_bass(part: FilePart) -> bool:
    return part.program in _BASS_PROGRAMS or bool(_BASS_NAME.search(part.name))


def _low_lines(parts: list[np.ndarray]) -> list[bool]:
    """Which parts are mostly single notes or octaves, at the bottom and well below the rest."""
    heights = np.array([notes["pitch"].mean() for notes in parts])
    sizes = np.array([len(notes) for notes in parts])
    floor = heights[sizes >= sizes.max() / 20].min()
    low = (heights < floor + 4) & (heights < np.median(heights) - 5)
    return [bool(is_low and _is_bass_line(notes)) for is_low, notes in zip(low, parts, strict=True)]


def _is_bass_line(notes: np.ndarray) -> bool:
    """Broken chords are single notes too, but they climb out of the bass."""
    return _chordal(notes) < 0.25 and float(np.mean(notes["pitch"] > _TOP_OF_THE_BASS)) < 0.1


def _chordal(notes: np.ndarray) -> float:
    together = np.diff(notes["onset"]) < 0.05
    return np.count_nonzero(together & (np.diff(notes["pitch"]) % 12 != 0)) / len(notes)


@cache
def _weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        return dict(stored)
