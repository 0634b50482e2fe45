"""The brush that shapes the ground."""

import math
from functools import partial

from typing_extensions import override

from pyrelago.editor.app.tools.brush import LayerBrush
from pyrelago.editor.app.tools.stroke_drag import StrokeDrag
from pyrelago.editor.app.tools.tool import Drag, Pointer, ToolMode
from pyrelago.editor.features.sculpt.erosion_drag import ErosionDrag
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.record import quantity
from pyrelago.world.edits.brushes.erosion_paint import EROSION_MODES, ErosionPaint
from pyrelago.world.edits.brushes.height_paints import SculptShape, flatten_height, flatten_to_sample, sculpt_modes
from pyrelago.world.edits.brushes.ramp import RampStroke
from pyrelago.world.edits.brushes.stroke import Brush, PaintFunction

_MODES = (
    ToolMode("raise", "Raise", "mdi6.arrow-up-bold", "Lifts the ground by the amount"),
    ToolMode("lower", "Lower", "mdi6.arrow-down-bold", "Sinks the ground by the amount. Below 0 m is sea"),
    ToolMode("smooth", "Smooth", "mdi6.blur", "Evens out bumps that are smaller than the brush"),
    ToolMode("flatten", "Flatten", "mdi6.format-vertical-align-center", "Levels to the height where the stroke begins"),
    ToolMode(
        "set", "To height", "mdi6.arrow-collapse-up", "Levels to a height that is typed, or taken with the eyedropper"
    ),
    ToolMode("noise", "Noise", "mdi6.sine-wave", "Adds bumps and hollows of up to the amount"),
    ToolMode("ramp", "Ramp", "mdi6.slope-uphill", "Drag from one height to another for an even slope between them"),
    ToolMode("terrace", "Terrace", "mdi6.stairs", "Cuts slopes into level steps"),
    ToolMode("hydraulic", "Hydraulic", "mdi6.weather-pouring", "Cuts gullies into slopes, as running water does"),
    ToolMode("thermal", "Thermal", "mdi6.landslide-outline", "Crumbles steep rock into scree"),
)
_MODE_OPTIONS = {
    "raise": {"amount_m"},
    "lower": {"amount_m"},
    "set": {"height_m"},
    "noise": {"amount_m", "scale_m"},
    "terrace": {"step_m", "sharpness"},
    "hydraulic": {"scale_m"},
    "thermal": {"talus_deg"},
}
"""The options that each mode has, besides those of any brush."""


class _SculptAmounts(Brush):
    """A brush with how far it moves the ground, and the height that it levels to."""

    amount_m: float = quantity(5.0, "Amount", 0.1, 200, "m", help="How far one stroke moves the ground", decimals=1)
    height_m: float = quantity(10.0, "Height", -100, 3000, "m", help="Above the sea", decimals=1)


class SculptOptions(SculptShape, _SculptAmounts):
    """The Sculpt brush's options, for all its modes."""


class SculptBrush(LayerBrush):
    """The brush that raises, lowers, smooths, flattens, roughens and terraces the terrain, and lays ramps."""

    label = "Sculpt"
    icon = "mdi6.terrain"
    key = "Z"
    order = 20
    group = "sculpting"
    layer = "height"
    hint = "Drag to shape the ground. Ctrl swaps raise and lower. Shift smooths."
    panel = "inspect"
    mode = "raise"
    options: SculptOptions = SculptOptions(size_m=120, falloff=100)
    _ramp: RampStroke | None = None

    @property
    @override
    def modes(self) -> tuple[ToolMode, ...]:
        return _MODES

    @property
    @override
    def unused_options(self) -> set[str]:
        return {*SculptOptions.quantities()} - {*Brush.quantities()} - _MODE_OPTIONS.get(self.mode, set())

    @property
    @override
    def status_note(self) -> str:
        ramp = self._ramp if self.mode == "ramp" else None
        if not (ramp and ramp.heights_m and (length_m := math.dist(ramp.start, ramp.end))):
            return super().status_note
        start_m, end_m = ramp.heights_m
        slope_deg = math.degrees(math.atan2(abs(end_m - start_m), length_m))
        measures = f"Ramp from {start_m:,.1f} to {end_m:,.1f} m over {length_m:,.0f} m, a slope of {slope_deg:.1f}°"
        return super().status_note or measures

    @override
    def begin(self, pointer: Pointer) -> Drag:
        self._ramp = None
        if self.is_erasing:
            return super().begin(pointer)
        if self._operation(pointer) in EROSION_MODES:
            paint = partial(ErosionPaint, self.mode, self.options, self.next_seed())
            make_stroke = self.stroke_maker()
            return ErosionDrag(self.session, self.step_label(pointer), lambda progress: make_stroke(paint(progress)))
        if self._operation(pointer) != "ramp":
            return super().begin(pointer)
        if pointer.world_position is None:
            raise InputError("Start the ramp on the island.")
        self._ramp = RampStroke(pointer.world_position, self.stroke_maker())
        return StrokeDrag(self.session, self.step_label(pointer), self._ramp)

    @override
    def step_label(self, pointer: Pointer) -> str:
        return f"Sculpt: {self._operation(pointer)}"

    @override
    def paint(self, pointer: Pointer) -> PaintFunction:
        operation = self._operation(pointer)
        if operation != "flatten":
            return sculpt_modes(self.options.amount_m, self.next_seed(), self.options)[operation]
        if self.mode == "set":
            return partial(flatten_height, self.options.height_m)
        return partial(flatten_to_sample, pointer.cell) if pointer.cell else partial(flatten_height, 0.0)

    def _operation(self, pointer: Pointer) -> str:
        """Return the name of the height operation for the mode and the modifier keys."""
        if pointer.shift:
            return "smooth"
        if self.mode == "set":
            return "flatten"
        if pointer.ctrl and self.mode in ("raise", "lower"):
            return "lower" if self.mode == "raise" else "raise"
        return self.mode
