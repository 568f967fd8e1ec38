"""Clips: what each play button sounds like, and where in the music each moment of it is.

A clip holds only the notes to play. Its samples are made on demand, a block at a time, so a whole
song starts as quickly as one bar.
"""

import io
import struct
import wave
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from msim_gui.errors import MsimError
from msim_gui.progress import Progress, silent
from msim_gui.song.model import Song, along
from msim_gui.song.rendition import Arrangement, Excerpt, Passage, Rendition, arrange
from msim_gui.sound.soundfont import RATE

if TYPE_CHECKING:
    from msim_gui.sound.mix import Mix

PAUSE = 0.8  # seconds between passages that follow one another
LONGEST_WAV = 3 * 3600  # seconds
_WAV_BLOCK = 4 * RATE


class Mode(StrEnum):
    A = "A"
    B = "B"
    THIRD = "third"
    IN_TURN = "A then B"  # and then the third, where there is one
    TOGETHER = "together"


@dataclass(frozen=True)
class Entry:
    """An excerpt's place in a clip."""

    index: int  # in the arrangement
    excerpt: Excerpt
    start: float  # seconds
    pan: float | None = None  # -1 is left and 1 is right; None keeps the instruments' own places

    @property
    def end(self) -> float:
        return self.start + float(self.excerpt.clock[-1, 1] - self.excerpt.clock[0, 1])

    def beat_at(self, seconds: float) -> float:
        beats, times = self.excerpt.clock.T
        return float(along(seconds - self.start + times[0], times, beats))

    def seconds_at(self, beat: float) -> float:
        beats, times = self.excerpt.clock.T
        return self.start + float(along(beat, beats, times) - times[0])


@dataclass(frozen=True, eq=False)
class Clip:
    entries: tuple[Entry, ...]
    statement: str  # everything that was altered

    @property
    def duration(self) -> float:
        """Seconds to the last barline. The last notes die away after it."""
        return max(entry.end for entry in self.entries)

    def quarters_at(self, seconds: float) -> dict[int, float]:
        """For each excerpt that is playing, by its index: the time in its own song."""
        playing = self._playing(seconds)
        return {e.index: float(e.excerpt.quarters(e.beat_at(seconds))) for e in playing}

    def seconds_at(self, index: int, quarters: float) -> float:
        """When a time of that excerpt's song is played: where to start from a note."""
        entry = next(entry for entry in self.entries if entry.index == index)
        seconds = entry.seconds_at(float(entry.excerpt.beats(quarters)))
        return min(max(seconds, entry.start), entry.end)

    @cached_property
    def mix(self) -> "Mix":
        from msim_gui.sound.mix import Mix  # numba is slow to import

        return Mix([(entry.excerpt.heard, entry.start, entry.pan) for entry in self.entries])

    @property
    def samples(self) -> np.ndarray:
        """int16 [frames, 2] at RATE, release tails included."""
        return self.mix.render(0, self.frames)

    @property
    def frames(self) -> int:
        return max(round(self.duration * RATE), self.mix.frames)

    def _playing(self, seconds: float) -> list[Entry]:
        return [entry for entry in self.entries if entry.start <= seconds < entry.end]


def make_clip(arrangement: Arrangement, mode: Mode = Mode.A) -> Clip:
    """Quick enough for the UI thread: no sound is made until it is played or saved."""
    if mode is Mode.TOGETHER:
        return _together(arrangement.in_step())
    alone = {Mode.A: [0], Mode.B: [1], Mode.THIRD: [2]}
    entries: list[Entry] = []
    for index in alone.get(mode, range(len(arrangement.excerpts))):
        start = entries[-1].end + PAUSE if entries else 0.0
        entries.append(Entry(index, arrangement.excerpts[index], start))
    return Clip(tuple(entries), arrangement.statement())


def song_clip(song: Song, bars: range | None = None, rendition: Rendition | None = None) -> Clip:
    """Bars of one song; all of them by default."""
    return make_clip(arrange([Passage(song, bars or range(song.bar_count))], rendition))


def wav_bytes(clip: Clip, progress: Progress = silent) -> bytes:
    """16-bit stereo, with the clip's statement as its comment."""
    if clip.duration > LONGEST_WAV:
        raise MsimError(
            f"That is over {LONGEST_WAV // 3600} hours of sound, too long to save. "
            "Choose fewer bars."
        )
    stream = io.BytesIO()
    with wave.open(stream, "wb") as wav:
        wav.setparams((2, 2, RATE, 0, "NONE", ""))
        for start in range(0, clip.frames, _WAV_BLOCK):
            progress(start / clip.frames, "Making the sound")
            wav.writeframes(clip.mix.render(start, min(_WAV_BLOCK, clip.frames - start)).tobytes())
    comment = _chunk(b"ICMT", clip.statement.encode() + b"\0")
    stream.write(_chunk(b"LIST", b"INFO" + comment))
    struct.pack_into("<I", stream.getbuffer(), 4, stream.tell() - 8)
    return stream.getvalue()


def _chunk(name: bytes, body: bytes) -> bytes:
    return struct.pack("<4sI", name, len(body)) + body + bytes(len(body) % 2)


def _together(arrangement: Arrangement) -> Clip:
    excerpts = arrangement.excerpts
    places: Sequence[tuple[float, str]] = [(-1, "on the left"), (1, "on the right")]
    placed = list(zip(excerpts, [*places, (0, "in the middle")], strict=False))
    entries = tuple(
        Entry(index, excerpt, float(excerpt.clock[0, 1]), pan)
        for index, (excerpt, (pan, _)) in enumerate(placed)
    )
    seating = ", ".join(f"{excerpt.passage.name} {side}" for excerpt, (_, side) in placed)
    return Clip(entries, f"{arrangement.statement()} Played together: {seating}.")


def warm_up() -> None:
    """Load the instruments and the sample player, so that the first click need not."""
    from msim_gui.sound.mix import warm_up

    warm_up()
