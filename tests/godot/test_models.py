"""A designer's own meshes, in real Godot."""

import numpy as np
import pytest
from PIL import Image

from pyrelago.world import Placement, import_model, place_objects, scatter
from tests.godot.engine import decode_floats, export_project, run_script
from tests.mesh_files import write_shed, write_spike
from tests.support import with_placements, world_of
from tests.textured_art import CHURCHES, assert_same_triangles, church_triangles

BOXES = """
    await camera_at(Vector3(40, 20, 40))
    var sized = func(node):
        var box = node.multimesh.mesh.get_aabb()
        return [box.position.y, box.size.x, box.size.y, box.size.z, node.visibility_range_begin]
    result.plant = sized.call(level.scenery.plants.chunks.values()[0].get_child(0))
    result.shed = level.scenery.props.get_children().map(sized)
"""


def test_an_imported_plant_and_building_stand_at_their_size_with_a_coarser_level(tmp_path):
    world = import_model(
        import_model(world_of((40, 40)), "plant", write_spike(tmp_path / "spike.glb")),
        "building",
        write_shed(tmp_path / "shed.glb"),
    )
    world = scatter(
        place_objects(world, [Placement(name="shed", prefab="shed", east_m=9, south_m=9)]), {"spike": 1}, [(40, 40)]
    )
    found = run_script(export_project(world, tmp_path / "game"), BOXES)
    assert found["plant"] == pytest.approx([0, 0.2, 2, 0.2, 0], abs=1e-3)
    walls_and_roof = [(0, 6, 3, 4), (3, 7, 0.4, 5)]
    expected = [[*box, from_m] for box in walls_and_roof for from_m in (0, 200)]
    assert sorted(found["shed"]) == pytest.approx(np.array(expected), abs=2e-3)


CHURCH = """
    await camera_at(Vector3(40, 20, 40))
    result.churches = []
    for node in level.scenery.props.get_children().filter(func(one): return one.visibility_range_begin == 0):
        var arrays = node.multimesh.mesh.surface_get_arrays(0)
        var image = node.material_override.get_shader_parameter("colour_map").get_image()
        var packed = [Mesh.ARRAY_VERTEX, Mesh.ARRAY_TEX_UV, Mesh.ARRAY_INDEX].map(
            func(kind): return Marshalls.raw_to_base64(arrays[kind].to_byte_array()))
        result.churches.append(packed + [image.get_pixel(700, 300).to_html(false)])
    var stored = Array(DirAccess.get_files_at("res://level/textures")).map(
        func(file): return load("res://level/textures/" + file).get_meta("data"))
    result.files = stored.filter(func(one): return one.has("bytes")).map(func(one): return one.bytes.hex_encode())
"""


def test_the_sample_church_has_its_triangles_uvs_and_image_from_gltf_and_from_fbx(samples, tmp_path):
    world = world_of((40, 40))
    for number, name in enumerate(CHURCHES):
        world = import_model(world, "building", samples / "kaykit" / name, name=f"church-{number}")
        world = with_placements(world, (f"church-{number}", 9 + 9 * number, 9))
    found = run_script(export_project(world, tmp_path), CHURCH)
    atlas = samples / "kaykit/hexagons_medieval.png"
    assert found["files"] == [atlas.read_bytes().hex()]
    assert len(found["churches"]) == len(CHURCHES)
    for vertices, uv, indices, texel in found["churches"]:
        corners = np.hstack([decode_floats(vertices, -1, 3), decode_floats(uv, -1, 2)])
        anticlockwise = decode_floats(indices, -1, 3).view("<i4")[:, ::-1]
        assert_same_triangles(corners[anticlockwise], church_triangles(samples))
        with Image.open(atlas) as image:
            assert texel == bytes(image.convert("RGB").getpixel((700, 300))).hex()


def test_ground_textures_that_would_pass_the_limit_of_an_array_are_loaded_smaller(tmp_path):
    body = """
        var textures = GDScript.new()
        textures.source_code = load("res://addons/pyrelago/scenery/textures.gd").source_code.replace(
            "1 << 30", "20_000").replace("../data", "res://addons/pyrelago/data")
        textures.reload()
        var texels = Image.create_empty(64, 64, false, Image.FORMAT_RGBA8).get_data()
        var read = func(): return {"side": 64, "aspect": 1.0, "layers": [texels, texels]}
        result.sides = [[read], [read, read]].map(func(all): return textures._decode_layers(all).layers[0].get_width())
    """
    assert run_script(export_project(world_of((9, 9)), tmp_path), body, bare=True)["sides"] == [32, 16]
