"""The brush that cuts holes in the ground."""

from typing_extensions import override

from pyrelago.editor.app.session.paint_targets import PaintTargets
from pyrelago.editor.app.tools.brush import BrushTool
from pyrelago.editor.app.tools.stroke_drag import StrokeDrag
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.world.core.ids import random_id
from pyrelago.world.core.layer import LayerKind
from pyrelago.world.edits.brushes.named_layers import hole_stroke, new_layer
from pyrelago.world.edits.brushes.stroke import Brush
from pyrelago.world.modifiers.core.ground import HOLES


class HolesBrush(BrushTool):
    """The brush that cuts holes for caves and cellars, and fills them in. Its first stroke makes a hole layer."""

    label = "Holes"
    icon = "mdi6.circle-off-outline"
    key = "Shift+O"
    order = 20
    group = "sculpting"
    hint = "Drag to cut the ground away, for a cave or a cellar. Ctrl fills holes in."
    panel = "inspect"
    options = Brush(size_m=12, falloff=0)

    @property
    @override
    def painted_kind(self) -> LayerKind:
        return HOLES

    @property
    @override
    def unused_options(self) -> set[str]:
        return {"strength", "falloff"}

    @override
    def begin(self, pointer: Pointer) -> StrokeDrag:
        session = self.session
        island = session.island
        targets = session.extension(PaintTargets)
        layer = targets.layer_for(HOLES) or new_layer(island, HOLES, random_id())
        fill_in = pointer.ctrl != targets.is_erasing(HOLES)
        mask = self.settings.mask_on(session.world, island)
        stroke = hole_stroke(island, layer, self.seeded(self.options), mask, fill_in=fill_in)
        return StrokeDrag(session, "Fill holes in" if fill_in else "Cut holes", stroke)
