"""Edits to the selected prop or building."""

import math
from typing import Any

import numpy as np

from pyrelago.editor.app.session.extension import SelectionEditor
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.selected import SelectedObject
from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.assets import prefab_named
from pyrelago.world.edits.objects.placing import change_objects, rename_object, settle_object
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.item import random_id
from pyrelago.world.objects.placements import Placement

_ALLEY_M = 1.2
_MIN_BUILDING_WIDTH_M = 5.0
_MAX_COPY_STEPS = 50


def clamp_to_island(island: Island, placement: Placement, **changes: Any) -> Placement:
    """Return a placement with these changes, and with its position clamped to the island."""
    position = {name: float(changes.pop(name, getattr(placement, name))) for name in ("east_m", "south_m")}
    clamped = {
        name: min(max(round(offset_m, 2), 0), extent_m)
        for (name, offset_m), extent_m in zip(position.items(), island.grid.extent_m, strict=True)
    }
    return placement.replace(**clamped, **changes)


def _row_spacing_m(prefab: Prefab) -> float:
    """Return the spacing of copies in a row. Buildings get an alley, and kegs stay within each other's blast."""
    edges = [part.at[0] + sign * part.size[0] / 2 for part in prefab.parts for sign in (-1, 1)]
    width_m = max(edges) - min(edges)
    alley_m = _ALLEY_M if width_m > _MIN_BUILDING_WIDTH_M else 0.0
    return max(width_m + alley_m, *(0.7 * part.blast_m for part in prefab.parts))


def _free_position_beside(island: Island, placement: Placement, spacing_m: float) -> list[float]:
    """Return the east and south of the first free position in a placement's row."""
    turn = math.radians(placement.turn_deg)
    right = np.array([math.cos(turn), math.sin(turn)])
    taken = np.array([(other.east_m, other.south_m) for other in island.objects.placements])
    for steps in (*range(1, _MAX_COPY_STEPS), *range(-1, -_MAX_COPY_STEPS, -1)):
        position = np.add((placement.east_m, placement.south_m), steps * spacing_m * right)
        is_on_island = (position >= 0).all() and (position <= island.grid.extent_m).all()
        if is_on_island and np.hypot(*(taken - position).T).min() > 0.8 * spacing_m:
            return list(position.tolist())
    raise InputError(f"There is no room for a copy on either side of {placement.name}. Turn it, or move it.")


class ObjectEditor(SelectionEditor):
    """Edits the selected prop or building."""

    panel = "inspect"

    def __init__(self, session: Session) -> None:
        self._session = session
        self._selection = session.selection

    @property
    def selected(self) -> Placement | None:
        """The selected object's placement, or None."""
        selected = self._selection.selected
        return self._session.island.objects.by_name.get(selected.name) if isinstance(selected, SelectedObject) else None

    @property
    def part_is_removable(self) -> bool:
        """Whether a part is selected, and is not the object's last."""
        placement = self.selected
        if not (self._session.selected_part and placement):
            return False
        return len(self._prefab(placement).parts) - len(set(placement.missing)) > 1

    def select(self, name: str, part: str | None = None) -> None:
        """Select an object by name, and optionally one of its parts."""
        self._selection.select(SelectedObject(name, part))

    def with_added(self, world: World, placement: Placement) -> World:
        """Return a world with an object added to the current island, and the plants under it cleared."""
        island = world.island_with_id(self._session.island.id)
        placed = world.with_objects(
            island, island.objects.with_added([placement]), [prefab_named(world, placement.prefab)]
        )
        return settle_object(placed, placement.name, island=island.name, level=False)

    def edit(self, label: str, group: object = None, **changes: object) -> None:
        """Change the selected object's fields, as an undo step. Edits with the same `group` merge into one step."""
        session = self._session
        if (old := self.selected) and (new := clamp_to_island(session.island, old, **changes)) != old:
            world = change_objects(session.world, session.island, [new], ground=session.ground)
            session.document.edit(label, world, group and (old.name, group))

    def rename(self, name: str) -> None:
        """Rename the selected object."""
        session = self._session
        if old := self.selected:
            world = rename_object(session.world, old.name, name, island=session.island.name)
            session.selected_items.follow_rename(
                SelectedObject(old.name), SelectedObject(name.strip(), session.selected_part)
            )
            session.document.edit("Rename object", world)

    def copy(self) -> None:
        """Copy the selected object to the first free position on its right, or else its left, and select the copy."""
        if not (old := self.selected):
            return
        island = self._session.island
        east_m, south_m = _free_position_beside(island, old, _row_spacing_m(self._prefab(old)))
        name = island.objects.unused_name(old.prefab)
        new = clamp_to_island(island, old, name=name, id=random_id(), luck=None, east_m=east_m, south_m=south_m)
        self._selection.document.edit("Copy object", self.with_added(self._selection.world, new))
        self.select(name)

    def settle(self) -> None:
        """Level the ground and clear the plants under the selected object."""
        if self.selected:
            world = settle_object(self._selection.world, self.selected.name, island=self._session.island.name)
            self._selection.document.edit("Level under object", world)

    def remove(self) -> None:
        """Remove the selected object."""
        self._session.selected_items.remove()

    def remove_part(self) -> None:
        """Take the selected part out of its object."""
        if self.selected and self.part_is_removable:
            self.edit("Remove part", missing=(*self.selected.missing, self._session.selected_part))

    def restore_parts(self) -> None:
        """Put back all the parts that were taken out of the selected object."""
        self.edit("Restore parts", missing=())

    def _prefab(self, placement: Placement) -> Prefab:
        return self._selection.world.prefabs[placement.prefab]
