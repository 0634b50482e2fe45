"""The base classes of tools that paint by dragging."""

from __future__ import annotations

from abc import abstractmethod
from typing import ClassVar

from pyrelago.editor.app.tools.stroke_drag import StrokeDrag
from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.scene.drawables import BrushRing
from pyrelago.world.edits.brushes.stroke import Brush, LayerStroke, PaintFunction


class BrushTool(Tool):
    uses_mask = True
    options: Brush = Brush()

    @abstractmethod
    def begin(self, pointer: Pointer) -> StrokeDrag: ...

    def press(self, pointer: Pointer) -> StrokeDrag:
        drag = self.begin(pointer)
        try:
            drag.update(pointer)
        except BaseException:
            drag.cancel()
            raise
        return drag

    def next_seed(self) -> int:
        """Each stroke gets its own."""
        return len(self.session.document.history.done)

    def ring(self, pointer: Pointer) -> BrushRing | None:
        if pointer.point is None:
            return None
        return BrushRing(pointer.point[0], pointer.point[2], *self.options.radii_m(pointer.ground.grid.spacing_m))


class LayerBrush(BrushTool):
    layer: ClassVar[str]

    @abstractmethod
    def paint(self, pointer: Pointer) -> PaintFunction: ...

    def step_label(self, pointer: Pointer) -> str:
        return f"Paint {self.layer}"

    def begin(self, pointer: Pointer) -> StrokeDrag:
        world = self.session.world
        island = self.session.island
        stroke = LayerStroke(
            island.layers[self.layer], self.options, self.paint(pointer), self.settings.mask_on(world, island)
        )
        return StrokeDrag(self.session, self.step_label(pointer), stroke, self.settings)
