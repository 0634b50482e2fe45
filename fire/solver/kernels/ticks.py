"""The solver's main loop: what happens in each tick, and in what order."""

from pyrelago.fire.solver.core.records import DONE, FrontState, GroundState, ObjectState
from pyrelago.fire.solver.kernels.burning_cells import emit_from_cells
from pyrelago.fire.solver.kernels.burning_objects import burn_objects
from pyrelago.fire.solver.kernels.cell_queue import advance_clock
from pyrelago.fire.solver.kernels.ground_front import spread_ground
from pyrelago.fire.solver.kernels.object_ignition import clock_s
from pyrelago.fire.solver.kernels.seeds import place_seeds
from pyrelago.fire.solver.wind.velocity import wind_at
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import kernel

# The phases of a tick. New seeds are placed only in the other three, so that a pause cannot have them placed early.
_OBJECT_PHASE = 1
_GROUND_PHASE = 3
_EMIT_PHASE = 4
_PHASE_COUNT = 6


@kernel
def run_ticks(
    front: FrontState, ground: GroundState, objects: ObjectState, wind_keys: Array, stop_tick: int, stop_visits: int
) -> int:
    """Run whole ticks until `stop_tick` or `stop_visits` is reached or the fire is out, and return a status.

    Where the loop pauses makes no difference to the result.
    """
    state = front.state
    while True:
        if state["phase"] == _OBJECT_PHASE:
            state["wind_east"], state["wind_south"] = wind_at(state["params"], wind_keys, clock_s(state))
            status = burn_objects(front, objects)
        elif state["phase"] == _GROUND_PHASE:
            status = spread_ground(front, ground, objects)
        elif state["phase"] == _EMIT_PHASE:
            status = emit_from_cells(front, ground, objects)
        else:
            status = place_seeds(front, ground, objects)
        if status != DONE:
            return status
        state["phase"] += 1
        if state["phase"] == _PHASE_COUNT:
            state["phase"] = 0
            is_out = not state["queued"] + state["active_count"]
            advance_clock(state, front.entries, 0 if is_out or state["active_count"] else stop_tick)
            if is_out or state["tick"] >= stop_tick or state["visits"] >= stop_visits:
                return DONE
