"""Tiled heightmaps and layers."""

import numpy as np
import pytest
from rasterio import Affine

from pyrelago.world import InputError, heightmap_world, import_layer
from tests.ramp_files import CODES, CORNER, RAMP, UTM, ramp_world, read_heights, write_map, write_tiles
from tests.support import ROCK, world_of, write_raster


def assert_ramp(path, **options):
    np.testing.assert_allclose(read_heights(path, range_m=(0, 100), **options)[0], RAMP, atol=1e-3)


@pytest.mark.parametrize("overlap", [0, 1, 3])
@pytest.mark.parametrize(
    "name", ["a_x{x}_y{y}.png", "My Land_Y{y}_X{x}.PNG", "b_x{x:02}_y{y:02}_out.tif", "x{x}y{y}.png"]
)
def test_a_folder_or_any_one_tile_gives_the_whole(tmp_path, name, overlap):
    write_tiles(tmp_path, CODES, (12, 6), name, overlap)
    (tmp_path / "._a_x0_y0.png").write_bytes(b"left by macOS")
    write_raster(tmp_path / "preview.png", CODES)
    assert_ramp(tmp_path)
    assert_ramp(tmp_path / name.format(x=10, y=1))


def test_raw_tiles_and_one_tile_by_itself(tmp_path):
    write_tiles(tmp_path, CODES, (16, 16), "a_x{x}_y{y}.r16")
    assert_ramp(tmp_path)
    assert read_heights(tmp_path / "a_x1_y1.r16", one_tile=True)[0].shape == (17, 17)


@pytest.mark.parametrize("overlap", [0, 1])
def test_tiles_that_count_from_the_south_are_not_joined_the_wrong_way(tmp_path, overlap):
    write_tiles(tmp_path, CODES, (16 + (not overlap), 16), overlap=overlap, from_south=True)
    with pytest.raises(InputError, match="--y-from south"):
        read_heights(tmp_path)
    assert_ramp(tmp_path, y_from="south")
    assert read_heights(tmp_path, y_from="north", overlap=overlap)[0].shape == RAMP.shape


def test_shared_edges_that_differ_a_little_are_still_shared(tmp_path):
    write_tiles(tmp_path, CODES, (16, 16))
    write_raster(tmp_path / "land_x1_y0.png", CODES[:17, 16:33] + 9)
    np.testing.assert_allclose(read_heights(tmp_path, range_m=(0, 100))[0], RAMP, atol=0.02)


@pytest.mark.parametrize(("side", "overlap"), [(33, 1), (32, 0)])
def test_level_seams_go_by_the_tiles_size(tmp_path, side, overlap):
    write_tiles(tmp_path, np.full((side, side), 900, np.uint16), (16, 16), overlap=overlap)
    assert read_heights(tmp_path)[0].shape == (side, side)


def test_a_missing_odd_or_doubled_tile_is_named(tmp_path):
    write_tiles(tmp_path, CODES, (16, 16), "a_x{x:02}_y{y:02}.png")
    path = tmp_path / "a_x02_y01.png"
    path.unlink()
    with pytest.raises(InputError, match=r"lack a_x02_y01\.png\."):
        read_heights(tmp_path / "a_x00_y00.png")
    for values, message in ((CODES[:9, :17], "is 17 × 9"), (np.ones((17, 17), np.uint8), "holds 1 × uint8")):
        write_raster(path, values)
        with pytest.raises(InputError, match=f"a_x02_y01.png {message}"):
            read_heights(tmp_path)
    write_raster(tmp_path / "a_x2_y1.png", CODES)
    with pytest.raises(InputError, match="are the same tile"):
        read_heights(tmp_path)


def test_of_two_sets_in_a_folder_one_tile_picks_its_own(tmp_path):
    write_tiles(tmp_path, CODES, (16, 16), "height_x{x}_y{y}.png")
    write_tiles(tmp_path, np.where(RAMP > 50, ROCK, 0).astype(np.uint8), (16, 16), "cover_x{x}_y{y}.png")
    with pytest.raises(InputError, match=r"2 sets.*cover_x0_y0.png, height_x0_y0.png"):
        read_heights(tmp_path)
    assert_ramp(tmp_path / "height_x1_y1.png")
    world = import_layer(world_of(RAMP.shape), "material", tmp_path / "cover_x0_y1.png")
    assert ((world.island().material.read() == ROCK) == (RAMP > 50)).all()


@pytest.mark.parametrize("overlap", [0, 1])
@pytest.mark.parametrize("name", ["dem_x{x}_y{y}.tif", "dem_{y}_{x}.tif"])
def test_georeferenced_tiles_go_by_their_coordinates(tmp_path, name, overlap):
    folder = write_tiles(tmp_path / "t", RAMP, (20, 25), name, overlap, from_south=True, transform=CORNER, crs=UTM)
    island = heightmap_world(folder, material="rock").island()
    assert (island.height.read() == RAMP).all()
    assert island.georeference == ramp_world(tmp_path).island().georeference
    (folder / name.format(x=1, y=0)).unlink()
    with pytest.raises(InputError, match=r"lack (dem_x1_y0.tif|the one at 50005.*east of dem_0_0.tif)"):
        read_heights(folder)


def test_tiles_in_degrees_have_the_size_of_the_whole(tmp_path):
    degrees = {"transform": Affine(0.1, 0, 10, 0, -0.1, 60), "crs": "EPSG:4326"}
    whole = read_heights(write_raster(tmp_path / "a.tif", RAMP, **degrees), width_m=400)[0]
    assert (
        read_heights(write_tiles(tmp_path / "t", RAMP, (16, 16), "{x}-{y}.tif", **degrees), width_m=400)[0] == whole
    ).all()


def test_a_folder_of_layers_is_not_taken_for_tiles(tmp_path):
    for name in ("a.tif", "b.tif"):
        write_map(tmp_path / name)
    with pytest.raises(InputError, match="nothing to lay them out by"):
        read_heights(tmp_path)
