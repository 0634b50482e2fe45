"""`ItemSet`: any number of things of any kinds on one island, which an edit treats together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.groups import enclosing_groups
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.markers import Marker
from pyrelago.world.objects.placements import Placement


@dataclass(frozen=True)
class ItemSet:
    """Names things on an island, and by their indices things in one scenario. It holds none of their values."""

    island_id: str
    groups: tuple[str, ...] = ()
    objects: tuple[str, ...] = ()
    markers: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()
    zones: tuple[str, ...] = ()
    modifiers: tuple[str, ...] = ()
    scenario: str = ""
    spots: tuple[int, ...] = ()
    guards: tuple[int, ...] = ()
    crowds: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        on_island = self.groups or self.objects or self.markers or self.lines or self.zones or self.modifiers
        return bool(on_island or self.spots or self.guards or self.crowds)

    @classmethod
    def named(cls, island: Island, names: Iterable[str]) -> ItemSet:
        """Create the set of the objects, lines, markers and groups with these names, looked for in that order."""
        found: dict[str, list[str]] = {"objects": [], "lines": [], "markers": [], "groups": []}
        for name in dict.fromkeys([names] if isinstance(names, str) else names):
            found[_kind_named(island, name)].append(name)
        return replace(cls(island.id), **{kind: tuple(names) for kind, names in found.items()})  # type: ignore[arg-type]

    def with_members(self, island: Island) -> ItemSet:
        """Return the set with all that is in its groups listed too, and with a line in place of any of its pieces."""
        inner = _groups_within(self.groups, island.groups) if self.groups else frozenset()
        by_group = island.objects.names_by_group
        names = dict.fromkeys(chain(self.objects, *(by_group.get(path, ()) for path in sorted(inner))))
        placements = [island.objects.by_name[name] for name in names]
        whole_lines = {placement.line for placement in placements if placement.line and island.line(placement.line)}
        chosen_markers = set(self.markers)
        return replace(
            self,
            objects=tuple(placement.name for placement in placements if placement.line not in whole_lines),
            markers=tuple(one.name for one in island.markers if one.name in chosen_markers or one.group in inner),
            lines=tuple(
                line.name
                for line in island.lines
                if line.name in self.lines or line.name in whole_lines or line.group in inner
            ),
        )

    def records(self, island: Island) -> list[Placement | Marker | ObjectLine]:
        """Return the objects, markers and lines that the set lists. `with_members` lists those of its groups too."""
        markers = set(self.markers)
        lines = set(self.lines)
        return [
            *map(island.objects.by_name.__getitem__, self.objects),
            *(marker for marker in (island.markers if markers else ()) if marker.name in markers),
            *(line for line in (island.lines if lines else ()) if line.name in lines),
        ]

    def placement_names(self, island: Island) -> list[str]:
        """Return the names of all the set's placements: its own, its groups' and its lines' pieces."""
        members = self.with_members(island)
        return [*members.objects, *chain(*(island.objects.names_by_line.get(name, ()) for name in members.lines))]

    def shapes_ground(self, island: Island) -> bool:
        """Return whether moving or removing the set changes heights: it has modifiers, or objects on pads."""
        pads = island.stack.pads
        objects = map(island.objects.by_name.__getitem__, self.with_members(island).objects if pads else ())
        return bool(self.modifiers) or any(placement.id in pads for placement in objects)

    def positions(self, world: World) -> Array:
        """Return every position that says where the set's things are, as rows of east and south on the island."""
        island = world.island_with_id(self.island_id)
        members = self.with_members(island)
        chosen_markers = set(members.markers)
        standing = [
            *(island.objects.by_name[name] for name in members.objects),
            *(marker for marker in island.markers if marker.name in chosen_markers),
        ]
        positions = [(item.east_m, item.south_m) for item in standing]
        positions += [point for line in island.lines if line.name in members.lines for point in line.points]
        positions += [point for zone in island.zones if zone.name in self.zones for point in zone.points]
        positions += [point for name in self.modifiers for point in island.stack.by_name[name].positions]
        west, north = island.grid.origin
        positions += [(x - west, z - north) for x, z in self._scenario_positions(world)]
        return np.array(positions, float).reshape(-1, 2)

    def _scenario_positions(self, world: World) -> Iterator[tuple[float, float]]:
        if self.spots or self.guards or self.crowds:
            scenario = world.scenario(self.scenario)
            yield from ((x, z) for index in self.spots for x, _, z in scenario.spots[index].ends)
            yield from (corner for index in self.guards for corner in scenario.guards[index].route)
            yield from (corner for index in self.crowds for corner in scenario.crowds[index].route)


@lru_cache(maxsize=8)
def _groups_within(outer: tuple[str, ...], groups: frozenset[str]) -> frozenset[str]:
    """Return those of an island's groups that are, or are inside, any of some. Each step of a drag asks again."""
    chosen = set(outer)
    return frozenset(path for path in groups if not chosen.isdisjoint(enclosing_groups(path)))


def _kind_named(island: Island, name: str) -> str:
    if name in island.objects.indices:
        return "objects"
    if island.line(name):
        return "lines"
    if island.marker(name):
        return "markers"
    if name in island.groups:
        return "groups"
    raise InputError(f"There is no object, line, marker or group called {name!r} on {island.name!r}.")
