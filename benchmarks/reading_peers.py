"""msim's readers beside other programs, on files drawn from the corpus that music21 installs."""

import io
import random
import re
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, redirect_stderr
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from msim_gui import MsimError, Song
from msim_gui.song.formats import tune_titles
from msim_gui.song.load import read_song
from msim_gui.song.musicxml_file import unzipped
from msim_gui.song.text import decode_text
from msim_gui.song.unfold import unfold
from msim_gui.song.write_midi import midi_bytes

_SUFFIXES = {"musicxml": (".mxl", ".xml"), "humdrum": (".krn",), "abc": (".abc",)}
_LARGEST = 400_000  # characters: music21 takes minutes over a long quartet

Notes = Counter[tuple[int, float]]  # pitch and onset


def drawn(kind: str, sample: int, seed: int) -> Iterator[tuple[str, str]]:
    """Names and texts of single pieces, from each collection in turn: a few are most of it."""
    from music21 import common

    draw, root = random.Random(seed), Path(common.getCorpusFilePath())
    collections: dict[str, list[Path]] = {}
    for path in sorted(root.rglob("*")):
        if path.suffix in _SUFFIXES[kind]:
            collections.setdefault(path.relative_to(root).parts[0], []).append(path)
    turns = [
        (turn, draw.random(), path)
        for paths in collections.values()
        for turn, path in enumerate(draw.sample(paths, len(paths)))
    ]
    for _, _, path in sorted(turns):
        data = path.read_bytes()
        text = decode_text(unzipped(data) if path.suffix == ".mxl" else data)
        if kind == "abc" and len(tune_titles(data, path.name)) > 1:
            text = "X:" + draw.choice(f"\n{text}".split("\nX:")[1:])
        if sample and len(text) < _LARGEST:
            sample -= 1
            yield str(path.relative_to(root)), text
        if not sample:
            return


def as_mei(text: str) -> str:
    import verovio

    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none", "xmlIdSeed": 1})
    return toolkit.getMEI() if toolkit.loadData(text) else ""


def notes_of(song: Song) -> Notes:
    return Counter((p, round(at, 2)) for p, at in song.notes[["pitch", "onset"]].tolist())


def played_once(text: str) -> Song:
    """With no repeat taken, which is how music21 imports a score."""
    with ExitStack() as patches:
        for name in ("musicxml", "kern", "abc", "mei"):
            patches.enter_context(
                patch(
                    f"msim_gui.song.read_{name}.unfold",
                    lambda score: unfold(replace(score, order=list(range(len(score.bars))))),
                )
            )
        return read_song(text.encode(), "piece")


def music21_notes(text: str, kind: str) -> Notes:
    """Under msim's rules: sounding pitch, ties joined, no grace notes or chord symbols."""
    from music21 import chord, converter, harmony

    # Without a version, music21 holds no accidental to the end of its bar.
    text = f"%abc-2.1\n{text}" if kind == "abc" else text
    with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
        score = converter.parseData(text, format=kind)
        score.toSoundingPitch(inPlace=True)
    return Counter(
        (note.pitch.midi, round(float(event.offset), 2))
        for event in score.flatten().notes
        if not isinstance(event, harmony.Harmony) and not event.duration.isGrace
        for note in (event.notes if isinstance(event, chord.Chord) else [event])
        if note.isNote and (note.tie is None or note.tie.type == "start")
    )


class Tally:
    def __init__(self) -> None:
        self.files = self.same = self.notes = self.same_pitches = 0
        self.remarks: list[str] = []

    def add(self, name: str, ours: Notes, theirs: Notes) -> None:
        pitches = [Counter(pitch for pitch, _ in notes.elements()) for notes in (ours, theirs)]
        self.files += 1
        self.same += ours == theirs
        self.notes += max(ours.total(), theirs.total())
        self.same_pitches += (pitches[0] & pitches[1]).total()
        if ours != theirs:
            first = min(at for _, at in (ours - theirs) + (theirs - ours))
            self.remarks.append(
                f"{name}: {(ours & theirs).total()} alike of {ours.total()} and {theirs.total()}, "
                f"first apart at quarter {first:g}"
            )

    def print(self, heading: str, more: str) -> None:
        print(
            f"{heading}: {self.same} of {self.files} alike in every pitch and onset; "
            f"{self.same_pitches / self.notes:.2%} of {self.notes:,} pitches agree; {more}",
            *self.remarks,
            sep="\n  ",
        )


def against_music21(sample: int, seed: int) -> None:
    """music21 installs next to no MEI, so verovio writes it from the MusicXML files."""
    for kind in (*_SUFFIXES, "mei"):
        tally, seconds = Tally(), np.zeros(2)
        for name, source in drawn("musicxml" if kind == "mei" else kind, sample, seed):
            # music21 refuses verovio's lyrics.
            text = (
                re.sub(r"(?s)<verse .*?</verse>", "", as_mei(source)) if kind == "mei" else source
            )
            try:
                times = [time.process_time()]
                ours = notes_of(played_once(text))
                times.append(time.process_time())
                theirs = music21_notes(text, kind)
            except Exception as error:  # music21 raises many kinds
                who = "msim" if isinstance(error, MsimError) else "music21"
                tally.remarks.append(f"{name}: {who} refuses it: {str(error)[:80]}")
                continue
            seconds += np.diff([*times, time.process_time()])
            tally.add(name, ours, theirs)
        tally.print(f"{kind} and music21", f"{seconds[1] / seconds[0]:.0f} times as fast")


def across_formats(sample: int, seed: int) -> None:
    """Each piece beside verovio's MEI of it, and beside msim's own MIDI export. Repeats count."""
    for kind in _SUFFIXES:
        # verovio is no witness for ABC: it skips "::" repeats, and notes after the last barline.
        tallies = {other: Tally() for other in ("MEI", "MIDI")[kind == "abc" :]}
        same_bars = Counter[str]()
        for name, text in drawn(kind, sample, seed):
            for other, tally in tallies.items():
                try:
                    song = read_song(text.encode(), "piece")
                    data = as_mei(text).encode() if other == "MEI" else midi_bytes(song)
                    twin = read_song(data, "twin")
                except MsimError as error:
                    tally.remarks.append(f"{name}: {error}")
                    continue
                tally.add(name, notes_of(song), notes_of(twin))
                openings = [np.round(each.barlines[:-1], 2).tolist() for each in (song, twin)]
                # MIDI has no rests, so it ends with its last note.
                shared = len(openings[1]) if other == "MIDI" else None
                if openings[0][:shared] == openings[1]:
                    same_bars[other] += 1
                else:
                    tally.remarks.append(f"{name}: other barlines ({twin.barring})")
        for other, tally in tallies.items():
            tally.print(f"{kind} and its {other}", f"{same_bars[other]} have the same barlines")
