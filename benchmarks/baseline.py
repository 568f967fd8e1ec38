"""Two whole pop songs from files to mask, beside what a musicologist would script in music21."""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from music21 import converter, stream
from music21.features import DataInstance, FeatureException, FeatureExtractor, jSymbolic

from benchmarks.api import files_to_mask
from benchmarks.inputs import POP, Inputs
from benchmarks.measure import Row, timed

EXTRACTORS = (jSymbolic.MelodicIntervalHistogramFeature, jSymbolic.FifthsPitchHistogramFeature)
TIMES_FASTER = {"paper": 200, "default": 50}


def scripted(paths: tuple[Path, Path]) -> list[object]:
    """It stops at the features: it makes no image and no mask."""
    found = []
    for path in paths:
        score = converter.parse(path, forceSource=True)
        for number in range(1, len(score.parts[0].getElementsByClass(stream.Measure)) + 1):
            bar = score.measure(number)
            found.append(bar.chordify())
            if bar.recurse().notes:
                data = DataInstance(bar)
                found += [_histogram(extractor(data)) for extractor in EXTRACTORS]
    return found


def _histogram(extractor: FeatureExtractor) -> list[float]:
    try:
        return extractor.extract().vector
    except FeatureException:  # a bar without intervals
        return []


def measure(inputs: Inputs) -> Iterator[Row]:
    size = "8 bars" if inputs.quick else POP
    paths = inputs.pair(size)
    ours = {}
    for model in TIMES_FASTER:
        files_to_mask(inputs.pair("8 bars"), model)
        ours[model] = timed(partial(files_to_mask, paths, model), repeats=7)
        yield ours[model].row(f"Files to mask, `{model}`", "API", POP)
    with warnings.catch_warnings(action="ignore"):
        baseline = timed(partial(scripted, paths), repeats=1)
    yield baseline.row("The music21 baseline", "API", POP)
    for model, target in TIMES_FASTER.items():
        ratio = baseline.seconds / ours[model].seconds
        yield Row(f"Faster than the baseline, `{model}`", "API", POP, ratio, "times", target, True)
