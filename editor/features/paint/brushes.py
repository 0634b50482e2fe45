"""The brushes that paint materials, flammability and wind."""

from functools import partial

from typing_extensions import override

from pyrelago.editor.app.tools.brush import LayerBrush
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.scene.scene import ShaderOverlay
from pyrelago.world.core.limits import MAX_WIND_M_S
from pyrelago.world.core.record import quantity
from pyrelago.world.edits.brushes import paints
from pyrelago.world.edits.brushes.stroke import Brush, PaintFunction


class MaterialBrush(LayerBrush):
    """The brush that paints the palette's selected material on the ground."""

    label = "Material"
    icon = "mdi6.brush"
    key = "M"
    order = 21
    layer = "material"
    hint = "Drag to paint the chosen material. Ctrl swaps fuel for a firebreak, and back. Shift smooths."
    panel = "palette"
    options = Brush()

    @override
    def paint(self, pointer: Pointer) -> PaintFunction:
        if pointer.shift:
            return paints.smooth_material
        palette = self.session.world.palette
        index = self.session.selection.material_index
        if pointer.ctrl:
            burns = palette[index].spread_m_s > 0
            index = next((i for i, other in enumerate(palette) if (other.spread_m_s > 0) != burns), index)
        return paints.SolidPaint(index)


class FlammabilityOptions(Brush):
    """The Flammability brush's options: its shape, and the value that it paints."""

    value: float = quantity(0.0, "Value", 0, 1, "×", help="Scales the material's spread rate; 0 never burns")


class FlammabilityBrush(LayerBrush):
    """The brush that paints how readily the ground burns."""

    label = "Flammability"
    icon = "mdi6.water-percent"
    key = "L"
    order = 22
    panel = "scenario"
    layer = "flammability"
    hint = "Drag to paint the value: 1 burns fully, 0 never. Ctrl paints its opposite. Shift smooths."
    overlay = ShaderOverlay.FLAMMABILITY
    options: FlammabilityOptions = FlammabilityOptions(falloff=50)

    @override
    def paint(self, pointer: Pointer) -> PaintFunction:
        if pointer.shift:
            return paints.smooth_flammability
        return paints.SolidPaint(1 - self.options.value if pointer.ctrl else self.options.value)


class WindOptions(Brush):
    """The Wind brush's options: its shape, and the speed that it paints."""

    speed_m_s: float = quantity(10.0, "Speed", 0, MAX_WIND_M_S, "m/s", help="Speed of the painted wind", decimals=1)


class WindBrush(LayerBrush):
    """The brush that paints a local wind along the stroke."""

    label = "Wind"
    icon = "mdi6.weather-windy"
    key = "C"
    order = 23
    panel = "scenario"
    layer = "wind"
    hint = "Drag to comb the wind along the stroke. Ctrl erases back to the scenario's wind. Shift smooths."
    overlay = ShaderOverlay.WIND
    options: WindOptions = WindOptions(size_m=200, falloff=60)

    @override
    def paint(self, pointer: Pointer) -> PaintFunction:
        if pointer.shift:
            return paints.smooth_wind
        return paints.erase_wind if pointer.ctrl else partial(paints.paint_wind, self.options.speed_m_s)
