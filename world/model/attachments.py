"""Keeping each ignition that is `on` an object at its place on that object."""

from collections.abc import Sequence

import numpy as np

from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.core.errors import InputError
from pyrelago.world.model.island import Island
from pyrelago.world.objects.placements import Placement
from pyrelago.world.objects.poses import bases, pose_rows, without_noise
from pyrelago.world.scenario.scenario import Ignition, Scenario

_MAX_HEIGHT_M = Ignition.quantities()["height_m"].high


def with_ignitions_placed(scenario: Scenario, islands: Sequence[Island], prefabs: PrefabLibrary) -> Scenario:
    """Return the scenario with each ignition moved to where its object now is.

    One whose object has gone stays where it was, on nothing. One that never had its object raises `InputError`.
    """
    if not any(ignition.on for ignition in scenario.ignitions):
        return scenario
    placed = tuple(_placed(ignition, islands, prefabs) if ignition.on else ignition for ignition in scenario.ignitions)
    return scenario if placed == scenario.ignitions else scenario.model_copy(update={"ignitions": placed})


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
    return ignition.on.partition("/")[0] if ignition.on and island.grid.cell_at(ignition.x, ignition.z) else None


def _placed(ignition: Ignition, islands: Sequence[Island], prefabs: PrefabLibrary) -> Ignition:
    name, _, part_id = (ignition.on or "").partition("/")
    island = _island_of(ignition, name, islands)
    if island is None:
        return detached(ignition)
    placement = island.objects.by_name[name]
    offset = ignition.offset or _default_offset(placement, prefabs[placement.prefab], part_id)
    east_m, up_m, south_m = (bases(pose_rows([placement]))[0] @ offset).tolist()
    position = np.clip((placement.east_m + east_m, placement.south_m + south_m), 0, island.grid.extent_m)
    x, z = map(without_noise, (position + island.grid.origin).tolist())
    height_m = without_noise(min(max(placement.lift_m + up_m, 0), _MAX_HEIGHT_M))
    return ignition.replace(x=x, z=z, height_m=height_m, offset=offset)


def _island_of(ignition: Ignition, name: str, islands: Sequence[Island]) -> Island | None:
    """Return the island that has an ignition's object. Where several have the name, its x and z tell which."""
    having = [island for island in islands if name in island.objects.by_name]
    under = [island for island in having if island.grid.cell_at(ignition.x, ignition.z)]
    if ignition.offset is not None and (under or any(one.grid.cell_at(ignition.x, ignition.z) for one in islands)):
        return next(iter(under), having[0] if len(having) == 1 and (ignition.x, ignition.z) == (0, 0) else None)
    if not having:
        raise InputError(f"An ignition is on {name!r}, and there is no object of that name.")
    if len(having) == 1:
        return having[0]
    if under and (ignition.x, ignition.z) != (0, 0):
        return under[0]
    names = " and ".join(repr(island.name) for island in having)
    raise InputError(f"An ignition is on {name!r}, which {names} each have. Give it an x and a z on one of them.")


def _default_offset(placement: Placement, prefab: Prefab, part_id: str) -> tuple[float, float, float]:
    """Return the middle of the underside of the named part, or else of the lowest of those that catch most readily."""
    parts = [part for part in prefab.parts if part.id not in placement.missing and part_id in ("", part.id)]
    if not parts:
        raise InputError(f"An ignition is on the part {part_id!r} of {placement.name!r}, which has no such part.")
    return max(parts, key=lambda part: (part.flammability, -part.at[1])).at
