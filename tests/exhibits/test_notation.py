from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from msim_gui.engine.counts import mark_notes
from msim_gui.exhibits.figure import PAGE_HEIGHT
from msim_gui.exhibits.notation.breaks import break_score
from msim_gui.exhibits.notation.musicxml import musicxml_bytes
from msim_gui.exhibits.notation.pages import notation_pages
from msim_gui.exhibits.notation.score import aligned_score
from msim_gui.exhibits.notation.spelling import Clef, choose_clef, degree, spell
from msim_gui.exhibits.notation.system import System
from msim_gui.song.key import key_of
from msim_gui.song.rendition import Rendition
from tests.matches import paired, worked_example
from tests.songs import line, song_of

pytestmark = pytest.mark.usefixtures("qapp")


def names(pitches, key):
    return " ".join(p.letter + "#" * p.alter + "b" * -p.alter for p in spell(pitches, key))


def written(lengths, beats=4):
    """A bar as text: 4 is a quarter, "~" a tie, "t" a triplet's note, "r" a rest."""
    song = song_of(line([60 if length > 0 else None for length in lengths], np.abs(lengths)), beats)
    staff = aligned_score(song, song, paired(song, song)).staves[0]
    return " ".join(
        f"{'r' * (s.note is None)}{384 // s.value}{'.' * s.dots}"
        f"{'t' * (s.triplet is not None)}{'~' * s.tied_on}"
        for s in staff.symbols(staff.bars[0])
    )


def text_of(figure):
    return " ".join(" ".join(ElementTree.fromstring(figure.svg()).itertext()).split())


def test_spelling_follows_the_key_and_the_direction():
    assert names([63, 65, 67, 68, 70], key_of(3, "major")) == "Eb F G Ab Bb"
    assert names([60, 61, 62, 61, 60], key_of(0, "major")) == "C C# D Db C"
    assert names([69, 68, 69], key_of(9, "minor")) == "A G# A"
    assert names([62, 61, 70], key_of(2, "minor")) == "D C# Bb"


def test_degrees_and_clefs():
    key = key_of(9, "minor")
    assert [degree(p, key) for p in spell([69, 72, 76, 68], key)] == ["1", "♭3", "5", "7"]
    assert choose_clef(spell([36, 43, 48], key)) is Clef.BASS
    assert choose_clef(spell([60, 67, 76], key)) is Clef.TREBLE


@pytest.mark.parametrize(
    ("lengths", "beats", "expected"),
    [
        ([1, 2, 1], 4, "4 2 4"),
        ([1.5, 1.5, 1], 4, "4. 8~ 4 4"),
        ([0.5, 1, 0.5, 2], 4, "8 4 8 2"),
        ([0.75, 0.75, 0.5, 2], 4, "8. 16~ 8 8 2"),
        ([2 / 3, 2 / 3, 2 / 3, 1 / 3, 1 / 3, 1 / 3, 1], 4, "4t 4t 4t 8t 8t 8t 4"),
        ([1, -2, 1], 4, "4 r4 r4 4"),
        ([1, 2], 3, "4 2"),
        ([3, 2, 3], 4, "2. 4~"),
    ],
)
def test_rhythms_are_written_as_an_engraver_would(lengths, beats, expected):
    assert written(lengths, beats) == expected


def test_an_accidental_lasts_for_its_bar():
    song = song_of(line([60, 66, 66, 65, 66, 67, 64, 60] + [60, 64, 65, 67] * 3))
    staff = aligned_score(song, song, paired(song, song)).staves[0]
    signs = [s.accidental for bar in staff.bars[:2] for s in staff.symbols(bar)]
    assert signs == [None, 1, None, 0, 1, None, None, None]


@pytest.mark.parametrize("same_tempo", [False, True])
@pytest.mark.parametrize(
    ("beats", "ratio", "late"), [(4, 1, 0), (3, 1, 1.5), (4, 2, 3), (5, 0.5, 1)]
)
def test_notes_line_up_across_metres_note_values_and_places_in_the_bar(
    beats, ratio, late, same_tempo
):
    rng = np.random.default_rng(beats)
    cells = [[1], [0.5, 0.5], [0.75, 0.25], [1.5, 0.5], [2]]
    lengths = np.concatenate([cells[i] for i in rng.integers(0, len(cells), 30)])
    pitches = rng.integers(60, 76, len(lengths))
    a, b = song_of(line(pitches, lengths)), song_of(line(pitches, lengths * ratio, late), beats)
    score = aligned_score(a, b, paired(a, b, time_ratio=ratio), Rendition(same_tempo=same_tempo))
    places = [{}, {}]
    for number, span in enumerate(break_score(score, 450)):
        for head in System(score, span).heads:
            if head.struck:
                places[head.item.staff][head.struck.index] = (number, head.centre.x())
    above, below = (np.array([own[i] for i in range(len(pitches))]) for own in places)
    assert above[-1, 0] > 0
    assert above == pytest.approx(below, abs=1.1)  # a whole note's head is wider
    assert above.tolist() == sorted(above.tolist())


def test_notes_played_early_and_late_still_stand_one_above_the_other():
    pitches = [60, 62, 64, 65, 67, 65, 64, 62]
    a, b = (
        song_of([(pitch, 1 + beat + lag, 0.8, 0) for beat, pitch in enumerate(pitches)])
        for lag in (-0.08, 0.08)
    )
    top, lower = aligned_score(a, b, paired(a, b)).staves
    assert [top.beat(n.start) for n in top.notes] == [lower.beat(n.start) for n in lower.notes]


def test_a_stray_bass_note_is_drawn_near_the_staff_with_an_octave_sign():
    song = song_of(line([72, 74, 36, 76, 77, 79, 77, 76] * 2))
    assert "15mb" in text_of(notation_pages(aligned_score(song, song, paired(song, song)))[0])


@pytest.mark.parametrize("longer", [0, 1, 2])
def test_the_other_staves_wait_while_one_holds_a_note(longer):
    pitches = [60, 62, 64, 65, 67, 69, 71, 72, 71, 69, 67, 65]
    a, b, c = (
        song_of(line(pitches, [1, 1, 1, 1, 1, 21 if i == longer else 1, 1, 1, 1, 1, 1, 1]))
        for i in range(3)
    )
    score = aligned_score(a, b, paired(a, b), earlier=[(c, paired(a, c))])
    assert [len(staff.blanks) for staff in score.staves] == [i != longer for i in range(3)]
    for staff in score.staves:
        assert [staff.beat(note.start) for note in staff.notes] == [*range(6), *range(26, 32)]
    assert score.staves[(longer + 1) % 3].beat_at(6.5) == 26.5
    assert "grey blank is not a rest" in text_of(notation_pages(score)[0])
    assert b"blanks" not in musicxml_bytes(score)


def test_the_switches_act_and_are_stated():
    a, b, match = worked_example()
    plain = aligned_score(a, b, match)
    moved = aligned_score(a, b, match, Rendition(same_key=True), degrees=True)
    assert [s.notes[0].pitch.midi for s in plain.staves] == [60, 62]
    assert [s.notes[0].pitch.midi for s in moved.staves] == [60, 60]
    assert moved.staves[0].key == moved.staves[1].key
    assert "unaltered" in text_of(notation_pages(plain)[0])
    assert "transposed down 2 semitones" in text_of(notation_pages(moved)[0])


def test_staves_carry_the_counts_marks_and_printed_bar_numbers():
    a, b, match = worked_example()
    bars = b.bars.copy()
    bars["number"] += 40
    b = replace(b, bars=bars, title="<b>&=Second")
    score = aligned_score(a, b, match)
    assert {n.index: n.mark for n in score.staves[1].notes} == mark_notes(a, b, match).marks_b
    (page,) = notation_pages(score)
    assert "<b>&=Second" in text_of(page)
    assert "41 42" in text_of(page)
    assert b"<image" not in page.svg()


def test_a_third_passage_is_marked_against_the_first():
    a, b, match = worked_example()
    earlier = song_of(line([67, 69, 60, 60], start=2))
    work = (earlier, paired(a, earlier, transposition=7))
    score = aligned_score(a, b, match, Rendition(same_key=True), earlier=[work])
    assert [staff.side for staff in score.staves] == ["A", "B", "C"]
    assert sorted(score.links[1]) == [0, 1]
    assert len({staff.beat(staff.notes[0].start) for staff in score.staves}) == 1
    assert notation_pages(score)


def test_a_long_passage_is_cut_off_and_says_so():
    song = song_of(line(60 + np.arange(4000) % 12, 0.5))
    pages = notation_pages(aligned_score(song, song, paired(song, song)), headroom=300, max_pages=2)
    assert len(pages) == 2
    assert pages[0].height <= PAGE_HEIGHT - 300
    assert all(page.height <= PAGE_HEIGHT and page.width <= 451 for page in pages)
    assert "Not shown, but counted: A from bar" in text_of(pages[-1])


def test_a_long_passage_starts_where_the_likeness_does():
    song = song_of(line(60 + np.arange(4000) % 12, 0.5))
    match = paired(song, song, [(i, i) for i in range(2000, 2016)])
    (page,) = notation_pages(aligned_score(song, song, match), max_pages=1)
    assert "Not shown, but counted: A from bar 1 to" in text_of(page)
    assert " 251 " in text_of(page)


def test_music21_reads_the_same_notes_from_the_musicxml():
    from music21 import converter

    lengths = np.array([1.5, 0.5, 1 / 3, 1 / 3, 1 / 3, 2, 0.25, 0.75, 2])
    pitches = np.array([60, 62, 63, 65, 66, 67, 69, 71, 72])
    a = song_of(line(pitches, lengths), title="A <&> \x01")
    b = song_of(line(pitches + 5, lengths * 2, start=1), beats=3)
    match = paired(a, b, transposition=5, time_ratio=2)
    data = musicxml_bytes(aligned_score(a, b, match, Rendition(same_key=True)))
    for part in converter.parseData(data.decode(), format="musicxml").parts:
        notes = list(part.stripTies().flatten().notes)
        assert [note.pitch.midi for note in notes] == pitches.tolist()
        assert [float(note.quarterLength) for note in notes] == pytest.approx(lengths)
        assert notes[0].offset == 0.5
    assert b"B is transposed down 5 semitones" in data
    assert b"B is written in the bars and note values of A" in data
