"""Why something does not burn: an object, a cell, or the spot where an ignition is put."""

from enum import Enum, auto

import numpy as np

from pyrelago.fire.analysis.ground_paths import Cell
from pyrelago.fire.fuel.materials import calm_rates_m_s, fuel_table
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.inputs.ignitions import pack_water, spot_shape
from pyrelago.world.core.arrays import Array
from pyrelago.world.model.attachments import lit_object_id
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.parts import OBJECT_SHAPE, build_part_table, outline_distances_m
from pyrelago.world.objects.spatial_index import placements_along
from pyrelago.world.scenario.scenario import Ignition, Scenario
from pyrelago.world.terrain.surface import SEA_LEVEL_M


class Protection(Enum):
    """What keeps an object or a cell from burning: it is fireproof, wet, or beyond every ignition's reach."""

    FIREPROOF = auto()
    WATER = auto()
    REACH = auto()


def find_protection(conditions: FireConditions, subject: int | Cell) -> Protection | None:
    """Return what protects an unburnt object or cell, or None if it is only that no fire came near enough."""
    island = conditions.island
    grid = conditions.island.grid
    if isinstance(subject, int):
        record = conditions.parts.objects[subject]
        position = np.array([record["shape"]["x"], record["shape"]["z"]])
        burns = record["flammability"] > 0
    else:
        fuel = conditions.fuels[island.material.value(*subject)]
        dryness = conditions.params["dryness"][0]
        enough = calm_rates_m_s(fuel, island.flammability.value(*subject), dryness, conditions.settings) > 0
        position = np.multiply(subject[::-1], grid.spacing_m)
        burns = enough and island.height.value(*subject) > SEA_LEVEL_M
    if not burns:
        return Protection.FIREPROOF
    if (_gaps_m(pack_water(conditions.water, grid)["shape"], position) == 0).any():
        return Protection.WATER
    shapes = [spot_shape(ignition, grid, ignition.radius_m + ignition.reach_m) for ignition in conditions.ignitions]
    reaches = np.array(shapes, OBJECT_SHAPE)
    limited = conditions.ignitions and all(ignition.reach_m for ignition in conditions.ignitions)
    return Protection.REACH if limited and _gaps_m(reaches, position).all() else None


def explain_failed_ignition(world: World, scenario: Scenario, ignition: Ignition) -> str | None:
    """Return a message that says why a point ignition can light nothing, and what to do about it.

    The result is None if the ignition may light something, as any line or area may.
    """
    island = world.island_under(ignition)
    cell = island.grid.cell_at(ignition.x, ignition.z)
    assert cell is not None
    where = f"The ignition at ({ignition.x:.0f}, {ignition.z:.0f})"
    if ignition.to or ignition.radius_m:
        return None
    position = np.subtract((ignition.x, ignition.z), island.grid.origin)
    drops = pack_water(scenario.water, island.grid)
    if (_gaps_m(drops["shape"][drops["time_s"] <= ignition.time_s], position) == 0).any():
        return f"{where} is where water has already fallen. Light it sooner, or move it."
    if _lights_an_object(world, ignition, island):
        return None
    if ignition.on:
        where = f"The ignition on {ignition.on!r}, which cannot burn,"
    if ignition.height_m > world.fire.touch_m:
        return f"{where} is {ignition.height_m:g} m up, with nothing there that burns. Lower it, or move it."
    index = int(island.material.value(*cell))
    flammability = float(island.flammability.value(*cell))
    if island.holes.value(*cell):
        return f"{where} is over a hole, so nothing burns there. Move it onto the ground."
    if island.water.value(*cell) > max(float(island.height.value(*cell)), SEA_LEVEL_M):
        return f"{where} is in a river or a lake, so nothing burns there. Move it onto land."
    if island.height.value(*cell) <= SEA_LEVEL_M:
        return f"{where} is in the sea, so nothing burns there. Move it onto land."
    if index >= len(world.palette):
        return f"{where} is on material {index}, which the palette lacks, so nothing burns there. Paint over it."
    material = world.palette[index]
    if material.spread_m_s == 0 and material.standard_fuel and material.standard_fuel.model.is_burnable:
        return f"{where} is on {material.name}, which is too damp to burn. Lower its dead fuel's moisture, or move it."
    if material.spread_m_s == 0:
        return f"{where} is on {material.name}, which never burns. Move it, or paint something flammable there."
    if not calm_rates_m_s(fuel_table((material,))[0], flammability, scenario.dryness, world.fire):
        return (
            f"{where} is on {material.name} with flammability {flammability:.2g} and dryness {scenario.dryness:g}, "
            "which is too little to carry fire. Raise one of them, or move it."
        )
    return None


def _lights_an_object(world: World, ignition: Ignition, island: Island) -> bool:
    """Return whether a point ignition's own object can burn, or if it has none, any that is near enough."""
    if id := lit_object_id(ignition, island, world.prefabs):
        name, _, part_id = id.partition("/")
        placement = island.objects.by_name[name]
        part = next(part for part in world.prefabs[placement.prefab].parts if part_id in ("", part.id))
        return placement.flammability * part.flammability > 0
    position = np.subtract((ignition.x, ignition.z), island.grid.origin)
    near = placements_along(island.objects, world.prefabs, position, position, world.fire.match_m).indices
    objects = build_part_table(IslandObjects(map(island.objects.at, near.tolist())), world.prefabs).objects
    shapes = objects["shape"][objects["flammability"] > 0]
    rise_m = np.maximum(shapes["bottom"] - ignition.height_m, ignition.height_m - shapes["top"]).clip(0)
    return bool((np.hypot(_gaps_m(shapes, position), rise_m) <= world.fire.match_m).any())


def _gaps_m(shapes: Array, position: Array) -> Array:
    """Return the horizontal distance from each shape to a point.

    This is `gap_to_point` in numpy, because the main thread calls it and must not wait for a kernel to compile.
    """
    return np.asarray(outline_distances_m(shapes, position[0], position[1]).clip(0))
