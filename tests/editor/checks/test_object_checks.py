"""Rules about markers, lines and groups, and the checks of objects that are scaled, tilted or stacked."""

import math

import numpy as np
import pytest

from pyrelago.editor.checks import check_world
from pyrelago.world import (
    Lake,
    Marker,
    ObjectLine,
    PoolHolds,
    Reached,
    StaysCool,
    Survives,
    Variation,
    group_objects,
    put_line,
    put_marker,
    put_modifier,
    remove_line,
    remove_marker,
    remove_objects,
    rename_group,
    rename_object,
    ungroup,
)
from tests.support import ROCK, one_part_prefab, scenario_at, with_holes, with_placements, world_of

FIELD = world_of((60, 60))
SLOPE = 0.5
HILLSIDE = world_of((60, 60), height=10 + 2 * SLOPE * np.arange(60))
RAILS = ObjectLine(name="rails", prefab="fence", points=[(20, 100), (60, 100)])


def verdicts(world, scenario, *rules):
    return [
        one for one in check_world(world.with_scenario(scenario.replace(rules=rules)), runs=1) if one.kind == "rule"
    ]


def faults(world):
    return {result.subject: result.kind for result in check_world(world)}


def test_a_marker_is_its_circle_or_its_point():
    """The front runs at 0.3 m/s, and the markers' middle is 42 m off."""
    world = put_marker(put_marker(FIELD, Marker("ring", "trigger", 62, 60, 24.1)), Marker("spot", "spawn", 62, 60))
    cool = [StaysCool(place=name, for_s=110) for name in ("ring", "spot")]
    rules = Reached(place="ring"), Reached(place="spot"), *cool, PoolHolds(place="spot")
    ring, spot, *others = verdicts(world, scenario_at((20, 60)), *rules)
    assert (ring.time_s, ring.place, spot.time_s, spot.place) == (100, (50, 60), 140, (62, 60))
    assert [result.passed for result in others[:2]] == [False, True]
    assert others[2].runs == 1


def test_a_line_is_all_its_pieces_and_a_group_all_its_objects_at_any_depth():
    hay = ("hay", 10, 10, {"group": "farm"}), ("hay", 40, 10, {"group": "farm/yard"}), ("hay", 70, 10)
    world = put_line(with_placements(world_of((60, 60), material=ROCK), *hay), RAILS.replace(group="farm/edge"))
    world = put_marker(world, Marker("start", "spawn", 5, 5, group="spawns")).with_settings(catch_chance=0)
    scenario = scenario_at({"on": "hay-2"}, {"on": "rails.1"}, {"on": "rails.9"}, variation=Variation(until_s=5))
    places = "rails", "farm/yard", "farm", "spawns"
    *judged, empty = verdicts(world, scenario, *(Survives(place=place) for place in places))
    for result, percent in zip(judged, (20, 100, 25), strict=True):
        assert f"loses {percent}% of its parts" in result.message
    assert "group of objects is called 'spawns'" in empty.message


def test_rules_follow_renames_tell_a_group_from_a_part_and_are_named_when_their_place_goes():
    world = with_placements(FIELD, ("barn", 30, 30, {"name": "farm"}), ("hay", 60, 30, {"group": "farm/yard"}))
    world = put_marker(put_line(world, RAILS), gate := Marker("gate", "spawn", 5, 5))
    rules = [Survives(place=place) for place in ("farm/straw", "farm/yard", "gate", "rails", "rails.2")]
    world = world.with_scenario(scenario_at((9, 9), rules=rules))

    def places(world):
        return [rule.place for rule in world.scenarios[0].rules]

    def warnings(remove, name):
        heard = []
        remove(world, name, warn=heard.append)
        return heard

    assert places(rename_object(world, "farm", "byre"))[:2] == ["byre/straw", "farm/yard"]
    assert places(rename_group(world, "farm", "c" * 80))[:2] == ["farm/straw", "c" * 80 + "/yard"]
    assert places(group_objects(world, ["farm/yard"], "town/east"))[:2] == ["farm/straw", "town/east/yard"]
    assert places(ungroup(world, "farm"))[:2] == ["farm/straw", "yard"]
    assert places(put_marker(world, gate.replace(name="door"), replacing="gate"))[2] == "door"
    assert places(put_line(world, RAILS.replace(name="pale"), replacing="rails"))[3:] == ["pale", "pale.2"]
    will_fail = "In 'test', the rule '{} survives in 95% of runs' will fail until given another place."
    assert warnings(remove_marker, "gate") == [will_fail.format("gate")]
    assert warnings(remove_objects, ["farm"]) == [will_fail.format("farm/straw")]
    assert warnings(remove_objects, ["hay-1"]) == warnings(ungroup, "farm/yard") == [will_fail.format("farm/yard")]
    assert "the rules 'rails survives in 95% of runs', 'rails.2 survives" in warnings(remove_line, "rails")[0]


def test_on_a_hillside_what_is_tilted_or_slanted_to_it_passes_and_what_is_level_or_leans_the_other_way_does_not():
    angle_deg = math.degrees(math.atan(SLOPE))
    poses = {
        "tilted": {"roll_deg": angle_deg},
        "turned": {"pitch_deg": -angle_deg, "turn_deg": 90, "scale": 1.5},
        "slanted": {"slant": (SLOPE, 0)},
        "level": {},
        "wrong": {"roll_deg": -angle_deg},
        "high": {"roll_deg": angle_deg, "lift_m": 2},
    }
    barns = (
        ("barn", 30 + 30 * (index % 3), 25 + 40 * (index // 3), {"name": name, **pose})
        for index, (name, pose) in enumerate(poses.items())
    )
    world = put_line(with_placements(HILLSIDE, *barns), RAILS.replace(scale=2))
    assert faults(world) == {"level": "buried", "wrong": "buried", "high": "floating"}
    for result in check_world(world):
        world = result.fix.apply(world)
    high, wrong = (world.island().objects.by_name[name] for name in ("high", "wrong"))
    assert (high.roll_deg, high.lift_m, wrong.roll_deg) == pytest.approx((angle_deg, 0, 0), abs=1e-3)
    assert faults(world) == {}


def test_an_object_may_lie_on_its_side_or_its_top_and_a_fix_brings_its_stack_along():
    box = one_part_prefab("box", (2, 4, 2))
    world = with_placements(
        FIELD,
        ("box", 20, 20, {"roll_deg": 90, "lift_m": 1}),
        ("box", 40, 20, {"roll_deg": 180, "lift_m": 4}),
        ("box", 60, 20, {"roll_deg": 180}),
        ("box", 80, 20, {"scale": 2, "lift_m": 3}),
        ("hay", 80, 20, {"lift_m": 11}),
        prefabs=[box],
    )
    assert faults(world) == {"box-3": "buried", "box-4": "floating"}
    for result in check_world(world):
        world = result.fix.apply(world)
    assert [one.lift_m for one in world.island().objects.placements] == pytest.approx([1, 4, 4, 0, 8])


def test_a_fence_whose_ground_has_changed_is_laid_again():
    world = put_line(FIELD, RAILS.replace(scale=2))
    world = world.with_island(world.island().with_values(height=HILLSIDE.island().height.read()))
    results = check_world(world)
    assert (len(results), results[0].fix.label) == (5, "Lay its line again")
    assert faults(results[0].fix.apply(world)) == {}


def test_objects_and_ignitions_in_a_lake_or_over_a_hole_are_reported():
    lake = Lake(name="lake", points=[(20, 20), (70, 20), (70, 70), (20, 70)], depth_m=3)
    world = with_holes(put_modifier(FIELD, lake), np.s_[45:55, 5:55])
    places = {
        "sunk": (45, 45, 0),
        "afloat": (45, 40, 3),
        "hanging": (20, 100, 0),
        "cave": (50, 100, -4),
        "dry": (100, 40, 0),
    }
    crates = (("crate", x, z, {"name": name, "lift_m": lift_m}) for name, (x, z, lift_m) in places.items())
    world = with_placements(world, *crates, prefabs=[one_part_prefab("crate", (2, 2, 2))])
    results = check_world(world.with_scenario(scenario_at((50, 55), (80, 100))))
    messages = {result.subject: result.message for result in results}
    assert messages.keys() == {"sunk", "afloat", "hanging", "Ignition 1", "Ignition 2"}
    assert (messages["sunk"], messages["hanging"]) == ("It is 3.0 m under water.", "It is over a hole.")
    assert "above the bed of the water" in messages["afloat"]
    assert "in a river or a lake" in messages["Ignition 1"]
    assert "over a hole" in messages["Ignition 2"]
