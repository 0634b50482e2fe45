"""The selected line's form."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy, QWidget

from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, mouse_only, row
from pyrelago.editor.app.widgets.forms import NameField, RecordForm
from pyrelago.editor.features.lines.editor import LineEditor
from pyrelago.world.objects.lines import ObjectLine


class LineForm(QWidget):
    """The form for the selected line's name, prefab, spacing and scale, and for its active point."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._editor = session.extension(LineEditor)
        self._listed: object = None
        self.name = NameField("The line's name, which its pieces' names begin with", self._editor.rename)
        self.prefab = mouse_only(QComboBox(), "What it is made of")
        self.prefab.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.flipped = mouse_only(QCheckBox("Flip"), "Turn its pieces to face the other side")
        self.closed = mouse_only(QCheckBox("Closed"), "Go on from its last point to its first")
        self.form = RecordForm(ObjectLine, across=2)
        self.about = label(style="muted")
        self.prefab.activated.connect(lambda _: self._editor.set_prefab(self.prefab.currentData()))
        self.flipped.clicked.connect(lambda on: self._editor.edit(flipped=on))
        self.closed.clicked.connect(lambda on: self._editor.edit(closed=on))
        self.form.edited.connect(lambda field, value: self._editor.edit(field, **{field: value}))
        self.form.finished.connect(session.selection.finish_edit)
        prefab_row = row(self.prefab, self.flipped, self.closed)
        prefab_row.setStretchFactor(self.prefab, 1)
        self.setLayout(
            column(
                row(self.name, *actions.buttons("line.edit", "line.break", "remove")),
                prefab_row,
                self.form,
                row(self.about, STRETCH, *actions.buttons("line.corner", "line.gap")),
            )
        )
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        if not (line := self._editor.selected):
            return
        prefabs = self._session.extension(AssetChoice).prefabs
        if prefabs is not self._listed:
            self._listed = prefabs
            self.prefab.clear()
            for prefab in sorted(prefabs.entries, key=lambda prefab: prefab.name.casefold()):
                self.prefab.addItem(prefab.name, prefab.id)
        self.name.show_name(line.name)
        self.prefab.setCurrentIndex(self.prefab.findData(line.prefab))
        self.flipped.setChecked(line.flipped)
        self.closed.setChecked(line.closed)
        self.closed.setEnabled(line.closed or len(line.points) > 2)
        self.form.show_record(line)
        count = len(self._session.island.objects.names_by_line.get(line.name, ()))
        self.about.setText(f"{count:,} {'piece' if count == 1 else 'pieces'} over {line.length_m:,.0f} m")
