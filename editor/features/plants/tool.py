"""The brush that scatters and erases plants."""

import numpy as np

from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.tools.brush import BrushTool
from pyrelago.editor.app.tools.stroke_drag import StrokeDrag
from pyrelago.editor.app.tools.tool import Pointer, ToolMode
from pyrelago.editor.scene.drawables import BrushRing
from pyrelago.world.edits.brushes.plant_sites import PlantMix
from pyrelago.world.edits.brushes.plant_strokes import ErasePlantsStroke, PlantBrush, ScatterStroke

_CHOICES = (
    ToolMode("scatter", "Scatter", "mdi6.sprout", "Fills the gaps with the mix, up to the density"),
    ToolMode("erase", "Erase mix", "mdi6.eraser", "Removes the plants that are in the mix"),
    ToolMode("clear", "Erase all", "mdi6.axe", "Removes every plant and rock"),
)


class PlantTool(BrushTool):
    label = "Plants"
    icon = "mdi6.forest"
    key = "Shift+P"
    order = 24
    hint = "Drag to scatter the plants chosen in Assets. Ctrl erases them, and Shift thins them to the density."
    panel = "inspect"
    mode = "scatter"
    assets = "plants"
    commands = ("plants.fill",)
    options: PlantBrush = PlantBrush(size_m=60, falloff=40)

    @property
    def modes(self) -> tuple[ToolMode, ...]:
        return _CHOICES

    def begin(self, pointer: Pointer) -> StrokeDrag:
        session = self.session
        mix = self.session.extension(AssetChoice).mix
        common = self.settings.mask_on(session.world, session.island), self.options, self.next_seed()
        if pointer.shift or self.mode == "clear" or pointer.ctrl != (self.mode == "erase"):
            numbers = np.array(
                [number for id in mix for number in session.extension(AssetChoice).species[id].prototype_indices]
            )
            felling = ErasePlantsStroke(*common, None if self.mode == "clear" else numbers, thinning=pointer.shift)
            return StrokeDrag(session, "Thin plants" if pointer.shift else "Erase plants", felling, self.settings)
        world, chosen = PlantMix.from_weights(session.world, mix)
        return StrokeDrag(
            session, "Scatter plants", ScatterStroke(*common, chosen, world.prefabs), self.settings, world
        )

    def ring(self, pointer: Pointer) -> BrushRing | None:
        ring = super().ring(pointer)
        return ring and ring._replace(shrinks_plants=False)
