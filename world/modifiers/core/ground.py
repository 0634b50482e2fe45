"""`Ground`: an island's layers and plants, either as its base or as the modifiers leave them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from pyrelago.world.core.grid import Grid, TileKey
from pyrelago.world.core.layer import LAYER_KINDS, Layer, LayerKind
from pyrelago.world.core.region import Region
from pyrelago.world.vegetation.plants import Plants

PLANTS_GROUP = "plants"
WATER = LayerKind("water", np.dtype("<f4"), default=0.0)
"""The height of a river's or a lake's surface, to a little past its shore, or 0 for none."""
HOLES = LayerKind("holes", np.dtype("?"), default=0)
FLOW = LayerKind("flow", np.dtype("<f4"), default=0.0)
SEDIMENT = LayerKind("sediment", np.dtype("<f4"), default=0.0)
EROSION_MASKS = FLOW, SEDIMENT
RESULT_KINDS = {kind.name: kind for kind in (*LAYER_KINDS.values(), WATER, HOLES, *EROSION_MASKS)}
"""The layers of a result. A base has only those of `LAYER_KINDS`."""


@lru_cache(maxsize=2048)
def blank_layer(kind: LayerKind, grid: Grid) -> Layer:
    """Return an empty layer. It is the same object each time, which is how others tell that it has not changed."""
    return Layer(kind, grid)


@dataclass(frozen=True)
class Ground:
    """Some layers by name, and plants, over one grid."""

    grid: Grid
    layers: Mapping[str, Layer]
    plants: Plants = field(default_factory=Plants)

    @classmethod
    def blank(cls, grid: Grid) -> Ground:
        """Create a base whose layers all have their default values."""
        return cls(grid, {kind.name: Layer(kind, grid) for kind in LAYER_KINDS.values()})

    @property
    def height(self) -> Layer:
        """The layer of the ground's height, in metres."""
        return self.layers["height"]

    @property
    def material(self) -> Layer:
        """The layer of indices into the world's palette."""
        return self.layers["material"]

    @property
    def region_groups(self) -> dict[str, Mapping[TileKey, Region]]:
        """Each layer's regions under its name, and the plants' chunks."""
        return {name: layer.regions for name, layer in self.layers.items()} | {PLANTS_GROUP: self.plants.chunks}

    def layer(self, kind: LayerKind) -> Layer:
        """Return the layer of a kind, or an empty one if there is none."""
        return self.layers.get(kind.name) or blank_layer(kind, self.grid)

    def with_layer(self, layer: Layer) -> Ground:
        """Return the ground with the layer of the same kind replaced."""
        return replace(self, layers={**self.layers, layer.kind.name: layer})

    def with_region_groups(self, groups: Mapping[str, Mapping[TileKey, Region]]) -> Ground:
        """Return the ground with all its regions replaced, given in the form of `region_groups`."""
        layers = {name: replace(layer, regions=groups[name]) for name, layer in self.layers.items()}
        return Ground(self.grid, layers, Plants(groups[PLANTS_GROUP]))

    def on_grid(self, grid: Grid) -> Ground:
        """Return the same values on a grid that has another origin."""
        return Ground(grid, {name: replace(layer, grid=grid) for name, layer in self.layers.items()}, self.plants)
