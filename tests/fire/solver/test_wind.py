"""The wind through time, and its flow round hills and solids."""

import numpy as np
import pytest

from pyrelago.fire import burn
from pyrelago.fire.solver.wind import obstacles
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.fire.solver.wind.obstacles import solve_patches
from pyrelago.fire.solver.wind.weather import scenario_winds
from pyrelago.world.assets.prefab import Part, Prefab
from pyrelago.world.objects.parts import part_table
from pyrelago.world.scenario.scenario import WindKey
from pyrelago.world.scenario.settings import FireSettings
from tests.support import one_part_prefab, scenario_at, with_placements, world_of


def local_winds(world, wind=(1, 0)):
    """East and south at every sample."""
    island = world.island()
    flow = FlowMap.from_island(island, part_table(island.objects, world.prefabs), world.fire)
    matrices = np.broadcast_to(flow.read(island.grid.rect), (*island.grid.shape, 4))
    assert (flow.at(*np.indices(island.grid.shape)) == matrices).all()
    return matrices.reshape(*island.grid.shape, 2, 2) @ wind


@pytest.mark.parametrize(("radius_m", "spacing_m", "angle"), [(12, 2, 0), (20, 2, 0.6), (6, 1, 2.2), (3, 0.5, 4)])
def test_the_flow_past_a_round_obstacle_is_potential_flow_and_does_not_enter_it(radius_m, spacing_m, angle):
    middle = 100.3 * spacing_m
    tower = one_part_prefab("tower", (2 * radius_m, 9, 2 * radius_m), round=True, solid=True)
    world = with_placements(world_of((200, 200), spacing_m), ("tower", middle, middle), prefabs=[tower])
    flow = local_winds(world, (np.cos(angle), np.sin(angle))) @ (1, 1j)
    wind = np.exp(1j * angle)
    south, east = np.indices((200, 200)) * spacing_m - middle
    place = east + 1j * south
    exact = np.conj(np.conj(wind) - wind * radius_m**2 / place**2)
    assert not flow[abs(place) < radius_m].any()
    assert abs(flow - exact)[abs(place) > radius_m + spacing_m].max() < 0.1
    skin = (abs(place) > radius_m) & (abs(place) <= radius_m + spacing_m)
    assert abs(flow - exact)[skin].mean() < 0.1


def test_the_wind_is_fast_through_a_gap_and_slack_behind_a_building():
    world = with_placements(world_of((100, 100)), ("barn", 100, 88), ("barn", 100, 112))
    speed = np.hypot(*local_winds(world).T).T
    assert speed[50, 50] > 1.5
    assert speed[44, 54] < 0.5
    assert speed[44, 50] == 0
    assert speed[2, 2] == pytest.approx(1, abs=0.03)


def test_a_long_diagonal_street_is_solved_in_pieces_that_join(monkeypatch):
    world = with_placements(world_of((500, 500)), *(("house", at, at) for at in range(40, 960, 30)))
    patches = solve_patches(part_table(world.island().objects, world.prefabs), world.island())
    assert sum(np.prod(patch.rect.shape) for patch in patches) < 0.5 * 500**2
    pieces = local_winds(world)
    monkeypatch.setattr(obstacles, "_MAX_PATCH_REACHES", 1000)
    assert abs(pieces - local_winds(world)).max() < 0.08


def test_a_solid_far_off_the_island_bends_nothing():
    outlier = Prefab(id="outlier", name="o", parts=[Part(id="a", at=(-150, 0, 0), size=(2, 2, 2), solid=True)])
    assert (local_winds(with_placements(world_of((40, 40), 0.5), ("outlier", 5, 5), prefabs=[outlier])) == (1, 0)).all()


def test_a_thin_wall_turns_the_wind_and_what_is_held_aloft_does_not():
    wall = one_part_prefab("wall", (0.1, 3, 30), solid=True)
    low, high = (
        local_winds(with_placements(world_of((100, 100)), ("wall", 100.4, 100, {"lift_m": lift_m}), prefabs=[wall]))
        for lift_m in (0, 9)
    )
    assert abs(low[50, 48:53, 0]).max() < 0.4
    assert (high == (1, 0)).all()


def test_the_wind_is_faster_over_a_ridge_and_goes_round_a_hill():
    south, east = np.indices((256, 256)) * 8.0 - 1024
    ridge = local_winds(world_of((256, 256), 8, height=10 + 60 * np.exp(-((east / 120) ** 2))))
    assert ridge[128, 128, 0] > 1.3
    assert ridge[128, 5, 0] == pytest.approx(1, abs=0.05)
    hill = local_winds(world_of((256, 256), 8, height=10 + 90 * np.exp(-(east**2 + south**2) / 130**2)))
    assert hill[118, 118, 1] < -0.05 < 0.05 < hill[138, 118, 1]


def test_over_level_empty_ground_the_wind_is_exactly_the_scenarios():
    assert (local_winds(world_of((40, 700)), (3, -4)) == (3, -4)).all()
    assert (local_winds(world_of((40, 700), height=np.where(np.arange(700) < 300, 10, -5)), (3, -4)) == (3, -4)).all()


def test_ground_fire_is_slower_in_a_buildings_lee_and_painted_wind_overrules_that():
    block = one_part_prefab("block", (10, 5, 40), solid=True, flammability=0)
    scenario = scenario_at((108, 100), wind=(10, 90))
    open_s, lee_s, painted_s = (
        burn(with_placements(world_of((100, 100), **layers), *things, prefabs=[block]), scenario).arrival[50, 60]
        for things, layers in (([], {}), ([("block", 100, 100)], {}), ([("block", 100, 100)], {"wind": (10, 0, 1)}))
    )
    assert lee_s > 1.5 * open_s
    assert painted_s == pytest.approx(open_s)


def test_keys_change_the_speed_evenly_and_turn_the_shorter_way():
    scenario = scenario_at(
        wind=(4, 350), wind_keys=[WindKey(time_s=200, speed_m_s=0), WindKey(time_s=100, speed_m_s=8, bearing_deg=10)]
    )
    blowing = scenario_winds(FireSettings(), scenario, [0, 50, 150, 900])
    assert blowing == pytest.approx(
        np.array([scenario.wind.vector, (0, -6), 4 * np.array([0.08716, -0.99619]), (0, 0)]), abs=1e-4
    )
    assert scenario.steady_wind_at(50).vector == pytest.approx((0, -6))


@pytest.mark.parametrize("bearing", [0, 90, 200])
def test_the_editor_and_the_solver_turn_a_reversing_wind_the_same_way(bearing):
    scenario = scenario_at(
        wind=(5, bearing), wind_keys=[WindKey(time_s=100, speed_m_s=5, bearing_deg=(bearing + 180) % 360)]
    )
    assert scenario.steady_wind_at(50).vector == pytest.approx(scenario_winds(FireSettings(), scenario, [50])[0])


def test_gusts_stray_by_their_share_and_follow_the_seed():
    first, second = (
        scenario_winds(FireSettings(), scenario_at(wind=(10, 90), gusts=0.3, seed=seed), np.arange(6000.0))
        for seed in (1, 2)
    )
    assert first.mean(0) == pytest.approx((10, 0), abs=0.3)
    assert 2.8 < abs(first[:, 0] - 10).max() <= 3
    assert abs(np.diff(first, axis=0)).max() < 0.7
    assert (first != second).all()


def test_a_change_of_wind_turns_a_flank_into_the_head():
    world = world_of((400, 400))
    keys = [WindKey(time_s=100, speed_m_s=10, bearing_deg=90), WindKey(time_s=101, speed_m_s=10)]
    steady, turned = (burn(world, scenario_at((100, 700), wind=(10, 90), wind_keys=one)).arrival for one in ([], keys))
    assert (turned[steady < 90] == steady[steady < 90]).all()

    def pace_m_s(line_s):
        return 2 * (line_s <= 260).sum() / 100 - 2 * (line_s <= 160).sum() / 100

    assert pace_m_s(turned[:350, 110]) == pytest.approx(2.0, rel=0.05)  # the old flank
    assert pace_m_s(steady[350, 50:]) == pytest.approx(2.0, rel=0.05)
    assert pace_m_s(turned[350, 50:]) < 0.3  # the old head
    assert pace_m_s(steady[:350, 110]) < 0.4
