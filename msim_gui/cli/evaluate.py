"""msim evaluate: measure a model, or rank the features, on a labelled set."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from msim_gui.cli.output import check_output, print_columns
from msim_gui.cli.searching import shown, terminal_progress
from msim_gui.engine.model import load_model
from msim_gui.errors import MsimError
from msim_gui.features.registry import FEATURES, METRICS, PAPER_FEATURES
from msim_gui.files import write_atomically
from msim_gui.progress import stage
from msim_gui.song.table import table_bytes
from msim_gui.training.evaluation import Evaluation, evaluate, score_rows
from msim_gui.training.labelled import LabelledSet, is_papers_folder, read_labelled
from msim_gui.training.ranking import rank_features, ranking_rows
from msim_gui.training.statistics import FEWEST_GROUPS, ranks, roc_curve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        type=Path,
        metavar="SET",
        help="a CSV of pairs (file_a, file_b) or groups (file, group), or a folder of groups. "
        "The paper's folder, which holds training and independent, gives its Tables 7 to 9",
    )
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument("--model", help="default, paper, or a model's name or path")
    subject.add_argument("--rank-features", action="store_true", help="rank features and metrics")
    parser.add_argument("--threshold", type=_share, help="0 to 1; default: the model's own")
    parser.add_argument("--roc", metavar="OUT.png", help="save the ROC plot: PNG, SVG or PDF")
    parser.add_argument("--csv", metavar="OUT.csv", help="save every score, or the ranking")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> None:
    tables = is_papers_folder(arguments.data)
    if tables and (arguments.rank_features or arguments.csv):
        raise MsimError("For that, name the training or the independent folder itself.")
    if (tables or arguments.rank_features) and (arguments.roc or arguments.threshold is not None):
        raise MsimError("--roc and --threshold are for one model on one labelled set.")
    if arguments.csv:
        check_output(arguments.csv, (".csv",))
        if Path(arguments.csv).exists() and arguments.data.samefile(arguments.csv):
            raise MsimError(f"{arguments.csv} holds the labels. Give the results another name.")
    if arguments.roc:
        check_output(arguments.roc, (".png", ".svg", ".pdf"))
    if tables:
        _paper_tables(arguments)
    elif arguments.rank_features:
        _ranking(arguments)
    else:
        _evaluation(arguments)


def _share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("a threshold lies between 0 and 1")
    return float(text)


def _evaluation(arguments: argparse.Namespace) -> None:
    model = load_model(arguments.model or "default")
    with terminal_progress() as progress:
        labelled = read_labelled(arguments.data, stage(progress, 0, 0.1))
        result = evaluate(labelled, model, arguments.threshold, stage(progress, 0.1, 1))
    if arguments.json:
        print(json.dumps(_evaluation_json(labelled, result), indent=2))
    else:
        _print_evaluation(labelled, result)
    if arguments.csv:
        write_atomically(arguments.csv, table_bytes(score_rows(labelled, result)))
    if arguments.roc:
        from msim_gui.exhibits.charts import Curve, roc_figure

        measures = result.measures
        curve = Curve(f"AUC {measures.auc.text()}", *roc_curve(*result.trial.split())[:2])
        marked = measures.unrelated_flagged.value, measures.related_flagged.value
        roc_figure([curve], f"{result.model.name} on {labelled.name}", marked).save(arguments.roc)


def _evaluation_json(labelled: LabelledSet, result: Evaluation) -> dict[str, Any]:
    asked = (labelled.files[index] for index in labelled.queries[result.trial.asked])
    return {
        "model": result.model.name,
        "model_sha256": result.model.sha256,
        "threshold": result.threshold,
        "songs": len(labelled.songs),
        "songs_trained_on": result.trained_on,
        **asdict(result.measures),
        "ranks": dict(zip(asked, ranks(result.trial).tolist(), strict=True)),
    }


def _print_evaluation(labelled: LabelledSet, result: Evaluation) -> None:
    measures, places = result.measures, ranks(result.trial)
    counts = result.trial.counts(result.threshold)
    print_columns(
        shown(f"{result.model.label} on {labelled.name}: {labelled.describe()}"),
        [
            (
                "Related song first",
                measures.first.text(".0%"),
                f"{sum(places == 1)} of {len(places)}",
            ),
            ("Mean reciprocal rank", measures.reciprocal_rank.text(), ""),
            ("Mean average precision", measures.mean_average_precision.text(), ""),
            ("AUC", measures.auc.text(".3f"), ""),
            (
                f"Related pairs flagged at {result.threshold:.3g}",
                measures.related_flagged.text(".1%"),
                f"{counts.true_positive:,} of {counts.related:,}",
            ),
            (
                f"Unrelated pairs flagged at {result.threshold:.3g}",
                measures.unrelated_flagged.text(".1%"),
                f"{counts.false_positive:,} of {counts.unrelated:,}",
            ),
        ],
    )
    if measures.auc.low is None:
        print(f"Confidence intervals need {FEWEST_GROUPS} groups or more.")
    else:
        print("In brackets: 95% confidence intervals, from resampling whole groups.")
    if result.trained_on:
        print(f"The model was trained on {result.trained_on} of these songs, so this is no test.")


def _ranking(arguments: argparse.Namespace) -> None:
    with terminal_progress() as progress:
        labelled = read_labelled(arguments.data, stage(progress, 0, 0.1))
        ranked = rank_features(labelled, stage(progress, 0.1, 1))
    if arguments.json:
        print(json.dumps([asdict(row) for row in ranked], indent=2))
    else:
        rows = [
            (
                place,
                FEATURES[row.feature].label + " *" * (row.feature in PAPER_FEATURES),
                METRICS[row.metric],
                row.auc.text(),
                f"{row.first.value:.0%}",
                f"{row.measured:.0%}",
            )
            for place, row in enumerate(ranked, 1)
        ]
        header = ("", "Feature", "Metric", "AUC", "First", "Bars measured")
        print_columns(shown(f"{labelled.name}: {labelled.describe()}"), [header, *rows])
        print("* One of the paper's four. An AUC of 0.5 is chance.")
    if arguments.csv:
        write_atomically(arguments.csv, table_bytes(ranking_rows(ranked)))


def _paper_tables(arguments: argparse.Namespace) -> None:
    from msim_gui.cli.paper_tables import print_paper_tables  # loads torch

    print_paper_tables(arguments.data, load_model(arguments.model or "paper"), arguments.json)
