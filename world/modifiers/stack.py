"""`ModifierStack`: an island's modifiers in their order, with the rasters that they own."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, TileKey
from pyrelago.world.core.layer import Layer, LayerKind
from pyrelago.world.core.limits import MAX_ISLAND_MODIFIERS, MAX_ISLAND_PATHS
from pyrelago.world.core.record import check_unique, numbered_name
from pyrelago.world.core.region import Region
from pyrelago.world.modifiers.core.ground import blank_layer
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.core.operator import OwnRasters
from pyrelago.world.modifiers.core.tiles import tiling_of
from pyrelago.world.modifiers.kinds.pad import Pad
from pyrelago.world.modifiers.kinds.path import Pathway
from pyrelago.world.terrain.palette import Palette

MODIFIERS_GROUP = "modifiers"


class IslandPaths(NamedTuple):
    """The paths among an island's modifiers."""

    pathways: tuple[Pathway, ...]
    by_name: dict[str, Pathway]


@dataclass(frozen=True, eq=False)
class ModifierStack:
    """An island's modifiers, from the one that is applied first to the one on top. No two have one name or id."""

    modifiers: tuple[Modifier, ...] = ()
    rasters: OwnRasters = field(default_factory=dict)
    """Their grids have the origin (0, 0)."""

    @cached_property
    def by_name(self) -> dict[str, Modifier]:
        """The modifiers, keyed by name."""
        return {modifier.name: modifier for modifier in self.modifiers}

    @cached_property
    def placed(self) -> dict[str, Modifier]:
        """Those that have positions of their own, as layers and pads have not, keyed by name."""
        return {modifier.name: modifier for modifier in self.modifiers if modifier.positions}

    @cached_property
    def placed_names(self) -> tuple[str, ...]:
        """The names of the `placed` modifiers."""
        return tuple(self.placed)

    @cached_property
    def paths(self) -> IslandPaths:
        """The paths."""
        pathways = tuple(modifier for modifier in self.modifiers if isinstance(modifier, Pathway))
        return IslandPaths(pathways, {path.name: path for path in pathways})

    @cached_property
    def pads(self) -> dict[str, Pad]:
        """The pads, keyed by the id of the object that each lies under."""
        return {modifier.object_id: modifier for modifier in self.modifiers if isinstance(modifier, Pad)}

    @property
    def region_groups(self) -> dict[str, Mapping[TileKey, Region]]:
        """The regions of each raster, under `modifiers/ID/KIND`."""
        rasters = ((id, name, layer) for id, own in self.rasters.items() for name, layer in own.items())
        return {f"{MODIFIERS_GROUP}/{id}/{name}": layer.regions for id, name, layer in rasters}

    def named(self, name: str) -> Modifier:
        """Return the modifier with this name, or raise `InputError`."""
        if name not in self.by_name:
            known = ", ".join(list(self.by_name)[:20]) or "none"
            raise InputError(f"There is no modifier called {name!r}. There is {known}.")
        return self.by_name[name]

    def unused_name(self, stem: str) -> str:
        """Return a name such as `road-3` that no modifier has."""
        return numbered_name(stem, self.by_name)

    def raster(self, modifier: Modifier, kind: LayerKind, grid: Grid) -> Layer:
        """Return one of a modifier's rasters on its island's grid. It is empty if it has never been painted."""
        layer = self.rasters.get(modifier.id, {}).get(kind.name) or blank_layer(kind, grid)
        return layer if layer.grid == grid else replace(layer, grid=grid)

    def with_raster(self, modifier: Modifier, layer: Layer) -> ModifierStack:
        """Return the stack with a modifier's raster of the same kind replaced."""
        local = replace(layer, grid=tiling_of(layer.grid).grid)
        own = {**self.rasters.get(modifier.id, {}), layer.kind.name: local}
        return ModifierStack(self.modifiers, {**self.rasters, modifier.id: own})

    def with_modifiers(self, modifiers: Iterable[Modifier]) -> ModifierStack:
        """Return the stack with another list, and without the rasters of those that have left it."""
        modifiers = tuple(modifiers)
        if len(modifiers) == len(self.modifiers) and all(
            a is b for a, b in zip(modifiers, self.modifiers, strict=True)
        ):
            return self
        owners = {modifier.id for modifier in modifiers if modifier.raster_kinds} if self.rasters else set()
        return ModifierStack(modifiers, {id: own for id, own in self.rasters.items() if id in owners})

    def with_region_groups(self, groups: Mapping[str, Mapping[TileKey, Region]]) -> ModifierStack:
        """Return the stack with all its regions replaced, given in the form of `region_groups`."""
        rasters = {
            id: {name: replace(layer, regions=groups[f"{MODIFIERS_GROUP}/{id}/{name}"]) for name, layer in own.items()}
            for id, own in self.rasters.items()
        }
        return ModifierStack(self.modifiers, rasters)

    def check_list(self) -> None:
        """Raise `InputError` for too many modifiers, or a repeated name."""
        if len(self.paths.pathways) > MAX_ISLAND_PATHS:
            raise InputError(f"An island has up to {MAX_ISLAND_PATHS:,} paths. Remove some.")
        if len(self.modifiers) - len(self.paths.pathways) - len(self.pads) > MAX_ISLAND_MODIFIERS:
            raise InputError(
                f"An island has up to {MAX_ISLAND_MODIFIERS:,} modifiers besides paths and pads. Bake or remove some."
            )
        if len(self.by_name) < len(self.modifiers):
            check_unique("paths", (path.name for path in self.paths.pathways))
            check_unique("modifiers", (modifier.name for modifier in self.modifiers))

    def check(self, palette: Palette, extent_m: tuple[float, float]) -> None:
        """Raise `InputError` for a fault in the list, or in any modifier."""
        self.check_list()
        for modifier in self.modifiers:
            modifier.check(palette, extent_m)
