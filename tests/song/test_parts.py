import io
import json
from itertools import permutations

import pytest

from msim_gui import MsimError, load_song
from msim_gui.cli.main import main
from msim_gui.song.load import find_songs, reload_song
from tests.song.files import PIECE, arrangement, midi, moved, read, rows

NAMES = ["Flute", "Harp", "Cello"]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_roles_of_unnamed_tracks(order):
    tracks = moved(arrangement(), up=order[0] * 4 - 4)
    song = read(midi([tracks[index] for index in order]))
    assert [p.role for p in song.parts] == [["melody", "accompaniment", "bass"][i] for i in order]


def test_a_name_decides_between_like_parts():
    tune = arrangement()[0]
    for names in (["Melody", "Oboe"], ["Oboe", "Melody"]):
        song = read(midi([tune, tune], names=names))
        assert [part.name for part in song.parts if part.role == "melody"] == ["Melody"]


def test_scope_and_top_line():
    data = midi([[(72, 0, 2), (74, 2, 1)], [(60, 0, 1), (62, 1, 1), (64, 3, 1), (76, 3.5, 1)]])
    assert rows(read(data, parts=(0,))) == [(72, 0, 2), (74, 2, 1)]
    assert rows(read(data, top_line=True)) == [(72, 0, 2), (74, 2, 1), (64, 3, 0.5), (76, 3.5, 1)]
    for parts, message in (((2,), "no part 3"), ((), "no pitched notes")):
        with pytest.raises(MsimError, match=message):
            read(data, parts=parts)


def test_reloading_follows_the_chosen_part(tmp_path):
    path, tracks = tmp_path / "song.mid", arrangement(bars=4)
    path.write_bytes(midi(tracks, names=NAMES))
    song = load_song(path, parts=(0,), metre=(2, 4))
    path.write_bytes(midi(moved(tracks, up=2)[::-1], names=NAMES[::-1]))
    fresh = reload_song(song)
    assert (fresh.settings.parts, fresh.settings.metre) == ((2,), (2, 4))
    assert (fresh.notes["pitch"] == song.notes["pitch"] + 2).all()
    path.write_bytes(midi(tracks[1:], names=NAMES[1:]))
    with pytest.raises(MsimError, match=r"Flute.* no longer"):
        reload_song(song)


def test_folders_are_searched_for_music(tmp_path):
    (tmp_path / "deep").mkdir()
    for name in ("deep/A.MID", "bare", "._A.mid", "notes.txt"):
        (tmp_path / name).write_bytes(midi(arrangement(bars=1)))
    (tmp_path / "LICENSE").write_text("words")
    assert [path.name for path in find_songs([tmp_path, tmp_path / "bare"])] == ["bare", "A.MID"]


def test_info(tmp_path, capsys):
    path = tmp_path / "song.mid"
    path.write_bytes(midi(arrangement(), names=NAMES))
    assert main(["info", str(path), "--json", "--parts", "harp, bass", "--metre", "2/4"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert [part["in_scope"] for part in facts["parts"]] == [False, True, True]
    assert (facts["bars"], facts["key"], facts["tempo"]) == (96, "C major", 100)
    assert "set by hand" in facts["warnings"][0]
    assert main(["info", str(path), "--parts", "tuba"]) == 1
    assert "1 Flute (melody)" in capsys.readouterr().err
    path.write_text(PIECE["abc"], "utf-8")
    assert main(["info", str(path)]) == 0
    assert "0 to 3 (2), the file's own" in capsys.readouterr().out


def test_info_survives_an_output_that_cannot_carry_the_title(tmp_path, monkeypatch):
    (tmp_path / "air.abc").write_text("T:Träumerei\nK:C\nCDEF|", "utf-8")
    monkeypatch.setattr("sys.stdout", output := io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert main(["info", str(tmp_path / "air.abc")]) == 0
    output.seek(0)
    assert output.readline() == "Tr\\xe4umerei\n"


def test_broken_chords_are_no_bass():
    tune = moved(arrangement(), up=12)[0]
    spread = [((43, 50, 55, 59, 67, 71)[n % 6], n / 2, 0.5) for n in range(384)]
    assert [part.role for part in read(midi([tune, spread])).parts] == ["melody", "accompaniment"]
