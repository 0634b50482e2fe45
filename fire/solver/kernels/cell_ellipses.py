"""Spread ellipses for cells whose wind can change, set as the fire arrives."""

import numpy as np

from pyrelago.fire.fuel.ellipse import cell_ellipse
from pyrelago.fire.solver.core.records import NO_ELLIPSE, GroundState, Struct
from pyrelago.fire.solver.wind.velocity import ground_wind
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import routine


@routine
def set_ellipses_around(state: Struct, cells: Array, ground: GroundState, cell_index: int) -> None:
    """Give a spread ellipse, from the present wind, to each of a cell and its eight neighbours that has none yet."""
    params = state["params"]
    for dz in range(-1, 2):
        for dx in range(-1, 2):
            neighbour = cell_index + dz * state["width"] + dx
            cell = cells[np.uint64(neighbour)]
            if cell["cost"] == NO_ELLIPSE:
                detail = ground.details[np.uint64(neighbour)]
                wind = ground_wind(state, ground, neighbour)
                fuel = ground.fuels[detail["material"]]
                cell["cost"], cell["drift_x"], cell["drift_z"] = cell_ellipse(
                    params, fuel, detail["calm_m_s"], wind, detail["slope_x"], detail["slope_z"]
                )
                detail["ellipse_tick"] = state["tick"] + 1
