"""Shaping the ground, the brushes' limits, a pen's pressure and the bucket."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from pyrelago.world import Brush, InputError, Mask, fill, paint, sculpt
from pyrelago.world.edits.brushes import paints
from pyrelago.world.edits.brushes.stroke import LayerStroke
from tests.support import FOREST, GRASS, ROCK, rough_world, with_island_copy, world_of

HARD = Brush(size_m=40, falloff=0)
ROWS, COLUMNS = np.indices((100, 100))
WITHIN = np.hypot(ROWS - 50, COLUMNS - 50) < 9.9
OUTSIDE = np.hypot(ROWS - 50, COLUMNS - 50) > 10.1


def heights(world):
    return world.island().height.read()


@pytest.mark.parametrize(("how", "expected"), [("raise", 13), ("lower", 7), ("flatten", 3)])
def test_the_ground_moves_under_the_brush_alone_and_once_a_stroke(how, expected):
    found = heights(sculpt(world_of((100, 100)), how, [(100, 100)] * 5, HARD, metres=3))
    assert (found[WITHIN] == expected).all()
    assert (found[OUTSIDE] == 10).all()


def test_noise_keeps_within_its_amount_and_smoothing_takes_it_out_of_a_slope():
    slope = 10 + 0.25 * COLUMNS
    rough = sculpt(world_of((100, 100), height=slope), "noise", [(100, 100)], Brush(size_m=16, falloff=0), metres=2)
    assert 0.5 < abs(heights(rough) - slope).max() < 3
    smooth = sculpt(rough, "smooth", [(100, 100)], Brush(size_m=120, falloff=0))
    assert abs(heights(smooth) - slope).max() < 0.15


def test_smoothing_along_every_border_and_edge_leaves_no_seam():
    """The same ground in one region and in nine comes out the same."""
    rows, columns = np.indices((190, 190))
    height = 20 + 5 * np.sin(rows / 3) * np.cos(columns / 4)
    results = []
    for spacing_m in (2, 8):
        world = world_of((190, 190), spacing_m, height=height)
        for at in (0, 64, 128, 189):
            for line in ([(at, 0), (at, 189)], [(0, at), (189, at)]):
                world = sculpt(world, "smooth", np.multiply(line, spacing_m), Brush(size_m=24 * spacing_m))
        results.append(heights(world))
    assert np.isfinite(results[1]).all()
    assert results[1] == pytest.approx(results[0], abs=1e-4)
    assert abs(results[1] - 20)[64].max() < 0.8 * abs(height - 20)[64].max()


@pytest.mark.parametrize(
    ("mask", "expected"),
    [
        (Mask(lowest_m=20, highest_m=30), (COLUMNS >= 55) & (COLUMNS <= 60)),
        (Mask(least_slope_deg=40), COLUMNS > 50),
        (Mask(most_slope_deg=20), COLUMNS < 50),
        (Mask(material="forest", highest_m=13), (ROWS < 30) & (COLUMNS <= 51)),
    ],
)
def test_a_brush_keeps_to_its_limits(mask, expected):
    """Level in the west, and 45° in the east."""
    world = world_of((100, 100), height=10 + 2.0 * (COLUMNS - 50).clip(0), material=np.where(ROWS < 30, FOREST, GRASS))
    whole = Brush(size_m=400, falloff=0)
    painted = paint(world, "flammability", 0, [(100, 100)], whole, mask=mask).island().flammability.read()
    assert ((painted == 0) == expected).all()
    moved = heights(sculpt(world, "raise", [(100, 100)], whole, mask=mask)) != heights(world)
    assert moved.any()
    assert not (moved & ~expected).any()


def test_a_light_touch_is_narrower_and_weaker():
    stroke = LayerStroke(world_of((100, 100)).island().flammability, HARD, partial(paints.paint_flammability, 0.0))
    stroke.move_to(100, 100, pressure=0.25)
    assert stroke.layer.read()[50, [50, 53, 54]].tolist() == [0.75, 0.75, 1]


def test_the_bucket_follows_a_patch_across_regions_but_not_through_a_corner_or_the_sea():
    material = np.full((150, 150), ROCK)
    material[10, 10:140] = material[10:140, 139] = material[139, 10:140] = material[20:140, 10] = GRASS
    ring = material == GRASS
    material[19, 11] = material[10, :10] = GRASS
    height = np.full((150, 150), 10.0)
    height[10, 9] = -1
    world = fill(world_of((150, 150), 8, material=material, height=height), "material", "forest", (400, 80))
    assert ((world.island().material.read() == FOREST) == ring).all()
    assert ((fill(world, "flammability", 0.5, (400, 80)).island().flammability.read() == 0.5) == ring).all()


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda world: sculpt(world, "melt", [(1, 1)]), "raise, lower"),
        (lambda world: sculpt(world, "raise", [(1, np.nan)]), "list of places"),
        (lambda world: sculpt(world, "raise", [(1, 1), (2,)]), "list of places"),
        (
            lambda world: sculpt(replace(with_island_copy(world, "twin", (90, 0)), home="island"), "raise", [(99, 9)]),
            "'twin'",
        ),
        (lambda world: paint(world, "flammability", 2, [(1, 1)]), "from 0 to 1"),
        (lambda world: paint(world, "material", "lava", [(1, 1)]), "no material called 'lava'"),
        (lambda world: fill(world, "material", "rock", (-50, 1)), "not on"),
    ],
)
def test_a_bad_stroke_says_why(edit, words):
    with pytest.raises(InputError, match=words):
        edit(rough_world(0, (20, 20)))
