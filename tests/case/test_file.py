import dataclasses
import hashlib
import io
import json
import os
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from msim_gui import load_case, save_case
from msim_gui.case import archive
from msim_gui.case.audit import discrepancies
from msim_gui.case.file import case_bytes, for_disclosure
from msim_gui.case.layout import members_of
from msim_gui.case.state import Content
from msim_gui.engine.model import load_model, model_bytes, read_model
from msim_gui.errors import CaseError
from msim_gui.files import RESOURCES
from msim_gui.song.examples import examples
from msim_gui.song.model import Source
from tests.cases import PRIVATE, REJECTED, REJECTED_WORK, example_analysis, full_case


def assert_same(saved, opened, where="case"):
    if isinstance(saved, Source):
        assert opened == replace(saved, path=None)
    elif dataclasses.is_dataclass(saved):
        for field in dataclasses.fields(saved):
            name = field.name
            assert_same(getattr(saved, name), getattr(opened, name), f"{where}.{name}")
    elif isinstance(saved, np.ndarray):
        assert (saved.dtype, saved.shape) == (opened.dtype, opened.shape), where
        assert saved.tobytes() == opened.tobytes(), where
    elif isinstance(saved, dict):
        assert_same(tuple(saved.items()), tuple(opened.items()), where)
    elif isinstance(saved, tuple):
        for first, second in zip(saved, opened, strict=True):
            assert_same(first, second, where)
    elif saved is not opened:
        assert saved == opened, where


def unpacked(path):
    with zipfile.ZipFile(path) as file:
        return b"".join(name.encode() + file.read(name) for name in file.namelist())


def edited(path, edit):
    """A case that was changed by other means, with its hashes put right."""
    members = members_of(full_case())
    stored = json.loads(members["case.json"])
    arrays = safetensors.numpy.load(members["arrays.safetensors"])
    edit(stored, arrays)
    members["case.json"] = json.dumps(stored).encode()
    members["arrays.safetensors"] = safetensors.numpy.save(arrays)
    path.write_bytes(archive.pack(members))
    return path


def rezipped(path, change, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(io.BytesIO(case_bytes(full_case()))) as file:
        members = {name: file.read(name) for name in file.namelist()}
    change(members)
    with zipfile.ZipFile(path, "w", method) as file:
        for name, data in members.items():
            file.writestr(name, data)
    return path


def with_manifest(members, **fields):
    members["manifest.json"] = json.dumps(json.loads(members["manifest.json"]) | fields)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "matter.msim"


@pytest.mark.parametrize("model", ["default", "paper"])
def test_every_value_comes_back_bit_for_bit(path, model):
    save_case(full_case(model), path)
    opened = load_case(path)
    assert_same(full_case(model), opened)
    assert not opened.analysis.outdated
    assert discrepancies(opened) == []


def test_the_original_files_can_be_taken_out_with_any_unzip(path):
    save_case(full_case(), path)
    original = examples()[0].a.read_bytes()
    with zipfile.ZipFile(path) as file:
        assert file.read(f"songs/{hashlib.sha256(original).hexdigest()}.mid") == original


def test_one_song_alone_is_still_alone(path):
    from msim_gui.case.analysis import analyse

    save_case(Content(analyse(example_analysis().a)), path)
    assert load_case(path).analysis.alone


def test_a_disclosure_copy_holds_nothing_private(path):
    secrets = [text.encode() for text in (PRIVATE, REJECTED, REJECTED_WORK)]
    secrets.append(examples()[3].a.read_bytes())  # the rejected finding's prior art
    save_case(full_case(), path)
    assert all(secret in unpacked(path) for secret in secrets)
    assert str(RESOURCES).encode() not in unpacked(path)

    save_case(for_disclosure(full_case()), path)
    assert not any(secret in unpacked(path) for secret in secrets)
    assert [finding.id for finding in load_case(path).findings] == ["tune", "return"]


def test_a_custom_model_travels_in_the_case(path):
    custom = read_model(model_bytes("paper", "Mine", 0.4, "", load_model("paper").voters[:2], {}))
    save_case(Content(example_analysis(0, custom)), path)
    opened = load_case(path).analysis
    assert opened.model.data == custom.data
    assert not opened.outdated
    assert not opened.model.shipped


def test_results_of_another_model_are_kept_through_a_second_save(path):
    def other_release(stored, _):
        stored["case"]["analysis"]["result"] |= {"score": 0.123}
        stored["case"]["analysis"]["result"]["model"]["sha256"] = "0" * 64

    save_case(load_case(edited(path, other_release)), path)
    opened = load_case(path).analysis
    assert opened.outdated
    assert opened.result.score == 0.123
    assert opened.model is load_model("default")


def test_notes_that_are_not_the_files_are_kept_and_pointed_out(path):
    def raise_a_note(stored, arrays):
        arrays[stored["songs"][1]["notes"]["pitch"]][0] += 1

    opened = load_case(edited(path, raise_a_note))
    assert opened.analysis.b.notes["pitch"][0] == example_analysis().b.notes["pitch"][0] + 1
    assert "stored for song B" in discrepancies(opened)[0]


@pytest.mark.parametrize(
    "forge",
    [
        lambda stored, _: result(stored).update(score=0.01),
        lambda stored, _: match(stored).update(score=0.01),
        lambda stored, arrays: arrays[result(stored)["strength"]].fill(1),
    ],
)
def test_results_that_do_not_follow_from_the_notes_are_pointed_out(path, forge):
    (caution,) = discrepancies(load_case(edited(path, forge)))
    assert "does not reproduce" in caution


def swap_song(members):
    members[next(name for name in members if name.startswith("songs/"))] = b"MThd other"


def bomb(members):
    members["arrays.safetensors"] = bytes(80 * 2**20)


BAD_FILES = {
    "cut short": lambda p: p.write_bytes(case_bytes(full_case())[:-200]),
    "not a case at all": lambda p: p.write_bytes(examples()[0].a.read_bytes()),
    "not an msim case": lambda p: rezipped(p, lambda members: members.pop("manifest.json")),
    "saved by a newer msim": lambda p: rezipped(p, lambda m: with_manifest(m, version=2)),
    "only a newer msim knows": lambda p: edited(p, lambda s, _: s["case"].update(lyrics="la")),
    "does not match its SHA-256": lambda p: rezipped(p, swap_song),
    "unpacks to far more": lambda p: rezipped(p, bomb),
    "unknown way": lambda p: rezipped(p, lambda _: None, zipfile.ZIP_BZIP2),
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_a_bad_file_is_named_and_never_overwritten(path, message):
    BAD_FILES[message](path)
    before = path.read_bytes()
    with pytest.raises(CaseError, match=f"matter.msim .*{message}"):
        load_case(path)
    with pytest.raises(CaseError, match="save under another name"):
        save_case(full_case(), path)
    assert path.read_bytes() == before


def result(stored):
    return stored["case"]["analysis"]["result"]


def match(stored):
    return stored["case"]["findings"][1]["selection"]["match"]


IMPOSSIBLE = {
    "map does not fit": lambda s, a: a.update({result(s)["raw"]: np.zeros((2, 2), np.float32)}),
    "not between 0 and 1": lambda s, a: a[result(s)["strength"]].fill(np.nan),
    "outside its song": lambda s, _: result(s)["candidates"][0].update(bars_a=[30, 9999]),
    "missing note": lambda s, a: a.update({match(s)["note_pairs"]: np.array([[0, 10**6]])}),
    "missing part": lambda s, _: match(s).update(part_b=99),
    "note values": lambda s, _: match(s).update(time_ratio=0),
    "misdescribes its model": lambda s, _: result(s)["model"].update(error_rates="Never wrong."),
    "do not fit together": lambda s, _: s["case"]["analysis"].update(model="../../model"),
}


@pytest.mark.parametrize("message", IMPOSSIBLE)
def test_impossible_values_are_refused(path, message):
    with pytest.raises(CaseError, match=f"is damaged: .*{message}"):
        load_case(edited(path, IMPOSSIBLE[message]))


@settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.randoms(), st.sampled_from([None, -1, 0, 10**30, 1e308, "0", "", [], {}, [0, 0], True]))
def test_any_changed_value_is_refused_or_gives_a_case_that_saves(path, random, value):
    def change(stored, _):
        def places(node):
            keys = node if isinstance(node, dict) else range(len(node))
            for key in keys:
                yield node, key
                if isinstance(node[key], dict | list):
                    yield from places(node[key])

        node, key = random.choice(list(places(stored)))
        node[key] = value

    try:
        opened = load_case(edited(path, change))
    except CaseError as error:
        assert str(error).startswith("matter.msim ")
    else:
        assert case_bytes(opened)


def test_a_case_that_packs_unusually_well_still_opens():
    members = {"arrays.safetensors": bytes(70 * 2**20)}
    assert archive.unpack(io.BytesIO(archive.pack(members))) == members


def test_a_full_disk_leaves_the_last_save(path, monkeypatch):
    save_case(full_case(), path)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        save_case(replace(full_case(), title="Later"), path)
    assert load_case(path).title == full_case().title
    assert list(path.parent.iterdir()) == [path]


VERSION_1 = Path(__file__).with_name("version-1.msim")
