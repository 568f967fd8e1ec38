"""Autosaved copies of unsaved work.

Each window writes to a slot of its own and holds that slot's lock. The system frees the lock when
the process ends, however it ends, so a slot with work in it and a free lock was left by a crash.
"""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from threading import Lock
from uuid import uuid4

from filelock import FileLock, Timeout

from msim_gui.case.file import SUFFIX, case_bytes, load_case
from msim_gui.case.state import Content
from msim_gui.files import data_folder, write_atomically


@dataclass(frozen=True)
class Recovered:
    content: Content
    path: Path | None  # of the case file that it had been saved to
    when: datetime


class Slot:
    def __init__(self, name: str | None = None) -> None:
        self.file = recovery_folder() / f"{name or uuid4().hex}{SUFFIX}"
        self._origin = self.file.with_suffix(".origin")
        self._claim = FileLock(self.file.with_suffix(".lock"), timeout=0, thread_local=False)
        self._changing = Lock()
        self.generation = 0

    def claim(self) -> bool:
        """False if a running window holds the slot."""
        if not self._claim.is_locked:
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # private notes
            try:
                self._claim.acquire()
            except Timeout:
                return False
        return True

    def write(self, content: Content, path: Path | None, generation: int | None = None) -> None:
        """From any thread. Does nothing if the slot was cleared since `generation` was noted."""
        data = case_bytes(content)
        with self._changing:
            if generation in (None, self.generation) and self.claim():
                write_atomically(self._origin, os.fsencode(path or ""))
                write_atomically(self.file, data)

    def read(self) -> Recovered:
        origin = os.fsdecode(self._origin.read_bytes()) if self._origin.exists() else ""
        when = datetime.fromtimestamp(self.file.stat().st_mtime)
        return Recovered(load_case(self.file), Path(origin) if origin else None, when)

    def clear(self) -> None:
        """Delete the work, once it is saved or the user has let it go."""
        with self._changing:
            self.generation += 1
            if self._claim.is_locked:
                self.file.unlink(missing_ok=True)
                self._origin.unlink(missing_ok=True)
                self.release()
                Path(self._claim.lock_file).unlink(missing_ok=True)

    def release(self) -> None:
        """Leave the work for a later start to offer."""
        self._claim.release()


def recovery_folder() -> Path:
    return data_folder() / "recovery"


def abandoned_slots() -> list[Slot]:
    """Claims every slot that a window left work in, and gives them newest first."""
    slots = [Slot(file.stem) for file in recovery_folder().glob(f"*{SUFFIX}")]
    left = [slot for slot in slots if slot.claim() and slot.file.exists()]
    return sorted(left, key=lambda slot: slot.file.stat().st_mtime, reverse=True)
