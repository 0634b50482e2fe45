"""An island: a grid, the layers on it, its plants and its objects."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pyrelago.world.arrays import Array
from pyrelago.world.grid import Grid, Rect
from pyrelago.world.layer import KINDS, Layer
from pyrelago.world.objects import Objects
from pyrelago.world.plants import Plants
from pyrelago.world.region import Region

SEA_LEVEL_M = 0.0
"""Ground at or below this is sea."""


@dataclass(frozen=True)
class Island:
    """`id` never changes, and names the island's folder; `name` is the designer's, and may be any text."""

    id: str
    name: str
    grid: Grid
    layers: Mapping[str, Layer]
    plants: Plants = field(default_factory=Plants)
    objects: Objects = field(default_factory=Objects)

    @classmethod
    def blank(cls, grid: Grid, name: str = "island", id: str = "island") -> Island:
        return cls(id, name, grid, {kind.name: Layer(kind, grid) for kind in KINDS.values()})

    @property
    def height(self) -> Layer:
        return self.layers["height"]

    @property
    def material(self) -> Layer:
        return self.layers["material"]

    @property
    def flammability(self) -> Layer:
        return self.layers["flammability"]

    @property
    def wind(self) -> Layer:
        return self.layers["wind"]

    def with_layer(self, layer: Layer) -> Island:
        return replace(self, layers={**self.layers, layer.kind.name: layer})

    def with_values(self, **arrays: Array) -> Island:
        """This island with whole layers replaced, by name. The values are trusted."""
        written = {name: self.layers[name].write(values) for name, values in arrays.items()}
        return replace(self, layers={**self.layers, **written})

    def regions(self) -> list[Region]:
        """Those of every layer, and the plants' chunks."""
        shelves = (*(layer.regions for layer in self.layers.values()), self.plants.chunks)
        return [region for shelf in shelves for region in shelf.values()]

    @property
    def unsaved_bytes(self) -> int:
        """A plain dictionary of regions has been edited or generated. Any other mapping is as it was opened."""
        shelves = (*(layer.regions for layer in self.layers.values()), self.plants.chunks)
        return sum(region.unsaved_bytes for shelf in shelves if isinstance(shelf, dict) for region in shelf.values())

    def load(self, rect: Rect | None = None) -> dict[Region, Array]:
        """Bring all layers of a block into memory. They stay there for as long as the result is kept."""
        return {region: values for layer in self.layers.values() for region, values in layer.load(rect).items()}
