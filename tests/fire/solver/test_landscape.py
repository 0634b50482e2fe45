"""Crowns, embers, and what starts and stops a fire over the ground."""

import math
from dataclasses import replace

import numpy as np
import pytest

from pyrelago.fire import burn
from pyrelago.fire.analysis.protection import explain_failed_ignition
from pyrelago.fire.solver.events import FireEventKind
from pyrelago.world.core.region import Region
from pyrelago.world.scenario.scenario import Water
from pyrelago.world.vegetation.plants import UNPACKED_PLANT, Plants, pack_into_chunks
from tests.support import GRASS, PINES, ROCK, scenario_at, with_placements, with_plants, world_of


def world_with_break(fuel, width):
    """A break of this many samples from north to south, starting at column 100."""
    material = np.full((120, 200), fuel)
    material[:, 100 : 100 + width] = ROCK
    return world_of((120, 200), material=material)


def with_trees(world, *places, height_m=16, combustibility=1.0, **settings_changes):
    pine = with_plants(world, 1, species=["pine"]).prototypes[0]
    pine = replace(pine, traits=pine.traits.replace(height_m=height_m, combustibility=combustibility))
    plants = np.zeros(len(places), UNPACKED_PLANT)
    (plants["x"], plants["z"]) = np.transpose(places)
    plants["scale"] = 1
    chunks = {key: Region.from_array(records) for key, records in pack_into_chunks(plants)}
    world = world.with_island(world.island().with_plants(Plants(chunks)))
    return replace(world, prototypes=(pine,), fire=world.fire.replace(**settings_changes))


@pytest.mark.parametrize(("height_m", "combustibility"), [(16, 1), (24, 1), (16, 0.4)])
def test_flame_climbs_a_tree_and_passes_to_a_near_crown_over_a_break(height_m, combustibility):
    trees = with_trees(
        world_with_break(GRASS, 2),
        (198, 100),
        (204, 100),
        height_m=height_m,
        combustibility=combustibility,
        crown_chance=10,
    )
    arrival = burn(trees, scenario_at((180, 100))).arrival
    assert arrival[50, 102] - arrival[50, 99] == pytest.approx(height_m / (0.8 * combustibility), abs=0.6)


@pytest.mark.parametrize("tree", [{"height_m": 8}, {"combustibility": 0}, {"height_m": 2.5, "crown_reach": 1.5}])
def test_no_crown_fire_passes_between_trees_that_are_far_apart_stony_or_low(tree):
    trees = with_trees(world_with_break(GRASS, 2), (198, 100), (204, 100), crown_chance=10, **tree)
    assert not np.isfinite(burn(trees, scenario_at((180, 100))).arrival[:, 100:]).any()


def test_crown_fire_makes_a_wood_burn_faster_than_its_floor():
    floor = world_of((120, 120), material=PINES)
    scenario = scenario_at((120, 120))
    wood = with_plants(floor, 1500, species=["pine"])
    assert burn(wood, scenario, until_s=500).burned_cells > 1.3 * burn(floor, scenario, until_s=500).burned_cells


def count_crossings(world, wind):
    return sum(
        np.isfinite(burn(world, scenario_at((20, 120), wind=wind, seed=seed)).arrival[:, 150]).any()
        for seed in range(6)
    )


def test_an_ember_crosses_a_break_that_ground_fire_cannot():
    floor = world_with_break(PINES, 10)
    wood = with_plants(floor, 1200, species=["pine"], within=(0, 0, 196, 238))
    damp = replace(wood, fire=wood.fire.replace(ground_embers_ha=0, tree_embers=0))
    assert [count_crossings(wood, (12, 90)), count_crossings(damp, (12, 90))] == [6, 0]
    assert [
        count_crossings(wood, (12, 270)),
        count_crossings(wood, (0, 0)),
        count_crossings(world_with_break(GRASS, 10), (25, 90)),
    ] == [0, 0, 0]
    result = burn(wood, scenario_at((20, 120), wind=(12, 90)))
    assert result.arrival[:, 110:].min() in result.events.by_kind[FireEventKind.EMBER].times_s


def test_embers_fly_downwind_and_further_in_a_stronger_wind():
    world = world_of((200, 200), material=PINES)
    world = replace(world, fire=world.fire.replace(ground_embers_ha=200))
    flown = {}
    for speed in (6, 12):
        flights = burn(world, scenario_at((200, 390), wind=(speed, 0))).events.ember_flights
        east, _, south = (flights["end"] - flights["start"]).T
        assert (abs(east) <= -0.35 * south + 1e-6).all()
        flown[speed] = -south.min()
    assert flown == pytest.approx(
        {speed: speed * 2 * 6 / 3 for speed in (6, 12)}, rel=0.03
    )  # wind × loft × flames / sinking


def test_a_burning_roof_throws_embers_across_a_street():
    world = with_placements(world_of((60, 60), material=ROCK), ("barn", 40, 60), ("barn", 64, 60))
    crossed = [
        sum(
            "barn-2/roof-left" in burn(world, scenario_at((34.4, 60), wind=(8, bearing), seed=seed)).objects
            for seed in range(20)
        )
        for bearing in (90, 270)
    ]
    assert crossed[0] >= 8
    assert crossed[1] == 0


@pytest.mark.parametrize("to", [(220, 30), (221, 173), (30, 200), (30.4, 30.2)])
def test_a_line_lights_without_a_gap_at_its_time(to):
    arrival = burn(world_of((120, 120)), scenario_at({"x": 30, "z": 30, "to": to, "time_s": 7})).arrival
    rows, columns = np.nonzero(arrival == 7)
    assert arrival.min() == 7
    for lit_at, ends in ((columns, (30, to[0])), (rows, (30, to[1]))):
        assert set(lit_at) >= set(range(min(ends) // 2, int(max(ends) / 2) + 1))
    assert len(rows) <= 1.7 * math.dist((30, 30), to) / 2 + 2


def test_a_fire_dies_out_raggedly_past_its_reach():
    world = world_of((200, 200))
    z_x = np.indices((200, 200)) * 2 - 200
    burnt = np.isfinite(burn(world, scenario_at({"x": 200, "z": 200, "reach_m": 100}, wind=(8, 40))).arrival)
    distance = np.hypot(*z_x)
    assert burnt[distance <= 100].all()
    assert not burnt[distance > 140].any()
    sectors = (np.arctan2(*z_x) * 10).astype(int)
    assert np.ptp([distance[burnt & (sectors == sector)].max() for sector in range(-31, 32)]) > 12


def test_one_ignitions_reach_does_not_hold_back_another():
    scenario = scenario_at({"x": 60, "z": 60, "reach_m": 20}, (200, 200, 100))
    assert burn(world_of((120, 120)), scenario).burned_cells == 120 * 120


def test_reach_holds_for_embers_and_objects_too():
    world = with_placements(
        with_plants(world_of((150, 150), material=PINES), 2000, species=["pine"]),
        *(("hay", x, 150) for x in range(60, 280, 3)),
    )
    result = burn(world, scenario_at({"x": 50, "z": 150, "reach_m": 80}, wind=(14, 90)))
    assert 50 + 80 <= 2 * np.nonzero(np.isfinite(result.arrival))[1].max() <= 50 + 112
    assert 24 <= len(result.objects) <= 35


def test_water_stops_the_advance_there_from_its_time_on():
    world = world_of((40, 150))
    drop = Water(x=150, z=-10, to=(150, 90), radius_m=10, time_s=100)
    dry = burn(world, scenario_at((10, 40))).arrival
    wet = burn(world, scenario_at((10, 40), water=[drop])).arrival
    assert wet[:, :70] == pytest.approx(dry[:, :70], rel=1e-3)
    assert not np.isfinite(wet[:, 70:]).any()
    late = burn(world, scenario_at((10, 40), water=[drop.replace(time_s=float(dry[20, 76]) + 1)])).arrival
    assert np.isfinite(late[20, 76])
    assert not np.isfinite(late[:, 77:]).any()
    assert burn(world, scenario_at((10, 40), water=[drop.replace(time_s=2000)])).arrival.tobytes() == dry.tobytes()


def test_a_dead_ignition_says_why_and_one_on_an_object_is_not_dead():
    world = with_placements(world_of((40, 40), material=ROCK), ("hay", 20, 20))
    cases = {
        None: scenario_at((20, 20)),
        "on rock": scenario_at((24, 20)),
        "9 m up": scenario_at({"x": 20, "z": 20, "height_m": 9}),
        "water has already fallen": scenario_at((20, 20, 5), water=[Water(x=25, z=20)]),
    }
    for reason, scenario in cases.items():
        said = explain_failed_ignition(world, scenario, scenario.ignitions[0])
        assert reason in said if reason else said is None
        assert bool(burn(world, scenario).objects) == (reason is None)
