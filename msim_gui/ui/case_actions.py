"""Open, save, disclose and recover cases, and ask before work is dropped."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEventLoop, QObject
from PySide6.QtGui import QKeySequence

from msim_gui.case.audit import discrepancies
from msim_gui.case.file import SUFFIX, for_disclosure, load_case, save_case
from msim_gui.case.records import Selection
from msim_gui.case.recovery import Recovered, Slot, abandoned_slots
from msim_gui.case.state import Case, Content
from msim_gui.errors import MsimError
from msim_gui.ui.asking import Role, ask, ask_save_path
from msim_gui.ui.autosave import Autosave

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

_KINDS = {"msim case": SUFFIX}
_SAVING = "save case"
_NOT_SAVED = "Not saved."

Stamp = tuple[int, int] | None


def install(window: MainWindow) -> CaseActions:
    return CaseActions(window)


def case_name(case: Case) -> str:
    """What the user knows the case as, and the stem of the names suggested for its files."""
    if case.path:
        return case.path.stem
    return case.content.title.strip() or f"{case.a.title} and {case.b.title}"


class CaseActions(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._case = window, window.case
        self._autosave = Autosave(window)
        self._stamps: dict[Path, Stamp] = {}  # each file as this window last saw it
        add, keys = window.add_action, QKeySequence.StandardKey
        add("file", "&Save case", self.save, keys.Save, needs="songs")
        add("file", "Save case &as…", self.save_as, "Ctrl+Shift+S", needs="songs")
        add(
            "file",
            "Save a copy for &disclosure…",
            self.save_for_disclosure,
            tip="A copy of the case without private notes or rejected findings",
            needs="songs",
        )
        add("file", "Recover &unsaved work…", self._recover_on_request)

    def open(self, path: Path) -> None:
        path = path.resolve()
        if not self.may_discard():
            return
        agreed = self._case.content

        def done(opened: tuple[Stamp, Content]) -> None:
            if self._case.content is agreed or self.may_discard():
                self._stamps[path] = opened[0]
                self._show(opened[1], path)
                self._window.remember(path)

        self._window.jobs.run(
            "compare", lambda _: (_stamp(path), load_case(path)), done, title="Opening the case"
        )

    def may_discard(self) -> bool:
        """Whether the case on show may be dropped. Offers to save it first."""
        self._finish_saving()
        if not self._case.has_unsaved_work:
            return True
        answer = ask(
            self._window,
            f"Save the changes to “{case_name(self._case)}”?",
            "Findings, captions and notes that are not saved will be lost.",
            {
                "Save": Role.AcceptRole,
                "Don’t save": Role.DestructiveRole,
                "Cancel": Role.RejectRole,
            },
        )
        if answer == "Save":
            self.save()
            self._finish_saving()
            return not self._case.has_unsaved_work
        return answer == "Don’t save"

    def save(self) -> None:
        self._finish_saving()
        path = self._case.path
        if path is None:
            return self.save_as()
        if _stamp(path) in (None, self._stamps.get(path)):
            return self._save_to(path)
        answer = ask(
            self._window,
            f"{path.name} has changed since this window opened or saved it.",
            "Another window or program wrote to it. Replacing it loses those changes.",
            {
                "Save as…": Role.AcceptRole,
                "Replace": Role.DestructiveRole,
                "Cancel": Role.RejectRole,
            },
        )
        if answer == "Replace":
            return self._save_to(path)
        return self.save_as() if answer == "Save as…" else None

    def save_as(self) -> None:
        if path := self._ask_path("Save case", case_name(self._case)):
            self._save_to(path)

    def save_for_disclosure(self) -> None:
        name = f"{case_name(self._case)} (disclosure)"
        path = self._ask_path("Save a copy for disclosure", name)
        if path is None:
            return
        own = [case.path for case in self._cases() if case.path and case.path.exists()]
        if path.exists() and any(map(path.samefile, own)):
            self._window.show_error(
                f"{path.name} is your own case, and a copy for disclosure would erase its private "
                "notes. Choose another name."
            )
            return
        said = f"Saved {path.name}, without private notes or rejected findings."
        self._write(for_disclosure(self._case.content), path, lambda: self._window.notify(said))

    def offer_recovery(self) -> bool:
        """Offer what windows that were killed left unsaved. False if there was nothing."""
        slots = abandoned_slots()
        try:
            for slot in slots:
                answer = self._offer(slot)
                if answer == "Recover":
                    slots.remove(slot)
                    return True
                if answer == "Not now":
                    break
        finally:
            for slot in slots:
                slot.release()
        return bool(slots)

    def _offer(self, slot: Slot) -> str:
        try:
            work = slot.read()
        except (MsimError, OSError) as error:
            self._window.show_error(f"Unsaved work in {slot.file.parent} cannot be read. {error}")
            return ""
        case = Case(work.content)
        case.path = work.path
        answer = ask(
            self._window,
            f"Recover the unsaved work on “{case_name(case)}”?",
            "msim did not close normally. It kept a copy at "
            f"{work.when:%H:%M} on {work.when.day} {work.when:%B %Y}.",
            {
                "Recover": Role.AcceptRole,
                "Discard": Role.DestructiveRole,
                "Not now": Role.RejectRole,
            },
        )
        if answer == "Discard":
            slot.clear()
        elif answer == "Recover":
            if not self.may_discard():
                return "Not now"
            self._recover(slot, work)
        return answer

    def _recover(self, slot: Slot, work: Recovered) -> None:
        if work.path:
            stamp = _stamp(work.path)
            untouched = stamp is not None and stamp[0] <= slot.file.stat().st_mtime_ns
            self._stamps[work.path] = stamp if untouched else None
        self._autosave.adopt(slot)
        self._show(work.content, work.path, unsaved=True)

    def _recover_on_request(self) -> None:
        if not self.offer_recovery():
            self._window.notify("There is no unsaved work to recover.")

    def _show(self, content: Content, path: Path | None, unsaved: bool = False) -> None:
        analysis = content.analysis
        assert analysis is not None
        places = [finding.selection for finding in content.findings if finding.accepted]
        places += map(Selection.of, analysis.result.matches[:1])
        self._case.open(content, path, next(iter(places), None), unsaved=unsaved)

        def warn(cautions: list[str]) -> None:
            if cautions and self._case.analysis and self._case.a is analysis.a:
                self._window.show_error(" ".join(cautions))

        self._window.jobs.run("check case", lambda progress: discrepancies(content, progress), warn)

    def _ask_path(self, title: str, name: str) -> Path | None:
        folder = self._case.path.parent if self._case.path else None
        path = ask_save_path(self._window, title, name, _KINDS, folder)
        return path.resolve() if path else None

    def _save_to(self, path: Path) -> None:
        content, songs = self._case.content, (self._case.a, self._case.b)

        def saved() -> None:
            self._stamps[path] = _stamp(path)
            for case in self._cases():  # another case may have been opened meanwhile
                if case.analysis and (case.a, case.b) == songs:
                    case.mark_saved(path, content)
                    break
            self._window.remember(path)
            self._window.notify(f"Saved {path.name}.")

        self._write(content, path, saved)

    def _write(self, content: Content, path: Path, done: Callable[[], None]) -> None:
        self._finish_saving()
        self._window.notify(f"Saving {path.name}…")
        banner = self._window.banners.error

        def saved(_: None) -> None:
            if banner.text.text().startswith(_NOT_SAVED):
                banner.say("")
            done()

        def failed(reason: str) -> None:
            self._window.notify("")
            self._window.show_error(f"{_NOT_SAVED} {reason}")

        self._window.jobs.run(_SAVING, lambda _: save_case(content, path), saved, failed=failed)

    def _finish_saving(self) -> None:
        """Wait for a save that is under way, with the window still painting."""
        jobs, loop = self._window.jobs, QEventLoop()
        jobs.ended.connect(loop.quit)
        while jobs.busy(_SAVING):
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        jobs.ended.disconnect(loop.quit)

    def _cases(self) -> list[Case]:
        return [case for case in (self._case, self._window.songs.aside) if case]


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
