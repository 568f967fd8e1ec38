"""Which bars a song gets: the file's, the user's, or those that its notes imply."""

from msim_gui.song.model import Barring, ReadSettings
from msim_gui.song.reading import Reading


def choose_bars(reading: Reading, settings: ReadSettings) -> tuple[Reading, Barring]:
    return reading, Barring.FILE
