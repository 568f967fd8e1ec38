"""The sub-model, the paper's recipe, and ensembles of one's own."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from msim_gui.cli.main import main
from msim_gui.engine import network
from msim_gui.engine.compare import compare, pair_score
from msim_gui.engine.model import installed_models, load_model, model_bytes, read_model
from msim_gui.errors import Cancelled, ModelError
from msim_gui.features.registry import PAPER_FEATURES
from msim_gui.training import own, paper, paper_notes
from msim_gui.training.ensemble import ensemble_weights, split, votes
from msim_gui.training.fit import Schedule, fit_network, predict
from msim_gui.training.labelled import read_labelled
from msim_gui.training.saving import install_model
from msim_gui.training.submodel import SubModel, network_weights
from tests.training.groups import tune, write_groups

MELODIC, FIFTHS, VERTICAL, _ = PAPER_FEATURES
BRIEF = Schedule(learning_rate=0.05, epochs=3, batch=32)


def diagonals(count, seed):
    labels = np.arange(count) % 10 == 0
    noise = np.random.default_rng(seed).uniform(0, 0.6, (count, 8, 8))
    return (noise + 0.4 * np.eye(8) * labels[:, None, None]).astype(np.float32), labels


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    return read_labelled(write_groups(tmp_path_factory.mktemp("sets") / "tunes"))


def test_a_sub_model_learns_a_rare_class_and_the_seed_decides_its_weights():
    test_images, test_labels = diagonals(200, 1)
    fits = [fit_network(*diagonals(300, 0), BRIEF, seed=seed) for seed in (0, 0, 1)]
    first, again, other = (
        predict(network.network_from(network_weights(fit.network)), test_images) for fit in fits
    )
    assert (first[test_labels] > 0.5).all()
    assert (first[~test_labels] > 0.5).mean() < 0.05
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_large_image_is_judged_as_its_windows_are_alone(monkeypatch):
    monkeypatch.setattr(network, "_TILE_CELLS", 1)
    model = load_model("paper").voters[0].network
    image = np.random.default_rng(0).random((75, 12), np.float32)
    windows = np.lib.stride_tricks.sliding_window_view(image, (8, 8)).reshape(-1, 8, 8)
    whole = network.window_probabilities(model, image)
    assert whole.ravel() == pytest.approx(predict(model, windows), abs=1e-5)
    assert pytest.approx(whole, abs=1e-5) == network.window_probabilities(model, image.T.copy()).T


@pytest.mark.parametrize("shape", [(5, 8, 8), (1, 31, 9), (2, 8, 40)])
def test_numpy_runs_the_network_that_torch_trains(shape):
    torch.manual_seed(0)
    trained = SubModel(0.4, 0.2).eval()
    images = np.random.default_rng(0).random(shape, np.float32)
    expected = trained(torch.tensor(images)[:, None])[:, 0].detach().numpy()
    logits = network.network_from(network_weights(trained)).logits(images)
    assert logits == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    "damage",
    [
        {"layers.0.weight": np.ones((16, 1, 9), np.float32)},
        {"layers.0.bias": np.ones(1, np.float32)},
        {"deviation": np.zeros(1, np.float32)},
        {"layers.9.bias": np.ones(1, np.float32)},
    ],
)
def test_a_model_with_a_misshapen_network_is_refused(damage):
    voter = load_model("paper").voters[0]
    assert read_model(model_bytes("x", "x", 0.5, "", [voter], {})).voters
    damaged = replace(voter, parameters={**voter.parameters, **damage})
    with pytest.raises(ModelError, match="damaged"):
        read_model(model_bytes("x", "x", 0.5, "", [damaged], {}))


def test_weights_follow_the_papers_equation():
    assert ensemble_weights([-5000, -5005]) == pytest.approx(np.array([np.e, 1]) / (np.e + 1))


def test_the_split_holds_a_fifth_of_each_class():
    labels = np.arange(1156) < 198
    learn, held = split(labels, 0)
    assert sorted([*learn, *held]) == list(range(1156))
    assert (labels[held].sum(), len(held)) == (40, 232)


def test_training_scores_a_pair_as_the_engine_does():
    a, b = tune(0, bars=12), tune(0, shift=3, lead_in=5)
    assert votes(a, b, load_model("paper").voters)[-1] == pytest.approx(
        pair_score(a, b, "paper"), abs=1e-6
    )


def test_the_shipped_model_and_the_docs_state_the_same_choices():
    model = load_model("paper")
    assert tuple(model.about["choices"]) == paper_notes.CHOICES
    assert tuple(model.about["method"]) == paper_notes.METHOD
    assert model.identity.error_rates == paper_notes.ERROR_RATES
    page = " ".join((Path(__file__).parents[2] / "docs/paper.md").read_text("utf-8").split())
    assert [choice for choice in paper_notes.CHOICES if choice not in page] == []


def test_the_recipe_rebuilds_a_shipped_sub_model(shared):
    # The decay has all but ended training by epoch 45, so one sub-model to there stands for all.
    member = paper.MEMBERS[2]
    brief = replace(member, schedule=replace(member.schedule, epochs=45))
    training = read_labelled(shared / "data/saner-chen/training")
    rebuilt = read_model(paper.train_paper(training, members=[brief]))
    assert rebuilt.identity.name != "paper"
    for name, shipped in load_model("paper").voters[2].parameters.items():
        assert rebuilt.voters[0].parameters[name] == pytest.approx(shipped, abs=0.01), name


def test_evaluate_prints_the_papers_tables(shared, capsys):
    assert main(["evaluate", str(shared / "data/saner-chen")]) == 0
    printed = capsys.readouterr().out
    assert all(f"Table {number}." in printed for number in (7, 8, 9))
    main(["evaluate", str(shared / "data/saner-chen"), "--json"])
    ensemble = json.loads(capsys.readouterr().out)["table_9"][-1]
    assert ensemble["true_positive"] + ensemble["false_negative"] == 30
    assert ensemble["false_positive"] + ensemble["true_negative"] == 36
    assert f"{ensemble['f1']:.3f} (0.918)" in printed


def test_other_songs_cannot_be_passed_off_as_the_papers(labelled):
    with pytest.raises(ModelError, match="not the paper's 34 training files"):
        paper.train_paper(labelled)


def test_an_own_ensemble_weighs_the_useful_feature_and_finds_a_new_tune(labelled):
    choices = [(MELODIC, "manhattan"), (FIFTHS, "emd"), (VERTICAL, "emd")]
    ensemble = own.train_own(labelled, choices, schedule=BRIEF)
    assert ensemble.left_out == (VERTICAL,)
    assert ensemble.voters[0].weight > ensemble.voters[1].weight
    assert ensemble.beats_chance
    data = ensemble.model_bytes("Mine")
    assert b"sets0" not in data  # no path of the user's
    install_model(data, "Mine")
    assert "Mine" in [model.identity.name for model in installed_models()]
    assert compare(tune(70), tune(70, shift=4, lead_in=6), "Mine").similar
    assert not compare(tune(70), tune(71), "Mine").similar
    for name in ("mine", "Paper", "../up", ""):
        with pytest.raises(ModelError, match=r"[Nn]ame"):
            install_model(data, name)


def test_validation_never_scores_a_song_that_was_learnt(labelled, monkeypatch):
    samples, make = [], own._Sample.of
    monkeypatch.setattr(own._Sample, "of", lambda *a: samples.append(make(*a)) or samples[-1])
    own.train_own(labelled, [(MELODIC, "emd")], schedule=replace(BRIEF, epochs=1))
    groups = [set(labelled.groups[sample.pairs].ravel()) for sample in samples[:-1]]
    assert all(
        not learnt & unseen for learnt, unseen in zip(groups[::2], groups[1::2], strict=True)
    )
    assert set().union(*groups[1::2]) == set(range(7))


def test_meaningless_labels_give_a_model_that_says_so(tmp_path):
    labelled = read_labelled(write_groups(tmp_path / "noise", related=False))
    ensemble = own.train_own(labelled, [(MELODIC, "manhattan")], schedule=BRIEF)
    assert (
        "not shown to be better than chance"
        in read_model(ensemble.model_bytes("x")).identity.error_rates
    )


def test_training_can_be_cancelled(labelled):
    def progress(share, step):
        if "epoch 2" in step:
            raise Cancelled

    with pytest.raises(Cancelled):
        own.train_own(labelled, [(MELODIC, "emd")], progress=progress)


def test_the_command_trains_and_evaluate_knows_the_songs(tmp_path, capsys, qapp, monkeypatch):
    monkeypatch.setattr(own, "SCHEDULE", BRIEF)
    folder, model, charts = (
        write_groups(tmp_path / "tunes"),
        tmp_path / "m.msimmodel",
        tmp_path / "c.svg",
    )
    options = ["--feature", "melodic intervals:cosine", "-o", str(model), "--charts", str(charts)]
    assert main(["train", str(folder), *options]) == 0
    assert "On songs left out" in capsys.readouterr().out
    assert [(v.feature, v.metric) for v in load_model(model).voters] == [(MELODIC, "cosine")]
    assert all(word in charts.read_text() for word in ("ROC", "Weights", "Not flagged", "Epoch"))
    main(["evaluate", str(folder), "--model", str(model)])
    assert "trained on 21 of these songs" in capsys.readouterr().out


def test_too_little_data_gets_a_message_and_no_model(tmp_path, capsys):
    folder, model = write_groups(tmp_path / "few", groups=3), tmp_path / "m.msimmodel"
    assert main(["train", str(folder), "-o", str(model)]) == 1
    assert "too little to train and validate on" in capsys.readouterr().err
    assert not model.exists()
    assert main(["train", str(folder), "-o", str(folder / "tune0_0.mid")]) == 1
    assert "only a .msimmodel file is replaced" in capsys.readouterr().err
