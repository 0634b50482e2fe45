"""Elevation files: their formats, units, encodings, channels and voids."""

import logging

import h5py
import numpy as np
import OpenEXR
import pytest
import rasterio
import rasterio.shutil
from PIL import Image
from rasterio import Affine

from pyrelago.world import InputError, import_layer
from tests.exr_files import write_exr, write_subsampled_exr
from tests.ramp_files import CODES, RAMP, read_heights, write_map
from tests.support import ROCK, world_of, write_raster

US_FOOT = 1200 / 3937
STATE_PLANE = {"crs": "EPSG:2227", "transform": Affine(2 / US_FOOT, 0, 6e6, 0, -2 / US_FOOT, 2.1e6)}


def assert_ramp(path, atol=1e-4, **options):
    values, warnings = read_heights(path, **options)
    np.testing.assert_allclose(values, RAMP, atol=atol)
    return warnings


def set_band_unit(path, unit):
    with rasterio.open(path, "r+") as dataset:
        dataset.units = (unit,)
    return path


@pytest.mark.parametrize(
    ("unit", "size"),
    [
        *((unit, 0.3048) for unit in ("ft", "Feet", "foot")),
        *((unit, US_FOOT) for unit in ("US survey foot", "ftUS", "Foot_US", "us-ft")),
        ("cm", 0.01),
        ("meters above sea level", 1),
    ],
)
def test_heights_in_the_bands_unit(tmp_path, unit, size):
    assert not assert_ramp(set_band_unit(write_map(tmp_path / "a.tif", RAMP / size), unit), atol=2e-5)


@pytest.mark.parametrize(("vertical", "size"), [(6360, US_FOOT), (8228, 0.3048), (5703, 1)])
def test_heights_in_a_compound_crss_unit(tmp_path, vertical, size):
    placed = STATE_PLANE | {"crs": f"EPSG:2227+{vertical}"}
    assert_ramp(write_map(tmp_path / "a.tif", RAMP / size, **placed), atol=2e-5)


def test_heights_in_no_unit_over_cells_in_feet_are_a_doubt_that_an_option_settles(tmp_path):
    tif = write_map(tmp_path / "a.tif", RAMP / US_FOOT, **STATE_PLANE)
    rasterio.shutil.copy(tif, tmp_path / "a.asc", driver="AAIGrid")
    for path in (tif, tmp_path / "a.asc"):
        with pytest.raises(InputError, match=r"cells in feet.*feet or metres.*--height-unit"):
            read_heights(path)
        assert_ramp(path, height_unit="us-ft")
    assert read_heights(tif, height_unit="m")[0].max() == pytest.approx(92 / US_FOOT)
    with pytest.raises(InputError, match=r"'cubits'.*--height-unit"):
        read_heights(set_band_unit(tif, "cubits"))


def test_a_pictures_codes_are_heights_if_it_is_given_a_unit_and_no_range(tmp_path):
    path = write_raster(tmp_path / "a.png", (RAMP * 100).astype(np.uint16))
    assert not assert_ramp(path, height_unit="cm")
    with pytest.raises(InputError, match="range is in metres"):
        read_heights(path, height_unit="ft", range_m=(0, 100))


def test_the_older_form_of_prj_gives_a_grids_units(tmp_path):
    rasterio.shutil.copy(write_map(tmp_path / "a.tif", RAMP / 0.3048), tmp_path / "a.asc", driver="AAIGrid")
    (tmp_path / "a.prj").write_text("Projection UTM\nZone 16\nDatum NAD83\nZunits FEET\nUnits METERS\nParameters\n")
    assert_ramp(tmp_path / "a.asc")


def pack_into_rgb(codes):
    return (np.rint(codes).astype(np.int64)[..., None] >> (16, 8, 0) & 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("encoding", "texels", "step"),
    [
        ("terrarium", pack_into_rgb((RAMP + 32768.0) * 256), 1e-4),
        ("terrain-rgb", pack_into_rgb((RAMP + 1e4) * 10), 0.051),
    ],
)
@pytest.mark.parametrize("name", ["a.png", "a.webp"])
def test_heights_that_are_packed_into_colours(tmp_path, encoding, texels, step, name):
    Image.fromarray(texels).save(path := tmp_path / name, lossless=True)
    assert not assert_ramp(path, step, encoding=encoding)
    with pytest.raises(InputError, match=r"in colour.*--encoding terrarium or terrain-rgb"):
        read_heights(path, range_m=(0, 100))
    with pytest.raises(InputError, match=r"other --encoding|every sample is a void"):
        read_heights(path, encoding="terrarium" if encoding == "terrain-rgb" else "terrain-rgb")


FORMATS = [
    *[("HFA", "img"), ("EHdr", "bil"), ("ENVI", "dat"), ("ENVI", "raw"), ("BT", "bt"), ("Terragen", "ter")],
    *[("HF2", "hf2"), ("GSAG", "grd"), ("GSBG", "grd"), ("GS7BG", "grd"), ("netCDF", "nc"), ("SAGA", "sdat")],
    *[("RST", "rst"), ("AAIGrid", "txt"), ("SIGDEM", "sigdem"), ("GRIB", "grb2")],
]


@pytest.mark.parametrize(("driver", "suffix"), FORMATS)
def test_each_format_gives_the_ramp_and_a_cut_copy_is_refused(tmp_path, driver, suffix):
    options = {"MINUSERPIXELVALUE": 20, "MAXUSERPIXELVALUE": 92} if driver == "Terragen" else {}
    rasterio.shutil.copy(write_map(tmp_path / "a.tif"), path := tmp_path / f"b.{suffix}", driver=driver, **options)
    assert not assert_ramp(path, atol=0.02)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * (97 if suffix == "nc" else 60) // 100])
    with pytest.raises(InputError, match=f"b.{suffix}"):
        read_heights(path)


def test_dted_usgs_dem_tga_and_pgm(tmp_path):
    steps = np.broadcast_to(np.arange(121, dtype=np.int16)[:, None] + 5, (121, 121))
    cell = 1 / 120
    degrees = {"transform": Affine(cell, 0, 10 - cell / 2, 0, -cell, 41 + cell / 2), "crs": "EPSG:4326"}
    for driver, name in (("DTED", "n40.dt0"), ("USGSDEM", "a.dem")):
        rasterio.shutil.copy(write_raster(tmp_path / "a.tif", steps, **degrees), tmp_path / name, driver=driver)
        values = read_heights(tmp_path / name, width_m=200, range_m=(5, 125))[0]
        assert values[[0, -1], 9].tolist() == pytest.approx([5, 125], abs=1.1)
    Image.fromarray((CODES >> 8).astype(np.uint8)).save(tmp_path / "a.tga")
    assert_ramp(tmp_path / "a.tga", 0.4, range_m=(0, 100))
    (tmp_path / "a.pgm").write_bytes(b"P5 65 33 65535\n" + CODES.astype(">u2").tobytes())
    assert_ramp(tmp_path / "a.pgm", 1e-3, range_m=(0, 100))


@pytest.mark.parametrize("driver", ["VRT", "ERS", "MRF", "PCIDSK", "ISIS3", "PDS4", "GPKG", "NITF"])
def test_a_format_that_can_name_another_file_is_refused(tmp_path, driver):
    path = tmp_path / {"ERS": "b.ers", "PDS4": "b.xml", "GPKG": "b.gpkg", "MRF": "b.mrf"}.get(driver, "b.img")
    rasterio.shutil.copy(
        write_map(tmp_path / "a.tif"), path, driver=driver, **({"COMPRESS": "NONE"} if driver == "MRF" else {})
    )
    with pytest.raises(InputError, match="holds its own values"):
        read_heights(path)


def test_an_erdas_file_with_a_spill_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="values in another file"):
        read_heights(write_map(tmp_path / "a.img", USE_SPILL="YES"))


@pytest.mark.parametrize("kind", ["link", "storage"])
def test_netcdf_4_is_read_unless_it_keeps_values_in_another_file(tmp_path, kind):
    rasterio.shutil.copy(write_map(tmp_path / "a.tif"), path := tmp_path / "a.nc", driver="netCDF", FORMAT="NC4")
    assert_ramp(path)
    with h5py.File(path, "r+") as file:
        if kind == "link":
            file["more"] = h5py.ExternalLink(tmp_path / "b.nc", "Band1")
        else:
            file.create_dataset("more", (9, 9), "u1", external=[(tmp_path / "a.tif", 0, 81)])
    with pytest.raises(InputError, match="values in another file"):
        read_heights(path)


def test_side_files_that_name_another_are_not_opened(tmp_path, caplog):
    path = write_map(tmp_path / "a.tif")
    rasterio.shutil.copy(write_map(tmp_path / "other.tif"), tmp_path / "b.vrt", driver="VRT")
    virtual = (tmp_path / "b.vrt").read_text()
    with rasterio.Env(CPL_DEBUG=True), caplog.at_level(logging.DEBUG, "rasterio"):
        for name in ("a.tif.ovr", "A.tif.MSK"):
            (tmp_path / name).write_text(virtual)
            with pytest.raises(InputError, match=f"{name} is damaged, or is not a TIFF"):
                read_heights(path)
            (tmp_path / name).unlink()
    assert "succeeds as GTiff" in caplog.text
    assert "succeeds as VRT" not in caplog.text
    write_raster(tmp_path / "a.tif.ovr", RAMP[::2, ::2], driver="GTiff")
    assert_ramp(path)
    with rasterio.open(path, "r+") as dataset:
        dataset.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=str(tmp_path / "other.tif"))
    with pytest.raises(InputError, match="names another file"):
        read_heights(path)


def xyz_lines(template="{x} {y} {z}", comma=False):
    rows, columns = np.indices(RAMP.shape).reshape(2, -1)
    lines = [
        template.format(x=500_001.5 + 2 * column, y=3_999_999 - 2 * row, z=RAMP[row, column])
        for row, column in zip(rows, columns, strict=True)
    ]
    return [line.replace(".", ",") for line in lines] if comma else lines


@pytest.mark.parametrize(
    ("lines", "encoding"),
    [
        (["Survey of the hill", "", "X,Y,Z", *xyz_lines("{x},{y},{z}")], "utf-8-sig"),
        (["Northing;Easting;Höhe (m);", *xyz_lines("{y};{x};{z};", comma=True)[::-1]], "cp1252"),
        (sorted(xyz_lines("  {x}\t{y}\t{z}"), key=lambda line: line[::-1]), "utf-16"),
        (xyz_lines("{x}   {y} {z}", comma=True), "utf-8"),
        (["id,note,x,y,elevation", *xyz_lines('7,"a, b","{x:,}","{y:,}",{z}')], "utf-8"),
        ([line.replace("_", ".") for line in xyz_lines("{x:_};{y:_};{z}", comma=True)], "utf-8"),
    ],
)
def test_a_list_of_points_in_any_order_as_people_save_it(tmp_path, lines, encoding):
    (tmp_path / "a.xyz").write_bytes("\r\n".join(lines).encode(encoding))
    assert not assert_ramp(tmp_path / "a.xyz")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([*xyz_lines()[:9], "500019.5 3999999 high", *xyz_lines()[10:]], "line 10"),
        ([*xyz_lines(), "500001.5 3999999 7"], "two values"),
        ([f"{x} {y} 5" for x, y in np.random.default_rng(0).uniform(0, 99, (500, 2))], "regular grid"),
        (["0 0 1,200", "2 0 1,300", "0 2 1,200", "2 2 1,300"], "two ways"),
        (["hello"], "not a list of points"),
    ],
)
def test_a_bad_list_of_points_names_the_fault(tmp_path, lines, message):
    (tmp_path / "a.xyz").write_text("\n".join(lines))
    with pytest.raises(InputError, match=message):
        read_heights(tmp_path / "a.xyz")


@pytest.mark.parametrize("name", ["height", "Height", "terrain.height", "height.R", "Elevation"])
def test_the_channel_named_height_is_read(tmp_path, name):
    assert_ramp(write_exr(tmp_path / "a.exr", flow=RAMP * 3, wear=RAMP * 0, **{name: RAMP}))


def test_other_channels_are_listed_and_one_is_picked(tmp_path):
    exr = write_exr(tmp_path / "a.exr", flow=RAMP * 3, land=RAMP, wear=RAMP * 0)
    tif = write_map(tmp_path / "a.tif", np.dstack([RAMP * 3, RAMP, RAMP * 0]))
    with rasterio.open(tif, "r+") as dataset:
        dataset.descriptions = "flow", "land", "wear"
    rasterio.shutil.copy(tif, tmp_path / "a.nc", driver="netCDF")
    for path, names in ((exr, "flow, land, wear"), (tif, "flow, land, wear"), (tmp_path / "a.nc", "Band1, Band2")):
        with pytest.raises(InputError, match=f"{names}.* with --channel"):
            read_heights(path)
        assert_ramp(path, channel=names.split(", ")[1].upper())
        assert_ramp(path, channel=2)
        with pytest.raises(InputError, match=f"'sea'.*{names}"):
            read_heights(path, channel="sea")


def test_a_file_of_very_many_channels_is_refused(tmp_path):
    with pytest.raises(InputError, match="257 channels, and the limit is 256"):
        read_heights(write_map(tmp_path / "a.tif", np.ones((2, 2, 257), np.float32)))


def test_an_exr_of_several_parts(tmp_path):
    parts = [OpenEXR.Part({}, {"Y": values}, name) for name, values in (("flow", RAMP * 3), ("height", RAMP))]
    OpenEXR.File(parts).write(str(tmp_path / "a.exr"))
    assert_ramp(tmp_path / "a.exr")


def test_a_luminance_chroma_exr_gives_heights_and_colours(tmp_path):
    chroma = np.zeros((16, 32))
    path = write_subsampled_exr(tmp_path / "a.exr", Y=RAMP[:32, :64], RY=chroma, BY=chroma)
    assert (read_heights(path)[0] == RAMP[:32, :64]).all()
    write_subsampled_exr(path, Y=np.full((32, 64), 0.0722), RY=chroma - 1, BY=chroma + 1 / 0.0722 - 1)
    world = import_layer(world_of((4, 4)), "material", path, legend={"#0000ff": "rock", "#ff0000": "sand"})
    assert (world.island().material.read() == ROCK).all()


HOLE = np.zeros(RAMP.shape, bool)
HOLE[10:12, 30:33] = True


@pytest.mark.parametrize(
    ("void", "dtype"),
    [(-9999, "f4"), (-99999, "f4"), (-999, "i2"), (-9999.9, "f8"), (32767, "i2"), (65535, "u2"), (9999, "f4")],
)
def test_an_undeclared_void_is_filled_and_counted(tmp_path, void, dtype):
    assert "6 voids" in assert_ramp(write_map(tmp_path / "a.tif", np.where(HOLE, void, RAMP).astype(dtype)), atol=1.6)


def test_ground_that_truly_lies_at_a_voids_number_is_kept(tmp_path):
    trench = RAMP - 10_049
    values, warnings = read_heights(write_map(tmp_path / "a.tif", trench))
    assert (trench == -9999).any()
    assert (values == trench).all()
    assert "void" not in warnings


@pytest.mark.parametrize("internal", [True, False])
def test_what_a_mask_band_hides_is_a_void(tmp_path, internal):
    path = write_map(tmp_path / "a.tif", np.where(HOLE, 0, RAMP))
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=internal), rasterio.open(path, "r+") as dataset:
        dataset.write_mask(~HOLE)
    assert (tmp_path / "a.tif.msk").exists() != internal
    assert "6 voids" in assert_ramp(path, atol=1)


def test_what_is_transparent_is_a_void(tmp_path):
    path = write_raster(tmp_path / "a.png", np.dstack([CODES * ~HOLE, np.uint16(65535) * ~HOLE]))
    assert "6 voids" in assert_ramp(path, atol=1, range_m=(0, 100))


SQUARE = CODES[:32, :32]


@pytest.mark.parametrize(
    ("values", "layout"),
    [
        (np.dstack([SQUARE] * 4), "32x32x4:u16le"),
        (np.dstack([SQUARE] * 3 + [SQUARE * 0 + 65535]), "32x32x4:u16le"),
        (np.stack([SQUARE] * 4), "32x32x4:u16le:planar"),
        (np.dstack([SQUARE] * 3), "32x32x3:u16le"),
        (SQUARE.astype("<u4") * 65537, "32x32:u32le"),
    ],
)
def test_a_raw_file_of_several_channels_or_32_bits(tmp_path, values, layout):
    values.tofile(path := tmp_path / "a.raw")
    with pytest.raises(InputError, match=f"would fit.*{layout}[,.]") as refusal:
        read_heights(path)
    assert "x4" not in layout or "planar" in layout or f"first: {layout}," in str(refusal.value)
    np.testing.assert_allclose(read_heights(path, raw=layout, range_m=(0, 100))[0], RAMP[:32, :32], atol=1e-3)


def test_an_oblong_or_signed_raw_file_is_not_taken_for_a_plain_square(tmp_path):
    CODES[:16, :64].tofile(path := tmp_path / "a.r16")
    with pytest.raises(InputError, match="first: 64x16:u16le"):
        read_heights(path)
    (np.indices((99, 99)).sum(0) - 20).astype("<i2").tofile(path)
    assert read_heights(path, raw="99x99:i16le")[0].min() == -20
    with pytest.raises(InputError, match="first: 99x99:i16le"):
        read_heights(path)
