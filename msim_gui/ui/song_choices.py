"""The controls for a song's ReadSettings: its names and key, its parts, and its bars."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QHeaderView,
    QLineEdit,
    QRadioButton,
    QSpinBox,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from msim_gui.song.bars import BEAT_UNITS, MOST_BEATS, main_metre
from msim_gui.song.key import all_keys
from msim_gui.song.model import Role, Song
from msim_gui.song.summary import summarise
from msim_gui.ui.widgets import button, column, label, plain_tip, row

_STATES = (Qt.CheckState.Unchecked, Qt.CheckState.Checked)


class NameChoices(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._in_file: dict[str, str] = {}
        self.title, self.composer, self.key = QLineEdit(), QLineEdit(), QComboBox()
        self.key.addItems(["Estimated", *all_keys()])
        self.key.setToolTip("Spells notes and names chords. It changes no score.")
        self.key.activated.connect(self.changed)
        for box in (self.title, self.composer):
            box.setToolTip("As the window and the exhibits give it. Empty is the file’s own.")
            box.textEdited.connect(self.changed)
        fields = (("Title", self.title, 3), ("Composer", self.composer, 2), ("Key", self.key, 0))
        items: list[Any] = []
        for name, field, stretch in fields:
            field.setAccessibleName(name)
            items += [label(name), (field, stretch)]
        self.setLayout(row(*items, spacing=8))

    def show_song(self, song: Song) -> None:
        for name in ("title", "composer"):
            box, text = getattr(self, name), getattr(song, name)
            self._in_file[name] = "" if getattr(song.settings, name) else text
            box.setText(text)
            box.setCursorPosition(0)
        self.key.setCurrentIndex(max(self.key.findText(song.settings.key), 0))

    def choices(self) -> dict[str, Any]:
        typed = {name: getattr(self, name).text().strip() for name in self._in_file}
        names = {name: "" if text == self._in_file[name] else text for name, text in typed.items()}
        return names | {"key": self.key.currentText() if self.key.currentIndex() else ""}


class PartChoices(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._roles: list[Role] = []
        self.list = QTreeWidget()
        self.list.setAccessibleName("Parts in scope")
        self.list.setHeaderLabels(["Part", "Instrument", "Likely role", "Notes"])
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setStyleSheet("QTreeView::item { padding: 3px 8px 3px 2px; }")
        header = self.list.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.itemChanged.connect(self.changed)
        self.top_line = QCheckBox("Only the &top line")
        self.top_line.setToolTip("Keep the highest note of the chosen parts at each moment")
        self.top_line.toggled.connect(self.changed)
        self.all = button("All", lambda: self._choose(*Role), "Choose every part")
        self.melody = button("Melody", lambda: self._choose(Role.MELODY), "Choose the melody alone")
        heading = row(label("Parts in scope", "heading", scale=1.05), None, self.all, self.melody)
        self.setLayout(column(heading, (self.list, 1), self.top_line))

    def show_song(self, song: Song) -> None:
        self._roles = [part.role for part in song.parts]
        with QSignalBlocker(self):
            self.list.clear()
            for part in summarise(song)["parts"]:
                item = QTreeWidgetItem([part["name"], part["instrument"], part["role"]])
                item.setToolTip(0, plain_tip(part["name"]))
                item.setCheckState(0, _STATES[part["in_scope"]])
                item.setTextAlignment(
                    3, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                )
                self.list.addTopLevelItem(item)
            self.top_line.setChecked(song.settings.top_line)

    def show_counts(self, parts: list[dict[str, Any]]) -> None:
        with QSignalBlocker(self):
            for item, part in zip(self._items(), parts, strict=True):
                item.setText(3, f"{part['notes']:,}" if part["in_scope"] else "")

    def choices(self) -> dict[str, Any]:
        ticked = [item.checkState(0) == Qt.CheckState.Checked for item in self._items()]
        parts = None if all(ticked) else tuple(i for i, chosen in enumerate(ticked) if chosen)
        return {"parts": parts, "top_line": self.top_line.isChecked()}

    def _items(self) -> list[QTreeWidgetItem]:
        return self.list.findItems("", Qt.MatchFlag.MatchContains)

    def _choose(self, *roles: Role) -> None:
        with QSignalBlocker(self):
            for item, role in zip(self._items(), self._roles, strict=True):
                item.setCheckState(0, _STATES[role in roles])
        self.changed.emit()


class BarChoices(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._file_bars = False  # Bars set by hand lie on the beat that was chosen before.
        self.automatic = QRadioButton("A&utomatic")
        self.automatic.setToolTip("The file's barlines, unless its notes do not fit them")
        self.own = QRadioButton("The &file's own")
        self.by_hand = QRadioButton("Set by &hand")
        self.beats = QSpinBox(minimum=1, maximum=MOST_BEATS)
        self.beats.setAccessibleName("Beats in a bar")
        self.unit = QComboBox()
        self.unit.addItems([str(unit) for unit in BEAT_UNITS])
        self.unit.setAccessibleName("Note value of the beat")
        self.downbeat = QDoubleSpinBox(decimals=3, suffix=" s")
        self.downbeat.setAccessibleName("First downbeat, in seconds")
        self.downbeat.setToolTip("The arrows step by a quarter note. Or click a note below.")
        self.beats.setKeyboardTracking(False)
        self.downbeat.setKeyboardTracking(False)
        for choice in (self.automatic, self.own, self.by_hand):
            choice.toggled.connect(self._choice_made)
        for edited in (self.beats.valueChanged, self.unit.activated, self.downbeat.valueChanged):
            edited.connect(self._edited)
        indent = (22, 0, 0, 0)
        self.setLayout(
            column(
                label("Bars", "heading", scale=1.05),
                self.automatic,
                self.own,
                self.by_hand,
                row(label("Metre"), None, self.beats, label("/"), self.unit, margins=indent),
                row(label("First downbeat"), None, self.downbeat, margins=indent),
            )
        )

    def show_song(self, song: Song) -> None:
        settings = song.settings
        by_hand = settings.metre is not None or settings.first_downbeat is not None
        with QSignalBlocker(self):
            self.automatic.setChecked(True)
            self.own.setChecked(settings.file_bars)
            self._show_values(song)
            self.by_hand.setChecked(by_hand)
        self._file_bars = settings.file_bars

    def follow(self, song: Song) -> None:
        """Until the user sets them, the boxes show the metre and the downbeat in force."""
        if not self.by_hand.isChecked():
            self._show_values(song)
        else:  # Bars run backwards too, so a later downbeat stands for the first.
            first = summarise(song)["first_downbeat"]
            if first < self.downbeat.value() - 0.1:
                with QSignalBlocker(self.downbeat):
                    self.downbeat.setValue(first)

    def set_downbeat(self, seconds: float) -> None:
        with QSignalBlocker(self.downbeat):
            self.downbeat.setValue(seconds)
        self._edited()

    def choices(self) -> dict[str, Any]:
        by_hand = self.by_hand.isChecked()
        return {
            "file_bars": self._file_bars,
            "metre": (self.beats.value(), int(self.unit.currentText())) if by_hand else None,
            "first_downbeat": self.downbeat.value() if by_hand else None,
        }

    def _show_values(self, song: Song) -> None:
        facts, (beats, unit) = summarise(song), main_metre(song.bars)
        with QSignalBlocker(self.beats), QSignalBlocker(self.downbeat):
            self.beats.setValue(beats)
            self.unit.setCurrentText(str(unit))
            self.downbeat.setMaximum(facts["seconds"])
            self.downbeat.setSingleStep(60 / (facts["tempo"] or 120))
            stated = song.settings.first_downbeat
            self.downbeat.setValue(facts["first_downbeat"] if stated is None else stated)

    def _choice_made(self, checked: bool) -> None:
        if checked:
            if not self.by_hand.isChecked():
                self._file_bars = self.own.isChecked()
            self.changed.emit()

    def _edited(self) -> None:
        self.by_hand.setChecked(True)
        self.changed.emit()
