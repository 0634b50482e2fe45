"""Pyretechnics' surface fire on a landscape, from one .npz file to a .npy file of what has burnt.

It needs an older NumPy, so it runs in an environment of its own. In both files north is at the top.
"""

import sys

import numpy as np
from pyretechnics.eulerian_level_set import SpreadState, spread_fire_with_phi_field
from pyretechnics.space_time_cube import SpaceTimeCube

MOISTURES = ("dead_1hr", "dead_10hr", "dead_100hr", "live_herbaceous", "live_woody")

case = np.load(sys.argv[1])
cell_m = float(case["cell_m"])
minutes = float(case["until_s"]) / 60
north, east = np.gradient(case["height"][::-1].astype(float), cell_m)
shape = (1, *north.shape)
inputs = {
    **dict.fromkeys(("canopy_cover", "canopy_height", "canopy_base_height", "canopy_bulk_density"), 0.0),
    **{
        f"fuel_moisture_{name}": percent / 100
        for name, percent in zip(MOISTURES, case["moisture"].tolist(), strict=True)
    },
    "foliar_moisture": 1.0,
    "fuel_model": case["codes"][::-1].astype(np.float32),
    "slope": np.hypot(east, north).astype(np.float32),
    "aspect": (np.degrees(np.arctan2(-east, -north)) % 360).astype(np.float32),
    "wind_speed_10m": 3.6 * float(case["wind_m_s"]),
    "upwind_direction": (float(case["bearing_deg"]) + 180) % 360,
}
cubes = {name: SpaceTimeCube(shape, value) for name, value in inputs.items()}
row, column = case["ignition"].tolist()
state = SpreadState(shape).ignite_cell((shape[1] - 1 - row, column))
result = spread_fire_with_phi_field(cubes, state, (2 * minutes, cell_m, cell_m), start_time=0.0, max_duration=minutes)
np.save(sys.argv[2], result["spread_state"].get_full_matrices(layers=["phi"])["phi"][::-1] < 0)
