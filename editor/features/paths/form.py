"""The selected path's form."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, label, list_materials, mouse_only, row
from pyrelago.editor.app.widgets.forms import NameField, RecordForm
from pyrelago.editor.features.paths.editor import PathEditor
from pyrelago.world.modifiers.kinds.path import Pathway


class PathForm(QWidget):
    """The form for the selected path's name, material and shape."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._editor = session.extension(PathEditor)
        self._palette: object = None
        self.name = NameField("The path's name", lambda name: self._editor.edit("Rename path", name=name))
        self.material = mouse_only(QComboBox(), "What it paints")
        self.clears = mouse_only(QCheckBox("Clears plants"))
        self.material.activated.connect(lambda _: self._editor.edit("Edit path", material=self.material.currentData()))
        self.clears.clicked.connect(lambda on: self._editor.edit("Edit path", clears=on))
        self.form = RecordForm(Pathway)
        self.about = label(style="muted")
        self.form.edited.connect(lambda field, value: self._editor.edit("Edit path", field, **{field: value}))
        self.form.finished.connect(session.selection.finish_edit)
        self.setLayout(
            column(
                row(self.name, button(actions["remove"])),
                row(self.material, STRETCH, self.clears),
                self.form,
                self.about,
            )
        )
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        if not (path := self._editor.selected):
            return
        palette = self._session.world.palette
        if palette is not self._palette:
            self._palette = palette
            list_materials(self.material, palette, "No paint")
        self.name.show_name(path.name)
        self.material.setCurrentIndex(max(self.material.findData(path.material), 0))
        self.clears.setChecked(path.clears)
        self.form.show_record(path)
        count = len(path.points)
        self.about.setText(f"{path.length_m:,.0f} m long, through {count} {'points' if count > 1 else 'point'}.")
