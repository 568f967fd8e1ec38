"""Redraw the manual's pictures, in docs/images, from the first example.

Run it from the checkout after a change to the window, the report or the default model:

    python packaging/pictures.py
"""

import os
import sys
import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps
from PySide6.QtWidgets import QApplication, QWidget

from msim_gui import write_report
from msim_gui.song.examples import examples
from msim_gui.ui.main_window import MainWindow

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.ui.driving import click, settle  # noqa: E402

IMAGES = ROOT / "docs" / "images"
SCREEN = (1366, 768)
CAPTION = "The chorus of Lantern Parade follows the first eight bars of the Ode, almost unchanged."
NOTES = "Ask counsel for the earlier demo."
PAGE_SCALE = 0.75  # pixels to a point


def main() -> None:
    app = QApplication(["msim", "-platform", "offscreen"])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MSIM_DATA"] = scratch  # Nobody's own layout or theme gets into the pictures.
        window = MainWindow()
        window.resize(*SCREEN)
        window.show()
        window.opening.open_example(examples()[0])
        save("window", grab(window, window))

        window.case.set_rendition(same_key=True)
        window.case.set_notation(degrees=True)
        save("notation", grab(window, window.workspace.passage.parentWidget()))

        findings = window.workspace.sidebar.findings
        findings.add()
        settle(window)
        findings.caption.setPlainText(CAPTION)
        findings.notes.setPlainText(NOTES)
        click(findings.list)
        save("findings", grab(window, window.workspace.sidebar))

        report = Path(scratch) / "report.pdf"
        write_report(window.case.content, report)
        save("report", pages(report, ("Summary", "Ensemble similarity mask", CAPTION[:30])))

        window.presentation.present()
        settle(window)
        stage = window.presentation.stage
        assert stage is not None
        stage.showNormal()
        stage.resize(*SCREEN)
        slide = grab(window, stage)
        save("presentation", slide.resize((slide.width * 2 // 3, slide.height * 2 // 3)))
        stage.close()
        window.case.mark_saved(report)  # Closing must not ask about the finding.
        window.close()
    app.quit()


def grab(window: MainWindow, widget: QWidget) -> Image.Image:
    settle(window)
    return Image.fromqpixmap(widget.grab())


def pages(report: Path, phrases: tuple[str, ...]) -> Image.Image:
    """Side by side, the next page that holds each phrase."""
    with pypdfium2.PdfDocument(report) as document:
        rest = iter(document)
        found = (
            next(page for page in rest if phrase in page.get_textpage().get_text_range())
            for phrase in phrases
        )
        sheets = [
            ImageOps.expand(page.render(2 * PAGE_SCALE).to_pil().reduce(2), 4, "#d5d8df")
            for page in found
        ]
    row = Image.new("RGB", (sum(sheet.width for sheet in sheets), sheets[0].height))
    for index, sheet in enumerate(sheets):
        row.paste(sheet, (index * sheet.width, 0))
    return row


def save(name: str, picture: Image.Image) -> None:
    IMAGES.mkdir(exist_ok=True)
    path = IMAGES / f"{name}.png"
    picture.convert("RGB").save(path, optimize=True)
    print(f"{path.relative_to(ROOT)}: {picture.width} × {picture.height}")


if __name__ == "__main__":
    main()
