"""The settings that all brushes share: their limits."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from pyrelago.editor.app.tools.toolbox import Toolbox
from pyrelago.editor.app.widgets.factories import column, label, material_chooser, row
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.world.terrain.mask import Mask
from pyrelago.world.terrain.palette import Palette


class LimitsPopup(QFrame):
    """A popup that edits the brushes' mask."""

    def __init__(self, under: QWidget, toolbox: Toolbox, palette: Palette) -> None:
        super().__init__(under, Qt.WindowType.Popup)
        self.setObjectName("corner")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._toolbox = toolbox
        settings = toolbox.settings
        self.form = RecordForm(Mask, across=2)
        self.material = material_chooser(palette, "any material")
        self.form.edited.connect(lambda name, value: self._set(settings.mask.with_edited_field(name, value)))
        self.material.activated.connect(
            lambda _: self._set(settings.mask.replace(material=self.material.currentData()))
        )
        self.reset = QPushButton("No limits")
        self.reset.clicked.connect(lambda: self._set(Mask()))
        self.setLayout(
            column(label("Every brush changes only", "heading"), self.form, row(self.material, self.reset), margin=10)
        )
        self._set(settings.mask)
        self.adjustSize()
        self.move(under.mapToGlobal(QPoint(under.width() - self.width(), under.height())))

    def _set(self, mask: Mask) -> None:
        self._toolbox.set_brush_settings(mask=mask)
        self.form.show_record(mask)
        self.material.setCurrentIndex(max(self.material.findData(mask.material), 0))
