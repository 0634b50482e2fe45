"""`Pad`: level ground under an object, which goes wherever the object does."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field
from typing_extensions import override

from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.core.arrays import Array, sample_bilinear, smoothstep
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.layer import HEIGHT, LayerKind
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import ID_PATTERN, quantity
from pyrelago.world.modifiers.core.effects import Effects, blend, put, raster_effects
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.core.operator import GroundBelow, OperatorInputs, TerrainOperator
from pyrelago.world.modifiers.core.tiles import Tiling
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.parts import build_part_table, outline_distances_m, outline_radii_m
from pyrelago.world.objects.placements import Placement
from pyrelago.world.terrain.surface import SEA_LEVEL_M

_FLAT_SAMPLES = 1.5
"""How far past the object's outline the ground is level."""
_CLAIM = LayerKind("pad claim", np.dtype("<f4"), default=0.0)
"""How strongly the pads below hold each sample: from 0 to 1 up a bank, and on to 2 at an object's outline."""
_LEVELLED = LayerKind("levelled", np.dtype("<f4"), default=0.0, channels=(2,))
"""Each sample's height before the pads below, and after them. So a pad's height does not depend on its neighbours."""


class Pad(Modifier):
    """Level ground under an object, at the height of the ground under its origin, with a bank round it."""

    noun = "pad"

    kind: Literal["pad"] = "pad"
    object_id: str = Field(pattern=ID_PATTERN, description="The id of the object that it lies under")
    raise_m: float = quantity(0.0, "Raise", -50, 50, "m", help="Above the ground at its object's origin", decimals=1)
    bank_m: float = quantity(6.0, "Banks", 0, 50, "m", help="Over which it meets the ground beside it", decimals=1)

    def placement(self, objects: IslandObjects) -> Placement | None:
        """Return the object that it lies under, or None if that is gone."""
        index = objects.indices_by_id.get(self.object_id)
        return None if index is None else objects.at(index)

    @override
    def operator(self, inputs: OperatorInputs) -> TerrainOperator | None:
        placement = self.placement(inputs.objects)
        if placement is None:
            return None
        library = inputs.assets.prefabs
        prefab = library.by_id.get(placement.prefab)
        return _PadOperator(placement, prefab, self.raise_m, self.bank_m, inputs.tiling, prefabs=library)


@dataclass(frozen=True, eq=False)
class _PadOperator(TerrainOperator):
    is_natural = False

    placement: Placement
    prefab: Prefab | None
    raise_m: float
    bank_m: float
    tiling: Tiling
    prefabs: PrefabLibrary = field(kw_only=True)
    """`prefab` is compared in its place, so that a change to another prefab costs nothing."""

    @override
    def effects(self, below: GroundBelow, progress: Progress) -> Effects:
        rect, claim = self._claim
        old = below.height.read(rect)
        was_m, left_m = np.moveaxis(below.layer(_LEVELLED).read(rect), 2, 0)
        unlevelled = np.where(old == left_m, was_m, old)
        origin = np.array([self.placement.south_m, self.placement.east_m]) / self.tiling.grid.spacing_m - rect[:2]
        floor_m = max(sample_bilinear(unlevelled, *origin[:, None])[0], SEA_LEVEL_M) + np.float32(self.raise_m)
        new = blend(old, _yielding(claim, below.layer(_CLAIM).read(rect)), floor_m)
        is_claimed = claim > 0
        layers = {
            HEIGHT: raster_effects(self.tiling, rect, put, is_claimed, new),
            _CLAIM: raster_effects(self.tiling, rect, np.maximum, claim),
            _LEVELLED: raster_effects(self.tiling, rect, put, is_claimed[..., None], np.dstack([unlevelled, new])),
        }
        return Effects(layers, {})

    @cached_property
    def _claim(self) -> tuple[Rect, Array]:
        spacing_m = self.tiling.grid.spacing_m
        flat_m = _FLAT_SAMPLES * spacing_m
        shapes = build_part_table(IslandObjects((self.placement,)), self.prefabs).objects["shape"]
        centres = np.vstack(
            [np.column_stack([shapes["x"], shapes["z"]]), (self.placement.east_m, self.placement.south_m)]
        )
        reach_m = float(outline_radii_m(shapes).max()) + flat_m + self.bank_m
        rect = self.tiling.rect_around(*centres.min(0) - reach_m, *centres.max(0) + reach_m)
        rows, columns = np.ogrid[rect.slices]
        distances_m = np.full(rect.shape, np.inf)
        for shape in shapes:
            np.minimum(distances_m, outline_distances_m(shape, columns * spacing_m, rows * spacing_m), out=distances_m)
        claim = smoothstep(flat_m + self.bank_m + 1e-6, flat_m, distances_m) + (1 - distances_m / flat_m).clip(0, 1)
        return rect, claim.astype(np.float32)


def _yielding(own: Array, others: Array) -> Array:
    """Return a pad's weights. Its bank gives way to others' level ground, and where both are level the nearer wins."""
    own_weights = np.minimum(own, 1)
    other_weights = np.minimum(others, 1)
    room = 1 - own_weights * other_weights
    return np.asarray(
        np.divide(own_weights * (1 - other_weights), room, out=(own > others).astype(np.float32), where=room > 0)
    )
