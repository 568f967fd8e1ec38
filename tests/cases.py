"""A case that uses every stored field, on the project's own examples."""

from dataclasses import replace
from functools import cache

from msim_gui import load_song
from msim_gui.case.analysis import analyse
from msim_gui.case.records import Finding, PinnedMap, Selection
from msim_gui.case.state import Content
from msim_gui.engine.compare import match_passage
from msim_gui.library.results import EarlierWork, PriorArt, Scope
from msim_gui.song.examples import examples
from msim_gui.song.rendition import Rendition

TITLE = '=Żółć <b>&amp; 歌/Песня "v." שיר'
CAPTION = "=1+1 <i>The tune</i> & its cadence / 旋律"
PRIVATE = "PRIVILEGED-NOTE"
REJECTED = "REJECTED-CAPTION"
REJECTED_WORK = "REJECTED-WORK"


@cache
def example_analysis(index=0, model="default"):
    example = examples()[index]
    return analyse(load_song(example.a), load_song(example.b), model)


def prior_art(analysis, bars, path, title):
    song = replace(load_song(path), title=title, composer="Traditional", year=1848)
    match = match_passage(analysis.a, song, bars, range(2, 6), analysis.model)
    scope = Scope("Song <book>", 1282, 900, 900, before=1900, undated=12)
    return PriorArt(
        scope, analysis.model.identity.label, 0.9, 0, (EarlierWork(song, match, False),)
    )


@cache
def full_case(model="default"):
    analysis = example_analysis(0, model)

    def picked(bars_a, bars_b):
        return analysis.align(Selection(bars_a, bars_b))

    tune, other = picked(range(4, 12), range(16, 24)), picked(range(24, 28), range(4, 8))
    findings = (
        Finding(
            other,
            accepted=False,
            caption=REJECTED,
            notes=PRIVATE,
            prior_art=prior_art(analysis, other.bars_a, examples()[3].a, REJECTED_WORK),
            id="rejected",
        ),
        Finding(
            tune,
            caption=CAPTION,
            notes=PRIVATE,
            prior_art=prior_art(analysis, tune.bars_a, examples()[2].a, "Oh Susanna"),
            id="tune",
        ),
        Finding(picked(range(16, 20), range(20, 24)), id="return"),
    )
    return Content(
        analysis,
        rendition=Rendition(same_key=True, same_tempo=True),
        degrees=True,
        pinned=(PinnedMap("Pitch Class Histogram", "cosine"),),
        findings=findings,
        title=TITLE,
        author="The author",
    )
