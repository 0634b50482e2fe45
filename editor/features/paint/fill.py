"""The Fill tool, which flood-fills a patch of a painted layer."""

from typing_extensions import override

from pyrelago.editor.app.tools.tool import Pointer, Tool, ToolMode
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.edits.brushes.bucket import flood_fill
from pyrelago.world.model.world import World


class FillOptions(Record):
    """The Fill tool's option: the flammability that it fills with."""

    value: float = quantity(0.0, "Value", 0, 1, "×", help="The flammability that it fills with; 0 never burns")


class FillTool(Tool):
    """Flood-fills the clicked patch of ground with a material or a flammability."""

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
    @override
    def modes(self) -> tuple[ToolMode, ...]:
        return (
            ToolMode("material", "Material", "mdi6.brush", "Fills with the material that is chosen in the palette"),
            ToolMode("flammability", "Flammability", "mdi6.water-percent", "Fills with the value. 2 shows the layer"),
        )

    @property
    @override
    def unused_options(self) -> set[str]:
        return {"value"} if self.mode == "material" else set()

    @override
    def press(self, pointer: Pointer) -> None:
        if not (cell := pointer.cell):
            return
        island_id = self.session.island.id
        layer = self.mode
        value = self.session.selection.material_index if layer == "material" else self.options.value

        def fill(world: World, progress: Progress) -> World:
            island = world.island_with_id(island_id)
            mask = self.settings.mask_on(world, island)
            filled = flood_fill(island.base.layers[layer], value, cell, mask, progress)
            return world.with_island(island.with_layer(filled))

        self.session.slow_edits.run(f"Fill {layer}", fill)
