"""The paper's Tables 7, 8 and 9 for `msim evaluate`, beside the published figures."""

import json
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

from msim_gui.cli.output import print_columns
from msim_gui.engine.model import Model
from msim_gui.features.registry import FEATURES, METRICS
from msim_gui.training.labelled import read_labelled
from msim_gui.training.paper import MEMBERS, Result, independent_results, validation_results

# A row for each sub-model, and last the ensemble's.
_PUBLISHED_VALIDATION = (  # loss, F1, accuracy, AUC
    (0.08, 0.90, 0.97, 0.99),
    (0.10, 0.94, 0.98, 0.99),
    (0.08, 0.99, 1.00, 1.00),
    (0.12, 0.94, 0.98, 0.99),
    (0.06, 1.00, 1.00, 1.00),
)
_PUBLISHED_WEIGHTS = (0.39, 0.20, 0.33, 0.08)
_PUBLISHED_INDEPENDENT = (  # TP, FP, TN, FN, precision, recall, accuracy, F1
    (25, 4, 32, 5, 0.862, 0.833, 0.864, 0.847),
    (21, 10, 26, 9, 0.677, 0.700, 0.712, 0.689),
    (27, 2, 34, 3, 0.931, 0.900, 0.924, 0.915),
    (19, 13, 23, 11, 0.594, 0.633, 0.636, 0.613),
    (28, 3, 33, 2, 0.903, 0.933, 0.924, 0.918),
)
_FIGURES = ("Loss", "F1", "Accuracy", "AUC")


def print_paper_tables(folder: Path, model: Model, as_json: bool) -> None:
    validation = validation_results(model, read_labelled(folder / "training"))
    independent = independent_results(model, read_labelled(folder / "independent"))
    if as_json:
        tables = {
            "table_7": [_json(result) for result in validation[:-1]],
            "table_8": _json(validation[-1])
            | {"weights": {v.feature: v.weight for v in model.voters}},
            "table_9": [_json(result) for result in independent],
        }
        print(json.dumps(tables, indent=2))
        return
    labels = [*(FEATURES[voter.feature].label for voter in model.voters), "Ensemble"]
    figures = [
        _beside((r.loss, r.confusion.f1, r.confusion.accuracy, r.auc), published, 2)
        for r, published in zip(validation, _PUBLISHED_VALIDATION, strict=True)
    ]
    print("The published figures are in brackets.")
    rows = [
        (label, METRICS[m.metric], *row, m.schedule.learning_rate, m.schedule.epochs)
        for label, m, row in zip(labels, MEMBERS, figures, strict=False)
    ]
    header = ("Feature", "Metric", *_FIGURES, "LR", "Epochs")
    print_columns("\nTable 7. The sub-models on the validation images", [header, *rows])

    weights = _beside(tuple(voter.weight for voter in model.voters), _PUBLISHED_WEIGHTS, 2)
    names = (*_FIGURES, *(f"Weight: {label}" for label in labels[:-1]))
    lines = list(zip(names, figures[-1] + weights, strict=True))
    print_columns("\nTable 8. The ensemble on the validation images", lines)

    table = [["Model", "TP", "FP", "TN", "FN", "Precision", "Recall", "Accuracy", "F1"]]
    for label, result, published in zip(labels, independent, _PUBLISHED_INDEPENDENT, strict=True):
        c = result.confusion
        shares = _beside((c.precision, c.recall, c.accuracy, c.f1), published[4:], 3)
        table.append([label, *_beside(astuple(c), published[:4], 0), *shares])
    print_columns("\nTable 9. Independent songs", table)


def _beside(ours: tuple[float, ...], published: tuple[float, ...], places: int) -> list[str]:
    return [f"{a:.{places}f} ({b:.{places}f})" for a, b in zip(ours, published, strict=True)]


def _json(result: Result) -> dict[str, Any]:
    counts = result.confusion
    shares = {name: getattr(counts, name) for name in ("precision", "recall", "accuracy", "f1")}
    return {"name": result.name, "loss": result.loss, "auc": result.auc, **asdict(counts), **shares}
