"""The brush that scatters and erases plants."""

import numpy as np
from typing_extensions import override

from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.tools.brush import BrushTool
from pyrelago.editor.app.tools.stroke_drag import StrokeDrag
from pyrelago.editor.app.tools.tool import Pointer, ToolMode
from pyrelago.editor.scene.drawables import BrushRing
from pyrelago.world.edits.brushes.plant_sites import PlantMix
from pyrelago.world.edits.brushes.plant_strokes import ErasePlantsStroke, PlantBrush, ScatterStroke

_MODES = (
    ToolMode("scatter", "Scatter", "mdi6.sprout", "Fills the gaps with the mix, up to the density"),
    ToolMode("erase", "Erase mix", "mdi6.eraser", "Removes the plants that are in the mix"),
    ToolMode("clear", "Erase all", "mdi6.axe", "Removes every plant and rock"),
)


class PlantTool(BrushTool):
    """The brush that scatters, thins and erases the plants that are chosen in Assets."""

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
    @override
    def modes(self) -> tuple[ToolMode, ...]:
        return _MODES

    @override
    def begin(self, pointer: Pointer) -> StrokeDrag:
        session = self.session
        assets = session.extension(AssetChoice)
        mix = assets.mix
        mask = self.settings.mask_on(session.world, session.island)
        seed = self.next_seed()
        erases_mix = pointer.ctrl != (self.mode == "erase")
        if pointer.shift or self.mode == "clear" or erases_mix:
            indices = np.array([index for id in mix for index in assets.species[id].prototype_indices])
            prototypes = None if self.mode == "clear" else indices
            erase = ErasePlantsStroke(mask, self.seeded(self.options), seed, prototypes, thinning=pointer.shift)
            return StrokeDrag(session, "Thin plants" if pointer.shift else "Erase plants", erase)
        world, plant_mix = PlantMix.from_weights(session.world, mix)
        scatter = ScatterStroke(mask, self.seeded(self.options), seed, plant_mix, world.prefabs)
        return StrokeDrag(session, "Scatter plants", scatter, world)

    @override
    def ring(self, pointer: Pointer) -> BrushRing | None:
        ring = super().ring(pointer)
        return ring and ring._replace(shrinks_plants=False)
