"""An analysis that is wanted but not yet made. A later wish builds on the one before it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from msim_gui.case.analysis import Analysis, analyse
from msim_gui.progress import Progress, silent, stage
from msim_gui.song.model import ReadSettings, Song

if TYPE_CHECKING:
    from msim_gui.engine.model import Model


class WantedSong:
    """A song that is made once, when it is first needed, however often its request is redone."""

    def __init__(self, make: Callable[[Progress], Song]) -> None:
        self._make: Callable[[Progress], Song] | Song = make

    @classmethod
    def of(cls, song: Song) -> WantedSong:
        return cls(lambda progress: song)

    @classmethod
    def from_file(cls, path: Path) -> WantedSong:
        def make(progress: Progress) -> Song:
            from msim_gui.song.load import load_song

            return load_song(path, progress=progress)

        return cls(make)

    def with_settings(self, settings: ReadSettings) -> WantedSong:
        def make(progress: Progress) -> Song:
            from msim_gui.song.load import with_settings

            song = self.get(progress)
            unchanged = song.settings == settings
            return song if unchanged else with_settings(song, settings, progress=progress)

        return WantedSong(make)

    def reloaded(self, path: Path | None = None) -> WantedSong:
        """From its own file, or from `path`. The same song where that has not changed."""

        def make(progress: Progress) -> Song:
            from msim_gui.song.load import reload_song

            song = located = self.get(progress)
            if path and song.source:
                located = replace(song, source=replace(song.source, path=str(path)))
            fresh = reload_song(located, progress=progress)
            unchanged = fresh.source and song.source and fresh.source.sha256 == song.source.sha256
            return song if unchanged else fresh

        return WantedSong(make)

    def reread(self) -> WantedSong:
        """From the bytes that it holds. The same song where they still give the same notes."""

        def make(progress: Progress) -> Song:
            from msim_gui.song.load import with_settings

            song = self.get(progress)
            fresh = with_settings(song, song.settings, progress=progress) if song.source else song
            unchanged = fresh.parts == song.parts and all(
                np.array_equal(getattr(song, name), getattr(fresh, name))
                for name in ("notes", "drums", "barlines", "bars", "clock")
            )
            return song if unchanged else fresh

        return WantedSong(make)

    def get(self, progress: Progress = silent) -> Song:
        if not isinstance(self._make, Song):
            self._make = self._make(progress)
        return self._make


@dataclass(frozen=True)
class Request:
    a: WantedSong
    b: WantedSong | None  # None compares `a` with itself
    model: Model | str | Path = "default"
    step: str | None = None  # its name in the Edit menu; None starts a new case
    swap: bool = False  # A and B have changed places since the analysis that it revises

    @classmethod
    def like(cls, analysis: Analysis) -> Request:
        b = None if analysis.alone else WantedSong.of(analysis.b)
        return cls(WantedSong.of(analysis.a), b, analysis.model, step="")

    @property
    def sides(self) -> str:
        return "ab" if self.b else "a"

    def revised(self, step: str) -> Request:
        """A change to songs that are still being opened is part of opening them."""
        return self if self.step is None else replace(self, step=step)

    def swapped(self) -> Request:
        return replace(self, a=self.b, b=self.a, swap=not self.swap) if self.b else self

    def changed(self, side: str, change: Callable[[WantedSong], WantedSong]) -> Request:
        if side == "b" and self.b:
            return replace(self, b=change(self.b))
        return replace(self, a=change(self.a))

    def fulfil(self, progress: Progress = silent) -> Analysis:
        a = self.a.get(stage(progress, 0, 0.15))
        b = self.b.get(stage(progress, 0.15, 0.3)) if self.b else None
        progress(0.3, "Comparing")
        return analyse(a, b, self.model, stage(progress, 0.3, 1))
