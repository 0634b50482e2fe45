"""The tool that takes up what is under the mouse, for the other tools to lay down."""

import math
from typing import NamedTuple

from psygnal import Signal

from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.scene.selected import SelectedAsset


class EyedropperSample(NamedTuple):
    """Values for the tools' options, by the options' names."""

    options: dict[str, float]
    description: str


class Eyedropper(Tool):
    label = "Eyedropper"
    icon = "mdi6.eyedropper"
    key = "Shift+I"
    hint = "Click the ground to take its material, flammability, height and wind; or an object, to build more."
    order = 31
    sampled = Signal(EyedropperSample)

    def press(self, pointer: Pointer) -> None:
        session = self.session
        scene = self.session.scene()
        ground = pointer.ground
        if scene and (hit := self.object_under(pointer)):
            placement = scene.parts.placement(hit.object)
            session.extension(AssetChoice).choose(SelectedAsset(placement.prefab, plant=False))
            self.sampled.emit(
                EyedropperSample({"turn_deg": placement.turn_deg}, session.extension(AssetChoice).prefab.name)
            )
        elif cell := pointer.cell:
            session.selection.choose_material(int(ground.material.value(*cell)))
            east, south, weight = ground.wind.value(*cell).tolist()
            value, height_m = (float(layer.value(*cell)) for layer in (ground.flammability, ground.height))
            options = {"value": value, "height_m": height_m} | (
                {"speed_m_s": math.hypot(east, south)} if weight else {}
            )
            material = session.world.palette[session.selection.material_index].name
            self.sampled.emit(
                EyedropperSample(options, f"{material}, flammability {value:.2f} and a height of {height_m:,.1f} m")
            )
