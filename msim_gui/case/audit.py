"""Checks what a case file stored against what this msim makes of the same songs.

The stored values are always the ones shown. They can differ after a change to msim, or because
the file was edited by other means: its hashes prove only that it is whole.
"""

from collections.abc import Iterator
from weakref import WeakSet, WeakValueDictionary

import numpy as np

from msim_gui.case.analysis import Analysis, analyse
from msim_gui.case.records import Finding, Selection
from msim_gui.case.state import Content
from msim_gui.engine.result import Comparison
from msim_gui.errors import SongError
from msim_gui.progress import Progress, silent
from msim_gui.song.model import Song

_READ_FROM_THE_FILE = ("notes", "drums", "barlines", "bars", "clock")
_TIME_SLACK = 1e-6
_SCORE_SLACK = 2e-3  # machines round differently

_unchecked_songs: WeakSet[Song] = WeakSet()
# A result is known by its raw map, which it keeps through a change of threshold.
_unchecked_results: WeakValueDictionary[int, np.ndarray] = WeakValueDictionary()


def note_as_stored(analysis: Analysis) -> None:
    _unchecked_songs.update((analysis.a, analysis.b))
    _unchecked_results[id(analysis.result.raw)] = analysis.result.raw


def discrepancies(content: Content, progress: Progress = silent) -> list[str]:
    """A sentence for each. Work done in this process, or already found sound, costs nothing."""
    return list(_discrepancies(content, progress)) if content.analysis else []


def _discrepancies(content: Content, progress: Progress) -> Iterator[str]:
    analysis = content.analysis
    assert analysis is not None
    for side, song in (("A", analysis.a), ("B", analysis.b)):
        if song in _unchecked_songs and not _reads_alike(song, progress):
            yield (
                f"The notes or bars stored for song {side} are not those that this version of msim "
                "reads from that song’s file. The results rest on the stored notes."
            )
        else:
            _unchecked_songs.discard(song)
    stored = analysis.result
    if id(stored.raw) not in _unchecked_results or analysis.outdated:
        return
    fresh = analyse(analysis.a, analysis.b, analysis.model, progress)
    if _same_result(stored, fresh.result) and all(_holds(f, fresh) for f in content.findings):
        _unchecked_results.pop(id(stored.raw), None)
    else:
        yield (
            "The stored results are shown, but this version of msim does not reproduce all of them "
            f"from the same notes and model (its score for the pair is {fresh.result.score:.2f})."
        )


def _reads_alike(song: Song, progress: Progress) -> bool:
    from msim_gui.song.load import with_settings

    if song.source is None:
        return True
    try:
        fresh = with_settings(song, song.settings, progress=progress)
    except SongError:
        return False
    return all(
        _alike(getattr(song, name), getattr(fresh, name), _TIME_SLACK)
        for name in _READ_FROM_THE_FILE
    )


def _same_result(stored: Comparison, fresh: Comparison) -> bool:
    def numbers(result: Comparison) -> list[np.ndarray]:
        rarity = np.log10(result.chance.one_in) / 100 if result.chance else 0
        scores = np.array([result.score, rarity, *(match.score for match in result.candidates)])
        return [scores, result.raw, result.strength, *result.heatmaps.values()]

    return list(stored.heatmaps) == list(fresh.heatmaps) and all(
        _alike(ours, theirs, _SCORE_SLACK)
        for ours, theirs in zip(numbers(stored), numbers(fresh), strict=True)
    )


def _holds(finding: Finding, fresh: Analysis) -> bool:
    stored, bars = finding.match, (finding.match.bars_a, finding.match.bars_b)
    ways = (fresh.align(way).match for way in (fresh.selection_for(*bars), Selection(*bars)))
    return any(
        match is not None
        and abs(match.score - stored.score) <= _SCORE_SLACK
        and np.array_equal(match.note_pairs, stored.note_pairs)
        for match in ways
    )


def _alike(stored: np.ndarray, fresh: np.ndarray, slack: float) -> bool:
    if stored.dtype.names:
        return all(_alike(stored[name], fresh[name], slack) for name in stored.dtype.names)
    return stored.shape == fresh.shape and np.allclose(stored, fresh, rtol=0, atol=slack)
