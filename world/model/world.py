"""`World`: a whole level as one immutable value."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import is_
from typing import Any, TypeVar

import numpy as np

from pyrelago.world.assets.files import ArtFiles, AssetFile
from pyrelago.world.assets.game_scenes import GameSettings
from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.assets.sources.model import files_of
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import put_named
from pyrelago.world.core.limits import MAX_ISLANDS, MAX_MATERIALS, MAX_PROTOTYPES
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.core.record import Record, check_unique
from pyrelago.world.core.region import Region
from pyrelago.world.model.attachments import island_of_object, with_ignitions_placed
from pyrelago.world.model.instances.following import follow_member_edits
from pyrelago.world.model.instances.member_edits import find_member_edits
from pyrelago.world.model.island import Island
from pyrelago.world.model.provenance import Provenance
from pyrelago.world.model.renumbering import with_materials_renumbered
from pyrelago.world.modifiers.core.operator import ModifierAssets
from pyrelago.world.objects.assemblies.assembly import Assembly
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.piles import check_piles
from pyrelago.world.scenario.presentation import PresentationSettings
from pyrelago.world.scenario.scenario import Ignition, Scenario
from pyrelago.world.scenario.settings import FireSettings, MemoryBudgets
from pyrelago.world.terrain.palette import Material, Palette, default_palette
from pyrelago.world.terrain.surface import Terrain
from pyrelago.world.vegetation.growth import Growth

T = TypeVar("T")
Named = TypeVar("Named", Island, Scenario, Assembly)


@dataclass(frozen=True)
class World:
    """A whole level: its islands, materials, assets, scenarios and settings.

    An edit makes a new `World` that shares what it left alone, so any `World` is a snapshot, safe on any thread.
    """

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
    """The rules that were last used to fill an island with plants."""
    provenance: Provenance = field(default_factory=Provenance, compare=False, repr=False)
    """The saved versions that the world comes from. Comparisons ignore this field."""
    assemblies: tuple[Assembly, ...] = ()
    art: ArtFiles = field(default_factory=dict)
    """The files of the art folder. Those that nothing uses are not saved."""
    game: GameSettings = field(default_factory=GameSettings)

    def __repr__(self) -> str:
        return f"<World with the islands {', '.join(island.name for island in self.islands)}>"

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
        self._give_islands_their_assets()

    def _give_islands_their_assets(self) -> None:
        """Have each island that has modifiers refer to this world's materials, prefabs and art."""
        modified = [island for island in self.islands if island.result.inputs.is_modified]
        if not modified:
            return
        assets = ModifierAssets(tuple(material.name for material in self.palette), self.prefabs, self.art)
        if outdated := {island.id for island in modified if not assets.is_like(island.assets)}:
            islands = (replace(one, assets=assets) if one.id in outdated else one for one in self.islands)
            object.__setattr__(self, "islands", tuple(islands))

    def evaluated(self, progress: Progress = no_progress) -> World:
        """Return the world with every island's exact ground worked out, or raise `InputError` for a faulty modifier.

        That is the same object, unless the editor had put something off.
        """
        islands = tuple(island.evaluated(progress) for island in self.islands)
        return self if all(map(is_, islands, self.islands)) else replace(self, islands=islands)

    def island(self, name: str | None = None) -> Island:
        """Return the island with this name. The name may be left out if there is only one island, or a home island."""
        if name is not None:
            return _find_named("island", self.islands, name)
        if len(self.islands) > 1 and self.home is None:
            raise InputError(f"The world has several islands. Name one of {_list_names(self.islands)}.")
        return self.home_island

    @property
    def home_island(self) -> Island:
        """The island that the world names as its home, or the first if it names none."""
        return self.islands[0] if self.home is None else self.island_with_id(self.home)

    def find_island(self, id: str) -> Island | None:
        """Return the island with this id, or None if there is none."""
        return next((island for island in self.islands if island.id == id), None)

    def island_with_id(self, id: str) -> Island:
        """Return the island with this id, or raise `InputError`."""
        if island := self.find_island(id):
            return island
        raise InputError(
            f"No island has the id {id!r}. It may have been removed. The world has {_list_names(self.islands)}."
        )

    @property
    def prototype_heights_m(self) -> tuple[float, ...]:
        """The height of each prototype, by index."""
        return tuple(prototype.traits.height_m for prototype in self.prototypes)

    def scenario(self, name: str) -> Scenario:
        """Return the scenario with this name, or raise `InputError`."""
        return _find_named("scenario", self.scenarios, name)

    def assembly(self, name: str) -> Assembly:
        """Return the assembly with this name, or raise `InputError`."""
        return _find_named("assembly", self.assemblies, name)

    def find_assembly(self, id: str) -> Assembly | None:
        """Return the assembly with this id, or None if there is none."""
        return next((assembly for assembly in self.assemblies if assembly.id == id), None)

    def island_under(self, ignition: Ignition) -> Island:
        """Return the island that an ignition lies on, or raise `InputError` if it is on none or its object is gone."""
        if ignition.on:
            return island_of_object(ignition, self.islands, self.prefabs)
        for island in self.islands:
            if island.grid.cell_at(ignition.x, ignition.z):
                return island
        nearest = min(
            self.islands, key=lambda island: np.hypot(*np.subtract(island.grid.origin, (ignition.x, ignition.z)))
        )
        west, north = nearest.grid.origin
        east, south = nearest.grid.position(nearest.grid.rows - 1, nearest.grid.columns - 1)
        raise InputError(
            f"The ignition at ({ignition.x:g}, {ignition.z:g}) is off the island. Move it onto {nearest.name!r}, "
            f"where x runs from {west:g} to {east:g} m and z from {north:g} to {south:g} m."
        )

    def texture_files(self) -> dict[str, AssetFile]:
        """Return the images of the materials' textures, but for any that are missing."""
        paths = (path for material in self.palette if material.texture for path in material.texture.art_paths)
        return {path: self.art[path] for path in paths if path in self.art}

    def modifier_files(self) -> dict[str, AssetFile]:
        """Return the art that the modifiers use, such as stamps' heightmaps, but for any that is missing."""
        paths = (path for island in self.islands for one in island.stack.modifiers for path in one.art_paths)
        return {path: self.art[path] for path in paths if path in self.art}

    def find_damaged_files(self, progress: Progress = no_progress) -> list[InputError]:
        """Read every file of the world once, and return an error for each that is missing or damaged."""
        regions = [region for island in self.islands for region in island.regions()]
        models = *(prototype.mesh for prototype in self.prototypes), *self.prefabs.models.values()
        images = self.texture_files() | self.modifier_files()
        files = dict.fromkeys([*(file for model in models for file in files_of(model)), *images.values()])
        readers = [*(region.read for region in regions), *(file.read for file in files)]
        errors = []
        for read in track_progress(readers, "Checking the files", progress):
            try:
                read()
            except InputError as error:
                errors.append(str(error))
        errors += (error for error in self.provenance.upgrade_errors if error not in errors)
        return list(map(InputError, errors))

    def regions_not_in(self, other: World) -> set[Region]:
        """Return the regions that this world does not share with another. Only layers that differ are compared."""
        unshared: set[Region] = set()
        other_islands = {island.id: island for island in other.islands}
        for island in self.islands:
            counterpart = other_islands.get(island.id)
            if counterpart is None:
                unshared.update(*(group.values() for group in island.held_groups.values()))
            elif counterpart is not island:
                other_groups = counterpart.held_groups
                for name, group in island.held_groups.items():
                    if group is not other_groups.get(name):
                        own = set(group.values()).difference(other_groups.get(name, {}).values())
                        base = other_groups.get(name.removeprefix("result/"), {})
                        unshared |= own.difference(base.get(key) for key, region in group.items() if region in own)
        return unshared

    def with_island(self, island: Island) -> World:
        """Return the world with an island added, replacing any that has the same id."""
        ids = [old.id for old in self.islands]
        return replace(self, islands=_replace_or_append(self.islands, ids, island.id, island))

    def with_objects(
        self, island: Island, objects: IslandObjects, prefabs: Iterable[Prefab] = (), ground: Terrain | None = None
    ) -> World:
        """Return the world with an island's objects replaced and checked, and with any of `prefabs` that it lacks.

        Ignitions follow the objects that they are on, and instances of assemblies follow each other.
        """
        world = self._with_checked_objects(island, objects, prefabs)
        return world.with_instances_following(self.find_island(island.id) or island, ground=ground)

    def with_instances_following(
        self, before: Island, whole: Container[str] = (), ground: Terrain | None = None
    ) -> World:
        """Return the world once all instances have followed what was done to members since an island was as `before`.

        The instances with the paths in `whole` were edited as wholes, which none follows. `ground` is that island's.
        """
        if not before.instances:
            return self
        island, edits = find_member_edits(before, self.island_with_id(before.id), whole)
        world = self if island is self.find_island(island.id) else self.with_island(island)
        if not edits:
            return world
        assemblies, changed = follow_member_edits(
            edits, island.id, world.islands, self.assemblies, self.prefabs, ground
        )
        for follower, objects in changed:
            world = world._with_checked_objects(follower, objects)
        return replace(world, assemblies=assemblies)

    def _with_checked_objects(self, island: Island, objects: IslandObjects, prefabs: Iterable[Prefab] = ()) -> World:
        library = self.prefabs.with_missing(prefabs)
        changed = objects.changed_since(island.objects)
        if changed is None:
            objects.check(library, island.grid.extent_m)
        for index in changed or ():
            objects.at(index).check(library, island.grid.extent_m)
        check_piles(objects, library, island.objects)
        stack = island.stack
        if changed is None and (gone := stack.pads.keys() - objects.indices_by_id.keys() if stack.pads else None):
            pads = {stack.pads[id].name for id in gone}
            stack = stack.with_modifiers(one for one in stack.modifiers if one.name not in pads)
        world = replace(self, prefabs=library).with_island(replace(island, objects=objects, stack=stack))
        return world.with_scenarios_placed()

    def placed(self, scenario: Scenario) -> Scenario:
        """Return a scenario with the ignitions that are `on` objects moved to where those are in this world."""
        return with_ignitions_placed(scenario, self.islands, self.prefabs)

    def with_scenarios_placed(self) -> World:
        """Return the world with all its own scenarios `placed`."""
        return replace(self, scenarios=tuple(map(self.placed, self.scenarios)))

    def with_settings(self, **changes: float) -> World:
        """Return the world with fire settings, presentation settings or memory budgets changed, by field name."""
        groups: dict[str, Record] = {"fire": self.fire, "presentation": self.presentation, "budgets": self.budgets}
        if unknown := changes.keys() - {name for settings in groups.values() for name, _ in settings}:
            raise InputError(f"There is no setting called {min(unknown)!r}.")
        changed: dict[str, Any] = {}
        for group, settings in groups.items():
            if values := {name: changes[name] for name, _ in settings if name in changes}:
                changed[group] = settings.replace(**values)
        return replace(self, **changed)

    def with_prototype(self, prototype: Prototype) -> World:
        """Return the world with a prototype added, replacing any that has the same id."""
        ids = [old.traits.id for old in self.prototypes]
        return replace(self, prototypes=_replace_or_append(self.prototypes, ids, prototype.traits.id, prototype))

    def with_scenario(self, scenario: Scenario, replacing: str | None = None) -> World:
        """Return the world with a scenario added, replacing the one with its name or the one named by `replacing`."""
        return replace(self, scenarios=put_named(self.scenarios, self.placed(scenario), replacing))

    def without_scenario(self, name: str) -> World:
        """Return the world without the scenario of this name."""
        return replace(self, scenarios=tuple(old for old in self.scenarios if old.name != name))

    def with_material(self, material: Material, replacing: str | None = None) -> World:
        """Return the world with a material added, replacing the one with its name or the one named by `replacing`."""
        names = [old.name for old in self.palette]
        clashes = [name for name in names if name.casefold() == material.name.casefold() and name != replacing]
        if clashes and material.name not in names:
            raise InputError(
                f"The palette has {clashes[0]!r}, and {material.name!r} differs from it only in letter case. "
                "Choose another name."
            )
        world = replace(self, palette=put_named(self.palette, material, replacing))
        if replacing and replacing != material.name:
            return world._with_material_references(replacing, material.name)
        return world

    def without_material(self, index: int, heir: int, progress: Progress = no_progress) -> World:
        """Return the world without the material at an index. Its ground, paths and rules take material `heir`."""
        if index == heir:
            raise InputError("A removed material needs another one to take over its ground.")
        new_indices = [old - 1 if old > index else old for old in range(len(self.palette))]
        new_indices[index] = new_indices[heir]
        islands = tuple(with_materials_renumbered(island, new_indices, progress) for island in self.islands)
        world = replace(self, islands=islands, palette=self.palette[:index] + self.palette[index + 1 :])
        return world._with_material_references(self.palette[index].name, self.palette[heir].name)

    def _with_material_references(self, old: str, new: str) -> World:
        """Return the world with the modifiers and growth rules that name one material naming another."""
        growth = tuple(rule.replace(material=new) if rule.material == old else rule for rule in self.growth)

        def renamed(island: Island) -> Island:
            modifiers = (
                one.with_materials(lambda name: new if name == old else name) for one in island.stack.modifiers
            )
            return island.with_stack(island.stack.with_modifiers(modifiers))

        return replace(self, growth=growth, islands=tuple(map(renamed, self.islands)))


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
