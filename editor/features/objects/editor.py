"""Edits to the picked prop or building."""

import math
from typing import Any

import numpy as np

from pyrelago.editor.app.session.extension import SelectionEditor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import SelectedObject
from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.assets import prefab_named
from pyrelago.world.edits.objects import settle_object
from pyrelago.world.edits.zones import with_place_renamed
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.placements import Placement

_ALLEY_M = 1.2
_BUILDING_LEAST_M = 5.0
_MOST_STEPS = 50


def clamp_to_island(island: Island, placement: Placement, **changes: Any) -> Placement:
    """With these changes, but kept from leaving the island."""
    place = {name: float(changes.pop(name, getattr(placement, name))) for name in ("east_m", "south_m")}
    held = {
        name: min(max(round(at, 2), 0), most)
        for (name, at), most in zip(place.items(), island.grid.extent_m, strict=True)
    }
    return placement.replace(**held, **changes)


def _pitch_m(prefab: Prefab) -> float:
    """From one to the next in a row: buildings have an alley between them, and kegs are well within their blast."""
    edges = [part.at[0] + way * part.size[0] / 2 for part in prefab.parts for way in (-1, 1)]
    width_m = max(edges) - min(edges)
    return max(width_m + _ALLEY_M * (width_m > _BUILDING_LEAST_M), *(0.7 * part.blast_m for part in prefab.parts))


class ObjectEditor(SelectionEditor):
    """Edits the selected prop or building."""

    panel = "inspect"

    def __init__(self, session: Session) -> None:
        self._session = session
        self._selection = session.selection

    @property
    def selected(self) -> Placement | None:
        picked = self._selection.selected
        return self._session.island.objects.by_name.get(picked.name) if isinstance(picked, SelectedObject) else None

    @property
    def part_is_removable(self) -> bool:
        placement = self.selected
        return bool(
            self._session.selected_part
            and placement
            and len(self._prefab(placement).parts) - len(set(placement.missing)) > 1
        )

    def select(self, name: str, part: str | None = None) -> None:
        self._selection.select(SelectedObject(name, part))

    def with_added(self, world: World, placement: Placement) -> World:
        """The plants under it are cleared."""
        island = world.island_with_id(self._session.island.id)
        placed = world.with_objects(
            island, island.objects.with_added([placement]), [prefab_named(world, placement.prefab)]
        )
        return settle_object(placed, placement.name, island=island.name, level=False)

    def with_replaced(self, world: World, name: str, *heirs: Placement) -> World:
        island = world.island_with_id(self._session.island.id)
        return world.with_objects(island, island.objects.with_replaced(name, *heirs))

    def edit(self, label: str, group: object = None, **changes: object) -> None:
        if (old := self.selected) and (new := clamp_to_island(self._session.island, old, **changes)) != old:
            world = self.with_replaced(self._selection.world, old.name, new)
            world = with_place_renamed(world, self._session.island, old.name, new.name)
            self._selection.selected = SelectedObject(new.name, self._session.selected_part)
            self._selection.document.edit(label, world, group and (old.name, group))

    def rename(self, name: str) -> None:
        if self.selected:
            self.edit("Rename object", **dict(self.selected.with_name(name)))

    def turn(self, by_deg: float) -> None:
        if self.selected:
            self.edit("Turn object", "turn", turn_deg=(self.selected.turn_deg + by_deg) % 360)

    def copy(self) -> None:
        """The copy takes the first free place to its right, or else its left, so that copies make a street."""
        if not (old := self.selected):
            return
        island = self._session.island
        turn = math.radians(old.turn_deg)
        step_m = _pitch_m(self._prefab(old))
        taken = np.array([(one.east_m, one.south_m) for one in island.objects.placements])
        for steps in (*range(1, _MOST_STEPS), *range(-1, -_MOST_STEPS, -1)):
            place = np.add((old.east_m, old.south_m), steps * step_m * np.array([math.cos(turn), math.sin(turn)]))
            if (
                (place >= 0).all()
                and (place <= island.grid.extent_m).all()
                and np.hypot(*(taken - place).T).min() > 0.8 * step_m
            ):
                name = island.objects.unused_name(old.prefab)
                (east_m, south_m) = place.tolist()
                new = clamp_to_island(island, old, name=name, luck=None, east_m=east_m, south_m=south_m)
                self._selection.document.edit("Copy object", self.with_added(self._selection.world, new))
                self.select(name)
                return
        raise InputError(f"There is no room for a copy on either side of {old.name}. Turn it, or move it.")

    def settle(self) -> None:
        if self.selected:
            world = settle_object(self._selection.world, self.selected.name, island=self._session.island.name)
            self._selection.document.edit("Level under object", world)

    def remove(self) -> None:
        if self.selected:
            self._selection.document.edit(
                "Remove object", self.with_replaced(self._selection.world, self.selected.name)
            )

    def remove_part(self) -> None:
        if self.selected and self.part_is_removable:
            self.edit("Remove part", missing=(*self.selected.missing, self._session.selected_part))

    def restore_parts(self) -> None:
        self.edit("Restore parts", missing=())

    def _prefab(self, placement: Placement) -> Prefab:
        return self._selection.world.prefabs[placement.prefab]
