import csv
import hashlib
import shutil
import wave
from dataclasses import replace
from xml.etree import ElementTree

import mido
import numpy as np
import pytest

from msim_gui import save_case
from msim_gui.case.maps import result_map
from msim_gui.cli.main import main
from msim_gui.errors import Cancelled, MsimError
from msim_gui.exhibits.folder import write_exhibits
from msim_gui.features.registry import PAPER_FEATURES
from msim_gui.files import RESOURCES
from tests.cases import CAPTION, PRIVATE, REJECTED, REJECTED_WORK, full_case


@pytest.fixture(scope="module")
def folder(qapp, tmp_path_factory):
    parent = tmp_path_factory.mktemp("export")
    save_case(full_case(), parent / "matter.msim")
    assert main(["export", str(parent / "matter.msim"), "-o", str(parent / "exhibits")]) == 0
    return parent / "exhibits"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def test_every_file_is_listed_well_formed_and_free_of_private_matter(folder):
    files = contents(folder)
    sums = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    for name, data in files.items():
        assert name.encode() in files["index.txt"] or name == "index.txt"
        for secret in (PRIVATE, REJECTED, REJECTED_WORK, str(RESOURCES), str(folder.parent)):
            assert secret.encode() not in data, name
        if name.endswith((".svg", ".musicxml")):
            ElementTree.fromstring(data)
        if name.endswith(".svg"):
            assert files[name.removesuffix("svg") + "png"].startswith(b"\x89PNG")
    assert sorted(path.name for path in folder.glob("*finding*")) == ["finding-1", "finding-2"]
    assert list(folder.glob("figures/*pinned*.svg"))
    assert list(folder.glob("finding-1/*prior-art-1-in-turn.wav"))


def test_the_matrices_are_the_maps_on_screen(folder):
    analysis = full_case().analysis
    for name, key in (("mask", "mask"), ("map-vertical-intervals", PAPER_FEATURES[2])):
        shown = result_map(analysis, key)
        header, *body = rows(folder / "data" / f"{name}.csv")
        assert header[1:] == [str(bar) for bar in range(1, 41)]
        assert [row[0] for row in body] == [str(bar) for bar in range(1, 39)]
        written = [[cell or "nan" for cell in row[1:]] for row in body]
        expected = [[shown.value(i, j) for j in range(40)] for i in range(38)]
        np.testing.assert_allclose(np.array(written, float), np.array(expected, float), atol=6e-5)


def test_a_caption_cannot_run_as_a_formula(folder):
    header, first, _ = rows(folder / "data" / "findings.csv")
    assert dict(zip(header, first, strict=True))["caption"] == f"'{CAPTION}"


def test_sound_and_notes_follow_the_switches_and_say_so(folder):
    def seconds(name):
        with wave.open(str(folder / f"finding-1/finding-1-{name}.wav")) as sound:
            assert np.abs(np.frombuffer(sound.readframes(48000), np.int16)).max() > 500
            return sound.getnframes() / sound.getframerate()

    start, end = full_case().analysis.a.span_seconds(range(4, 12))
    for name, times in (("a", 1), ("b", 1), ("together", 1), ("a-then-b", 2)):
        assert 0 <= seconds(name) - times * (end - start) < 4  # the last notes ring on

    def opening(side):
        tune = mido.MidiFile(folder / f"finding-1/finding-1-{side}.mid").tracks[1]
        return [event.note % 12 for event in tune if event.type == "note_on" and event.velocity][:2]

    assert opening("a") == opening("b") == [6, 6]  # F sharp: B is now in D
    for name in ("-b.wav", "-b.mid", ".musicxml"):
        assert b"transposed down 3" in (folder / f"finding-1/finding-1{name}").read_bytes()


def test_a_second_export_leaves_nothing_of_the_first(folder, tmp_path):
    again = shutil.copytree(folder, tmp_path / "again")
    written = write_exhibits(replace(full_case(), findings=full_case().findings[2:]), again)
    assert {again / name for name in contents(again)} == set(written)
    assert not (again / "finding-2").exists()


@pytest.mark.parametrize("name", ["my notes.txt", "data/matches.csv"])
def test_a_folder_with_the_users_own_work_is_left_alone(folder, tmp_path, name):
    again = shutil.copytree(folder, tmp_path / "again")
    (again / name).write_text("mine")
    before = contents(again)
    with pytest.raises(MsimError, match="holds other files"):
        write_exhibits(full_case(), again)
    assert contents(again) == before


def test_a_cancelled_export_leaves_no_trace(qapp, tmp_path):
    def cancel(share, _):
        if share > 0.25:
            raise Cancelled

    with pytest.raises(Cancelled):
        write_exhibits(full_case(), tmp_path / "exhibits", progress=cancel)
    assert list(tmp_path.iterdir()) == []
