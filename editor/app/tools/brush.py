"""The base classes of tools that paint by dragging."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import ClassVar, TypeVar

from typing_extensions import override

from pyrelago.editor.app.session.paint_targets import PaintTargets
from pyrelago.editor.app.tools.stroke_drag import StrokeDrag
from pyrelago.editor.app.tools.tool import Drag, Pointer, Tool
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.editor.scene.drawables import BrushRing
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.layer import LAYER_KINDS, Layer, LayerKind
from pyrelago.world.edits.brushes.named_layers import erase_layer
from pyrelago.world.edits.brushes.stroke import Brush, Dab, LayerStroke, PaintFunction, check_painted
from pyrelago.world.edits.brushes.tip_images import TipImage

_BrushType = TypeVar("_BrushType", bound=Brush)


class BrushTool(Tool):
    """A tool that paints a stroke with a brush while the mouse is dragged."""

    uses_mask = True
    options: Brush = Brush()

    @abstractmethod
    def begin(self, pointer: Pointer) -> Drag:
        """Start a stroke at the pointer, and return its drag."""

    @override
    def press(self, pointer: Pointer) -> Drag:
        drag = self.begin(pointer)
        try:
            drag.update(pointer)
        except BaseException:
            drag.cancel()
            raise
        return drag

    def seeded(self, brush: _BrushType) -> _BrushType:
        """Return a brush whose jitter differs from the last stroke's."""
        return brush.replace(tip=brush.tip.replace(seed=self.next_seed()))

    def next_seed(self) -> int:
        """Return a random seed for the next stroke, which differs from stroke to stroke."""
        return len(self.session.document.history.done)

    @override
    def ring(self, pointer: Pointer) -> BrushRing | None:
        if pointer.point is None:
            return None
        ring = BrushRing(pointer.point[0], pointer.point[2], *self.options.radii_m(pointer.ground.grid.spacing_m))
        tip = self.options.tip
        return ring._replace(tip=tip.image, tip_turn_deg=tip.turn_deg) if isinstance(tip.image, TipImage) else ring


class LayerBrush(BrushTool):
    """A brush that paints one of the island's layers, which `layer` names, on the base or on a named layer."""

    layer: ClassVar[str]

    @property
    @override
    def painted_kind(self) -> LayerKind | None:
        return LAYER_KINDS.get(self.layer)

    @property
    def is_erasing(self) -> bool:
        """Whether its strokes take paint off a named layer."""
        return self.session.extension(PaintTargets).is_erasing(LAYER_KINDS[self.layer])

    @abstractmethod
    def paint(self, pointer: Pointer) -> PaintFunction:
        """Return the function that gives the layer's new values under the brush."""

    def step_label(self, pointer: Pointer) -> str:
        """Return the name of the stroke's undo step."""
        return f"Paint {self.layer}"

    @override
    def begin(self, pointer: Pointer) -> Drag:
        if self.is_erasing:
            return StrokeDrag(self.session, f"Erase {self.layer}", self.stroke_maker()(erase_layer))
        paint = self.paint(pointer)
        if plugin_registry().owner_of(self):
            paint = self._checked(paint)
        return StrokeDrag(self.session, self.step_label(pointer), self.stroke_maker()(paint))

    def stroke_maker(self) -> Callable[[PaintFunction], LayerStroke]:
        """Return a function that starts a stroke on the island as it is now, with a paint function."""
        session = self.session
        target = session.extension(PaintTargets).target_for(LAYER_KINDS[self.layer])
        mask = self.settings.mask_on(session.world, session.island)
        return partial(LayerStroke, target, self.seeded(self.options), mask=mask)

    def _checked(self, paint: PaintFunction) -> PaintFunction:
        """Blame a plug-in for a bad dab here, since one that has waited for a region is painted outside any drag."""

        def checked(before: Layer, dab: Dab) -> Array | None:
            with plugin_registry().blaming_owner(self):
                painted = paint(before, dab)
                if painted is not None:
                    check_painted(painted, before, dab, len(self.session.world.palette))
                return painted
            self.session.document.cancel_draft()
            return None

        return checked
