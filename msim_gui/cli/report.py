"""msim report: the report as PDF or DOCX."""

import argparse

from msim_gui.cli.subject import add_subject_arguments, content_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="OUT.pdf|OUT.docx")
    parser.add_argument(
        "--paper", type=str.lower, choices=("a4", "letter"), default="a4", help="default: a4"
    )
    add_subject_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    from msim_gui.exhibits.report.write import check_report_path, write_report

    check_report_path(arguments.output)
    write_report(
        content_from(arguments),
        arguments.output,
        paper=arguments.paper,
        private_notes=arguments.private_notes,
        rejected=arguments.rejected,
    )
    print(f"Wrote {arguments.output}")
