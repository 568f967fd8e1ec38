"""Plays clips through pygame's mixer. No call waits for sound to be made, or for the device.

A thread makes each block of a clip while the one before it plays.
"""

import os
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import ModuleType

import numpy as np

from msim_gui.errors import MsimError
from msim_gui.sound.clips import Clip
from msim_gui.sound.soundfont import RATE

NO_DEVICE = "No audio device was found, so nothing can be played. Clips can still be saved."
_DEVICE_BUFFER = 512  # frames; blocks are multiples of it, so that they join inside no buffer
_FIRST_BLOCK, _LARGEST_BLOCK = 16 * _DEVICE_BUFFER, 64 * _DEVICE_BUFFER
_FADE_IN = 128  # frames, against a click on starting inside a note
_POLL = 0.01  # seconds

_device = threading.Lock()  # pygame has one mixer, and players take turns at it


@dataclass
class _Playback:
    clip: Clip
    start: float
    stopped: threading.Event = field(default_factory=threading.Event)
    block: tuple[float, float, float] | None = None  # in the clip: from, to; when it began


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
        return bool(self.playing and self._playback and self._playback.block)

    @property
    def position(self) -> float | None:
        """Seconds into the clip; past its duration while the last notes die away."""
        playback = self._playback
        if not playback or playback.stopped.is_set():
            return None
        if not playback.block:
            return playback.start
        start, end, began = playback.block
        return min(start + time.perf_counter() - began, end)

    def open(self) -> bool:
        """Open the device now, rather than on the first click. False if there is none."""
        if not self.playing:
            with _device:
                self._mixer()
        return self.problem is None

    def play(self, clip: Clip, start: float = 0.0) -> None:
        """Replace whatever is playing. A loop goes back to the clip's beginning, not to `start`."""
        self.stop()
        self._playback = _Playback(clip, min(max(start, 0.0), clip.duration))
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
                    try:
                        self._feed(mixer, playback)
                    finally:
                        _silence(mixer)
        except MsimError as error:
            self.problem = str(error)
        finally:
            playback.stopped.set()

    def _feed(self, mixer: ModuleType, playback: _Playback) -> None:
        channel = mixer.Channel(0)
        blocks = self._blocks(playback)

        def wait() -> bool:
            # pygame puts the channel back to full volume at each block, but not the block's own.
            for sound in (channel.get_sound(), channel.get_queue()):
                if sound:
                    sound.set_volume(self.volume)
            return not playback.stopped.wait(_POLL)

        for frame, samples in blocks:
            if playback.stopped.is_set():
                return
            sound = mixer.Sound(buffer=samples)
            sound.set_volume(self.volume)
            channel.queue(sound)
            while channel.get_queue() and channel.get_busy():
                if not wait():
                    return
            playback.block = (frame / RATE, (frame + len(samples)) / RATE, time.perf_counter())
        while channel.get_busy() and wait():
            pass

    def _blocks(self, playback: _Playback) -> Iterator[tuple[int, np.ndarray]]:
        """(first frame, samples). A loop comes round at the last barline, under the tails."""
        clip = playback.clip
        barline = max(round(clip.duration * RATE), _FIRST_BLOCK)
        frame, size, tail_from = round(playback.start * RATE), _FIRST_BLOCK, None
        while True:
            if self.loop and frame >= barline:
                frame, tail_from = 0, barline
            end = barline if frame < barline else clip.frames
            if frame >= end:
                return
            # A sliver of a block would be over before the next could be queued.
            count = end - frame if end - frame < size + _FIRST_BLOCK else size
            samples = clip.mix.render(frame, count, tail_from=tail_from)
            if frame and not playback.block:
                opening = samples[:_FADE_IN]
                opening[:] = opening * np.linspace(0, 1, len(opening))[:, None]
            yield frame, samples
            frame, size = frame + count, min(size * 2, _LARGEST_BLOCK)


def _silence(mixer: ModuleType) -> None:
    # The mixer's own stop also drops the queued block, which a channel's would go on to play.
    channel = mixer.Channel(0)
    while channel.get_busy() or channel.get_queue():
        channel.queue(mixer.Sound(buffer=bytes(4)))
        channel.stop()


def _pygame() -> ModuleType:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame

    return pygame
