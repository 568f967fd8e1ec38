import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from msim_gui.case.file import load_case, save_case
from msim_gui.case.records import PinnedMap
from msim_gui.case.state import Content
from msim_gui.engine.images import feature_image
from msim_gui.engine.model import models_folder
from msim_gui.exhibits.colours import map_image
from msim_gui.features.registry import PAPER_FEATURES
from msim_gui.song.examples import examples
from msim_gui.song.load import load_song
from msim_gui.training import own
from msim_gui.training.fit import Schedule
from tests.training.groups import write_groups
from tests.ui.driving import click, click_cell, settle, wait_until

MELODIC, FIFTHS = PAPER_FEATURES[:2]


@pytest.fixture
def main(window):
    window.songs.first_model = "paper"
    window.opening.open_example(examples()[0])
    settle(window)
    return window


def open_page(main, index, name):
    main.lab.actions[index].trigger()
    settle(main)
    return getattr(main.lab.window, name)


def choose(combo, text):
    combo.setCurrentText(text)
    combo.activated.emit(combo.currentIndex())


def save_to(monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    return path


def choose_folder(page, folder, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    click(page.chooser.folder)


def test_the_lab_costs_nothing_until_it_is_opened(main):
    assert "window" not in vars(main.lab)


def test_the_gallery_shows_every_feature_and_follows_the_songs(main):
    gallery = open_page(main, 0, "gallery")
    card = gallery.cards[FIFTHS]

    def shows(metric):
        expected = map_image(feature_image(main.case.a, main.case.b, FIFTHS, metric))
        return card.thumbnail.image == expected

    assert sum(one.thumbnail.image is not None for one in gallery.cards.values()) == 33
    assert shows("emd")
    choose(card.metric_choice, "Cosine")
    settle(main)
    assert shows("cosine")
    assert gallery.pane.map.weight is None  # by this metric it does not vote
    main.songs.swap()
    settle(main)
    assert shows("cosine")
    main.case.open(Content())
    assert "Open a song" in gallery.outcome.message.text()
    assert not gallery.outcome.has_result


def test_a_pinned_map_appears_beside_the_main_ones_and_plays(main):
    gallery = open_page(main, 0, "gallery")
    card = gallery.cards["Amount of Arpeggiation"]
    click(card.pin)
    settle(main)
    assert main.case.pinned == (PinnedMap("Amount of Arpeggiation", "manhattan"),)
    assert "Arpeggiation" in main.workspace.maps.pinned_panes[0].map.label
    main.case.undo()
    assert not card.pin.isChecked()
    click(card.thumbnail)
    settle(main)
    assert "Arpeggiation" in gallery.pane.map.label
    click_cell(gallery.pane, 3, 5)
    assert 3 in main.case.selection.bars_a
    assert 5 in main.case.selection.bars_b
    assert main.playback.playing


def test_variations_can_be_compared_heard_and_saved(main, monkeypatch, tmp_path):
    study = open_page(main, 1, "study")
    melodic, fifths = (study.rows[name].thumbnails for name in (MELODIC, FIFTHS))
    assert melodic[0].image == melodic[1].image != melodic[-1].image
    assert fifths[0].image != fifths[1].image
    click(study.headings["Transposed"].play)
    assert main.playback.player.clip is not None
    path = save_to(monkeypatch, tmp_path / "transposed.mid")
    click(study.headings["Transposed"].save)
    settle(main)
    shifts = np.sort(load_song(path).notes["pitch"]) - np.sort(
        study.versions["Itself"].notes["pitch"]
    )
    assert len(set(shifts)) == 1
    assert shifts[0] != 0

    before = study.versions["Notes changed"].notes
    click(study.again)
    choose(study.shown, "Texture")
    settle(main)
    assert not np.array_equal(before, study.versions["Notes changed"].notes)
    assert sum(row.isVisible() for row in study.rows.values()) == 4
    figure = save_to(monkeypatch, tmp_path / "study.svg")
    click(study.export)
    settle(main)
    assert "Oblique motion" in figure.read_text("utf-8")


def test_from_the_ranking_to_a_model_that_a_case_carries(main, monkeypatch, tmp_path):
    monkeypatch.setattr(own, "SCHEDULE", Schedule(learning_rate=0.05, epochs=3, batch=32))
    ranking = open_page(main, 2, "ranking")
    assert not ranking.start.isEnabled()
    choose_folder(ranking, write_groups(tmp_path / "tunes"), monkeypatch)
    click(ranking.start)
    settle(main)
    assert ranking.table.topLevelItemCount() == 33
    first = ranking.table.visualItemRect(ranking.table.topLevelItem(0))
    click(ranking.table.viewport(), first.center())
    click(ranking.train)
    settle(main)

    training, best = main.lab.window.training, ranking.ranked[0]
    assert training.features.choices() == [(best.feature, best.metric)]
    click(training.start)
    settle(main)
    assert "On songs left out" in training.summary.text()
    click(training.keep)
    settle(main)
    assert main.case.result.model.name == "My ensemble"
    click(training.keep)
    settle(main)
    assert "already a model" in training.status.text()

    save_case(main.case.content, tmp_path / "case.msim")
    (installed,) = models_folder().iterdir()
    data = installed.read_bytes()
    installed.unlink()
    assert load_case(tmp_path / "case.msim").analysis.model.data == data


def test_training_explains_too_little_data_and_can_be_cancelled(window, monkeypatch, tmp_path):
    training = open_page(window, 3, "training")
    choose_folder(training, write_groups(tmp_path / "few", groups=2), monkeypatch)
    click(training.start)
    settle(window)
    assert "too little to train" in training.outcome.message.text()

    choose_folder(training, write_groups(tmp_path / "tunes"), monkeypatch)
    click(training.start)
    wait_until(lambda: any("epoch" in job.step for job in window.jobs.shown()))
    assert not training.start.isEnabled()
    click(training.outcome.cancel)
    assert not window.jobs.busy(training.outcome.channel)
    assert training.start.isEnabled()
    assert training.ensemble is None
