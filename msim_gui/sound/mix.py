"""Songs as voices for the sample player, each song at the same comfortable level."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from msim_gui.song.model import Song
from msim_gui.sound.sampler import AUDIBLE_FALL, VOICE, add_voices
from msim_gui.sound.soundfont import DRUM_KIT, RATE, load_font

_SHORTEST_NOTE = 0.03 * RATE
_RELEASES = (0.05 * RATE, 2.5 * RATE)  # quick enough to end a clip, slow enough not to click
_DRUM_RING = 1.5 * RATE  # files give drums any length, and mean them to ring
_PEAK, _LOUDNESS = 0.65, 0.17  # of full scale, at a song's loudest moments
_KNEE = 0.7  # above this, peaks are rounded off rather than clipped
MOST_VOICES = 512  # at once, for each song: more could not be made as fast as they are played
_STAND_INS = {78: 79}  # the font's whistle is nine semitones flat, so its ocarina plays
_PROBE, _PROBES = RATE // 8, 6


class Mix:
    def __init__(self, songs: Sequence[tuple[Song, float, float | None]]) -> None:
        """Each song with its start in seconds, and its pan or None."""
        self.voices = np.concatenate([_levelled(_voices(*placed)) for placed in songs])
        self.frames = int(self.voices["end"].max(initial=0))

    def render(self, start: int, count: int, *, tail_from: int | None = None) -> np.ndarray:
        """int16 [count, 2]. `tail_from` lays what rings on after that frame over the opening."""
        sound = _sound(self.voices, start, count)
        if tail_from is not None:
            sound += _sound(self.voices, tail_from + start, count)
        loud = np.abs(sound) > _KNEE
        excess = (np.abs(sound[loud]) - _KNEE) / (1 - _KNEE)
        sound[loud] = np.sign(sound[loud]) * (_KNEE + (1 - _KNEE) * np.tanh(excess))
        return np.rint(sound * 32_400).astype(np.int16)


def warm_up() -> None:
    _keyboard()
    _sound(np.zeros(0, VOICE), 0, 1)


def _sound(voices: np.ndarray, start: int, count: int) -> np.ndarray:
    out = np.zeros((count, 2), np.float32)
    sounding = voices[(voices["start"] < start + count) & (voices["end"] > start)]
    add_voices(out, start, sounding, load_font().zones, load_font().samples)
    return out


@cache
def _keyboard() -> np.ndarray:
    """[program, key, layer] -> zone, or -1. A key with no recording borrows the nearest."""
    font = load_font()
    keys = np.arange(128)[:, None]
    covers = {}
    for program in font.programs:
        zones = font.programs[_STAND_INS.get(program, program)]
        cover = (font.zones["low_key"][zones] <= keys) & (keys <= font.zones["high_key"][zones])
        if program != DRUM_KIT:
            recorded = np.flatnonzero(cover.any(axis=1))
            cover = cover[recorded[np.abs(keys - recorded).argmin(axis=1)]]
        covers[program] = np.where(cover, zones, -1)
    layers = max(int((cover >= 0).sum(axis=1).max()) for cover in covers.values())
    table = np.full((DRUM_KIT + 1, 128, layers), -1)
    for program, cover in covers.items():
        table[program, :, : cover.shape[1]] = -np.sort(-cover, axis=1)[:, :layers]
    return table


def _voices(song: Song, start: float, pan: float | None) -> np.ndarray:
    notes = np.concatenate([song.notes, song.drums])
    programs = np.array([part.program for part in song.parts])[notes["part"]]
    programs[len(song.notes) :] = DRUM_KIT
    layers = _keyboard()[programs, notes["pitch"]]
    which = np.nonzero(layers >= 0)[0]
    notes, drum = notes[which], programs[which] == DRUM_KIT
    voices = np.zeros(len(notes), VOICE)
    voices["zone"] = layers[layers >= 0]

    def of_zone(name: str) -> np.ndarray:
        return load_font().zones[name][voices["zone"]]

    onsets = song.seconds(notes["onset"])
    lengths = (song.seconds(notes["onset"] + notes["duration"]) - onsets) * RATE
    voices["start"] = np.rint((start + onsets) * RATE)
    voices["held"] = np.maximum(lengths, _SHORTEST_NOTE)
    voices["held"][drum & (of_zone("looped") == 0)] = _DRUM_RING
    voices["release"] = np.clip(of_zone("release"), *_RELEASES)
    _choke(voices, of_zone("choke_group"))
    cents = (notes["pitch"] - of_zone("root_key")) * of_zone("cents_per_key")
    voices["step"] = of_zone("root_step") * 2 ** (cents / 1200)

    recording = (of_zone("last") - of_zone("first")) / voices["step"]
    recording[of_zone("looped") == 1] = np.inf
    ringing = voices["held"] + AUDIBLE_FALL * voices["release"]
    voices["end"] = voices["start"] + np.minimum(recording, ringing)
    _thin(voices)

    gain = of_zone("gain") * (notes["velocity"] / 127) ** 2 / 32_768
    angle = ((of_zone("pan") if pan is None else pan) + 1) * np.pi / 4
    voices["left"], voices["right"] = gain * np.cos(angle), gain * np.sin(angle)
    return voices


def _choke(voices: np.ndarray, groups: np.ndarray) -> None:
    """A closing hi-hat, say, silences the open one."""
    for group in np.unique(groups[groups > 0]):
        members = np.flatnonzero(groups == group)
        starts = voices["start"][members]
        strokes = np.append(np.unique(starts), np.inf)
        gaps = strokes[np.searchsorted(strokes, starts, side="right")] - starts
        cut = gaps < voices["held"][members]
        voices["held"][members[cut]] = gaps[cut]
        voices["release"][members[cut]] = _RELEASES[0]


def _thin(voices: np.ndarray) -> None:
    """Where too much sounds at once, each new voice ends the one begun longest ago."""
    order = np.argsort(voices["start"], kind="stable")
    starts = voices["start"][order]
    sounding = np.arange(len(voices)) - np.searchsorted(np.sort(voices["end"]), starts, "right")
    crowded = np.flatnonzero(sounding >= MOST_VOICES)
    oldest = order[crowded - MOST_VOICES]
    voices["end"][oldest] = np.minimum(voices["end"][oldest], starts[crowded])


def _levelled(voices: np.ndarray) -> np.ndarray:
    """Set the level by listening where most is struck, and where most is sounding."""
    if not len(voices):
        return voices
    power = voices["left"] ** 2 + voices["right"] ** 2
    struck = voices["start"] // _PROBE
    released = (voices["start"] + voices["held"]) // _PROBE + 1
    attacks = np.bincount(struck, power, released.max() + 1)
    sounding = np.cumsum(attacks - np.bincount(released, power))
    held = voices[np.argsort(power * voices["held"])[-2:]]  # strings are slow to reach their level
    moments = {
        *np.argsort(attacks)[-_PROBES:],
        *np.argsort(sounding)[-_PROBES // 2 :],
        *(held["start"] + held["held"] // 2) // _PROBE,
    }
    probes = np.stack([_sound(voices, int(moment) * _PROBE, _PROBE * 3 // 2) for moment in moments])
    peak, loudness = np.abs(probes).max(), np.sqrt((probes**2).mean(axis=1).max())
    gain = 1 / max(peak / _PEAK, loudness / _LOUDNESS, 1e-4)
    voices["left"] *= gain
    voices["right"] *= gain
    return voices
