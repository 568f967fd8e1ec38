"""msim train: rebuild a shipped model, or train an ensemble of one's own."""

import argparse
from pathlib import Path

from msim_gui.cli.output import check_output, print_columns
from msim_gui.cli.searching import shown, terminal_progress
from msim_gui.engine.model import SUFFIX
from msim_gui.errors import MsimError
from msim_gui.features.registry import METRICS, PAPER_FEATURES, find_feature
from msim_gui.files import write_atomically
from msim_gui.progress import stage
from msim_gui.training import paper
from msim_gui.training.labelled import read_labelled, training_folder
from msim_gui.training.own import OwnEnsemble, train_own
from msim_gui.training.saving import install_model, installed_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        type=Path,
        metavar="SET",
        help="a folder of song groups, or a CSV of groups or pairs",
    )
    parser.add_argument(
        "--recipe",
        choices=("own", "paper", "default"),
        help="default: paper for the paper's training files, and own for any others",
    )
    parser.add_argument(
        "--feature",
        action="append",
        metavar="NAME[:METRIC]",
        help=f"for your own ensemble; repeatable. The metrics: {', '.join(METRICS)}",
    )
    parser.add_argument("--seed", type=_seed, default=0)
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("-o", "--output", type=Path, metavar="OUT.msimmodel", help="write it here")
    where.add_argument("--name", help="or keep it under this name, for the window and --model")
    parser.add_argument("--charts", metavar="OUT.pdf", help="your own ensemble's: PDF, SVG or PNG")


def run(arguments: argparse.Namespace) -> None:
    choices = [_choice(words) for words in arguments.feature or PAPER_FEATURES]
    own_options = bool(arguments.feature or arguments.charts or arguments.name)
    if own_options and arguments.recipe not in (None, "own"):
        raise MsimError("--feature, --charts and --name are for an ensemble of your own.")
    _check_outputs(arguments)
    folder, seed, ensemble = arguments.data, arguments.seed, None
    with terminal_progress() as progress:
        if arguments.recipe == "default":
            from msim_gui.training.default.recipe import train_default

            data = train_default(folder, seed, progress)
        else:
            labelled = read_labelled(training_folder(folder), stage(progress, 0, 0.05))
            is_papers = paper.is_papers_training_set(labelled) and not own_options
            if (arguments.recipe or ("paper" if is_papers else "own")) == "paper":
                data = paper.train_paper(labelled, seed, stage(progress, 0.05, 1))
            else:
                ensemble = train_own(labelled, choices, seed, stage(progress, 0.05, 1))
                data = ensemble.model_bytes(arguments.name or arguments.output.stem)
    if arguments.name:
        path = install_model(data, arguments.name)
    else:
        write_atomically(path := arguments.output, data)
    if ensemble:
        _report(ensemble, arguments.charts)
    print(f"Saved {shown(str(path))}")


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError("a seed is a whole number from 0 to 4294967295")
    return int(text)


def _choice(words: str) -> tuple[str, str]:
    name, _, metric = words.partition(":")
    feature = find_feature(name)
    return feature.name, feature.checked_metric(metric.strip().lower() or feature.metrics[0])


def _check_outputs(arguments: argparse.Namespace) -> None:
    """Before the training, so that a slip costs neither that time nor another file."""
    if arguments.charts:
        check_output(arguments.charts, (".pdf", ".svg", ".png"))
    if arguments.output is None:
        installed_path(arguments.name)
        return
    check_output(arguments.output)
    if arguments.output.exists() and arguments.output.suffix != SUFFIX:
        raise MsimError(f"{arguments.output} exists, and only a {SUFFIX} file is replaced.")


def _report(ensemble: OwnEnsemble, charts: str | None) -> None:
    rows = [("", "Weight", "AUC", "Related flagged", "Unrelated flagged")]
    for one in ensemble.performances:
        counts = one.confusion
        weight = "" if one.weight is None else f"{one.weight:.2f}"
        related = f"{counts.true_positive} of {counts.related}"
        unrelated = f"{counts.false_positive} of {counts.unrelated}"
        rows.append((one.label, weight, f"{one.auc:.2f}", related, unrelated))
    print_columns("On songs left out", rows)
    print(*ensemble.notes(), ensemble.error_rates(), sep="\n")
    if charts:
        from msim_gui.exhibits.charts import training_figure

        training_figure(ensemble.performances).save(charts)
