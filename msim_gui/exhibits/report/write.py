"""Writes the report of a case."""

from pathlib import Path

from msim_gui.case.state import Content
from msim_gui.errors import MsimError
from msim_gui.exhibits.chosen import choose
from msim_gui.exhibits.figure import ensure_application
from msim_gui.exhibits.report.compose import compose
from msim_gui.exhibits.report.document import Paper
from msim_gui.files import write_atomically
from msim_gui.progress import Progress, silent, stage


def write_report(
    content: Content,
    path: str | Path,
    *,
    paper: str = "a4",
    private_notes: bool = False,
    rejected: bool = False,
    progress: Progress = silent,
) -> None:
    """PDF or DOCX, as `path` ends. `paper` is "a4" or "letter"."""
    check_report_path(path)
    if paper.upper() not in Paper.__members__:
        raise MsimError(f"The paper must be a4 or letter, not “{paper}”.")
    if Path(path).suffix.lower() == ".pdf":
        from msim_gui.exhibits.report.pdf import pdf_bytes as writer
    else:
        from msim_gui.exhibits.report.word import docx_bytes as writer
    ensure_application()
    chosen = choose(content, private_notes=private_notes, rejected=rejected)
    for song in (chosen.analysis.a, chosen.analysis.b):  # a song is read whatever its suffix
        if song.source and song.source.path and _same_file(Path(song.source.path), Path(path)):
            raise MsimError(f"{Path(path).name} is one of the songs. Choose another name.")
    document = compose(chosen, stage(progress, 0, 0.5))
    write_atomically(path, writer(document, Paper[paper.upper()], stage(progress, 0.5, 1)))


def _same_file(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)


def check_report_path(path: str | Path) -> None:
    """A link must not lead the report onto a song or a case."""
    for file in (Path(path), Path(path).resolve()):
        if file.suffix.lower() not in (".pdf", ".docx"):
            raise MsimError(f"{file.name}: a report’s name must end in .pdf or .docx.")
