"""What each map adds to the default model: its ranking on the development songs without that map.

    python -m benchmarks.ablation DATA

Nothing is retrained. The map's evidence is replaced by what unrelated notes give.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.accuracy import labelled_split
from msim_gui import load_model
from msim_gui.engine import map_names
from msim_gui.engine.align import terms
from msim_gui.engine.model import Model
from msim_gui.training.evaluation import evaluate


def ablated(model: Model) -> Iterator[tuple[str, Model]]:
    arrays = model.alignment

    def zeroed(name: str, *indices: int) -> dict[str, np.ndarray]:
        array = arrays[name].copy()
        array[list(indices)] = 0
        return {name: array}

    def constant(network: str, value: float) -> dict[str, np.ndarray]:
        units = len(arrays[f"{network}.bias"])
        flat = {f"{network}.{key}": 0 * arrays[f"{network}.{key}"] for key in ("hidden", "direct")}
        fixed = {"bias": np.ones(units), "output": np.full(units, value / units)}
        return flat | {f"{network}.{key}": array for key, array in fixed.items()}

    pitch, rhythm = arrays["scorer.unrelated"]
    changes = {
        map_names.MELODY: constant("scorer.pitch", pitch),
        map_names.RHYTHM: constant("scorer.rhythm", rhythm)
        | zeroed("scorer.terms", terms.SAME_PLACES),
        map_names.OVERLAY: zeroed("scorer.terms", terms.OVERLAY),
        map_names.VOCABULARY: zeroed("scorer.terms", terms.VOCABULARY),
        **{voter.feature: zeroed("votes", index) for index, voter in enumerate(model.voters)},
    }
    yield "Nothing", model
    for name, change in changes.items():
        yield map_names.map_label(name), replace(model, alignment={**arrays, **change})
    silent = zeroed("votes", *range(len(model.voters)))
    yield "All four features", replace(model, alignment={**arrays, **silent})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()
    disputes, families = (
        labelled_split(arguments.data / table, "development")
        for table in ("disputes/pairs.csv", "tune-families/groups.csv")
    )
    print("| Without | Disputes: first | Disputes: AUC | Families: MAP |\n|---|---|---|---|")
    for name, model in ablated(load_model(arguments.model)):
        ranked, retrieved = (evaluate(songs, model).measures for songs in (disputes, families))
        first = round(ranked.first.value * len(disputes.queries))
        precision = retrieved.mean_average_precision.value
        print(f"| {name} | {first} | {ranked.auc.value:.3f} | {precision:.3f} |", flush=True)


if __name__ == "__main__":
    main()
