"""A seeded, impatient user. MSIM_RANDOM_ACTIONS=5000 makes a long run of it."""

import gc
import os
import random
import threading
import time
import weakref

from PySide6.QtCore import QPointF, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox

from msim_gui.case.records import PinnedMap
from msim_gui.case.state import Change, Content
from msim_gui.engine.compare import pair_score
from msim_gui.engine.model import load_model
from msim_gui.features.registry import FEATURES
from msim_gui.song.examples import examples
from msim_gui.song.model import ReadSettings
from msim_gui.song.write_midi import midi_bytes
from tests.songs import line, song_of
from tests.ui import driving
from tests.ui.driving import CONTROL, PLAIN, SHIFT, settle, wait_until

ACTIONS = int(os.environ.get("MSIM_RANDOM_ACTIONS", 150))
SEED = int(os.environ.get("MSIM_RANDOM_SEED", 1))
KEYS = (
    "A B T G L N P M V R X Z K E I O H F D C 0 "
    "Plus Minus Space Escape Tab Up Down Left Right Return"
)


class User:
    def __init__(self, window, files):
        self.window, self.case, self.files = window, window.case, files
        self.random = random.Random(SEED)
        self.habits = {
            self.open: 5, self.close_songs: 0.5, self.visit: 1, self.change_parts: 3,
            self.change_model: 1.5, self.cancel: 3, self.undo: 5, self.press_key: 30,
            self.click_map: 12, self.drag_map: 8, self.hover: 6, self.zoom: 5, self.slide: 4,
            self.click_panel: 8, self.pin: 2, self.resize: 1, self.wait: 8, self.check: 2,
            self.use_lab: 2,
        }  # fmt: skip

    def act(self):
        (habit,) = self.random.choices(list(self.habits), list(self.habits.values()))
        (habit if self.case.analysis else self.open)()
        wait_until(lambda: True)

    def answer(self):
        """Declines to save, or thinks better of it. Closes whatever else has opened."""
        if popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in QApplication.topLevelWidgets():
            if isinstance(dialog, QMessageBox) and dialog.isVisible():
                self.random.choice([b for b in dialog.buttons() if b.text() != "Save"]).click()
            elif isinstance(dialog, QDialog) and dialog.isVisible():
                dialog.reject()
        self.window.activateWindow()

    def point(self, widget):
        return QPointF(*(self.random.uniform(1, size - 2) for size in widget.size().toTuple()))

    def canvas(self):
        return self.random.choice(self.window.workspace.maps.panes[:6]).canvas

    def open(self):
        target = self.random.choice([self.window, self.window.workspace.header.a])
        files = self.random.sample(self.files, self.random.randint(1, 2))
        driving.drop(target if self.case.analysis else self.window, *files)
        if not self.case.analysis:
            settle(self.window)

    def close_songs(self):
        driving.key(self.window, "W", CONTROL)

    def visit(self):
        if self.window.songs.aside:
            self.window.songs.go_back()
        else:
            self.window.songs.open_pair(self.case.b, self.case.a)

    def change_parts(self):
        side, draw = self.random.choice("ab"), self.random
        count = len(getattr(self.case, side).parts)
        parts = tuple(draw.sample(range(count), draw.randint(1, count)))
        metre = draw.choice([None, None, (3, 4), (2, 4)])
        settings = ReadSettings(parts=parts, top_line=draw.random() < 0.3, metre=metre)
        self.window.songs.apply_settings(side, settings)

    def change_model(self):
        self.window.songs.use_model(load_model(self.random.choice(["default", "paper"])))

    def cancel(self):
        if self.window.status.cancel.isVisible():
            driving.click(self.window.status.cancel)

    def undo(self):
        driving.key(self.window, self.random.choice("ZZY"), CONTROL)

    def press_key(self):
        name, focus = self.random.choice(KEYS.split()), self.window.focusWidget()
        opens_dialog = focus and self.window.workspace.header.isAncestorOf(focus)
        if not (name in ("Space", "Return") and (opens_dialog or self.in_findings(focus))):
            driving.key(self.window, name)

    def in_findings(self, widget):
        return widget and self.window.workspace.sidebar.findings.isAncestorOf(widget)

    def click_map(self):
        canvas = self.canvas()
        driving.click(canvas, self.point(canvas))

    def drag_map(self):
        """Something else may happen before the button comes up."""
        canvas, held = self.canvas(), self.random.choice([PLAIN, PLAIN, SHIFT])
        top = self.window.centralWidget()
        start, end = (QPointF(canvas.mapTo(top, self.point(canvas) * reach)) for reach in (1, 1.3))
        driving.press(top, start, held)
        driving.move(top, end)
        self.random.choice([self.wait, self.undo, self.hover])()
        driving.release(top, end, held)

    def hover(self):
        canvas = self.canvas()
        driving.move(canvas, self.point(canvas))

    def zoom(self):
        canvas = self.canvas()
        driving.scroll(canvas, self.point(canvas), self.random.randint(-5, 8))

    def slide(self):
        self.window.workspace.header.threshold.slider.setValue(self.random.randint(1, 100))

    def click_panel(self):
        space = self.window.workspace
        space.sidebar.tabs.setCurrentIndex(0)
        panels = [space.sidebar.matches.viewport(), space.passage, space.why, space.transport]
        panel = self.random.choice(panels)
        driving.click(panel, self.point(panel))

    def pin(self):
        name = self.random.choice(list(FEATURES))
        if len(self.case.pinned) > 2:
            self.case.unpin(self.case.pinned[0])
        else:
            self.case.pin(PinnedMap(name, FEATURES[name].metrics[0]))

    def use_lab(self):
        """It stays open, or not, through whatever happens next."""
        page = self.random.randrange(2)
        self.window.lab.open(page)
        lab = self.window.lab.window
        self.wait()
        if page == 0 and lab.gallery.pane.isVisible():
            driving.click(lab.gallery.pane.canvas, self.point(lab.gallery.pane.canvas))
        elif page == 1:
            heading = self.random.choice(list(lab.study.headings.values()))
            if heading.isVisible():
                driving.click(heading.play)
        if self.random.random() < 0.5:
            lab.close()

    def resize(self):
        self.window.resize(self.random.randint(1200, 1920), self.random.randint(660, 1080))

    def wait(self):
        until = time.monotonic() + self.random.choice([0.005, 0.03, 0.1])
        wait_until(lambda: time.monotonic() > until)

    def check(self):
        """Once the jobs are done, nothing on show is stale."""
        window, case = self.window, self.case
        settle(window)
        assert "went wrong" not in window.banners.error.text.text()
        if case.analysis is None:
            return
        assert abs(case.result.score - pair_score(case.a, case.b, case.model)) < 1e-5
        maps = window.workspace.maps
        assert len(maps.pinned_panes) == len(case.pinned)
        for pane in maps.panes:
            assert pane.map.source.shape == (case.a.bar_count, case.b.bar_count)
        for pane in maps.voting.feature_panes:
            assert pane.map.source is case.result.heatmaps[pane.map.key]
        entries = window.workspace.sidebar.matches.entries
        assert [e.match.score for e in entries if e.rank] == [m.score for m in case.result.matches]
        for selection in filter(None, (case.selection, *(f.selection for f in case.findings))):
            match = selection.match
            assert selection.covers(match)
            assert match.seconds_a == case.a.span_seconds(match.bars_a)
            assert (match.note_pairs < [len(case.a.notes), len(case.b.notes)]).all()
        if window.playback.selection and (clip := window.playback.player.clip):
            for entry in clip.entries:
                assert entry.excerpt.song is (case.a, case.b)[entry.index]
                assert (
                    entry.excerpt.bars
                    == (case.selection.bars_a, case.selection.bars_b)[entry.index]
                )


def test_random_actions_leave_nothing_stale_stuck_or_leaked(window, tmp_path, caplog):
    (tmp_path / "broken.mid").write_bytes(b"MThd")
    (tmp_path / "one note.mid").write_bytes(midi_bytes(song_of(line([60]))))
    files = [path for example in examples() for path in (example.a, example.b)]
    user = User(window, [*files, *sorted(tmp_path.glob("*.mid"))])
    results = weakref.WeakSet()
    window.case.subscribe(
        lambda _: window.case.analysis and results.add(window.case.result), Change.THRESHOLD
    )
    answering = QTimer(interval=20)
    answering.timeout.connect(user.answer)
    answering.start()
    for _ in range(ACTIONS):
        user.act()
    user.check()

    window.songs.aside = None
    window.case.open(Content())
    window.opening.open_example(examples()[0])
    settle(window)
    gc.collect()
    assert list(results) == [window.case.result]

    answering.stop()
    window.playback.player.loop = True
    window.selecting.step(1)
    wait_until(lambda: window.playback.player.sounding)
    window.songs.swap()
    assert window.close()
    wait_until(
        lambda: not any(t.name.startswith(("msim", "player")) for t in threading.enumerate())
    )
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
