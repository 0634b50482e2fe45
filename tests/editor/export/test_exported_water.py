"""Holes, rivers and lakes in the other engines' files, read with no code of the exporters'."""

import json
from dataclasses import replace

import numpy as np
import pytest
import trimesh

from pyrelago.editor.export import export_level
from pyrelago.editor.export.unity import terrain as unity
from pyrelago.world import Lake, River, put_modifier
from pyrelago.world.terrain.surface import interpolate_heights
from tests.editor.export.test_engine_exports import image, numbers, read, sheet
from tests.support import files_in, with_holes, world_of

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
SHAPE = (60, 140)
SPACING_M = 4
HOLES = [[50, 100], [50, 101], [51, 100], [59, 3]]
DRY = world_of(SHAPE, SPACING_M, (1000.0, -300.0), height=30 - np.indices(SHAPE)[1] / 10)


@pytest.fixture(scope="module")
def world():
    """The river is drawn upstream, and crosses the border of two regions."""
    river = River(name="=brook", points=[(550, 40), (400, 20), (300, 60)], width_m=12)
    lake = Lake(name="湖", points=[(30, 30), (220, 30), (220, 200), (30, 200)], level_m=26, depth_m=2)
    unused = River(name="off", points=[(0, 0), (90, 0)], enabled=False)
    return with_holes(put_modifier(put_modifier(put_modifier(DRY, river), lake), unused), tuple(np.transpose(HOLES)))


@pytest.fixture(scope="module")
def plain(world, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    return folder, read(world, folder, "plain")


def test_plain_has_both_layers(world, plain):
    folder, entry = plain
    for name, expected in ("water", world.island().water.read()), ("holes", 255 * world.island().holes.read()):
        layer = entry["layers"][name]
        assert (np.fromfile(folder / layer["raw"], layer["type"]).reshape(SHAPE) == expected).all()
        assert (image(folder / layer["image"])[..., 0] == expected).all()
        assert expected.any()


def test_the_mesh_covers_the_water_once_at_its_level_with_its_flow_and_few_triangles_on_a_lake(world, plain):
    folder, entry = plain
    island = world.island()
    parts = trimesh.load_scene(folder / entry["water_mesh"], process=False).geometry.values()
    corners = np.vstack([part.triangles for part in parts])
    assert np.vstack([part.face_normals for part in parts])[:, 1].min() > 0.9

    places = np.random.default_rng(0).uniform(0, island.grid.extent_m, (400, 2))
    edges = (corners[:, 1:] - corners[:, :1])[..., ::2]
    shares = np.einsum("pti,tij->ptj", places[:, None] - corners[:, 0, ::2], np.linalg.inv(edges))
    is_over = (shares >= 0).all(2) & (shares.sum(2) <= 1)
    surface = (is_over * (corners[:, 0, 1] + (shares * (corners[:, 1:, 1] - corners[:, :1, 1])).sum(2))).sum(1)
    ground, water = (interpolate_heights(one, *places[:, ::-1].T / SPACING_M) for one in (island.height, island.water))
    assert ((surface > ground) == (water > ground)).all()
    assert surface[water > ground] == pytest.approx(water[water > ground], abs=0.02)
    assert is_over.sum(1).max() == 1
    assert len(corners) < 1.5 * (island.water.read() > island.height.read()).sum()

    vertices = np.vstack([part.vertices for part in parts])
    east_m_s = np.concatenate([part.visual.uv[:, 0] for part in parts])
    assert (east_m_s[vertices[:, 0] < 260] == 0).all()
    assert np.median(east_m_s[vertices[:, 0] > 290]) > 1


def test_level_json_has_each_rivers_line_downstream_and_each_lakes_level(world, plain):
    (river,), (lake,) = plain[1]["rivers"], plain[1]["lakes"]
    x, y, z = np.transpose(river["line"])
    assert (river["name"], river["width_m"], x[0], z[0], x[-1], z[-1]) == ("=brook", 12, 300, 60, 550, 40)
    assert (np.diff(y) <= 0).all()
    assert y == pytest.approx(30 - x / 40 - 1, abs=0.5)
    assert (lake["name"], lake["level_m"], lake["outline"][0], lake["outline"][-1]) == ("湖", 26, [30, 30], [30, 30])


def test_terrain3d_has_the_hole_bit(world, tmp_path):
    entry = read(world, tmp_path, "terrain3d")
    control = np.fromfile(tmp_path / entry["terrain3d"]["control"], "<u4").reshape(256, 256)
    assert np.argwhere(control >> 2 & 1).tolist() == HOLES
    assert entry["terrain3d"]["textures"][control[50, 100] >> 27] == "dry-grass"
    assert (tmp_path / sheet(tmp_path)["Water Mesh"][0]).is_file()


def test_unreal_has_a_visibility_layer(world, tmp_path):
    read(world, tmp_path, "unreal")
    told = sheet(tmp_path)
    hidden = image(tmp_path / told["Visibility Layer"][0])[..., 0]
    assert hidden.shape == image(tmp_path / told["Heightmap File"][0]).shape[:2]
    assert (np.argwhere(hidden == 255).tolist(), np.count_nonzero(hidden)) == (HOLES, len(HOLES))
    assert numbers(told["Water Location"]) == [100_000, -30_000, 0]


def test_unity_opens_the_cells_round_each_hole_in_the_tiles_that_have_one(world, tmp_path, monkeypatch):
    monkeypatch.setattr(unity, "_MAX_QUADS", 64)
    terrains = read(world, tmp_path, "unity")["unity"]["terrains"]
    assert ["holes" in terrain for terrain in terrains] == [True, True, False]
    middles = set()
    for terrain in terrains[:2]:
        is_surface = image(tmp_path / terrain["holes"])[::-1, :, 0] == 255  # a texture's y is 0 at its bottom
        assert is_surface.shape == (64, 64)
        middles |= set(map(tuple, (np.argwhere(~is_surface)[:, ::-1] + 0.5) * SPACING_M + terrain["position"][::2]))
    samples = [(1000 + SPACING_M * column, 300 - SPACING_M * row) for row, column in HOLES]
    assert middles == {(x + east, z + north) for x, z in samples for east in (-2, 2) for north in (-2, 2)}
    assert numbers(sheet(tmp_path)["Water Position"]) == [1000, 0, 300]


@pytest.mark.parametrize("target", ["plain", "godot"])
def test_with_them_switched_off_the_export_is_that_of_an_island_that_never_had_them(world, tmp_path, target):
    island = world.island()
    off = island.stack.with_modifiers(one.replace(enabled=False) for one in island.stack.modifiers)
    export_level(world, tmp_path / "off", target)
    export_level(world.with_island(island.with_stack(off)), tmp_path / "off", target)
    export_level(DRY, tmp_path / "dry", target)
    files = files_in(tmp_path / "dry")
    assert files_in(tmp_path / "off") == files
    assert not [name for name in files if ("water" in name or "holes" in name) and not name.startswith("addons")]


def test_an_export_has_the_exact_ground_where_the_editor_has_put_something_off(world, tmp_path):
    island = world.island()
    shown = replace(world, islands=(island.showing(DRY.island().layers, island.plants),))
    export_level(shown, tmp_path, "plain")
    layers = json.loads((tmp_path / "level.json").read_text(encoding="utf-8"))["islands"][0]["layers"]
    assert (shown.island().height.read() != island.height.read()).any()
    assert (tmp_path / layers["height"]["raw"]).read_bytes() == island.height.read().tobytes()
