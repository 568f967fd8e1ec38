"""The window's own menu commands."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence

from msim_gui.case.state import Change
from msim_gui.sound.clips import Mode
from msim_gui.ui.help import show_about, show_help
from msim_gui.ui.theme import APPEARANCES

if TYPE_CHECKING:
    from msim_gui.ui.main_window import MainWindow

MODES = {
    Mode.A: ("Play A", "A", "Play the selected bars of A"),
    Mode.B: ("Play B", "B", "Play the selected bars of B"),
    Mode.IN_TURN: ("A then B", "T", "Play one passage after the other"),
    Mode.TOGETHER: ("Together", "G", "Play both at once, bars in step: A left, B right"),
}
SWITCHES = {
    "same_key": ("Same key", "K", "Transpose B into the key of A"),
    "same_tempo": ("Same tempo", "E", "Give B the tempo and note values of A"),
    "neutral_instrument": ("Same instrument", "I", "Play every part on one neutral piano"),
    "solo": ("Matched parts", "O", "Play the matched parts without their accompaniment"),
    "shared_only": ("Shared notes", "H", "Play only the notes that the passages share"),
}


def add_commands(window: MainWindow) -> dict[str, QAction]:
    return _file(window) | _edit(window) | _view(window) | _play(window) | _help(window)


def _file(window: MainWindow) -> dict[str, QAction]:
    add, opening = partial(window.add_action, "file"), window.opening
    commands = {
        "open": add("&Open…", opening.choose_files, "Ctrl+O", "Open one song or two, or a case"),
        "open a": add("Open as song &A…", partial(opening.choose_song, "a"), "Ctrl+1"),
        "open b": add(
            "Open as song &B…", partial(opening.choose_song, "b"), "Ctrl+2", needs="songs"
        ),
    }
    window.menus["file"].addMenu(opening.recent_menu)
    window.menus["file"].addMenu(opening.examples_menu)
    tip = "Read the songs’ files again, and keep their settings"
    commands["reload"] = add("Re&load from disk", window.songs.reload, "Ctrl+R", tip, "songs")
    window.menus["file"].addSeparator()
    return commands


def add_closing_commands(window: MainWindow) -> None:
    """They end the File menu, so they wait for the commands that others add to it."""
    window.menus["file"].addSeparator()
    window.add_action("file", "&Close songs", window.songs.close_songs, "Ctrl+W", needs="songs")
    window.add_action("file", "&Quit", window.close, "Ctrl+Q")
    tip = "Save the selection as WAV, as it was last played"
    window.add_action("export", "Save c&lip…", window.playback.save_clip, None, tip, "selection")


def _edit(window: MainWindow) -> dict[str, QAction]:
    add, case = partial(window.add_action, "edit"), window.case
    undo, redo = add("&Undo", case.undo, "Ctrl+Z"), add("&Redo", case.redo)
    redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])

    def name_steps(_: Change | None = None) -> None:
        for action, verb, step in (
            (undo, "&Undo", case.history.undo_step),
            (redo, "&Redo", case.history.redo_step),
        ):
            action.setText(f"{verb} {step}" if step else verb)
            action.setEnabled(step is not None)

    name_steps()
    case.subscribe(name_steps, Change.STATUS)
    window.menus["edit"].addSeparator()
    commands = {"undo": undo, "redo": redo}
    commands["swap"] = add("&Swap A and B", window.songs.swap, "X", needs="songs")
    tip = "Read both songs again from the case, and compare them afresh"
    commands["rerun"] = add("Rerun the &comparison", window.songs.rerun, None, tip, "songs")
    for side, key in zip("ab", "12", strict=True):
        text, edit = f"Parts and bars of &{side.upper()}…", partial(window.edit_song, side)
        commands[f"edit {side}"] = add(text, edit, f"Ctrl+Alt+{key}", needs="songs")
    window.menus["edit"].addSeparator()
    return commands


def _view(window: MainWindow) -> dict[str, QAction]:
    add, selecting = partial(window.add_action, "view", needs="songs"), window.selecting
    menu = window.menus["view"]
    commands = {
        "next": add("&Next match", partial(selecting.step, 1), "N"),
        "previous": add("&Previous match", partial(selecting.step, -1), "P"),
        "next map": add("Next large &map", None, "M"),
        "next group": add("Next &small maps", None, "V"),
        "roll": add("Notation or piano &roll", None, "R"),
    }
    menu.addSeparator()
    commands |= {
        "zoom in": add("Zoom &in", partial(selecting.zoom, 2 / 3), "+"),
        "zoom out": add("Zoom &out", partial(selecting.zoom, 3 / 2), "-"),
        "zoom to selection": add(
            "&Zoom to selection", selecting.zoom_to_selection, "Z", needs="selection"
        ),
        "fit": add("Show &whole songs", partial(window.case.set_view, None), "0"),
    }
    commands["zoom in"].setShortcuts([QKeySequence("+"), QKeySequence("=")])
    menu.addSeparator()
    appearances, group = menu.addMenu("&Appearance"), QActionGroup(window)
    for key, text in APPEARANCES.items():
        action = commands[key] = group.addAction(text)
        action.setCheckable(True)
        action.setChecked(key == window.settings.value("appearance", "system"))
        action.triggered.connect(lambda _=False, key=key: _set_appearance(window, key))
    appearances.addActions(group.actions())
    return commands


def _set_appearance(window: MainWindow, appearance: str) -> None:
    window.settings.setValue("appearance", appearance)
    window.apply_appearance()


def _play(window: MainWindow) -> dict[str, QAction]:
    add, case, playback = partial(window.add_action, "play"), window.case, window.playback
    # Space is no shortcut, or it could not press the button that has the focus.
    commands = {"toggle": add("Play or stop\tSpace", playback.toggle, needs="selection")}
    for mode, (text, key, tip) in MODES.items():
        commands[mode] = add(text, partial(playback.play, mode), key, tip, "selection")
    commands["stop"] = add("Stop", playback.stop, "Esc")
    loop = commands["loop"] = add("Loop", None, "L", "Repeat until stopped")
    loop.setCheckable(True)
    loop.toggled.connect(partial(setattr, playback.player, "loop"))
    window.menus["play"].addSeparator()

    def flip(name: str) -> None:
        case.set_rendition(**{name: not getattr(case.rendition, name)})

    def show_switches(_: Change) -> None:
        for name in SWITCHES:
            commands[name].setChecked(getattr(case.rendition, name))

    for name, (text, key, tip) in SWITCHES.items():
        commands[name] = add(text, partial(flip, name), key, tip, "songs")
        commands[name].setCheckable(True)
    case.subscribe(show_switches, Change.RENDITION)
    return commands


def _help(window: MainWindow) -> dict[str, QAction]:
    return {
        "help": window.add_action("help", "&Reading the maps", partial(show_help, window), "F1"),
        "about": window.add_action("help", "&About msim", partial(show_about, window)),
    }
