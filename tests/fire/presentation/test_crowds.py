"""Placed crowds walk their routes, and are caught where the fire is."""

import numpy as np
import pytest

from pyrelago.fire import burn
from pyrelago.fire.presentation.gameplay.crowds import CrowdSimulation
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.world import Crowd, standard_material
from tests.support import ROCK, one_part_prefab, scenario_at, with_placements, world_of


def simulate_crowds(world, scenario):
    conditions = FireConditions.from_world(world, scenario, world.island())
    crowds = CrowdSimulation.from_crowds(scenario.crowds, world.island().grid)
    return crowds.with_fire(burn(world, scenario), conditions)


def test_members_keep_to_the_route_and_to_their_pace():
    crowd = Crowd(route=[(110, 60), (170, 60)], count=200, speed_m_s=2, spread_m=3)
    crowds = CrowdSimulation.from_crowds([crowd], world_of((50, 50), origin=(100, 50)).island().grid)
    for time_s in (0, 17, 1000):
        x, z, east, south = crowds.poses(time_s).T
        assert np.hypot(x - x.clip(10, 70), z - 10).max() <= 3
        assert (abs(east).mean(), south.any()) == (pytest.approx(2, abs=0.05), False)
        assert 70 < (east > 0).sum() < 130


def test_those_who_stand_in_grass_are_caught_when_the_front_comes_and_those_on_rock_never():
    material = np.zeros((60, 60), int)
    material[40:] = ROCK
    herds = [Crowd(kind=kind, route=[(60, z)], count=30, spread_m=8) for kind, z in (("people", 50), ("deer", 100))]
    crowds = simulate_crowds(world_of((60, 60), material=material), scenario_at((60, 20), crowds=herds))
    x, z = crowds.poses(0)[:30, :2].T
    assert crowds.members["caught_s"][crowds.slices_by_kind["people"]] == pytest.approx(
        np.hypot(x - 60, z - 20) / 0.3, abs=6
    )
    assert np.isinf(crowds.members["caught_s"][crowds.slices_by_kind["deer"]]).all()


def test_a_fire_of_weeks_catches_all_who_stand_in_its_way_though_each_sample_burns_for_seconds():
    world = world_of((30, 30), 8.0).with_material(standard_material(181), "dry-grass")
    crowds = simulate_crowds(world, scenario_at((0, 0), crowds=[Crowd(route=[(120, 120)], spread_m=100)], dryness=0.2))
    distance_m = np.hypot(*crowds.poses(0)[:, :2].T)
    assert crowds.members["caught_s"] * 0.2 * world.palette[0].spread_m_s == pytest.approx(distance_m, abs=6)


def test_one_who_walks_into_a_burning_object_stops_there():
    world = with_placements(
        world_of((60, 60), material=ROCK), ("pyre", 60, 60), prefabs=[one_part_prefab("pyre", (4, 1, 4), fuel_s=600)]
    )
    crowds = simulate_crowds(world, scenario_at((60, 60), crowds=[Crowd(route=[(20, 60), (100, 60)], spread_m=0)]))
    assert abs(crowds.poses(5000)[:, 0] - 60).max() <= 4
