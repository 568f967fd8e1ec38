from pathlib import Path

import docx
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu

from msim_gui.case.records import View
from msim_gui.ui.export_actions import add_map_actions
from msim_gui.ui.export_notice import ExportNotice


def test_a_report_has_the_details_given_and_asks_afresh_for_private_notes(user, tmp_path):
    window = user.window()
    user.keep(window, caption="the hook", notes="privileged")
    user.will_name(tmp_path / "report")

    def first(dialog):
        dialog.title.setText("Ode v. Parade")
        dialog.format.setCurrentIndex(1)
        dialog.private_notes.click()

    def paragraphs():
        return {paragraph.text for paragraph in docx.Document(tmp_path / "report.docx").paragraphs}

    user.answers = [first]
    user.choose(window, "Export report")
    assert {"Ode v. Parade", "the hook", "privileged"} <= paragraphs()
    user.answers = [lambda dialog: None, "Replace"]
    user.choose(window, "Export report")
    assert {"Ode v. Parade", "the hook", "privileged"} & paragraphs() == {
        "Ode v. Parade",
        "the hook",
    }


def test_the_exhibit_folder_is_always_a_new_one(user, tmp_path):
    window = user.window()
    user.keep(window)
    (tmp_path / "Ode to Joy and Lantern Parade exhibits").mkdir()
    user.will_name(tmp_path)
    user.answers = [lambda dialog: None]
    user.choose(window, "Export exhibit folder")
    assert (
        tmp_path / "Ode to Joy and Lantern Parade exhibits 2/finding-1/finding-1-a.wav"
    ).exists()


def test_a_finished_export_can_be_opened(user, tmp_path, monkeypatch):
    window, opened = user.window(), []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not opened.append(url))
    user.will_name(tmp_path / "a #1.pdf")
    user.answers = [lambda dialog: None]
    user.choose(window, "Export report")
    notice = window.findChild(ExportNotice)
    assert not notice.isHidden()
    notice.open_button.click()
    assert [Path(url.toLocalFile()) for url in opened] == [tmp_path / "a #1.pdf"]
    assert notice.isHidden()


def test_a_copied_map_shows_the_bars_on_screen(user, qapp):
    window, menu = user.window(), QMenu()
    window.case.set_view(View((10, 16), (30, 36)))
    add_map_actions(menu, window, "mask")
    menu.actions()[0].trigger()
    user.settle(window)
    drawing = bytes(qapp.clipboard().mimeData().data("image/svg+xml").data()).decode()
    qapp.clipboard().clear()
    assert [bar for bar in range(2, 41) if f">{bar}</text>" in drawing] == [
        *range(11, 17),
        *range(31, 37),
    ]
