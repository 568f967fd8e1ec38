"""Turns songs.toml, which explains its own notation, into the MIDI files in resources/examples."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from msim_gui.song.edit import in_order
from msim_gui.song.model import BAR, NOTE, Part, Role, Song
from msim_gui.song.write_midi import midi_bytes

HERE = Path(__file__).parent
LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
CHORDS = {
    "": (0, 4, 7),
    "m": (0, 3, 7),
    "7": (0, 4, 7, 10),
    "m7": (0, 3, 7, 10),
    "maj7": (0, 4, 7, 11),
}
DRUMS = {"kick": 36, "snare": 38, "hi-hat": 42, "pedal-hi-hat": 44, "crash": 49, "ride": 51}
MELODY_VELOCITY, DOWNBEAT_ACCENT = 92, 6
STROKES = {"X": 72, "x": 50}

Row = tuple[int, float, float, int]  # pitch, onset, duration, velocity


def split_name(name: str) -> tuple[int, str]:
    """ "F#m" is (6, "m"), and "Bb4" is (10, "4")."""
    letter, accidental, rest = re.fullmatch(r"([A-G])([#b]?)(.*)", name).groups()
    return LETTERS[letter] + {"#": 1, "b": -1, "": 0}[accidental], rest


def pitch_of(name: str) -> int:
    step, octave = split_name(name)
    return step + 12 * (int(octave) + 1)


def read_bar(text: str, beats: int) -> Iterator[tuple[str, float, float]]:
    """(symbol, onset in the bar, duration)."""
    onset = 0.0
    for token in text.split():
        symbol, _, length = token.partition(":")
        yield symbol, onset, float(length or 1)
        onset += float(length or 1)
    if onset != beats:
        raise ValueError(f"{text!r} lasts {onset} quarter notes, not {beats}")


def chord_pitches(symbol: str, chord: str, lowest: int) -> list[int]:
    step, quality = split_name(chord)
    root = lowest + (step - lowest) % 12
    close = sorted(lowest + (step + interval - lowest) % 12 for interval in CHORDS[quality])
    if symbol in "abcd":
        return [[*close, close[0] + 12]["abcd".index(symbol)]]
    return {"X": close, "R": [root], "F": [root + 7], "O": [root + 12], "r": []}[symbol]


def accompany(part: dict[str, Any], chords: list[str], beats: int, last: bool) -> Iterator[Row]:
    """One bar of a part. A note is struck again where the chord changes under it."""
    pattern = f"{'R' if 'R' in part['pattern'] else 'X'}:{beats}" if last else part["pattern"]
    share = beats / len(chords)
    changes = [i * share for i in range(1, len(chords)) if chords[i] != chords[i - 1]]
    for symbol, onset, duration in read_bar(pattern, beats):
        starts = [onset, *(change for change in changes if onset < change < onset + duration)]
        for start, end in zip(starts, [*starts[1:], onset + duration], strict=True):
            for pitch in chord_pitches(
                symbol, chords[int(start / share)], pitch_of(part["lowest"])
            ):
                yield pitch, start, end - start, part["velocity"]


def drum(kit: dict[str, str], beats: int, last: bool) -> Iterator[Row]:
    for name, line in ({"kick": "X", "crash": "X"} if last else kit).items():
        for place, stroke in enumerate(line):
            if stroke in STROKES:
                yield DRUMS[name], place * beats / len(line), 0.25, STROKES[stroke]


def bars_of(source: dict[str, Any]) -> Iterator[tuple[str, list[str], list[str]]]:
    """(melody, chords, the parts that accompany) for each bar in playing order."""
    for entry in source["form"]:
        name, *playing = entry.split()
        section = source["sections"][name]
        bars = zip(section["notes"].split("|"), section["chords"].split("|"), strict=True)
        for notes, chords in bars:
            yield notes, chords.split(), playing or [*source["parts"], "Drums"]


def song_of(source: dict[str, Any]) -> Song:
    beats, bars = source["beats"], list(bars_of(source))
    parts = [Part(source["melody"]["name"], source["melody"]["program"], Role.MELODY)]
    parts += [Part(name, p["program"], Role.ACCOMPANIMENT) for name, p in source["parts"].items()]
    parts.append(Part("Drums", 0, Role.DRUMS))
    played: dict[str, list[list[float]]] = {part.name: [] for part in parts}
    melody = played[parts[0].name]
    for number, (notes, chords, playing) in enumerate(bars):
        last = number == len(bars) - 1
        rows: dict[str, list[Row]] = {parts[0].name: []}
        for symbol, onset, duration in read_bar(notes, beats):
            if symbol == "~":
                melody[-1][2] += duration
            elif symbol != "r":
                rows[parts[0].name].append((pitch_of(symbol), onset, duration, MELODY_VELOCITY))
        for name in playing:
            if name == "Drums":
                rows[name] = list(drum(source.get("drums", {}), beats, last and "drums" in source))
            else:
                rows[name] = list(accompany(source["parts"][name], chords, beats, last))
        for name, own in rows.items():
            played[name] += [
                [pitch, number * beats + onset, duration, velocity + DOWNBEAT_ACCENT * (not onset)]
                for pitch, onset, duration, velocity in own
            ]
    every = [(*row, index) for index, own in enumerate(played.values()) for row in own]
    table = in_order(np.array(every, NOTE))
    is_drum = table["part"] == len(parts) - 1
    return Song(
        title=source["title"],
        notes=table[~is_drum],
        drums=table[is_drum],
        parts=tuple(parts),
        barlines=np.arange(len(bars) + 1.0) * beats,
        bars=np.array([(number + 1, 0, beats, 4) for number in range(len(bars))], BAR),
        clock=np.array([[0, 0], [1, 60 / source["tempo"]]], float),
    )


def build() -> dict[str, bytes]:
    """File name -> contents."""
    sources = tomllib.loads((HERE / "songs.toml").read_text("utf-8"))
    return {f"{source['title']}.mid": midi_bytes(song_of(source)) for source in sources.values()}


if __name__ == "__main__":
    for file_name, data in build().items():
        (HERE.parents[1] / "resources" / "examples" / file_name).write_bytes(data)
