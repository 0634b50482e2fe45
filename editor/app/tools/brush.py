"""What every brush does, and the brushes for material, flammability and wind."""

from __future__ import annotations

from abc import abstractmethod
from functools import partial
from typing import ClassVar

from pyrelago.editor.app.tools.stroke_drag import StrokeDrag
from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.scene.scene import BrushRing, ShaderOverlay
from pyrelago.world.core.limits import MAX_WIND_M_S
from pyrelago.world.core.record import quantity
from pyrelago.world.edits.brushes import paints
from pyrelago.world.edits.brushes.stroke import Brush, LayerStroke, PaintFunction


class BrushTool(Tool):
    uses_mask = True
    options: Brush

    @abstractmethod
    def begin(self, pointer: Pointer) -> StrokeDrag: ...

    def press(self, pointer: Pointer) -> StrokeDrag:
        drag = self.begin(pointer)
        drag.update(pointer)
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


class MaterialBrush(LayerBrush):
    label = "Material"
    icon = "mdi6.brush"
    key = "M"
    layer = "material"
    hint = "Drag to paint the chosen material. Ctrl swaps fuel for a firebreak, and back. Shift smooths."
    panel = "Palette"
    options = Brush()

    def paint(self, pointer: Pointer) -> PaintFunction:
        if pointer.shift:
            return paints.smooth_material
        palette = self.session.world.palette
        index = self.session.selection.material_index
        if pointer.ctrl:
            burns = palette[index].spread_m_s > 0
            index = next((i for i, other in enumerate(palette) if (other.spread_m_s > 0) != burns), index)
        return partial(paints.paint_material, index)


class FlammabilityOptions(Brush):
    value: float = quantity(0.0, "Value", 0, 1, "×", help="Scales the material's spread rate; 0 never burns")


class FlammabilityBrush(LayerBrush):
    label = "Flammability"
    icon = "mdi6.water-percent"
    key = "L"
    layer = "flammability"
    hint = "Drag to paint the value: 1 burns fully, 0 never. Ctrl paints its opposite. Shift smooths."
    overlay = ShaderOverlay.FLAMMABILITY
    options: FlammabilityOptions = FlammabilityOptions(falloff=50)

    def paint(self, pointer: Pointer) -> PaintFunction:
        if pointer.shift:
            return paints.smooth_flammability
        return partial(paints.paint_flammability, 1 - self.options.value if pointer.ctrl else self.options.value)


class WindOptions(Brush):
    speed_m_s: float = quantity(10.0, "Speed", 0, MAX_WIND_M_S, "m/s", help="Speed of the painted wind", decimals=1)


class WindBrush(LayerBrush):
    label = "Wind"
    icon = "mdi6.weather-windy"
    key = "C"
    layer = "wind"
    hint = "Drag to comb the wind along the stroke. Ctrl erases back to the scenario's wind. Shift smooths."
    overlay = ShaderOverlay.WIND
    options: WindOptions = WindOptions(size_m=200, falloff=60)

    def paint(self, pointer: Pointer) -> PaintFunction:
        if pointer.shift:
            return paints.smooth_wind
        return paints.erase_wind if pointer.ctrl else partial(paints.paint_wind, self.options.speed_m_s)
