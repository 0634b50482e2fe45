"""The palette: choosing the material to paint, and editing it."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QSizePolicy, QWidget
from superqt.utils import signals_blocked

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.factories import STRETCH, column, mouse_only, plain_button, plain_tip, row
from pyrelago.editor.app.widgets.form_dialog import choose_colour
from pyrelago.editor.app.widgets.forms import NameField, RecordForm
from pyrelago.editor.app.widgets.theme import swatch
from pyrelago.editor.features.paint.fuel_form import FuelForm
from pyrelago.editor.features.paint.swatches import TextureSwatches
from pyrelago.editor.features.paint.texture_form import TextureForm
from pyrelago.editor.scene.formatting import spread_text
from pyrelago.world.assets.files import ArtFiles
from pyrelago.world.terrain.palette import MODELLED_FIELDS, Material, Palette

_ITEM_SIZE = QSize(128, 23)
_SWATCH_SIZE = QSize(19, 19)


class PalettePanel(QWidget):
    """The list of the world's materials, with a form for the selected one."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        session = editor.session
        actions = editor.actions
        self._session = session
        self._shown: tuple[Palette, int] = ((), 0)
        self._art: ArtFiles = {}
        self._swatches = TextureSwatches(session.workers)
        self._swatches.changed.connect(self._show_textures)
        self.texture = TextureForm(editor)
        self.materials = mouse_only(QListWidget())
        self.materials.setFlow(QListView.Flow.LeftToRight)
        self.materials.setWrapping(True)
        self.materials.setIconSize(_SWATCH_SIZE)
        self.materials.setMinimumHeight(3 * _ITEM_SIZE.height() + 8)
        self.materials.setMaximumHeight(6 * _ITEM_SIZE.height() + 8)
        self.materials.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.materials.setResizeMode(QListView.ResizeMode.Adjust)
        self.materials.currentRowChanged.connect(session.selection.choose_material)
        self.name = NameField(
            "The material's name", lambda name: session.selection.edit_material("Rename material", name=name)
        )
        self.colour = plain_button(
            "mdi6.palette", "Change the material's colour, unless it has a texture", self._choose_colour
        )
        self.fuel = FuelForm(session.selection)
        self.form = RecordForm(Material)
        self.form.edited.connect(self._edit)
        self.form.finished.connect(session.selection.finish_edit)
        name_row = row(self.colour, self.name, *actions.buttons("material.add", "material.add_fuel", "material.remove"))
        layout = column(self.materials, name_row, self.texture, self.fuel, self.form, STRETCH)
        layout.setStretchFactor(self.materials, 1000)  # it takes all the room that it can use
        layout.setContentsMargins(10, 6, 10, 2)
        self.setLayout(layout)
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        palette = self._session.world.palette
        index = self._session.selection.material_index
        art = self._session.world.art
        if (palette, index) == self._shown and art is self._art:
            return
        with signals_blocked(self.materials):
            if palette != self._shown[0]:
                self.materials.clear()
                for material in palette:
                    item = QListWidgetItem(material.name, self.materials)
                    item.setSizeHint(_ITEM_SIZE)
                    item.setToolTip(plain_tip(_describe(material)))
            self.materials.setCurrentRow(index)
        self._shown = palette, index
        self.name.show_name(palette[index].name)
        self.colour.setIcon(swatch(palette[index].colour))
        self.colour.setEnabled(palette[index].texture is None)
        self.form.show_record(palette[index])
        self.fuel.show_material(palette[index])
        for field in MODELLED_FIELDS:
            self.form.show_field(field, palette[index].standard_fuel is None)
        self._art = art
        self._swatches.request((palette[index], *palette), art)
        self._show_textures()

    def _show_textures(self) -> None:
        palette, index = self._shown
        for number, material in enumerate(palette):
            self.materials.item(number).setIcon(self._swatches.swatch(material))
        self.texture.show_material(palette[index], self._swatches)

    def _edit(self, field: str, value: float) -> None:
        self._session.selection.edit_material(
            "Edit material", (self._session.selection.material_index, field), **{field: value}
        )

    def _choose_colour(self) -> None:
        palette, index = self._shown
        start = QColor(palette[index].colour)
        choose_colour(self, start, lambda colour: self._session.selection.edit_material("Recolour", colour=colour))


def _describe(material: Material) -> str:
    """Return a material's whole name, which the list may cut short, and its speed."""
    if not material.spread_m_s:
        return f"{material.name}\nDoes not burn"
    speed = spread_text(material.spread_m_s) if material.standard_fuel else f"{material.spread_m_s:g} m/s"
    return f"{material.name}\n{speed} in calm air"
