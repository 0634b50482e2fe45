"""The Fill tool, which flood-fills a patch of a painted layer."""

from typing_extensions import override

from pyrelago.editor.app.session.paint_targets import PaintTargets
from pyrelago.editor.app.tools.tool import Pointer, Tool, ToolMode
from pyrelago.world.core.layer import LAYER_KINDS, LayerKind
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.edits.brushes.bucket import fill_patch, find_patch
from pyrelago.world.edits.brushes.hidden_paint import hiding_modifier
from pyrelago.world.edits.brushes.named_layers import brush_target, erase_layer
from pyrelago.world.edits.brushes.paints import SolidPaint
from pyrelago.world.edits.brushes.stroke import PaintFunction
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.modifier import Modifier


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

    @property
    @override
    def painted_kind(self) -> LayerKind:
        return LAYER_KINDS[self.mode]

    @override
    def press(self, pointer: Pointer) -> None:
        if not (cell := pointer.cell):
            return
        island_id = self.session.island.id
        kind = self.painted_kind
        targets = self.session.extension(PaintTargets)
        layer = targets.layer_for(kind)
        value = self.session.selection.material_index if self.mode == "material" else self.options.value
        paint: PaintFunction = erase_layer if targets.is_erasing(kind) else SolidPaint(value)
        hidden_by: Modifier | None = None

        def fill(world: World, progress: Progress) -> World:
            nonlocal hidden_by
            island = world.island_with_id(island_id)
            patch = find_patch(cell, self.settings.mask_on(world, island), progress)
            world = world.with_island(fill_patch(island, brush_target(island, kind, layer), paint, patch, progress))
            filled = world.island_with_id(island_id)
            filled.result.ground(progress)
            hidden_by = None if layer else hiding_modifier(island, filled, kind, patch)
            return world

        label = f"{'Erase' if paint is erase_layer else 'Fill'} {kind.name}"
        self.session.slow_edits.run(label, fill, then=lambda: targets.note_hidden(hidden_by))
