"""A model may come from the other side of a case."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from msim_gui import compare, load_model
from msim_gui.errors import ModelError
from tests.engine.tunes import between, moved, tune, with_passage
from tests.songs import song_of

SONG = song_of(tune(0, 8))


def altered(path, change):
    arrays = safetensors.numpy.load(load_model().data)
    change(arrays)
    path.write_bytes(safetensors.numpy.save(arrays))
    return path


def test_a_version_1_model_still_gives_the_score_that_it_gave():
    borrower = song_of(with_passage(tune(1, 12), moved(between(tune(0, 8), 0, 16), 3, 16)))
    stored = Path(__file__).with_name("version-1.msimmodel")
    assert compare(SONG, borrower, stored).score == pytest.approx(0.9153, abs=1e-3)


def test_a_copy_gives_the_same_result(tmp_path):
    copy = altered(tmp_path / "copy.msimmodel", lambda arrays: None)
    assert compare(SONG, SONG, copy).score == compare(SONG, SONG).score


@pytest.mark.parametrize("name", sorted(load_model().alignment))
def test_an_array_of_another_shape_is_refused(name, tmp_path):
    def flatten(arrays):
        arrays[f"alignment/{name}"] = np.zeros((2, 2, 300), np.float32)

    with pytest.raises(ModelError, match="damaged"):
        compare(SONG, SONG, altered(tmp_path / "bad.msimmodel", flatten))


def test_weights_that_are_not_numbers_are_refused(tmp_path):
    def spoil(arrays):
        arrays["alignment/votes"] = arrays["alignment/votes"] * np.nan

    with pytest.raises(ModelError, match="damaged"):
        load_model(altered(tmp_path / "bad.msimmodel", spoil))


def test_a_newer_format_is_named(tmp_path):
    def raise_version(arrays):
        description = json.loads(arrays["description"].tobytes()) | {"version": 2}
        arrays["description"] = np.frombuffer(json.dumps(description).encode(), np.uint8)

    with pytest.raises(ModelError, match="newer msim"):
        load_model(altered(tmp_path / "new.msimmodel", raise_version))


@pytest.mark.parametrize("data", [b"", pickle.dumps(print), load_model().data[:5000]], ids=len)
def test_other_files_are_refused(data, tmp_path):
    (path := tmp_path / "other.msimmodel").write_bytes(data)
    with pytest.raises(ModelError, match="not an msim model"):
        load_model(path)
