"""The dialog that gives a material a colour image and a normal map."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog

from pyrelago.editor.app.dialogs.world_tasks import WorldBuilder
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.factories import material_chooser
from pyrelago.editor.app.widgets.form_dialog import FormDialog, PathField
from pyrelago.editor.app.widgets.forms import NumberBox
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.textures import edit_texture, import_colour_image, import_normal_map
from pyrelago.world.io.images import IMAGE_SUFFIXES
from pyrelago.world.model.world import World
from pyrelago.world.terrain.palette import GroundTexture

REGULAR_TIP = (
    "Lay copies side by side, as paving needs. Otherwise they are shifted and turned, to hide that they repeat"
)
_NORMAL_NAME = re.compile(r"normal|nrm|(?<![a-z])(n|nor|norm)(?![a-z])", re.IGNORECASE)
_ABOUT = "Alpha is height in the colour image, and roughness in the normal map. Either may have none."


def colour_and_normal(paths: Sequence[Path]) -> tuple[Path | None, Path | None]:
    """Return which of some files is the colour image and which the normal map, by their names."""
    normals = [path for path in paths if _NORMAL_NAME.search(path.stem)]
    colours = [path for path in paths if path not in normals]
    if max(len(colours), len(normals)) > 1:
        raise InputError("Drop one colour image, and one normal map with “normal” or “nrm” in its name.")
    return next(iter(colours), None), next(iter(normals), None)


def normal_beside(colour: Path) -> Path | None:
    """Return the one normal map in a colour image's folder that is named for the same thing, if there is one."""
    found = []
    with suppress(OSError, ValueError):
        for path in colour.parent.iterdir() if colour.is_file() else ():
            subject = _NORMAL_NAME.split(path.stem)[0]
            is_normal = subject != path.stem and path != colour and path.suffix.lower() in IMAGE_SUFFIXES
            if is_normal and subject[-1:] in tuple("_-. ") and f"{colour.stem}{subject[-1]}".startswith(subject):
                found.append(path)
    return found[0] if len(found) == 1 else None


def ask_for_texture(editor: Editor, paths: Sequence[Path] = (), *, start_at_normal: bool = False) -> None:
    """Open the dialog for the chosen material, with any dropped files filled in."""

    def choose_material(before: World) -> None:
        editor.session.selection.choose_material(dialog.material.currentIndex())

    dialog = TextureDialog(editor, *colour_and_normal(paths))
    dialog.ask(lambda: editor.world_tasks.edit("Import texture", dialog.world_builder(), dialog, choose_material))
    (dialog.normal if start_at_normal else dialog.colour).setFocus()


class TextureDialog(FormDialog):
    """Asks for a material's images and how to lay them. An empty field keeps the image that the material has."""

    def __init__(self, editor: Editor, colour: Path | None, normal: Path | None) -> None:
        super().__init__(editor.window, "Import a ground texture", "Import", _ABOUT)
        self._palette = editor.world.palette
        self.colour = PathField(QFileDialog.FileMode.ExistingFile, colour, IMAGE_SUFFIXES)
        self.normal = PathField(QFileDialog.FileMode.ExistingFile, normal, IMAGE_SUFFIXES)
        self.material = material_chooser(self._palette)
        self.tile = NumberBox(GroundTexture.quantities()["tile_m"], GroundTexture.model_fields["tile_m"].default)
        self.green = QComboBox()
        self.green.setToolTip("Which way the normal map's green points")
        for text, way in ("As its slopes suggest", None), ("Up, as in OpenGL", "up"), ("Down, as in DirectX", "down"):
            self.green.addItem(text, way)
        self.regular = QCheckBox("In rows")
        self.regular.setToolTip(REGULAR_TIP)
        self.fields.addRow("Colour image", self.colour)
        self.fields.addRow("Normal map", self.normal)
        self.fields.addRow("Tile", self.tile)
        self.fields.addRow("Material", self.material)
        self.fields.addRow("Green", self.green)
        self.fields.addRow("", self.regular)
        self.material.setCurrentIndex(editor.session.selection.material_index)
        self.material.currentIndexChanged.connect(self._show_material)
        self._show_material()
        self._offered = ""
        self.colour.edit.textChanged.connect(self._offer_normal)
        self._offer_normal()

    def world_builder(self) -> WorldBuilder:
        """Return the edit that the fields describe, or raise `InputError`."""
        material = self._palette[self.material.currentIndex()]
        colour = self.colour.path() if self.colour.edit.text().strip() or not material.texture else None
        normal = self.normal.path() if self.normal.edit.text().strip() else None
        green = self.green.currentData()
        changes = {"tile_m": self.tile.value(), "regular": self.regular.isChecked()}
        if green:
            changes["green_down"] = green == "down"

        def build(world: World, warn: Warn, progress: Progress) -> World:
            if colour:
                world = import_colour_image(world, colour, material=material.name, warn=warn, progress=progress)
            if normal:
                world = import_normal_map(
                    world, normal, material=material.name, green=green, warn=warn, progress=progress
                )
            return edit_texture(world, material.name, **changes)

        return build

    def _offer_normal(self) -> None:
        """Fill in the normal map that lies beside the colour image, unless the designer has chosen one."""
        if self.normal.edit.text() == self._offered:
            self._offered = str(normal_beside(Path(self.colour.edit.text().strip())) or "")
            self.normal.edit.setText(self._offered)

    def _show_material(self) -> None:
        texture = self._palette[self.material.currentIndex()].texture
        self.colour.edit.setPlaceholderText(f"Keep art/{texture.colour}" if texture else "")
        self.normal.edit.setPlaceholderText(f"Keep art/{texture.normal}" if texture and texture.normal else "None")
        if texture:
            self.tile.setValue(texture.tile_m)
            self.regular.setChecked(texture.regular)
