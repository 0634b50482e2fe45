"""Pads and clearings: they follow their objects, and leave nothing behind."""

import numpy as np
import pytest

from pyrelago.world import (
    ObjectLine,
    Placement,
    extract_placements,
    import_placements,
    move_objects,
    place_objects,
    put_line,
    put_modifier,
    remove_line,
    remove_objects,
    rename_object,
    scatter,
    settle_lines,
    settle_object,
)
from pyrelago.world.terrain.surface import height_at
from tests.support import plants_of, with_plants, world_of
from tests.world.modifiers.grounds import ground_of

HILLSIDE = with_plants(world_of((150, 150), height=20 + 0.5 * np.indices((150, 150))[1]), 9000)


def with_barn(world, east_m, south_m):
    barn = Placement(name="barn", prefab="barn", east_m=east_m, south_m=south_m)
    return settle_object(place_objects(world, [barn]), "barn")


def test_a_barn_has_level_clear_ground_that_moves_with_it_and_goes_with_it():
    built = with_barn(HILLSIDE, 100, 128)
    plants = plants_of(built)
    assert [height_at(built.island(), x, 128) for x in (96, 104)] == [45, 45]
    assert np.hypot(plants["x"] - 100, plants["z"] - 128).min() > 4
    moved = move_objects(rename_object(built, "barn", "shed"), ["shed"], east_m=60, south_m=30)
    assert ground_of(moved.island()) == ground_of(with_barn(HILLSIDE, 160, 158).island())
    removed = remove_objects(moved, ["shed"])
    assert ground_of(removed.island()) == ground_of(HILLSIDE.island())
    assert not removed.island().stack.modifiers


def test_a_pad_can_be_raised():
    built = with_barn(HILLSIDE, 100, 128)
    raised = put_modifier(built, built.island().stack.named("barn pad").replace(raise_m=2.5))
    assert height_at(raised.island(), 104, 128) == 47.5


def test_plants_that_are_sown_round_a_barn_leave_no_bare_patch_when_it_goes():
    def sown(world):
        return scatter(world, {"bush": 1}, [(100, 128)], per_hectare=2000)

    removed = remove_objects(sown(with_barn(HILLSIDE, 100, 128)), ["barn"])
    assert ground_of(removed.island()) == ground_of(sown(HILLSIDE).island())


def test_a_barn_keeps_its_pad_and_its_clearing_through_a_table(tmp_path):
    built = with_barn(HILLSIDE, 100, 128)
    extract_placements(built, tmp_path / "objects.csv")
    assert ground_of(import_placements(built, tmp_path / "objects.csv").island()) == ground_of(built.island())


def test_a_fence_gives_its_plants_back_and_follows_the_ground_when_a_pad_leaves():
    fence = ObjectLine(name="fence", prefab="fence", points=[(80, 136), (120, 136)])
    fenced = settle_lines(put_line(HILLSIDE, fence), ["fence"])
    assert len(plants_of(fenced)) < len(plants_of(HILLSIDE))
    assert ground_of(remove_line(fenced, "fence").island()) == ground_of(HILLSIDE.island())

    def slants(world):
        return [one.slant[0] for one in world.island().objects.placements if one.line]

    built = with_barn(fenced, 100, 128)
    assert slants(built) != pytest.approx(slants(fenced), abs=0.01)
    assert slants(move_objects(built, ["barn"], south_m=-80)) == slants(fenced)
    assert slants(remove_objects(built, ["barn"])) == slants(fenced)


def test_the_first_object_of_another_prefab_leaves_the_pads_as_they_were_worked_out():
    built = with_barn(HILLSIDE, 100, 128)
    steps = built.island().result.plan().steps
    more = place_objects(built, [Placement(name="keg", prefab="powder-keg", east_m=200, south_m=50)])
    pad = built.island().stack.named("barn pad")
    assert more.island().result.plan().steps[pad.id] is steps[pad.id]
