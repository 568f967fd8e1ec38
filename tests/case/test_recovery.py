import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from msim_gui import save_case
from msim_gui.case.recovery import Slot, abandoned_slots, recovery_folder
from tests.cases import PRIVATE, full_case

WINDOW = """
import sys
from pathlib import Path
from msim_gui import load_case
from msim_gui.case.recovery import Slot
slot = Slot()
slot.write(load_case(sys.argv[1]), Path(sys.argv[1]))
print("written", flush=True)
sys.stdin.read()
"""


def test_only_a_killed_process_leaves_work_to_recover(tmp_path):
    path = tmp_path / "killed.msim"
    save_case(full_case(), path)
    living = Slot()
    living.write(replace(full_case(), title="Still open"), None)
    command = [sys.executable, "-c", WINDOW, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"written"
        assert abandoned_slots() == []
        process.kill()

    (slot,) = abandoned_slots()
    assert abandoned_slots() == []  # a second window is not offered the same work
    work = slot.read()
    assert (work.path, work.content.findings[1].notes) == (path, PRIVATE)
    slot.clear()
    living.clear()
    assert list(recovery_folder().iterdir()) == []


def test_a_slow_autosave_cannot_bring_back_work_that_was_let_go():
    slot = Slot()
    started = slot.generation
    slot.clear()
    slot.write(full_case(), Path("matter.msim"), started)
    assert not slot.file.exists()
