"""Ranked works. A click plays one, and its Open button shows the pair in the main view."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt, Signal, SignalInstance
from PySide6.QtGui import QKeyEvent, QPixmap
from PySide6.QtWidgets import QCheckBox, QLabel, QListWidget, QListWidgetItem, QWidget

from msim_gui.exhibits.colours import map_image
from msim_gui.exhibits.gallery import shrunk
from msim_gui.library.results import Hit
from msim_gui.song.labels import span_label
from msim_gui.song.model import Song
from msim_gui.ui.widgets import ElidedLabel, button, column, icon_button, label, plain_tip, row

_THUMBNAIL = 96, 54


@dataclass(frozen=True, eq=False)
class Entry:
    title: str
    lines: tuple[str, ...]
    score: float
    strong: bool
    tip: tuple[str, ...] = ()
    mask: np.ndarray | None = None
    choosable: bool = False  # for the report


def hit_entry(song: Song, hit: Hit) -> Entry:
    passage, match = "No passage in common", hit.match
    if match:
        passage = (
            f"Its {span_label(hit.song, match.bars_b)}, against {span_label(song, match.bars_a)}"
        )
        passage += " · commonplace" if match.commonplace else ""
    facts = [] if hit.similar else ["Below threshold"]
    facts += [f"By chance: {hit.chance.brief()}"] if hit.chance else []
    tip = (hit.work.credit, hit.chance.sentence() if hit.chance else "", hit.path)
    return Entry(
        hit.work.credit, (passage, " · ".join(facts)), hit.score, hit.similar, tip, hit.strength
    )


class ResultList(QListWidget):
    play_asked = Signal(int)
    open_asked = Signal(int)
    kept_changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAccessibleDescription("Space plays a result, and Enter opens it.")
        self.setFrameShape(QListWidget.Shape.NoFrame)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(
            "QListWidget { outline: none; } "
            "QListWidget::item:selected { background: palette(highlight); border-radius: 6px; }"
        )
        self.lines: list[ResultRow] = []
        self.itemClicked.connect(lambda item: self.play_asked.emit(self.row(item)))

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self.clear()
        self.lines = [ResultRow(self, number, entry) for number, entry in enumerate(entries)]
        for entry, line in zip(entries, self.lines, strict=True):
            item = QListWidgetItem(self)
            spoken = ". ".join([entry.title, f"Score {entry.score:.2f}", *entry.lines])
            item.setData(Qt.ItemDataRole.AccessibleTextRole, spoken)
            item.setSizeHint(line.sizeHint())
            self.setItemWidget(item, line)
        self.setCurrentRow(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        number, key = self.currentRow(), event.key()
        if number >= 0 and key == Qt.Key.Key_Space:
            self.play_asked.emit(number)
        elif number >= 0 and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.open_asked.emit(number)
        else:
            super().keyPressEvent(event)


class ResultRow(QWidget):
    def __init__(self, owner: ResultList, number: int, entry: Entry) -> None:
        super().__init__()

        def ask(wish: SignalInstance) -> None:
            owner.setCurrentRow(number)
            wish.emit(number)

        rank = label(str(number + 1), "muted")
        rank.setFixedWidth(20)
        rank.setAlignment(Qt.AlignmentFlag.AlignCenter)
        texts = [ElidedLabel("heading"), *(ElidedLabel("muted") for _ in entry.lines)]
        for widget, text in zip(texts, (entry.title, *entry.lines), strict=True):
            widget.setText(text)
        self.keep = QCheckBox("In report")
        self.keep.clicked.connect(owner.kept_changed)
        self.play = icon_button("play", "Play both passages", lambda: ask(owner.play_asked))
        self.open = button("Open", lambda: ask(owner.open_asked), "Show this pair in the main view")
        self.setToolTip(plain_tip(*entry.tip))
        self.setLayout(
            row(
                rank,
                *([] if entry.mask is None else [_thumbnail(entry.mask)]),
                (column(*texts, spacing=1), 1),
                label(f"{entry.score:.2f}", "heading" if entry.strong else "muted", scale=1.2),
                *([self.keep] if entry.choosable else []),
                self.play,
                self.open,
                spacing=10,
                margins=(4, 6, 8, 6),
            )
        )


def _thumbnail(mask: np.ndarray) -> QLabel:
    width, height = _THUMBNAIL
    picture = QLabel()
    picture.setAccessibleName("Similarity mask")
    picture.setPixmap(
        QPixmap(map_image(shrunk(mask, height // 2, width // 2)).scaled(width, height))
    )
    picture.setToolTip(plain_tip("The mask, before its threshold. This work’s bars run across."))
    return picture
