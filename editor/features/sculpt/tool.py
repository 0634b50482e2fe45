"""The brush that shapes the ground."""

from pyrelago.editor.app.tools.brush import LayerBrush
from pyrelago.editor.app.tools.tool import Pointer, ToolMode
from pyrelago.world.core.record import quantity
from pyrelago.world.edits.brushes.height_paints import sculpt_modes
from pyrelago.world.edits.brushes.stroke import Brush, PaintFunction

_CHOICES = (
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
    amount_m: float = quantity(5.0, "Amount", 0.1, 200, "m", help="How far one stroke moves the ground", decimals=1)
    height_m: float = quantity(10.0, "Height", -100, 3000, "m", help="Above the sea", decimals=1)


class SculptBrush(LayerBrush):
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
    def modes(self) -> tuple[ToolMode, ...]:
        return _CHOICES

    @property
    def unused_options(self) -> set[str]:
        return {"amount_m", "height_m"} - {{"set": "height_m", "smooth": "", "flatten": ""}.get(self.mode, "amount_m")}

    def step_label(self, pointer: Pointer) -> str:
        return f"Sculpt: {self._how(pointer)}"

    def paint(self, pointer: Pointer) -> PaintFunction:
        how = self._how(pointer)
        metres = self.options.amount_m
        if how == "flatten":
            metres = self.options.height_m if self.mode == "set" else _ground_m(pointer)
        return sculpt_modes(metres, self.next_seed())[how]

    def _how(self, pointer: Pointer) -> str:
        swaps = {"set": "flatten"} | ({"raise": "lower", "lower": "raise"} if pointer.ctrl else {})
        return "smooth" if pointer.shift else swaps.get(self.mode, self.mode)


def _ground_m(pointer: Pointer) -> float:
    """Under the sea, its floor."""
    return float(pointer.ground.height.value(*pointer.cell)) if pointer.cell else 0.0
