"""Real files from other people, against the values that independent readers gave."""

import json

import numpy as np
import pytest
import rasterio
import trimesh

from pyrelago.fire import burn
from pyrelago.world import flat_world, heightmap_world, import_layer, import_model, open_world, save_world
from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.assets.piece_meshes import build_piece_mesh
from pyrelago.world.core.progress import no_progress
from pyrelago.world.exchange.model_files import KitReader
from pyrelago.world.io.mesh.simplification import simplify
from pyrelago.world.io.mesh.triangles import Mesh
from pyrelago.world.io.raster.layers.heights import HeightOptions, decode_heights
from pyrelago.world.io.raster.reader import open_raster
from tests.commands import pyrelago
from tests.ramp_files import write_tiles
from tests.support import scenario_at, write_raster

CODES = (0, 6553.5)


def read_sample(path):
    nodes = KitReader(path.parent).read(path, pytest.fail, no_progress).nodes
    return Mesh.concatenate([node.levels[0] for node in nodes])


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
        ("basn2c16.png", CODES, (32, 32), 0, 6553.5, ""),
        ("g03n0g16.png", CODES, (32, 32), 0, 6553.5, ""),
        ("t3d_mountain1.exr", (0, 1), (256, 256), 0, 1.0048747, ""),
        ("t3d_terrain1.exr", (0, 1), (512, 512), 2.1458e-06, 1, ""),
    ],
)
def test_a_sample_has_its_known_values(samples, name, range_m, shape, low, high, warning):
    warnings = []
    with open_raster(samples / name) as raster:
        values = decode_heights(
            raster, HeightOptions(range_m, "red" if name == "basn2c16.png" else None), warnings.append
        ).values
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


@pytest.mark.parametrize(
    ("name", "triangles", "low", "high"),
    [
        ("RockA.glb", 248, (-2.5272, -3.9829, -3.5925), (2.6677, 3.4231, 3.54)),
        ("grass-trees.glb", 380, (-0.5, 0, -0.5), (0.5, 0.6359, 0.5)),
    ],
)
def test_a_sample_mesh_has_its_known_size_and_stands_on_its_base(samples, name, triangles, low, high):
    warnings = []
    corners = read_sample(samples / name).corners
    assert (len(corners), *corners.min((0, 1)), *corners.max((0, 1))) == pytest.approx(
        (triangles, *low, *high), abs=1e-4
    )
    prefabs = import_model(flat_world(10), "prop", samples / name, warn=warnings.append).prefabs
    mesh, _ = build_piece_mesh(prefabs.entries[0].parts[0].pieces[0], prefabs)
    size = np.subtract(high, low)
    assert (*mesh.corners.min((0, 1)), *np.ptp(mesh.corners, axis=(0, 1))) == pytest.approx(
        (*size * (-0.5, 0, -0.5), *size), abs=2e-3
    )
    assert not warnings


def test_the_sample_trees_are_green_from_their_texture(samples):
    fine, _ = read_prototype_lods(import_model(flat_world(10), "plant", samples / "grass-trees.glb").prototypes[0])
    red, green, blue = fine.surface_colours()[fine.corners[..., 1].min(1) > 0.4].mean((0, 1))
    assert green > 1.5 * max(red, blue)


@pytest.mark.parametrize("ending", [".gltf", ".fbx", "_unity.fbx"])
def test_the_sample_church_is_the_same_from_every_format(samples, ending):
    mesh = read_sample(samples / f"kaykit/building_church_red{ending}")
    (expected,) = trimesh.load_scene(samples / "kaykit/building_church_red.gltf", process=False).geometry.values()
    uv = expected.visual.uv * (1, -1) + (0, 1)
    theirs = np.c_[expected.vertices, uv][expected.faces].mean(1)
    ours = np.dstack([mesh.corners, mesh.uv]).mean(1)
    differences = abs(ours[:, None] - theirs).max(2)
    assert differences.shape == (1601, 1601)
    assert max(differences.min(0).max(), differences.min(1).max()) < 1e-3
    assert mesh.areas @ mesh.normals == pytest.approx(expected.area_faces @ expected.face_normals, abs=1e-3)
    normals = expected.vertex_normals[expected.faces].mean(1)[differences.argmin(1)]
    assert (abs(mesh.corner_normals.mean(1) - normals).max(1) < 0.01).mean() > 0.99
    (material,) = mesh.materials
    assert material.colour_texture.image.data == (samples / "kaykit/hexagons_medieval.png").read_bytes()
    assert (material.colour, material.roughness, material.metallic) == ((1, 1, 1, 1), 0.5, 0)


@pytest.mark.parametrize("name", ["church", "windmill"])
def test_a_simplified_sample_keeps_its_size_and_its_place_in_the_atlas(samples, name):
    mesh = read_sample(samples / f"kaykit/building_{name}_red.gltf")
    coarse = simplify(mesh, 600)
    assert 550 < len(coarse.corners) <= 600
    assert np.ptp(coarse.corners, axis=(0, 1)) == pytest.approx(np.ptp(mesh.corners, axis=(0, 1)), rel=0.05)
    for one in (mesh, coarse):
        assert np.ptp(one.uv, axis=1)[:, 0].max() < 1 / 8  # the atlas has eight columns of colours


def test_landfires_fuels_lie_on_its_terrain_by_their_codes(samples):
    world = heightmap_world(samples / "landfire/LC20_Elev_220.tif", width_m=1098, material="sand")
    legend = {"91-99": "rock", "101-124": "dry-grass", "141-149": "scrub", "161-189": "forest", 186: "pine-forest"}
    world = import_layer(world, "material", samples / "landfire/LC22_F40_230.tif", legend=legend)
    names = np.array([material.name for material in world.palette])[world.island().material.read()]
    assert names.shape == (613, 549)
    assert ((names == "pine-forest").sum(), (names == "sand").sum()) == (134_561, 108_586)


def test_the_srtm_tile_whole_or_cut_into_tiles_burns_and_exports_alike(samples, tmp_path):
    with rasterio.open(samples / "N44W072.hgt") as dataset:
        metres = dataset.read(1)
        georeference = {"transform": dataset.transform, "crs": dataset.crs}
    codes = ((metres - 115) / (1908 - 115) * 65535).round().astype(np.uint16)
    geotiffs = write_tiles(tmp_path / "tif", metres, (500, 500), "dem_{y}_{x}.tif", 0, **georeference)
    pictures = write_tiles(tmp_path / "png", codes, (400, 400))
    write_raster(tmp_path / "whole.png", codes)

    def arrivals(source, name):
        folder = tmp_path / name
        size = "--width", 600, "--range", "5,60", "--material", "dry-grass"
        pyrelago("new", folder, "--heightmap", source, *size)
        save_world(open_world(folder).with_scenario(scenario_at((300, 300), wind=(5, 90))), folder)
        assert json.loads(pyrelago("burn", folder, "--json").stdout)["burned_cells"] >= 300 * 300
        pyrelago("export", folder, folder.with_suffix(".game"), "--target", "godot")
        assert (folder.with_suffix(".game") / "project.godot").is_file()
        return burn(open_world(folder), open_world(folder).scenarios[0]).arrival

    assert (arrivals(geotiffs, "a") == arrivals(samples / "N44W072.hgt", "b")).all()
    assert (arrivals(pictures / "land_x1_y2.png", "c") == arrivals(tmp_path / "whole.png", "d")).all()
