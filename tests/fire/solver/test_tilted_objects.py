"""What scale and tilt do to flames, smoke, heat, embers, walls, rooms and the wind."""

import math

import numpy as np
import pytest

from pyrelago.fire import Hazards, burn
from pyrelago.fire.presentation.gameplay.hazards import solve_fire_sources
from pyrelago.fire.risk.places import resolve_place
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.world.assets.prefab import Part, Prefab
from pyrelago.world.objects.parts import outline_distances_m, part_table
from tests.support import ROCK, one_part_prefab, scenario_at, with_placements, world_of

FIELD = world_of((60, 60))
BARE = world_of((60, 60), material=ROCK)
HILLSIDE = world_of((60, 60), height=10 + 0.8 * np.arange(60))
"""It rises 0.4 m for each metre east."""
PILLAR = one_part_prefab("pillar", (1, 2, 1), round=True, flammability=0, solid=True)


def wind_share(world, x, z):
    """Return how much of a wind to the east there is at a sample."""
    island = world.island()
    flow = FlowMap.from_island(island, part_table(island.objects, world.prefabs), world.fire)
    return float(flow.at(np.array([z // 2]), np.array([x // 2]))[0, 0])


def test_flames_and_smoke_go_by_the_scaled_face_and_a_tilt_leaves_them_alone():
    poses = {}, {"scale": 2}, {"stretch": (1, 3, 1)}, {"roll_deg": 40}, {"slant": (0.6, 0)}
    world = with_placements(BARE, *(("fence", 20 + 20 * number, 60, pose) for number, pose in enumerate(poses)))
    sources = solve_fire_sources(world, scenario_at(*({"on": name} for name in world.island().objects.by_name))).objects
    faces_m2 = 4 * 1.3 * np.array([1, 4, 3, 1, 1])
    assert sources["flame_m"] == pytest.approx(0.9 + 0.55 * np.sqrt(faces_m2))
    assert sources["smoke"] == pytest.approx(faces_m2 / 40)


def test_heat_and_a_rules_place_reach_the_ends_of_a_stretched_haystack():
    world = with_placements(BARE, ("hay", 60, 60, {"stretch": (8, 1, 1)}))
    scenario = scenario_at({"on": "hay-1"})
    hazards = Hazards(world, scenario)
    end_m = 60 + 8 * 1.3
    assert [hazards.heat(point, 30) for point in ((end_m + 1.5, 60), (65, 62.8))] == pytest.approx([0.5, 0.5])
    parts = part_table(world.island().objects, world.prefabs)
    edge = resolve_place("hay-1", scenario, world.island(), parts).edge
    assert edge[:, 0].max() == pytest.approx(end_m)
    assert outline_distances_m(parts.objects["shape"], *edge.T).max() < 1e-9


def test_embers_fly_as_far_as_the_object_is_high_and_never_upwind():
    def flights_m(**pose):
        world = with_placements(BARE, ("hay", 30, 60, pose), object_embers_s=1)
        flights = burn(world, scenario_at({"on": "hay-1"}, wind=(10, 90)), until_s=35).events.ember_flights
        return flights["end"][:, 0] - 30

    assert flights_m(scale=3).max() == pytest.approx(3 * flights_m().max())
    assert not len(flights_m(roll_deg=180, lift_m=-2))


@pytest.mark.parametrize("pose", [{"stretch": (1, 1, 100)}, {"stretch": (1, 50, 1), "pitch_deg": 89, "lift_m": 1}])
def test_a_round_part_that_is_stretched_or_laid_down_is_a_wall_all_along(pose):
    """Either way it runs from beyond the north edge of the island to z = 90."""
    south_m = 90 if "pitch_deg" in pose else 40
    world = with_placements(FIELD, ("pillar", 61, south_m, pose), prefabs=[PILLAR])
    legs_m = 2 * math.dist((40, 20), (61, 90))
    assert burn(world, scenario_at((40, 20))).arrival[10, 41] == pytest.approx(legs_m / 0.3, rel=0.05)
    assert wind_share(world, 62, 44) < 0.2


def test_the_wind_shadow_grows_with_the_scale_and_what_is_under_the_ground_has_none():
    def share(**pose):
        return wind_share(with_placements(FIELD, ("pillar", 60, 60, pose), prefabs=[PILLAR]), 80, 60)

    assert [share(scale=12), share(scale=24)] == pytest.approx([1 - (6 / 20) ** 2, 1 - (12 / 20) ** 2], abs=0.08)
    assert share(scale=24, roll_deg=180, lift_m=-1) == 1


def test_a_pen_that_is_tilted_to_a_hillside_keeps_fire_out_on_every_side():
    sides = {"a": (10, 0), "b": (-10, 0), "c": (0, 10), "d": (0, -10)}
    walls = [
        Part(id=id, at=(x, 0, z), size=(0.3, 2, 20.3) if x else (20.3, 2, 0.3), flammability=0, solid=True)
        for id, (x, z) in sides.items()
    ]
    tilt = {"roll_deg": math.degrees(math.atan(0.4))}
    world = with_placements(HILLSIDE, ("pen", 60, 60, tilt), prefabs=[Prefab(id="pen", name="pen", parts=walls)])
    arrival = burn(world, scenario_at((10, 60))).arrival
    assert np.isinf(arrival[27:34, 27:34]).all()
    assert np.isfinite(arrival[30, [23, 37]]).all()


def test_a_part_lights_the_ground_down_to_its_lower_end():
    rail = one_part_prefab("rail", (20, 0.5, 0.2), fuel_s=600)
    world = with_placements(HILLSIDE, ("rail", 60, 60, {"slant": (0.4, 0)}), prefabs=[rail])
    result = burn(world, scenario_at({"on": "rail-1", "offset": (9, 0, 0)}), until_s=20)
    assert result.arrival[30, 25:36].tolist() == [12] * 11


def test_a_tilted_room_starves_what_is_in_it_and_not_its_own_walls():
    pose = {"roll_deg": 20, "pitch_deg": 15, "scale": 1.5, "turn_deg": 70}
    world = with_placements(BARE, ("saloon", 30, 30), ("saloon", 80, 80, pose), ("barn", 80, 30, pose))
    events = burn(world, scenario_at({"x": 60, "z": 60, "radius_m": 99, "dynamite": True}), until_s=1).events
    starved = [events.parts.id(index) for index in np.flatnonzero(events.burn_states["room"] >= 0)]
    inside = [f"saloon-{number}/{part}" for number in (1, 2) for part in ("floor", "upper-floor")]
    assert starved == [*inside, "barn-1/floor", "barn-1/straw"]
