"""Layers that are placed by their coordinates, and the georeference that an island keeps for them."""

from dataclasses import replace

import numpy as np
import pytest
import rasterio
import rasterio.warp
from rasterio import Affine

from pyrelago.world import (
    InputError,
    add_island,
    extract_layer,
    flat_world,
    heightmap_world,
    import_layer,
    move_island,
    open_world,
    rename_island,
    save_world,
)
from tests.ramp_files import CORNER, RAMP, UTM, ramp_world, write_map
from tests.support import FOREST, GRASS, ROCK, write_raster

ONES = np.ones(RAMP.shape, np.float32)


def import_and_read(world, layer, path, **options):
    warnings = []
    island = import_layer(world, layer, path, warn=warnings.append, **options).island(options.get("island"))
    return island.layers[layer].read(), " ".join(warnings)


def write_wider_mask(folder):
    """Write a mask that overhangs the ramp, with a line of 0 on the ramp's column 20."""
    values = np.ones((53, 105), np.float32)
    values[:, 50] = 0
    return write_map(folder / "wider.tif", values, transform=CORNER @ Affine.translation(-30, -5))


def zero_columns(values):
    return np.flatnonzero((values == 0).all(0)).tolist()


def test_a_wider_layer_is_placed_by_its_coordinates_unless_it_is_stretched(tmp_path):
    values, warnings = import_and_read(ramp_world(tmp_path), "flammability", write_wider_mask(tmp_path))
    assert (values == (np.arange(65) != 20)).all()
    assert not warnings
    assert zero_columns(
        import_and_read(ramp_world(tmp_path), "flammability", write_wider_mask(tmp_path), stretch=True)[0]
    ) == [31]
    assert "no coordinates" in import_and_read(flat_world(130), "flammability", write_wider_mask(tmp_path))[1]


def test_the_place_survives_resizing_adding_moving_renaming_and_saving(tmp_path):
    world = add_island(flat_world(20), ramp_world(tmp_path, width_m=66), name="Ramp")
    save_world(rename_island(move_island(world, "Ramp", (900, 900)), "Ramp", "Hill"), tmp_path / "w")
    values, _ = import_and_read(open_world(tmp_path / "w"), "flammability", write_wider_mask(tmp_path), island="Hill")
    assert zero_columns(values) == [10]


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857", "EPSG:5070", "EPSG:2274"])
def test_a_layer_in_another_crs_lands_in_the_same_place(tmp_path, crs):
    (east,), (north,) = rasterio.warp.transform(UTM, crs, [500_065], [3_999_967])
    cell = {"EPSG:4326": 1e-5, "EPSG:2274": 3}.get(crs, 1)
    transform = Affine(cell, 0, east - 120 * cell, 0, -cell, north + 120 * cell)
    rows, columns = np.indices((240, 240)).reshape(2, -1) + 0.5
    x, y = np.reshape(rasterio.warp.transform(crs, UTM, *(transform @ (columns, rows))), (2, 240, 240))
    slope = 20 + (x - 500_001) / 2 + (3_999_999 - y) / 8
    world = ramp_world(tmp_path)
    heights, _ = import_and_read(
        world, "height", write_map(tmp_path / "h.tif", slope + 100, transform=transform, crs=crs), height_unit="m"
    )
    np.testing.assert_allclose(heights, RAMP + 100, atol=0.06)
    codes = write_map(tmp_path / "m.tif", np.where(x > 500_060, 7, 8).astype("i2"), transform=transform, crs=crs)
    materials, _ = import_and_read(world, "material", codes, legend={7: "rock", 8: "forest"})
    assert (materials == np.where(np.arange(65) >= 30, ROCK, FOREST)).all()


@pytest.mark.parametrize(
    ("layer", "values"),
    [("height", ONES * 7), ("material", ONES * ROCK), ("flammability", ONES / 4), ("wind", np.dstack([ONES] * 3))],
)
def test_ground_that_a_layer_does_not_cover_or_has_voids_for_stays_as_it_is(tmp_path, layer, values):
    world = ramp_world(tmp_path)
    patch = values[:10, :20].copy()
    patch[0, 0] = -9999
    path = write_map(tmp_path / "a.tif", patch, transform=CORNER @ Affine.translation(5, 3))
    found, warnings = import_and_read(world, layer, path)
    expected = world.island().layers[layer].read()
    expected[3:13, 6:25] = patch[:, 1:]
    expected[4:13, 5] = patch[1:, 0]
    assert (found == expected).all()
    assert "covers 9% of the island" in warnings
    assert "1 void" in warnings


def test_a_layer_of_another_place_is_refused_and_its_heights_move_the_island_there(tmp_path):
    far = write_map(tmp_path / "far.tif", ONES / 2, transform=CORNER @ Affine.translation(5000, 0))
    with pytest.raises(InputError, match=r"does not reach the island.*--stretch"):
        import_layer(ramp_world(tmp_path), "flammability", far)
    moved = import_layer(ramp_world(tmp_path), "height", far)
    assert (import_and_read(moved, "flammability", far)[0] == 0.5).all()


def test_heights_bring_their_place_and_only_other_terrain_takes_it_away(tmp_path):
    world = import_layer(flat_world(130), "height", write_map(tmp_path / "a.tif"))
    assert zero_columns(import_and_read(world, "flammability", write_wider_mask(tmp_path))[0]) == [20]
    eroded = write_raster(tmp_path / "eroded.tif", RAMP + np.random.default_rng(0).normal(0, 1, RAMP.shape))
    assert import_layer(world, "height", eroded).island().georeference == world.island().georeference
    other = write_raster(tmp_path / "other.tif", RAMP[:, ::-1])
    assert import_layer(world, "height", other).island().georeference is None


@pytest.mark.parametrize("options", [{"width_m": 66}, {"range_m": (-5, 31)}])
def test_a_patch_of_heights_is_scaled_as_the_island_was(tmp_path, options):
    world = ramp_world(tmp_path, **options)
    found, warnings = import_and_read(world, "height", write_map(tmp_path / "patch.tif", RAMP[:20, :40]))
    np.testing.assert_allclose(found, world.island().height.read(), atol=0.4)
    assert "scaled as the island's own were" in warnings


@pytest.mark.parametrize("suffix", [".tif", ".asc"])
@pytest.mark.parametrize("options", [{}, {"width_m": 66}, {"spacing_m": 3}])
def test_an_extract_comes_back_in_the_same_place_and_at_the_same_size(tmp_path, suffix, options):
    world = ramp_world(tmp_path, **options)
    island = world.island()
    extract_layer(world, "height", path := tmp_path / f"out{suffix}")
    back = import_layer(world, "height", path).island()
    again = heightmap_world(path, spacing_m=island.grid.spacing_m).island()
    for result in (back, again):
        assert (result.height.read() == island.height.read()).all()
    assert back.georeference == island.georeference
    if suffix == ".tif":
        assert again.georeference.transform == pytest.approx(island.georeference.transform)
        with rasterio.open(path) as dataset:
            assert dataset.crs == UTM
            assert dataset.xy(0, 0) == pytest.approx((500_001, 3_999_999))
            assert dataset.xy(dataset.height - 1, dataset.width - 1) == pytest.approx((500_129, 3_999_935))


def test_a_georeference_that_was_edited_wrongly_is_named(tmp_path):
    world = ramp_world(tmp_path)
    georeference = world.island().georeference
    world = world.with_island(replace(world.island(), georeference=georeference.replace(crs="UTM, I think")))
    for exchange in (import_layer, extract_layer):
        with pytest.raises(InputError, match="'UTM, I think' is not WKT"):
            exchange(world, "flammability", write_wider_mask(tmp_path))
    with pytest.raises(InputError, match="no area"):
        georeference.replace(transform=[0] * 6)


def test_a_legend_of_codes_names_any_that_it_lacks(tmp_path):
    codes = np.tile(np.repeat(np.int16([102, 99, 186, 32767, 183]), 13), (33, 1))
    world = ramp_world(tmp_path)
    path = write_map(tmp_path / "fuel.tif", np.hstack([codes, codes * 0 + 5]), nodata=32767)  # 5 is off the island
    found, _ = import_and_read(
        world, "material", path, legend={"181-189": "forest", 99: "rock", "102": "rock", "183": ""}
    )
    assert found[9, ::13].tolist() == [ROCK, ROCK, FOREST, GRASS, GRASS]
    with pytest.raises(InputError, match="holds 99, 183, 186, for which the legend has no material"):
        import_and_read(world, "material", path, legend={102: "rock"})
    with pytest.raises(InputError, match=r"holds 99, 102, 183, 186, but.*--legend 99=MATERIAL"):
        import_and_read(world, "material", path)


@pytest.mark.parametrize(("degrees", "wind"), [(270, (6, 0)), (0, (0, 6)), (360, (0, 6)), (135, (-4.243, -4.243))])
def test_wind_from_speed_and_direction(tmp_path, degrees, wind):
    speed = write_map(tmp_path / "speed.tif", (ONES * 6).astype(np.uint8))
    direction = write_map(tmp_path / "from.tif", np.full((4, 7), degrees, "u2"), transform=CORNER @ Affine.scale(10))
    found, _ = import_and_read(ramp_world(tmp_path), "wind", speed, from_direction=direction)
    np.testing.assert_allclose(found, np.broadcast_to((*wind, 1), found.shape), atol=1e-3)


def test_directions_either_side_of_north_blend_to_north_and_speeds_have_units(tmp_path):
    speed = write_raster(tmp_path / "speed.tif", ONES * 36)
    direction = write_raster(tmp_path / "from.tif", np.float32([[350, 10]] * 2))
    found, _ = import_and_read(flat_world(10), "wind", speed, from_direction=direction, speed_unit="km/h")
    assert found[2, 2] == pytest.approx([0, 10, 1], abs=1e-3)
    with pytest.raises(InputError, match="speed file comes first"):
        import_and_read(flat_world(10), "wind", direction, from_direction=speed)


def test_named_components_point_north_and_true_north_is_turned_to_the_islands(tmp_path):
    albers = {"crs": "EPSG:5070", "transform": Affine(2, 0, 1_833_825, 0, -2, 2_617_605)}
    world = heightmap_world(write_map(tmp_path / "a.tif", **albers))
    degrees = {"crs": "EPSG:4326", "transform": Affine(1, 0, 270, 0, -1, 60)}  # longitudes from 0° to 360°
    path = write_map(tmp_path / "uv.tif", np.dstack([ONES * 5, ONES * 0]), **degrees)
    with rasterio.open(path, "r+") as dataset:
        dataset.descriptions = "v10", "u10"
    (longitude,), _ = rasterio.warp.transform("EPSG:5070", "EPSG:4326", [1_833_825], [2_617_605])
    turn = np.radians(0.6029 * (longitude + 96))  # the cone's constant, times the way from its central meridian
    assert import_and_read(world, "wind", path)[0][9, 9] == pytest.approx(
        [-5 * np.sin(turn), -5 * np.cos(turn), 1], abs=0.01
    )
