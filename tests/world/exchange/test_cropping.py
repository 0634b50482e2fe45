"""Real terrain as an island: its crop, turn, sea level and shore, and a newer heightmap for it."""

import numpy as np
import pytest
from rasterio import Affine

from pyrelago.world import (
    InputError,
    extract_layer,
    flat_world,
    heightmap_world,
    import_layer,
    open_world,
    save_world,
)
from tests.ramp_files import CODES, CORNER, RAMP, ramp_world, read_heights, write_map
from tests.support import FOREST, ROCK, write_raster

COARSE = Affine(30, 0, 500_000 - 15, 0, -30, 4_000_000 + 15)
"""Cells of 30 m, whose first sample is at round coordinates."""
CUT = {"crop": (900, 600, 800, 600), "turn_deg": 30, "sea_level_m": 300, "shore_m": 120}


def hills(east_m, south_m):
    return 400 + 50 * np.sin(east_m / 110 + south_m / 300) + 35 * np.cos(south_m / 90) + east_m / 50


def hills_at(cell_m, shape=(81, 101)):
    rows, columns = np.indices(shape) * cell_m
    return hills(columns, rows).astype(np.float32)


def file_points(shape, crop, turn_deg):
    """Where on the file each sample of an island lies, as metres east + metres south × i."""
    rows, columns = np.indices(shape) / (np.array(shape)[:, None, None] - 1) - 0.5
    east_m, south_m, width_m, depth_m = crop
    middle = complex(east_m + width_m / 2, south_m + depth_m / 2)
    return middle + (columns * width_m + 1j * rows * depth_m) * np.exp(1j * np.radians(turn_deg))


@pytest.fixture
def dem(tmp_path):
    return write_map(tmp_path / "dem.tif", hills_at(30), transform=COARSE)


def island_from(path, **options):
    return heightmap_world(path, **{"material": "rock", "spacing_m": 4, **options})


def heights_of(world):
    return world.island().height.read()


def test_a_crop_on_the_files_own_samples_copies_them(tmp_path):
    south_up = CORNER @ Affine(1, 0, 0, 0, -1, len(RAMP))
    (tmp_path / "ramp.r32").write_bytes(RAMP.tobytes())
    for path, options in (
        (write_map(tmp_path / "a.tif"), {}),
        (write_map(tmp_path / "south-up.tif", RAMP[::-1], transform=south_up), {}),
        (tmp_path / "ramp.r32", {"raw": "65x33:f32le"}),
    ):
        assert (read_heights(path, crop=(20, 10, 60, 40), **options)[0] == RAMP[5:26, 10:41]).all()
        assert (read_heights(path, turn_deg=90, **options)[0] == np.rot90(RAMP)).all()
    picture = write_raster(tmp_path / "a.png", CODES)
    found, _ = read_heights(picture, crop=(20, 10, 60, 40), range_m=(0, 100), sea_level_m=40)
    np.testing.assert_allclose(found, RAMP[5:26, 10:41] - 40, atol=1e-3)


@pytest.mark.parametrize("turn_deg", [0, 30, 200])
def test_a_turned_crop_has_the_ground_under_its_box(dem, turn_deg):
    found = heights_of(island_from(dem, crop=CUT["crop"], turn_deg=turn_deg, sea_level_m=300))
    points = file_points((151, 201), CUT["crop"], turn_deg)
    np.testing.assert_allclose(found, hills(points.real, points.imag) - 300, atol=0.01)


def test_the_width_resizes_the_box_and_a_range_is_that_of_the_box(dem):
    full = heights_of(island_from(dem, crop=CUT["crop"], sea_level_m=300))
    half = heights_of(island_from(dem, crop=CUT["crop"], sea_level_m=300, width_m=404))
    np.testing.assert_allclose(half, full[::2, ::2] * 404 / 800, atol=0.01)
    ranged = heights_of(island_from(dem, crop=CUT["crop"], range_m=(-10, 90)))
    assert (ranged.min(), ranged.max()) == pytest.approx((-10, 90), abs=1e-3)


@pytest.mark.parametrize("crop", [None, (90, 90, 600, 600)])
def test_enlarged_ground_has_no_creases_and_the_sea_beside_it_stays_sea(tmp_path, crop):
    rough = np.random.default_rng(1).uniform(20, 60, (11, 11)).astype(np.float32)
    rough[9, 9], rough[9, 0] = 200, 0  # the highest and the lowest point are out of the way
    path = write_map(tmp_path / "rough.tif", rough, transform=Affine.scale(90, -90) @ Affine.translation(9, 9))
    curvature = np.diff(read_heights(path, crop=crop)[0][45:270, 45:270].astype(float), 2)
    assert abs(np.diff(curvature)).max() < 0.08 * abs(curvature).max()  # with a bicubic filter it jumps at each cell
    rough[:, 3:] = 0
    found, _ = read_heights(
        write_map(path, rough, transform=Affine.scale(90, -90) @ Affine.translation(9, 9)), crop=crop
    )
    assert found[:, 140:].max() <= 0


def test_a_crop_that_is_shrunk_does_not_alias(tmp_path):
    stripes = write_map(tmp_path / "fine.tif", np.tile(np.float32([40, 60, 50]), (200, 67)))
    found, _ = read_heights(stripes, crop=(100, 100, 160, 160), turn_deg=10, spacing_m=8)
    np.testing.assert_allclose(found, 50, atol=0.5)


@pytest.mark.parametrize("sea_level_m", [300, 420])
def test_a_shore_sinks_every_edge_gently_and_leaves_the_rest(dem, sea_level_m):
    options = {"crop": (300, 300, 2400, 1800), "sea_level_m": sea_level_m, "spacing_m": 8}
    plain = heights_of(island_from(dem, **options))
    shored = heights_of(island_from(dem, shore_m=400, **options))
    assert (shored[50:-50, 50:-50] == plain[50:-50, 50:-50]).all()
    assert max(shored[[0, -1]].max(), shored[:, [0, -1]].max()) < -20
    assert (shored <= plain).all()
    own_slope, shored_slope = (np.hypot(*np.gradient(values, 8)).max() for values in (plain, shored))
    assert shored_slope < own_slope + 2 * plain.max() / 400


def test_the_coast_is_uneven_and_its_corners_are_round(tmp_path):
    plateau = write_raster(tmp_path / "plateau.tif", np.full((501, 501), 30, np.float32))
    land = read_heights(plateau, shore_m=400, spacing_m=8)[0] > 0
    for side in range(4):
        turned = np.rot90(land, side)
        coast_m = 8 * turned[:, 50:-50].argmax(0)
        assert np.ptp(coast_m) > 100
        assert 8 * turned.diagonal().argmax() > 150


def test_what_cannot_be_cut_is_refused_with_the_cause(dem):
    for options, message in (
        ({"crop": (2500, 0, 800, 600)}, "from 2,500 to 3,300 m east .* spans 3,000 × 2,400 m"),
        ({"crop": (-5, 0, 800, 600)}, "spans 3,000 × 2,400 m"),
        ({"crop": (0, 0, 800, 600), "turn_deg": 20}, "Turned by 20°"),
        ({"crop": (0, 0, 0, 600)}, "four numbers"),
        ({"crop": (0, 0, 600)}, "four numbers"),
        ({"crop": (0, 0, 1, 1)}, "needs 2 a side"),
        ({"turn_deg": np.inf}, "turn"),
        ({"sea_level_m": np.nan}, "sea level"),
        ({"shore_m": -1}, "from 0"),
        ({"crop": (0, 0, 800, 600), "shore_m": 400}, "up to 300 m"),
    ):
        with pytest.raises(InputError, match=message):
            island_from(dem, **options)
    assert "Raise --sea-level" in read_heights(dem, crop=CUT["crop"], shore_m=100)[1]


@pytest.mark.parametrize("turn_deg", [30, 90, 180])
def test_layers_land_right_on_a_turned_island_and_its_own_come_back(dem, tmp_path, turn_deg):
    world = island_from(dem, **CUT | {"turn_deg": turn_deg})
    codes = np.tile(np.where(np.arange(101) * 30 > 1275, 7, 8).astype("i2"), (81, 1))
    fuel = write_map(tmp_path / "fuel.tif", codes, transform=COARSE)
    found = import_layer(world, "material", fuel, legend={7: "rock", 8: "forest"}).island().material.read()
    east_m = file_points(found.shape, CUT["crop"], turn_deg).real
    assert (found == np.where(east_m > 1275, ROCK, FOREST))[abs(east_m - 1275) > 4].all()

    speed, direction = (write_map(tmp_path / f"{n}.tif", hills_at(30) * 0 + n, transform=COARSE) for n in (6, 270))
    world = import_layer(world, "wind", speed, from_direction=direction)
    turn = np.radians(turn_deg)
    assert world.island().wind.value(9, 9) == pytest.approx([6 * np.cos(turn), -6 * np.sin(turn), 1], abs=1e-4)
    for layer in ("wind", "height"):
        extract_layer(world, layer, path := tmp_path / f"{layer}.tif")
        back = import_layer(world, layer, path).island()
        assert (back.layers[layer].read() == world.island().layers[layer].read()).all()
    assert (heights_of(island_from(path)) == heights_of(world)).all()


@pytest.mark.parametrize("width_m", [None, 500])
def test_a_newer_heightmap_is_cut_as_the_first_was(dem, tmp_path, width_m):
    save_world(island_from(dem, width_m=width_m, **CUT), tmp_path / "world")
    world = open_world(tmp_path / "world")
    raised = write_map(tmp_path / "raised.tif", hills_at(30) + 12, transform=COARSE)
    expected = heights_of(island_from(raised, width_m=width_m, **CUT))
    smaller = write_map(tmp_path / "part.tif", hills_at(30)[2:, 5:] + 12, transform=COARSE @ Affine.translation(5, 2))
    finer = write_raster(tmp_path / "finer.tif", hills_at(15, (161, 201)) + 12)
    for newer in (raised, smaller, finer):
        island = import_layer(world, "height", newer).island()
        np.testing.assert_allclose(island.height.read(), expected, atol=0.03)
        assert island.georeference == world.island().georeference
        assert island.crop.shore_m == 120


def test_a_newer_heightmap_can_be_cut_otherwise(dem, tmp_path):
    world = island_from(dem, **CUT)
    plain = write_raster(tmp_path / "plain.tif", hills_at(30))
    for changes in ({"sea_level_m": 350}, {"shore_m": 0}, {"turn_deg": 75}, {"crop": (1000, 900, 800, 600)}):
        found = import_layer(world, "height", dem, **changes).island()
        expected = island_from(dem, **CUT | changes).island()
        np.testing.assert_allclose(found.height.read(), expected.height.read(), atol=0.01)
        assert found.georeference.transform == pytest.approx(expected.georeference.transform)
        assert found.georeference.height_offset_m == expected.georeference.height_offset_m
        np.testing.assert_allclose(found.crop.box, expected.crop.box)
    assert import_layer(world, "height", plain, turn_deg=75).island().georeference is None
    whole = import_layer(world, "height", plain, stretch=True, sea_level_m=0, shore_m=0).island()
    assert (whole.crop, whole.height.value(-0, 200)) == (None, pytest.approx(hills(3000, 0), abs=0.01))
    with pytest.raises(InputError, match="other proportions"):
        import_layer(world, "height", write_raster(tmp_path / "oblong.tif", RAMP))
    with pytest.raises(InputError, match="only a part of the island"):
        import_layer(
            world, "height", write_map(tmp_path / "west.tif", hills_at(30)[:, :44], transform=COARSE), shore_m=9
        )
    with pytest.raises(InputError, match="go with height"):
        import_layer(flat_world(64), "flammability", plain, shore_m=9)


@pytest.mark.parametrize("options", [CUT, {"shore_m": 300}, {"sea_level_m": 300}])
def test_an_extract_that_comes_back_reworked_is_not_cut_twice(dem, tmp_path, options):
    world = island_from(dem, spacing_m=8, **options)
    reworked = heights_of(world) - 1
    island = import_layer(world, "height", write_raster(tmp_path / "eroded.tif", reworked)).island()
    assert (island.height.read() == reworked).all()
    assert island.crop == world.island().crop
    np.testing.assert_allclose(heights_of(import_layer(world, "height", dem)), heights_of(world), atol=0.01)


def test_an_island_that_is_its_whole_file_remembers_no_crop(tmp_path):
    assert ramp_world(tmp_path, width_m=66).island().crop is None


def test_a_mountain_is_cut_from_an_srtm_tile(samples):
    world = heightmap_world(samples / "N44W072.hgt", crop=(53_400, 79_100, 4000, 4000), sea_level_m=1000, spacing_m=8)
    found = heights_of(world)
    row, column = np.unravel_index(found.argmax(), found.shape)
    longitude, latitude = Affine(*world.island().georeference.transform) @ (column, row)
    assert found.max() == pytest.approx(908, abs=5)
    assert (longitude, latitude) == pytest.approx((-71.3033, 44.2706), abs=0.001)  # Mount Washington
