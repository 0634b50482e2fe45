"""The world as one immutable value."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ISLANDS, MAX_MATERIALS, MAX_PROTOTYPES
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.core.record import check_unique
from pyrelago.world.core.region import Region
from pyrelago.world.model.island import Island
from pyrelago.world.model.provenance import Provenance
from pyrelago.world.model.renumbering import with_materials_renumbered
from pyrelago.world.objects.piles import check_piles
from pyrelago.world.objects.placements import IslandObjects
from pyrelago.world.scenario.presentation import PresentationSettings
from pyrelago.world.scenario.scenario import Ignition, Scenario
from pyrelago.world.scenario.settings import FireSettings, MemoryBudgets
from pyrelago.world.terrain.palette import Material, Palette, default_palette
from pyrelago.world.vegetation.growth import Growth

T = TypeVar("T")
Named = TypeVar("Named", Island, Scenario)


@dataclass(frozen=True)
class World:
    """An edit makes a new `World` that shares what it left alone. So any `World` is a snapshot, safe on any thread."""

    islands: tuple[Island, ...]
    palette: Palette = field(default_factory=default_palette)
    scenarios: tuple[Scenario, ...] = ()
    fire: FireSettings = field(default_factory=FireSettings)
    prototypes: tuple[Prototype, ...] = ()
    budgets: MemoryBudgets = field(default_factory=MemoryBudgets)
    home: str | None = None
    """The id of the island that is meant where none is named."""
    prefabs: PrefabLibrary = field(default_factory=PrefabLibrary)
    """The prefabs that objects are copies of."""
    presentation: PresentationSettings = field(default_factory=PresentationSettings)
    growth: tuple[Growth, ...] = ()
    """The rules that an island was last filled with plants by."""
    provenance: Provenance = field(default_factory=Provenance, compare=False, repr=False)
    """The saved versions that it comes from. It is no part of the world's value."""

    def __post_init__(self) -> None:
        if not 1 <= len(self.islands) <= MAX_ISLANDS:
            raise InputError(f"A world has from 1 to {MAX_ISLANDS} islands, and this has {len(self.islands)}.")
        if not 1 <= len(self.palette) <= MAX_MATERIALS:
            raise InputError(f"A palette has from 1 to {MAX_MATERIALS} materials, and this has {len(self.palette)}.")
        if len(self.prototypes) > MAX_PROTOTYPES:
            raise InputError(f"A world has up to {MAX_PROTOTYPES:,} prototypes, and this has {len(self.prototypes):,}.")
        if self.home is not None and all(island.id != self.home for island in self.islands):
            raise InputError(f"The home island is {self.home!r}, and no island has that id.")
        check_unique("prototype ids", (prototype.traits.id for prototype in self.prototypes))
        check_unique("island ids", (island.id for island in self.islands))
        check_unique("islands", (island.name for island in self.islands))
        check_unique("materials", (material.name for material in self.palette))
        check_unique("scenarios", (scenario.name for scenario in self.scenarios))

    def island(self, name: str | None = None) -> Island:
        """The island of that name. The name may be left out where there is one island, or a home."""
        if name is not None:
            return _find_named("island", self.islands, name)
        if len(self.islands) > 1 and self.home is None:
            raise InputError(f"The world has several islands. Name one of {_list_names(self.islands)}.")
        return self.home_island

    @property
    def home_island(self) -> Island:
        """The island that the world names as its home, or in a world that names none, the first."""
        return self.islands[0] if self.home is None else self.island_with_id(self.home)

    def find_island(self, id: str) -> Island | None:
        """The island with this id, for a caller that expects that it may be gone."""
        return next((island for island in self.islands if island.id == id), None)

    def island_with_id(self, id: str) -> Island:
        if island := self.find_island(id):
            return island
        raise InputError(
            f"No island has the id {id!r}. It may have been removed. The world has {_list_names(self.islands)}."
        )

    @property
    def prototype_heights_m(self) -> tuple[float, ...]:
        return tuple(prototype.traits.height_m for prototype in self.prototypes)

    def scenario(self, name: str) -> Scenario:
        return _find_named("scenario", self.scenarios, name)

    def island_under(self, ignition: Ignition) -> Island:
        for island in self.islands:
            if island.grid.cell_at(ignition.x, ignition.z):
                return island
        nearest = min(self.islands, key=lambda i: np.hypot(*np.subtract(i.grid.origin, (ignition.x, ignition.z))))
        west, north = nearest.grid.origin
        east, south = nearest.grid.position(nearest.grid.rows - 1, nearest.grid.columns - 1)
        raise InputError(
            f"The ignition at ({ignition.x:g}, {ignition.z:g}) is off the island. Move it onto {nearest.name!r}, "
            f"where x runs from {west:g} to {east:g} m and z from {north:g} to {south:g} m."
        )

    def find_damaged_files(self, progress: Progress = no_progress) -> list[InputError]:
        """Read every file once, and list those that are missing or damaged."""
        regions = [region for island in self.islands for region in island.regions()]
        meshes = *(prototype.mesh for prototype in self.prototypes), *self.prefabs.models.values()
        readers = [*(region.read for region in regions), *(mesh.read for mesh in meshes)]
        faults = []
        for read in track_progress(readers, "Checking the files", progress):
            try:
                read()
            except InputError as error:
                faults.append(InputError(str(error)))
        return faults

    def regions_not_in(self, other: World) -> set[Region]:
        """Only the layers that differ are looked into."""
        unshared: set[Region] = set()
        theirs = {island.id: island for island in other.islands}
        for island in self.islands:
            if (twin := theirs.get(island.id)) is None:
                unshared.update(island.regions())
            elif twin is not island:
                for name, ours in island.region_groups.items():
                    if ours is not (others := twin.region_groups[name]):
                        unshared |= set(ours.values()) - set(others.values())
        return unshared

    def with_island(self, island: Island) -> World:
        """Replace the island that has the same id, or add it."""
        return replace(
            self, islands=_replace_or_append(self.islands, [old.id for old in self.islands], island.id, island)
        )

    def with_objects(self, island: Island, objects: IslandObjects, prefabs: Iterable[Prefab] = ()) -> World:
        """With an island's objects replaced. Those of the `prefabs` that the world lacks join it."""
        kit = self.prefabs.with_missing(prefabs)
        objects.check(kit, island.grid.extent_m)
        check_piles(objects, kit, island.objects)
        return replace(self, prefabs=kit).with_island(replace(island, objects=objects))

    def with_settings(self, **changes: float) -> World:
        """With any of the fire's rules, its presentation and the budgets changed, by their names."""
        sheets: dict[str, Any] = {"fire": self.fire, "presentation": self.presentation, "budgets": self.budgets}
        if strays := changes.keys() - {name for sheet in sheets.values() for name, _ in sheet}:
            raise InputError(f"There is no setting called {min(strays)!r}.")
        own = {field: {name: changes[name] for name, _ in sheet if name in changes} for field, sheet in sheets.items()}
        return replace(self, **{field: sheets[field].replace(**values) for field, values in own.items() if values})

    def with_prototype(self, prototype: Prototype) -> World:
        """Replace the prototype that has the same id, or add it."""
        ids = [old.traits.id for old in self.prototypes]
        return replace(self, prototypes=_replace_or_append(self.prototypes, ids, prototype.traits.id, prototype))

    def with_scenario(self, scenario: Scenario, replacing: str | None = None) -> World:
        """Replace the scenario of the same name (or the one named), or add it."""
        names = [old.name for old in self.scenarios]
        return replace(self, scenarios=_replace_or_append(self.scenarios, names, replacing or scenario.name, scenario))

    def without_scenario(self, name: str) -> World:
        return replace(self, scenarios=tuple(old for old in self.scenarios if old.name != name))

    def with_material(self, material: Material, replacing: str | None = None) -> World:
        """Replace the material of the same name (or the one named), or add it."""
        names = [old.name for old in self.palette]
        twins = [name for name in names if name.casefold() == material.name.casefold() and name != replacing]
        if twins and material.name not in names:
            raise InputError(
                f"The palette has {twins[0]!r}, and {material.name!r} differs from it only in letter case. "
                "Choose another name."
            )
        world = replace(self, palette=_replace_or_append(self.palette, names, replacing or material.name, material))
        return (
            world._with_material_references(replacing, material.name)
            if replacing and replacing != material.name
            else world
        )

    def without_material(self, index: int, heir: int, progress: Progress = no_progress) -> World:
        """Take a material out of the palette. The ground that it covered becomes material `heir`."""
        if index == heir:
            raise InputError("A removed material needs another one to take over its ground.")
        numbers = [number - (number > index) for number in range(len(self.palette))]
        numbers[index] = numbers[heir]
        islands = tuple(with_materials_renumbered(island, numbers, progress) for island in self.islands)
        world = replace(self, islands=islands, palette=self.palette[:index] + self.palette[index + 1 :])
        return world._with_material_references(self.palette[index].name, self.palette[heir].name)

    def _with_material_references(self, old: str, new: str) -> World:
        """With the paths and the rules that name one material naming another."""
        world = replace(
            self, growth=tuple(one.replace(material=new) if one.material == old else one for one in self.growth)
        )
        for island in self.islands:
            ways = tuple(way.replace(material=new) if way.material == old else way for way in island.paths.pathways)
            if ways != island.paths.pathways:
                world = world.with_island(replace(island, paths=replace(island.paths, pathways=ways)))
        return world


def _replace_or_append(items: tuple[T, ...], keys: list[str], key: str, item: T) -> tuple[T, ...]:
    index = keys.index(key) if key in keys else len(items)
    return (*items[:index], item, *items[index + 1 :])


def _list_names(items: Sequence[Named]) -> str:
    return ", ".join(repr(item.name) for item in items) or "none"


def _find_named(what: str, items: Sequence[Named], name: str) -> Named:
    for item in items:
        if item.name == name:
            return item
    raise InputError(f"There is no {what} called {name!r}. The world has {_list_names(items)}.")
