"""One project that Godot's editor has opened: a game that is edited between exports, and a Terrain3D import."""

import json
from dataclasses import replace

import numpy as np
import pytest

from pyrelago.editor.export import export_level
from pyrelago.world import River, put_modifier
from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.ground.images import ground_images
from pyrelago.world.terrain.palette import GroundTexture, Material
from pyrelago.world.vegetation.plants import unpack_chunk
from tests.godot.engine import decode_floats, run_godot_editor, run_script
from tests.mesh_files import png
from tests.support import files_in, rough_world, scenario_at, with_holes, with_island_copy, with_plants, world_of

ISLES = with_island_copy(world_of((30, 30)), "con", (500.0, 0.0)).with_scenario(scenario_at((20, 20), (520, 20)))
WOODS = with_holes(with_plants(rough_world(0, (40, 50)), 1, species=("oak",)), np.s_[2:4, 5:8])
WOODS = put_modifier(WOODS, River(name="brook", points=[(5, 70), (30, 70)], width_m=4))
_SMALL = GroundTexture(colour="kit/small.png")
PATCHES = replace(
    world_of((3, 300), 4.0, height=np.linspace(-20, 1500, 900).reshape(3, 300), material=np.arange(300) % 40),
    palette=tuple(Material(name=f"m{index}", colour=f"#{index:02x}8040", texture=_SMALL) for index in range(40)),
    art={_SMALL.colour: AssetFile.from_bytes(png(np.zeros((4, 4, 3))))},
)
"""Two regions, with more materials than Terrain3D has textures."""
RGBA8, DXT5 = 5, 19
"""Godot's numbers for two formats of image."""
STAND_INS = {
    "Terrain3D": """extends Node
var region_size
var vertex_spacing
var assets := Terrain3DAssets.new()
var data = self
var instancer = self
var images
var placed = {}
var regions = {}
func get_regions_active(): return regions.values()
func remove_region(region, _update): regions.erase(region.location)
func import_images(given, _position, _offset, _scale):
    images = given
    for top in range(0, given[0].get_height(), region_size):
        for left in range(0, given[0].get_width(), region_size):
            var region = Terrain3DRegion.new()
            region.location = Vector2i(left, top) / region_size
            for map in given:
                region.maps.append(Image.create_empty(region_size, region_size, false, map.get_format()))
                region.maps[-1].blit_rect(map, Rect2i(left, top, region_size, region_size), Vector2i.ZERO)
            regions[region.location] = region
func texels_at(x, z):
    var sample = Vector2i(Vector2(x, z) / vertex_spacing)
    return regions[sample / region_size].maps.map(func(map): return map.get_pixelv(sample % region_size))
func clear_by_mesh(id): placed.erase(id)
func add_transforms(id, transforms: Array[Transform3D], _colours, _update):
    assert(assets.get_mesh_asset(id))
    placed[id] = placed.get(id, []) + transforms
""",
    "Terrain3DRegion": """extends Resource
var location
var vertex_spacing = 1.0
var maps = []
""",
    "Terrain3DAssets": """const MAX_TEXTURES = 32
const MAX_MESHES = 256
var texture_list = []
var mesh_list = [Terrain3DMeshAsset.new()]
func get_texture(id): return texture_list[id]
func get_mesh_asset(id): return mesh_list[id] if id < mesh_list.size() else null
func set_texture(id, asset): put(texture_list, id, asset)
func set_mesh_asset(id, asset): put(mesh_list, id, asset)
func put(list, id, asset):
    if id < list.size(): list[id] = asset
    else: list.append(asset)
""",
    "Terrain3DTextureAsset": """extends Resource
var name = "New Texture"
var albedo_texture
var normal_texture
var uv_scale = 0.1
var detiling_rotation = 0.0
var detiling_shift = 0.0
""",
    "Terrain3DMeshAsset": """extends Resource
var name = "New Mesh"
var ranges = {}
var scene_file:
    set(scene):
        scene_file = scene
        ranges = {}
func set_lod_range(level, distance): ranges[level] = distance
""",
}
"""Terrain3D is native code that Debian does not have. These follow the source of its version 1.0.2."""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    export_level(ISLES, folder)
    export_level(WOODS, folder / "woods", "terrain3d")
    export_level(PATCHES, folder / "patches", "terrain3d")
    for name, code in STAND_INS.items():
        (folder / f"{name}.gd").write_text(f"class_name {name}\n{code}")
    run_godot_editor(folder, "--import")
    return folder


def test_a_scene_a_script_and_a_material_that_are_edited_between_exports_all_play(project):
    assert (project / "addons/pyrelago/level.gd.uid").exists()
    for untouched in export_level(ISLES, project), export_level(WOODS, project / "woods", "terrain3d"):
        assert (untouched.changed, untouched.kept) == (0, ())
    edits = {
        "addons/pyrelago/level.gd": "\n\nfunc answer() -> int:\n\treturn 42\n",
        "addons/pyrelago/shaders/terrain.gdshader": "\nuniform float wetness;\n",
        "level/level.tscn": '\n[node name="Spawn" type="Marker3D" parent="."]\n',
    }
    for name, more in edits.items():
        with (project / name).open("a") as stream:
            stream.write(more)
    before = files_in(project)
    near = ISLES.islands[0]
    for height, island in ((11, None), (12, near.name)):
        world = ISLES.with_island(near.with_values(height=np.full((30, 30), height)))
        assert export_level(world, project, island=island).kept == tuple(edits)[:2]
    after = files_in(project)
    changed = {name for name in before if after[name] != before[name]}
    assert {name for name in changed if not name.startswith(f"level/{near.id}/")} == {
        ".pyrelago-export.json",
        "level/level.res",
    }
    body = """
        await camera_at(Vector3(520, 30, 20))
        var shader = load("res://addons/pyrelago/shaders/terrain.gdshader")
        var is_wet = shader.get_shader_uniform_list().any(func(one): return one.name == "wetness")
        result.edits = [level.answer(), level.has_node("Spawn"), is_wet]
        result.heights = [level.height_at(20, 20), level.height_at(520, 20)]
        result.islands = [level.island_names(), level.island_name]
        result.burns = [false, true].map(func(baked):
            level.play_scenario("test", baked)
            level.advance(60.0)
            return is_finite(level.arrival_at(26, 20) + level.arrival_at(526, 20)))
    """
    assert run_script(project, body) == {
        "edits": [42, True, True],
        "heights": [12, 10],
        "islands": [[near.name, "con"], "con"],
        "burns": [True, True],
    }


IMPORT = """
    var terrain = Terrain3D.new()
    var importer = load("res://woods/import.gd").new()
    root.add_child(terrain)
    terrain.add_child(importer)
    var described = func():
        var textures = terrain.assets.texture_list.map(func(one):
            var images = [one.albedo_texture.get_image(), one.normal_texture.get_image()]
            var forms = images.map(func(image): return [image.get_width(), image.get_format(), image.has_mipmaps()])
            var texels = images.map(func(it): return "" if it.is_compressed() else it.get_pixel(9, 5).to_html())
            return {"name": one.name, "forms": forms, "texels": texels, "uv_scale": one.uv_scale})
        var maps = terrain.images.map(func(image): return Marshalls.raw_to_base64(image.get_data()))
        return {"textures": textures, "maps": maps, "ranges": terrain.assets.mesh_list[1].ranges.values()}
    importer.import_island()
    result.first = described.call()
    result.set = [terrain.region_size, terrain.vertex_spacing]
    var scene = terrain.assets.mesh_list[1].scene_file.instantiate()
    result.levels = scene.find_children("*LOD?", "MeshInstance3D").map(func(node):
        var has_normals = node.mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_NORMAL != 0
        return [node.name, has_normals, node.get_active_material(0).vertex_color_use_as_albedo])
    scene.free()

    terrain.assets.texture_list.reverse()
    var own = ImageTexture.create_from_image(Image.create_empty(64, 64, true, Image.FORMAT_DXT5))
    terrain.assets.texture_list[0].albedo_texture = own
    terrain.assets.texture_list[0].uv_scale = 1.5
    terrain.assets.mesh_list[1].set_lod_range(0, 50)
    importer.import_island()
    result.again = described.call()
    result.water = importer.get_children().map(func(node): return [node.name, node.get_child(0).get_aabb().size.x])
    result.meshes = terrain.assets.mesh_list.map(func(one): return one.name)
    result.plants = terrain.placed[1].map(func(at): return [at.origin.x, at.origin.z, at.basis.x.x, at.basis.x.z])
"""


def test_the_terrain3d_script_adds_the_textures_and_every_level_of_detail_and_keeps_ones_own_assets(project):
    found = run_script(project, IMPORT, bare=True)
    island = WOODS.island()
    materials = island.material.read()
    for one in found["first"], found["again"]:
        height, control, _ = (decode_floats(data, 256, 256)[:40, :50] for data in one["maps"])
        names = np.array([texture["name"] for texture in one["textures"]])
        assert (height == island.height.read()).all()
        assert (names[control.view("<u4") >> 27] == np.array([m.name for m in WOODS.palette])[materials]).all()
        assert np.argwhere(control.view("<u4") & 4).tolist() == [
            [row, column] for row in (2, 3) for column in (5, 6, 7)
        ]
    used = [WOODS.palette[index] for index in np.unique(materials)]
    for texture, material in zip(found["first"]["textures"], used, strict=True):
        images = ground_images(material, WOODS.art)
        assert texture["texels"] == [image[5, 9].tobytes().hex() for image in (images.colour, images.normal)]
        assert texture["forms"] == [[512, RGBA8, True]] * 2
        assert texture["uv_scale"] == pytest.approx(2 / images.tile_m)
    own, *others = found["again"]["textures"]
    assert (own["name"], own["uv_scale"]) == (used[-1].name, 1.5)
    assert [one["forms"] for one in (own, *others)] == [[[64, DXT5, True], [512, RGBA8, True]]] * len(used)

    assert found["water"] == [["Water", pytest.approx(25 + 4, abs=4)]]
    (oak,) = WOODS.prototypes
    assert found["levels"] == [["LOD0", True, True], ["LOD1", True, True]]
    assert found["first"]["ranges"] == pytest.approx([130, 170 * oak.traits.height_m])
    assert (found["again"]["ranges"][0], found["meshes"], found["set"]) == (50, ["New Mesh", oak.traits.id], [256, 2])
    (plant,) = next(unpack_chunk(key, chunk.read()) for key, chunk in island.plants.chunks.items())
    pose = [plant["x"], plant["z"], np.cos(plant["turn"]), np.sin(plant["turn"])]
    assert found["plants"] == [pytest.approx(pose, abs=1e-4)]


READ_BACK = """
    var terrain = Terrain3D.new()
    var importer = load("res://patches/import.gd").new()
    root.add_child(terrain)
    terrain.add_child(importer)
    for location in [Vector2i(2, 0), Vector2i(-1, 0)]:
        terrain.regions[location] = Terrain3DRegion.new()
        terrain.regions[location].location = location
    importer.imported_size = Vector2i(768, 256)
    importer.import_island()
    result.regions = terrain.regions.values().map(func(one): return [one.location.x, one.vertex_spacing])
    result.names = terrain.assets.texture_list.map(func(one): return one.name)
    result.texels = range(900).map(func(at):
        var texels = terrain.texels_at(4 * (at % 300), 4 * floori(at / 300.0))
        var control = PackedFloat32Array([texels[1].r]).to_byte_array().decode_u32(0)
        return [texels[0].r, is_finite(texels[1].r), control >> 27, texels[2].to_html()])
    var own_importers_height = Image.load_from_file(ProjectSettings.globalize_path("res://patches/" + given.height))
    result.own_importers = range(300).map(func(column): return own_importers_height.get_pixel(column, 2).r)
"""


def test_terrain3ds_regions_have_the_heights_and_paint_and_those_of_a_larger_island_are_removed(project):
    level = json.loads((project / "patches/level.json").read_bytes())
    found = run_script(project, READ_BACK, bare=True, height=level["islands"][0]["terrain3d"]["height"])
    heights, are_numbers, ids, tints = zip(*found["texels"], strict=True)
    expected = PATCHES.island().height.read()
    assert (np.float32(heights) == expected.ravel()).all()
    assert (np.float32(found["own_importers"]) == expected[2]).all()
    assert all(are_numbers)
    paint = [
        (f"m{index}", "ffffff80") if index < 31 else ("other materials", f"{index:02x}804080")
        for index in PATCHES.island().material.read().ravel()
    ]
    assert [(found["names"][id], tint) for id, tint in zip(ids, tints, strict=True)] == paint
    assert sorted(found["regions"]) == [[-1, 1], [0, 4], [1, 4]]
