"""The other engines' files, read as each engine's documentation says, with no code of the exporters'."""

import csv
import json
import math
import re
from dataclasses import replace

import numpy as np
import OpenEXR
import pytest
import rasterio
import trimesh

from pyrelago.editor.export.exporting import export
from pyrelago.editor.export.unity import terrain as unity
from pyrelago.editor.export.unreal import landscape
from pyrelago.fire import burn
from pyrelago.world import World, standard_material
from pyrelago.world.assets.files import AssetFile
from pyrelago.world.core.grid import Grid
from pyrelago.world.model.island import Island
from pyrelago.world.terrain.palette import GroundTexture, Material
from tests.mesh_files import png
from tests.support import FOREST, GRASS, ROCK, scenario_at, with_placements, with_plants, world_of

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
SHAPE = (45, 70)
ORIGIN = (1000.0, -300.0)
LABELS = ['=cmd|"a,b"', "火 'x'"]
ROWS, COLUMNS = np.indices(SHAPE)
HEIGHT = 10 + 10 * COLUMNS / 69 + 20 * ROWS / 44 + np.random.default_rng(0).uniform(-1, 1, SHAPE) * (ROWS % 44 > 0)
"""Its corners are NW 10, NE 20, SW 30 and SE 40."""
MATERIAL = np.where((ROWS < 5) & (COLUMNS > 60), FOREST, np.where(ROWS > 40, ROCK, GRASS))
TREE = (130, 4)


@pytest.fixture(scope="module")
def world():
    """A wood and one tree in the north-east; wind painted east, north and calm."""
    wind = np.zeros((*SHAPE, 3))
    wind[10:20, :20] = (8, 0, 1)
    wind[10:20, 20:40] = (0, -8, 1)
    wind[10:20, 40:60] = (0, 0, 1)
    island = Island.blank(Grid(*SHAPE, 2.0, ORIGIN), 'My Map v2 505x505 "/\\', "my-map-v2")
    world = World((island.with_values(height=HEIGHT, material=MATERIAL, wind=wind),))
    world = replace(world, palette=(world.palette[0].replace(name="=grass v2 x0 clay 2"), *world.palette[1:]))
    things = [("house", 40, 60, {"turn_deg": 90, "name": LABELS[0]}), ("hay", 100, 60, {"name": LABELS[1]})]
    world = with_placements(with_plants(world, 1, species=("oak",), within=TREE * 2), *things, hill_bend=0)
    return world.with_scenario(scenario_at((1020, -250), wind=(3, 180), name="Try 1/../y2"))


def read(world, folder, target):
    export(world, folder, target)
    assert all(re.fullmatch(r"[\w.-]+", path.name, re.ASCII) for path in folder.rglob("*"))
    return json.loads((folder / "level.json").read_text(encoding="utf-8"))["islands"][0]


def image(path):
    if path.suffix == ".exr":
        channels = OpenEXR.File(str(path), separate_channels=True).channels()
        return np.dstack([channels[name].pixels for name in "RGB" if name in channels])
    with rasterio.open(path) as file:
        return np.moveaxis(file.read(), 0, -1)


def table(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def sheet(folder):
    """The values as a person would read them off."""
    lines = (folder / "IMPORT.txt").read_text(encoding="utf-8").splitlines()
    return {line[2:30].strip(): line[30:].split(", ") for line in lines if line.startswith("  ")}


def numbers(texts):
    return [float(text) for text in texts]


def test_unreal(world, tmp_path):
    read(world, tmp_path, "unreal")
    told = sheet(tmp_path)
    x, y, z = numbers(told["Location"])
    across, down, z_scale = numbers(told["Scale"])
    codes = image(tmp_path / told["Heightmap File"][0])[..., 0]
    assert (codes.dtype, codes.shape[::-1]) == (np.uint16, tuple(numbers(told["Overall Resolution"])))
    assert (told["Section Size"], told["Sections Per Component"]) == (["63x63 Quads"], ["2x2 Sections"])
    assert [count * 2 * 63 + 1 for count in numbers(told["Number of Components"])] == list(codes.shape[::-1])
    heights_m = (z + (codes - 32768.0) / 128 * z_scale) / 100
    assert heights_m[:45, :70] == pytest.approx(HEIGHT, abs=0.001)
    assert heights_m[-1, -1] == pytest.approx(40, abs=0.001)
    assert (x, y, across, down) == (100_000, -30_000, 200, 200)

    weights = [image(tmp_path / told[f"Layer {number}"][0])[..., 0] for number in range(3)]
    assert (np.sum(weights, 0) == np.full(codes.shape, 255)).all()
    assert weights[sorted([GRASS, FOREST, ROCK]).index(FOREST)][2, 65] == 255
    assert not [path for path in tmp_path.glob("*/*.[pe][nx][gr]") if re.search(r"[xyuv]-?\d", path.name)]

    (tree,), (house, hay), () = (table(tmp_path / name) for name in told["Data Tables"])
    assert numbers(tree[axis] for axis in "XYZ") == pytest.approx([113_000, -29_600, 100 * HEIGHT[2, 65]], abs=0.1)
    assert numbers(house[name] for name in ("X", "Y", "Yaw")) == [104_000, -24_000, 90]
    assert [house["Label"], hay["Label"]] == ["'" + LABELS[0], LABELS[1]]


@pytest.mark.parametrize("most_quads", [4096, 64], ids=["one terrain", "tiles"])
def test_unity(world, tmp_path, monkeypatch, most_quads):
    monkeypatch.setattr(unity, "_MAX_QUADS", most_quads)
    entry = read(world, tmp_path, "unity")["unity"]
    told = sheet(tmp_path)
    trees = []
    side = int(told["Resolution"][0])
    size_m = np.array(numbers(told["Terrain Size"]))
    assert (math.log2(side - 1) % 1, told["Byte Order"], len(entry["terrains"])) == (0, ["Windows"], 1 + (side == 65))
    for terrain in entry["terrains"]:
        x, y, z = terrain["position"]
        codes = np.fromfile(tmp_path / terrain["heightmap"], "<u2").reshape(side, side)
        north_m, east_m = np.indices(codes.shape) * size_m[0] / (side - 1) + np.reshape((z, x), (2, 1, 1))
        rows = np.rint((-north_m - ORIGIN[1]) / 2).astype(int)
        columns = np.rint((east_m - ORIGIN[0]) / 2).astype(int)
        assert y + codes / 65536 * size_m[1] == pytest.approx(HEIGHT[rows.clip(0, 44), columns.clip(0, 69)], abs=0.001)
        splat = np.dstack([image(tmp_path / name) for name in terrain["splats"]])
        assert (splat.sum(2) == np.full((side - 1, side - 1), 255)).all()
        for tree in table(tmp_path / terrain["trees"]):
            east, _, north = shares = numbers(tree[axis] for axis in "xyz")
            trees.append((terrain["position"] + size_m * shares).tolist())
            assert splat[int((1 - north) * (side - 1)), int(east * (side - 1)), entry["layers"].index("forest")] == 255
    first = np.fromfile(tmp_path / entry["terrains"][0]["heightmap"], "<u2")[0]
    assert entry["terrains"][0]["position"][1] + first / 65536 * size_m[1] == pytest.approx(30, abs=0.001)
    assert trees == [pytest.approx([1130, HEIGHT[2, 65], 296], abs=0.001)]
    assert numbers(table(tmp_path / entry["objects"])[0][name] for name in ("x", "z", "yaw")) == [1040, 240, 270]


def test_terrain3d(world, tmp_path):
    entry = read(world, tmp_path, "terrain3d")
    maps = entry["terrain3d"]
    heights, colour = (image(tmp_path / maps[name]) for name in ("height", "colour"))
    assert (heights.shape, heights.dtype, sheet(tmp_path)["Region Size"]) == ((256, 256, 3), np.float32, ["256"])
    assert (heights[:45, :70, 0] == HEIGHT.astype(np.float32)).all()
    control = np.fromfile(tmp_path / maps["control"], "<u4").reshape(256, 256)
    assert [maps["textures"][control[at] >> 27] for at in ((2, 65), (44, 0))] == ["forest", "rock"]
    assert not (control & (2**22 - 1)).any()  # no blend, hole or autoshader
    assert (colour == (255, 255, 255, 128)).all()
    assert maps["texture_colours"][control[2, 65] >> 27] == world.palette[FOREST].colour
    assert "Godot 4.4" in (tmp_path / "IMPORT.txt").read_text(encoding="utf-8")
    assert np.fromfile(tmp_path / entry["plants"]["raw"], "<f4")[:3] == pytest.approx([130, HEIGHT[2, 65], 4], abs=1e-3)


def test_a_standard_fuel_has_the_numbers_from_which_an_engine_gets_its_head_fire(tmp_path):
    scenario = scenario_at((0, 0), wind=(5, 90), pace=20)
    world = world_of((20, 20)).with_material(standard_material(102), "dry-grass").with_scenario(scenario)
    entry = read(world, tmp_path, "plain")
    level = json.loads((tmp_path / "level.json").read_text(encoding="utf-8"))
    material = level["palette"][0]
    fuel = material["rothermel"]
    factor = fuel["wind_coefficient"] * (5 * fuel["midflame_share"]) ** fuel["wind_exponent"]
    calm_m_s = image(tmp_path / entry["combustion"]["image"])[0, 0, 0]
    arrival_s = image(tmp_path / entry["arrivals"]["test"]["image"])[0, 19, 0]
    assert material["standard_fuel"]["code"] == 102
    assert 38 / arrival_s == pytest.approx(calm_m_s * (1 + factor) * level["scenarios"][0]["pace"], rel=0.001)


@pytest.mark.parametrize(("target", "green"), [("plain", 1), ("terrain3d", 1), ("unreal", 1), ("unity", -1)])
def test_each_has_the_fires_maps_and_the_meshes(world, tmp_path, target, green):
    entry = read(world, tmp_path, target)
    scenario = world.scenarios[0]
    flow = entry["flows"][scenario.name]
    winds = (image(tmp_path / flow["image"])[..., :2] - 128.0) / 127 * flow["full_m_s"] * (1, green)
    assert winds[15, [10, 30, 50]].tolist() == [[8, 0], [0, -8], [0, 0]]
    assert winds[2, 65] == pytest.approx((0, 3), abs=0.1)
    combustion = image(tmp_path / entry["combustion"]["image"])
    assert combustion[[20, 44], 5, 0] == pytest.approx((0.3, 0))
    arrival = image(tmp_path / entry["arrivals"][scenario.name]["image"])[..., 0]
    assert combustion.shape[:2] == arrival.shape == winds.shape[:2]
    level = json.loads((tmp_path / "level.json").read_text(encoding="utf-8"))
    is_burnt = arrival < np.float32(level["unburnt_s"])
    assert (np.where(is_burnt, arrival, np.inf)[:45, :70] == burn(world, scenario).arrival).all()
    for path in tmp_path.glob("meshes/*.glb"):
        assert b'"NORMAL"' in path.read_bytes()
        for mesh in trimesh.load_scene(path, process=False).geometry.values():
            has_area = mesh.area_faces > 1e-6
            assert np.allclose(mesh.vertex_normals[mesh.faces[has_area, 0]], mesh.face_normals[has_area], atol=0.01)
            assert np.allclose(np.linalg.norm(mesh.vertex_normals, axis=1), 1, atol=1e-4)
    (oak,) = level["prototypes"]
    house = trimesh.load_scene(tmp_path / level["prefab_meshes"]["house"])
    assert trimesh.load_scene(tmp_path / oak["meshes"][0]).bounds[1, 1] == pytest.approx(oak["height_m"])
    assert set(house.geometry) == {part.id for part in world.prefabs["house"].parts}
    assert house.geometry["porch"].centroid[2] == pytest.approx(5.2, abs=0.3)  # its front faces south
    assert house.geometry["porch"].volume > 0
    assert level["fire"]["tick_s"] == 0.5


@pytest.mark.parametrize(("target", "format"), [("unreal", "Single Float (R32F)"), ("unity", "R Float")])
@pytest.mark.parametrize(("spread_m_s", "unit_s"), [(0.3, 1), (0.002, 2)], ids=["minutes", "a day"])
def test_never_is_still_never_in_a_half_float(tmp_path, target, format, spread_m_s, unit_s):
    world = world_of((6, 50), 4.0, material=np.where(np.arange(50) < 45, GRASS, ROCK)).with_scenario(
        scenario_at((0, 4))
    )
    world = replace(world, palette=(world.palette[0].replace(spread_m_s=spread_m_s), *world.palette[1:]))
    entry = read(world, tmp_path, target)["arrivals"]["test"]
    times = image(tmp_path / entry["image"])[:6, :50, 0]
    expected = burn(world, world.scenarios[0]).arrival
    halves = times.astype(np.float16)
    assert np.isfinite(halves).all()
    assert ((halves > 65000) == np.isinf(expected)).all()
    assert entry["unit_s"] == unit_s
    assert (times[:, :45] * unit_s == expected[:, :45]).all()
    assert format in (tmp_path / "IMPORT.txt").read_text(encoding="utf-8")


def test_every_size_has_landscapes_that_unreals_import_panel_takes():
    """The panel clamps a side to min(32, 8191 // the quads of a component) components."""
    for side in range(2, 8194):
        section, rects = landscape.landscape_layout((40, side))
        assert section in (7, 15, 31, 63, 127, 255)
        assert len(rects) == 1 + (side > 8161)
        assert [rect.left for rect in rects] == [0, *(rect.right - 1 for rect in rects[:-1])]
        assert rects[-1].right >= side
        for samples in (length for rect in rects for length in rect.shape):
            assert (samples - 1) / (2 * section) in range(1, min(32, 8191 // (2 * section)) + 1)


def test_an_island_too_long_for_one_landscape_is_two_that_meet(tmp_path):
    heights = np.broadcast_to(10 + np.arange(8193) / 100, (3, 8193))
    landscapes = read(world_of((3, 8193), height=heights), tmp_path, "unreal")["unreal"]["landscapes"]
    for one in landscapes:
        x, _, z = one["location"]
        across, _, z_scale = one["scale"]
        codes = image(tmp_path / one["heightmap"])[0, :, 0]
        columns = np.minimum(x / across + np.arange(len(codes)), 8192)
        assert (z + (codes - 32768.0) / 128 * z_scale) / 100 == pytest.approx(10 + columns / 100, abs=0.001)
    counts = re.findall(r"Number of Components +(\d+), 1", (tmp_path / "IMPORT.txt").read_text(encoding="utf-8"))
    assert counts == ["16", "17"]


def test_unity_draws_the_edge_of_a_material_where_the_editor_does(tmp_path):
    """Its shaders sample a splat map at (uv × (size − 1) + 0.5) / size."""
    edges = 2, 16, 30
    material = np.where(np.searchsorted(edges, np.arange(33), "right") % 2, ROCK, GRASS)
    entry = read(world_of((33, 33), material=material), tmp_path, "unity")["unity"]
    rock = image(tmp_path / entry["terrains"][0]["splats"][0])[5, :, 1] / 255
    for edge in edges:
        columns = edge - 0.5 + np.linspace(-1.5, 1.5, 301)
        drawn = np.interp(columns / 32 * (len(rock) - 1), np.arange(len(rock)), rock)
        assert drawn.mean() == pytest.approx(0.5, abs=0.02)


def test_terrain3d_tints_the_materials_that_it_has_no_textures_left_for(tmp_path):
    small = GroundTexture(colour="kit/small.png")
    palette = tuple(Material(name=f"m{index}", colour=f"#{index:02x}8040", texture=small) for index in range(40))
    art = {small.colour: AssetFile.from_bytes(png(np.zeros((4, 4, 3))))}
    world = replace(world_of((4, 40), material=np.arange(40)), palette=palette, art=art)
    maps = read(world, tmp_path, "terrain3d")["terrain3d"]
    ids = np.fromfile(tmp_path / maps["control"], "<u4")[:40] >> 27
    textures = np.array([list(bytes.fromhex(colour[1:])) for colour in maps["texture_colours"]])
    assert (textures[ids] * image(tmp_path / maps["colour"])[0, :40, :3] / 255 == [one.rgb for one in palette]).all()
    assert (image(tmp_path / maps["assets"][ids[-1]]["albedo_texture"])[..., :3] == 255).all()
