"""Moving, turning, tilting and scaling things as one body, and what follows them."""

import math
from operator import attrgetter

import numpy as np
import pytest

from pyrelago.world import (
    Ignition,
    InputError,
    Marker,
    ObjectLine,
    Placement,
    Scenario,
    Survives,
    move_objects,
    open_world,
    place_objects,
    put_line,
    put_marker,
    remove_objects,
    rename_object,
    save_world,
)
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.transform import Transform, transform_items
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.parts import build_part_table, part_table
from pyrelago.world.objects.poses import bases, pose_rows
from pyrelago.world.terrain.surface import height_at
from tests.support import one_part_prefab, with_placements, world_of

FLAT = world_of((200, 200))
HILLS = world_of((200, 200), height=20 + 6 * np.sin(np.arange(200) / 9) + 4 * np.cos(np.arange(200) / 7)[:, None])
BOX = one_part_prefab("box", (2, 1, 4))


def at(world, name):
    return world.island().objects.by_name[name]


def shape_of(world, name):
    parts = part_table(world.island().objects, world.prefabs)
    return parts.objects[parts.index_of(name)]


def height_m(world, name):
    placement = at(world, name)
    return height_at(world.island(), placement.east_m, placement.south_m) + placement.lift_m


def test_things_are_scaled_and_turned_clockwise_about_their_mean_and_then_moved():
    world = with_placements(FLAT, ("hay", 90, 100), ("barn", 110, 100, {"turn_deg": 300}), ("hay", 10, 10))
    moved = move_objects(world, ["hay-1", "barn-1"], east_m=50, south_m=5, turn_deg=90, scale=2)
    poses = [(one.east_m, one.south_m, one.turn_deg, one.scale) for one in moved.island().objects.placements]
    assert poses == [(150, 85, 90, 2), (150, 125, 30, 2), (10, 10, 0, 1)]
    about = move_objects(world, ["hay-1"], turn_deg=180, about=(100, 100))
    assert (at(about, "hay-1").east_m, at(about, "hay-1").id) == (110, at(world, "hay-1").id)
    assert move_objects(world, []) is move_objects(world, ["hay-1"]) is world


def test_a_group_moves_with_its_inner_groups_its_markers_and_its_lines():
    world = with_placements(FLAT, ("hay", 100, 100, {"group": "farm/yard"}), ("hay", 50, 50, {"group": "farmland"}))
    world = put_marker(world, Marker("gate", "spawn", 110, 100, 3, group="farm"))
    world = put_line(world, ObjectLine(name="rails", prefab="fence", points=[(100, 110), (108, 110)], group="farm"))
    island = move_objects(world, ["farm"], turn_deg=90, scale=2, about=(100, 100)).island()
    assert (island.marker("gate").south_m, island.marker("gate").size_m, island.marker("gate").turn_deg) == (120, 6, 90)
    assert island.line("rails").points == ((80, 100), (80, 116))
    assert [(one.name, one.east_m, one.south_m, one.scale) for one in island.objects.placements] == [
        ("hay-1", 100, 100, 2),
        ("hay-2", 50, 50, 1),
        ("rails.1", 80, 104, 2),
        ("rails.2", 80, 112, 2),
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"scale": 0}, "scale: Input should be greater than 0"),
        ({"scale": math.nan}, "scale: Input should be a finite number"),
        ({"scale": -1}, "scale: Input should be greater than 0"),
        ({"scale": 40}, "the limit is 200 m"),
        ({"turn_deg": math.inf}, "turn_deg: Input should be a finite number"),
        ({"east_m": -500}, "off its island"),
        ({"south_m": 500}, "off its island"),
        ({"about": (1, 2, 3)}, "about"),
    ],
)
def test_a_bad_move_is_refused_by_its_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        move_objects(with_placements(FLAT, ("barn", 100, 100)), ["barn-1"], **change)


def test_scale_and_tilt_set_the_volume_the_fuel_and_the_blast():
    def volume(prefab="box", **fields):
        row = shape_of(with_placements(FLAT, (prefab, 100, 100, fields), prefabs=[BOX]), f"{prefab}-1")
        return [float(row["shape"][name]) for name in ("z", "half_x", "half_z", "radius", "bottom", "top")], row

    plain, row = volume()
    assert plain == [100, 1, 2, 0, 0, 1]
    doubled, large = volume(scale=2)
    assert (doubled, large["fuel_s"]) == ([100, 2, 4, 0, 0, 2], 2 * row["fuel_s"])
    assert volume(stretch=(3, 1, 1))[0] == [100, 3, 2, 0, 0, 1]
    assert volume(pitch_deg=90)[0] == pytest.approx([99.5, 1, 0.5, 0, -2, 2])
    assert volume(roll_deg=90)[0] == pytest.approx([100, 0.5, 2, 0, -1, 1])
    assert volume(slant=(0, 0.5))[0] == [100, 1, 2, 0, -1, 2]
    keg, row = volume("powder-keg", scale=2)
    assert (keg, row["blast_m"]) == (pytest.approx([100, 0, 0, 0.7, 0, 1.8]), 14)
    assert volume("powder-keg", pitch_deg=90)[0] == pytest.approx([99.55, 0.35, 0.45, 0, -0.35, 0.35])


def test_a_tilt_leans_an_object_toward_its_bearing_whatever_its_turn():
    world = with_placements(FLAT, ("box", 100, 100, {"turn_deg": 37}), prefabs=[BOX])
    items = ItemSet.named(world.island(), ["box-1"])
    tilted = transform_items(world, items, Transform(tilt_deg=30, tilt_toward_deg=90))
    assert bases(pose_rows([at(tilted, "box-1")]))[0] @ (0, 1, 0) == pytest.approx((0.5, math.sqrt(0.75), 0), abs=1e-9)
    back = at(transform_items(tilted, items, Transform(tilt_deg=-30, tilt_toward_deg=90)), "box-1")
    assert (back.turn_deg, back.pitch_deg, back.roll_deg) == pytest.approx((37, 0, 0), abs=1e-6)


def test_a_stack_follows_its_bottom_over_uneven_ground_and_says_when_that_is_gone():
    rise_m = height_at(HILLS.island(), 100, 100) - height_at(HILLS.island(), 100, 101.5)
    stack = ("box", 100, 100), ("box", 100, 101.5, {"lift_m": 1 + rise_m}), ("hay", 100, 101.5, {"lift_m": 2 + rise_m})
    world = with_placements(HILLS, *stack, ("hay", 103, 100, {"lift_m": 1}), prefabs=[BOX])
    for names in (["box-1"], ["box-1", "box-2", "hay-1"]):
        moved = move_objects(world, names, east_m=40, turn_deg=90, about=(100, 100))
        assert [(at(moved, name).east_m, at(moved, name).turn_deg) for name in ("box-2", "hay-1")] == [(138.5, 90)] * 2
        heights_m = [height_m(moved, name) for name in ("box-1", "box-2", "hay-1")]
        assert np.diff(heights_m) == pytest.approx([1, 1], abs=1e-4)
        assert at(moved, "hay-2") is at(world, "hay-2")
    grown = move_objects(world, ["box-1"], scale=3)
    assert (height_m(grown, "box-2") - height_m(grown, "box-1"), at(grown, "box-2").scale) == pytest.approx(
        (3, 1), abs=1e-4
    )
    warnings = []
    remove_objects(world, ["box-1"], warn=warnings.append)
    assert warnings == ["'box-2' rested on what is gone, and now floats."]


def test_an_ignition_and_a_rule_follow_their_object_through_moves_and_renames_and_outlast_it():
    world = with_placements(FLAT, ("hay", 100, 100), ("barn", 200, 200))
    ignitions = [Ignition(on="hay-1"), Ignition(on="barn-1", offset=(2, 3, 0))]
    world = world.with_scenario(Scenario(name="arson", ignitions=ignitions, rules=[Survives(place="hay-1")]))

    def lit(world):
        return [(one.on, one.x, one.height_m, one.z) for one in world.scenario("arson").ignitions]

    assert lit(world) == [("hay-1", 100, 0, 100), ("barn-1", 202, 3, 200)]
    world = move_objects(rename_object(world, "hay-1", "rick"), ["rick"], east_m=30)
    world = move_objects(world, ["barn-1"], turn_deg=90, scale=2)
    assert lit(world) == [("rick", 130, 0, 100), ("barn-1", 200, 6, 204)]
    assert world.scenario("arson").rules[0].place == "rick"
    assert lit(place_objects(world, [Placement(name="rick", prefab="hay", east_m=7, south_m=8)]))[0] == (
        "rick",
        7,
        0,
        8,
    )
    warnings = []
    assert lit(remove_objects(world, ["rick"], warn=warnings.append))[0] == ("rick", 130, 0, 100)
    assert warnings == [
        "In 'arson', an ignition was on 'rick', now gone. Move it, or remove it.",
        "In 'arson', the rule 'rick survives in 95% of runs' will fail until given another place.",
    ]
    with pytest.raises(InputError, match="An ignition is on 'stack', and there is no object of that name"):
        world.with_scenario(Scenario(name="typo", ignitions=[Ignition(on="stack")]))


def test_a_list_with_a_few_changes_is_the_same_as_one_made_afresh():
    random = np.random.default_rng(19)
    kinds = [str(kind) for kind in random.choice(["barn", "hay", "wagon", "house"], 60)]
    world = with_placements(FLAT, *((kind, *random.uniform(100, 300, 2).tolist()) for kind in kinds))
    first = world.island().objects
    for _ in range(12):
        names = random.choice(list(first.by_name), 4, replace=False).tolist()
        world = move_objects(world, names, east_m=random.uniform(-8, 8), turn_deg=random.uniform(-20, 20), scale=1.05)
        objects = world.island().objects
        afresh = IslandObjects(objects.placements)
        patched, built = part_table(objects, world.prefabs), build_part_table(afresh, world.prefabs)
        assert objects.base is first
        assert (patched.objects.tolist(), patched.rooms.tolist()) == (built.objects.tolist(), built.rooms.tolist())
        place = random.uniform(100, 300, (2, 2))
        assert objects.near(place, 20) == afresh.near(place, 20)


def test_ids_outlast_renames_and_saves_and_a_copy_gets_its_own(tmp_path):
    fields = {
        "scale": 1.5,
        "pitch_deg": 10,
        "roll_deg": -5,
        "stretch": (1, 2, 1),
        "slant": (0.1, 0),
        "group": " a / b ",
    }
    properties = {"loot": 1, "weight": 1.0, "locked": True, "note": "=1+1"}
    barn = Placement(name="barn", prefab="barn", east_m=50, south_m=50, properties=properties, **fields)
    world = place_objects(FLAT, [barn, barn.replace(name="copy", east_m=90)])
    world = put_marker(rename_object(world, "barn", "byre"), Marker("start", "spawn", 5, 6, properties={"team": 2}))
    world = put_line(world, ObjectLine(name="rails", prefab="fence", points=[(10, 10), (30, 10)]))
    save_world(world, tmp_path)
    opened = open_world(tmp_path)
    for part in ("objects.placements", "markers", "lines"):
        assert attrgetter(part)(opened.island()) == attrgetter(part)(world.island())
    assert (at(opened, "byre").id, at(opened, "byre").group) == (barn.id, "a/b")
    assert at(opened, "copy").id != barn.id
    assert {name: type(value) for name, value in at(opened, "byre").properties.items()} == {
        "loot": int,
        "weight": float,
        "locked": bool,
        "note": str,
    }
    assert barn.replace(properties=properties | {"loot": True}) != barn
    with pytest.raises(TypeError, match="cannot be changed"):
        barn.properties["loot"] = 2
    for bad in (math.nan, [1], None, 2**60):
        with pytest.raises(InputError, match="'loot'"):
            barn.replace(properties={"loot": bad})
