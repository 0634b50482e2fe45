"""`Island`: a grid with its layers, plants, objects, paths and zones."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.core.layer import LAYER_KINDS, Layer
from pyrelago.world.core.region import Region
from pyrelago.world.objects.assemblies.frames import AssemblyInstance
from pyrelago.world.objects.groups import enclosing_groups
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.markers import Marker
from pyrelago.world.objects.paths import IslandPaths, Pathway
from pyrelago.world.scenario.zones import Zone
from pyrelago.world.terrain.georeference import Georeference
from pyrelago.world.vegetation.plants import Plants

PLANTS_GROUP = "plants"
PATHS_GROUP = "paths"


@dataclass(frozen=True)
class Island:
    """One immutable island: a grid with its layers, plants, objects, paths and zones.

    `id` never changes, and names the island's folder. `name` is the designer's, and may be any text.
    """

    id: str
    name: str
    grid: Grid
    layers: Mapping[str, Layer]
    plants: Plants = field(default_factory=Plants)
    objects: IslandObjects = field(default_factory=IslandObjects)
    paths: IslandPaths = field(default_factory=IslandPaths)
    zones: tuple[Zone, ...] = ()
    georeference: Georeference | None = None
    markers: tuple[Marker, ...] = ()
    lines: tuple[ObjectLine, ...] = ()
    """Their pieces are among the `objects`."""
    instances: Mapping[str, AssemblyInstance] = field(default_factory=dict)
    """The groups that are instances of the world's assemblies, by their paths."""

    @classmethod
    def blank(cls, grid: Grid, name: str = "island", id: str = "island") -> Island:
        """Create an empty island whose layers all have their default values."""
        return cls(id, name, grid, {kind.name: Layer(kind, grid) for kind in LAYER_KINDS.values()})

    @property
    def height(self) -> Layer:
        """The layer of the ground's height, in metres."""
        return self.layers["height"]

    @property
    def material(self) -> Layer:
        """The layer of indices into the world's palette."""
        return self.layers["material"]

    @property
    def flammability(self) -> Layer:
        """The layer that scales how readily the ground burns, from 0 to 1."""
        return self.layers["flammability"]

    @property
    def wind(self) -> Layer:
        """The layer of painted wind: east and south in m/s, and its weight against the scenario's wind."""
        return self.layers["wind"]

    def zone(self, name: str) -> Zone | None:
        """Return the zone with this name, or None if there is none."""
        return next((zone for zone in self.zones if zone.name == name), None)

    def marker(self, name: str) -> Marker | None:
        """Return the marker with this name, or None if there is none."""
        return next((marker for marker in self.markers if marker.name == name), None)

    def line(self, name: str) -> ObjectLine | None:
        """Return the line of objects with this name, or None if there is none."""
        return next((line for line in self.lines if line.name == name), None)

    @cached_property
    def groups(self) -> frozenset[str]:
        """The path of every group that has an object, a marker, a line or another group in it."""
        innermost = {item.group for item in (*self.markers, *self.lines)}
        others = {group for path in innermost for group in enclosing_groups(path)} - self.objects.groups
        return self.objects.groups | others if others else self.objects.groups

    def with_layer(self, layer: Layer) -> Island:
        """Return the island with the layer of the same kind replaced."""
        return replace(self, layers={**self.layers, layer.kind.name: layer})

    def with_pathways(self, pathways: tuple[Pathway, ...]) -> Island:
        """Return the island with its list of paths replaced. The ground is not changed: `lay_path` does that."""
        return replace(self, paths=replace(self.paths, pathways=pathways))

    def with_covered(self, covered: Mapping[TileKey, Region]) -> Island:
        """Return the island with a new record of the ground and plants that its paths replaced."""
        return replace(self, paths=replace(self.paths, covered=covered))

    def with_values(self, **arrays: Array) -> Island:
        """Return the island with whole layers replaced by arrays, given by layer name. The values are not checked."""
        written = {name: self.layers[name].write(values) for name, values in arrays.items()}
        return replace(self, layers={**self.layers, **written})

    @property
    def region_groups(self) -> dict[str, Mapping[TileKey, Region]]:
        """The island's regions, by group: each layer's under its name, the plants' chunks, and what paths covered."""
        layers = {name: layer.regions for name, layer in self.layers.items()}
        return layers | {PLANTS_GROUP: self.plants.chunks, PATHS_GROUP: self.paths.covered}

    def with_region_groups(self, groups: Mapping[str, Mapping[TileKey, Region]]) -> Island:
        """Return the island with all its regions replaced, given in the form of `region_groups`."""
        layers = {name: replace(layer, regions=groups[name]) for name, layer in self.layers.items()}
        return replace(
            self,
            layers=layers,
            plants=Plants(groups[PLANTS_GROUP]),
            paths=replace(self.paths, covered=groups[PATHS_GROUP]),
        )

    def regions(self) -> list[Region]:
        """Return every region of the island, of all groups."""
        return [region for group in self.region_groups.values() for region in group.values()]

    @property
    def unsaved_bytes(self) -> int:
        """The memory that the island's regions must keep because no file has their values."""
        # A plain dictionary of regions has been edited or generated. Any other mapping is as it was opened.
        edited = (group for group in self.region_groups.values() if isinstance(group, dict))
        return sum(region.unsaved_bytes for group in edited for region in group.values())

    def load(self, rect: Rect | None = None) -> dict[Region, Array]:
        """Bring all layers of a block into memory. They stay there for as long as the result is kept."""
        return {region: values for layer in self.layers.values() for region, values in layer.load(rect).items()}
