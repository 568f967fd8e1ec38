"""A guess at what each part does."""

import numpy as np

from msim_gui.song.edit import top_line
from msim_gui.song.instruments import instrument_name
from msim_gui.song.model import Part, Role
from msim_gui.song.reading import Reading


def describe_parts(reading: Reading) -> tuple[Part, ...]:
    roles = [Role.DRUMS if part.drums else Role.ACCOMPANIMENT for part in reading.parts]
    scores = {}
    for index, part in enumerate(reading.parts):
        notes = reading.notes.compress(reading.notes["part"] == index)
        if part.drums or not len(notes):
            continue
        pitch = notes["pitch"].mean()
        single = len(top_line(notes)) / len(notes)
        scores[index] = 4 * single + np.log(len(notes)) / 2 - abs(pitch - 70) / 6 + 5 * part.sung
        if pitch < 50 and single > 0.7:
            roles[index] = Role.BASS
    roles[max(scores, key=scores.__getitem__)] = Role.MELODY
    return tuple(
        Part(
            part.name or instrument_name(part.program, part.drums), part.program, role, part.channel
        )
        for part, role in zip(reading.parts, roles, strict=True)
    )
