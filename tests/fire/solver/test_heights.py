"""Every way in which fire passes takes its distance in three dimensions."""

import numpy as np
import pytest

from pyrelago.fire import burn
from pyrelago.world.assets.prefab import Part, Prefab
from tests.support import GRASS, ROCK, one_part_prefab, scenario_at, with_placements, with_plants, world_of

TOP = np.s_[:, 30:]
"""The samples from x = 60 on."""


def terraced_world(rise_m, low=GRASS, high=ROCK):
    """Level at 10 m up to x = 58, and this much higher from x = 60. The sample at the edge is rock."""
    east = np.arange(60) >= 30
    material = np.where(east, high, low)
    material[30] = ROCK
    return world_of((60, 60), height=10.0 + rise_m * east, material=material)


@pytest.mark.parametrize(("rise_m", "catches"), [(0, True), (4, True), (60, False), (-9, False)])
def test_a_keg_reaches_what_is_within_its_radius(rise_m, catches):
    world = with_placements(terraced_world(rise_m, low=ROCK, high=GRASS), ("powder-keg", 57, 60), ("hay", 62, 60))
    world = world.with_island(world.island().with_values(height=world.island().height.read() + 20))
    result = burn(world, scenario_at((57, 60)), until_s=3)
    assert ("hay-1" in result.objects) == np.isfinite(result.arrival[TOP]).any() == catches


def test_dynamite_lights_the_ground_within_a_ball():
    east, south = np.meshgrid(np.arange(60) * 2.0, np.arange(60) * 2.0)
    world = world_of((60, 60), height=10 + 1.5 * east)
    result = burn(world, scenario_at({"x": 60, "z": 60, "radius_m": 11, "height_m": 2, "dynamite": True}), until_s=0)
    assert (
        np.isfinite(result.arrival) == (np.hypot(np.hypot(east - 60, south - 60), 1.5 * (east - 60) - 2) <= 11)
    ).all()


@pytest.mark.parametrize(("rise_m", "catches"), [(0, True), (60, False), (-9, False)])
def test_ground_flames_reach_only_what_is_near_their_height(rise_m, catches):
    world = with_placements(terraced_world(rise_m), *(("hay", 60, south) for south in range(10, 110, 10)))
    assert bool(burn(world, scenario_at((20, 60))).objects) == catches


@pytest.mark.parametrize(("rise_m", "catches"), [(0, True), (60, False), (-9, False)])
def test_a_burning_object_lights_only_the_ground_that_is_level_with_it(rise_m, catches):
    log = one_part_prefab("log", (9, 1, 1), flammability=1)
    world = with_placements(terraced_world(rise_m, low=ROCK, high=GRASS), ("log", 58, 60), prefabs=[log])
    assert np.isfinite(burn(world, scenario_at((55, 60)), until_s=30).arrival[TOP]).any() == catches


@pytest.mark.parametrize(("rise_m", "catches"), [(0, True), (-9, True), (60, False)])
def test_debris_falls_down_and_not_up(rise_m, catches):
    beam = Prefab(id="beam", name="b", parts=[Part(id="beam", at=(5, 8, 0), size=(12, 0.3, 1), flammability=1)])
    world = with_placements(
        terraced_world(rise_m, low=ROCK, high=GRASS), ("beam", 54, 60), ("hay", 63, 60), prefabs=[beam]
    )
    result = burn(world, scenario_at({"x": 54, "z": 60, "height_m": 8.2}))
    assert ("hay-1" in result.objects) == np.isfinite(result.arrival[TOP]).any() == catches


@pytest.mark.parametrize(("rise_m", "catches"), [(0, True), (150, False)])
@pytest.mark.parametrize("rules", [{"crown_chance": 5, "tree_embers": 0}, {"crown_chance": 0, "tree_embers": 1}])
def test_crowns_and_embers_do_not_climb_a_cliff(rules, rise_m, catches):
    world = with_plants(terraced_world(rise_m, high=GRASS), 1500, species=("oak",)).with_settings(**rules, hill_bend=0)
    assert np.isfinite(burn(world, scenario_at((20, 60), wind=(9, 90))).arrival[TOP]).any() == catches
