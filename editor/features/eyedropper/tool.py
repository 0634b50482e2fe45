"""The tool that samples what is under the mouse, for the other tools to paint or place."""

import math
from typing import NamedTuple

from psygnal import Signal
from typing_extensions import override

from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.scene.selected import SelectedAsset
from pyrelago.world.objects.placements import Placement


class EyedropperSample(NamedTuple):
    """Values for the tools' options, by the options' names."""

    options: dict[str, float]
    description: str


class Eyedropper(Tool):
    """Samples an object's prefab and turn, or the ground's material, flammability, height and wind."""

    label = "Eyedropper"
    icon = "mdi6.eyedropper"
    key = "Shift+I"
    hint = "Click the ground to take its material, flammability, height and wind; or an object, to build more."
    order = 31
    sampled = Signal(EyedropperSample)

    @override
    def press(self, pointer: Pointer) -> None:
        scene = self.session.scene()
        if scene and (hit := self.object_under(pointer)):
            self._sample_object(scene.parts.placement(hit.object))
        elif cell := pointer.cell:
            self._sample_ground(pointer, cell)

    def _sample_object(self, placement: Placement) -> None:
        assets = self.session.extension(AssetChoice)
        assets.choose(SelectedAsset(placement.prefab, plant=False))
        self.sampled.emit(EyedropperSample({"turn_deg": placement.turn_deg}, assets.prefab.name))

    def _sample_ground(self, pointer: Pointer, cell: tuple[int, int]) -> None:
        session = self.session
        ground = pointer.ground
        session.selection.choose_material(int(ground.material.value(*cell)))
        east, south, weight = ground.wind.value(*cell).tolist()
        flammability = float(ground.flammability.value(*cell))
        height_m = float(ground.height.value(*cell))
        options = {"value": flammability, "height_m": height_m}
        if weight:
            options["speed_m_s"] = math.hypot(east, south)
        material = session.world.palette[session.selection.material_index].name
        description = f"{material}, flammability {flammability:.2f} and a height of {height_m:,.1f} m"
        self.sampled.emit(EyedropperSample(options, description))
