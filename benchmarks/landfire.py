"""How far our burnt area overlaps pyretechnics' on the LANDFIRE sample, in the folder that PYRELAGO_SAMPLES names.

Both burn the surface fuel alone, with no embers, in a wind that the hills do not bend. Two controls show where they
part: the same fuel on level ground, and one fuel on a tilted plane.
"""

import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyrelago.fire import burn
from pyrelago.world import Ignition, Scenario, Wind, World, flat_world, heightmap_world, import_fuel, standard_material

MOISTURE = (6, 8, 10, 75, 60)
SIDE_M = 5400
FILE_CELL_M = 30
PLANE_GRADIENT = 0.6
SPACING_M = 6
"""A fifth of the file's cell, so that each cell has a sample at its middle, and its edges lie between samples."""
IGNITIONS = ((8100, 9000), (6000, 6000), (10_500, 12_000), (7500, 13_500))
"""Metres east and south of the middle of the file's first cell."""


class Weather(NamedTuple):
    name: str
    wind: Wind
    until_s: float


WEATHERS = (
    Weather("calm, 72 h", Wind(), 72 * 3600),
    Weather("8 m/s, 24 h", Wind(speed_m_s=8, bearing_deg=60), 24 * 3600),
)


def landscape(folder: Path, east_m: float, south_m: float) -> World:
    """The square of the sample that has this place in its middle."""
    crop = (east_m - SIDE_M / 2, south_m - SIDE_M / 2, SIDE_M, SIDE_M)
    world = heightmap_world(folder / "LC20_Elev_220.tif", spacing_m=SPACING_M, crop=crop, material="rock")
    world = import_fuel(world, folder / "LC22_F40_230.tif", moisture=MOISTURE)
    return world.with_settings(hill_bend=0, ground_embers_ha=0)


def our_fire(world: World, weather: Weather) -> np.ndarray:
    scenario = Scenario(name="fire", ignitions=[Ignition(x=SIDE_M / 2, z=SIDE_M / 2)], wind=weather.wind)
    return np.isfinite(burn(world, scenario, until_s=weather.until_s).arrival)


def peer_fire(peer_python: str, world: World, weather: Weather, step: int) -> np.ndarray:
    """What the peer burns, given every `step`th of the island's samples."""
    island = world.island()
    codes = np.array([material.standard_fuel.code if material.standard_fuel else 99 for material in world.palette])
    height = island.height.read()[::step, ::step]
    with tempfile.TemporaryDirectory() as folder:
        case, burnt = Path(folder, "case.npz"), Path(folder, "burnt.npy")
        np.savez(
            case,
            height=height,
            codes=codes[island.material.read()[::step, ::step]],
            cell_m=step * island.grid.spacing_m,
            ignition=np.array(height.shape) // 2,
            moisture=MOISTURE,
            wind_m_s=weather.wind.speed_m_s,
            bearing_deg=weather.wind.bearing_deg,
            until_s=weather.until_s,
        )
        subprocess.check_call([peer_python, Path(__file__).with_name("pyretechnics_landscape.py"), case, burnt])
        return np.load(burnt)


def overlap(first: np.ndarray, second: np.ndarray) -> float:
    """Intersection over union."""
    return np.count_nonzero(first & second) / np.count_nonzero(first | second)


def hectares(burnt: np.ndarray, cell_m: float) -> float:
    return np.count_nonzero(burnt) * cell_m**2 / 10_000


def compare(peer_python: str, case: str, world: World, weather: Weather) -> None:
    step = FILE_CELL_M // SPACING_M
    ours = our_fire(world, weather)
    fine = peer_fire(peer_python, world, weather, 1)
    coarse = peer_fire(peer_python, world, weather, step)
    level = world.with_island(world.island().with_values(height=np.full(ours.shape, 100.0)))
    on_level = overlap(our_fire(level, weather), peer_fire(peer_python, level, weather, 1))
    print(
        f"{case}, {weather.name}: we burn {hectares(ours, SPACING_M):.0f} ha. "
        f"Pyretechnics on the same samples {hectares(fine, SPACING_M):.0f} ha, overlap {overlap(ours, fine):.1%}, "
        f"and on level ground {on_level:.1%}; "
        f"on the file's cells {hectares(coarse, FILE_CELL_M):.0f} ha, "
        f"overlap {overlap(ours[::step, ::step], coarse):.1%}, "
        f"and with its own finer fire {overlap(fine[::step, ::step], coarse):.1%}",
        flush=True,
    )


def on_a_plane(peer_python: str) -> None:
    """The peer's ellipse lies on the slope, so that the map shortens its length alone. Ours is shortened all round."""
    world = flat_world(SIDE_M + SPACING_M, spacing_m=SPACING_M).with_material(standard_material(186), "dry-grass")
    island = world.island()
    height = 100 + PLANE_GRADIENT * SPACING_M * np.indices(island.grid.shape)[1]
    world = world.with_island(island.with_values(height=height)).with_settings(ground_embers_ha=0)
    fires = our_fire(world, WEATHERS[0]), peer_fire(peer_python, world, WEATHERS[0], 1)
    length, breadth = (fires[0].any(axis).sum() / fires[1].any(axis).sum() for axis in (0, 1))
    print(
        f"TL6 on a plane that rises {PLANE_GRADIENT:.0%}, whose cosine is {1 / math.hypot(1, PLANE_GRADIENT):.3f}: "
        f"ours has {length:.3f} of the peer's length and {breadth:.3f} of its breadth, overlap {overlap(*fires):.1%}"
    )


def main(peer_python: str, folder: Path) -> None:
    for east_m, south_m in IGNITIONS:
        world = landscape(folder, east_m, south_m)
        for weather in WEATHERS:
            compare(peer_python, f"At {east_m}, {south_m}", world, weather)
    on_a_plane(peer_python)


if __name__ == "__main__":
    if "PYRELAGO_SAMPLES" in os.environ:
        main(sys.argv[1], Path(os.environ["PYRELAGO_SAMPLES"], "landfire"))
    else:
        print("The LANDFIRE comparison is skipped: PYRELAGO_SAMPLES is not set.")
