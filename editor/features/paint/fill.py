"""The bucket."""

from pyrelago.editor.app.tools.tool import Pointer, Tool, ToolMode
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.edits.brushes.bucket import flood_fill
from pyrelago.world.model.world import World


class FillOptions(Record):
    value: float = quantity(0.0, "Value", 0, 1, "×", help="The flammability that it fills with; 0 never burns")


class FillTool(Tool):
    label = "Fill"
    icon = "mdi6.format-color-fill"
    key = "Shift+M"
    order = 30
    hint = "Click to fill a patch of one material, up to its edge, the shore or the limits."
    panel = "palette"
    mode = "material"
    uses_mask = True
    options: FillOptions = FillOptions()

    @property
    def modes(self) -> tuple[ToolMode, ...]:
        return (
            ToolMode("material", "Material", "mdi6.brush", "Fills with the material that is chosen in the palette"),
            ToolMode("flammability", "Flammability", "mdi6.water-percent", "Fills with the value. 2 shows the layer"),
        )

    @property
    def unused_options(self) -> set[str]:
        return {"value"} if self.mode == "material" else set()

    def press(self, pointer: Pointer) -> None:
        def recipe(world: World, progress: Progress) -> World:
            island = world.island_with_id(id)
            filled = flood_fill(
                island.layers[layer], value, cell or (0, 0), self.settings.mask_on(world, island), progress
            )
            return world.with_island(island.with_layer(filled))

        id = self.session.island.id
        layer = self.mode
        value = self.session.selection.material_index if layer == "material" else self.options.value
        if cell := pointer.cell:
            self.session.slow_edits.run(f"Fill {layer}", recipe)
