"""`Clipping`: copies of some things, apart from any world."""

from dataclasses import replace
from typing import TypeVar

from pydantic import Field

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.record import Coordinate, Record
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.model.attachments import detached, object_under
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.assembly import Assembly, needed_assemblies
from pyrelago.world.objects.assemblies.frames import AssemblyInstance
from pyrelago.world.objects.groups import enclosing_groups, outermost_groups
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.markers import Marker
from pyrelago.world.objects.placements import Placement
from pyrelago.world.scenario.scenario import Ignition, Spot, Water
from pyrelago.world.scenario.zones import Zone

_Spot = TypeVar("_Spot", bound=Spot)


class Clipping(Record):
    """Things as they stood on an island. All positions, those of ignitions too, are from that island's origin."""

    middle: tuple[Coordinate, Coordinate] = Field(description="The point that goes under the mouse")
    groups: tuple[str, ...] = Field((), description="The groups that were copied whole")
    objects: tuple[Placement, ...] = ()
    markers: tuple[Marker, ...] = ()
    lines: tuple[ObjectLine, ...] = ()
    zones: tuple[Zone, ...] = ()
    ignitions: tuple[Ignition, ...] = ()
    water: tuple[Water, ...] = ()
    instances: tuple[AssemblyInstance, ...] = ()
    assemblies: tuple[Assembly, ...] = Field((), description="Each after those that it holds")

    @property
    def prefab_ids(self) -> set[str]:
        """The ids of all the prefabs that the things need."""
        ids = {one.prefab for one in self.objects} | {line.prefab for line in self.lines}
        return ids.union(*(assembly.prefab_ids for assembly in self.assemblies))


def copyable(items: ItemSet) -> ItemSet:
    """Return those of a set's things that can be copied: all but modifiers, guards and crowds."""
    return replace(items, modifiers=(), guards=(), crowds=())


def copy_items(world: World, items: ItemSet) -> Clipping:
    """Return copies of a set's things. An ignition stays on its object only if that is copied too."""
    items = copyable(items)
    if not items:
        raise InputError(
            "Modifiers, guards and crowds cannot be copied. Select objects, markers, lines, zones or ignitions."
        )
    island = world.island_with_id(items.island_id)
    members = items.with_members(island)
    records = members.records(island)
    west, north = island.grid.origin
    spots = [world.scenario(items.scenario).spots[index] for index in sorted(items.spots)]
    copied = set(items.placement_names(island))
    ignitions = (spot for spot in spots if isinstance(spot, Ignition))
    groups = set(items.groups)
    instances = [one for one in island.instances.values() if not groups.isdisjoint(enclosing_groups(one.path))]
    return Clipping(
        middle=items.positions(world).mean(0).round(2).tolist(),
        groups=outermost_groups(items.groups),
        objects=[one.replace(line=None) if one.line else one for one in records if isinstance(one, Placement)],
        markers=[one for one in records if isinstance(one, Marker)],
        lines=[one for one in records if isinstance(one, ObjectLine)],
        zones=[zone for zone in island.zones if zone.name in items.zones],
        ignitions=[
            shifted_spot(one if object_under(one, island) in copied else detached(one), -west, -north)
            for one in ignitions
        ],
        water=[shifted_spot(spot, -west, -north) for spot in spots if isinstance(spot, Water)],
        instances=instances,
        assemblies=needed_assemblies(world.assemblies, (instance.assembly for instance in instances)),
    )


def shifted_spot(spot: _Spot, east_m: float, south_m: float) -> _Spot:
    """Return an ignition or a drop of water, moved."""
    to = spot.to and (spot.to[0] + east_m, spot.to[1] + south_m)
    return spot.replace(x=spot.x + east_m, z=spot.z + south_m, to=to)
