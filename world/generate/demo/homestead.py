"""The demo's homestead, which a firebreak protects from the grass fire."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.core.arrays import Array, box_blur, smoothstep
from pyrelago.world.edits.paths import lay_path
from pyrelago.world.edits.zones import put_zone
from pyrelago.world.generate.demo.earthworks import Earthworks
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.kinds.path import Pathway
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.placements import Placement
from pyrelago.world.scenario.rules import Reached, Survives, Variation
from pyrelago.world.scenario.scenario import Crowd, Scenario
from pyrelago.world.scenario.zones import Zone
from pyrelago.world.terrain.palette import material_index

_DOWNWIND_M = 270.0
_SEARCH_M = 70.0
_FIREBREAK_RADIUS_M = 50.0
_YARD_RADIUS_M = 34.0
_LOTS = (
    ("house", -11, -9, 0),
    ("barn", 11, -8, 0),
    ("hay", 21, 4, 0),
    ("wagon", 0, 4, 70),
    ("water-tower", -21, 3, 0),
    *(("fence", -10 + 4 * step, 24, 0) for step in range(6)),
)
"""Each placement's prefab, its metres east and south of the centre, and its turn in degrees."""


def with_homestead(world: World, scenario: Scenario) -> World:
    """Return the world with a homestead downwind of a scenario's ignition, and that scenario with rules about it."""
    island = world.island()
    (ignition,) = scenario.ignitions
    start = np.subtract((ignition.x, ignition.z), island.grid.origin)
    centre, level_m = _find_site(island, start + _DOWNWIND_M * np.array(scenario.wind.vector) / scenario.wind.speed_m_s)
    works = Earthworks(island, (centre[0], centre[1]), 140)
    grass = material_index(world.palette, "dry-grass")
    works.blend("height", level_m, lambda east, south: smoothstep(90, _YARD_RADIUS_M + 4, np.hypot(east, south)))
    works.blend("material", grass, lambda east, south: np.hypot(east, south) < 100)
    works.blend("flammability", 1, lambda east, south: np.hypot(east, south) < 100)
    works.clear_plants(lambda east, south: np.hypot(east, south) < _YARD_RADIUS_M)
    world = world.with_objects(works.island, IslandObjects(tuple(_placements(centre))), frontier_kit().entries)
    ring = _ring(centre, _FIREBREAK_RADIUS_M, 12)
    world = lay_path(world, Pathway(name="firebreak", points=(*ring, ring[0]), width_m=16, level=0))
    world = put_zone(world, Zone(name="homestead", points=_ring(centre, _YARD_RADIUS_M, 8)))
    world = put_zone(world, Zone(name="pasture", points=_ring((centre + start) / 2, 45, 6)))
    sheep_route = _ring(centre + island.grid.origin + (0, 13), 8, 5)
    return world.with_scenario(
        scenario.replace(
            variation=Variation(runs=60, until_s=1200, speed_range_m_s=1.5, bearing_range_deg=35),
            rules=(Survives(place="homestead"), Reached(place="pasture", from_s=30, to_s=300)),
            crowds=(Crowd(kind="sheep", route=(*sheep_route, sheep_route[0]), count=24, speed_m_s=0.3, spread_m=2.5),),
        )
    )


def _placements(centre: Array) -> Iterator[Placement]:
    counts = Counter[str]()
    for prefab, east_m, south_m, turn_deg in _LOTS:
        counts[prefab] += 1
        name = f"{prefab}-{counts[prefab]}"
        yield Placement(
            name=name, prefab=prefab, east_m=centre[0] + east_m, south_m=centre[1] + south_m, turn_deg=turn_deg
        )


def _find_site(island: Island, wanted: Array) -> tuple[Array, float]:
    """Return the position of the most level dry ground near `wanted`, and its height."""
    spacing_m = island.grid.spacing_m
    height = island.height.read()
    radius = round(_FIREBREAK_RADIUS_M / spacing_m)
    mean = box_blur(height, radius)
    rows, columns = np.ogrid[island.grid.rect.slices]
    distance_m = np.hypot(columns * spacing_m - wanted[0], rows * spacing_m - wanted[1])
    cost = box_blur(abs(height - mean) + 100 * (height < 1), radius) + (distance_m - _SEARCH_M).clip(0)
    row, column = np.unravel_index(cost.argmin(), cost.shape)
    return np.array([column, row]) * float(spacing_m), round(float(mean[row, column]), 1)


def _ring(centre: Array, radius_m: float, corners: int) -> tuple[tuple[float, float], ...]:
    """Return the corners of a regular polygon, to a tenth of a metre."""
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return tuple(map(tuple, (centre + radius_m * np.column_stack([np.cos(angles), np.sin(angles)])).round(1).tolist()))
