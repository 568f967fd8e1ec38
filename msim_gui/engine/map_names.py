"""What each map is called, and what it means."""

from msim_gui.features.registry import FEATURES

MELODY = "Melodic Alignment"
RHYTHM = "Rhythmic Alignment"
_ALIGNMENT_MAPS = {
    MELODY: ("Aligned pitches", "How well the pitches agree, note by note, in a common key."),
    RHYTHM: ("Aligned rhythm", "How well the aligned notes agree in length and place in the beat."),
}


def map_label(name: str) -> str:
    return _ALIGNMENT_MAPS[name][0] if name in _ALIGNMENT_MAPS else FEATURES[name].label


def map_meaning(name: str) -> str:
    return _ALIGNMENT_MAPS[name][1] if name in _ALIGNMENT_MAPS else FEATURES[name].meaning
