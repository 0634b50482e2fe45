"""Keeping each ignition that is `on` an object at its place on that object."""

from collections.abc import Sequence

import numpy as np

from pyrelago.world.assets.prefab import Part, PrefabLibrary
from pyrelago.world.core.errors import InputError
from pyrelago.world.model.island import Island
from pyrelago.world.objects.placements import Placement
from pyrelago.world.objects.poses import bases, pose_rows, without_noise
from pyrelago.world.scenario.scenario import Ignition, Scenario

_MAX_HEIGHT_M = Ignition.quantities()["height_m"].high


def with_ignitions_placed(scenario: Scenario, islands: Sequence[Island], prefabs: PrefabLibrary) -> Scenario:
    """Return the scenario with each ignition moved to where its object now is.

    One whose object is missing stays where it was, and still names it. If it was never anywhere, that is an
    `InputError`.
    """
    placed = tuple(_placed(ignition, islands, prefabs) if ignition.on else ignition for ignition in scenario.ignitions)
    return scenario if placed == scenario.ignitions else scenario.model_copy(update={"ignitions": placed})


def island_of_object(ignition: Ignition, islands: Sequence[Island], prefabs: PrefabLibrary) -> Island:
    """Return the island that has the object which an ignition is on, or raise `InputError`.

    Each island has its own names, so an ignition whose x and z lie on an island means that island's object.
    """
    under = [island for island in islands if _has_position(ignition) and island.grid.cell_at(ignition.x, ignition.z)]
    having = [island for island in under or islands if _named_parts(ignition, island, prefabs)]
    if len(having) == 1:
        return having[0]
    if not having:
        what = "part" if "/" in (ignition.on or "") else "object"
        raise InputError(
            f"An ignition is on {ignition.on!r}, and there is no {what} of that name. Move the ignition, or remove it."
        )
    names = " and ".join(repr(island.name) for island in having)
    raise InputError(f"An ignition is on {ignition.on!r}, which {names} each have. Give it an x and a z on one.")


def lit_object_id(ignition: Ignition, island: Island, prefabs: PrefabLibrary) -> str | None:
    """Return the id of the one part that an ignition on an object lights, or None if the island lacks the object.

    That is the nearest part that can burn. It is found in the prefab's frame, so it is the same in any pose.
    """
    parts = _named_parts(ignition, island, prefabs)
    if not parts:
        return None
    placement = island.objects.by_name[_object_name(ignition)]
    if len(prefabs[placement.prefab].parts) == 1:
        return placement.name
    burning = [part for part in parts if part.flammability] or parts
    nearest = min(burning, key=lambda part: _distance_m(part, ignition.offset or parts[0].at))
    return f"{placement.name}/{nearest.id}"


def attached_to(ignition: Ignition, placement: Placement, island: Island) -> Ignition:
    """Return an ignition that follows a placement, from where it is now."""
    west, north = island.grid.origin
    position = (
        ignition.x - west - placement.east_m,
        ignition.height_m - placement.lift_m,
        ignition.z - north - placement.south_m,
    )
    offset = np.linalg.solve(bases(pose_rows([placement]))[0], position)
    return ignition.replace(on=placement.name, offset=tuple(map(without_noise, offset.tolist())))


def detached(ignition: Ignition) -> Ignition:
    """Return an ignition that stays where it is now."""
    return ignition.replace(on=None, offset=None)


def object_under(ignition: Ignition, island: Island) -> str | None:
    """Return the name of the placement on this island that an ignition follows, if it follows one."""
    return _object_name(ignition) if ignition.on and island.grid.cell_at(ignition.x, ignition.z) else None


def _placed(ignition: Ignition, islands: Sequence[Island], prefabs: PrefabLibrary) -> Ignition:
    try:
        island = island_of_object(ignition, islands, prefabs)
    except InputError:
        if ignition.offset or _has_position(ignition):
            return ignition
        raise
    placement = island.objects.by_name[_object_name(ignition)]
    offset = ignition.offset or _named_parts(ignition, island, prefabs)[0].at
    east_m, up_m, south_m = (bases(pose_rows([placement]))[0] @ offset).tolist()
    position = np.clip((placement.east_m + east_m, placement.south_m + south_m), 0, island.grid.extent_m)
    x, z = map(without_noise, (position + island.grid.origin).tolist())
    height_m = without_noise(min(max(placement.lift_m + up_m, 0), _MAX_HEIGHT_M))
    return ignition.replace(x=x, z=z, height_m=height_m, offset=offset)


def _has_position(ignition: Ignition) -> bool:
    """Return whether an ignition has an x and a z. Both are 0 for one that was given only its object."""
    return bool(ignition.x or ignition.z)


def _object_name(ignition: Ignition) -> str:
    return (ignition.on or "").partition("/")[0]


def _named_parts(ignition: Ignition, island: Island, prefabs: PrefabLibrary) -> list[Part]:
    """Return the part that an ignition is on, or all its object's: those that catch best first, the lowest first."""
    name, _, part_id = (ignition.on or "").partition("/")
    placement = island.objects.by_name.get(name)
    if placement is None:
        return []
    present = (part for part in prefabs[placement.prefab].parts if part.id not in placement.missing)
    named = (part for part in present if part_id in ("", part.id))
    return sorted(named, key=lambda part: (-part.flammability, part.at[1]))


def _distance_m(part: Part, point: Sequence[float]) -> float:
    """Return the distance from a part's box to a point, to the centimetre so that parts which touch there tie."""
    half_size = np.divide(part.size, 2)
    outside = abs(np.subtract(point, part.at) - (0, half_size[1], 0)) - half_size
    return round(float(np.linalg.norm(outside.clip(0))), 2)
