from PySide6.QtCore import Qt


def names(panel):
    return [panel.list.item(row).text() for row in range(panel.list.count())]


def test_findings_are_captioned_ordered_rejected_and_restored(user, qtbot):
    window = user.window()
    case = window.case
    user.keep(window, 4, "a <b> tag", "weak")  # A, B, T and G are shortcuts elsewhere
    panel = user.keep(window, 8, "second")
    assert panel.isVisible()
    assert [(f.caption, f.notes) for f in case.findings] == [("a <b> tag", "weak"), ("second", "")]
    assert not window.playback.playing

    qtbot.mouseClick(panel.up, Qt.MouseButton.LeftButton)
    qtbot.mouseClick(panel.verdict, Qt.MouseButton.LeftButton)
    assert [(f.caption, f.accepted) for f in case.findings] == [
        ("second", False),
        ("a <b> tag", True),
    ]
    assert names(panel) == [
        "Rejected\nA bars 9–12, B bars 17–20",
        "Finding 1\nA bars 5–8, B bars 17–20",
    ]

    row = panel.list.visualItemRect(panel.list.item(1)).center()
    qtbot.mouseClick(panel.list.viewport(), Qt.MouseButton.LeftButton, pos=row)
    assert (case.selection.bars_a, panel.notes.toPlainText()) == (range(4, 8), "weak")

    qtbot.mouseClick(panel.remove, Qt.MouseButton.LeftButton)
    assert (len(case.findings), panel.caption.toPlainText()) == (1, "second")
    user.choose(window, "Undo")
    assert case.findings[1].notes == "weak"
    assert len(names(panel)) == 2


def test_undo_in_an_editor_cannot_bring_in_another_findings_text(user):
    window = user.window()
    user.keep(window, 4, notes="privileged")
    panel = user.keep(window, 8)
    panel.notes.undo()
    assert [finding.notes for finding in window.case.findings] == ["privileged", ""]
