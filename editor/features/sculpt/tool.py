"""The brush that shapes the ground."""

from typing_extensions import override

from pyrelago.editor.app.tools.brush import LayerBrush
from pyrelago.editor.app.tools.tool import Pointer, ToolMode
from pyrelago.world.core.record import quantity
from pyrelago.world.edits.brushes.height_paints import sculpt_modes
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
)


class SculptOptions(Brush):
    """The Sculpt brush's options: its shape, how far it moves the ground, and the height that it levels to."""

    amount_m: float = quantity(5.0, "Amount", 0.1, 200, "m", help="How far one stroke moves the ground", decimals=1)
    height_m: float = quantity(10.0, "Height", -100, 3000, "m", help="Above the sea", decimals=1)


class SculptBrush(LayerBrush):
    """The brush that raises, lowers, smooths, flattens and roughens the terrain."""

    label = "Sculpt"
    icon = "mdi6.terrain"
    key = "Z"
    order = 20
    layer = "height"
    hint = "Drag to shape the ground. Ctrl swaps raise and lower. Shift smooths."
    panel = "inspect"
    mode = "raise"
    options: SculptOptions = SculptOptions(size_m=120, falloff=100)

    @property
    @override
    def modes(self) -> tuple[ToolMode, ...]:
        return _MODES

    @property
    @override
    def unused_options(self) -> set[str]:
        if self.mode == "set":
            return {"amount_m"}
        if self.mode in ("smooth", "flatten"):
            return {"amount_m", "height_m"}
        return {"height_m"}

    @override
    def step_label(self, pointer: Pointer) -> str:
        return f"Sculpt: {self._operation(pointer)}"

    @override
    def paint(self, pointer: Pointer) -> PaintFunction:
        operation = self._operation(pointer)
        metres = self.options.amount_m
        if operation == "flatten":
            metres = self.options.height_m if self.mode == "set" else _ground_height_m(pointer)
        return sculpt_modes(metres, self.next_seed())[operation]

    def _operation(self, pointer: Pointer) -> str:
        """Return the name of the height operation for the mode and the modifier keys."""
        if pointer.shift:
            return "smooth"
        if self.mode == "set":
            return "flatten"
        if pointer.ctrl and self.mode in ("raise", "lower"):
            return "lower" if self.mode == "raise" else "raise"
        return self.mode


def _ground_height_m(pointer: Pointer) -> float:
    """Return the height of the ground or the sea floor under the pointer."""
    return float(pointer.ground.height.value(*pointer.cell)) if pointer.cell else 0.0
