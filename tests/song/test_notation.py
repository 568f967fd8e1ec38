import io
import zipfile

import pytest

from msim_gui import MsimError, load_song
from msim_gui.song.labels import bar_label
from msim_gui.song.load import tune_titles
from tests.song.files import PIECE, PIECE_NOTES, TITLE, musicxml, note, pitches, read, rows


def labels(song):
    return [bar_label(song, bar) for bar in range(song.bar_count)]


def abc(music, header="M:4/4\nL:1/4\nK:C", **choices):
    return read(f"X:1\n{header}\n{music}\n", **choices)


@pytest.mark.parametrize("suffix", PIECE)
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [
        ("utf-8", "\n"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r\n"),
        ("utf-16-be", "\n"),
        ("utf-8", "\r"),
    ],
)
def test_one_piece_reads_alike_in_every_format_and_encoding(suffix, encoding, newline, tmp_path):
    path = tmp_path / f"Лунная 曲.{suffix.upper()}"
    path.write_bytes(PIECE[suffix].replace("\n", newline).encode(encoding))
    song = load_song(path)
    assert rows(song) == PIECE_NOTES
    assert song.barlines.tolist() == [0, 1, 4, 7, 10, 13, 16, 19]
    assert labels(song) == ["0", "1 (1)", "2 (1)", "3 (1)", "1 (2)", "2 (2)", "3 (2)"]
    assert (song.title, song.warnings, song.seconds(3.0)) == (TITLE, (), pytest.approx(2))


@pytest.mark.parametrize(
    ("music", "played"),
    [
        ("C4|D4:|E4:|", "CDCDEE"),
        ("C4||D4:|", "CDD"),
        ("|:C4||D4:|", "CDCD"),
        ("C4||[1 D4:|[2 E4|]", "CDCE"),
        ("C4|:D4::E4:|F4", "CDDEEF"),
        ("|:C4|1D4|E4:|2F4|G4|]", "CDECFG"),
        ("|:C4|[1,2 D4:|[3 E4|]", "CDCDCE"),
        ("|:C4|1D4:|2E4|:F4|1G4:|2A4|]", "CDCEFGFA"),
        ("|:C4|:D4:|E4:|", "CDDECDDE"),
        ("|:C4:|D4!fine!|E4!D.C.!|", "CCDECD"),
        ('C4|!segno!D4"^To Coda"|E4"^D.S. al Coda"|!coda!F4|', "CDEDF"),
        ("|:C4|1D4:|2E4!fine!|F4!D.C.!|", "CDCEFCE"),
        ("|:C4|1D4:|3E4|", "CDCE"),
        ("C4|D4!D.S.!|E4|", "CDE"),
    ],
)
def test_repeats_and_jumps_are_played_out(music, played):
    names = dict(zip([60, 62, 64, 65, 67, 69], "CDEFGA", strict=True))
    assert "".join(names[pitch] for pitch in pitches(abc(music))) == played


def test_a_bar_split_by_a_repeat_is_one_bar():
    song = abc("G|C4|D3:|:A|E4|F3:|")
    assert song.barlines.tolist() == [0, *range(1, 34, 4)]
    assert labels(song) == [
        "0",
        "1 (1)",
        "2 (1)",
        "1 (2)",
        "2 (2)",
        "3 (1)",
        "4 (1)",
        "3 (2)",
        "4 (2)",
    ]


@pytest.mark.parametrize(
    ("music", "expected"),
    [
        ("HC xD|", [(60, 0, 1), (62, 2, 1)]),
        ('">2"C .D>~E|', [(60, 0, 1), (62, 1, 1.5), (64, 2.5, 0.5)]),
        ("[C^F]2- [CF] F|", [(60, 0, 3), (66, 0, 3), (66, 3, 1)]),
        ("F[K:D]F[L:1/8]C|", [(65, 0, 1), (66, 1, 1), (61, 2, 0.5)]),
        ("C4|Z2|D4|", [(60, 0, 4), (62, 12, 4)]),
        ("C2D2 & E4|", [(60, 0, 2), (64, 0, 4), (62, 2, 2)]),
        (
            "V:A\nc4|\nV:B\nC4|\nV:A\nd4|\nV:B\nD4|",
            [(60, 0, 4), (72, 0, 4), (62, 4, 4), (74, 4, 4)],
        ),
        ("C4|\nw: a bad face\n\nCollected from a fiddler", [(60, 0, 4)]),
        ("K:Ddor ^g clef=bass octave=-1\nBG|", [(59, 0, 1), (56, 1, 1)]),
    ],
)
def test_abc_signs(music, expected):
    assert rows(abc(music)) == expected


def test_abc_as_people_type_it():
    assert rows(read("  K: G\n  F2 G2 | A4 |")) == [(66, 0, 1), (67, 1, 1), (69, 2, 2)]
    bare = read("CDEF GABc|", "idea.abc")
    assert len(bare.notes) == 8
    assert "no K: line" in bare.warnings[0]


def test_a_file_of_several_tunes():
    book = "L:1/4\n\nX:1\nT:One\nK:C\nC4|\n\nX:2\nT:Caf\\'e\nK:C\nD2|\n\nX:3\nT:Empty\nK:C\n"
    assert tune_titles(book.encode(), "book.abc") == ("One", "Café", "Empty")
    assert "holds 3 tunes" in read(book).warnings[0]
    second = read(book, tune=1)
    assert (second.title, rows(second), second.warnings) == ("Café", [(62, 0, 2)], ())
    with pytest.raises(MsimError, match="no tune 4: the file holds 3"):
        read(book, tune=3)


def test_chord_symbols_are_kept_apart():
    song = abc('"Bbm7/F"C2 "^slowly"D "G7"E|')
    assert pitches(song) == [60, 62, 64]
    found = [(c.onset, c.text, c.root, set(c.pitch_classes)) for c in song.chords]
    assert found == [(0, "B♭m7/F", 10, {10, 1, 5, 8}), (3, "G7", 7, {7, 11, 2, 5})]


def test_grace_and_cue_notes_are_left_out_and_counted():
    bar = note("D4", 0, before="<grace/>") + note("C4", 2) + note("E4", 2, before="<cue/>")
    for song in (read(musicxml(bar)), abc("{D}C2 z2|"), read("**kern\n8qd\n2c\n2r\n*-\n")):
        assert rows(song) == [(60, 0, 2)]
        assert song.warnings[0].startswith("Left out 1 note")
    assert "cue" in read(musicxml(bar)).warnings[1]


def test_a_repeat_returns_to_its_own_tempo():
    song = abc("|:C4|[Q:1/4=120]D4:|", "M:4/4\nL:1/4\nQ:1/4=60\nK:C")
    assert song.seconds(song.barlines).tolist() == [0, 4, 6, 10, 12]


def test_a_repeat_that_nothing_opens_goes_back_to_the_one_before():
    opens, closes = (
        f'<barline><repeat direction="{d}"/></barline>' for d in ("forward", "backward")
    )
    song = read(musicxml(note("C4"), opens + note("D4") + closes, note("E4") + closes))
    assert pitches(song) == pitches(abc("C4|:D4:|E4:|")) == [60, 62, 62, 64, 64]


def test_a_spread_chord_is_tied_into_its_held_notes():
    starts, stops = '<tie type="start"/>', '<tie type="stop"/>'
    spread = note("C4", 1, starts) + note("G4", 1, starts)
    held = note("C4", 2, stops) + note("G4", 2, stops, before="<chord/>")
    assert rows(read(musicxml(spread + held))) == [(60, 0, 4), (67, 1, 3)]


def test_rests_alone_do_not_lengthen_a_bar():
    doubled = musicxml(note("C4"), note(None) * 2, note("D4"))
    assert rows(read(doubled)) == [(60, 0, 4), (62, 8, 4)]
    split = musicxml(note("C4", 8), note(None), note("D4"), metre=(4, 2))
    assert rows(read(split)) == [(60, 0, 8), (62, 12, 4)]


def test_unpitched_notes_are_drums():
    hit = "<note><unpitched/><duration>12</duration></note>"
    song = read(musicxml(note("C4", 2) + hit))
    assert (pitches(song), len(song.drums)) == ([60], 1)


def test_kern_spines_split_join_and_expand():
    song = read(
        "**kern\t**text\n*>[A,B,A]\t*\n*M2/4\t*\n*>A\t*\n=1\t=1\n*^\t*\n2c\t4e\tface\n.\t4f\t.\n"
        "*v\t*v\t*\n*>B\t*\n=2\t=2\n2g\tbad\n==\t==\n*-\t*-\n"
    )
    assert pitches(song) == [60, 64, 65, 67, 60, 64, 65]
    assert labels(song) == ["1 (1)", "2", "1 (2)"]


def test_timewise_and_compressed_musicxml():
    timewise = (
        '<score-timewise><part-list><score-part id="P"/></part-list><measure number="1">'
        f'<part id="P"><attributes><divisions>6</divisions></attributes>{note("E4")}</part>'
        "</measure></score-timewise>"
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("META-INF/container.xml", "<rootfile full-path='it's.xml'/>")
        archive.writestr("it's.xml", timewise)
    assert rows(read(timewise)) == rows(read(packed.getvalue())) == [(64, 0, 4)]


@pytest.mark.parametrize(
    ("order", "played"), [("ABA", "CCDCC"), ("B2 (A.B)2", "DDCCDCCD"), ("ABC", "CCD")]
)
def test_abc_parts_are_played_in_the_headers_order(order, played):
    song = read(f"X:1\nP:{order}\nL:1\nK:C\nP:A\nC:|\nP:B\nD|]\n")
    assert pitches(song) == [{"C": 60, "D": 62}[letter] for letter in played]
    assert bool(song.warnings) == (order == "ABC")


@pytest.mark.parametrize(
    ("listed", "played"), [("#a #b #a", [60, 62, 60]), ("#a #a", [60, 60, 62])]
)
def test_an_mei_expansion_is_followed_unless_a_converter_guessed_it(listed, played):
    sections = "".join(
        f'<section xml:id="{name}"><measure><staff><layer><note pname="{letter}" oct="4" dur="1"/>'
        "</layer></staff></measure></section>"
        for name, letter in ("ac", "bd")
    )
    score = f'<score><section><expansion plist="{listed}"/>{sections}</section></score>'
    music = f"<music><mdiv>{score}</mdiv></music>"
    assert pitches(read(f"<mei>{music}</mei>")) == played
    head = "<meiHead><encodingDesc><p>Transcoded from MusicXML</p></encodingDesc></meiHead>"
    assert pitches(read(f"<mei>{head}{music}</mei>")) == [60, 62]


def test_a_tie_carries_its_accidental_over_the_barline():
    song = read("**kern\n*M2/4\n[2e-\n=\n4e]\n4e\n*-\n")
    assert rows(song) == [(63, 0, 3), (64, 3, 1)]
    assert "accidental" in song.warnings[0]


def test_a_short_rest_too_many_does_not_move_what_follows():
    assert rows(read(musicxml(note("C4") + note(None, 1 / 3), note("D4"))))[1] == (62, 4, 4)
    assert rows(read(musicxml(note("C4") + note(None, 2), note("D4"))))[1] == (62, 6, 4)


def test_a_whole_rest_in_mei_fills_a_bar_of_any_metre():
    silent = '<measure n="2"><staff n="2"><layer><rest dur="1"/></layer></staff>'
    assert rows(read(PIECE["mei"].replace('<measure n="2">', silent))) == PIECE_NOTES
