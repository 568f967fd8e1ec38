import os
import re
import subprocess
import sys
import zipfile
from dataclasses import replace

import docx
import pypdfium2
import pytest

from msim_gui import save_case
from msim_gui.case.analysis import analyse
from msim_gui.case.maps import result_map
from msim_gui.case.records import Finding, Selection
from msim_gui.case.state import Content
from msim_gui.cli.main import main
from msim_gui.engine.explain import explain
from msim_gui.exhibits.chosen import choose
from msim_gui.exhibits.maps import analysis_figure
from msim_gui.exhibits.report.compose import compose
from msim_gui.exhibits.report.document import Table
from msim_gui.exhibits.report.write import write_report
from msim_gui.features.registry import FIFTHS
from msim_gui.files import RESOURCES
from msim_gui.song.examples import examples
from tests.cases import (
    CAPTION,
    PRIVATE,
    REJECTED,
    REJECTED_WORK,
    TITLE,
    example_analysis,
    full_case,
)
from tests.matches import worked_example

pytestmark = pytest.mark.usefixtures("qapp")


def text_of(path):
    if path.suffix == ".pdf":
        text = " ".join(
            page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)
        )
    else:
        paragraphs = docx.Document(path).element.xpath("//w:p")
        text = " ".join(paragraph.text for paragraph in paragraphs)
    return " ".join(text.split())


@pytest.fixture(scope="module")
def reports(qapp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    write_report(full_case(), folder / "report.pdf")
    write_report(full_case(), folder / "report.docx", paper="letter")
    return {"pdf": folder / "report.pdf", "docx": folder / "report.docx"}


@pytest.mark.parametrize("kind", ["pdf", "docx"])
def test_the_report_states_sources_counts_settings_and_prior_art(reports, kind):
    text, case = text_of(reports[kind]), full_case()
    analysis, finding = case.analysis, case.findings[1]
    why = explain(analysis.a, analysis.b, finding.match, analysis.result)
    for expected in (
        analysis.a.source.sha256,
        analysis.b.source.sha256,
        analysis.result.model.sha256,
        analysis.result.model.error_rates[:40],
        "Finding 1: A bars 5–12 and B bars 17–24",
        "Finding 2: A bars 17–20 and B bars 21–24",
        "=1+1 <i>The tune</i> & its cadence /",
        why.summary,
        *(row.value for row in why.counts),
        "Library “Song <book>”: 1,282 works",
        "Oh Susanna (Traditional, 1848)",
        "They do not vote",
        "With same key, same tempo",
    ):
        assert expected in text
    for unwanted in (PRIVATE, REJECTED, REJECTED_WORK, "bars 25–28", str(RESOURCES), "plagiar"):
        assert unwanted not in text
    numbers = [int(number) for number in re.findall(r"Figure (\d+)\.", text)]
    assert numbers == list(range(1, len(numbers) + 1))
    assert len(numbers) >= 8


@pytest.mark.parametrize(
    ("shift", "words"), [(3, "lowered 3 semitones"), (-1, "raised 1 semitone")]
)
def test_the_fifths_maps_transposition_and_slight_weights_are_stated(tmp_path, shift, words):
    analysis, path = example_analysis(), tmp_path / "report.pdf"
    weights = analysis.result.weights | {FIFTHS: 0.002}
    changed = replace(analysis, result=replace(analysis.result, key_shift=shift, weights=weights))
    write_report(Content(changed), path)
    assert f"Folded fifths (B {words})" in text_of(path)
    assert f"(B {words})".encode() in analysis_figure(changed, result_map(changed, FIFTHS)).svg()
    write_report(Content(changed), path := tmp_path / "report.docx")
    assert "one key in both. under 1%" in text_of(path)


def test_maps_with_nothing_to_measure_are_named_but_not_drawn():
    blocks = compose(choose(Content(analyse(*worked_example()[:2])))).blocks
    drawn = [piece.title for block in blocks for piece in getattr(block, "pieces", ())]
    assert "Melodic intervals" in drawn
    assert "Vertical intervals" not in drawn
    rows = [row for block in blocks if isinstance(block, Table) for row in block.rows]
    assert "Not drawn" in next(row[1] for row in rows if row[0] == "Vertical intervals")


def test_a_song_is_not_replaced_by_its_report(tmp_path, capsys):
    pair, song = examples()[0], tmp_path / "misnamed.pdf"
    song.write_bytes(pair.a.read_bytes())
    assert main(["report", str(song), str(pair.b), "-o", str(song)]) == 1
    assert "is one of the songs" in capsys.readouterr().err
    assert song.read_bytes() == pair.a.read_bytes()


def test_a_link_cannot_lead_the_report_onto_a_case(tmp_path, capsys):
    case, link = tmp_path / "matter.msim", tmp_path / "report.pdf"
    save_case(full_case(), case)
    link.symlink_to(case)
    before = case.read_bytes()
    assert main(["report", str(case), "-o", str(link)]) == 1
    assert "matter.msim" in capsys.readouterr().err
    assert case.read_bytes() == before


def test_the_pdf_is_vector_a4_with_page_numbers(reports):
    pages = pypdfium2.PdfDocument(reports["pdf"])
    for number, page in enumerate(pages, 1):
        assert page.get_size() == (595, 842)
        assert f"Page {number} of {len(pages)}" in page.get_textpage().get_text_range()
        assert not list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    assert "transposed down 3 semitones" in text_of(reports["pdf"])


def test_the_docx_has_real_styles_and_fields(reports):
    file = docx.Document(reports["docx"])
    styles = {paragraph.text: paragraph.style.name for paragraph in file.paragraphs}
    assert (styles[TITLE], styles[CAPTION], styles["2  Sources"]) == ("Title", "Quote", "Heading 1")
    assert (file.sections[0].page_width.inches, file.sections[0].page_height.inches) == (8.5, 11)
    with zipfile.ZipFile(reports["docx"]) as parts:
        assert b">NUMPAGES<" in parts.read("word/footer1.xml")
        assert parts.read("word/document.xml").count(b">SEQ Table") == len(file.tables)


def test_private_matter_appears_only_when_asked_for_and_is_then_flagged(tmp_path):
    path = tmp_path / "report.pdf"
    write_report(full_case(), path, private_notes=True)
    assert PRIVATE in text_of(path)
    assert REJECTED not in text_of(path)
    assert "Not for disclosure" in text_of(path)
    write_report(full_case(), path, rejected=True)
    assert REJECTED in text_of(path)
    assert PRIVATE not in text_of(path)


def test_a_rejected_match_does_not_return_as_a_best_match():
    analysis = example_analysis()
    best = Finding(analysis.align(Selection.of(analysis.result.matches[0])), accepted=False)
    assert choose(Content(analysis)).entries[0].name == "Match 1"
    assert "Match 1" not in [e.name for e in choose(Content(analysis, findings=(best,))).entries]


def test_a_caption_longer_than_a_page_loses_no_word(tmp_path):
    words = [f"word{number}" for number in range(1500)]
    finding = replace(full_case().findings[2], caption=" ".join(words) + "\x00\x1b")
    for name in ("long.pdf", "long.docx"):
        write_report(replace(full_case(), findings=(finding,)), tmp_path / name)
        assert re.findall(r"word\d+", text_of(tmp_path / name)) == words


def test_unrelated_songs_get_a_report_that_says_so(tmp_path):
    unrelated, path = examples()[3], tmp_path / "none.docx"
    assert main(["report", str(unrelated.a), str(unrelated.b), "-o", str(path)]) == 0
    assert "found no similar passage" in text_of(path)
    assert "Match 1" not in text_of(path)


def test_a_changed_threshold_voids_the_error_rates(tmp_path):
    pair, path = examples()[0], tmp_path / "low.docx"
    assert main(["report", str(pair.a), str(pair.b), "--threshold", ".31", "-o", str(path)]) == 0
    assert "Match 1: A bars" in text_of(path)
    assert text_of(path).count("error rates do not apply") == 2  # summary and method


def test_a_case_is_reported_without_a_display(tmp_path):
    save_case(full_case(), tmp_path / "matter.msim")
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "SDL_AUDIODRIVER")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    command = [sys.executable, "-m", "msim_gui", "report", "matter.msim", "-o", "out.pdf"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Finding 2" in text_of(tmp_path / "out.pdf")
    assert "Caution" not in text_of(tmp_path / "out.pdf")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a.mid", "b.mid", "-o", "out.txt"], "must end in .pdf or .docx"),
        (["a.mid", "-o", "out.pdf"], "Give two songs, or one .msim case"),
        (["a.mid", "case.msim", "-o", "out.pdf"], "Give two songs, or one .msim case"),
        (["gone.msim", "-o", "out.pdf"], "gone.msim: No such file"),
        (["case.msim", "--model", "paper", "-o", "out.pdf"], "--model is for two songs"),
        (["case.msim", "--first-downbeat-a", "0", "-o", "out.pdf"], "is for two songs"),
    ],
)
def test_bad_arguments_get_one_line(words, message, capsys):
    assert main(["report", *words]) == 1
    assert message in capsys.readouterr().err
