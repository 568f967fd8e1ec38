"""msim library: build and edit a library."""

import argparse
import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from msim_gui.cli.searching import add_library_option, csv_path, shown, terminal_progress
from msim_gui.errors import LibraryError
from msim_gui.files import write_atomically
from msim_gui.library.metadata import import_metadata, metadata_table
from msim_gui.library.store import EDITABLE, Library
from msim_gui.song.reading import counted

if TYPE_CHECKING:
    from msim_gui.library.adding import Added


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, summary: str, with_json: bool = False) -> argparse.ArgumentParser:
        sub = actions.add_parser(name, help=summary, description=summary)
        add_library_option(sub)
        if with_json:
            sub.add_argument("--json", action="store_true", help="print JSON")
        return sub

    add = action("add", "Add files and folders; run it again to resume or refresh", True)
    add.add_argument("paths", nargs="+", metavar="PATH")
    starter = action("starter", "Add the collections that come with music21", True)
    starter.add_argument(
        "collections", nargs="*", metavar="COLLECTION", help="default: all that are not restricted"
    )
    starter.add_argument("--list", action="store_true", help="only show them and their terms")
    action("list", "List the works, and the files that were skipped", True)
    edit = action("edit", "Set a work's title, composer or year")
    edit.add_argument("id", type=int, metavar="ID", help="as msim library list shows it")
    for name in EDITABLE:
        edit.add_argument(f"--{name}")
    remove = action("remove", "Take works out of the library; their files stay")
    remove.add_argument("ids", type=int, nargs="+", metavar="ID")
    action("import", "Set titles, composers and years from a CSV").add_argument(
        "table", metavar="CSV"
    )
    export = action("export", "Save titles, composers and years as a CSV")
    export.add_argument("-o", "--output", required=True, metavar="OUT.csv")
    action("rename", "Set the name that reports give the library").add_argument("name")
    actions.add_parser("worker")  # started by `add`; without help it is not listed


def run(arguments: argparse.Namespace) -> None:
    if arguments.action == "worker":
        from msim_gui.library.workers import serve

        serve()
    elif arguments.action == "add":
        _add(arguments)
    elif arguments.action == "starter":
        _starter(arguments)
    else:
        _work_on(Library(arguments.library, create=False), arguments)


def _work_on(library: Library, arguments: argparse.Namespace) -> None:
    match arguments.action:
        case "list":
            _list(library, arguments.json)
        case "edit":
            given = {name: getattr(arguments, name) for name in EDITABLE}
            changes = {name: value for name, value in given.items() if value is not None}
            if not changes:
                raise LibraryError("Give --title, --composer or --year.")
            library.edit(library.work(arguments.id), **changes)
            print(shown(library.work(arguments.id).credit))
        case "remove":
            works = [library.work(work_id) for work_id in set(arguments.ids)]
            library.remove(works)
            print(f"{counted(len(works), 'work')} removed.")
        case "import":
            imported = import_metadata(library, arguments.table)
            print(*map(shown, imported.problems), imported.sentence(), sep="\n")
        case "export":
            write_atomically(csv_path(arguments.output), metadata_table(library))
        case "rename":
            library.rename(arguments.name)


def _add(arguments: argparse.Namespace) -> None:
    from msim_gui.library.adding import add_to_library

    library = Library(arguments.library)
    with terminal_progress() as progress:
        added = add_to_library(library, arguments.paths, progress=progress)
    _report(library, added, arguments.json)


def _starter(arguments: argparse.Namespace) -> None:
    from msim_gui.library.starter import COLLECTIONS, CORPUS_TERMS, add_starter

    keys = arguments.collections or [c.key for c in COLLECTIONS if not c.restricted]
    listed = [c for c in COLLECTIONS if arguments.list or c.key in keys]
    if arguments.json and arguments.list:
        fields = ("key", "name", "terms", "restricted")
        print(json.dumps({"collections": [{f: getattr(c, f) for f in fields} for c in listed]}))
    elif not arguments.json:
        print(CORPUS_TERMS, end="\n\n")
        for collection in listed:
            note = " (left out unless named)" if collection.restricted else ""
            print(f"{collection.key:<12}{collection.name}{note}\n{'':12}{collection.terms}")
    if not arguments.list:
        library = Library(arguments.library)
        with terminal_progress() as progress:
            added = add_starter(library, keys, progress=progress)
        _report(library, added, arguments.json)


def _report(library: Library, added: "Added", as_json: bool) -> None:
    if as_json:
        print(json.dumps(asdict(added) | {"library_size": len(library)}, indent=2))
        return
    for copy, original in added.duplicates:
        print(shown(f"Duplicate: {copy} is the same file as {original}"))
    for problem in added.problems:
        print(shown(f"Skipped {problem.path}: {problem.reason}"))
    print(f"{added.sentence()} The library holds {counted(len(library), 'work')}.")


def _list(library: Library, as_json: bool) -> None:
    works, problems = library.works(), library.problems()
    if as_json:
        listing = {"works": list(map(asdict, works)), "problems": list(map(asdict, problems))}
        print(json.dumps({"name": library.name, "path": str(library.path), **listing}, indent=2))
        return
    for work in works:
        print(shown(f"{work.id:>6}  {work.credit}  {work.path}"))
    for problem in problems:
        print(shown(f"Skipped {problem.path}: {problem.reason}"))
    print(shown(f"{library.name}: {counted(len(works), 'work')} in {library.path}"))
