"""What every brush does, and the brushes for material, flammability and wind."""

from __future__ import annotations

from abc import abstractmethod
from functools import partial
from typing import ClassVar

from pyrelago.editor.session.scene import Overlay, Ring
from pyrelago.editor.tools.stroke_drag import StrokeDrag
from pyrelago.editor.tools.tool import Pointer, Tool
from pyrelago.world.brushes import paints
from pyrelago.world.brushes.stroke import Brush, Paint, Stroke
from pyrelago.world.limits import MAX_WIND_M_S
from pyrelago.world.record import quantity


class BrushTool(Tool):
    limited = True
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

    def ring(self, pointer: Pointer) -> Ring | None:
        if pointer.point is None:
            return None
        return Ring(pointer.point[0], pointer.point[2], *self.options.radii_m(pointer.ground.grid.spacing_m))


class LayerBrush(BrushTool):
    layer: ClassVar[str]

    @abstractmethod
    def paint(self, pointer: Pointer) -> Paint: ...

    def step_label(self, pointer: Pointer) -> str:
        return f"Paint {self.layer}"

    def begin(self, pointer: Pointer) -> StrokeDrag:
        world, island = self.session.world, self.session.island
        stroke = Stroke(
            island.layers[self.layer], self.options, self.paint(pointer), self.settings.allowance(world, island)
        )
        return StrokeDrag(self.session, self.step_label(pointer), stroke, self.settings)


class MaterialBrush(LayerBrush):
    label, icon, key, layer = "Material", "mdi6.brush", "M", "material"
    hint = "Drag to paint the chosen material. Ctrl swaps fuel for a firebreak, and back. Shift smooths."
    panel = "Palette"
    options = Brush()

    def paint(self, pointer: Pointer) -> Paint:
        if pointer.shift:
            return paints.smooth_material
        palette, index = self.session.world.palette, self.session.selection.material_index
        if pointer.ctrl:
            burns = palette[index].spread_m_s > 0
            index = next((i for i, other in enumerate(palette) if (other.spread_m_s > 0) != burns), index)
        return partial(paints.lay_material, index)


class FlammabilityOptions(Brush):
    value: float = quantity(0.0, "Value", 0, 1, "×", help="Scales the material's spread rate; 0 never burns")


class FlammabilityBrush(LayerBrush):
    label, icon, key, layer = "Flammability", "mdi6.water-percent", "L", "flammability"
    hint = "Drag to paint the value: 1 burns fully, 0 never. Ctrl paints its opposite. Shift smooths."
    overlay = Overlay.FLAMMABILITY
    options: FlammabilityOptions = FlammabilityOptions(falloff=50)

    def paint(self, pointer: Pointer) -> Paint:
        if pointer.shift:
            return paints.smooth_flammability
        return partial(paints.lay_flammability, 1 - self.options.value if pointer.ctrl else self.options.value)


class WindOptions(Brush):
    speed_m_s: float = quantity(10.0, "Speed", 0, MAX_WIND_M_S, "m/s", help="Speed of the painted wind", decimals=1)


class WindBrush(LayerBrush):
    label, icon, key, layer = "Wind", "mdi6.weather-windy", "C", "wind"
    hint = "Drag to comb the wind along the stroke. Ctrl erases back to the scenario's wind. Shift smooths."
    overlay = Overlay.WIND
    options: WindOptions = WindOptions(size_m=200, falloff=60)

    def paint(self, pointer: Pointer) -> Paint:
        if pointer.shift:
            return paints.smooth_wind
        return paints.erase_wind if pointer.ctrl else partial(paints.comb_wind, self.options.speed_m_s)
