"""The questions that saving and exporting put to the user."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

Role = QMessageBox.ButtonRole

_LONGEST_NAME = 150  # bytes


def ask(parent: QWidget, question: str, detail: str, answers: Mapping[str, Role]) -> str:
    """The first answer is the default. Escape gives the one whose role is to reject."""
    box = QMessageBox(QMessageBox.Icon.Question, "msim", f"{question}\n\n{detail}", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = {box.addButton(text, role): text for text, role in answers.items()}
    box.setDefaultButton(next(iter(buttons)))
    box.exec()
    refusal = next(text for text, role in answers.items() if role is Role.RejectRole)
    answer = buttons.get(box.clickedButton(), refusal)  # type: ignore[call-overload]
    box.deleteLater()
    return answer


def ask_save_path(
    parent: QWidget, title: str, name: str, kinds: Mapping[str, str], folder: Path | None = None
) -> Path | None:
    """Where to save. `kinds` maps a format's name to its suffix; `name` may be any text."""
    filters = {f"{kind} (*{suffix})": suffix for kind, suffix in kinds.items()}
    first = next(iter(kinds.values()))
    # With a choice of formats, the suffix follows the one chosen.
    suggestion = (folder or Path()) / f"{file_name(name)}{first if len(kinds) == 1 else ''}"
    typed, chosen = QFileDialog.getSaveFileName(parent, title, str(suggestion), ";;".join(filters))
    if not typed:
        return None
    if Path(typed).suffix.lower() in kinds.values():
        return Path(typed)
    path = Path(typed + filters.get(chosen, first))  # "Smith v. Jones" has no suffix to replace
    answers = {"Cancel": Role.RejectRole, "Replace": Role.DestructiveRole}
    if path.exists() and ask(parent, f"{path.name} exists.", "Replace it?", answers) != "Replace":
        return None
    return path


def song_filter(title: str = "Music", *further: str) -> str:
    """A file dialog's filter for every format that is read, and any `further` suffixes."""
    from msim_gui.song.formats import SUFFIXES

    patterns = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, *further))
    return f"{title} ({patterns});;All files (*)"


def file_name(text: str) -> str:
    """`text` as a name that every system accepts."""
    name = " ".join(re.sub(r'[\x00-\x1f<>:"/\\|?*]', " ", text).split())
    return (
        name.encode(errors="ignore")[:_LONGEST_NAME].decode(errors="ignore").strip(". ") or "msim"
    )
