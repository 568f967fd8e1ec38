import io
import random
import re
import zipfile

import numpy as np
import pytest

from msim_gui import MsimError, load_song
from tests.song.files import CASES, PIECE, arrangement, midi, moved, musicxml, note, raw_midi, read


def zipped(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("score.xml", content)
    return packed.getvalue()


FOR_EVER = '<barline><repeat direction="backward" times="999999999"/></barline>'
LONG_REST = '<layer><multiRest num="999999999"/>'
SAMPLES = {
    **{suffix: text.encode() for suffix, text in PIECE.items()},
    "mxl": zipped(PIECE["musicxml"]),
    "chords.xml": (CASES / "chord-symbols.musicxml").read_bytes(),
    "voices.abc": b'K:D\nV:1\n"Bm"|:{g}A>B (3cde|1[DF]2-[DF]z!D.C.!:|2Z2|\nV:2\n[M:6/8]D3&F3|\n',
    "parts.abc": b"P:A2(BA)2\nK:G\nP:A\nGABc|1d4:|2g4|\nP:B\nd2B2|G4|]\n",
    "short.mid": (CASES / "metre-changes-mid-bar.mid").read_bytes(),
    "long.mid": midi(moved(arrangement(bars=10), 0.3)),
}


def altered(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at, size = rng.randrange(len(data) + 1), rng.randint(1, 30)
        numbers = list(re.finditer(rb"\d+", data))
        match rng.randrange(6):
            case 0:
                del data[max(at, 1) :]
            case 1:
                del data[at : at + size]
            case 2:
                data[at:at] = data[rng.randrange(len(data) + 1) :][:size]
            case 3 | 4 if numbers:
                start, stop = rng.choice(numbers).span()
                data[start:stop] = rng.choice([b"0", b"-3", b"7", b"99999", b"1e300", b"nan", b""])
            case _:
                data[at : at + 1] = rng.randbytes(1)
    return bytes(data)


def assert_whole(song):
    notes = song.notes
    assert len(song.barlines) == song.bar_count + 1
    assert song.barlines[0] == 0
    assert (np.diff(song.barlines) > 0).all()
    assert np.isfinite(song.clock).all()
    assert (np.diff(song.clock, axis=0) > 0).all()
    assert (np.diff(notes["onset"]) >= 0).all()
    assert notes["onset"][0] >= 0
    assert notes["onset"][-1] < song.barlines[-1]
    assert (notes["duration"] > 0).all()
    assert (notes["onset"] + notes["duration"] <= song.barlines[-1] + 1e-5).all()
    assert ((notes["pitch"] >= 0) & (notes["pitch"] < 128)).all()
    assert notes["part"].max() < len(song.parts)


@pytest.mark.parametrize("name", SAMPLES)
def test_altered_files_give_a_whole_song_or_the_products_error(name):
    rng, opened = random.Random(name), 0
    for _ in range(150):
        try:
            song = read(altered(SAMPLES[name], rng), f"song.{name}")
        except MsimError:
            continue
        assert_whole(song)
        opened += 1
    assert opened or name == "mxl"  # whose checksum catches every change


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: b"MThd" + bytes(50 * 2**20), "50 MB"),
        (lambda: zipped(b" " * (50 * 2**20 + 1)), "50 MB"),
        (lambda: raw_midi("00903c40" + "003c40" * 500_000), "500,000 notes"),
        (lambda: "K:C\n" + "C/" * 500_001, "500,000 notes"),
        (lambda: "**kern\n" + "4c\n" * 500_001, "500,000 notes"),
        (lambda: "**kern\t**text\n" + "4c\tla\n" * 500_001, "500,000 notes"),
        (lambda: "K:C\n" + "CDEF|" * 5001, "5,000 bars"),
        (lambda: "P:(((A99)99)99)99\nK:C\nP:A\nC|", "5,000 bars"),
        (lambda: musicxml(*[note("C4")] * 5001), "5,000 bars"),
        (lambda: musicxml(note("C4") + FOR_EVER), "5,000 bars"),
        (lambda: musicxml(note("C4", 10**9), note("C4")), "5,000 bars"),
        (lambda: "K:C\nC|Z999999|", "5,000 bars"),
        (lambda: PIECE["mei"].replace("<layer>", LONG_REST), "5,000 bars"),
    ],
)
def test_limits_are_named(make, limit):
    with pytest.raises(MsimError, match=f"over the limit of .*{limit}"):
        read(make())


def test_a_song_at_the_limit_opens():
    assert read("L:1\nK:C\n|:" + "C|" * 4999 + "C|]").bar_count == 5000
    assert read("L:1\nK:C\n" + "[V:1]C|\n[V:2]E|\n" * 5000).bar_count == 5000
    assert read("**kern\n" + "=\n1c\n" * 5000 + "==\n*-\n").bar_count == 5000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_and_links_are_not_followed(encoding, tmp_path):
    outside = tmp_path / "outside.dtd"
    outside.write_text('<!ENTITY title "from outside">')
    text = musicxml(note("C4"), title="&title;")
    for doctype, message in (
        (f'[<!ENTITY title SYSTEM "{outside.as_uri()}">]', "entities"),
        (f'SYSTEM "{outside.as_uri()}"', "undefined entity"),
    ):
        with pytest.raises(MsimError, match=message):
            read(text.replace("\n", f"<!DOCTYPE score-partwise {doctype}>", 1).encode(encoding))


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("a.mscz", b"PK\3\4", "MuseScore.*export it as MusicXML"),
        ("a.xml", b'<?xml version="1.0"?><museScore>', "MuseScore"),
        ("a.sib", b"\x0fSIBELIUS", "Sibelius.*export"),
        ("a.musx", b"PK\3\4", "Finale.*export"),
        ("a.mid", b"%PDF-1.7", "PDF.*export MusicXML"),
        ("a.mid", b"ID3\4", "audio.*transcribe"),
        ("a.mid", b"", "empty"),
    ],
)
def test_other_kinds_of_file_get_advice(name, data, advice):
    with pytest.raises(MsimError, match=advice):
        read(data, name)


def test_paths_that_are_no_file(tmp_path):
    for path, message in ((tmp_path, "folder"), (tmp_path / "gone.mid", "gone.mid: ")):
        with pytest.raises(MsimError, match=message):
            load_song(path)
