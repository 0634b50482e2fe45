"""A standing building stops ground fire, shelters what is in it and bends the wind. A fallen one does none of that."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyrelago.fire import burn
from pyrelago.fire.conditions import Conditions
from pyrelago.fire.solver import Solver
from pyrelago.world import edit_prefab
from tests.support import ROCK, built, lit, prop, world_of

FIELD = world_of((60, 60))


def stone_barn(world, *place):
    """Only its straw can burn."""
    world = edit_prefab(built(world, ("barn", *place), ground_embers_ha=300), "barn", flammability=0)
    return edit_prefab(world, "barn", part="straw", flammability=1)


def inside_barn(world, x, z, turn_deg):
    grid = world.island().grid
    south, east = np.indices(grid.shape) * grid.spacing_m - np.reshape((z, x), (2, 1, 1))
    cos, sin = math.cos(math.radians(turn_deg)), math.sin(math.radians(turn_deg))
    along, across = abs(east * cos + south * sin), abs(south * cos - east * sin)
    return (along < 5.2) & (across < 7.2), (along > 5.7) | (across > 7.7)


@given(
    spacing_m=st.sampled_from([0.5, 1.0, 2.0, 8.0]),
    x=st.floats(28, 36),
    z=st.floats(28, 36),
    turn_deg=st.sampled_from([0, 45, 90]) | st.floats(0, 359),
    wind_m_s=st.sampled_from([0, 14]),
)
def test_fire_goes_round_a_building_that_cannot_burn(spacing_m, x, z, turn_deg, wind_m_s):
    world = stone_barn(world_of((round(72 / spacing_m),) * 2, spacing_m), x, z, {"turn_deg": turn_deg})
    result = burn(world, lit((0, 32), wind=(wind_m_s, 90)))
    inside, outside = inside_barn(world, x, z, turn_deg)
    assert not result.objects
    assert not np.isfinite(result.arrival[inside]).any()
    assert np.isfinite(result.arrival[outside]).all()


def test_the_way_round_a_wall_takes_as_long_as_its_two_legs():
    wall = prop("wall", (0.3, 2, 60), flammability=0, solid=True)
    result = burn(built(FIELD, ("wall", 61, 30), prefabs=[wall]), lit((40, 20)))
    legs_m = math.dist((40, 20), (61, 60)) + math.dist((61, 60), (82, 20))
    assert result.arrival[10, 41] == pytest.approx(legs_m / 0.3, rel=0.05)


def test_a_match_or_a_haystack_beside_a_wall_lights_its_own_side():
    wall = prop("wall", (0.2, 2, 200), flammability=0, solid=True)
    world = built(FIELD, ("wall", 59.6, 60), ("hay", 58.1, 30), prefabs=[wall])
    result = burn(world, lit((59.2, 80)))
    assert "hay-1" in result.objects
    assert np.isfinite(result.arrival[:, :30]).all()
    assert not np.isfinite(result.arrival[:, 30:]).any()


def test_fire_gets_in_where_a_wall_is_missing():
    assert "barn-1/straw" in burn(stone_barn(FIELD, 60, 60, {"missing": ["wall-right"]}), lit((10, 60))).objects


@pytest.mark.parametrize("seed", range(6))
def test_the_straw_in_a_barn_catches_only_after_its_shell(seed):
    world = built(FIELD, ("barn", 60, 60), ("hay", 53, 57))
    objects = burn(world, lit((10, 60), wind=(6, 90), seed=seed)).objects
    assert objects["barn-1/straw"] > min(time_s for id, time_s in objects.items() if "wall" in id or "roof" in id)


def test_a_wall_that_has_burnt_down_stops_nothing():
    material = np.zeros((60, 60), np.uint8)
    material[:, 29:32] = ROCK
    material[10] = 0
    wall = prop("wall", (0.3, 2, 100), flammability=1, fuel_s=20, solid=True)
    world = built(world_of((60, 60), material=material), ("wall", 61, 60), prefabs=[wall], touch_m=0, catch_chance=0)
    standing = burn(world, lit((10, 20, 200)))
    fallen = burn(world, lit({"x": 61, "z": 100, "height_m": 1.5}, (10, 20, 200)))
    assert not np.isfinite(standing.arrival[:, 32:]).any()
    assert np.isfinite(fallen.arrival[:, 32:]).all()


def test_a_fallen_building_no_longer_turns_the_wind():
    """The barn burns down on rock, and only then is the grass beside it lit."""
    material = np.zeros((60, 60), np.uint8)
    material[23:38, 24:37] = ROCK
    land = world_of((60, 60), material=material)
    world = built(land, ("barn", 60, 60), object_embers_s=0, ground_embers_ha=0)
    late, torch = (10, 60, 2000), {"x": 54.5, "z": 60, "height_m": 2}
    bare, standing, fallen = (
        burn(one, lit(*places, wind=(8, 90)))
        for one, places in ((built(land, ground_embers_ha=0), [late]), (world, [late]), (world, [late, torch]))
    )
    assert fallen.story.collapsed_s[0] < 2000
    assert np.array_equal(fallen.arrival, bare.arrival)
    assert not np.allclose(standing.arrival, bare.arrival, rtol=0.002)


def test_the_flow_map_is_straight_where_a_building_has_fallen():
    world = built(FIELD, ("barn", 40, 60), ("barn", 80, 60))
    flow = Solver(Conditions.of(world, lit(wind=(5, 90)), world.island())).flow
    matrices = flow.at(np.array([30, 30]), np.array([16, 44]), fallen=np.array([True, False]))
    assert matrices[0].tolist() == [1, 0, 0, 1]
    assert matrices[1, 0] < 0.7
