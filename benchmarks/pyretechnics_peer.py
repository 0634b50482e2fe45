"""One timed pyretechnics fire, as JSON. It needs an older NumPy, so it runs in an environment of its own."""

import json
import sys
import time

import numpy as np
from pyretechnics.eulerian_level_set import SpreadState, spread_fire_with_phi_field
from pyretechnics.space_time_cube import SpaceTimeCube

SIDE = int(sys.argv[1])
MINUTES = float(sys.argv[2])
SHAPE = (24, SIDE, SIDE)
INPUTS = {
    **dict.fromkeys(("slope", "aspect", "canopy_cover", "canopy_height", "canopy_base_height"), 0.0),
    "canopy_bulk_density": 0.0,
    "fuel_model": 102,  # dry-climate grass
    "wind_speed_10m": 33.0,
    "upwind_direction": 270.0,
    "fuel_moisture_dead_1hr": 0.05,
    "fuel_moisture_dead_10hr": 0.1,
    "fuel_moisture_dead_100hr": 0.15,
    "fuel_moisture_live_herbaceous": 0.3,
    "fuel_moisture_live_woody": 0.6,
    "foliar_moisture": 0.9,
}

started = time.perf_counter()
cubes = {name: SpaceTimeCube(SHAPE, value) for name, value in INPUTS.items()}
state = SpreadState(SHAPE).ignite_cell((SIDE // 2, SIDE // 8))
result = spread_fire_with_phi_field(cubes, state, (60.0, 2.0, 2.0), start_time=0.0, max_duration=MINUTES)
burnt = result["spread_state"].get_full_matrices(layers=["fire_type"])["fire_type"] > 0
elapsed = time.perf_counter() - started
length = int(np.any(burnt, 0).sum())
breadth = int(np.any(burnt, 1).sum())
print(json.dumps({"cells": int(burnt.sum()), "seconds": elapsed, "length": length, "breadth": breadth}))
