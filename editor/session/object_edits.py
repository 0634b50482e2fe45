"""Edits to the picked prop or building."""

import math
from collections.abc import Callable
from typing import Any

from pyrelago.editor.session.selection import PickedObject, Selection
from pyrelago.world.island import Island
from pyrelago.world.kit import frontier_kit
from pyrelago.world.model import World
from pyrelago.world.objects import Placement
from pyrelago.world.prefab import Kit, Prefab

_ALLEY_M, _BUILDING_LEAST_M = 1.2, 5.0


def on_island(island: Island, placement: Placement, **changes: Any) -> Placement:
    """With these changes, but kept from leaving the island."""
    place = {name: float(changes.pop(name, getattr(placement, name))) for name in ("east_m", "south_m")}
    held = {
        name: min(max(round(at, 2), 0), most)
        for (name, at), most in zip(place.items(), island.grid.extent_m, strict=True)
    }
    return placement.replace(**held, **changes)


class ObjectEdits:
    def __init__(self, selection: Selection, island: Callable[[], Island]) -> None:
        self._selection, self._island = selection, island
        self._offered: tuple[Kit | None, Kit] = None, Kit()

    @property
    def kit(self) -> Kit:
        """What can be placed: the world's own prefabs, and those of the frontier kit that it lacks."""
        own = self._selection.world.kit
        if self._offered[0] is not own:
            self._offered = own, own.including(frontier_kit().prefabs)
        return self._offered[1]

    @property
    def placement(self) -> Placement | None:
        picked = self._selection.picked
        return self._island().objects.by_name.get(picked.name) if isinstance(picked, PickedObject) else None

    @property
    def part(self) -> str | None:
        picked, placement = self._selection.picked, self.placement
        if isinstance(picked, PickedObject) and placement and picked.part not in placement.missing:
            return picked.part
        return None

    @property
    def part_is_removable(self) -> bool:
        placement = self.placement
        return bool(self.part and placement and len(self._prefab(placement).parts) - len(set(placement.missing)) > 1)

    def pick(self, name: str, part: str | None = None) -> None:
        self._selection.pick(PickedObject(name, part))

    def adding(self, world: World, placement: Placement) -> World:
        island = world.island_with_id(self._island().id)
        return world.with_objects(island, island.objects.adding([placement]), [self.kit[placement.prefab]])

    def replacing(self, world: World, name: str, *heirs: Placement) -> World:
        island = world.island_with_id(self._island().id)
        return world.with_objects(island, island.objects.replacing(name, *heirs))

    def edit(self, label: str, group: object = None, **changes: object) -> None:
        if (old := self.placement) and (new := on_island(self._island(), old, **changes)) != old:
            world = self.replacing(self._selection.world, old.name, new)
            self._selection.picked = PickedObject(new.name, self.part)
            self._selection.document.edit(label, world, group and (old.name, group))

    def turn(self, by_deg: float) -> None:
        if self.placement:
            self.edit("Turn object", "turn", turn_deg=(self.placement.turn_deg + by_deg) % 360)

    def copy(self) -> None:
        """The copy stands to its right, so that copies in turn make a street or a fence."""
        if old := self.placement:
            edges = [part.at[0] + way * part.size[0] / 2 for part in self._prefab(old).parts for way in (-1, 1)]
            width_m, turn = max(edges) - min(edges), math.radians(old.turn_deg)
            step_m, island = width_m + _ALLEY_M * (width_m > _BUILDING_LEAST_M), self._island()
            place = {"east_m": old.east_m + step_m * math.cos(turn), "south_m": old.south_m + step_m * math.sin(turn)}
            new = on_island(island, old, name=island.objects.free_name(old.prefab), **place)
            self._selection.document.edit("Copy object", self.adding(self._selection.world, new))
            self.pick(new.name)

    def remove(self) -> None:
        if self.placement:
            self._selection.document.edit("Remove object", self.replacing(self._selection.world, self.placement.name))

    def remove_part(self) -> None:
        if self.placement and self.part_is_removable:
            self.edit("Remove part", missing=(*self.placement.missing, self.part))

    def restore_parts(self) -> None:
        self.edit("Restore parts", missing=())

    def _prefab(self, placement: Placement) -> Prefab:
        return self._selection.world.kit[placement.prefab]
