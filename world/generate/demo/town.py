"""The demo's frontier town, and the scenario that burns it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.core.arrays import Array, box_blur, smoothstep
from pyrelago.world.core.noise import fractal_noise
from pyrelago.world.generate.demo.earthworks import Earthworks
from pyrelago.world.model.island import Island
from pyrelago.world.model.overview import layer_overview
from pyrelago.world.model.world import World
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.placements import Placement
from pyrelago.world.scenario.rules import PoolHolds, Reached, StaysCool
from pyrelago.world.scenario.scenario import Crowd, Guard, Ignition, Scenario, ScenarioView, Wind
from pyrelago.world.scenario.zones import Zone
from pyrelago.world.terrain.palette import material_index

_ISLAND = "Red Mesa"
_HALF_STREET_M = 8.5
_DEPTHS_M = {"saloon": 12, "store": 10, "house": 8}
_PAINTS = {
    "tan": "#c9b48a",
    "sage": "#8a9a72",
    "blue": "#6d8ba3",
    "ochre": "#c99a4e",
    "white": "#ddd5c2",
    "plum": "#8a5f68",
}
_NORTH_SIDE = (
    ("house", -58, "white"),
    ("store", -48.6, "ochre"),
    ("saloon", -37.2, None),
    ("store", -25.8, None),
    ("house", -16.4, "blue"),
    ("store", 3, "plum"),
    ("saloon", 14.4, "sage"),
    ("store", 25.8, "white"),
    ("house", 35.2, None),
    ("house", 56, "sage"),
)
"""The prefab of each building, its metres east of the crossroads, and its paint."""
_SOUTH_SIDE = (
    ("house", -52, "sage"),
    ("house", -43.2, None),
    ("store", -33.8, "blue"),
    ("store", -23.9, "tan"),
    ("store", 4, None),
    ("house", 13.4, "ochre"),
    ("house", 22.2, "white"),
)
_IGNITION_OFFSET = (-66.0, -11.5)
"""Where the fire starts: in the hay at the west end."""
_PATROL_LOOP = ((-6, 6), (-6, 30), (26, 30), (26, 6), (-6, 6))
"""The second guard's route round the houses that are downwind of the fire."""
_ROUTES = {"main street": ((-70, 0), (70, 0)), "back lane": ((-70, 40), (70, 40))}


class _TownLot(NamedTuple):
    """One building or prop of the town, positioned in metres from the crossroads."""

    prefab: str
    east_m: float
    south_m: float
    turn_deg: float = 0
    paint: str | None = None


def _lots() -> Iterator[_TownLot]:
    """Yield the town's buildings and props.

    The buildings stand in two rows, close enough to light each other except across the side street and at the last
    house.
    """
    for side, direction in ((_NORTH_SIDE, -1), (_SOUTH_SIDE, 1)):
        for prefab, east_m, paint in side:
            south_m = direction * (_HALF_STREET_M + _DEPTHS_M[prefab] / 2)
            yield _TownLot(prefab, east_m, south_m, 90 + 90 * direction, _PAINTS[paint] if paint else None)
    yield _TownLot("hay", *_IGNITION_OFFSET)
    yield _TownLot("hay", -68.5, -14.5)
    yield _TownLot("wagon", -63.4, -11, 8)
    # Freight in the cross street carries the fire over it, by way of the powder.
    yield _TownLot("crates", -11.2, -11, 80)
    yield _TownLot("wagon", -7, -20, 20)
    yield _TownLot("crates", -2.2, -13.5, 95)
    yield from (_TownLot("powder-keg", *at) for at in ((-10.4, -13.4), (-5.4, -16.6), (-3, -22.4), (-2.2, -23)))
    yield _TownLot("water-tower", -11, 14)
    yield _TownLot("crates", -14.6, 12, 10)
    yield _TownLot("crates", -17.6, 12.6, 100)
    yield _TownLot("wagon", -31, -3.4, 84)
    yield _TownLot("wagon", 18, 3, 265)
    yield _TownLot("crates", 8.4, -5.2, 5)
    # The livery: a barn, its hay, and a paddock of dry grass.
    yield _TownLot("barn", 39, 19, 180)
    yield _TownLot("wagon", 30.4, 12, 170)
    yield from (_TownLot("hay", *at) for at in ((28.6, 15.8), (31, 19), (47.2, 22), (50, 24.5), (47.6, 27)))
    yield from (_TownLot("fence", 47 + 4 * step, 12) for step in range(6))
    yield from (_TownLot("fence", 47 + 4 * step, 32) for step in range(6))
    yield from (_TownLot("fence", 69, 14 + 4 * step, 90) for step in range(5))
    yield from (_TownLot("fence", -57 + 4 * step, 25) for step in range(10))
    yield from (_TownLot("fence", 32 + 4 * step, -25) for step in range(8))


def with_town(world: World) -> World:
    """Return the world with the frontier town and the `town` scenario."""
    island = world.island(_ISLAND)
    east_m, south_m, level_m = _find_site(island)
    works = Earthworks(island, (east_m, south_m), 260)
    _shape_ground(works, level_m, world)
    counts = Counter[str]()
    placements = []
    for lot in _lots():
        counts[lot.prefab] += 1
        position = {"east_m": round(east_m + lot.east_m, 2), "south_m": round(south_m + lot.south_m, 2)}
        placements.append(Placement.create(**{**lot._asdict(), **position}, name=f"{lot.prefab}-{counts[lot.prefab]}"))
    x, z = island.grid.origin[0] + east_m, island.grid.origin[1] + south_m
    scenario = Scenario(
        name="town",
        ignitions=(Ignition(x=x + _IGNITION_OFFSET[0], z=z + _IGNITION_OFFSET[1], reach_m=170),),
        wind=Wind(speed_m_s=8, bearing_deg=135),
        gusts=0.35,
        guards=(
            Guard(route=((x - 62, z + 1), (x + 52, z))),
            Guard(route=[(x + east, z + south) for east, south in _PATROL_LOOP]),
        ),
        crowds=(Crowd(route=((x - 45, z), (x + 64, z)), count=24, spread_m=3.5),),
        rules=(
            Reached(place="barn-1", from_s=60, to_s=360, share_percent=70),
            StaysCool(place="main street", heat_percent=50, for_s=30),
            PoolHolds(place="back lane"),
        ),
        view=ScenarioView(target=(x - 8, level_m + 5, z), distance_m=108, bearing_deg=48, pitch_deg=15, hour=17),
    )
    zones = (
        Zone(name=name, points=[(east_m + east, south_m + south) for east, south in points], route=True)
        for name, points in _ROUTES.items()
    )
    island = replace(works.island, zones=tuple(zones))
    return world.with_objects(island, IslandObjects(tuple(placements)), frontier_kit().entries).with_scenario(scenario)


def _find_site(island: Island) -> tuple[float, float, float]:
    """Return the east, south and height of the most level low ground that is well clear of the sea."""
    height = layer_overview(island.height)
    cell_m = island.grid.overview_step * island.grid.spacing_m
    radius = round(110 / cell_m)
    mean = box_blur(height, radius)
    cost = box_blur(abs(height - mean), radius) + 0.03 * mean + 1000 * box_blur(height < 2, 2 * radius)
    row, column = np.unravel_index(cost.argmin(), cost.shape)
    return float(column * cell_m), float(row * cell_m), round(float(mean[row, column]), 1)


def _shape_ground(works: Earthworks, level_m: float, world: World) -> None:
    """Level the town's site, paint its streets and yards, and clear its plants."""

    def outskirts(east: Array, south: Array) -> Array:
        """Return the distance from the town's centre, as a share of the distance to its ragged edge."""
        return np.asarray(np.hypot(east / 98, south / 56) + 0.12 * fractal_noise(east / 30, south / 30, 1, 2))

    def streets(east: Array, south: Array) -> Array:
        bend = 9 * np.sin(east / 60) * smoothstep(75, 160, abs(east))
        width = 6.5 - 4 * smoothstep(65, 110, abs(east)) + fractal_noise(east / 14, south / 14, 2, 2)
        return np.asarray((abs(south - bend) < width) & (abs(east) < 250) | (abs(east + 6) < 3.5) & (abs(south) < 40))

    def yards(east: Array, south: Array) -> Array:
        paddock = (abs(east - 57) < 13) & (abs(south - 22) < 11)
        behind = (
            (abs(south) > 21) & (outskirts(east, south) < 0.8) & (fractal_noise(east / 22, south / 22, 3, 2) > -0.05)
        )
        return np.asarray(paddock | behind)

    works.blend("height", level_m, lambda east, south: smoothstep(2.2, 0.95, outskirts(east, south)))
    works.blend("flammability", 1, lambda east, south: outskirts(east, south) < 1)
    for name, where in (
        ("dunes", lambda *offsets: outskirts(*offsets) < 1.15),
        ("dry-grass", yards),
        ("dirt", streets),
    ):
        works.blend("material", material_index(world.palette, name), where)
    works.clear_plants(lambda east, south: streets(east, south) | (abs(east) < 74) & (abs(south - 3) < 32))
