"""The base classes of tools that paint by dragging."""

from __future__ import annotations

from abc import abstractmethod
from typing import ClassVar

from typing_extensions import override

from pyrelago.editor.app.tools.stroke_drag import StrokeDrag
from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.scene.drawables import BrushRing
from pyrelago.world.edits.brushes.stroke import Brush, LayerStroke, PaintFunction


class BrushTool(Tool):
    """A tool that paints a stroke with a round brush while the mouse is dragged."""

    uses_mask = True
    options: Brush = Brush()

    @abstractmethod
    def begin(self, pointer: Pointer) -> StrokeDrag:
        """Start a stroke at the pointer, and return its drag."""

    @override
    def press(self, pointer: Pointer) -> StrokeDrag:
        drag = self.begin(pointer)
        try:
            drag.update(pointer)
        except BaseException:
            drag.cancel()
            raise
        return drag

    def next_seed(self) -> int:
        """Return a random seed for the next stroke, which differs from stroke to stroke."""
        return len(self.session.document.history.done)

    @override
    def ring(self, pointer: Pointer) -> BrushRing | None:
        if pointer.point is None:
            return None
        return BrushRing(pointer.point[0], pointer.point[2], *self.options.radii_m(pointer.ground.grid.spacing_m))


class LayerBrush(BrushTool):
    """A brush that paints one of the island's layers, which `layer` names."""

    layer: ClassVar[str]

    @abstractmethod
    def paint(self, pointer: Pointer) -> PaintFunction:
        """Return the function that gives the layer's new values under the brush."""

    def step_label(self, pointer: Pointer) -> str:
        """Return the name of the stroke's undo step."""
        return f"Paint {self.layer}"

    @override
    def begin(self, pointer: Pointer) -> StrokeDrag:
        world = self.session.world
        island = self.session.island
        stroke = LayerStroke(
            island.layers[self.layer], self.options, self.paint(pointer), self.settings.mask_on(world, island)
        )
        return StrokeDrag(self.session, self.step_label(pointer), stroke, self.settings)
