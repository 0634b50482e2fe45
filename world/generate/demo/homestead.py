"""The demo's homestead, which a firebreak keeps from the grass fire, and the rules that say so."""

import numpy as np

from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.core.arrays import Array, box_blur, smoothstep
from pyrelago.world.edits.paths import lay_path
from pyrelago.world.edits.zones import put_zone
from pyrelago.world.generate.demo.earthworks import Earthworks
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.paths import Pathway
from pyrelago.world.objects.placements import IslandObjects, Placement
from pyrelago.world.scenario.rules import Reached, Survives, Variation
from pyrelago.world.scenario.scenario import Crowd, Scenario
from pyrelago.world.scenario.zones import Zone
from pyrelago.world.terrain.palette import material_index

_DOWNWIND_M = 270.0
_SEARCH_M = 70.0
_BREAK_M = 50.0
_YARD_M = 34.0
_LOTS = (
    *(("house", -11, -9, 0), ("barn", 11, -8, 0), ("hay", 21, 4, 0), ("wagon", 0, 4, 70), ("water-tower", -21, 3, 0)),
    *(("fence", -10 + 4 * step, 24, 0) for step in range(6)),
)


def with_homestead(world: World, scenario: Scenario) -> World:
    """Downwind of the scenario's ignition."""
    island = world.island()
    (lit,) = scenario.ignitions
    start = np.subtract((lit.x, lit.z), island.grid.origin)
    middle, level_m = _find_site(island, start + _DOWNWIND_M * np.array(scenario.wind.vector) / scenario.wind.speed_m_s)
    works = Earthworks(island, (middle[0], middle[1]), 140)
    grass = material_index(world.palette, "dry-grass")
    works.blend("height", level_m, lambda east, south: smoothstep(90, _YARD_M + 4, np.hypot(east, south)))
    works.blend("material", grass, lambda east, south: np.hypot(east, south) < 100)
    works.blend("flammability", 1, lambda east, south: np.hypot(east, south) < 100)
    works.clear_plants(lambda east, south: np.hypot(east, south) < _YARD_M)
    placements = (
        Placement(
            name=f"{prefab}-{number}", prefab=prefab, east_m=middle[0] + east, south_m=middle[1] + south, turn_deg=turn
        )
        for at, (prefab, east, south, turn) in enumerate(_LOTS)
        for number in [1 + [lot[0] for lot in _LOTS[:at]].count(prefab)]
    )
    world = world.with_objects(works.island, IslandObjects(tuple(placements)), frontier_kit().entries)
    ring = _ring(middle, _BREAK_M, 12)
    world = lay_path(world, Pathway(name="firebreak", points=(*ring, ring[0]), width_m=16, level=0))
    world = put_zone(world, Zone(name="homestead", points=_ring(middle, _YARD_M, 8)))
    world = put_zone(world, Zone(name="pasture", points=_ring((middle + start) / 2, 45, 6)))
    fold = _ring(middle + island.grid.origin + (0, 13), 8, 5)
    return world.with_scenario(
        scenario.replace(
            variation=Variation(runs=60, until_s=1200, speed_range_m_s=1.5, bearing_range_deg=35),
            rules=(Survives(place="homestead"), Reached(place="pasture", from_s=30, to_s=300)),
            crowds=(Crowd(kind="sheep", route=(*fold, fold[0]), count=24, speed_m_s=0.3, spread_m=2.5),),
        )
    )


def _find_site(island: Island, wanted: Array) -> tuple[Array, float]:
    """The most level ground near a place, and its height."""
    spacing_m = island.grid.spacing_m
    height = island.height.read()
    mean = box_blur(height, round(_BREAK_M / spacing_m))
    (rows, columns) = np.ogrid[island.grid.rect.slices]
    away_m = np.hypot(columns * spacing_m - wanted[0], rows * spacing_m - wanted[1])
    unfit = box_blur(abs(height - mean) + 100 * (height < 1), round(_BREAK_M / spacing_m)) + (away_m - _SEARCH_M).clip(
        0
    )
    row, column = np.unravel_index(unfit.argmin(), unfit.shape)
    return np.array([column, row]) * float(spacing_m), round(float(mean[row, column]), 1)


def _ring(middle: Array, radius_m: float, corners: int) -> tuple[tuple[float, float], ...]:
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return tuple(map(tuple, (middle + radius_m * np.column_stack([np.cos(angles), np.sin(angles)])).round(1).tolist()))
