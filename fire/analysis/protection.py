"""Why something does not burn: an object or a cell, whatever fire there is; or what an ignition is put to."""

from enum import Enum, auto

import numpy as np

from pyrelago.fire.analysis.ground_paths import Cell
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.inputs.ignitions import pack_water, spot_shape
from pyrelago.world.core.arrays import Array
from pyrelago.world.model.world import World
from pyrelago.world.objects.parts import OBJECT_SHAPE, part_table
from pyrelago.world.scenario.scenario import Ignition, Scenario
from pyrelago.world.terrain.surface import SEA_LEVEL_M


class Protection(Enum):
    FIREPROOF = auto()
    WATER = auto()
    REACH = auto()


def find_protection(conditions: FireConditions, subject: int | Cell) -> Protection | None:
    """For one that has not burnt. None means only that no fire came near enough."""
    island = conditions.island
    grid = conditions.island.grid
    if isinstance(subject, int):
        row = conditions.parts.objects[subject]
        place = np.array([row["shape"]["x"], row["shape"]["z"]])
        burns = row["flammability"] > 0
    else:
        calm_m_s = conditions.fuels["spread_m_s"][island.material.value(*subject)] * island.flammability.value(*subject)
        enough = calm_m_s * conditions.params["dryness"][0] >= conditions.settings.min_spread_m_s
        place = np.multiply(subject[::-1], grid.spacing_m)
        burns = enough and island.height.value(*subject) > SEA_LEVEL_M
    if not burns:
        return Protection.FIREPROOF
    if (_gaps_m(pack_water(conditions.water, grid)["shape"], place) == 0).any():
        return Protection.WATER
    reaches = np.array(
        [spot_shape(one, grid, one.radius_m + one.reach_m) for one in conditions.ignitions], OBJECT_SHAPE
    )
    limited = conditions.ignitions and all(one.reach_m for one in conditions.ignitions)
    return Protection.REACH if limited and _gaps_m(reaches, place).all() else None


def explain_failed_ignition(world: World, scenario: Scenario, ignition: Ignition) -> str | None:
    """Why a point ignition can light nothing, and what to do about it. None if it may, as any wider one may."""
    island = world.island_under(ignition)
    cell = island.grid.cell_at(ignition.x, ignition.z)
    assert cell is not None
    where = f"The ignition at ({ignition.x:.0f}, {ignition.z:.0f})"
    if ignition.to or ignition.radius_m:
        return None
    here = np.subtract((ignition.x, ignition.z), island.grid.origin)
    drops = pack_water(scenario.water, island.grid)
    if (_gaps_m(drops["shape"][drops["time_s"] <= ignition.time_s], here) == 0).any():
        return f"{where} is where water has already fallen. Light it sooner, or move it."
    objects = part_table(island.objects, world.prefabs).objects
    shapes = objects["shape"][objects["flammability"] > 0]
    rise_m = np.maximum(shapes["bottom"] - ignition.height_m, ignition.height_m - shapes["top"]).clip(0)
    if (np.hypot(_gaps_m(shapes, here), rise_m) <= world.fire.match_m).any():
        return None
    if ignition.height_m > world.fire.touch_m:
        return f"{where} is {ignition.height_m:g} m up, with nothing there that burns. Lower it, or move it."
    index = int(island.material.value(*cell))
    flammability = float(island.flammability.value(*cell))
    if island.height.value(*cell) <= SEA_LEVEL_M:
        return f"{where} is in the sea, so nothing burns there. Move it onto land."
    if index >= len(world.palette):
        return f"{where} is on material {index}, which the palette lacks, so nothing burns there. Paint over it."
    material = world.palette[index]
    if material.spread_m_s == 0:
        return f"{where} is on {material.name}, which never burns. Move it, or paint something flammable there."
    if material.spread_m_s * scenario.dryness * flammability < world.fire.min_spread_m_s:
        return (
            f"{where} is on {material.name} with flammability {flammability:.2g} and dryness {scenario.dryness:g}, "
            "which is too little to carry fire. Raise one of them, or move it."
        )
    return None


def _gaps_m(shapes: Array, place: Array) -> Array:
    """Over the map. The main thread asks, so this must not wait for a kernel to compile."""
    east, south = place[0] - shapes["x"], place[1] - shapes["z"]
    along = east * shapes["cos"] + south * shapes["sin"]
    across = south * shapes["cos"] - east * shapes["sin"]
    outside = np.hypot((abs(along) - shapes["half_x"]).clip(0), (abs(across) - shapes["half_z"]).clip(0))
    return np.asarray((outside - shapes["radius"]).clip(0))
