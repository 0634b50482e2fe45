"""The part of the palette that shows the chosen material's images, and changes them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QCheckBox, QToolButton, QWidget
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, mouse_only, plain_button, plain_tip, row
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.editor.app.widgets.theme import icon
from pyrelago.editor.features.paint.swatches import TextureSwatches
from pyrelago.editor.features.paint.texture_dialog import REGULAR_TIP, ask_for_texture, colour_and_normal
from pyrelago.world.assets.ground.patterns import pattern_of
from pyrelago.world.exchange.textures import (
    edit_texture,
    import_colour_image,
    import_normal_map,
    import_texture,
    remove_texture,
)
from pyrelago.world.terrain.palette import GroundTexture, Material

_PREVIEW_SIZE = QSize(56, 56)
_HOW = "Click to choose an image, or drop one here"


class ImageSlot(QToolButton):
    """A button that shows an image, and on which files can be dropped."""

    def __init__(self, clicked: Callable[[], object], dropped: Callable[[list[Path]], object]) -> None:
        super().__init__()
        self._dropped = dropped
        self.setIconSize(_PREVIEW_SIZE)
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.clicked.connect(lambda: clicked())

    @override
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    @override
    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self._dropped([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])


class TextureForm(QWidget):
    """A slot for each of the chosen material's images, and the way that they are laid."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.colour = ImageSlot(partial(ask_for_texture, editor), partial(self._import, as_normal=False))
        self.normal = ImageSlot(
            partial(ask_for_texture, editor, start_at_normal=True), partial(self._import, as_normal=True)
        )
        self.remove_colour = plain_button("mdi6.close", "Take the texture off", self._remove)
        self.remove_normal = plain_button(
            "mdi6.close", "Take the normal map off", partial(self._edit, "Remove normal map", normal=None)
        )
        self.tile = RecordForm(GroundTexture, sliders=False)
        self.tile.edited.connect(lambda field, value: self._edit("Change the tile size", field, tile_m=value))
        self.tile.finished.connect(editor.session.selection.finish_edit)
        self.regular = mouse_only(QCheckBox("In rows"), REGULAR_TIP)
        self.regular.clicked.connect(lambda checked: self._edit("Change the tiling", regular=checked))
        self.green_down = mouse_only(QCheckBox("DirectX"), "The normal map's green points down the image")
        self.green_down.clicked.connect(lambda checked: self._edit("Flip the normal map", green_down=checked))
        self.problem = label(style="problem", wrap=True)
        slots = (
            column(slot, row(label(title, "muted"), remove, STRETCH), STRETCH)
            for slot, title, remove in (
                (self.colour, "Colour", self.remove_colour),
                (self.normal, "Normal", self.remove_normal),
            )
        )
        for remove in self.remove_colour, self.remove_normal:
            remove.setStyleSheet("QToolButton { padding: 0 }")
        self.setLayout(column(row(*slots, column(self.tile, self.regular, self.green_down, STRETCH)), self.problem))

    def show_material(self, material: Material, swatches: TextureSwatches) -> None:
        """Show a material's images, as far as they have been read."""
        texture = material.texture
        normal = texture.normal if texture else None
        self.colour.setIcon(swatches.colour_preview(material))
        self.colour.setToolTip(plain_tip(f"{f'art/{texture.colour}' if texture else 'A generated pattern'}\n{_HOW}"))
        self.normal.setIcon(swatches.normal_preview(material) or icon("mdi6.image-plus-outline", "faint"))
        self.normal.setToolTip(plain_tip(f"{f'art/{normal}' if normal else 'No normal map'}\n{_HOW}"))
        for widget in self.remove_colour, self.tile, self.regular:
            widget.setEnabled(texture is not None)
        for widget in self.remove_normal, self.green_down:
            widget.setEnabled(normal is not None)
        self.tile.show_values({"tile_m": [texture.tile_m if texture else pattern_of(material).tile_m]})
        self.regular.setChecked(texture.regular if texture else pattern_of(material).regular)
        self.green_down.setChecked(bool(texture and texture.green_down))
        self.problem.setText(swatches.error(material))
        self.problem.setVisible(bool(self.problem.text()))

    @property
    def _material(self) -> Material:
        return self._editor.world.palette[self._editor.session.selection.material_index]

    def _import(self, paths: list[Path], *, as_normal: bool) -> None:
        """Import one dropped file as the slot's image, or two as the colour image and the normal map."""
        material = self._material
        if len(paths) == 1:
            build = partial(import_normal_map if as_normal else import_colour_image, file=paths[0])
        else:
            colour, normal = colour_and_normal(paths)
            assert colour is not None
            regular = bool(material.texture and material.texture.regular)
            build = partial(import_texture, file=colour, normal=normal, regular=regular)
        self._editor.world_tasks.edit("Import texture", partial(build, material=material.name))

    def _edit(self, title: str, field: str | None = None, **changes: object) -> None:
        world = edit_texture(self._editor.world, self._material.name, **changes)
        self._editor.session.document.edit(title, world, field and (self._material.id, field))

    def _remove(self) -> None:
        self._editor.session.document.edit("Remove texture", remove_texture(self._editor.world, self._material.name))
