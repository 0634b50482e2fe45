"""Godot's live fire against the editor's."""

from dataclasses import replace

import numpy as np
import pytest

from pyrelago.fire import burn
from pyrelago.fire.solver.islands import lit_islands
from pyrelago.world import Water, WindKey, standard_material
from pyrelago.world.assets.kit import frontier_kit
from tests.godot.engine import decode_floats, export_project, grid_as_json, run_script
from tests.support import (
    one_part_prefab,
    rough_world,
    scenario_at,
    with_placements,
    with_plants,
    with_standard_fuels,
    world_of,
)

PLAY = """
    level.play_scenario(given.name, given.get("baked", false))
    while level.time_s < given.until:
        level.advance(min(given.steps.pick_random(), given.until - level.time_s))
    level.advance(given.get("rest", 0.0))
    result.objects = level.object_ignitions()
    result.arrivals = arrivals(given.grid)
"""
_OBJECTS_BY_A_CLIFF = ("barn", 0, 30), ("powder-keg", 0, 70), ("hay", 4, 70), ("house", -6, 100)


def assert_same_fire(found, result):
    """To the bit."""
    assert result.burned_cells
    assert np.array_equal(decode_floats(found["arrivals"], *result.arrival.shape), result.arrival)
    assert list(found["objects"].items()) == list(result.objects.items())


def random_case(seed):
    """Every rule is in play: hills, painted wind, trees, buildings, kegs, a changing wind, water and a reach."""
    random = np.random.default_rng(seed)
    spacing_m = (2.0, 1.0, 3.0, 8.0)[seed % 4]
    world = rough_world(seed, (70, 80), spacing_m)
    side_m = 69 * spacing_m

    def place():
        return random.uniform(0.15 * side_m, 0.85 * side_m, 2).tolist()

    kinds = [prefab.id for prefab in frontier_kit().entries]
    things = [(str(random.choice(kinds)), *place(), {"turn_deg": random.uniform(0, 360)}) for _ in range(14)]
    world = with_placements(
        with_plants(world, 500, seed), *things, ground_embers_ha=20, tree_embers=0.3, tick_s=(0.5, 0.25)[seed % 2]
    )
    x, z = place()
    wet_x, wet_z = place()
    bomb_x, bomb_z = place()
    scenario = scenario_at(
        {"x": x, "z": z, "radius_m": 2 * spacing_m, "reach_m": seed % 3 * 0.3 * side_m},
        {"x": bomb_x, "z": bomb_z, "time_s": 20.3, "radius_m": 9, "height_m": 2, "dynamite": True},
        {"x": z, "z": x, "to": place(), "time_s": 45},
        wind=(random.uniform(0, 14), random.uniform(0, 360)),
        wind_keys=[WindKey(time_s=60, speed_m_s=9, bearing_deg=random.uniform(0, 360))] * (seed % 3 > 0),
        gusts=0.4 * (seed % 3 > 0),
        water=[Water(x=wet_x, z=wet_z, radius_m=6 * spacing_m, time_s=35)],
        dryness=random.uniform(0.8, 1.5),
        seed=int(random.integers(2**32)),
    )
    return world.with_scenario(scenario), scenario


@pytest.mark.parametrize("seed", range(8))
def test_a_random_world_burns_alike_at_any_frame_rate(seed, tmp_path):
    world, scenario = random_case(seed)
    result = burn(world, scenario)
    steps = ([1 / 60], [1 / 144, 0.3, 2.7], [1 / 7], [200.0])[seed % 4]
    given = {"name": "test", "until": 200, "steps": steps, "rest": 1e6, "grid": grid_as_json(world.island().grid)}
    assert result.burned_cells > 1000
    assert len(result.objects) > 5
    assert_same_fire(run_script(export_project(world, tmp_path), PLAY, **given), result)


def test_standard_fuels_among_simple_ones_burn_alike_on_hills_in_wind_at_a_pace(tmp_path):
    world, scenario = random_case(2)
    scenario = scenario.replace(pace=7.5, ignitions=[each.replace(reach_m=0) for each in scenario.ignitions])
    world = with_standard_fuels(world).with_scenario(scenario)
    result = burn(world, scenario)
    given = {"name": "test", "until": 100, "steps": [0.3, 2.7], "rest": 1e6, "grid": grid_as_json(world.island().grid)}
    assert result.burned_cells > 3000
    assert_same_fire(run_script(export_project(world, tmp_path), PLAY, **given), result)


def test_the_forecast_of_a_paced_standard_fuel_is_ahead_of_the_fire_but_not_far(tmp_path):
    scenario = scenario_at((20, 50), wind=(5, 90), pace=10)
    world = world_of((50, 50)).with_material(standard_material(102), "dry-grass").with_scenario(scenario)
    body = """
        level.play_scenario("test")
        level.advance(5.0)
        var fires = level._fires
        var script = load("res://addons/pyrelago/navigation/fire_forecast.gd")
        var forecast = script.new(fires.island_fires[0].burn, fires.settings, fires.weather, Rect2(0, 0, 98, 98), 5, 99)
        forecast.prepare()
        result.alight = [0.5, 1.0].map(func(share): return forecast.is_alight(Vector2(90, 50), share * given.wait_s))
    """
    wait_s = float(burn(world, scenario).arrival[25, 45]) - 5
    assert run_script(export_project(world, tmp_path), body, wait_s=wait_s)["alight"] == [False, True]


@pytest.mark.parametrize("name", ["town", "forest", "grassfire"])
def test_the_demos_scenarios_burn_alike_to_their_end(demo, name, tmp_path):
    scenario = demo.scenario(name)
    island = lit_islands(demo, scenario)[0]
    result = burn(demo, scenario)
    given = {"name": name, "until": 300, "steps": [0.1], "rest": 1e6, "grid": grid_as_json(island.grid)}
    assert_same_fire(run_script(export_project(demo, tmp_path, island.name), PLAY, **given), result)


def test_cliffs_and_walls_count_alike(tmp_path):
    """Buildings fall while the grass beside them has yet to burn, and kegs go off at the foot of a step."""
    steps = 10.0 + 5 * (np.arange(70) // 14) ** 2
    things = [(kind, 25 + 28 * step + along, south) for step in range(4) for kind, along, south in _OBJECTS_BY_A_CLIFF]
    things += [("wall", 3 + 5.5 * number, 118 + number / 5, {"turn_deg": 2}) for number in range(24)]
    walls = [one_part_prefab("wall", (4.9, 3, 0.3), flammability=0, solid=True)]
    world = with_placements(
        with_plants(world_of((70, 70), height=steps), 300), *things, prefabs=walls, ground_embers_ha=60, tree_embers=0.5
    )
    roofs = [{"x": 21 + 28 * step, "z": 30, "height_m": 3} for step in (1, 3)]
    beside_a_wall = 19.2, 31.0, 150
    scenario = scenario_at(*roofs, beside_a_wall, (5, 130, 100), wind=(7, 150), dryness=0.2)
    given = {"name": "test", "until": 100, "steps": [0.7], "rest": 1e6, "grid": grid_as_json(world.island().grid)}
    result = burn(world, scenario)
    assert len(result.events.blasts.times_s) > 2
    assert_same_fire(run_script(export_project(world.with_scenario(scenario), tmp_path), PLAY, **given), result)


def test_a_late_ignition_has_the_wind_of_its_time_after_one_long_step(tmp_path):
    scenario = scenario_at((50, 50, 30), wind_keys=[WindKey(time_s=20, speed_m_s=9, bearing_deg=90)])
    world = world_of((50, 50)).with_scenario(scenario)
    given = {"name": "test", "until": 0.1, "steps": [0.1], "rest": 1e5, "grid": grid_as_json(world.island().grid)}
    assert_same_fire(run_script(export_project(world, tmp_path), PLAY, **given), burn(world, scenario))


def test_a_wind_that_is_set_in_every_frame_keeps_few_keys_and_burns_as_one_that_is_set_once(tmp_path):
    body = """
        level.ignite(20.0, 50.0)
        for frame in 300 * 60:
            level.set_wind(4.0, 90.0)
            level.advance(1.0 / 60.0)
        level.advance(1e5)
        result = {"keys": level._fires.weather.plan.wind_keys.size(), "objects": {}, "arrivals": arrivals(given.grid)}
    """
    world = world_of((50, 50))
    found = run_script(export_project(world, tmp_path), body, grid=grid_as_json(world.island().grid))
    assert found["keys"] < 500
    assert_same_fire(found, burn(world, scenario_at((20, 50), wind=(4, 90))))


def test_a_baked_fire_is_the_editors_own(tmp_path):
    world, scenario = random_case(1)
    given = {"name": "test", "baked": True, "until": 90, "steps": [1.0], "grid": grid_as_json(world.island().grid)}
    body = (
        PLAY + "    result.lit = level.ignite(20.0, 20.0)\n    result.live = level._fires.island_fires[0].live != null"
    )
    found = run_script(export_project(world, tmp_path), body, **given)
    assert_same_fire(found, burn(world, scenario).until(90))
    assert (found["lit"], found["live"]) == (False, False)


def test_the_players_fires_burn_as_a_scenario_of_them_would_across_regions(tmp_path):
    world = with_placements(world_of((300, 300), origin=(-700.0, 90.0)), ("barn", 520, 505), ("hay", 480, 512))
    world = replace(world, fire=world.fire.replace(ground_embers_ha=0))
    body = """
        result.lit = [level.ignite(-230.0, 600.0), level.ignite(0.0, 0.0), level.ignite(NAN, 600.0)]
        level.set_wind(6.0, 80.0)
        for frame in 1200:
            level.advance(1.0 / 60.0)
        level.detonate(-200.0, 560.0, 6.0)
        level.douse(-150.0, 590.0, 10.0)
        level.advance(60.0)
        result.objects = level.object_ignitions()
        result.arrivals = arrivals(given.grid)
    """
    found = run_script(export_project(world, tmp_path), body, grid=grid_as_json(world.island().grid))
    blast = {"x": -200, "z": 560, "time_s": 20, "radius_m": 6, "dynamite": True}
    scenario = scenario_at((-230, 600), blast, wind=(6, 80), water=[Water(x=-150, z=590, radius_m=10, time_s=20)])
    assert found["lit"] == [True, False, False]
    assert_same_fire(found, burn(world, scenario, until_s=80))
