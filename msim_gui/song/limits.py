"""How large a song may be. Readers check these before they build anything large."""

import re
from dataclasses import dataclass
from itertools import islice

from msim_gui.errors import SongError


@dataclass(frozen=True)
class Limit:
    most: int
    wording: str

    def check(self, amount: float) -> None:
        if not amount <= self.most:  # also refuses NaN
            raise SongError(f"the file is over the limit of {self.wording}")

    def check_matches(self, pattern: str, text: str, shared_by: int = 1) -> None:
        """Count `pattern` in `text`, but no further than the limit."""
        found = islice(re.finditer(pattern, text), self.most * shared_by + 1)
        self.check(sum(1 for _ in found) / shared_by)


BYTES = Limit(50 * 2**20, "50 MB (after unzipping)")
NOTES = Limit(500_000, "500,000 notes")
BARS = Limit(5_000, "5,000 bars")
PARTS = Limit(1_000, "1,000 parts")
MIDI_SETTINGS = Limit(1_000_000, "1,000,000 tempo, text and instrument events")
QUARTERS = Limit(80_000, "80,000 quarter notes of length (5,000 bars of 16)")
SIGNS = Limit(3_000_000, "3,000,000 signs of notation")
