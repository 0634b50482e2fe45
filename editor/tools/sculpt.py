"""The brush that shapes the ground."""

from pyrelago.editor.tools.brushes import LayerBrush
from pyrelago.editor.tools.tool import Choice, Pointer
from pyrelago.world.brushes.sculpting import ways
from pyrelago.world.brushes.stroke import Brush, Paint
from pyrelago.world.record import quantity

_CHOICES = (
    Choice("raise", "Raise", "mdi6.arrow-up-bold", "Lifts the ground by the amount"),
    Choice("lower", "Lower", "mdi6.arrow-down-bold", "Sinks the ground by the amount. Below 0 m is sea"),
    Choice("smooth", "Smooth", "mdi6.blur", "Evens out bumps that are smaller than the brush"),
    Choice("flatten", "Flatten", "mdi6.format-vertical-align-center", "Levels to the height where the stroke begins"),
    Choice(
        "set", "To height", "mdi6.arrow-collapse-up", "Levels to a height that is typed, or taken with the eyedropper"
    ),
    Choice("noise", "Noise", "mdi6.sine-wave", "Adds bumps and hollows of up to the amount"),
)


class SculptOptions(Brush):
    amount_m: float = quantity(5.0, "Amount", 0.1, 200, "m", help="How far one stroke moves the ground", decimals=1)
    height_m: float = quantity(10.0, "Height", -100, 3000, "m", help="Above the sea", decimals=1)


class SculptBrush(LayerBrush):
    label, icon, key, layer = "Sculpt", "mdi6.terrain", "Z", "height"
    hint = "Drag to shape the ground. Ctrl swaps raise and lower. Shift smooths."
    panel, choice = "Inspect", "raise"
    options: SculptOptions = SculptOptions(size_m=120, falloff=100)

    @property
    def choices(self) -> tuple[Choice, ...]:
        return _CHOICES

    @property
    def idle_options(self) -> set[str]:
        return {"amount_m", "height_m"} - {
            {"set": "height_m", "smooth": "", "flatten": ""}.get(self.choice, "amount_m")
        }

    def step_label(self, pointer: Pointer) -> str:
        return f"Sculpt: {self._how(pointer)}"

    def paint(self, pointer: Pointer) -> Paint:
        how, metres = self._how(pointer), self.options.amount_m
        if how == "flatten":
            metres = self.options.height_m if self.choice == "set" else _ground_m(pointer)
        return ways(metres, self.next_seed())[how]

    def _how(self, pointer: Pointer) -> str:
        swaps = {"set": "flatten"} | ({"raise": "lower", "lower": "raise"} if pointer.ctrl else {})
        return "smooth" if pointer.shift else swaps.get(self.choice, self.choice)


def _ground_m(pointer: Pointer) -> float:
    """Under the sea, its floor."""
    return float(pointer.ground.height.value(*pointer.cell)) if pointer.cell else 0.0
