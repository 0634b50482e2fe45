"""An ignition that is on an object finds it in any world, and lights it and nothing else."""

import json

import pytest

from pyrelago.editor.checks import check_world
from pyrelago.editor.export import export_level
from pyrelago.fire import Hazards, assess_risk, burn
from pyrelago.world import (
    InputError,
    Placement,
    Variation,
    Zone,
    move_island,
    move_objects,
    open_world,
    place_objects,
    put_zone,
    remove_objects,
    save_world,
)
from tests.support import ROCK, edit_json, one_part_prefab, scenario_at, with_island_copy, with_placements, world_of

BARE = world_of((50, 50), material=ROCK)
ON_HAY = scenario_at({"on": "hay-1"})


def lit_at_once(world, scenario):
    return list(burn(world, scenario, until_s=0).objects)


def positions(world):
    return [(one.x, one.z) for one in world.scenarios[0].ignitions]


@pytest.mark.parametrize(
    "pose",
    [{}, {"scale": 0.2}, {"scale": 3}, {"lift_m": 40}, {"lift_m": -9}, {"roll_deg": 180}, {"pitch_deg": 70}],
    ids=str,
)
def test_it_lights_its_own_object_in_any_pose_though_others_overlap_it(pose):
    stone = one_part_prefab("stone", (9, 60, 9), flammability=0)
    things = ("stone", 50, 50), ("hay", 50, 50, {"name": "rival"}), ("hay", 50, 50, {"name": "own", **pose})
    world = with_placements(BARE, *things, ("barn", 50, 50, pose), prefabs=[stone])
    assert lit_at_once(world, scenario_at({"on": "own"})) == ["own"]
    assert lit_at_once(world, scenario_at({"on": "barn-1"})) == ["barn-1/straw"]
    assert lit_at_once(world, scenario_at({"on": "barn-1/roof-left"})) == ["barn-1/roof-left"]
    assert lit_at_once(world, scenario_at({"on": "barn-1", "offset": (0, 2, 7.6)})) == ["barn-1/wall-front"]


def test_on_a_chimney_it_lights_the_wall_and_on_what_cannot_burn_it_is_reported():
    world = with_placements(BARE, ("house", 50, 50), ("hay", 20, 20, {"flammability": 0}), ("hay", 20.5, 20))
    assert lit_at_once(world, scenario_at({"on": "house-1", "offset": (1.4, 2, -4.8)})) == ["house-1/wall-back"]
    (result,) = check_world(world.with_scenario(ON_HAY))
    assert result.message.startswith("The ignition on 'hay-1', which cannot burn, is on rock")


def test_a_scenario_that_a_script_holds_follows_the_object_into_a_changed_world(tmp_path):
    world = with_island_copy(BARE, "twin", (500.0, 0.0))
    world = place_objects(world, [Placement(name="hay-1", prefab="hay", east_m=20, south_m=20)], island="twin")
    world = world.with_scenario(ON_HAY)
    held = world.scenarios[0]
    moved = move_island(move_objects(world, ["hay-1"], east_m=50, island="twin"), "twin", (1000, 300))
    assert positions(moved) == [(1070, 320)]
    for scenario in (ON_HAY, held):
        assert burn(moved, scenario).objects == {"hay-1": 0}
        assert assess_risk(moved, scenario, runs=2).objects["hay-1"].chance == 1
        assert Hazards(moved, scenario).heat((1070, 320), 30) == 1
    export_level(moved.with_scenario(held), tmp_path, "plain")
    (exported,) = json.loads((tmp_path / "level.json").read_text())["scenarios"][0]["ignitions"]
    assert (exported["on"], exported["x"], exported["z"]) == ("hay-1", 1070, 320)


def test_where_two_islands_have_the_name_it_keeps_to_its_own():
    hay = Placement(name="hay-1", prefab="hay", east_m=20, south_m=20)
    world = with_island_copy(place_objects(BARE, [hay]), "twin", (500.0, 0.0))
    world = place_objects(world, [hay], island="twin")
    with pytest.raises(InputError, match="which 'island' and 'twin' each have"):
        burn(world, ON_HAY)
    world = move_island(world.with_scenario(scenario_at({"on": "hay-1", "x": 510, "z": 0})), "twin", (900, 0))
    assert positions(move_objects(world, ["hay-1"], east_m=5, island="island")) == [(920, 20)]
    assert positions(move_objects(world, ["hay-1"], east_m=5, island="twin")) == [(925, 20)]
    assert positions(remove_objects(world, ["hay-1"], island="twin")) == [(920, 20)]


def test_without_its_object_it_is_named_until_that_is_back_or_it_is_taken_off(tmp_path):
    world = with_placements(world_of((50, 50)), ("hay", 20, 30)).with_scenario(ON_HAY)
    save_world(remove_objects(world, ["hay-1"]), tmp_path)
    gone = open_world(tmp_path)
    with pytest.raises(InputError, match="An ignition is on 'hay-1', and there is no object of that name"):
        burn(gone, gone.scenarios[0])
    (result,) = check_world(gone)
    assert (result.kind, "'hay-1'" in result.message, result.place) == ("ignition", True, (20, 30))
    assert check_world(result.fix.apply(gone)) == []
    assert positions(place_objects(gone, [Placement(name="hay-1", prefab="hay", east_m=7, south_m=8)])) == [(7, 8)]


def test_a_file_that_gives_only_the_name_is_placed_or_refused_by_that_name(tmp_path):
    save_world(with_placements(BARE, ("hay", 20, 30)).with_scenario(ON_HAY), tmp_path)

    def opened(**ignition):
        edit_json(next(tmp_path.glob("scenarios/*")), ignitions=[ignition])
        return open_world(tmp_path)

    assert positions(opened(on="hay-1")) == positions(opened(on="hay-1", x=70, z=70)) == [(20, 30)]
    assert "no part of that name" in check_world(opened(on="hay-1/roof", x=70, z=70))[0].message
    with pytest.raises(InputError, match=r"An ignition is on 'rick'"):
        opened(on="rick")


def test_runs_that_are_lit_in_a_zone_leave_the_object():
    world = put_zone(with_placements(BARE, ("hay", 20, 20), ("hay", 70, 70)), Zone(name="yard", points=[(70, 70)]))
    objects = assess_risk(world, ON_HAY.replace(variation=Variation(zone="yard")), runs=2).objects
    assert (objects["hay-1"].chance, objects["hay-2"].chance) == (0, 1)
