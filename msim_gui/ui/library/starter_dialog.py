"""Choose the starter library's collections, with their terms in view."""

from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QWidget

from msim_gui.errors import LibraryError
from msim_gui.library.starter import COLLECTIONS, CORPUS_TERMS, Collection
from msim_gui.ui.widgets import button, card, column, label, menu_text, row

_WIDTH = 900


class StarterDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Starter library")
        self.boxes: dict[str, QCheckBox] = {}
        self.build = button("Build", self.accept, role="primary")
        self.build.setDefault(True)
        about = f"{CORPUS_TERMS} Nothing is downloaded. Building takes a few minutes."
        try:
            present = [collection for collection in COLLECTIONS if collection.installed()]
        except LibraryError as error:
            present, about = [], str(error)
        groups: list[QWidget] = []
        for title, restricted in (
            ("No restriction on commercial use stated", False),
            ("Non-commercial or restricted: check that your use is allowed", True),
        ):
            if members := [c for c in present if c.restricted == restricted]:
                groups += [label(title, "heading"), self._group(members)]
        buttons = row(None, button("Cancel", self.reject), self.build)
        self.setLayout(
            column(label(about, wrap=True), *groups, buttons, spacing=10, margins=(16, 14, 16, 14))
        )
        self.setMinimumWidth(_WIDTH)
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))
        self._enable()

    def chosen(self) -> list[str]:
        return [key for key, box in self.boxes.items() if box.isChecked()]

    def _group(self, collections: list[Collection]) -> QWidget:
        grid = QGridLayout()
        grid.setColumnMinimumWidth(0, 320)
        grid.setColumnStretch(1, 1)
        for number, collection in enumerate(collections):
            box = QCheckBox(menu_text(collection.name))
            box.setChecked(not collection.restricted)
            box.setAccessibleDescription(collection.terms)
            box.toggled.connect(self._enable)
            self.boxes[collection.key] = box
            grid.addWidget(box, number, 0)
            grid.addWidget(label(collection.terms, "muted", wrap=True), number, 1)
        return card(grid)

    def _enable(self) -> None:
        self.build.setEnabled(bool(self.chosen()))
