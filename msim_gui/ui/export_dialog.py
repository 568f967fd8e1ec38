"""What to put on and in a report or an exhibit folder."""

from PySide6.QtCore import QLocale, QSettings
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from msim_gui.case.state import Content
from msim_gui.song.reading import counted
from msim_gui.ui.widgets import button, column, label, row

_FORMATS = {"PDF": ".pdf", "Word document (editable)": ".docx"}
_PAPERS = {"A4": "a4", "US Letter": "letter"}


class ExportDialog(QDialog):
    """The private choices are never remembered: each export starts without them."""

    def __init__(
        self, parent: QWidget, content: Content, settings: QSettings, report: bool
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export report" if report else "Export exhibit folder")
        self.setMinimumWidth(460)
        self._settings = settings
        self.title = QLineEdit(content.title, self, placeholderText="Musical similarity report")
        self.author = QLineEdit(content.author, self)
        self.format, self.paper = QComboBox(self), QComboBox(self)
        inches = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
        form = QFormLayout()
        form.addRow("&Title", self.title)
        form.addRow("&Prepared by", self.author)
        for name, box, choices, usual in (
            ("Format", self.format, _FORMATS, ".pdf"),
            ("Paper", self.paper, _PAPERS, "letter" if inches else "a4"),
        ):
            for text, value in choices.items():
                box.addItem(text, value)
            box.setCurrentIndex(max(box.findData(settings.value(f"export/{name}", usual)), 0))
            form.addRow(name, box)
            form.setRowVisible(box, report)
        self.private_notes = QCheckBox("Include private &notes")
        self.private_notes.setEnabled(any(finding.notes for finding in content.findings))
        self.rejected_findings = QCheckBox("Include &rejected findings")
        self.rejected_findings.setEnabled(not all(finding.accepted for finding in content.findings))
        export = button("Export…", self.accept, role="primary")
        export.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), export)
        choices_made = column(self.private_notes, self.rejected_findings)
        scope = label(_scope(content), "muted", wrap=True)
        self.setLayout(column(form, scope, choices_made, buttons, spacing=12, margins=(16,) * 4))

    def accept(self) -> None:
        self._settings.setValue("export/Format", self.format.currentData())
        self._settings.setValue("export/Paper", self.paper.currentData())
        super().accept()


def _scope(content: Content) -> str:
    if accepted := sum(finding.accepted for finding in content.findings):
        return f"Holds the maps and {counted(accepted, 'accepted finding')}."
    if content.analysis and content.analysis.result.matches:
        return "No finding is accepted, so the model’s best matches are used."
    return "There is no finding and no match, and the export will say so."
