"""What keeps fuel from catching: water, and the end of an ignition's reach."""

import math

from pyrelago.fire.kernels.geometry import gap_to_place
from pyrelago.fire.kernels.rolls import FRAY_ROLL, wander
from pyrelago.fire.kernels.state import Row
from pyrelago.world.arrays import Array
from pyrelago.world.jit import inlined, routine


@inlined
def is_wet(water: Array, x: float, z: float, time_s: float) -> bool:
    wet = False
    for index in range(len(water)):
        wet |= water[index]["time_s"] <= time_s and gap_to_place(water[index]["shape"], x, z) == 0.0
    return wet


@routine
def _lobes(seed: int, x: float, z: float) -> float:
    """Smooth noise from 0 to 1, with features one unit wide."""
    row = math.floor(z)
    share, north = z - row, wander(seed, row, FRAY_ROLL, x)
    return north + (wander(seed, row + 1, FRAY_ROLL, x) - north) * share * share * (3.0 - 2.0 * share)


@routine
def is_barred(rules: Row, root: Row, water: Array, x: float, z: float, time_s: float) -> bool:
    """Whether fire that comes down from an ignition's seed may not light this place at this time."""
    if is_wet(water, x, z, time_s):
        return True
    beyond = gap_to_place(root["shape"], x, z) / root["reach_m"] - 1.0
    if beyond <= 0.0:
        return False
    across, down = x / (rules["reach_lobe"] * root["reach_m"]), z / (rules["reach_lobe"] * root["reach_m"])
    frayed = (2.0 * _lobes(rules["seed"], across, down) + _lobes(rules["seed"], 4.0 * across, 4.0 * down)) / 3.0
    return bool(beyond > rules["reach_fray"] * frayed)
