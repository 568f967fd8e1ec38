"""Labelled sets, and what is measured on them without training."""

import csv
import json

import numpy as np
import pytest

from msim_gui.cli.main import main
from msim_gui.engine.compare import pair_score
from msim_gui.engine.images import feature_image
from msim_gui.engine.network import fill_window
from msim_gui.errors import MsimError
from msim_gui.features.registry import FEATURES, PAPER_FEATURES
from msim_gui.song.load import load_song
from msim_gui.song.write_midi import midi_bytes
from msim_gui.training import ranking
from msim_gui.training.labelled import read_labelled
from tests.training.groups import tune, write_groups

MELODIC, FIFTHS, VERTICAL, _ = PAPER_FEATURES


@pytest.fixture
def folder(tmp_path):
    return write_groups(tmp_path / "songs", groups=6, versions=2)


def table(folder, text, encoding="utf-8"):
    (path := folder.parent / "labels.csv").write_text(text, encoding)
    return path


def pairs_table(folder):
    rows = "".join(f"songs/tune{n}_0.mid,songs/tune{n}_1.mid\n" for n in range(6))
    return table(folder, f"file_a,file_b\n{rows}")


def test_subfolders_and_name_prefixes_both_give_groups(folder):
    (folder / "Hymn").mkdir()
    for name in ("tune0_0.mid", "tune1_0.mid"):
        (folder / name).rename(folder / "Hymn" / name)
    labelled = read_labelled(folder)
    group = dict(zip(labelled.files, labelled.groups, strict=True))
    assert group["Hymn/tune0_0.mid"] == group["Hymn/tune1_0.mid"] != group["tune0_1.mid"]
    assert group["tune2_0.mid"] == group["tune2_1.mid"] != group["tune3_0.mid"]


def test_a_table_as_a_spreadsheet_saves_it(folder):
    text = (
        "My songs;;\n Group ;Notes;File\n"
        "Café;;songs\\tune0_0.mid\ncafe\u0301 ;x;songs\\tune0_1.mid\n;;\nOther;;songs/tune1_0.mid\n"
    )
    labelled = read_labelled(table(folder, text, "utf-16"))
    assert labelled.groups.tolist() == [0, 0, 1]
    assert labelled.files[0] == "songs/tune0_0.mid"


def test_pairs_that_share_a_song_are_one_group(folder):
    rows = [("0_0", "0_1"), ("2_0", "2_1"), ("1_0", "0_1")]
    text = "".join(f"songs/tune{a}.mid,songs/tune{b}.mid\n" for a, b in rows)
    labelled = read_labelled(table(folder, f"file_a,file_b\n{text}"))
    assert labelled.trial(np.zeros((2, 3))).related.tolist() == [[1, 0, 1], [0, 1, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("one,two\n1,2\n", "file_a and file_b for pairs, or file and group"),
        ("file,group\nsongs/gone.mid,x\n", "line 2: there is no file songs/gone.mid"),
        ("file,group\nsongs/tune0_0.mid,\n", "line 2: songs/tune0_0.mid has no group"),
        ("file,group\nsongs/tune0_0.mid,x\nsongs/tune0_0.mid,y\n", "line 3: .* in two groups"),
        ("file,group\nsongs/tune0_0.mid,x,y\n", "line 2: more cells"),
        ("file_a,file_b\nsongs/tune0_0.mid,songs/tune0_0.mid\n", "paired with itself"),
        ("file_a,file_b\nsongs/tune0_0.mid,\n", "line 2: file_b is empty"),
        ("file_a,file_b\n", "needs two groups"),
    ],
)
def test_a_faulty_table_is_explained(folder, text, message):
    with pytest.raises(MsimError, match=message):
        read_labelled(table(folder, text))


def test_an_unreadable_song_is_named_and_not_skipped(folder):
    (folder / "tune0_9.mid").write_text("not music")
    with pytest.raises(MsimError, match=r"tune0_9\.mid"):
        read_labelled(folder)


def test_songs_laid_end_to_end_score_as_they_do_alone(folder, monkeypatch):
    monkeypatch.setattr(ranking, "_BLOCK_CELLS", 1)
    (folder / "short_0.mid").write_bytes(midi_bytes(tune(50, bars=3)))
    labelled = read_labelled(folder)
    images = [[feature_image(a, b, MELODIC, "emd") for b in labelled.songs] for a in labelled.songs]
    alone = [[ranking.window_contrast(fill_window(image)).max() for image in row] for row in images]
    assert ranking.contrast_scores(labelled, MELODIC, "emd") == pytest.approx(
        np.array(alone), abs=2e-5
    )


def test_a_shared_silence_is_no_contrast():
    image, blank = np.full((8, 8), 0.5), np.arange(8) == 0
    image[0], image[:, 0], image[0, 0] = 0, 0, 1
    assert ranking.window_contrast(image).item() > 0.1
    assert ranking.window_contrast(image, (blank, blank)).item() == 0


def test_the_ranking_finds_the_features_that_survive_a_change_of_key(folder, capsys, tmp_path):
    out = tmp_path / "ranking.csv"
    assert main(["evaluate", str(folder), "--rank-features", "--json", "--csv", str(out)]) == 0
    ranked = json.loads(capsys.readouterr().out)
    auc = {(row["feature"], row["metric"]): row["auc"]["value"] for row in ranked}
    assert len(auc) == sum(len(feature.metrics) for feature in FEATURES.values())
    assert list(auc.values()) == sorted(auc.values(), reverse=True)
    assert auc[MELODIC, "manhattan"] == 1
    assert auc[FIFTHS, "manhattan"] < 0.9
    assert auc[VERTICAL, "emd"] == 0.5
    assert len(out.read_text("utf-8-sig").splitlines()) == 1 + len(auc)


def test_evaluate_scores_each_second_song_against_every_first(folder, capsys, tmp_path, qapp):
    scores, roc = tmp_path / "scores.csv", tmp_path / "roc.svg"
    options = ["--model", "paper", "--json", "--csv", str(scores), "--roc", str(roc)]
    assert main(["evaluate", str(pairs_table(folder)), *options]) == 0
    result = json.loads(capsys.readouterr().out)
    rows = list(csv.DictReader(scores.read_text("utf-8-sig").splitlines()))
    assert len(rows) == 36
    a, b = (load_song(tmp_path / rows[1][side]) for side in ("query", "candidate"))
    assert float(rows[1]["score"]) == pair_score(a, b, "paper")
    assert list(result["ranks"]) == [f"songs/tune{n}_1.mid" for n in range(6)]
    assert result["auc"]["low"] <= result["auc"]["value"] <= result["auc"]["high"]
    assert f"AUC {result['auc']['value']:.2f}" in roc.read_text()


def test_evaluate_counts_each_pair_of_a_grouped_set_once(folder, capsys):
    main(["evaluate", str(folder), "--model", "paper", "--threshold", "0"])
    printed = capsys.readouterr().out
    assert "60 of 60" in printed
    assert "95% confidence intervals" in printed


def test_results_never_replace_the_labels(folder, capsys):
    labels = pairs_table(folder)
    before = labels.read_bytes()
    assert main(["evaluate", str(labels), "--csv", str(labels)]) == 1
    assert "holds the labels" in capsys.readouterr().err
    assert labels.read_bytes() == before
