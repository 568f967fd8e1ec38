import numpy as np
import pytest

from msim_gui import compare
from msim_gui.cli.main import main
from msim_gui.engine.model import read_model
from msim_gui.song.write_midi import midi_bytes
from msim_gui.training.default.corpus import SETS, Corpus, read_corpus
from msim_gui.training.default.pairs import PairMaker
from msim_gui.training.default.recipe import build
from msim_gui.training.variations import vary
from tests.engine.tunes import moved, tune
from tests.songs import song_of


def arranged(seed):
    return vary(
        song_of(tune(seed, 16) + moved(tune(seed + 999, 16, part=1), -24)),
        ["chords"],
        np.random.default_rng(seed),
    )


def test_a_small_build_is_seeded_and_tells_related_from_unrelated():
    corpus = Corpus([[arranged(n) for n in range(20)]], [[arranged(n) for n in range(20, 40)]])
    first, again = (build(corpus, np.random.default_rng(3), effort=0.012) for _ in range(2))
    assert first == again
    model, song = read_model(first), arranged(50)
    variation = vary(song, ["transpose", "ornaments"], np.random.default_rng(0))
    assert compare(song, variation, model).similar
    assert not compare(song, arranged(51), model).similar


def test_the_test_songs_are_never_read_and_the_reference_is_kept_apart(tmp_path):
    for name in SETS:
        (tmp_path / name).mkdir()
        for number in range(570, 606):
            song = song_of(tune(number, 13), title=f"{name} {number}")
            (tmp_path / name / f"{number}.mid").write_bytes(midi_bytes(song))
    corpus = read_corpus(tmp_path, np.random.default_rng(0), lambda *_: None)
    learning, reference = ({int(s.title[-3:]) for s in sets[0]} for sets in vars(corpus).values())
    assert learning | reference == set(range(570, 601))
    assert reference and not learning & reference


def test_the_command_names_a_missing_set(tmp_path, capsys):
    assert main(["train", str(tmp_path), "--recipe", "default", "-o", str(tmp_path / "m")]) == 1
    assert "pop909 must hold at least" in capsys.readouterr().err


@pytest.mark.parametrize("seed", range(4))
def test_generated_songs_keep_their_notes_in_order_and_within_their_bars(seed):
    maker = PairMaker([arranged(n) for n in range(4)], np.random.default_rng(seed))
    kinds = maker.related_melodies, maker.related_arrangements, maker.shared_stock
    pairs = [make() for make in kinds for _ in range(10)]
    songs = [song for pair in pairs for song in (pair.a, pair.b)]
    for song in songs + maker.ditties() + maker.performances(maker.songs):
        onsets, ends = song.notes["onset"], song.notes["onset"] + song.notes["duration"]
        assert (np.diff(onsets) >= 0).all() and (ends > onsets).all()
        assert song.barlines[0] <= onsets[0] and ends.max() <= song.barlines[-1] + 1e-9
