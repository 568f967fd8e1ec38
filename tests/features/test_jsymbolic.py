"""The 33 features against jSymbolic 2.2's own output."""

import gzip
import json

import mido
import numpy as np
import pytest

from msim_gui.features.bars import Bars, Notes
from msim_gui.features.extract import bar_features
from msim_gui.features.registry import FEATURES, PAPER_FEATURES
from msim_gui.song.load import load_song

COLUMNS = ("start", "end", "pitch", "velocity")


def listed(notes, ticks, resolution, seconds):
    """One bar whose chords keep the order of the file."""
    notes = sorted(notes, key=lambda note: note["start"])
    voices = sorted({(note["track"], note["channel"]) for note in notes})

    def table(drums):
        rows = [
            (0, *(n[column] for column in COLUMNS), voices.index((n["track"], n["channel"])))
            for n in notes
            if (n["channel"] == 9) == drums
        ]
        return Notes(*np.array(rows, np.int64).reshape(-1, 6).T)

    channels = np.array([channel for _, channel in voices], np.int64)
    return Bars(table(False), table(True), channels, np.array([0, ticks]), resolution, seconds)


def first_note_off(note, notes):
    """Where jSymbolic's reader ends a note, which differs when notes of one pitch overlap."""
    same = (n for n in notes if all(n[key] == note[key] for key in ("track", "channel", "pitch")))
    return min(n["end"] for n in same if n["end"] > note["start"])


def read_bar(row):
    tick = row["tempo_us_per_quarter"] / row["ticks_per_quarter"] / 1e6
    notes = [note | {"end": first_note_off(note, row["notes"])} for note in row["notes"]]
    return listed(notes, row["bar_ticks"], row["ticks_per_quarter"], lambda t: t * tick)


def read_piece(path, with_volume):
    """A whole file as one bar, read as jSymbolic reads it."""
    file, notes, tempos, length = mido.MidiFile(path), [], {0: 500_000}, 0
    volume = {}
    for track, messages in enumerate(file.tracks):
        tick, held = 0, {}
        for m in messages:
            tick += m.time
            if m.type == "set_tempo":
                tempos[tick] = m.tempo
            elif m.is_cc(7) and with_volume:
                volume[m.channel] = m.value
            elif m.type == "note_on" and m.velocity:
                velocity = m.velocity * volume.get(m.channel, 127) // 127
                note = {"track": track, "channel": m.channel, "pitch": m.note}
                notes.append(note | {"start": tick, "velocity": velocity})
                held.setdefault((m.channel, m.note), []).append(notes[-1])
            elif m.type in ("note_on", "note_off"):
                for note in held.pop((m.channel, m.note), []):
                    note["end"] = tick
        length = max(length, tick)
    edges = [*sorted(tempos), length + 1]
    spent = np.diff(edges) * [tempos[tick] for tick in edges[:-1]] / file.ticks_per_beat / 1e6
    clock = np.cumsum([0, *spent])
    return listed(notes, length, file.ticks_per_beat, lambda t: np.interp(t, edges, clock))


def rows(path):
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


@pytest.fixture(scope="module")
def reference_bars(shared):
    return [(row, read_bar(row)) for row in rows(shared / "paper/reference-bars.jsonl.gz")]


@pytest.fixture(scope="module")
def reference_pieces(shared):
    paths = {path.name: path for path in (shared / "data/saner-chen").glob("*/*.mid")}
    pieces = rows(shared / "paper/reference-pieces.jsonl.gz")
    return {
        with_volume: [(row, read_piece(paths[row["source"]], with_volume)) for row in pieces]
        for with_volume in (False, True)
    }


def corrected(name, row, bars):
    """jSymbolic's value with its known bug undone, or None where it cannot be."""
    value, notes = row["features"][name], bars.notes
    if name == "Pitch Class Kurtosis" and value:
        n = len(notes.pitch)
        return value - 6 * (n - 1) ** 2 / ((n - 2) * (n - 3))
    if name == "Polyrhythms - Tempo Standardized":
        return 1 - value if any(row["variants"]["Beat Histogram Tempo Standardized"]) else 0
    if name == "Chord Duration" and value:
        spans = zip(notes.start, notes.end, strict=True)
        ticks = len(set().union(*(range(start, end) for start, end in spans)))
        first, last = np.diff(bars.seconds(np.array([0, 1, bars.barlines[1]]))).cumsum()
        per_tick = first * bars.barlines[1] / last / bars.ticks_per_quarter
        return ticks / round((ticks + 1) / (value / per_tick + 1)) * per_tick
    if name == "Chord Type Histogram":
        sounding = (notes.pitch[(notes.start <= t) & (t < notes.end)] for t in notes.start)
        if any(127 in pitches or len(set(pitches % 12)) == 12 for pitches in sounding):
            return None
    return value


def differing(name, reference):
    wrong, compared = [], 0
    for row, bars in reference:
        expected = corrected(name, row, bars)
        if expected is not None and name not in row["rounding_sensitive"]:
            compared += 1
            if not np.allclose(FEATURES[name].compute(bars)[0], expected, rtol=0, atol=2e-6):
                wrong.append((row["source"], row.get("bar")))
    assert compared >= len(reference) - 5
    return wrong


@pytest.mark.parametrize("name", FEATURES)
def test_equal_on_the_reference_bars(name, reference_bars):
    assert len(reference_bars) == 449
    assert differing(name, reference_bars) == []


@pytest.mark.parametrize("name", FEATURES)
def test_equal_on_the_reference_pieces(name, reference_pieces):
    # jSymbolic's pulses weigh each velocity by its channel's volume, which a Song does not keep.
    pieces = reference_pieces[any(word in name for word in ("Beat", "Pulses", "Polyrhythms"))]
    assert len(pieces) == 46
    assert differing(name, pieces) == []


def test_equal_from_the_files_where_the_order_of_a_chord_is_no_matter(shared, reference_bars):
    folder, compared = shared / "data/saner-chen/training", 0
    for path in folder.glob("BellaCiao*.mid"):
        features = bar_features(load_song(path), PAPER_FEATURES[1:])
        for row in (row for row, _ in reference_bars if row["source"] == path.name):
            for name in set(features) - set(row["rounding_sensitive"]):
                assert features[name][row["bar"] - 1] == pytest.approx(
                    row["features"][name], abs=2e-6
                )
            compared += 1
    assert compared == 40
