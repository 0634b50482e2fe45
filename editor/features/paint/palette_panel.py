"""The palette: choosing the material to paint, and editing it."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QWidget
from superqt.utils import signals_blocked

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, mouse_only, plain_button, row
from pyrelago.editor.app.widgets.form_dialog import choose_colour
from pyrelago.editor.app.widgets.forms import NameField, RecordForm
from pyrelago.editor.app.widgets.theme import swatch
from pyrelago.world.terrain.palette import Material, Palette

_ITEM_SIZE = QSize(128, 23)


class PalettePanel(QWidget):
    """The list of the world's materials, with a form for the selected one."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[Palette, int] = ((), 0)
        self.materials = mouse_only(QListWidget())
        self.materials.setFlow(QListView.Flow.LeftToRight)
        self.materials.setWrapping(True)
        self.materials.setFixedHeight(6 * _ITEM_SIZE.height() + 8)
        self.materials.setResizeMode(QListView.ResizeMode.Adjust)
        self.materials.currentRowChanged.connect(session.selection.choose_material)
        self.name = NameField(
            "The material's name", lambda name: session.selection.edit_material("Rename material", name=name)
        )
        self.colour = plain_button("mdi6.palette", "Change the material's colour", self._choose_colour)
        self.form = RecordForm(Material)
        self.form.edited.connect(self._edit)
        self.form.finished.connect(session.selection.finish_edit)
        name_row = row(self.colour, self.name, button(actions["material.add"]), button(actions["material.remove"]))
        self.setLayout(column(self.materials, name_row, self.form, STRETCH, margin=10))
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        palette = self._session.world.palette
        index = self._session.selection.material_index
        if (palette, index) == self._shown:
            return
        with signals_blocked(self.materials):
            if palette != self._shown[0]:
                self.materials.clear()
                for material in palette:
                    item = QListWidgetItem(swatch(material.colour), material.name, self.materials)
                    item.setSizeHint(_ITEM_SIZE)
                    item.setToolTip(
                        f"{material.spread_m_s:g} m/s in calm air" if material.spread_m_s else "Never burns"
                    )
            self.materials.setCurrentRow(index)
        self._shown = palette, index
        self.name.show_name(palette[index].name)
        self.colour.setIcon(swatch(palette[index].colour))
        self.form.show_record(palette[index])

    def _edit(self, field: str, value: float) -> None:
        self._session.selection.edit_material(
            "Edit material", (self._session.selection.material_index, field), **{field: value}
        )

    def _choose_colour(self) -> None:
        palette, index = self._shown
        start = QColor(palette[index].colour)
        choose_colour(self, start, lambda colour: self._session.selection.edit_material("Recolour", colour=colour))
