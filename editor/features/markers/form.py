"""The selected markers' form."""

from PySide6.QtWidgets import QComboBox, QCompleter, QSizePolicy, QWidget

from pyrelago.editor.app.dialogs.scene_field import SceneField
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import column, label, row
from pyrelago.editor.app.widgets.forms import MIXED, NameField, RecordForm
from pyrelago.editor.app.widgets.theme import swatch
from pyrelago.editor.features.markers.editor import MarkerEditor
from pyrelago.editor.features.markers.kinds import BUILT_IN_KINDS, kind_colour, own_kinds
from pyrelago.world.objects.markers import Marker


class MarkerForm(QWidget):
    """The form for the kind, size, turn and lift of any number of markers, and for the name of one."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._editor = session.extension(MarkerEditor)
        self._listed: list[str] = []
        self._shown_kind = ""
        self.name = NameField("The name that the game and rules know it by", self._editor.rename)
        self.kind = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.kind.setCompleter(QCompleter(self.kind.model(), self))  # the usual one would finish "spa" as "spawn"
        self.kind.setToolTip("What it is to the game. Choose a kind, or type a new one")
        self.kind.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.kind.activated.connect(self._apply_kind)
        if field := self.kind.lineEdit():
            field.setPlaceholderText(MIXED)
            field.editingFinished.connect(self._apply_kind)
        self.form = RecordForm(Marker, across=2, only=("size_m", "turn_deg", "lift_m"))
        self.form.edited.connect(lambda field, value: self._editor.edit(field, **{field: value}))
        self.form.finished.connect(session.selection.finish_edit)
        kind_row = row(label("Kind", "muted"), self.kind)
        kind_row.setStretchFactor(self.kind, 1)
        self.scene = SceneField(session, "The game's scene for every marker of this kind", self._editor.set_scene)
        scene_row = row(label("Scene", "muted"), self.scene)
        self.setLayout(column(row(self.name, *actions.buttons("rule.add", "remove")), kind_row, scene_row, self.form))
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        if not (markers := self._editor.selected):
            return
        self.name.setEnabled(len(markers) == 1)
        self.name.show_name(markers[0].name if len(markers) == 1 else f"{len(markers):,} markers")
        self.form.show_records(markers)
        listed = [*BUILT_IN_KINDS, *sorted(own_kinds(self._session.world))]
        kind = markers[0].kind if all(marker.kind == markers[0].kind for marker in markers) else ""
        self.scene.setEnabled(bool(kind))
        self.scene.show_scene(self._session.world.game.marker_scenes.get(kind))
        if (listed, kind) != (self._listed, self._shown_kind):
            self._listed = listed
            self._shown_kind = kind
            self.kind.clear()
            for name in listed:
                self.kind.addItem(swatch(kind_colour(name)), name)
            self._show_kind()

    def _show_kind(self) -> None:
        self.kind.setCurrentIndex(self.kind.findText(self._shown_kind))
        self.kind.setEditText(self._shown_kind)

    def _apply_kind(self) -> None:
        wanted = self.kind.currentText().strip()
        self._show_kind()  # it stays so if the new kind is refused
        self.kind.clearFocus()
        if wanted and wanted != self._shown_kind:
            self._editor.set_kind(wanted)
