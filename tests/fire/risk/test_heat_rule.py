"""A heat rule covers the whole of its place, and counts blasts."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyrelago.editor.checks import check_world
from pyrelago.fire import Hazards
from pyrelago.fire.risk.places import resolve_place
from pyrelago.world import Pathway, StaysCool, Variation, Zone, lay_path, put_zone
from pyrelago.world.objects.parts import part_table
from tests.support import ROCK, one_part_prefab, scenario_at, with_placements, world_of

ROAD = Pathway(name="road", points=[(60, 0), (60, 118)], material="rock", width_m=10)


def hottest_percent(world, scenario, place, **rule):
    """Return the heat that a `StaysCool` rule finds at a place, and whether the rule passes."""
    scenario = scenario.replace(rules=[StaysCool(place=place, **rule)], variation=Variation(runs=1))
    (result,) = (check for check in check_world(world.with_scenario(scenario)) if check.kind == "rule")
    found = re.search(r"the heat is (\d+)%", result.message)
    return int(found[1]) if found else 0, result.passed


def test_grass_that_burns_beside_a_wide_road_fails_it():
    world = lay_path(world_of((60, 60)), ROAD)
    scenario = scenario_at((40, 60))
    hazards = Hazards(world, scenario)
    assert max(hazards.heat((60, 60), time_s) for time_s in range(90)) == 0
    probed = max(hazards.heat((55.5, 60), time_s) for time_s in range(90))
    heat, passed = hottest_percent(world, scenario, "road", for_s=90)
    assert heat >= 100 * probed > 25
    assert not passed


@pytest.mark.parametrize("time_s", [0, 20.3, 60])
def test_dynamite_on_a_road_fails_it(time_s):
    world = lay_path(world_of((60, 60), material=ROCK), ROAD)
    scenario = scenario_at({"x": 60, "z": 60, "radius_m": 2, "dynamite": True, "time_s": time_s})
    assert hottest_percent(world, scenario, "road", for_s=60) == (100, False)
    assert hottest_percent(world, scenario, "road", from_s=time_s + 2) == (0, True)


def test_a_blast_is_a_ball_of_heat_that_dies_away():
    hazards = Hazards(with_placements(world_of((60, 60), material=ROCK), ("powder-keg", 60, 60)), scenario_at((60, 60)))
    assert [hazards.heat((66, 60, 0), time_s) for time_s in (2.4, 2.5, 3.5, 4.5)] == [0, 1, 0.5, 0]
    assert [hazards.heat(place, 2.5) for place in ((68.5, 60, 0), (60, 60, 8.5), (71, 60, 0))] == [0.5, 0.5, 0]


def test_one_small_fire_in_a_large_zone_is_found():
    world = with_placements(
        world_of((300, 300), 4, material=ROCK), ("torch", 607, 598), prefabs=[one_part_prefab("torch")]
    )
    world = put_zone(world, Zone(name="plain", points=[(5, 5), (1190, 5), (1190, 1190), (5, 1190)]))
    assert hottest_percent(world, scenario_at((607, 598)), "plain") == (100, False)


def test_the_end_of_a_long_object_counts():
    placements = ("bench", 60, 60), ("torch", 71, 60)
    world = with_placements(
        world_of((60, 60), material=ROCK),
        *placements,
        prefabs=[one_part_prefab("bench", (20, 1, 1), flammability=0), one_part_prefab("torch")],
    )
    assert hottest_percent(world, scenario_at((71, 60)), "bench-1") == (83, False)


CORNERS = st.lists(st.tuples(st.floats(20, 60), st.floats(20, 60)), min_size=1, max_size=5)


@settings(max_examples=25)
@given(points=CORNERS, route=st.booleans(), width_m=st.floats(0.5, 20), seed=st.integers(0, 9))
def test_no_probe_in_a_place_is_hotter_than_its_rule_finds(points, route, width_m, seed):
    random = np.random.default_rng(seed)
    zone = Zone(name="place", points=points, route=route, width_m=width_m)
    torches = random.uniform(15, 65, (25, 2))
    torches = torches[~zone.contains(*torches.T)].tolist()
    placements = (("torch", x, z, {"lift_m": 3 * (number % 2)}) for number, (x, z) in enumerate(torches))
    world = put_zone(
        with_placements(world_of((40, 40), material=ROCK), *placements, prefabs=[one_part_prefab("torch")]), zone
    )
    scenario = scenario_at(*({"x": x, "z": z, "height_m": 3 * (number % 2)} for number, (x, z) in enumerate(torches)))
    hazards = Hazards(world, scenario)
    probes = random.uniform(10, 70, (1500, 2))
    probed = max((hazards.heat(probe, 25) for probe in probes[zone.contains(*probes.T)][:150]), default=0)
    assert hottest_percent(world, scenario, "place", for_s=30)[0] >= 100 * probed - 2


def test_smoke_and_the_pool_are_looked_at_across_a_roads_width():
    world = lay_path(world_of((60, 60)), ROAD)
    island = world.island()
    points = resolve_place("road", scenario_at(), island, part_table(island.objects, world.prefabs)).sample_points
    lanes = np.histogram(points[:, 0], bins=5, range=(55, 65))[0]
    assert lanes.sum() == len(points)
    assert lanes.min() > 0.9 * lanes.max()
