"""`Island`: a base, its modifiers and their result, with the objects and zones on it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.core.region import Region
from pyrelago.world.modifiers.core.ground import EROSION_MASKS, Ground
from pyrelago.world.modifiers.core.operator import ModifierAssets
from pyrelago.world.modifiers.result import StackInputs, StackResult
from pyrelago.world.modifiers.stack import IslandPaths, ModifierStack
from pyrelago.world.objects.assemblies.frames import AssemblyInstance
from pyrelago.world.objects.groups import enclosing_groups
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.markers import Marker
from pyrelago.world.scenario.zones import Zone
from pyrelago.world.terrain.crop import HeightmapCrop
from pyrelago.world.terrain.georeference import Georeference
from pyrelago.world.vegetation.plants import Plants


@dataclass(frozen=True)
class Island:
    """One immutable island.

    Its `layers` and `plants` are the result of its `stack` of modifiers on its `base`. Edits change those two, so
    an edit starts from the base's layers and never from the result's.

    `id` never changes, and names the island's folder. `name` is the designer's, and may be any text.
    """

    id: str
    name: str
    base: Ground
    stack: ModifierStack = field(default_factory=ModifierStack)
    objects: IslandObjects = field(default_factory=IslandObjects)
    zones: tuple[Zone, ...] = ()
    georeference: Georeference | None = None
    markers: tuple[Marker, ...] = ()
    lines: tuple[ObjectLine, ...] = ()
    """Their pieces are among the `objects`."""
    instances: Mapping[str, AssemblyInstance] = field(default_factory=dict)
    """The groups that are instances of the world's assemblies, by their paths."""
    crop: HeightmapCrop | None = None
    """How it was cut from its heightmap, unless it is the whole file as that stands."""
    assets: ModifierAssets | None = field(default=None, compare=False, repr=False)
    """What its modifiers need from its world, which keeps this up to date."""
    result: StackResult = field(default=None, repr=False)  # type: ignore[assignment]
    """Always that of the other fields. One that is given for other inputs is what the new one is worked out from."""

    def __post_init__(self) -> None:
        inputs = StackInputs.of(self.base, self.stack, self.objects, self.assets)
        if not (self.result and self.result.is_of(inputs)):
            object.__setattr__(self, "result", StackResult(inputs, self.result))

    @classmethod
    def blank(cls, grid: Grid, name: str = "island", id: str = "island") -> Island:
        """Create an empty island whose layers all have their default values."""
        return cls(id, name, Ground.blank(grid))

    @property
    def grid(self) -> Grid:
        """The size, spacing and position of its samples."""
        return self.base.grid

    @cached_property
    def layers(self) -> Mapping[str, Layer]:
        """The layers that are drawn and burnt, by name: the base's four once modified, water and holes."""
        return {name: layer for name, layer in self.result.ground().layers.items() if layer.kind not in EROSION_MASKS}

    @property
    def erosion_masks(self) -> Mapping[str, Layer]:
        """Where erosion's water has flowed and its sediment has settled, from 0 to 1, by name."""
        return {kind.name: self.result.ground().layer(kind) for kind in EROSION_MASKS}

    @property
    def plants(self) -> Plants:
        """The base's plants that nothing hides."""
        return self.result.ground().plants

    @property
    def paths(self) -> IslandPaths:
        """The paths among the modifiers."""
        return self.stack.paths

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

    @property
    def water(self) -> Layer:
        """The layer of the height of rivers' and lakes' surfaces. A sample is under water where that is the higher."""
        return self.layers["water"]

    @property
    def holes(self) -> Layer:
        """The layer that is true where there is no ground."""
        return self.layers["holes"]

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
        """Return the island with the base's layer of the same kind replaced."""
        return replace(self, base=self.base.with_layer(layer))

    def with_values(self, **arrays: Array) -> Island:
        """Return the island with whole layers of the base replaced by arrays, by name. The values are not checked."""
        written = {name: self.base.layers[name].write(values) for name, values in arrays.items()}
        return replace(self, base=replace(self.base, layers={**self.base.layers, **written}))

    def with_plants(self, plants: Plants) -> Island:
        """Return the island with the base's plants replaced."""
        return self if plants is self.base.plants else replace(self, base=replace(self.base, plants=plants))

    def with_stack(self, stack: ModifierStack) -> Island:
        """Return the island with other modifiers."""
        return self if stack is self.stack else replace(self, stack=stack)

    def evaluated(self, progress: Progress = no_progress) -> Island:
        """Return the island with its exact result worked out. That is the same object unless it was provisional."""
        result = self.result.exact(progress)
        return self if result is self.result else replace(self, result=result)

    def showing(self, layers: Mapping[str, Layer], plants: Plants) -> Island:
        """Return the island with some of its result replaced, to be drawn or burnt. An edit gets the true one back."""
        shown = Ground(self.grid, {**self.result.ground().layers, **layers}, plants)
        return replace(self, result=self.result.showing(shown))

    @property
    def region_groups(self) -> dict[str, Mapping[TileKey, Region]]:
        """The regions that are saved, by group: each of the base's layers, its plants, and each modifier's rasters."""
        return self.base.region_groups | self.stack.region_groups

    @property
    def held_groups(self) -> dict[str, Mapping[TileKey, Region]]:
        """The `region_groups`, and those of the result that have been worked out and differ from the base's."""
        groups = self.region_groups
        ground = self.result.known_ground if self.result.inputs.is_modified else None
        own = ground.region_groups.items() if ground else ()
        return groups | {f"result/{name}": group for name, group in own if group is not groups.get(name)}

    def with_region_groups(self, groups: Mapping[str, Mapping[TileKey, Region]]) -> Island:
        """Return the island with all its regions replaced, given in the form of `region_groups`."""
        return replace(self, base=self.base.with_region_groups(groups), stack=self.stack.with_region_groups(groups))

    def regions(self) -> list[Region]:
        """Return every region that is saved, of all groups."""
        return [region for group in self.region_groups.values() for region in group.values()]

    @property
    def unsaved_bytes(self) -> int:
        """The memory that the island's regions must keep because no file has their values."""
        # A plain dictionary of regions has been edited or generated. Any other mapping is as it was opened.
        edited = (group.values() for group in self.held_groups.values() if isinstance(group, dict))
        return sum(region.unsaved_bytes for region in set[Region]().union(*edited))

    def load(self, rect: Rect | None = None) -> dict[Region, Array]:
        """Bring all layers of a block into memory. They stay there for as long as the result is kept."""
        return {region: values for layer in self.layers.values() for region, values in layer.load(rect).items()}
