"""pyretechnics' head fire rates for every standard fuel model, as the table that the tests compare with.

It needs an older NumPy, so run it in an environment of its own, into tests/data/pyretechnics_rates.csv.
"""

import csv
import math
import sys

from pyretechnics.burn_cells import burn_cell_as_head_fire
from pyretechnics.fuel_models import list_fuel_model_numbers
from pyretechnics.space_time_cube import SpaceTimeCube

FUEL_CLASSES = ("dead_1hr", "dead_10hr", "dead_100hr", "live_herbaceous", "live_woody")
DRY, USUAL, DAMP = (3, 4, 5, 30, 60), (6, 8, 10, 75, 60), (9, 10, 11, 90, 120)
CASES = (  # the moisture, the wind at 10 m in m/s, where it blows to, and the ground's rise to the east
    (DRY, 0, 0, 0),
    (USUAL, 0, 0, 0),
    (DAMP, 0, 0, 0),
    (USUAL, 5, 90, 0),
    (USUAL, 0, 0, 0.5),
    (USUAL, 4, 90, 0.3),
    (DRY, 6, 20, 0.4),
    (DAMP, 12, 250, 0.2),
)
LIVE_LOAD_IS_WOODY = (4, 5, 7, 10)
"""Behave counts these models' live load as woody, and pyretechnics as herbaceous, so it is given the woody moisture."""


def head_fire(code, moisture, wind_m_s, toward_deg, rise):
    """Return the head's rate over the map in m/s, its bearing, and its flame length in metres."""
    if code in LIVE_LOAD_IS_WOODY:
        moisture = (*moisture[:3], moisture[4], moisture[4])
    inputs = {
        **dict.fromkeys(("canopy_cover", "canopy_height", "canopy_base_height", "canopy_bulk_density"), 0.0),
        **{f"fuel_moisture_{name}": percent / 100 for name, percent in zip(FUEL_CLASSES, moisture, strict=True)},
        "foliar_moisture": 0.9,
        "fuel_model": code,
        "slope": float(rise),
        "aspect": 270.0,
        "wind_speed_10m": wind_m_s * 3.6,
        "upwind_direction": (toward_deg + 180.0) % 360,
    }
    fire = burn_cell_as_head_fire({name: SpaceTimeCube((1, 1, 1), value) for name, value in inputs.items()}, (0, 0, 0))
    east, north, _ = fire["spread_direction"]
    rate_m_s = fire["spread_rate"] / 60 * math.hypot(east, north)
    return f"{rate_m_s:.5g}", f"{math.degrees(math.atan2(east, north)) % 360:.1f}", f"{fire['flame_length']:.3g}"


table = csv.writer(sys.stdout, lineterminator="\n")
table.writerow(("code", "moisture", "wind_m_s", "toward_deg", "rise", "head_m_s", "head_deg", "flame_m"))
for code in list_fuel_model_numbers():
    if not 90 <= code <= 99:
        for moisture, *weather in CASES:
            table.writerow((code, " ".join(map(str, moisture)), *weather, *head_fire(code, moisture, *weather)))
