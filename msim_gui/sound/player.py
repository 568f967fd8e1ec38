"""Plays clips through pygame's mixer. No call waits for sound to be made, or for the device.

The mixer is given long, silent segments, and a thread writes the sound into them ahead of it.
Queuing short finished blocks would stutter: at each join pygame's audio thread waits for the GIL.
"""

import atexit
import os
import threading
import time
from dataclasses import dataclass, field
from types import ModuleType

import numpy as np

from msim_gui.errors import MsimError
from msim_gui.sound.clips import Clip
from msim_gui.sound.soundfont import RATE

NO_DEVICE = "No audio device was found, so nothing can be played. Clips can still be saved."
_DEVICE_BUFFER = 512  # frames, as are the next four
_BLOCK, _AHEAD = RATE // 2, 4 * RATE
_SHORTEST_SEGMENT, _SEGMENT = RATE // 5, 30 * RATE
_FADE_IN = 128  # against a click on starting inside a note
_POLL = 0.01  # seconds

_device = threading.Lock()  # pygame has one mixer, and players take turns at it


class _Segment:
    """A stretch of a clip, in the mixer's own memory. It never runs across the last barline."""

    def __init__(self, mixer: ModuleType, clip: Clip, first: int, again: bool = False) -> None:
        self._mixer, self._clip, self._again = mixer, clip, again
        self._barline = max(round(clip.duration * RATE), _SHORTEST_SEGMENT)
        self.is_tail = first >= self._barline
        end = max(clip.frames, first + 1) if self.is_tail else self._barline
        self.first, self.end = first, end if end - first < 1.5 * _SEGMENT else first + _SEGMENT
        self.sound = mixer.Sound(buffer=bytes(4 * (self.end - first)))
        self.samples = np.asarray(self.sound)
        self.began = 0.0
        self._filled = first
        self._fill_block()

    @property
    def frame(self) -> float:
        return min(self.first + (time.perf_counter() - self.began) * RATE, self.end)

    def keep_ahead(self) -> None:
        if self._filled < min(self.frame + _AHEAD, self.end):
            self._fill_block()

    def following(self, loop: bool) -> "_Segment":
        """A loop comes round at the last barline, under the notes that still ring."""
        if loop and self.end == self._barline:
            return _Segment(self._mixer, self._clip, 0, again=True)
        return _Segment(self._mixer, self._clip, self.end, self._again)

    def _fill_block(self) -> None:
        count = min(_BLOCK, self.end - self._filled)
        tail_from = self._barline if self._again else None
        block = self._clip.mix.render(self._filled, count, tail_from=tail_from)
        self.samples[self._filled - self.first :][:count] = block
        self._filled += count


@dataclass
class _Playback:
    clip: Clip
    start: float
    stopped: threading.Event = field(default_factory=threading.Event)
    segment: _Segment | None = None  # the one that is sounding


class Player:
    def __init__(self) -> None:
        self.loop = False
        self.volume = 1.0  # 0 to 1
        self.problem: str | None = None  # why nothing can be heard
        self._playback: _Playback | None = None

    @property
    def clip(self) -> Clip | None:
        """What is playing."""
        playback = self._playback
        return playback.clip if playback and not playback.stopped.is_set() else None

    @property
    def playing(self) -> bool:
        return self.clip is not None

    @property
    def sounding(self) -> bool:
        """Playing, and the first block has gone to the device."""
        playback = self._playback
        return bool(playback and playback.segment and not playback.stopped.is_set())

    @property
    def position(self) -> float | None:
        """Seconds into the clip; past its duration while the last notes die away."""
        playback = self._playback
        if not playback or playback.stopped.is_set():
            return None
        return playback.segment.frame / RATE if playback.segment else playback.start

    def open(self) -> bool:
        """Open the device now, rather than on the first click. False if there is none."""
        if not self.playing:
            with _device:
                self._mixer()
        return self.problem is None

    def play(self, clip: Clip, start: float = 0.0) -> None:
        """Replace whatever is playing. A loop goes back to the clip's beginning, not to `start`."""
        self.stop()
        latest = clip.duration - _SHORTEST_SEGMENT / RATE
        self._playback = _Playback(clip, max(min(start, latest), 0.0))
        threading.Thread(
            target=self._run, args=[self._playback], name="player", daemon=True
        ).start()

    def stop(self) -> None:
        if self._playback:
            self._playback.stopped.set()
        self._playback = None

    def close(self) -> None:
        """Stop, and let go of the device."""
        self.stop()
        with _device:
            _pygame().mixer.quit()

    def _mixer(self) -> ModuleType | None:
        pygame = _pygame()
        try:
            if not pygame.mixer.get_init():
                pygame.mixer.init(RATE, -16, 2, _DEVICE_BUFFER, allowedchanges=0)
        except pygame.error:
            self.problem = NO_DEVICE
            return None
        self.problem = None
        return pygame.mixer

    def _run(self, playback: _Playback) -> None:
        try:
            with _device:
                if not playback.stopped.is_set() and (mixer := self._mixer()):
                    atexit.register(self.close)  # before pygame takes the mixer from under us
                    try:
                        self._feed(mixer, playback)
                    finally:
                        _silence(mixer)
                        atexit.unregister(self.close)
        except MsimError as error:
            self.problem = str(error)
        finally:
            playback.stopped.set()

    def _feed(self, mixer: ModuleType, playback: _Playback) -> None:
        channel = mixer.Channel(0)
        segment = _Segment(mixer, playback.clip, round(playback.start * RATE))
        if segment.first:
            opening = segment.samples[:_FADE_IN]
            opening[:] = opening * np.linspace(0, 1, _FADE_IN)[:, None]
        if playback.stopped.is_set():
            return
        segment.sound.set_volume(self.volume)
        channel.play(segment.sound)
        segment.began, playback.segment = time.perf_counter(), segment

        following, looping = None, self.loop
        while not playback.stopped.wait(_POLL):
            if following and not channel.get_queue():
                segment, following = following, None
                segment.began, playback.segment = time.perf_counter(), segment
            if segment.is_tail:
                if not channel.get_sound():
                    return
            elif not following or looping != self.loop:
                looping = self.loop
                following = segment.following(looping)
                following.sound.set_volume(self.volume)
                channel.queue(following.sound)
            segment.keep_ahead()
            for each in filter(None, (segment, following)):
                each.sound.set_volume(self.volume)


def _silence(mixer: ModuleType) -> None:
    # A stopped channel goes on to what is queued, so that is replaced first.
    channel = mixer.Channel(0)
    channel.queue(mixer.Sound(buffer=bytes(4)))
    channel.stop()
    channel.stop()


def _pygame() -> ModuleType:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame

    return pygame
