"""`BrushTip`: the shape that a brush leaves, and how that is repeated along a stroke."""

from pathlib import Path

from pydantic import Field, InstanceOf
from pydantic.json_schema import SkipJsonSchema

from pyrelago.world.core.record import Record, quantity
from pyrelago.world.edits.brushes.tip_images import ROUND, TipImage

_UNBROKEN_SPACING = 25.0
_LIGHTEST_SIZE = 0.15


class BrushTip(Record):
    """A brush's shape, the spacing, turn and jitter of its imprints, and what a pen's pressure does to them."""

    image: SkipJsonSchema[str | Path | InstanceOf[TipImage]] = ROUND
    """The name of a built-in tip, or a grey image's file. Its longer side is the brush's size."""
    spacing: float = quantity(
        _UNBROKEN_SPACING, "Spacing", 2, 500, "%", help="From one imprint to the next, of the size", decimals=0
    )
    turn_deg: float = quantity(0.0, "Turn", 0, 360, "°", help="Clockwise, from north or the stroke", decimals=0)
    edge_fade: float = quantity(
        10.0, "Edge fade", 0, 100, "%", help="The outer share of the image that fades to nothing", decimals=0
    )
    place_jitter: float = quantity(
        0.0, "Place jitter", 0, 200, "%", help="How far an imprint may stray from the line, of the size", decimals=0
    )
    turn_jitter_deg: float = quantity(
        0.0, "Turn jitter", 0, 180, "°", help="How far an imprint may turn either way", decimals=0
    )
    size_jitter: float = quantity(0.0, "Size jitter", 0, 90, "%", help="How much smaller an imprint may be", decimals=0)
    follows_stroke: bool = Field(False, description="The image's top points along the stroke, and not north")
    pressure_sizes: bool = Field(True, description="A light touch of the pen makes the brush smaller")
    pressure_strengthens: bool = Field(True, description="A light touch of the pen makes the brush weaker")
    seed: int = Field(0, description="Each gives other jitter")

    @property
    def is_round(self) -> bool:
        """Whether the tip is the disc that the brush's falloff shapes, and no image."""
        return self.image == ROUND

    @property
    def is_unbroken(self) -> bool:
        """Whether it is swept along the stroke, which round imprints in a close and even row would only approach."""
        return self.is_round and self.spacing <= _UNBROKEN_SPACING and not (self.place_jitter or self.size_jitter)

    def pressure_factors(self, pressure: float) -> tuple[float, float]:
        """Return the factors by which a pen's pressure, from 0 to 1, scales the brush's size and its strength."""
        size = _LIGHTEST_SIZE + (1 - _LIGHTEST_SIZE) * pressure
        return size if self.pressure_sizes else 1.0, pressure if self.pressure_strengthens else 1.0
