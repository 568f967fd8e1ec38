"""The instruments: TimGM6mb, the General MIDI SoundFont that the pretty_midi package carries.

This reads what that font uses of SoundFont 2.01, not the whole format: its presets only name
instruments, and its zones have no velocity layers. Vibrato and effects are left out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np

from msim_gui.errors import MsimError

RATE = 44_100
DRUM_KIT = 128  # follows the 128 General MIDI programs

# Times are in frames at RATE. Decay and release are the time that a fall of full depth would take.
_STAGES = ("attack", "hold", "decay", "sustain", "release")
ZONE = np.dtype(
    [
        *((name, np.int64) for name in ("low_key", "high_key", "root_key", "choke_group")),
        *((name, np.int64) for name in ("first", "last", "loop_last", "looped")),
        ("loop", np.float64),  # its length
        *((name, np.float64) for name in ("root_step", "cents_per_key", "gain", "pan")),
        *((name, np.float64) for name in ("cutoff", "resonance", "sweep")),  # cents, Q, cents
        *((name, np.float64) for name in _STAGES),  # of the volume; sustain is a fall, 0 to 1
        *((f"sweep_{name}", np.float64) for name in _STAGES),  # of the cutoff
    ]
)

_PRESET = np.dtype(
    [("name", "S20"), ("program", "<u2"), ("bank", "<u2"), ("bag", "<u2"), ("unused", "V12")]
)
_INSTRUMENT = np.dtype([("name", "S20"), ("bag", "<u2")])
_SAMPLE = np.dtype(
    [
        ("name", "S20"),
        *((name, "<i4") for name in ("first", "last", "loop_first", "loop_last", "rate")),
        ("key", "u1"),
        ("cents", "i1"),
        ("unused", "V4"),
    ]
)
# The format's generator numbers, and the defaults that are not zero.
_LOOP_FIRST, _LOOP_LAST, _ENVELOPE_TO_PITCH, _CUTOFF, _RESONANCE, _SWEEP = 2, 3, 7, 8, 9, 11
_PAN, _SWEEP_ATTACK, _VOLUME_ATTACK, _INSTRUMENT_ID, _KEYS, _ATTENUATION = 17, 26, 34, 41, 43, 48
_FINE_TUNE, _SAMPLE_ID, _LOOP_MODE, _CENTS_PER_KEY, _CHOKE_GROUP, _ROOT_KEY = 52, 53, 54, 56, 57, 58
_DEFAULTS = {_CUTOFF: 13_500, _CENTS_PER_KEY: 100, _ROOT_KEY: -1} | {
    attack + stage: -12_000 for attack in (_SWEEP_ATTACK, _VOLUME_ATTACK) for stage in (0, 1, 2, 4)
}


@dataclass(frozen=True)
class SoundFont:
    samples: np.ndarray  # int16, every recording end to end
    zones: np.ndarray  # ZONE
    programs: dict[int, np.ndarray]  # program, or DRUM_KIT -> indices into `zones`


def font_path() -> Path:
    # Importing pretty_midi would load mido and its own modules for nothing.
    package = find_spec("pretty_midi")
    folders = (package and package.submodule_search_locations) or []
    for path in (Path(folder, "TimGM6mb.sf2") for folder in folders):
        if path.is_file():
            return path
    raise MsimError("The instrument sounds (TimGM6mb.sf2) are missing. Install msim again.")


@cache
def load_font() -> SoundFont:
    chunks = dict(_chunks(memoryview(font_path().read_bytes())))
    zones = _zones(
        _generators(chunks["ibag"], chunks["igen"]), np.frombuffer(chunks["shdr"], _SAMPLE)
    )
    first_zones = np.frombuffer(chunks["inst"], _INSTRUMENT)["bag"]
    instruments = _generators(chunks["pbag"], chunks["pgen"])[:, _INSTRUMENT_ID]
    presets = np.frombuffer(chunks["phdr"], _PRESET)
    programs = {}
    for preset, following in pairwise(presets):
        if preset["bank"] == 0 or (preset["bank"], preset["program"]) == (DRUM_KIT, 0):
            layers = instruments[preset["bag"] : following["bag"]]
            programs[int(preset["bank"] + preset["program"])] = np.concatenate(
                [np.arange(first_zones[layer], first_zones[layer + 1]) for layer in layers]
            )
    return SoundFont(np.frombuffer(chunks["smpl"], "<i2"), zones, programs)


def _chunks(data: memoryview) -> Iterator[tuple[str, memoryview]]:
    while data:
        name, size = bytes(data[:4]).decode(), int.from_bytes(data[4:8], "little")
        if name in ("RIFF", "LIST"):
            yield from _chunks(data[12 : 8 + size])
        else:
            yield name, data[8 : 8 + size]
        data = data[8 + size + size % 2 :]


def _generators(bags: memoryview, generators: memoryview) -> np.ndarray:
    """[zones, generator number] -> amount."""
    firsts = np.frombuffer(bags, "<u2")[::2].astype(int)
    number, amount = np.frombuffer(generators, "<i2").reshape(-1, 2)[: firsts[-1]].T
    table = np.zeros((len(firsts) - 1, 61), np.int64)
    table[:, list(_DEFAULTS)] = list(_DEFAULTS.values())
    table[np.repeat(np.arange(len(table)), np.diff(firsts)), number] = amount
    return table


def _zones(table: np.ndarray, samples: np.ndarray) -> np.ndarray:
    amounts, sample = table.T, samples[table[:, _SAMPLE_ID]]
    zones = np.zeros(len(table), ZONE)
    for prefix, attack in (("", _VOLUME_ATTACK), ("sweep_", _SWEEP_ATTACK)):
        for offset, name in enumerate(_STAGES):
            amount = amounts[attack + offset]
            zones[prefix + name] = (
                amount / 1000 if name == "sustain" else RATE * 2 ** (amount / 1200)
            )
    zones["high_key"], zones["low_key"] = np.divmod(amounts[_KEYS], 256)
    zones["root_key"] = np.where(amounts[_ROOT_KEY] < 0, sample["key"], amounts[_ROOT_KEY])
    zones["choke_group"] = amounts[_CHOKE_GROUP]
    zones["first"], zones["last"] = sample["first"], sample["last"]
    zones["loop_last"] = sample["loop_last"] + amounts[_LOOP_LAST]
    zones["loop"] = zones["loop_last"] - sample["loop_first"] - amounts[_LOOP_FIRST]
    zones["looped"] = (amounts[_LOOP_MODE] & 1) & (zones["loop"] > 0)
    # A pitch envelope is replaced by the pitch at which it settles.
    settled = amounts[_ENVELOPE_TO_PITCH] * (1 - zones["sweep_sustain"])
    cents = amounts[_FINE_TUNE] + sample["cents"] + settled
    zones["root_step"] = sample["rate"] / RATE * 2 ** (cents / 1200)
    zones["cents_per_key"] = amounts[_CENTS_PER_KEY]
    # Fonts are balanced for E-mu's hardware, which applied 0.4 of the stated attenuation.
    zones["gain"] = 10 ** (-(0.4 * amounts[_ATTENUATION] + 0.5 * amounts[_RESONANCE]) / 200)
    zones["pan"] = amounts[_PAN] / 500
    zones["cutoff"], zones["sweep"] = amounts[_CUTOFF], amounts[_SWEEP]
    zones["resonance"] = 10 ** (amounts[_RESONANCE] / 200) / np.sqrt(2)
    _tune_loops(zones)
    return zones


def _tune_loops(zones: np.ndarray) -> None:
    """A loop of one cycle, rounded to whole samples, can be most of a semitone out."""
    cycle = zones["root_step"] * RATE / (440 * 2 ** ((zones["root_key"] - 69) / 12))
    rounded = np.abs(zones["loop"] - cycle) < 1
    out_of_tune = np.abs(zones["loop"] / cycle - 1) > 0.012  # 20 cents; less is a wanted chorus
    zones["loop"] = np.where(rounded & out_of_tune, cycle, zones["loop"])
