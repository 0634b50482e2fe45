"""The clock: what happens in each tick, and in what order."""

from pyrelago.fire.kernels.catching import now
from pyrelago.fire.kernels.front import spread_ground
from pyrelago.fire.kernels.objects import burn_objects
from pyrelago.fire.kernels.seeds import sow
from pyrelago.fire.kernels.state import PAUSED, Land, Spread, Town
from pyrelago.fire.kernels.throwing import throw_from_cells
from pyrelago.fire.kernels.weather import wind_at
from pyrelago.world.arrays import Array
from pyrelago.world.jit import kernel

_OBJECTS, _GROUND, _THROWS, _DONE = 1, 3, 4, 6
"""The phases of a tick. New seeds are sown in the others alone, so that a pause cannot have them sown early."""


@kernel
def run(spread: Spread, land: Land, town: Town, keys: Array, stop_tick: int, stop_visits: int) -> int:
    """Go on until either stop is reached or the fire is out. Pausing changes nothing."""
    front = spread.front
    while True:
        if front["phase"] == _OBJECTS:
            front["wind_east"], front["wind_south"] = wind_at(front["rules"], keys, now(front))
            status = burn_objects(spread, town)
        elif front["phase"] == _GROUND:
            status = spread_ground(spread, land, town)
        elif front["phase"] == _THROWS:
            status = throw_from_cells(spread, land, town)
        else:
            status = sow(spread, land, town)
        if status != PAUSED:
            return status
        front["phase"] += 1
        if front["phase"] == _DONE:
            front["tick"], front["phase"] = front["tick"] + 1, 0
            if front["tick"] >= stop_tick or front["visits"] >= stop_visits or not front["waiting"] + front["active"]:
                return PAUSED
