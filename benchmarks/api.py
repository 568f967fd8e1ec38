"""Every feature through Python, in a warm process. Songs are new each time, so no cache helps."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.inputs import Inputs
from benchmarks.measure import Row, timed
from msim_gui import compare, load_case, load_song, save_case
from msim_gui.case.analysis import analyse
from msim_gui.case.state import Content
from msim_gui.engine.compare import match_passage
from msim_gui.engine.counts import arrange_match
from msim_gui.engine.explain import explain
from msim_gui.exhibits.folder import write_exhibits
from msim_gui.exhibits.notation.pages import notation_pages
from msim_gui.exhibits.notation.score import aligned_score
from msim_gui.exhibits.report.write import write_report
from msim_gui.features.extract import bar_features
from msim_gui.features.registry import FEATURES, PAPER_FEATURES
from msim_gui.song.rendition import Rendition
from msim_gui.sound.clips import Mode, make_clip, song_clip, wav_bytes
from msim_gui.sound.soundfont import RATE

SECONDS = {
    ("Files to mask, `default`", "full band"): 1,
    ("Files to mask, `default`", "2,000 bars"): 10,
    ("Files to mask, `paper`", "2,000 bars"): 10,
}
MEGABYTES = 2048
BARS_A_SECOND = 50_000


def files_to_mask(paths: tuple[Path, Path], model: str) -> object:
    return compare(*map(load_song, paths), model=model).mask


def measure(inputs: Inputs) -> Iterator[Row]:
    for _, work in _features(inputs.pair("8 bars"), inputs.scratch):
        work()  # imports and one-time loading belong to the command line's figures
    for size, paths in inputs.pairs.items():
        for feature, work in _features(paths, inputs.scratch):
            target = SECONDS.get((feature, size))
            timing = timed(work)
            yield timing.row(feature, "API", size, target)
            if target and size == "2,000 bars" and timing.peak_mb:
                yield Row(f"{feature}: memory", "API", size, timing.peak_mb, "MB", MEGABYTES)
        yield from _feature_rates(paths[0], size)


def _feature_rates(path: Path, size: str) -> Iterator[Row]:
    song = load_song(path)
    whole_song_target = None if size == "8 bars" else BARS_A_SECOND
    for label, names, target in (
        ("The four features", PAPER_FEATURES, whole_song_target),
        ("All 33 features", tuple(FEATURES), None),
    ):
        timing = timed(lambda names=names: bar_features(replace(song), names), repeats=15)
        yield Row(label, "API", size, song.bar_count / timing.seconds, "bars/s", target, True)


def _features(paths: tuple[Path, Path], scratch: Path) -> Iterator[tuple[str, Callable]]:
    yield "Read both files", lambda: [load_song(path) for path in paths]
    yield "Files to mask, `paper`", lambda: files_to_mask(paths, "paper")
    yield "Files to mask, `default`", lambda: files_to_mask(paths, "default")

    analysis = analyse(*map(load_song, paths))
    a, b, content = analysis.a, analysis.b, Content(analysis)
    bars = range(a.bar_count // 2 - 4, a.bar_count // 2 + 4)
    other = range(b.bar_count // 2 - 4, b.bar_count // 2 + 4)
    match = match_passage(a, b, bars, other)
    yield "Align 8 chosen bars", lambda: match_passage(a, b, bars, other)
    yield "Explain them", lambda: explain(a, b, replace(match), analysis.result)
    yield "Engrave them", lambda: notation_pages(aligned_score(a, b, replace(match), Rendition()))
    yield (
        "Save them as sound, together",
        lambda: wav_bytes(make_clip(arrange_match(a, b, match), Mode.TOGETHER)),
    )
    yield "First half second of a whole song", lambda: song_clip(a).mix.render(0, RATE // 2)

    case = scratch / "api.msim"
    case.unlink(missing_ok=True)
    yield "Save a case", lambda: save_case(content, case)
    yield "Open a case", lambda: load_case(case)
    yield "Report, PDF", lambda: write_report(content, scratch / "api.pdf")
    yield "Report, DOCX", lambda: write_report(content, scratch / "api.docx")
    yield "Exhibit folder", lambda: write_exhibits(content, scratch / "api-exhibits")
