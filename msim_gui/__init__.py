"""msim: see, hear and report where two songs are alike."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Resolved on first use, so that the window can appear before the heavy libraries load.
_PUBLIC = {
    "MsimError": "errors",
    "Song": "song.model",
    "load_song": "song.load",
    "Comparison": "engine.result",
    "Match": "engine.result",
    "compare": "engine.compare",
    "load_model": "engine.model",
    "Cancelled": "errors",
    "parse_bars": "song.labels",
    "bar_features": "features.extract",
    "match_passage": "engine.compare",
    "explain": "engine.explain",
    "arrange_match": "engine.counts",
    "analyse": "case.analysis",
    "Content": "case.state",
    "examples": "song.examples",
    "Rendition": "song.rendition",
    "Mode": "sound.clips",
    "make_clip": "sound.clips",
    "song_clip": "sound.clips",
    "wav_bytes": "sound.clips",
    "Player": "sound.player",
    "Library": "library.store",
    "add_to_library": "library.adding",
    "add_starter": "library.starter",
    "import_metadata": "library.metadata",
    "search_library": "library.search",
    "find_prior_art": "library.prior_art",
    "check_originality": "library.originality",
    "load_case": "case.file",
    "save_case": "case.file",
    "write_report": "exhibits.report.write",
    "write_exhibits": "exhibits.folder",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_PUBLIC[name]}"), name)
