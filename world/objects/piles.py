"""The limit on how densely objects may be piled up.

In a pile every object is every other's neighbour, so the cost of a fire grows with the square of their number.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_PILE_OBJECTS, MAX_PILE_PARTS_PER_PREFAB, MIN_PILE_SQUARE_M
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.placements import Placement

LIKELY_CAUSE = "Their places are probably in another unit than metres, such as kilometres or degrees"


class ObjectPile(NamedTuple):
    """The objects of one size class that stand in one square."""

    object_count: int
    side_m: float
    first: Placement


def check_piles(objects: IslandObjects, prefabs: PrefabLibrary, before: IslandObjects | None = None) -> None:
    """Raise `InputError` if too many objects stand in one square.

    A pile that is no larger than it was `before` passes, so that it can be mended. If only a few placements have
    changed since then, only the squares round those are counted.
    """
    if before is None and _is_free_of_piles(objects.base, prefabs):
        before = objects.base
    changed = objects.changed_since(before) if before else None
    moved = None if changed is None else [objects.at(index) for index in changed]
    pile = _largest_pile(_placements_round(moved, objects, prefabs), prefabs)
    if pile is None or pile.object_count <= MAX_PILE_OBJECTS:
        return
    old = _largest_pile(_placements_round(moved, before, prefabs), prefabs) if before else None
    if old is None or pile.object_count > old.object_count:
        raise InputError(
            f"{pile.object_count:,} objects are piled in the {pile.side_m:g} m square that holds "
            f"{pile.first.name!r}, at ({pile.first.east_m:g}, {pile.first.south_m:g}), and the limit is "
            f"{MAX_PILE_OBJECTS}, with each part as one. {LIKELY_CAUSE}. Spread them out, or remove some."
        )


def check_plant_piles(east_m: Array, south_m: Array) -> None:
    """Raise `InputError` if too many of the plants that are to be added stand in one square."""
    squares, counts = np.unique(np.column_stack([east_m, south_m]) // MIN_PILE_SQUARE_M, axis=0, return_counts=True)
    if counts.max(initial=0) > MAX_PILE_OBJECTS:
        east, south = squares[counts.argmax()] * MIN_PILE_SQUARE_M
        raise InputError(
            f"{counts.max():,} plants are piled in the {MIN_PILE_SQUARE_M:g} m square at ({east:g}, {south:g}), and "
            f"the limit is {MAX_PILE_OBJECTS}. {LIKELY_CAUSE}."
        )


@lru_cache(maxsize=4)
def _is_free_of_piles(objects: IslandObjects, prefabs: PrefabLibrary) -> bool:
    pile = _largest_pile(objects.placements, prefabs)
    return pile is None or pile.object_count <= MAX_PILE_OBJECTS


def _placements_round(
    moved: list[Placement] | None, objects: IslandObjects, prefabs: PrefabLibrary
) -> Sequence[Placement]:
    """Return at least the placements that are in the moved ones' squares, or with None all."""
    if moved is None:
        return objects.placements
    sides_m = _square_sides_m(moved, prefabs)
    positions = np.array([(placement.east_m, placement.south_m) for placement in moved]).reshape(-1, 2)
    centres = (positions // sides_m[:, None] + 0.5) * sides_m[:, None]
    return [objects.at(index) for index in objects.near(centres, 0.499 * sides_m)]


def _largest_pile(placements: Sequence[Placement], prefabs: PrefabLibrary) -> ObjectPile | None:
    if not placements:
        return None
    part_counts = {prefab.id: min(len(prefab.parts), MAX_PILE_PARTS_PER_PREFAB) for prefab in prefabs.entries}
    side_m = _square_sides_m(placements, prefabs)
    columns = np.array([placement.east_m for placement in placements]) // side_m
    rows = np.array([placement.south_m for placement in placements]) // side_m
    squares = (side_m * 2**16 + rows) * 2**16 + columns
    _, first_indices, square_indices = np.unique(squares, return_index=True, return_inverse=True)
    counts = np.bincount(square_indices, [part_counts[placement.prefab] for placement in placements])
    first = int(first_indices[counts.argmax()])
    return ObjectPile(int(counts.max()), float(side_m[first]), placements[first])


def _square_sides_m(placements: Sequence[Placement], prefabs: PrefabLibrary) -> Array:
    """Return the side of the squares in which each is counted: its width or depth, rounded up to a power of two."""
    widths_m = {id: np.ptp(prefabs[id].bounds, axis=0)[::2].max() for id in {one.prefab for one in placements}}
    scaled_m = np.array([widths_m[placement.prefab] * placement.scale for placement in placements])
    return np.asarray(2 ** np.ceil(np.log2(np.maximum(scaled_m, MIN_PILE_SQUARE_M))))
