"""The limit on how densely objects may be piled up.

In a pile every object is every other's neighbour, so the cost of a fire grows with the square of their number.
"""

from typing import NamedTuple

import numpy as np

from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_PILE_OBJECTS, MAX_PILE_PARTS_PER_PREFAB, MIN_PILE_SQUARE_M
from pyrelago.world.objects.placements import IslandObjects, Placement

LIKELY_CAUSE = "Their places are probably in another unit than metres, such as kilometres or degrees"


class ObjectPile(NamedTuple):
    """The objects of one size class that stand in one square."""

    object_count: int
    side_m: float
    first: Placement


def check_piles(objects: IslandObjects, prefabs: PrefabLibrary, before: IslandObjects | None = None) -> None:
    """Raise `InputError` if too many objects stand in one square.

    A pile that is no larger than it was `before` passes, so that it can be mended.
    """
    pile = _largest_pile(objects, prefabs)
    if pile is None or pile.object_count <= MAX_PILE_OBJECTS:
        return
    old = _largest_pile(before, prefabs) if before else None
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


def _largest_pile(objects: IslandObjects, prefabs: PrefabLibrary) -> ObjectPile | None:
    placements = objects.placements
    if not placements:
        return None
    sides = {id: _square_m(prefabs[id]) for id in {placement.prefab for placement in placements}}
    part_counts = {id: min(len(prefabs[id].parts), MAX_PILE_PARTS_PER_PREFAB) for id in sides}
    side_m = np.array([sides[placement.prefab] for placement in placements])
    columns = np.array([placement.east_m for placement in placements]) // side_m
    rows = np.array([placement.south_m for placement in placements]) // side_m
    squares = (side_m * 2**16 + rows) * 2**16 + columns
    _, first_indices, square_indices = np.unique(squares, return_index=True, return_inverse=True)
    counts = np.bincount(square_indices, [part_counts[placement.prefab] for placement in placements])
    first = int(first_indices[counts.argmax()])
    return ObjectPile(int(counts.max()), float(side_m[first]), placements[first])


def _square_m(prefab: Prefab) -> float:
    """Return the side of the squares in which a prefab is counted: its width or depth, rounded up to a power of two."""
    centres = np.array([part.at[::2] for part in prefab.parts])
    half_sizes = np.array([part.size[::2] for part in prefab.parts]) / 2
    extent_m = ((centres + half_sizes).max(0) - (centres - half_sizes).min(0)).max()
    return float(2 ** np.ceil(np.log2(max(extent_m, MIN_PILE_SQUARE_M))))
