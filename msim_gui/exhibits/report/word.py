"""Writes a Document as DOCX, with named styles and fields, so that it can be edited."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor
from docx.text.paragraph import Paragraph

from msim_gui import __version__
from msim_gui.exhibits.figure import INK, MUTED, PAGE_WIDTH, RULE, SANS, printable
from msim_gui.exhibits.report import document as doc
from msim_gui.exhibits.report.document import Document, Illustration, Paper, Style, Table, Text
from msim_gui.exhibits.report.words import RIGHT_TO_LEFT
from msim_gui.progress import Progress, silent

_TABLE_STYLE = "Report Table"
_FIGURE = Style("Figure", 9, after=8)
_LONGEST_UNBROKEN_TABLE = 12  # rows
_LONGEST_PROPERTY = 255


def docx_bytes(document: Document, paper: Paper, progress: Progress = silent) -> bytes:
    file = docx.Document()
    _describe(file, document.title)
    for style in (*doc.STYLES, _FIGURE):
        _define(file, style)
    _define_table(file)
    _set_page(file, paper, document.footer)
    previous = None
    for index, (block, number) in enumerate(document.numbered()):
        progress(index / len(document.blocks), "Writing the pages")
        match block:
            case Text():
                _text(file, block, after_table=isinstance(previous, Table))
            case Table():
                _table(file, block, number)
            case Illustration():
                _illustration(file, block, number)
        previous = block
    stream = io.BytesIO()
    file.save(stream)
    return stream.getvalue()


def _describe(file: Any, title: str) -> None:
    properties = file.core_properties
    properties.title = printable(title)[:_LONGEST_PROPERTY]
    properties.author = properties.last_modified_by = ""
    properties.comments = f"Made with msim {__version__}"
    properties.created = properties.modified = datetime.now(UTC)
    # The template is Word 2007's, which later versions would open in compatibility mode.
    mode = {"name": "compatibilityMode", "uri": "http://schemas.microsoft.com/office/word"}
    compatibility = file.settings.element.find(qn("w:compat"))
    for old in compatibility.xpath("*[@*='compatibilityMode']"):
        compatibility.remove(old)
    compatibility.append(_element("compatSetting", **mode, val="15"))


def _define(file: Any, style: Style) -> None:
    if style.name not in file.styles:
        file.styles.add_style(style.name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles[
            "Normal"
        ]
    defined = file.styles[style.name]
    # The template's theme fonts and ornaments would override what is set here.
    for ornament in defined.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
        ornament.getparent().remove(ornament)
    defined.font.name = doc.SERIF[0] if style.serif else SANS[0]
    defined.font.size, defined.font.bold = Pt(style.size), style.bold
    defined.font.color.rgb = RGBColor.from_string((MUTED if style.muted else INK).name()[1:])
    # Arabic, Hebrew and Indic scripts have a font, a size and a weight of their own.
    defined.element.rPr.rFonts.set(qn("w:cs"), defined.font.name)
    defined.font.cs_bold = style.bold
    defined.element.rPr.append(_element("szCs", val=str(2 * style.size)))
    layout = defined.paragraph_format
    layout.space_before, layout.space_after = Pt(style.before), Pt(style.after)
    layout.line_spacing, layout.widow_control = 1.1 if style.serif else 1, True
    layout.keep_with_next = style.keep_with_next
    layout.left_indent = Pt(style.indent)
    if style is doc.BULLET:
        layout.first_line_indent = Pt(-style.indent)
    if style is doc.QUOTE:
        bar = _element("pBdr", _rule("left", size=16, space=8))
        defined.element.pPr.find(qn("w:spacing")).addprevious(bar)
    if style is _FIGURE:
        layout.alignment, layout.line_spacing = WD_ALIGN_PARAGRAPH.CENTER, 1


def _define_table(file: Any) -> None:
    style = file.styles.add_style(_TABLE_STYLE, WD_STYLE_TYPE.TABLE)
    twips = str(Pt(doc.CELL_PADDING).twips)
    padding = (_element(side, w=twips, type="dxa") for side in ("left", "right"))
    borders = _element("tblBorders", _rule("bottom"), _rule("insideH"))
    style.element.append(_element("tblPr", borders, _element("tblCellMar", *padding)))
    shade = _element("shd", val="clear", color="auto", fill=doc.SHADE[1:])
    style.element.append(_element("tblStylePr", _element("tcPr", shade), type="firstRow"))


def _set_page(file: Any, paper: Paper, footer: str) -> None:
    section = file.sections[0]
    section.page_width, section.page_height = map(Pt, paper.value)
    section.left_margin = section.right_margin = Pt(paper.side_margin)
    section.top_margin = section.bottom_margin = Pt(doc.MARGIN)
    section.footer_distance = Pt(34)
    stops = file.styles[doc.FOOTER.name].paragraph_format.tab_stops
    stops.clear_all()
    stops.add_tab_stop(Pt(PAGE_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
    line = section.footer.paragraphs[0]
    line.add_run(f"{printable(footer)}\tPage ")
    _field(line, "PAGE", "1")
    line.add_run(" of ")
    _field(line, "NUMPAGES", "1")


def _text(file: Any, block: Text, after_table: bool) -> None:
    paragraph = file.add_paragraph(style=block.style.name)
    if block.lead:
        paragraph.add_run(f"{printable(block.lead)} ", "Strong")
    _write(paragraph, block.text)
    if block.right_to_left:
        paragraph._p.get_or_add_pPr().append(_element("bidi"))
    if block.introduces:
        paragraph.paragraph_format.keep_with_next = True
    if after_table:  # a table has no space of its own below it
        paragraph.paragraph_format.space_before = Pt(max(10, block.style.before))


def _write(paragraph: Paragraph, text: str, style: str | None = None) -> None:
    """Word orders right-to-left words properly only in runs that are marked as such."""
    for index, stretch in enumerate(RIGHT_TO_LEFT.split(printable(text))):
        if stretch:
            paragraph.add_run(stretch, style).font.rtl = True if index % 2 else None


def _caption(file: Any, kind: str, number: int, text: str, again: bool = False) -> None:
    paragraph = file.add_paragraph(style=doc.CAPTION.name)
    paragraph.add_run(f"{kind} ")
    same_number = r" \c" * again
    _field(paragraph, rf"SEQ {kind}{same_number} \* ARABIC", str(number))
    paragraph.add_run(" " if again else ". ")
    for run in paragraph.runs:
        run.style = "Strong"
    _write(paragraph, text)


def _table(file: Any, table: Table, number: int) -> None:
    _caption(file, "Table", number, table.caption)
    grid = file.add_table(0, len(table.header), _TABLE_STYLE)
    grid.autofit = False
    for column, width in zip(grid.columns, table.widths, strict=True):
        column.width = Pt(width)
    short = len(table.rows) <= _LONGEST_UNBROKEN_TABLE
    _row(grid, table.header, keep_with_next=True, heading=True)
    for index, cells in enumerate(table.rows, 1):
        _row(grid, cells, keep_with_next=short and index < len(table.rows))


def _row(grid: Any, cells: Sequence[str], keep_with_next: bool, heading: bool = False) -> None:
    row = grid.add_row()
    row._tr.get_or_add_trPr().append(_element("cantSplit"))
    if heading:
        row._tr.trPr.append(_element("tblHeader"))
    for cell, text in zip(row.cells, cells, strict=True):
        paragraph = cell.paragraphs[0]
        paragraph.style = doc.CELL.name
        paragraph.paragraph_format.keep_with_next = keep_with_next or None
        _write(paragraph, text, "Strong" if heading else None)


def _illustration(file: Any, illustration: Illustration, number: int) -> None:
    _caption(file, "Figure", number, illustration.caption)
    rows = illustration.rows
    for piece in rows:
        if illustration.columns == 1 and piece is not rows[0]:  # each is a page long
            _caption(file, "Figure", number, "(continued)", again=True)
        width = Pt(piece.width * doc.fitting_scale(piece))
        paragraph = file.add_paragraph(style=_FIGURE.name)
        if illustration.columns > 1 and piece is not rows[-1]:
            paragraph.paragraph_format.keep_with_next = True
        picture = paragraph.add_run().add_picture(io.BytesIO(piece.png()), width)
        picture._inline.attrib.update(dict.fromkeys(("distT", "distB", "distL", "distR"), "0"))
        picture._inline.docPr.set("descr", printable(illustration.caption))


def _field(paragraph: Paragraph, instruction: str, shown: str) -> None:
    code = _element("instrText")
    code.text = instruction
    for element in (_mark("begin"), code, _mark("separate")):
        paragraph.add_run()._r.append(element)
    paragraph.add_run(shown)
    paragraph.add_run()._r.append(_mark("end"))


def _mark(kind: str) -> Any:
    return _element("fldChar", fldCharType=kind)


def _rule(side: str, size: int = 4, space: int = 0) -> Any:
    return _element(side, val="single", sz=str(size), space=str(space), color=RULE.name()[1:])


def _element(tag: str, /, *children: Any, **attributes: str) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{k}"): value for k, value in attributes.items()})
    element.extend(children)
    return element
