"""Aligning, distributing, dropping, tilting, levelling and replacing."""

import numpy as np
import pytest

from pyrelago.world import (
    Ignition,
    InputError,
    Marker,
    ObjectLine,
    Scenario,
    Survives,
    put_line,
    put_marker,
    replace_prefab,
)
from pyrelago.world.edits.objects.aligning import AlignedEdge, align_items, distribute_items, face_items
from pyrelago.world.edits.objects.grounding import drop_items, stand_upright, tilt_items
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.placing import change_objects
from pyrelago.world.edits.objects.settling import settle_items
from pyrelago.world.objects.poses import origins, pose_rows, rotation_matrices
from pyrelago.world.terrain.surface import height_at
from tests.support import one_part_prefab, plants_of, with_placements, with_plants, world_of

FLAT = world_of((100, 100))
SLOPE = world_of((100, 100), height=50 + 0.6 * np.arange(100) - 0.4 * np.arange(100)[:, None])
BOXES = one_part_prefab("small", (2, 1, 2)), one_part_prefab("large", (8, 2, 4))
PAIR = {"group": "pair"}


def placed(*placements, on=FLAT):
    return with_placements(on, *placements, prefabs=BOXES)


def named(world, *names):
    return ItemSet.named(world.island(), names or world.island().objects.indices)


def column(world, field):
    return [getattr(one, field) for one in world.island().objects.placements]


@pytest.mark.parametrize(
    ("alignment", "field", "expected"),
    [
        (AlignedEdge.WEST, "east_m", [20, 17, 27, 20]),
        (AlignedEdge.EAST_WEST_MIDDLE, "east_m", [43.5, 38.5, 48.5, 43.5]),
        (AlignedEdge.EAST, "east_m", [67, 60, 70, 67]),
        (AlignedEdge.NORTH, "south_m", [20, 19, 23, 20]),
        (AlignedEdge.NORTH_SOUTH_MIDDLE, "south_m", [36.5, 34.5, 38.5, 36.5]),
        (AlignedEdge.SOUTH, "south_m", [53, 50, 54, 53]),
    ],
)
def test_edges_are_aligned_with_a_group_and_a_stack_each_as_one_body(alignment, field, expected):
    world = placed(
        ("large", 20, 20), ("small", 60, 50, PAIR), ("small", 70, 54, PAIR), ("small", 20, 20, {"lift_m": 2})
    )
    assert column(align_items(world, named(world, "large-1", "pair", "small-3"), alignment), field) == expected
    with pytest.raises(InputError, match="at least 2"):
        align_items(world, named(world, "pair", "small-1"), alignment)


def test_gaps_are_made_equal_between_the_outermost():
    world = placed(("small", 50, 30), ("small", 10, 30), ("large", 16, 36), ("small", 30, 21))
    assert column(across := distribute_items(world, named(world), 0), "east_m") == pytest.approx(
        [50, 10, 73 / 3, 116 / 3]
    )
    assert column(across, "south_m") == column(world, "south_m")
    assert column(distribute_items(world, named(world)), "south_m") == [30] * 4


def test_things_turn_where_they_stand_to_face_as_the_leader():
    world = placed(
        ("small", 9, 9, {"turn_deg": 90}), ("large", 50, 50, PAIR), ("small", 55, 50, PAIR | {"turn_deg": 90})
    )
    world = put_marker(world, Marker("m", "spawn", 5, 5))
    faced = face_items(world, named(world, "pair", "m", "small-1"), named(world, "small-1"))
    assert (column(faced, "turn_deg"), faced.island().marker("m").turn_deg) == ([90, 90, 180], 90)
    assert (column(faced, "east_m"), column(faced, "south_m")) == ([9, 51, 51], [9, 49, 54])


def test_a_column_lands_as_a_stack_and_a_group_on_its_first_touch():
    world = placed(
        ("small", 20, 20, {"lift_m": 9}),
        ("large", 20, 20, {"lift_m": 4}),
        ("small", 40, 40, {"lift_m": -0.5}),
        ("large", 60, 60),
        ("small", 60, 60, PAIR | {"lift_m": 7}),
        ("small", 80, 60, PAIR | {"lift_m": 6}),
    )
    dropped = drop_items(world, named(world, "small-1", "large-1", "small-2", "pair"))
    assert column(dropped, "lift_m") == [2, 0, 0, 0, 2, 1]


def test_an_object_lands_on_the_far_end_of_a_much_enlarged_one():
    world = placed(("small", 100, 100), ("small", 175, 100, {"lift_m": 9}))
    platform = world.island().objects.by_name["small-1"].replace(stretch=(80, 3, 1))
    world = change_objects(world, world.island(), [platform])
    assert column(drop_items(world, named(world, "small-2")), "lift_m") == [0, 3]


def test_objects_are_tilted_square_to_the_slope_with_their_loads_and_stood_up_again():
    world = placed(("large", 50, 50, {"turn_deg": 70}), ("small", 50, 50, {"lift_m": 2}), on=SLOPE)
    tilted = tilt_items(world, named(world))
    poses = pose_rows(tilted.island().objects.placements)
    normal = np.array([-0.3, 1, 0.2]) / np.sqrt(1.13)
    assert rotation_matrices(poses)[..., 1] == pytest.approx(np.array([normal, normal]), abs=1e-4)
    assert np.diff(origins(poses, tilted.island()), axis=0)[0] == pytest.approx(2 * normal, abs=1e-4)
    assert column(tilted, "turn_deg")[0] == 70
    upright = stand_upright(tilted, named(world))
    assert column(upright, "pitch_deg") + column(upright, "roll_deg") == [0] * 4
    assert column(upright, "east_m") == pytest.approx([50, 50], abs=1e-4)


def test_each_of_many_neighbours_gets_a_level_pad_at_its_own_height():
    world = with_plants(placed(("large", 50, 50), ("large", 62, 50), on=SLOPE), 80, within=(47, 49, 53, 51))
    settled = settle_items(world, named(world))
    for east_m in (50, 62):
        floor_m = height_at(world.island(), east_m, 50)
        pad = [height_at(settled.island(), east_m + dx, 50 + dz) for dx in (-4, 4) for dz in (-2, 2)]
        assert pad == pytest.approx([floor_m] * 4, abs=1e-4)
    assert len(plants_of(settled)) == 0


def test_a_replaced_prefab_keeps_names_poses_and_what_refers_to_them():
    world = placed(("house", 50, 50, {"turn_deg": 20, "missing": ["roof-right"]}), ("house", 90, 50), ("hay", 9, 9))
    world = put_line(world, ObjectLine(name="rails", prefab="fence", points=[(20, 20), (36, 20)]))
    roof = "house-1/roof-left"
    world = world.with_scenario(Scenario(name="s", ignitions=[Ignition(on=roof)], rules=[Survives(place=roof)]))
    one = replace_prefab(world, "house", "small", names=["house-1", "hay-1"])
    assert column(one, "prefab")[:3] == ["small", "house", "hay"]
    assert [column(one, field) for field in ("name", "id", "turn_deg")] == [
        column(world, field) for field in ("name", "id", "turn_deg")
    ]
    ((ignition,), (rule,)) = one.scenario("s").ignitions, one.scenario("s").rules
    assert (ignition.on, ignition.x, ignition.height_m, rule.place) == ("house-1", 50, 0, "house-1")
    assert column(replace_prefab(world, "Fence", "large"), "prefab") == ["house", "house", "hay", "large", "large"]
    with pytest.raises(InputError, match="no prefab called 'castle'"):
        replace_prefab(world, "house", "castle")


def test_a_line_that_is_aligned_clears_the_plants_where_it_lands():
    world = with_placements(with_plants(world_of((40, 40)), 6000), ("hay", 10, 10))
    world = put_line(world, ObjectLine(name="rails", prefab="fence", points=[(60, 30), (60, 70)]))
    aligned = align_items(world, ItemSet.named(world.island(), ["hay-1", "rails"]), AlignedEdge.WEST)
    assert aligned.island().lines[0].points[0][0] < 11
    assert aligned.island().plants.count < world.island().plants.count
