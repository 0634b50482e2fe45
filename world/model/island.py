"""An island: a grid, the layers on it, its plants, its objects and its paths."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.core.layer import LAYER_KINDS, Layer
from pyrelago.world.core.region import Region
from pyrelago.world.objects.paths import IslandPaths
from pyrelago.world.objects.placements import IslandObjects
from pyrelago.world.scenario.zones import Zone
from pyrelago.world.terrain.georeference import Georeference
from pyrelago.world.vegetation.plants import Plants

SEA_LEVEL_M = 0.0
"""Ground at or below this is sea."""
PLANTS_GROUP = "plants"
PATHS_GROUP = "paths"


@dataclass(frozen=True)
class Island:
    """`id` never changes, and names the island's folder; `name` is the designer's, and may be any text."""

    id: str
    name: str
    grid: Grid
    layers: Mapping[str, Layer]
    plants: Plants = field(default_factory=Plants)
    objects: IslandObjects = field(default_factory=IslandObjects)
    paths: IslandPaths = field(default_factory=IslandPaths)
    zones: tuple[Zone, ...] = ()
    georeference: Georeference | None = None

    @classmethod
    def blank(cls, grid: Grid, name: str = "island", id: str = "island") -> Island:
        return cls(id, name, grid, {kind.name: Layer(kind, grid) for kind in LAYER_KINDS.values()})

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

    def zone(self, name: str) -> Zone | None:
        return next((zone for zone in self.zones if zone.name == name), None)

    def with_layer(self, layer: Layer) -> Island:
        return replace(self, layers={**self.layers, layer.kind.name: layer})

    def with_values(self, **arrays: Array) -> Island:
        """This island with whole layers replaced, by name. The values are trusted."""
        written = {name: self.layers[name].write(values) for name, values in arrays.items()}
        return replace(self, layers={**self.layers, **written})

    @property
    def region_groups(self) -> dict[str, Mapping[TileKey, Region]]:
        """All that has files: each layer's regions under its name, the plants' chunks, and what lies under paths."""
        layers = {name: layer.regions for name, layer in self.layers.items()}
        return layers | {PLANTS_GROUP: self.plants.chunks, PATHS_GROUP: self.paths.covered}

    def with_region_groups(self, shelves: Mapping[str, Mapping[TileKey, Region]]) -> Island:
        layers = {name: replace(layer, regions=shelves[name]) for name, layer in self.layers.items()}
        return replace(
            self,
            layers=layers,
            plants=Plants(shelves[PLANTS_GROUP]),
            paths=replace(self.paths, covered=shelves[PATHS_GROUP]),
        )

    def regions(self) -> list[Region]:
        return [region for shelf in self.region_groups.values() for region in shelf.values()]

    @property
    def unsaved_bytes(self) -> int:
        """A plain dictionary of regions has been edited or generated. Any other mapping is as it was opened."""
        edited = (shelf for shelf in self.region_groups.values() if isinstance(shelf, dict))
        return sum(region.unsaved_bytes for shelf in edited for region in shelf.values())

    def load(self, rect: Rect | None = None) -> dict[Region, Array]:
        """Bring all layers of a block into memory. They stay there for as long as the result is kept."""
        return {region: values for layer in self.layers.values() for region, values in layer.load(rect).items()}
