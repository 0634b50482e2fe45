"""Baking: the ground stays as it is, and no more is baked than must be."""

import numpy as np
import pytest

from pyrelago.world import (
    Erosion,
    InputError,
    Pathway,
    add_stamp,
    bake_modifier,
    lay_path,
    put_modifier,
    remove_modifier,
    settle_object,
)
from tests.support import rough_world, with_placements, with_plants
from tests.world.modifiers.grounds import ground_of

START = with_plants(rough_world(1, (150, 150)), 3000)
ROADS = {"under": [(20, 100), (280, 100)], "beside": [(20, 124), (90, 124)], "over": [(150, 20), (150, 280)]}


@pytest.fixture(scope="module")
def world():
    world = START
    for name, points in ROADS.items():
        world = lay_path(world, Pathway(name=name, points=points, material="sand" if name == "over" else "dirt"))
    return settle_object(with_placements(world, ("barn", 60, 220)), "barn-1")


@pytest.mark.parametrize(("name", "others"), [("under", []), ("over", ["under"]), ("barn-1 pad", [])])
def test_the_ground_stays_and_only_what_it_lies_on_is_baked_with_it(world, name, others):
    baked = bake_modifier(world, name)
    assert ground_of(baked.island()) == ground_of(world.island())
    assert set(world.island().stack.by_name) - set(baked.island().stack.by_name) == {name, *others}


def test_what_is_baked_is_in_the_base_and_the_rest_still_leaves_no_trace(world):
    baked = bake_modifier(world, "under")
    assert not np.array_equal(baked.island().base.height.read(), START.island().height.read())
    for name in baked.island().stack.by_name:
        baked = remove_modifier(baked, name)
    alone = lay_path(START, world.island().paths.by_name["under"])
    expected = settle_object(with_placements(alone, ("barn", 60, 220)), "barn-1", level=False)
    assert ground_of(baked.island()) == ground_of(expected.island())


def test_one_that_is_switched_off_is_refused(world):
    off = put_modifier(world, world.island().paths.by_name["under"].replace(enabled=False))
    with pytest.raises(InputError, match="switched off"):
        bake_modifier(off, "under")


def test_erosion_on_a_stamp_is_baked_with_it_and_is_not_worked_out_again():
    world = add_stamp(START, "peak", 150, 150, width_m=200, height_m=60)
    world = put_modifier(world, Erosion(name="weather", east_m=150, south_m=150, width_m=200, depth_m=200)).evaluated()
    stages = set()
    baked = bake_modifier(world, "weather", progress=lambda stage, share: stages.add(stage))
    assert not baked.island().stack.modifiers
    assert np.array_equal(baked.island().height.read(), world.island().height.read())
    assert not any("rod" in stage for stage in stages)
