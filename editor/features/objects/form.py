"""The form for the selected objects."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QSizePolicy, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.actions import Actions
from pyrelago.editor.app.widgets.factories import STRETCH, button, column, label, named, plain_button, row
from pyrelago.editor.app.widgets.form_dialog import choose_colour
from pyrelago.editor.app.widgets.forms import MIXED, NameField, RecordForm
from pyrelago.editor.app.widgets.theme import icon, swatch
from pyrelago.editor.features.objects.editor import ObjectEditor
from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.core.limits import MAX_SCALE, MIN_SCALE
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.objects.placements import Placement

_FIELDS = "turn_deg", "lift_m", "pitch_deg", "roll_deg", "flammability", "fuel", "scale"
_UNPAINTED_COLOUR = "#c9b48a"


class _WorldPosition(Record):
    """An object's position in the world's coordinates, as the status bar and the ignitions give them."""

    x: float = quantity(0.0, "x", -1e7, 1e7, "m", help="East", decimals=1)
    z: float = quantity(0.0, "z", -1e7, 1e7, "m", help="South", decimals=1)


class _Stretch(Record):
    """An object's further scales along its own axes."""

    x: float = quantity(1.0, "Stretch x", MIN_SCALE, MAX_SCALE, "", help="Scales its width")
    y: float = quantity(1.0, "y", MIN_SCALE, MAX_SCALE, "", help="Scales its height")
    z: float = quantity(1.0, "z", MIN_SCALE, MAX_SCALE, "", help="Scales its depth")


class ObjectForm(QWidget):
    """The form for the selected objects' poses, fuel and paint. One object alone also has its name and its parts."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._editor = session.extension(ObjectEditor)
        self._shown: object = None
        self._paints: set[str | None] = set()
        self.name = NameField("Its name, which its parts' ids begin with", self._editor.rename)
        self.place = RecordForm(_WorldPosition, across=2)
        self.form = RecordForm(Placement, across=2, only=_FIELDS)
        self.stretch = RecordForm(_Stretch, across=3)
        for form, edit in ((self.place, self._move), (self.form, self._edit), (self.stretch, self._stretch)):
            form.edited.connect(edit)
            form.finished.connect(session.selection.finish_edit)
        self.paint = named(plain_button("mdi6.format-paint", "Paint the siding", self._choose_paint), "command")
        self.paint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.unpaint = plain_button("mdi6.close", "Go back to the prefab's colour", partial(self._paint, None))
        self.unpaint.setFixedSize(22, 22)
        self.form.add_field("Paint", row(self.paint, self.unpaint))
        self.part = label(style="muted", wrap=True)
        self.part.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._name_row = QWidget()
        self._name_row.setLayout(
            row(self.name, *actions.buttons("object.settle", "object.why", "rule.add", "object.copy", "remove"))
        )
        part_buttons = row(button(actions["object.part.remove"]), button(actions["object.part.restore"]))
        part_layout = row(self.part, column(part_buttons, STRETCH))
        part_layout.setStretchFactor(self.part, 1)
        self._part_row = QWidget()
        self._part_row.setLayout(part_layout)
        layout = column(self._name_row, self.place, self.form, self.stretch, self._part_row)
        layout.setSpacing(4)
        self.setLayout(layout)
        session.world_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        """The cost is that of the selected objects, and nothing while no object changes."""
        session = self._session
        island = session.island
        names = self._editor.names
        only = self._editor.selected
        inputs = (
            session.selected_items.items,
            names,
            only,
            session.selected_part,
            island.objects,
            island.grid,
            session.world.prefabs,
        )
        if not names or inputs == self._shown:
            return
        self._shown = inputs
        placements = list(map(island.objects.by_name.__getitem__, names))
        west, north = island.grid.origin
        values = {field: [getattr(one, field) for one in placements] for field in ("east_m", "south_m", *_FIELDS)}
        values |= {field: [value] for field, value in (self._editor.body_pose or {}).items()}
        self.place.show_values(
            {"x": [west + at_m for at_m in values.pop("east_m")], "z": [north + at_m for at_m in values.pop("south_m")]}
        )
        self.form.show_values(values)
        self.stretch.show_values(dict(zip("xyz", zip(*{one.stretch for one in placements}, strict=True), strict=True)))
        self._show_paints({one.paint for one in placements})
        self._name_row.setVisible(only is not None)
        self._part_row.setVisible(only is not None)
        if only:
            self.name.show_name(only.name)
            self.part.setText(_describe_object(session.world.prefabs[only.prefab], only, session.selected_part))

    def _show_paints(self, paints: set[str | None]) -> None:
        if paints == self._paints:
            return
        self._paints = paints
        colour = next(iter(paints))
        is_mixed = len(paints) > 1
        self.paint.setText(MIXED if is_mixed else "")
        self.paint.setIcon(QIcon() if is_mixed else swatch(colour) if colour else icon("mdi6.format-paint"))
        self.unpaint.setEnabled(any(paints))

    def _edit(self, field: str, value: float) -> None:
        self._editor.set_field("Edit", field, value)

    def _move(self, axis: str, at_m: float) -> None:
        grid = self._session.island.grid
        index = "xz".index(axis)
        field = ("east_m", "south_m")[index]
        offset_m = min(max(round(at_m - grid.origin[index], 2), 0), grid.extent_m[index])
        self._editor.set_field("Move", field, offset_m)

    def _stretch(self, axis: str, factor: float) -> None:
        def stretched(placement: Placement) -> Placement:
            factors = dict(zip("xyz", placement.stretch, strict=True)) | {axis: factor}
            return placement.replace(stretch=tuple(factors.values()))

        self._editor.edit_each(self._editor.label("Stretch"), stretched, f"stretch {axis}")

    def _choose_paint(self) -> None:
        choose_colour(self, QColor(min(filter(None, self._paints), default=_UNPAINTED_COLOUR)), self._paint)

    def _paint(self, colour: str | None) -> None:
        self._editor.edit(self._editor.label("Paint"), paint=colour)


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
