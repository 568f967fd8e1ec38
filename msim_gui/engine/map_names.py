"""What each map is called, and what it means."""

from msim_gui.features.registry import FEATURES

ALIGNMENT = MELODY, RHYTHM, OVERLAY, VOCABULARY = (
    "Melodic Alignment",
    "Rhythmic Alignment",
    "Beat-Grid Overlay",
    "Shared Vocabulary",
)
_ALIGNMENT_MAPS = {
    MELODY: ("Aligned pitches", "How well the pitches agree, note by note, in a common key."),
    RHYTHM: (
        "Aligned rhythm",
        "How well the aligned notes agree in their timing, exactly or nearly.",
    ),
    OVERLAY: ("Beat-grid overlay", "How long the same pitch sounds at the same moment in both."),
    VOCABULARY: (
        "Shared vocabulary",
        "How far the two lines use the same small figures and rhythms, in any order.",
    ),
}


def map_label(name: str) -> str:
    return _ALIGNMENT_MAPS[name][0] if name in _ALIGNMENT_MAPS else FEATURES[name].label


def map_meaning(name: str) -> str:
    return _ALIGNMENT_MAPS[name][1] if name in _ALIGNMENT_MAPS else FEATURES[name].meaning
