"""A brush that cuts slopes into level steps."""

import numpy as np

from pyrelago.editor.plugins import LayerBrush, quantity
from pyrelago.world import Brush


class TerraceOptions(Brush):
    """The brush's size, strength and falloff, and one more slider."""

    step_m: float = quantity(4.0, "Step", 0.5, 50, "m", help="The height of each terrace", decimals=1)


class TerraceBrush(LayerBrush):
    """Rounds the ground's height to whole steps. Undo, streaming, limits and pen pressure come from `LayerBrush`."""

    label = "Terrace"
    hint = "Drag over a slope to cut it into steps."
    icon = "mdi6.stairs"
    key = "Ctrl+T"
    layer = "height"
    options = TerraceOptions()

    def paint(self, pointer):
        """Return the function that paints each dab of a stroke."""
        step_m = self.options.step_m

        def terrace(before, dab):
            heights = before.read(dab.rect)
            stepped = np.round(heights / step_m) * step_m
            return heights + (stepped - heights) * dab.coverage

        return terrace
