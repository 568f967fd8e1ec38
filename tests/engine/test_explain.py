from dataclasses import replace

import pytest

from msim_gui.engine.compare import compare
from msim_gui.engine.explain import cautions, explain, percent
from msim_gui.engine.harmony import harmony_of, passage_key
from msim_gui.engine.result import Chance
from msim_gui.song.model import ChordSymbol, ReadSettings
from tests.matches import paired, worked_example
from tests.songs import line, song_of

C, F, G, A_MINOR = (48, 52, 55), (41, 45, 48), (43, 47, 50), (45, 48, 52)


@pytest.fixture(scope="module")
def result():
    return compare(*worked_example()[:2], "paper")


def section(why, title):
    return next(s.text for s in why.sections if s.title == title)


def accompanied(chords, up=0):
    melody = line([pitch + 24 + up for chord in chords for pitch in (*chord, chord[0])])
    held = [(p + up, 4 * bar, 4, 1) for bar, chord in enumerate(chords) for p in chord]
    return song_of(melody + held)


def test_every_count_has_its_denominator(result):
    why = explain(*worked_example(), result)
    assert {row.label: row.value for row in why.counts} == {
        "Same pitch": "5 of A’s 7 notes and B’s 8",
        "Same rhythm": "4 of A’s 7 notes and B’s 8",
        "Both": "3 of A’s 7 notes and B’s 8",
        "Near misses": "3 of A’s 7 notes and B’s 8",
        "Longest run": "4 notes; 2 with rhythm too",
        "Melodic identity": "67% (5 of a mean 7.5 notes)",
        "Share of A": "2 of 2 bars (100%)",
        "Share of B": "2 of 2 bars (100%)",
    }
    assert "B’s notes lie 2 semitones above A’s" in section(why, "What was compared")
    assert "6 of A’s 7 notes and B’s 8 start at the same moment" in section(why, "Rhythm")
    assert "Neither passage has" in section(why, "Chords")


def test_a_wide_selection_names_the_bars_that_its_score_rests_on(result):
    a, b = song_of(line([60, 62, 64, 65] * 4)), song_of(line([60, 62, 64, 65] * 4))
    part = paired(a, b, [(i, i + 4) for i in range(8)], chance=Chance(90, False, "songs"))
    said = "It rests on A bars 1–2 and B bars 2–3 alone."
    assert said in section(explain(a, b, part, result), "How unusual")
    whole = replace(part, bars_a=range(2), bars_b=range(1, 3))
    assert "rests on" not in section(explain(a, b, whole, result), "How unusual")


def test_notes_that_are_all_equally_far_out_point_to_the_barlines(result):
    tune = [60, 62, 64, 65, 67, 69, 71, 72, 74, 76]
    a, b = song_of(line([None, *tune])), song_of(line(tune))
    rhythm = section(explain(a, b, paired(a, b), result), "Rhythm")
    assert "the same for 0 of 10 shared notes. For 10 it is a quarter note later in A" in rhythm
    assert "barlines" not in section(explain(b, b, paired(b, b), result), "Rhythm")


def test_chords_are_estimated_and_compared_in_one_key(result):
    a, b = accompanied([C, F, G, C]), accompanied([C, A_MINOR, G, C], up=3)
    text = section(explain(a, b, paired(a, b, [], transposition=3), result), "Chords")
    assert "on 12 of the 16 quarter-note beats" in text
    assert "Song A has C, F, G, C." in text
    assert "Song B, in A’s key, has C, Am, G, C." in text
    assert "estimated" in text


def test_a_files_own_chord_symbols_are_preferred():
    symbols = (ChordSymbol(0, "Dm7", 2, (2, 5, 9, 0)), ChordSymbol(8, "G7", 7, (7, 11, 2, 5)))
    harmony = harmony_of(replace(accompanied([C, F, G, C]), chords=symbols), range(1, 2))
    assert [chord.text for chord in harmony.chords] == ["Dm7"]
    assert not harmony.estimated


def test_a_passage_takes_the_songs_key_where_that_needs_fewer_accidentals():
    home = [57, 61, 64, 69, 62, 66, 69, 57] * 30
    dwelling_on_e = [64, 68, 71, 64, 64, 71, 68, 64] * 8
    riff = [66, 62, 71, 64]  # its D is natural
    song = song_of(line(home + dwelling_on_e + riff + dwelling_on_e))
    assert passage_key(song, range(75, 76)).name == "E major"
    assert passage_key(song, range(76, 77)).name == "A major"


def test_a_key_set_by_hand_is_used_and_disclosed(result):
    a, b, match = worked_example()
    a = replace(a, settings=ReadSettings(key="A minor"))
    text = section(explain(a, b, match, result), "What was compared")
    assert "A’s key is set by hand as A minor; B’s is estimated as" in text


def test_rounding_never_makes_all_or_none():
    shares = (0, 0.004, 0.5, 0.996, 1, -0.25)
    assert list(map(percent, shares)) == ["0%", "under 1%", "50%", "over 99%", "100%", "−25%"]


def test_histograms_are_in_one_key(result):
    a, b = accompanied([C, F]), accompanied([C, F], up=3)
    histograms = explain(a, b, paired(a, b, [], transposition=3), result).histograms
    assert len(histograms) == 4
    for histogram in histograms:
        assert sum(histogram.a) == pytest.approx(1)
        assert histogram.a == pytest.approx(histogram.b)


def test_chance_and_commonplace_are_stated(result):
    a, b, match = worked_example()
    match = replace(match, chance=Chance(300, False, "pop songs"), commonplace=True)
    text = section(explain(a, b, match, result), "How unusual")
    for words in ("About 1 in 300", "searched both whole songs", "common material"):
        assert words in text


def test_bars_without_notes_are_explained(result):
    song = song_of(line([60, None, 62], 4))
    why = explain(song, song, paired(song, song, [], bars_b=range(1, 2)), result)
    assert why.summary.startswith("No note starts in these bars of B")


def test_what_voids_the_error_rates(result):
    a, b, _ = worked_example()
    assert cautions(a, b, result) == ()
    assert cautions(replace(a, settings=ReadSettings(parts=(0,))), b, result) == ()
    changed = replace(result.at_threshold(0.123), model=replace(result.model, sha256="0"))
    threshold, scope, model = cautions(a, replace(b, settings=ReadSettings(top_line=True)), changed)
    assert "0.123" in threshold
    assert "lines of B" in scope
    assert "model" in model
