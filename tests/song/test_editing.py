import pytest

from msim_gui import MsimError
from msim_gui.song.edit import excerpt, transposed
from msim_gui.song.key import estimate_key, song_key
from msim_gui.song.labels import bar_label, parse_bars
from msim_gui.song.table import read_table, table_bytes
from tests.song.files import PIECE, read, rows


@pytest.mark.parametrize(
    ("text", "bars"),
    [
        ("0", range(1)),
        ("2-3", range(2, 4)),
        ("bars 3–1", range(3, 5)),
        ("2 (2)-3", range(5, 7)),
        ("0:01-0:03", range(1, 3)),
    ],
)
def test_printed_bars(text, bars):
    assert parse_bars(read(PIECE["abc"]), text) == bars


@pytest.mark.parametrize("text", ["9", "2-", "3-0", "1(3)", "five", "5:00"])
def test_bars_that_do_not_exist(text):
    with pytest.raises(MsimError, match=r"has no|not a span|end before"):
        parse_bars(read(PIECE["abc"]), text)


def test_an_excerpt_keeps_labels_and_tempo():
    part = excerpt(read(PIECE["abc"]), range(5, 6))
    assert (rows(part), bar_label(part, 0)) == ([(73, 0, 3)], "2 (2)")
    assert part.span_seconds(range(1)) == pytest.approx((0, 2))


def test_transposing_moves_key_and_chords():
    song = read('L:1/4\nK:Am\n"Am/C"A c e a|"E7"^g e B e|"Am"A c A2|')
    assert estimate_key(song).name == "A minor"
    higher = transposed(song, 1)
    assert (estimate_key(higher).name, estimate_key(higher).sharps) == ("B♭ minor", -5)
    assert [chord.text for chord in higher.chords] == ["B♭m/D♭", "F7", "B♭m"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("file,year\na b.mid,1901\n", "utf-8"),
        ("My works\r\n\r\n Year ;notes;FILE\r\n1901;x, y;a b.mid\r\n;;\r\n", "utf-8-sig"),
        ('file\tyear\r"a b.mid"\t1901\r', "utf-16"),
        ("sep=;\nfile;year\na b.mid;1901", "cp1252"),
    ],
)
def test_tables_as_spreadsheets_save_them(text, encoding, tmp_path):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    found = read_table(tmp_path / "t.csv", ["file"], ["year", "title"])
    assert found == [{"file": "a b.mid", "year": "1901", "title": ""}]


@pytest.mark.parametrize(
    ("text", "message"),
    [("name\nx\n", "no row names"), ("file\na,b\n", "line 2"), ('file\n"a\nb\n', "quote")],
)
def test_unclear_tables_are_refused(text, message, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(MsimError, match=message):
        read_table(tmp_path / "t.csv", ["file"])


def test_written_text_is_no_formula_and_reads_back(tmp_path):
    data = table_bytes([["file", "shift"], ["=1+1", -2]])
    assert data.decode("utf-8-sig") == "file,shift\r\n'=1+1,-2\r\n"
    (tmp_path / "t.csv").write_bytes(data)
    assert read_table(tmp_path / "t.csv", ["file"]) == [{"file": "=1+1"}]


@pytest.mark.parametrize(
    ("typed", "name", "sharps"),
    [
        ("Eb", "E♭ major", -3),
        ("f# minor", "F♯ minor", 3),
        ("bbm", "B♭ minor", -5),
        ("C sharp major", "C♯ major", 7),
        ("AM", "A major", 3),
    ],
)
def test_the_user_sets_the_key(typed, name, sharps):
    song = read("K:C\nCDEF|GABc|", key=typed)
    assert (song_key(song).name, song_key(song).sharps) == (name, sharps)
    assert song_key(transposed(song, 2)).tonic == (song_key(song).tonic + 2) % 12


@pytest.mark.parametrize("typed", ["H", "G# major", "D dorian"])
def test_what_is_no_key_is_refused(typed):
    with pytest.raises(MsimError, match="not a key"):
        read("K:C\nCDEF|", key=typed)
