"""msim export: a folder of figures, sound, notation and tables."""

import argparse

from msim_gui.cli.subject import add_subject_arguments, content_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", required=True, metavar="FOLDER", help="new, empty, or an earlier export"
    )
    add_subject_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    from msim_gui.exhibits.folder import write_exhibits

    files = write_exhibits(
        content_from(arguments),
        arguments.output,
        private_notes=arguments.private_notes,
        rejected=arguments.rejected,
    )
    print(f"Wrote {len(files)} files to {arguments.output}")
