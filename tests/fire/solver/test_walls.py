"""A standing building stops ground fire, shelters what is in it and bends the wind. A fallen one does none of that."""

import math

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

from pyrelago.fire import burn
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.solver import Solver
from pyrelago.world import edit_prefab, import_model
from pyrelago.world.assets.prefab import Part, Prefab
from tests.support import ROCK, one_part_prefab, scenario_at, with_placements, world_of

FIELD = world_of((60, 60))


def stone_barn(world, *place):
    """Only its straw can burn."""
    world = edit_prefab(with_placements(world, ("barn", *place), ground_embers_ha=300), "barn", flammability=0)
    return edit_prefab(world, "barn", part="straw", flammability=1)


def inside_barn(world, x, z, turn_deg):
    grid = world.island().grid
    south, east = np.indices(grid.shape) * grid.spacing_m - np.reshape((z, x), (2, 1, 1))
    cos = math.cos(math.radians(turn_deg))
    sin = math.sin(math.radians(turn_deg))
    along = abs(east * cos + south * sin)
    across = abs(south * cos - east * sin)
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
    result = burn(world, scenario_at((0, 32), wind=(wind_m_s, 90)))
    inside, outside = inside_barn(world, x, z, turn_deg)
    assert not result.objects
    assert not np.isfinite(result.arrival[inside]).any()
    assert np.isfinite(result.arrival[outside]).all()


def test_the_way_round_a_wall_takes_as_long_as_its_two_legs():
    wall = one_part_prefab("wall", (0.3, 2, 80), flammability=0, solid=True)
    result = burn(with_placements(FIELD, ("wall", 61, 20), prefabs=[wall]), scenario_at((40, 20)))
    legs_m = math.dist((40, 20), (61, 60)) + math.dist((61, 60), (82, 20))
    assert result.arrival[10, 41] == pytest.approx(legs_m / 0.3, rel=0.05)


def test_a_match_or_a_haystack_beside_a_wall_lights_its_own_side():
    wall = one_part_prefab("wall", (0.2, 2, 200), flammability=0, solid=True)
    world = with_placements(FIELD, ("wall", 59.6, 60), ("hay", 58.1, 30), prefabs=[wall])
    result = burn(world, scenario_at((59.2, 80)))
    assert "hay-1" in result.objects
    assert np.isfinite(result.arrival[:, :30]).all()
    assert not np.isfinite(result.arrival[:, 30:]).any()


def test_a_wall_that_ends_in_a_rock_closes_a_firebreak():
    material = np.zeros((60, 60), np.uint8)
    material[30:, 30:32] = ROCK
    wall = one_part_prefab("wall", (0.3, 2, 80), flammability=0, solid=True)
    world = with_placements(world_of((60, 60), material=material), ("wall", 61, 19.2), prefabs=[wall])
    assert not np.isfinite(burn(world, scenario_at((40, 20))).arrival[:, 31:]).any()


@given(spacing_m=st.sampled_from([1.0, 2.0, 4.0]), x=st.floats(22, 26), z=st.floats(22, 26), is_round=st.booleans())
def test_a_ring_of_blocks_or_posts_that_touch_is_closed(spacing_m, x, z, is_round):
    turns = np.linspace(0, 2 * np.pi, 80, endpoint=False)
    ring = [("block", x + 12 * math.cos(one), z + 12 * math.sin(one), {"turn_deg": math.degrees(one)}) for one in turns]
    block = one_part_prefab("block", (1, 2, 1), flammability=0, solid=True, round=is_round)
    world = with_placements(world_of((round(48 / spacing_m),) * 2, spacing_m), *ring, prefabs=[block])
    assert burn(world, scenario_at((0, 0))).arrival[world.island().grid.cell_at(x, z)] == math.inf


def wall_with_a_gap(spacing_m, gap_m, x, z, turn_deg):
    """Two walls in a line across the whole island, with the gap between them at (x, z)."""
    east = -math.sin(math.radians(turn_deg))
    south = math.cos(math.radians(turn_deg))
    walls = [
        Part(id=f"wall-{number}", at=(0, 0, way * (50 + gap_m / 2)), size=(0.3, 2, 100), flammability=0, solid=True)
        for number, way in enumerate((-1, 1))
    ]
    land = world_of((round(48 / spacing_m),) * 2, spacing_m)
    world = with_placements(
        land, ("gate", x, z, {"turn_deg": turn_deg}), prefabs=[Prefab(id="gate", name="g", parts=walls)]
    )
    arrival = burn(world, scenario_at((x - 14 * south, z + 14 * east))).arrival
    return np.isfinite(arrival[land.island().grid.cell_at(x + 14 * south, z - 14 * east)])


@settings(max_examples=120)
@given(
    spacing_m=st.sampled_from([1.0, 2.0, 4.0]),
    gap_m=st.sampled_from([0, 0.15, 0.5, 1.5, 3]),
    x=st.sampled_from([24, 25]) | st.floats(20, 28),
    z=st.floats(20, 28),
    turn_deg=st.sampled_from([0, 45, 90]) | st.floats(0, 359),
)
def test_a_gateway_is_open_and_a_joint_is_closed_wherever_the_samples_lie(spacing_m, gap_m, x, z, turn_deg):
    assert wall_with_a_gap(spacing_m, gap_m, x, z, turn_deg) == (gap_m > 0.2)


@pytest.mark.parametrize(("high_m", "stops"), [(0.02, False), (0.5, False), (0.6, True)])
def test_a_kerb_is_no_firebreak(high_m, stops):
    kerb = one_part_prefab("kerb", (0.3, high_m, 200), flammability=0, solid=True)
    assert (
        burn(with_placements(FIELD, ("kerb", 61, 60), prefabs=[kerb]), scenario_at((10, 60))).burned_cells < 3600
    ) == stops


@pytest.mark.parametrize(("high_m", "catches"), [(1, True), (4, False)])
@pytest.mark.parametrize("by_another", [False, True])
def test_flames_reach_over_a_low_wall_and_not_through_a_high_one(by_another, high_m, catches):
    wall = one_part_prefab("wall", (0.3, high_m, 200), flammability=0, solid=True)
    things = [("wall", 60.6, 60), ("hay", 62.2, 60)] + [("hay", 59, 60)] * by_another
    world = with_placements(world_of((60, 60), material=ROCK) if by_another else FIELD, *things, prefabs=[wall])
    assert ("hay-1" in burn(world, scenario_at((58, 60))).objects) == catches


@pytest.mark.parametrize(("sides", "burnt"), [(2, 3600), (4, 3500)])
def test_an_imported_ring_of_walls_keeps_fire_out_and_an_open_corner_of_them_does_not(sides, burnt, tmp_path):
    places = [(0, 2, -10), (-10, 2, 0), (0, 2, 10), (10, 2, 0)][:sides]
    sizes = [(20, 4, 0.2), (0.2, 4, 20)] * 2
    walls = [trimesh.creation.box(size).apply_translation(place) for size, place in zip(sizes, places, strict=False)]
    trimesh.util.concatenate(walls).export(tmp_path / "yard.glb")
    warnings = []
    world = import_model(FIELD, "building", tmp_path / "yard.glb", burns=0, warn=warnings.append)
    assert burn(with_placements(world, ("yard", 61, 61)), scenario_at((10, 60))).burned_cells == burnt
    assert any("does not fill its box" in warning for warning in warnings) == (sides == 2)


def test_fire_gets_in_where_a_wall_is_missing():
    assert "barn-1/straw" in burn(stone_barn(FIELD, 60, 60, {"missing": ["wall-right"]}), scenario_at((10, 60))).objects


@pytest.mark.parametrize("seed", range(6))
def test_the_straw_in_a_barn_catches_only_after_its_shell(seed):
    world = with_placements(FIELD, ("barn", 60, 60), ("hay", 53, 57))
    objects = burn(world, scenario_at((10, 60), wind=(6, 90), seed=seed)).objects
    assert objects["barn-1/straw"] > min(time_s for id, time_s in objects.items() if "wall" in id or "roof" in id)


def test_a_wall_that_has_burnt_down_stops_nothing():
    material = np.zeros((60, 60), np.uint8)
    material[:, 29:32] = ROCK
    material[10] = 0
    wall = one_part_prefab("wall", (0.3, 2, 100), flammability=1, fuel_s=20, solid=True)
    world = with_placements(
        world_of((60, 60), material=material), ("wall", 61, 60), prefabs=[wall], touch_m=0, catch_chance=0
    )
    standing = burn(world, scenario_at((10, 20, 200)))
    fallen = burn(world, scenario_at({"x": 61, "z": 100, "height_m": 1.5}, (10, 20, 200)))
    assert not np.isfinite(standing.arrival[:, 32:]).any()
    assert np.isfinite(fallen.arrival[:, 32:]).all()


def test_a_fallen_building_no_longer_turns_the_wind():
    """The barn burns down on rock, and only then is the grass beside it lit."""
    material = np.zeros((60, 60), np.uint8)
    material[23:38, 24:37] = ROCK
    land = world_of((60, 60), material=material)
    world = with_placements(land, ("barn", 60, 60), object_embers_s=0, ground_embers_ha=0)
    late = (10, 60, 2000)
    torch = {"x": 54.5, "z": 60, "height_m": 2}
    bare, standing, fallen = (
        burn(one, scenario_at(*places, wind=(8, 90)))
        for one, places in (
            (with_placements(land, ground_embers_ha=0), [late]),
            (world, [late]),
            (world, [late, torch]),
        )
    )
    assert fallen.events.collapsed_s[0] < 2000
    assert np.array_equal(fallen.arrival, bare.arrival)
    assert not np.allclose(standing.arrival, bare.arrival, rtol=0.002)


def test_the_flow_map_is_straight_where_a_building_has_fallen():
    world = with_placements(FIELD, ("barn", 40, 60), ("barn", 80, 60))
    flow = Solver(FireConditions.from_world(world, scenario_at(wind=(5, 90)), world.island())).flow
    matrices = flow.at(np.array([30, 30]), np.array([16, 44]), fallen=np.array([True, False]))
    assert matrices[0].tolist() == [1, 0, 0, 1]
    assert matrices[1, 0] < 0.7
