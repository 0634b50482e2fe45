"""The clock: what happens in each tick, and in what order."""

from pyrelago.fire.solver.core.records import DONE, FrontState, GroundState, ObjectState
from pyrelago.fire.solver.kernels.burning_cells import emit_from_cells
from pyrelago.fire.solver.kernels.burning_objects import burn_objects
from pyrelago.fire.solver.kernels.ground_front import spread_ground
from pyrelago.fire.solver.kernels.object_ignition import clock_s
from pyrelago.fire.solver.kernels.seeds import place_seeds
from pyrelago.fire.solver.wind.velocity import wind_at
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import kernel

_OBJECTS = 1
_GROUND = 3
_THROWS = 4
_DONE = 6
"""The phases of a tick. New seeds are sown in the others alone, so that a pause cannot have them sown early."""


@kernel
def run_ticks(
    spread: FrontState, land: GroundState, town: ObjectState, keys: Array, stop_tick: int, stop_visits: int
) -> int:
    """Go on until either stop is reached or the fire is out. Pausing changes nothing."""
    front = spread.state
    while True:
        if front["phase"] == _OBJECTS:
            front["wind_east"], front["wind_south"] = wind_at(front["rules"], keys, clock_s(front))
            status = burn_objects(spread, town)
        elif front["phase"] == _GROUND:
            status = spread_ground(spread, land, town)
        elif front["phase"] == _THROWS:
            status = emit_from_cells(spread, land, town)
        else:
            status = place_seeds(spread, land, town)
        if status != DONE:
            return status
        front["phase"] += 1
        if front["phase"] == _DONE:
            front["tick"] = front["tick"] + 1
            front["phase"] = 0
            if front["tick"] >= stop_tick or front["visits"] >= stop_visits or not front["waiting"] + front["active"]:
                return DONE
