"""Adding a clipping's things to an island, as new things."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.ids import random_id
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.reuse.borrowing import borrow_assemblies, borrow_prefabs
from pyrelago.world.edits.objects.reuse.clipping import Clipping, shifted_spot
from pyrelago.world.edits.objects.settling import with_plants_cleared
from pyrelago.world.model.attachments import detached
from pyrelago.world.model.instances.item_changes import ItemChanges
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.frames import (
    AssemblyFrame,
    AssemblyInstance,
    Member,
    member_key,
    member_kind,
    reframed,
)
from pyrelago.world.objects.groups import enclosing_groups, group_name, outermost_groups
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.placements import Placement
from pyrelago.world.scenario.scenario import Ignition, Scenario, Water
from pyrelago.world.scenario.zones import Zone, check_zones


class PasteTarget(NamedTuple):
    """Where copies go: an island, a scenario for their ignitions, and how far from where they were."""

    island_id: str
    scenario: Scenario
    shift_m: tuple[float, float] = (0.0, 0.0)
    beside_originals: bool = False
    """Whether each copy joins the group that its original is in."""


class PasteResult(NamedTuple):
    """The world with the copies, the set of them, and anything that the designer should know."""

    world: World
    copies: ItemSet
    warning: str = ""


def paste_clipping(
    world: World, clipping: Clipping, source: PrefabLibrary, target: PasteTarget, progress: Progress = no_progress
) -> PasteResult:
    """Add a clipping's things with new ids, unused names and groups of their own, and clear the plants under them.

    An instance of an assembly that the world has is one more instance of it, as that now is.
    """
    before = world
    world, prefab_ids = borrow_prefabs(world, source, clipping.prefab_ids)
    lacking = [assembly for assembly in clipping.assemblies if not world.find_assembly(assembly.id)]
    world, _ = borrow_assemblies(world, lacking, prefab_ids)
    outdated = {
        own.id: own.name
        for assembly in clipping.assemblies
        if (own := world.find_assembly(assembly.id)) and own.members != assembly.with_references(prefab_ids, {}).members
    }
    paster = _Paster(world, clipping, target, prefab_ids)
    paster.add_things([instance for instance in clipping.instances if instance.assembly in outdated], progress)
    island, objects = paster.changes.result()
    zones = list(map(paster.copied_zone, clipping.zones))
    if zones:
        island = replace(island, zones=(*island.zones, *zones))
        check_zones(island.zones, island.grid.extent_m)
    world, spots = paster.with_spots(world.with_objects(island, objects))
    copies = replace(paster.copies(), zones=tuple(zone.name for zone in zones), spots=spots)
    names = ", ".join(map(repr, outdated.values()))
    warning = f"What was copied differs from this world's assembly {names}, and is pasted as this world has it."
    return PasteResult(with_plants_cleared(world, before, progress), copies, warning if outdated else "")


class _Paster:
    """Makes the copies, and remembers which is whose."""

    def __init__(self, world: World, clipping: Clipping, target: PasteTarget, prefab_ids: Mapping[str, str]) -> None:
        self._assemblies = {assembly.id: assembly for assembly in world.assemblies}
        self._clipping = clipping
        self._target = target
        self._prefab_ids = prefab_ids
        self.changes = ItemChanges(world.island_with_id(target.island_id), world.prefabs)
        self._new_groups = {
            path: self.changes.unused_group(path if target.beside_originals else group_name(path))
            for path in clipping.groups
        }
        self._frames: dict[str | None, tuple[AssemblyFrame, AssemblyFrame]] = {}
        self._keys: dict[str, str] = {}
        self._new_names: dict[str, str] = {}
        """Of the objects and the lines."""
        self._loose: dict[str, list[str]] = {"object": [], "marker": [], "line": []}

    def add_things(self, outdated: list[AssemblyInstance], progress: Progress) -> None:
        """Add the objects, markers, lines and instances. The `outdated` instances are made afresh."""
        clipping = self._clipping
        remade = set(outermost_groups(instance.path for instance in outdated))
        inner_first = sorted(clipping.instances, key=lambda instance: instance.path, reverse=True)
        things: tuple[Member, ...] = (*clipping.objects, *clipping.markers, *clipping.lines, *inner_first)
        for thing in track_progress(things, "Copying", progress):
            if isinstance(thing, AssemblyInstance) and thing.path in remade:
                frame = thing.replace(**reframed(thing, *self._frames_for(thing.group)))
                copy = self.changes.add_instance(self._assemblies, thing.assembly, frame, random_id())
                self._keys[member_key(thing)] = member_key(copy)
            elif not remade or remade.isdisjoint(enclosing_groups(thing.group)):
                self._add(thing)

    def copied_zone(self, zone: Zone) -> Zone:
        """Return a zone's copy."""
        source, target = self._frames_for(None)
        points = [source.position_in(target, *point) for point in zone.points]
        self.changes.check_on_island(zone.name, points)
        return zone.replace(name=self.changes.unused_name(zone.name), id=random_id(), points=points)

    def with_spots(self, world: World) -> tuple[World, tuple[int, ...]]:
        """Return the world with the ignitions and the water added, and their indices among the scenario's spots."""
        clipping = self._clipping
        if not (clipping.ignitions or clipping.water):
            return world, ()
        east_m, south_m = self._target.shift_m
        spots: tuple[Ignition | Water, ...] = (*clipping.ignitions, *clipping.water)
        for spot in spots:
            self.changes.check_on_island(f"the {spot.kind}", [(spot.x + east_m, spot.z + south_m)])
        west, north = self.changes.island.grid.origin
        ignitions = [self._on_copy(shifted_spot(one, west + east_m, north + south_m)) for one in clipping.ignitions]
        water = [shifted_spot(one, west + east_m, north + south_m) for one in clipping.water]
        old = self._target.scenario
        scenario = old.replace(ignitions=(*old.ignitions, *ignitions), water=(*old.water, *water))
        count = len(scenario.spots)
        indices = *range(len(old.ignitions), len(scenario.ignitions)), *range(count - len(water), count)
        return world.with_scenario(scenario), indices

    def copies(self) -> ItemSet:
        """Return the new groups, and the objects, markers and lines that are in none of them."""
        return ItemSet(
            self._target.island_id,
            groups=tuple(self._new_groups.values()),
            objects=tuple(self._loose["object"]),
            markers=tuple(self._loose["marker"]),
            lines=tuple(self._loose["line"]),
            scenario=self._target.scenario.name,
        )

    def _add(self, thing: Member) -> None:
        source, target = self._frames_for(thing.group)
        fields = reframed(thing, source, target) | {"id": random_id()}
        if isinstance(thing, Placement | ObjectLine):
            fields["prefab"] = self._prefab_ids[thing.prefab]
        if isinstance(thing, Placement):
            fields["luck"] = None
        if isinstance(thing, AssemblyInstance):
            fields["members"] = {id: self._keys[key] for id, key in thing.members.items() if key in self._keys}
        copy = self.changes.add(member_kind(thing), fields)
        self._keys[member_key(thing)] = member_key(copy)
        if isinstance(thing, Placement | ObjectLine) and isinstance(copy, Placement | ObjectLine):
            self._new_names[thing.name] = copy.name
        if source.group not in self._new_groups and not isinstance(copy, AssemblyInstance):
            self._loose[member_kind(copy)].append(copy.name)

    def _frames_for(self, group: str | None) -> tuple[AssemblyFrame, AssemblyFrame]:
        """Return the frames from which and to which the things in a group are copied."""
        if group not in self._frames:
            east_m, south_m = self._target.shift_m
            copied = next((path for path in enclosing_groups(group) if path in self._new_groups), None)
            kept = group if self._target.beside_originals else None
            self._frames[group] = (
                AssemblyFrame.create(group=copied or group),
                AssemblyFrame.create(
                    group=self._new_groups[copied] if copied else kept, east_m=east_m, south_m=south_m
                ),
            )
        return self._frames[group]

    def _on_copy(self, ignition: Ignition) -> Ignition:
        name, slash, part = (ignition.on or "").partition("/")
        line, dot, number = name.rpartition(".")
        if name in self._new_names:
            return ignition.replace(on=f"{self._new_names[name]}{slash}{part}")
        if line in self._new_names:
            return ignition.replace(on=f"{self._new_names[line]}{dot}{number}{slash}{part}")
        return detached(ignition)
