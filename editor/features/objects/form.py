"""The selected object's form."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, label, plain_button, row
from pyrelago.editor.app.widgets.form_dialog import choose_colour
from pyrelago.editor.app.widgets.forms import NameField, RecordForm
from pyrelago.editor.features.objects.editor import ObjectEditor
from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.objects.placements import Placement


class _WorldPosition(Record):
    """An object's position in the world's coordinates, as the status bar and the ignitions give them."""

    x: float = quantity(0.0, "x", -1e7, 1e7, "m", help="East", decimals=1)
    z: float = quantity(0.0, "z", -1e7, 1e7, "m", help="South", decimals=1)


class ObjectForm(QWidget):
    """The form for the selected object's name, position, turn, fuel and parts."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._editor = session.extension(ObjectEditor)
        self._shown: object = None
        self.name = NameField("Its name, which its parts' ids begin with", self._editor.rename)
        self.place = RecordForm(_WorldPosition, across=2)
        self.part = label(style="muted", wrap=True)
        self.place.edited.connect(self._move)
        self.place.finished.connect(session.selection.finish_edit)
        self.form = RecordForm(Placement, across=2, only=("turn_deg", "lift_m", "flammability", "fuel"))
        self.form.edited.connect(lambda field, value: self._editor.edit("Edit object", field, **{field: value}))
        self.form.finished.connect(session.selection.finish_edit)
        paint = plain_button("mdi6.format-paint", "Paint its siding", self._paint)
        parts = column(button(actions["object.part.remove"]), button(actions["object.part.restore"]), STRETCH)
        self.part.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        name_row = row(
            self.name,
            paint,
            *actions.buttons("object.settle", "object.why", "rule.add", "object.copy", "remove"),
        )
        part_row = row(self.part, parts)
        self.setLayout(column(name_row, self.place, self.form, part_row))
        part_row.setStretchFactor(self.part, 1)
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        placement = self._editor.selected
        part = self._session.selected_part
        if placement and (placement, part) != self._shown:
            self._shown = placement, part
            self.name.show_name(placement.name)
            self.form.show_record(placement)
            x, z = self._session.island.grid.origin
            self.place.show_record(_WorldPosition.model_construct(x=x + placement.east_m, z=z + placement.south_m))
            self.part.setText(_describe_object(self._session.world.prefabs[placement.prefab], placement, part))

    def _move(self, axis: str, at_m: float) -> None:
        origin = self._session.island.grid.origin
        field, origin_m = ("east_m", origin[0]) if axis == "x" else ("south_m", origin[1])
        self._editor.edit("Move object", field, **{field: at_m - origin_m})

    def _paint(self) -> None:
        if placement := self._editor.selected:
            start = QColor(placement.paint or "#c9b48a")
            choose_colour(self, start, lambda colour: self._editor.edit("Paint object", paint=colour))


def _describe_object(prefab: Prefab, placement: Placement, part_id: str | None) -> str:
    """Describe the selected part or the only part, or else the whole object."""
    kept = [part for part in prefab.parts if part.id not in placement.missing]
    part = kept[0] if len(kept) == 1 else next((part for part in kept if part.id == part_id), None)
    if part is None:
        if len(prefab.parts) > 1:
            return f"{prefab.name}, with {len(kept)} of its {len(prefab.parts)} parts."
        return prefab.name
    flammability = min(part.flammability * placement.flammability, 1)
    facts = [f"{part.id}: flammability {flammability:.2g}, fuel {part.fuel_s * placement.fuel:g} s."]
    if part.blast_m:
        facts.append(f"Explodes over {part.blast_m:g} m.")
    if len(part.held_by) > 1:
        facts.append(f"Needs {part.needs} of its {len(part.held_by)} supports.")
    elif part.held_by:
        facts.append(f"Stands on {part.held_by[0]}.")
    if supported := sum(part.id in other.held_by for other in kept):
        facts.append(f"Holds up {supported} {'parts' if supported > 1 else 'part'}.")
    return " ".join(facts)
