"""Real files from other people, against the values that independent readers gave."""

import pytest

from pyrelago.world import heightmap_world
from pyrelago.world.rasters.decoding import to_heights
from pyrelago.world.rasters.reading import open_raster

CODES = (0, 6553.5)


@pytest.mark.parametrize(
    ("name", "range_m", "shape", "low", "high", "warning"),
    [
        ("N44W072.hgt", None, (1201, 1201), 115, 1908, ""),
        ("dem_portrait.tif", None, (200, 125), -6.263335, 920.76294, ""),
        ("dem_moon.tif", None, (33, 33), -212.29616, -205.4401, ""),
        ("dem_unfinished.tif", None, (33, 33), -10, 1909, "282 voids"),
        ("dem_nodata.dem", None, (65, 65), 682, 2932, "96 voids"),
        ("heightmap_bowl.png", (0, 255), (129, 129), 0, 254, "terraces"),
        ("float_nan.tif", None, (2, 3), -1.88, 1.41, "1 void"),
        ("float_raster_with_nodata.tif", None, (12, 13), 0, 0.25, "58 voids"),
        ("hugo_site.asc", None, (55, 76), 1660, 1711, "2,028 voids"),
        ("west_bijou_gully.asc", None, (89, 43), 1680.7794, 1725.4326, "2,739 voids"),
        ("basn2c16.png", CODES, (32, 32), 0, 6553.5, "only its red"),
        ("g03n0g16.png", CODES, (32, 32), 0, 6553.5, ""),
        ("t3d_mountain1.exr", (0, 1), (256, 256), 0, 1.0048747, ""),
        ("t3d_terrain1.exr", (0, 1), (512, 512), 2.1458e-06, 1, ""),
    ],
)
def test_a_sample_has_its_known_values(samples, name, range_m, shape, low, high, warning):
    warnings = []
    with open_raster(samples / name) as raster:
        values = to_heights(raster, range_m, warnings.append)
    assert values.shape == shape
    assert (values.min(), values.max()) == pytest.approx((low, high), rel=1e-4)
    assert warning in " ".join(warnings) if warning else not warnings


@pytest.mark.parametrize("name", ["basn0g16.png", "basi0g16.png"])
def test_a_pngs_corners_stay_in_place(samples, name):
    corners = heightmap_world(samples / name, range_m=CODES).island().height.read()[::31, ::31]
    assert corners.ravel().tolist() == pytest.approx([0, 4787.1, 1587.2, 25.5])


def test_the_srtm_tile_at_4_km_keeps_its_shape_and_proportions(samples):
    values = heightmap_world(samples / "N44W072.hgt", width_m=4000, material="rock").island().height.read()
    assert values.shape == (2804, 2000)
    assert (values[::2803, ::1999].ravel() * 79_310 / 4000).tolist() == pytest.approx([415, 456, 341, 139], rel=0.002)
