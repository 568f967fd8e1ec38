"""What a stored case must satisfy before any view or export may rely on it."""

import numpy as np

from msim_gui.case.analysis import Analysis
from msim_gui.case.archive import Damage
from msim_gui.case.file import MAX_FINDINGS
from msim_gui.case.state import Content
from msim_gui.engine.map_names import map_label
from msim_gui.engine.result import Chance, Match
from msim_gui.features.registry import FEATURES
from msim_gui.library.packing import check_song
from msim_gui.library.results import PriorArt
from msim_gui.song.model import BAR, NOTE, Song


def check_content(content: Content) -> None:
    """Raises Damage or LookupError."""
    analysis = content.analysis
    if analysis is None:
        raise Damage("it holds no songs")
    _check_result(analysis)
    _require(len(content.findings) <= MAX_FINDINGS, f"it has over {MAX_FINDINGS:,} findings")
    _require(len({f.id for f in content.findings}) == len(content.findings), "findings repeat")
    for finding in content.findings:
        match = finding.selection.match
        if match is None or not finding.selection.covers(match):
            raise Damage("a finding lacks its match")
        _check_match(match, analysis.a, analysis.b)
        if finding.prior_art:
            _check_prior_art(finding.prior_art, analysis)
    _require(len(set(content.pinned)) == len(content.pinned), "pinned maps repeat")
    for pinned in content.pinned:
        _require(pinned.metric in FEATURES[pinned.feature].metrics, "a pinned map is unknown")


def check_stored_song(song: Song) -> None:
    kinds = (song.notes.dtype, song.drums.dtype, song.bars.dtype, song.barlines.dtype)
    _require((*kinds, song.clock.dtype) == (NOTE, NOTE, BAR, float, float), "a song is malformed")
    check_song(song)
    playable = all(0 <= part.program < 128 and 0 <= part.channel < 16 for part in song.parts)
    classes = {value for chord in song.chords for value in (chord.root, *chord.pitch_classes)}
    _require(playable and classes <= set(range(12)), "a song's parts or chords are impossible")
    chosen, tune = song.settings.parts or (), song.settings.tune or 0
    _require(
        all(0 <= part < len(song.parts) for part in chosen) and tune >= 0,
        "a song's settings do not fit it",
    )


def _check_result(analysis: Analysis) -> None:
    result, shape = analysis.result, (analysis.a.bar_count, analysis.b.bar_count)
    _require(
        analysis.outdated or result.model == analysis.model.identity,
        "it misdescribes its model",
    )
    _check_shares(result.score, result.threshold, result.model.threshold, *result.weights.values())
    _check_chance(result.chance)
    _require(abs(result.key_shift) < 128, "a map’s transposition is impossible")
    for image in (result.raw, result.strength, *result.heatmaps.values()):
        _require(image.shape == shape and image.dtype == np.float32, "a map does not fit the songs")
        _check_shares(image.min(), image.max())
    for name in result.heatmaps:
        map_label(name)
    _require({*result.weights, *result.undefined} <= result.heatmaps.keys(), "a map is missing")
    for blanks in result.undefined.values():
        for blank, count in zip(blanks, shape, strict=True):
            _require(blank.shape == (count,) and blank.dtype == bool, "a map's blanks do not fit")
    for match in result.candidates:
        _check_match(match, analysis.a, analysis.b)


def _check_match(match: Match, a: Song, b: Song) -> None:
    pairs = match.note_pairs
    _require(pairs.shape[1:] == (2,) and pairs.dtype.kind == "i", "a match's notes are not pairs")
    sides = ((a, match.bars_a, match.part_a), (b, match.bars_b, match.part_b))
    for (song, bars, part), notes in zip(sides, pairs.T, strict=True):
        _require(0 <= bars.start < bars.stop <= song.bar_count, "a match lies outside its song")
        _require(part is None or 0 <= part < len(song.parts), "a match names a missing part")
        _require(((notes >= 0) & (notes < len(song.notes))).all(), "a match names a missing note")
    _require(abs(match.transposition) < 128, "a match's transposition is impossible")
    _require(1 / 16 <= match.time_ratio <= 16, "a match's note values are impossible")
    _check_shares(match.score, *map(abs, match.contributions.values()))
    _check_chance(match.chance)
    for name in match.contributions:
        map_label(name)
    for repeat in match.repeats:
        _require(not repeat.repeats, "repeats are nested")
        _check_match(repeat, a, b)


def _check_prior_art(art: PriorArt, analysis: Analysis) -> None:
    _require(0 <= art.count <= art.scope.library_size, "prior art outnumbers its library")
    searched = {"a": analysis.a, "b": analysis.b}[art.side]
    for work in art.works:
        _check_match(work.match, searched, work.song)


def _check_chance(chance: Chance | None) -> None:
    _require(chance is None or 0 < chance.one_in < 1e100, "a chance is impossible")


def _check_shares(*values: float) -> None:
    _require(all(0 <= value <= 1 + 1e-5 for value in values), "a score is not between 0 and 1")


def _require(condition: bool | np.bool_, fault: str) -> None:
    if not condition:
        raise Damage(fault)
