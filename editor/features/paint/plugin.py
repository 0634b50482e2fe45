"""Registers the paint brushes, the Fill tool, and the palette with its commands."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QComboBox

from pyrelago.editor.app.contributions import Area, Command, Importer, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.app.widgets.theme import swatch
from pyrelago.editor.features.paint.brushes import FlammabilityBrush, MaterialBrush, WindBrush
from pyrelago.editor.features.paint.fill import FillTool
from pyrelago.editor.features.paint.fuel_form import ask_for_standard_fuel
from pyrelago.editor.features.paint.palette_panel import PalettePanel
from pyrelago.editor.features.paint.texture_dialog import ask_for_texture
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.world.io.images import IMAGE_SUFFIXES


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register a brush for each painted layer, and the Fill tool."""
    yield MaterialBrush
    yield FlammabilityBrush
    yield WindBrush
    yield FillTool


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the commands that add and remove materials, and that import their textures."""
    add = Command("material.add", "Add a copy of the material", editor.session.selection.add_material, icon="mdi6.plus")
    add_fuel = Command(
        "material.add_fuel", "Add a standard fuel…", partial(ask_for_standard_fuel, editor), icon="mdi6.grass"
    )
    remove = Command(
        "material.remove",
        "Remove the material…",
        partial(_remove_material, editor),
        icon="mdi6.delete-outline",
        enabled=lambda: len(editor.world.palette) > 1 and editor.is_idle(),
    )
    yield MenuSection("Edit", [add, add_fuel, remove], 31)
    ask = partial(ask_for_texture, editor)
    yield MenuSection("File", [Command("import.texture", "Import a ground texture…", ask, enabled=editor.is_idle)], 31)


@hookimpl
def pyrelago_importers(editor: Editor) -> Iterator[Importer]:
    """Register the importer of dropped pictures that are neither a model's nor a layer."""
    ask = partial(ask_for_texture, editor)
    yield Importer("texture", "a ground texture", IMAGE_SUFFIXES, ask, order=30, in_menu=False)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the Palette tab."""
    create = partial(PalettePanel, editor)
    yield Panel("palette", "Palette", create, Area.RIGHT, 30, menu_text=None)


def _remove_material(editor: Editor) -> None:
    """Ask which material is to take the chosen one's ground, and then remove it."""

    def submit() -> None:
        work = partial(world.without_material, index, replacements.currentData())
        record = partial(editor.session.document.edit, "Remove material")
        editor.tasks.run("Removing the material", work, record, exclusive=True)

    world = editor.world
    index = editor.session.selection.material_index
    about = f"{world.palette[index].name} leaves the palette, and the materials after it move up one index."
    dialog = FormDialog(editor.window, "Remove the material", "Remove", about)
    replacements = QComboBox()
    for other, material in enumerate(world.palette):
        if other != index:
            replacements.addItem(swatch(material.colour), material.name, other)
    dialog.fields.addRow("Its ground becomes", replacements)
    dialog.ask(submit)
