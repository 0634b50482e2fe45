"""`River`: running water along a line, which cuts its bed and stops ground fire."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from pydantic import Field
from typing_extensions import override

from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import Name, quantity
from pyrelago.world.modifiers.core.effects import Effects
from pyrelago.world.modifiers.core.operator import GroundBelow, OperatorInputs, TerrainOperator
from pyrelago.world.modifiers.core.segments import HideAlong, segments_by_chunk
from pyrelago.world.modifiers.core.spline import SplineModifier
from pyrelago.world.modifiers.core.tiles import Tiling
from pyrelago.world.modifiers.water.basin import Basin
from pyrelago.world.modifiers.water.profile import river_line

_MIN_HALF_WIDTH_SAMPLES = 1.0
"""The narrowest river has no gap at any angle, for fire or for the eye."""


class River(SplineModifier):
    """A river, which runs from the higher end of its line to the lower, and cuts through whatever is in its way."""

    noun = "river"
    material_fields = ("material",)

    kind: Literal["river"] = "river"
    material: Name | None = Field("sand", description="Of its bed; with none, the ground keeps its own")
    width_m: float = quantity(10.0, "Width", 1, 200, "m", help="Of the water; two samples at least", decimals=1)
    depth_m: float = quantity(1.5, "Depth", 0.2, 30, "m", help="Of the water, in the middle", decimals=1)
    bank_m: float = quantity(8.0, "Banks", 0, 100, "m", help="Over which it meets level ground", decimals=1)
    wet_m: float = quantity(8.0, "Wet margin", 0, 100, "m", help="Over which flammability comes back", decimals=1)

    @override
    def operator(self, inputs: OperatorInputs) -> TerrainOperator | None:
        if len(set(self.points)) == 1:
            return None
        material = inputs.assets.materials.index(self.material) if self.material else None
        return _RiverOperator(self, material, inputs.tiling)


@dataclass(frozen=True, eq=False)
class _RiverOperator(TerrainOperator):
    is_natural = False

    river: River
    material: int | None
    tiling: Tiling

    @override
    def effects(self, below: GroundBelow, progress: Progress) -> Effects:
        river = self.river
        spacing_m = self.tiling.grid.spacing_m
        half_width_m = max(river.width_m / 2, _MIN_HALF_WIDTH_SAMPLES * spacing_m)
        basin = Basin(self.tiling, half_width_m, half_width_m, river.depth_m, river.bank_m, river.wet_m, self.material)
        # Either end may have been drawn first, and the river is the same to the last bit.
        centre_line = river.replace(points=min(river.points, river.points[::-1])).centre_line
        clear_m = half_width_m + basin.clear_m
        hiding = {key: HideAlong(part, clear_m) for key, part in segments_by_chunk(centre_line, clear_m).items()}
        return Effects(basin.effects(below, river_line(below, centre_line, basin), progress), hiding)
