"""The barriers that keep fuel from catching: water, and the limit of an ignition's reach."""

import math

from pyrelago.fire.solver.core.geometry import gap_to_point
from pyrelago.fire.solver.core.records import Struct
from pyrelago.fire.solver.core.rolls import FRAY_ROLL, smooth_roll
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, routine


@inlined
def wet_from_s(water: Array, x: float, z: float) -> float:
    """Return when water first falls on a point, or infinity."""
    time_s = math.inf
    for index in range(len(water)):
        if gap_to_point(water[index]["shape"], x, z) == 0.0:
            time_s = min(time_s, water[index]["time_s"])
    return time_s


@inlined
def is_wet(water: Array, x: float, z: float, time_s: float) -> bool:
    """Return whether water has fallen on a point by a given time."""
    wet = False
    for index in range(len(water)):
        wet |= water[index]["time_s"] <= time_s and gap_to_point(water[index]["shape"], x, z) == 0.0
    return wet


@routine
def _value_noise(seed: int, x: float, z: float) -> float:
    """Return smooth noise from 0 to 1, with features one unit wide."""
    row = math.floor(z)
    share = z - row
    north = smooth_roll(seed, row, FRAY_ROLL, x)
    return north + (smooth_roll(seed, row + 1, FRAY_ROLL, x) - north) * share * share * (3.0 - 2.0 * share)


@routine
def is_barred(params: Struct, root: Struct, water: Array, x: float, z: float, time_s: float) -> bool:
    """Return whether a point cannot catch at a time, because it is wet or beyond the reach of the ignition `root`."""
    if is_wet(water, x, z, time_s):
        return True
    beyond = gap_to_point(root["shape"], x, z) / root["reach_m"] - 1.0
    if beyond <= 0.0:
        return False
    across = x / (params["reach_lobe"] * root["reach_m"])
    down = z / (params["reach_lobe"] * root["reach_m"])
    coarse = _value_noise(params["seed"], across, down)
    fine = _value_noise(params["seed"], 4.0 * across, 4.0 * down)
    frayed = (2.0 * coarse + fine) / 3.0
    return bool(beyond > params["reach_fray"] * frayed)
