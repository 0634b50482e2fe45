"""Nested groups."""

import pytest

from pyrelago.world import InputError, Marker, ObjectLine, group_objects, put_line, put_marker, rename_group, ungroup
from tests.support import with_placements, world_of


@pytest.fixture
def world():
    world = with_placements(world_of((100, 100)), *(("hay", 10 * number, 50) for number in range(1, 5)))
    world = put_line(world, ObjectLine(name="rails", prefab="fence", points=[(10, 10), (14, 10)]))
    world = put_marker(world, Marker("gate", "spawn", 5, 5))
    world = group_objects(world, ["hay-1", "rails.1", "gate"], "yard")
    return group_objects(world, ["yard", "hay-2"], "farm")


def groups(world):
    island = world.island()
    return {
        item.name: item.group for item in (*island.objects.placements, *island.markers, *island.lines) if item.group
    }


def test_a_group_goes_into_another_whole_and_comes_out_again(world):
    inner = dict.fromkeys(["hay-1", "rails.1", "gate", "rails"], "farm/yard")
    assert groups(world) == inner | {"hay-2": "farm"}
    assert groups(rename_group(world, "farm", "croft"))["gate"] == "croft/yard"
    assert groups(ungroup(world, "farm")) == dict.fromkeys(inner, "yard")
    assert groups(ungroup(world, "farm/yard")) == dict.fromkeys([*inner, "hay-2"], "farm")
    assert groups(group_objects(world, ["hay-1"], None)).keys() == {"hay-2", "rails.1", "gate", "rails"}


def test_two_groups_of_one_name_are_never_run_together(world):
    world = group_objects(world, ["hay-3"], "yard")
    assert (groups(ungroup(world, "farm"))["hay-1"], groups(world)["hay-3"]) == ("yard-2", "yard")
    assert groups(group_objects(world, ["yard"], "farm"))["hay-3"] == "farm/yard-2"
    with pytest.raises(InputError, match="There is a group called 'farm' already"):
        rename_group(world, "yard", "farm")


@pytest.mark.parametrize("target", ["farm", "farm/yard", " farm / yard / new "])
def test_a_group_cannot_go_inside_itself(world, target):
    with pytest.raises(InputError, match="The group 'farm' cannot go inside itself"):
        group_objects(world, ["farm"], target)


def test_a_group_that_needs_a_number_still_goes_into_a_group_with_a_long_path(world):
    outer = "the old town/" * 6 + "market"
    world = group_objects(world, ["hay-3"], f"{outer}/yard")
    assert groups(group_objects(world, ["farm/yard"], outer))["hay-1"] == f"{outer}/yard-2"


def test_a_name_that_cannot_be_saved_is_refused(world):
    with pytest.raises(InputError, match="half of a surrogate pair"):
        rename_group(world, "farm", "farm\ud800")
