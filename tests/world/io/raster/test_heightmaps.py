"""Heightmaps as other tools write them."""

import numpy as np
import OpenEXR
import pytest
from rasterio import Affine

from pyrelago.world import InputError, heightmap_world
from tests.exr_files import write_exr
from tests.ramp_files import read_heights
from tests.support import write_raster

RAMP = 300 * np.arange(65) + 7 * np.arange(65)[:, None]
CODES = (30000 + np.arange(256).reshape(16, 16)).astype(np.uint16)


def test_raw_in_either_byte_order_whether_or_not_it_is_named(tmp_path):
    for name, dtype in (("u16le", "<u2"), ("u16be", ">u2")):
        RAMP.astype(dtype).tofile(tmp_path / "ramp.raw")
        values, warnings = read_heights(tmp_path / "ramp.raw", raw=f"65x65:{name}", range_m=(0, 6553.5))
        np.testing.assert_allclose(values, RAMP / 10, atol=1e-3)
        assert not warnings
        np.testing.assert_allclose(read_heights(tmp_path / "ramp.raw", range_m=(0, 6553.5))[0], RAMP / 10, atol=1e-3)
    assert "Try --raw 65x65:u16be" in read_heights(tmp_path / "ramp.raw", raw="65x65:u16le", range_m=(0, 100))[1]


@pytest.mark.parametrize(
    ("size", "raw", "message"),
    [
        (64 * 64 * 4, None, "16,384 bytes.*128x128:u8.*64x64:f32le"),
        (65 * 33 * 2, None, "4,290 bytes"),
        (65 * 65 * 2 - 1, None, "1 short of 65x65:u16le"),
        (65 * 33 * 2, "65x65:u16le", "4,290 bytes, but 65x65:u16le needs 8,450"),
        (8, "2x2:u32", "u8, u16le, u16be, f32le"),
    ],
)
def test_a_raw_file_of_unclear_size_says_what_would_fit(tmp_path, size, raw, message):
    (tmp_path / "land.raw").write_bytes(bytes(size))
    with pytest.raises(InputError, match=message):
        read_heights(tmp_path / "land.raw", raw=raw)


def test_a_raw_rectangle_loads_once_its_layout_is_given(tmp_path):
    RAMP[:33].astype("<f4").tofile(tmp_path / "land.raw")
    assert (read_heights(tmp_path / "land.raw", raw="65x33:f32le")[0] == RAMP[:33]).all()


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_every_kind_of_16_bit_png_keeps_its_16_bits(tmp_path, channels):
    values, warnings = read_heights(
        write_raster(tmp_path / "a.png", np.dstack([CODES] * channels)), range_m=(0, 655.35)
    )
    np.testing.assert_allclose(values, CODES / 100, atol=1e-3)
    assert not warnings


def test_an_8_bit_picture_warns_of_terraces(tmp_path):
    values, warnings = read_heights(
        write_raster(tmp_path / "a.png", (CODES - 30000).astype(np.uint8)), range_m=(-5, 250)
    )
    assert (values.min(), values.max()) == (-5, 250)
    assert "terraces" in warnings


def test_a_float_exr_is_metres_unless_it_runs_from_0_to_1(tmp_path):
    shares = np.linspace(0, 1, 12, dtype=np.float32).reshape(3, 4)
    assert (read_heights(write_exr(tmp_path / "m.exr", Z=shares * 870 - 20))[0] == shares * 870 - 20).all()
    unit = write_exr(tmp_path / "unit.exr", Y=shares * np.float32(1.005))
    with pytest.raises(InputError, match="--range"):
        read_heights(unit)
    assert read_heights(unit, range_m=(10, 210))[0].max() == pytest.approx(211)


@pytest.mark.parametrize("void", [np.nan, -32768, 3.4e38, -3.4e38])
@pytest.mark.parametrize("declared", [True, False])
def test_voids_are_counted_and_filled_before_resampling(tmp_path, void, declared):
    values = np.linspace(-210, -200, 45, dtype=np.float32).reshape(5, 9)
    values[2, 4] = void
    path = write_raster(tmp_path / "a.tif", values, transform=Affine.scale(10, -10), nodata=void if declared else None)
    filled, warnings = read_heights(path)
    assert filled.shape == (21, 41)
    assert (filled.min(), filled.max(), filled[10, 20]) == pytest.approx((-210, -200, -205), abs=0.7)
    assert "1 void" in warnings
    assert "under the sea" in warnings


@pytest.mark.parametrize("south_up", [False, True])
def test_a_geotiff_keeps_its_true_size_and_its_north(tmp_path, south_up):
    corners = np.array([[10, 20], [30, 40]], np.float32)
    transform = Affine.scale(100, 60 if south_up else -60)
    path = write_raster(
        tmp_path / "a.tif", corners[::-1] if south_up else corners, transform=transform, crs="EPSG:32633"
    )
    values, _ = read_heights(path)
    assert values.shape == (31, 51)
    np.testing.assert_allclose(values[::30, ::50], corners, atol=1e-3)
    np.testing.assert_allclose(read_heights(path, width_m=50, spacing_m=1)[0][::29, ::49], corners / 2, atol=1e-3)
    np.testing.assert_allclose(
        read_heights(path, width_m=50, range_m=(0, 3))[0][::14, ::24], [[0, 1], [2, 3]], atol=1e-3
    )


def test_maps_in_web_mercator_in_bare_degrees_mirrored_or_turned(tmp_path):
    def read(transform, **options):
        path = write_raster(tmp_path / "a.tif", np.float32([[1, 2], [3, 4]]), transform=transform, **options)
        return read_heights(path)[0]

    assert read(Affine(200, 0, 0, 0, -200, 8_399_738), crs="EPSG:3857").shape == (51, 51)  # at 60° north
    assert read(Affine(0.001, 0, 10, 0, -0.001, 60)).shape == (57, 29)
    assert read(Affine.scale(-2, -2)).tolist() == [[2, 1], [4, 3]]
    with pytest.raises(InputError, match="turned from north"):
        read(Affine.rotation(30) @ Affine.scale(2, -2))


def test_an_hgt_tile_is_narrower_than_it_is_long(tmp_path):
    np.broadcast_to(np.arange(1201)[:, None], (1201, 1201)).astype(">i2").tofile(tmp_path / "N60E010.hgt")
    with pytest.raises(InputError, match=r"N60E010.hgt spans .* limit is 8,193"):
        read_heights(tmp_path / "N60E010.hgt")
    values, _ = read_heights(tmp_path / "N60E010.hgt", width_m=400)
    assert values.shape == (405, 200)  # cos(60.5°) = 0.492
    assert values[-1, 0] == pytest.approx(1200 * 400 / 54_755, rel=1e-3)


ASC = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 2\nNODATA_value -9999\n1.5 2 3\n4 5 6\n"


@pytest.mark.parametrize(
    "text",
    [ASC, "\ufeff" + ASC.upper().replace("\n", "\r\n"), ASC.replace("1.5", "1,5"), ASC.replace("3\n4", "3\t4\n\n")],
)
def test_an_asc_grid_as_people_save_it(tmp_path, text):
    (tmp_path / "a.asc").write_bytes(text.encode())
    assert read_heights(tmp_path / "a.asc")[0].tolist() == [[1.5, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ASC[:-4], "holds 4 values.*promises 3 × 2"),
        (ASC.replace(" 5 ", " five "), "line 8.*five"),
        (ASC.replace("1.5", "1,200"), "line 7: 1,200 could be read in two ways"),
        (ASC.replace("3\nnrows 2", "-2\nnrows -3"), "limit is from 1"),
        ("hello", "not an Esri ASCII grid"),
        (ASC.replace("3\nnrows 2", "99999\nnrows 99999"), "limit"),
    ],
)
def test_a_bad_asc_grid_names_the_fault(tmp_path, text, cause):
    (tmp_path / "a.asc").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_heights(tmp_path / "a.asc")


@pytest.mark.parametrize("suffix", [".png", ".tif", ".exr", ".npy"])
@pytest.mark.parametrize("kept", [0, 0.01, 0.6])
def test_a_cut_file_is_refused(tmp_path, suffix, kept):
    path = tmp_path / f"a{suffix}"
    values = np.random.default_rng(0).integers(0, 60000, (90, 90), np.uint16)
    {".exr": lambda *_: write_exr(path, R=values.astype("f4")), ".npy": np.save}.get(suffix, write_raster)(path, values)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match=f"a{suffix} is cut short"):
        read_heights(path, range_m=(0, 100))


def test_a_file_that_points_at_another_is_not_followed(tmp_path):
    write_raster(tmp_path / "other.png", CODES)
    band = f"<SimpleSource><SourceFilename>{tmp_path / 'other.png'}</SourceFilename></SimpleSource>"
    virtual = f'<VRTDataset rasterXSize="16" rasterYSize="16"><VRTRasterBand>{band}</VRTRasterBand></VRTDataset>'
    (tmp_path / "a.tif").write_text(virtual)
    with pytest.raises(InputError, match="not a PNG, TIFF"):
        read_heights(tmp_path / "a.tif")


def test_bare_terrain_is_dressed_by_height_and_slope(tmp_path):
    profile = np.interp(np.arange(400), [0, 20, 380, 385, 399], [-2, 0.5, 100, 130, 131])
    np.save(tmp_path / "a.npy", np.tile(profile, (50, 1)))
    world = heightmap_world(tmp_path / "a.npy")
    names = [world.palette[index].name for index in world.island().material.read()[25, [20, 110, 382, 398]]]
    assert names == ["sand", "dry-grass", "rock", "pine-forest"]


@pytest.mark.parametrize("channel", ["Z", "A", "height.Y"])
def test_an_exrs_lone_channel_may_have_any_name(tmp_path, channel):
    values = np.linspace(5, 90, 35, dtype=np.float32).reshape(5, 7)
    OpenEXR.File({"type": OpenEXR.scanlineimage}, {channel: values}).write(str(tmp_path / "a.exr"))
    assert (read_heights(tmp_path / "a.exr")[0] == values).all()


@pytest.mark.parametrize(("compress", "predictor"), [("lzw", 2), ("deflate", 3), ("zstd", 1)])
def test_a_compressed_tiled_geotiff(tmp_path, compress, predictor):
    values = np.random.default_rng(0).uniform(5, 90, (40, 50)).astype(np.float32)
    tiles = {"tiled": True, "blockxsize": 16, "blockysize": 16, "compress": compress, "predictor": predictor}
    path = write_raster(tmp_path / "a.tif", values, transform=Affine.scale(2, -2), crs="EPSG:32633", **tiles)
    assert (read_heights(path)[0] == values).all()
