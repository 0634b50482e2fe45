"""The part of the palette that chooses a material's standard fuel model and moisture, and the dialog that adds one."""

from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.session.selection import Selection
from pyrelago.editor.app.widgets.factories import column, label, mouse_only, row
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.editor.app.widgets.theme import swatch
from pyrelago.editor.scene.formatting import spread_text
from pyrelago.world.model.fuel_materials import new_fuel_material, palette_moisture
from pyrelago.world.terrain.fuels.models import fuel_models
from pyrelago.world.terrain.fuels.rothermel import FLAME_WIND_M_S
from pyrelago.world.terrain.fuels.standard_fuel import FuelMoisture, StandardFuel
from pyrelago.world.terrain.palette import Material, standard_material

_VISIBLE_MODELS = 20
_DERIVED_TIP = (
    "These follow from the model and its moisture. The spread is on level ground in calm air,\n"
    f"and the flames are those of the head in a midflame wind of {FLAME_WIND_M_S:.1f} m/s"
)


class FuelForm(QWidget):
    """The chosen material's standard model, if it has one, with its moisture and the values that follow from them."""

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self.model = mouse_only(_model_chooser(), "The standard fuel model that it burns as")
        self.model.insertItem(0, "None: a simple material", None)
        self.model.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.model.activated.connect(lambda _: self._choose_model(self.model.currentData()))
        self.moisture = RecordForm(FuelMoisture, across=2)
        self.moisture.edited.connect(self._edit_moisture)
        self.moisture.finished.connect(selection.finish_edit)
        self.derived = label(wrap=True)
        self.derived.setToolTip(_DERIVED_TIP)
        self._moisture_title = label("Moisture", "heading")
        model_row = row(label("Fuel model", "muted"), self.model)
        model_row.setStretchFactor(self.model, 1)
        self.setLayout(column(model_row, self.derived, self._moisture_title, self.moisture))

    def show_material(self, material: Material) -> None:
        """Show a material's model, and its moisture if it has any fuel. For a simple material the form is hidden."""
        fuel = material.standard_fuel
        self.model.setCurrentIndex(self.model.findData(fuel.code) if fuel else 0)
        for widget in (self._moisture_title, self.moisture):
            widget.setVisible(fuel is not None and fuel.model.is_burnable)
        self.setVisible(fuel is not None)
        if fuel:
            self.moisture.show_record(fuel.moisture)
            self.derived.setText(_describe_burning(material))

    @property
    def _material(self) -> Material:
        return self._selection.world.palette[self._selection.material_index]

    def _choose_model(self, code: int | None) -> None:
        """Give the material another model or none. A name and a colour that were its old model's follow."""
        material = self._material
        old = material.standard_fuel
        if old is None or code == old.code:
            return
        if code is None:
            response = Material.model_fields["wind_response"].default
            self._selection.edit_material("Drop the fuel model", standard_fuel=None, wind_response=response)
            return
        palette = self._selection.world.palette
        new = new_fuel_material(palette, code, old.moisture)
        untouched = standard_material(old.code)
        fields = ("name", "colour", "smoke_yield", "ember_yield")
        changes = {name: getattr(new, name) for name in fields if getattr(material, name) == getattr(untouched, name)}
        self._selection.edit_material("Choose a fuel model", standard_fuel=new.standard_fuel, **changes)

    def _edit_moisture(self, field: str, percent: float) -> None:
        if old := self._material.standard_fuel:
            fuel = StandardFuel(code=old.code, moisture=old.moisture.replace(**{field: percent}))
            self._selection.edit_material(
                "Change the moisture", (self._selection.material_index, field), standard_fuel=fuel
            )


def ask_for_standard_fuel(editor: Editor) -> None:
    """Open the dialog that adds a standard model to the palette, at the moisture of those that it has."""

    def chosen() -> Material:
        palette = editor.world.palette
        return new_fuel_material(palette, models.currentData(), palette_moisture(palette))

    dialog = FormDialog(editor.window, "Add a standard fuel", "Add")
    models = _model_chooser()
    models.currentIndexChanged.connect(lambda _: dialog.set_description(_describe_burning(chosen())))
    dialog.set_description(_describe_burning(chosen()))
    dialog.fields.addRow("Model", models)
    dialog.ask(lambda: editor.session.selection.put_material(chosen()))


def _model_chooser() -> QComboBox:
    box = QComboBox(maxVisibleItems=_VISIBLE_MODELS)
    for code, model in fuel_models().items():
        box.addItem(swatch(model.colour), f"{model.name} ({code})", code)
    box.view().setMinimumWidth(box.sizeHint().width())
    return box


def _describe_burning(material: Material) -> str:
    if material.spread_m_s:
        return (
            f"Spreads at {spread_text(material.spread_m_s)} in calm air. "
            f"Flames of {material.flame_height_m:.1f} m, for {material.burn_s:.0f} s."
        )
    has_fuel = material.standard_fuel and material.standard_fuel.model.is_burnable
    return "Too damp to burn." if has_fuel else "Never burns."
