"""Named layers: modifiers whose content is painted with brushes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from typing_extensions import override

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.layer import HEIGHT, Layer, LayerKind
from pyrelago.world.core.limits import MAX_HEIGHT_M
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import quantity
from pyrelago.world.core.region import Region
from pyrelago.world.modifiers.core.effects import NO_EFFECTS, Effects, LayerEffect
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.core.operator import GroundBelow, OperatorInputs, TerrainOperator
from pyrelago.world.modifiers.core.recent import read_and_hold
from pyrelago.world.modifiers.core.tiles import Tiling

SCULPTED = LayerKind("sculpted", np.dtype("<f8"), default=0.0)
"""How far a sculpt layer moves the ground. In double precision, it can take any height exactly to any other."""


class SculptLayer(Modifier):
    """Sculpting that is kept apart from the base, as how far it moves the ground."""

    noun = "sculpt layer"
    raster_kinds = (SCULPTED,)

    kind: Literal["sculpt"] = "sculpt"
    strength: float = quantity(100.0, "Strength", -200, 200, "%", help="How much of it is applied", decimals=0)

    @override
    def operator(self, inputs: OperatorInputs) -> TerrainOperator | None:
        raster = inputs.rasters.get(self.id, {}).get(SCULPTED.name)
        return _SculptOperator(raster, self.strength / 100, inputs.tiling) if raster else None


@dataclass(frozen=True, eq=False)
class _SculptOperator(TerrainOperator):
    raster: Layer
    share: float
    tiling: Tiling

    @override
    def effects(self, below: GroundBelow, progress: Progress) -> Effects:
        return self._patched(NO_EFFECTS.layers, set(self.raster.regions))

    @override
    def revised_effects(self, below: GroundBelow, old: Self, old_effects: Effects, progress: Progress) -> Effects:
        if old.share != self.share:
            return self.effects(below, progress)
        return self._patched(old_effects.layers, self.raster.changed_since(old.raster))

    def _patched(self, old: Mapping[LayerKind, Mapping[TileKey, LayerEffect]], changed: set[TileKey]) -> Effects:
        effects = dict(old.get(HEIGHT, {}))
        for key in changed:
            tiles = self.tiling.keys_of_region(key)
            if region := self.raster.regions.get(key):
                effects |= dict.fromkeys(tiles, _Raise(region, self.tiling.grid.region_rect(key), self.share))
            else:
                for tile in tiles:
                    del effects[tile]
        return Effects({HEIGHT: effects}, {})


@dataclass(frozen=True, eq=False)
class _Raise(LayerEffect):
    region: Region
    region_rect: Rect
    share: float

    @override
    def apply(self, values: Array, rect: Rect) -> None:
        moved = values + self.share * read_and_hold(self.region)[rect.slices_in(self.region_rect)]
        values[...] = moved.clip(-MAX_HEIGHT_M, MAX_HEIGHT_M)
