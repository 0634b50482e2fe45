"""Thin lines in a map that is finer than the island, against the real solver."""

import numpy as np
import pytest
import rasterio.warp
from PIL import Image, ImageDraw
from rasterio import Affine

from pyrelago.fire import burn
from pyrelago.world import import_layer
from tests.ramp_files import UTM, ramp_world
from tests.support import FOREST, GRASS, ROCK, scenario_at, world_of, write_raster

ROCK_LEGEND = {"legend": {"red": "rock"}}
KINDS = {
    "indices": lambda line: ("material", np.where(line, ROCK, GRASS).astype("u1"), {}),
    "colours": lambda line: ("material", np.where(line[..., None], (128,) * 3, (196, 168, 88)).astype("u1"), {}),
    "mask": lambda line: ("material", line * np.uint8(255), ROCK_LEGEND),
    "splat": lambda line: ("material", np.dstack([~line, line, line * 0]).astype("u1") * 255, SPLAT),
    "codes": lambda line: ("material", np.where(line, 99, 102).astype("u2"), {"legend": {99: "rock", 102: "crops"}}),
    "flammability": lambda line: ("flammability", ~line * np.uint8(255), {}),
}
SPLAT = {"materials": ["dry-grass", "rock"]}


def draw_mask(shape, method, *arguments, **options):
    picture = Image.new("1", shape[::-1])
    getattr(ImageDraw.Draw(picture), method)(*arguments, **options)
    return np.array(picture)


def import_line(world, folder, kind, line, name="a.png", **placed):
    layer, values, options = KINDS[kind](line)
    return import_layer(world, layer, write_raster(folder / name, values, **placed), **options)


def burnt_mask(world, position):
    return np.isfinite(burn(world, scenario_at(position, wind=(8, 100))).arrival)


@pytest.mark.parametrize("kind", KINDS)
def test_a_line_one_pixel_wide_stops_the_fire_at_any_slant_place_and_scale(tmp_path, kind):
    random = np.random.default_rng(len(kind))
    for rows, columns in [(330, 650), (132, 260), (40, 80), (300, 30), (20, 400), (34, 66)] * 3:
        top, bottom = random.uniform(0.15, 0.85, 2) * columns
        line = draw_mask((rows, columns), "line", [(top, 0), (bottom, rows - 1)], fill=1)
        burnt = burnt_mask(import_line(world_of((33, 65)), tmp_path, kind, line), (0, 30))
        assert burnt[:, 0].all()
        assert not burnt[:, -1].any()
        assert burnt.mean() == pytest.approx((top + bottom) / 2 / columns, abs=0.05)


def test_a_break_two_pixels_wide_holds_at_each_position_and_stays_one_sample_wide(tmp_path):
    for left in range(100, 108):
        line = draw_mask((128, 256), "rectangle", (left, 0, left + 1, 127), fill=1)
        materials = import_line(world_of((32, 64)), tmp_path, "indices", line).island().material.read()
        assert (materials == ROCK).sum(0).tolist().count(32) == 1
        assert (materials == ROCK).sum() == 32


@pytest.mark.parametrize("kind", ["codes", "flammability"])
@pytest.mark.parametrize("cell_m", [0.25, 1.5, 2, 5])
def test_a_ring_in_another_crs_keeps_the_fire_in(tmp_path, kind, cell_m):
    (east,), (north,) = rasterio.warp.transform(UTM, "EPSG:5070", [500_065], [3_999_967])
    side = round(200 / cell_m)
    world = ramp_world(tmp_path)
    for turn in (0, 17, 45):
        transform = Affine.translation(east, north) @ Affine.rotation(turn) @ Affine(cell_m, 0, -100, 0, -cell_m, 100)
        ring = draw_mask((side, side), "ellipse", [edge_m / cell_m for edge_m in (78, 78, 122, 122)], outline=1)
        placed = {"transform": transform, "crs": "EPSG:5070"}
        burnt = burnt_mask(import_line(world, tmp_path, kind, ring, "a.tif", **placed), (64, 32))
        assert 0.1 < burnt.mean() < 0.2


def test_a_break_that_ends_at_the_sea_stays_closed(tmp_path):
    heights = np.where(np.arange(33)[:, None] < 20, 10, -5)
    for column in range(300, 310):
        line = draw_mask((321, 641), "line", [(column, 0), (column, 192)], fill=1)
        world = import_line(world_of((33, 65), height=heights), tmp_path, "indices", line)
        assert not burnt_mask(world, (0, 0))[:, -1].any()


@pytest.mark.parametrize("kind", ["indices", "flammability"])
def test_specks_are_not_blown_up_into_a_firebreak(tmp_path, kind):
    specks = np.random.default_rng(0).random((330, 650)) < 0.03
    assert burnt_mask(import_line(world_of((33, 65)), tmp_path, kind, specks), (64, 32)).mean() > 0.93


@pytest.mark.parametrize("end", [20, 163, 320])
def test_a_thin_fuse_over_rock_still_carries_and_a_thin_hedge_still_shows(tmp_path, end):
    fuse = draw_mask((330, 650), "line", [(0, 0), (649, end)], fill=1, width=3)
    fuse[:9, :9] = True
    assert burnt_mask(import_line(world_of((33, 65)), tmp_path, "indices", ~fuse), (0, 0))[:, -1].any()
    hedge = write_raster(tmp_path / "b.png", np.where(fuse, FOREST, GRASS).astype("u1"))
    assert (import_layer(world_of((33, 65)), "material", hedge).island().material.read() == FOREST).any(0).all()


def test_a_soft_edge_between_two_colours_is_no_firebreak(tmp_path):
    world = world_of((33, 65))
    colours = [np.array(world.palette[index].rgb) for index in (GRASS, 7)]  # halfway to peat looks like dirt
    texels = np.where(np.arange(650)[:, None] < 304, *colours) * np.ones((330, 1, 1))
    texels[:, 304] = 0.65 * colours[0] + 0.35 * colours[1]
    world = import_layer(world, "material", write_raster(tmp_path / "a.png", texels.astype("u1")))
    assert np.unique(world.island().material.read()).tolist() == [GRASS, 7]
