"""Small dialogs that belong to no panel."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit

from pyrelago.editor.app.widgets.factories import label, row
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.app.widgets.theme import swatch
from pyrelago.editor.features.bookmarks.bookmarks import BOOKMARKS
from pyrelago.editor.features.plants.fill_dialog import GrowthDialog
from pyrelago.world.model.world import World

if TYPE_CHECKING:
    from pyrelago.editor.app.window.main_window import MainWindow

_MOUSE = {
    "Use the tool": "Left mouse. Ctrl inverts, Shift smooths, Esc cancels",
    "Fly": "Right mouse + W A S D, Q and E; the wheel sets the pace",
    "Orbit": "Alt + left mouse, or Shift + middle mouse",
    "Pan": "Middle mouse, or Alt + Shift + left mouse",
    "Zoom": "Wheel, toward the mouse",
    "Walking": "W A S D, and Shift to run; drag to look around",
    "Scrub": "Drag the plot; its wheel shows more or less time",
    "Wind keys": "Double-click the wind's lane to add one, and drag it",
}
_MIDDLE_ORBITS = {
    "Orbit": "Middle mouse, or Alt + left mouse",
    "Pan": "Shift + middle mouse, or Alt + Shift + left mouse",
}


def rename_scenario(window: MainWindow) -> None:
    dialog = FormDialog(window, "Rename the scenario", "Rename")
    name = QLineEdit(window.session.scenario.name, maxLength=80)
    name.selectAll()
    dialog.fields.addRow("Name", name)
    dialog.ask(lambda: window.session.selection.edit_scenario("Rename scenario", name=name.text()))


def remove_material(window: MainWindow) -> None:
    world = window.session.world
    index = window.session.selection.material_index
    about = f"{world.palette[index].name} leaves the palette, and the materials after it move up one index."
    dialog = FormDialog(window, "Remove the material", "Remove", about)
    heirs = QComboBox()
    for other, material in enumerate(world.palette):
        if other != index:
            heirs.addItem(swatch(material.colour), material.name, other)
    dialog.fields.addRow("Its ground becomes", heirs)
    record = partial(window.session.document.edit, "Remove material")
    dialog.ask(
        lambda: window.tasks.run(
            "Removing the material", partial(world.without_material, index, heirs.currentData()), record, exclusive=True
        )
    )


def fill_with_plants(window: MainWindow) -> None:
    def tell(before: World) -> None:
        window.notices.post(
            f"{session.island.name} has {session.island.plants.count:,} plants. Small ones show only near the camera."
        )

    session = window.session
    dialog = GrowthDialog(window, window.session)
    dialog.ask(lambda: window.maker.edit("Fill with plants", dialog.recipe(), dialog, tell))


def show_controls(window: MainWindow) -> None:
    dialog = QDialog(window)
    dialog.setWindowTitle("Mouse and keys")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    others = [window.actions_[f"bookmark.{verb}.{number}"] for verb in ("go", "set") for number in BOOKMARKS[1:]]
    keyed = [action for action in window.actions_.all() if action.shortcuts() and action not in others]
    lines = [
        *(_MOUSE | _MIDDLE_ORBITS if window.keymap.middle_orbits else _MOUSE).items(),
        *((a.toolTip().partition("  (")[0], a.shortcut().toString()) for a in keyed),
    ]
    thirds = [QFormLayout() for _ in range(3)]
    for number, (what, how) in enumerate(lines):
        thirds[3 * number // len(lines)].addRow(label(what, "muted"), label(how))
    dialog.setLayout(layout := row(*thirds, margin=16))
    layout.setSpacing(28)
    for third in thirds:
        third.setSpacing(4)
    dialog.show()
