"""Single layers in and out."""

import numpy as np
import pytest
from PIL import Image
from rasterio import Affine

from pyrelago.fire import burn
from pyrelago.world import InputError, extract_layer, import_layer, open_world, save_world
from pyrelago.world.io.raster.writer import WRITE_SUFFIXES
from tests.support import ROCK, rough_world, scenario_at, world_of, write_raster

CASES = [(layer, suffix) for layer in ("height", "material", "flammability") for suffix in WRITE_SUFFIXES]
CASES += [("wind", suffix) for suffix in (".npy", ".exr", ".tif", ".png")]


@pytest.mark.parametrize(("layer", "suffix"), CASES)
def test_a_layer_comes_back_from_its_own_extract(tmp_path, layer, suffix):
    world = rough_world(0, (40, 55))
    path = tmp_path / f"layer{suffix}"
    options = dict(option.split("=") for option in extract_layer(world, layer, path))
    value_range = tuple(map(float, options["--range"].split(","))) if "--range" in options else None
    back = import_layer(world_of((40, 55)), layer, path, value_range=value_range, raw=options.get("--raw"))
    span = {"height": 33, "material": 0, "flammability": 1, "wind": 120}[layer]
    step = span / {".r8": 255, ".png": 65535, ".r16": 65535, ".raw": 65535}.get(suffix, np.inf)
    values = [source.island().layers[layer].read() for source in (back, world)]
    np.testing.assert_allclose(*values, atol=0.6 * step, rtol=0)
    assert [other.name for other in tmp_path.iterdir()] == [path.name]


def test_wind_of_two_channels_has_full_weight_and_extracts_as_it_came(tmp_path):
    wind = np.random.default_rng(0).uniform(-9, 9, (6, 7, 2)).astype(np.float32)
    np.save(tmp_path / "in.npy", wind)
    world = import_layer(world_of((6, 7)), "wind", tmp_path / "in.npy")
    extract_layer(world, "wind", tmp_path / "out.npy")
    assert (world.island().wind.read()[..., 2] == 1).all()
    assert (np.load(tmp_path / "out.npy") == wind).all()


def test_a_flow_maps_middle_code_is_exactly_calm(tmp_path):
    path = write_raster(tmp_path / "flow.png", np.array([[(128, 128, 0), (255, 128, 0), (128, 1, 0)]] * 2, np.uint8))
    wind = import_layer(world_of((2, 3)), "wind", path, value_range=(-10, 10)).island().wind.read()
    assert wind[0].tolist() == [[0, 0, 1], [10, 0, 1], [0, -10, 1]]


def test_resampling_keeps_a_slope_straight_and_never_blends_materials(tmp_path):
    np.save(tmp_path / "slope.npy", np.tile(np.linspace(5, 45, 9), (4, 1)))
    np.save(tmp_path / "halves.npy", np.array([[0, ROCK]] * 2))
    world = import_layer(world_of((30, 81)), "height", tmp_path / "slope.npy")
    island = import_layer(world, "material", tmp_path / "halves.npy").island()
    np.testing.assert_allclose(island.height.read(), np.tile(np.linspace(5, 45, 81), (30, 1)), atol=1e-3)
    assert np.unique(island.material.read()).tolist() == [0, ROCK]


@pytest.mark.parametrize(
    ("layer", "values", "cause"),
    [
        ("material", [[0, 99]], "holds 99.*0 to 11"),
        ("material", [[0, 1.5]], "holds 1.5"),
        ("flammability", [[0, 255]], "from 0 to 255"),
        ("wind", [[1, 2]], "needs two"),
        ("wind", [[[1, np.nan]]], "not a number"),
        ("height", [[np.nan, np.nan]], "no data"),
        ("height", [[1e9, 0]], "limit"),
        ("height", [["a", "b"]], "must hold numbers"),
        ("height", [[None, None]], "not a NumPy array of numbers"),
        ("colour", [[0, 0]], "no layer called 'colour'"),
    ],
)
def test_values_that_do_not_suit_the_layer_are_refused(tmp_path, layer, values, cause):
    np.save(tmp_path / "bad.npy", np.array(values))
    with pytest.raises(InputError, match=cause):
        import_layer(world_of((4, 4)), layer, tmp_path / "bad.npy")


def import_flammability(path, shape=(2, 2)):
    warnings = []
    world = import_layer(world_of(shape), "flammability", path, warn=warnings.append)
    return world.island().flammability.read(), " ".join(warnings)


CHECKER = np.array([[0, 1], [1, 0]], np.uint8)
MAPPED = {"transform": Affine.scale(2, -2), "crs": "EPSG:32633"}


def write_indexed_png(path):
    picture = Image.fromarray(1 - CHECKER)
    picture.putpalette([255, 255, 255, 0, 0, 0])
    picture.save(path)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("one-bit.png", lambda path: Image.fromarray(CHECKER > 0).save(path)),
        ("one-bit.tif", lambda path: Image.fromarray(CHECKER > 0).save(path)),
        ("indexed.png", write_indexed_png),
        ("zero-is-void.tif", lambda path: write_raster(path, CHECKER, nodata=0, **MAPPED)),
        ("mapped.tif", lambda path: write_raster(path, CHECKER * 255, **MAPPED)),
    ],
)
def test_a_black_and_white_mask_however_it_was_saved(tmp_path, name, write):
    write(tmp_path / name)
    values, warnings = import_flammability(tmp_path / name)
    assert (values.tolist(), warnings) == (CHECKER.tolist(), "")


def test_a_mask_that_is_in_its_alpha_or_its_colours_needs_its_channel_named(tmp_path):
    white = np.full((2, 2), 255, np.uint8)
    for texels, channel in (([white, CHECKER * 255], "alpha"), ([white, CHECKER * 255, CHECKER], "green")):
        path = write_raster(tmp_path / "a.png", np.dstack(texels))
        with pytest.raises(InputError, match="--channel"):
            import_flammability(path)
        assert (
            import_layer(world_of((2, 2)), "flammability", path, channel=channel).island().flammability.read()
            == CHECKER
        ).all()


def test_a_map_of_whole_numbers_up_to_100_is_not_taken_to_be_out_of_255(tmp_path):
    path = write_raster(tmp_path / "a.tif", CHECKER * 100, **MAPPED)
    with pytest.raises(InputError, match=r"per cent, give --range 0,2\.55"):
        import_flammability(path)
    found = import_layer(world_of((2, 2)), "flammability", path, value_range=(0, 2.55)).island().flammability.read()
    np.testing.assert_allclose(found, CHECKER, atol=1e-6)


def test_wind_with_no_weight_anywhere_is_a_doubt_that_its_extract_settles(tmp_path):
    path = tmp_path / "a.exr"
    assert extract_layer(world_of((2, 2), wind=(3, 4, 0)), "wind", path) == ["--channel=1,2,3"]
    with pytest.raises(InputError, match="weight of 0 everywhere"):
        import_layer(world_of((2, 2)), "wind", path)
    for channel, weight in (("1,2,3", 0), ("R,G", 1)):
        island = import_layer(world_of((2, 2)), "wind", path, channel=channel).island()
        assert island.wind.value(0, 0).tolist() == [3, 4, weight]


@pytest.mark.parametrize("side", [23, 50, 211])
def test_a_thin_firebreak_survives_resampling(tmp_path, side):
    np.save(tmp_path / "mask.npy", 1 - np.eye(100)[::-1])
    world = import_layer(world_of((side, side)), "flammability", tmp_path / "mask.npy")
    assert 0.4 < burn(world, scenario_at((0, 0))).burned_cells / side**2 < 0.5


def test_importing_a_layer_again_mends_its_damaged_file(tmp_path):
    save_world(rough_world(0, (20, 20)), tmp_path / "w")
    extract_layer(open_world(tmp_path / "w"), "height", tmp_path / "h.npy")
    next(tmp_path.glob("w/islands/island/height/*")).write_bytes(b"")
    save_world(import_layer(open_world(tmp_path / "w"), "height", tmp_path / "h.npy"), tmp_path / "w")
    assert (open_world(tmp_path / "w").island().height.read() == np.load(tmp_path / "h.npy")).all()
