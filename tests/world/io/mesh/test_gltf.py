"""The geometry and materials of glTF files."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from pyrelago.world.assets.meshes import nodes_to_glb
from pyrelago.world.io.images import ImageFile
from pyrelago.world.io.mesh import model_inputs
from pyrelago.world.io.mesh.materials import AlphaMode, SurfaceMaterial, Texture, Wrap
from tests.compressed_meshes import BALL, draco_ball, meshopt_ball
from tests.mesh_files import (
    CARD,
    CARD_FACES,
    CARD_UV,
    QUARTERS,
    GltfBuilder,
    bounds,
    box,
    coloured_material,
    png,
    volume,
)
from tests.world.io.mesh.reading import read_mesh, texel_at

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
FACES = CARD_FACES.reshape(-1, 3)
UNIT_BOX = box((0, 0, 0), (1, 1, 1))


def first_primitive(file):
    return file.tree["meshes"][0]["primitives"][0]


@pytest.mark.parametrize("suffix", [".glb", ".gltf"])
def test_a_texture_comes_untouched_and_lies_the_right_way_up(suffix):
    mesh = read_mesh(f"a{suffix}", GltfBuilder().card(QUARTERS).to_bytes(suffix))
    assert [texel_at(mesh, *point) for point in ((-0.5, 1.5), (0.5, 1.5), (-0.5, 0.5))] == [RED, GREEN, BLUE]
    assert mesh.materials[0].colour_texture.image.data == png(QUARTERS)
    assert (mesh.colours == 1).all()


def test_named_files_are_each_asked_for_once():
    file = GltfBuilder().card("my%20leaf.png").card("my leaf.png")
    data = b"\xef\xbb\xbf" + file.to_bytes(".gltf", "a%20b.bin")
    (material,) = read_mesh("a.gltf", data, {"a b.bin": file.data, "my leaf.png": png(QUARTERS)}).materials
    assert material.colour_texture.image.name == "my leaf.png"


def test_every_field_of_a_material_survives_writing_and_reading():
    images = [ImageFile(f"{number}.png", png(QUARTERS / number)) for number in range(1, 6)]
    colour, packed, normal, occlusion, glow = map(Texture, images)
    colour = colour._replace(wrap=(Wrap.CLAMP, Wrap.MIRROR), nearest=True)
    factors = (0.1, 0.2, 0.3, 0.4), colour, 0.5, 0.6, packed, normal, 0.7, occlusion, (4, 2, 1), glow
    material = SurfaceMaterial("bark", *factors, AlphaMode.MASK, 0.8, True)
    random = np.random.default_rng(0)
    mesh = replace(
        read_mesh("a.glb", BALL.export(file_type="glb", include_normals=True)),
        colours=random.random((320, 3, 3), np.float32),
        uv=random.random((320, 3, 2), np.float32),
        material_indices=np.arange(320) // 160,
        materials=(material, SurfaceMaterial("glass", alpha_mode=AlphaMode.BLEND)),
    )
    again = read_mesh("b.glb", nodes_to_glb({"ball": mesh}))
    assert again.materials == mesh.materials
    assert again.smooth_normals == pytest.approx(BALL.vertex_normals[BALL.faces], abs=1e-6)
    for name, values in mesh.arrays().items():
        assert np.allclose(again.arrays()[name], values, atol=1e-5), name


def test_the_base_colour_stays_in_the_material_and_a_surface_with_none_is_grey():
    file = GltfBuilder().node(UNIT_BOX, material=coloured_material(1, 0.5, 0)).node(UNIT_BOX)
    file.node(UNIT_BOX, attributes={"COLOR_0": file.accessor(np.full((8, 4), 13107, np.uint16), normalized=True)})
    mesh = read_mesh("a.glb", file)
    assert mesh.surface_colours()[::12, 0] == pytest.approx(np.array([(1, 0.5, 0), (0.5,) * 3, (0.2,) * 3]))
    assert mesh.colours[::12, 0, 0] == pytest.approx([1, 1, 0.2])


def test_strips_fans_strides_and_sparse_values():
    file = GltfBuilder().node(CARD[[0, 1, 3, 2]], None, mode=5).node(CARD, None, mode=6).node(CARD, None, mode=1)
    file.node(CARD, np.array([0, 1, 2], np.uint8))
    last = file.tree["accessors"][-2]
    last["bufferView"] = file.view(np.c_[CARD, CARD].tobytes(), byteStride=24)
    last["sparse"] = {
        "count": 1,
        "indices": {"bufferView": file.view(bytes([2])), "componentType": 5121},
        "values": {"bufferView": file.view(np.float32([1, 5, 0]).tobytes())},
    }
    mesh = read_mesh("a.glb", file)
    assert (mesh.areas.tolist(), mesh.normals[:, 2].min()) == ([2, 2, 2, 2, 5], 1)


def test_quantised_attributes_are_scaled_back():
    file = GltfBuilder()
    attributes = {
        "NORMAL": file.accessor(np.tile(np.int8([0, 0, -128]), (4, 1)), normalized=True),
        "TEXCOORD_0": file.accessor((CARD_UV * 65535).astype(np.uint16), normalized=True),
    }
    mesh = read_mesh(
        "a.glb", file.node((CARD * 1000).astype(np.int16), CARD_FACES, None, attributes, scale=[0.001] * 3)
    )
    assert mesh.corners == pytest.approx(CARD[FACES])
    assert (mesh.uv == CARD_UV[FACES]).all()
    assert (mesh.smooth_normals == (0, 0, -1)).all()


def test_draco():
    mesh = read_mesh("a.glb", draco_ball())
    assert (len(mesh.corners), volume(mesh)) == (320, pytest.approx(BALL.volume, rel=1e-3))
    assert mesh.smooth_normals == pytest.approx(mesh.corners, abs=1e-3)
    assert mesh.uv == pytest.approx(mesh.corners[..., :2] / 2, abs=1e-3)


def test_draco_data_that_is_damaged_or_holds_more_than_it_says_is_refused():
    file = draco_ball()
    file.tree["accessors"][-1]["count"] = 3
    with pytest.raises(ValueError, match="more triangles than it says"):
        read_mesh("a.glb", file)
    file.tree["bufferViews"][-1]["byteLength"] = 200
    with pytest.raises(ValueError, match="damaged"):
        read_mesh("a.glb", file)


@pytest.mark.parametrize("options", [(), ("KHR_meshopt_compression", "INDICES", 1)])
def test_meshopt(options):
    mesh = read_mesh("a.glb", meshopt_ball(*options))
    assert mesh.corners.mean(1) == pytest.approx(BALL.triangles_center, abs=1e-4)
    assert volume(mesh) == pytest.approx(BALL.volume, rel=1e-3)
    assert mesh.smooth_normals == pytest.approx(mesh.corners, abs=2e-3)


@pytest.mark.parametrize(("count", "message"), [(10**9, "limit of 1,024 MB"), (500, "meshopt data is damaged")])
def test_meshopt_data_that_claims_too_much_is_refused(count, message):
    file = meshopt_ball()
    file.tree["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = count
    with pytest.raises(ValueError, match=message):
        read_mesh("a.glb", file)


def test_a_textures_transform_is_baked_into_the_set_of_uvs_that_it_names():
    transform = {"offset": [0.5, 1], "rotation": np.pi / 2, "scale": [0.5, 0.25], "texCoord": 2}
    file = GltfBuilder().card(QUARTERS, {"extensions": {"KHR_texture_transform": transform}})
    first_primitive(file)["attributes"]["TEXCOORD_2"] = file.accessor(2 * CARD_UV)
    u, v = 2 * CARD_UV.T
    assert read_mesh("a.glb", file).uv == pytest.approx(np.c_[0.5 + 0.25 * v, 1 - 0.5 * u][FACES])


def test_a_map_on_other_uvs_is_named_and_left_out():
    file = GltfBuilder().card(QUARTERS)
    file.tree["materials"][0]["occlusionTexture"] = {"index": file.texture("shade.png"), "texCoord": 1}
    (material,) = read_mesh("a.glb", file, {"shade.png": png(QUARTERS)}, warnings := []).materials
    assert (len(material.textures), len(warnings)) == (1, 1)
    assert "shade.png" in warnings[0]


def test_a_sampler_clamps_and_mirrors():
    file = GltfBuilder().card(QUARTERS)
    file.tree["textures"][0]["sampler"] = file.add("samplers", {"wrapS": 33071, "wrapT": 33648, "magFilter": 9728})
    texture = read_mesh("a.glb", file).materials[0].colour_texture
    assert (texture.wrap, texture.nearest) == ((Wrap.CLAMP, Wrap.MIRROR), True)
    assert tuple(texture.sample(np.array([1.25, 1.75]))) == GREEN


def test_webp():
    Image.fromarray(QUARTERS.astype(np.uint8)).save(stream := io.BytesIO(), "WEBP", lossless=True)
    file = GltfBuilder().card("a.webp")
    file.tree["textures"] = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
    assert texel_at(read_mesh("a.glb", file, {"a.webp": stream.getvalue()}), 0.5, 1.5) == GREEN


def test_specular_glossiness_becomes_metalness_and_roughness():
    file = GltfBuilder().card(QUARTERS).card(np.full((2, 2, 4), 102))
    maps = {"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}, "glossinessFactor": 0.5}
    gold = {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.8, 0.3], "glossinessFactor": 0.75}
    file.tree["materials"] = [{"extensions": {"KHR_materials_pbrSpecularGlossiness": one}} for one in (maps, gold)]
    mesh = read_mesh("a.glb", file)
    mapped, metal = mesh.materials
    assert (texel_at(mesh, 0.5, 1.5), mapped.metallic, mapped.roughness) == (GREEN, 0, 1)
    assert texel_at(mesh, 0, 1, "metallic_roughness_texture")[1] == 255 - 102 * 0.5
    assert (*metal.colour, metal.metallic, metal.roughness) == pytest.approx((1, 0.8, 0.3, 1, 1, 0.25))


@pytest.mark.parametrize(
    ("files", "cause"),
    [({}, "not there"), ({"a.png": png(QUARTERS)[:60]}, "damaged"), ({"a.png": png(np.zeros((1, 8193)))}, "8,192")],
)
def test_a_texture_that_cannot_be_used_is_named_once_and_the_model_is_grey(files, cause):
    file = GltfBuilder().card("a.png", emissiveFactor=[1, 1, 1], emissiveTexture={"index": 0})
    mesh = read_mesh("a.glb", file, files, warnings := [])
    assert (mesh.surface_colours() == 0.5).all()
    assert (mesh.materials[0].emission, len(warnings)) == ((0, 0, 0), 1)
    assert "a.png" in warnings[0]
    assert cause in warnings[0]


def test_a_mirrored_node_keeps_its_outside_out():
    file = GltfBuilder()
    file.node(UNIT_BOX, attributes={"NORMAL": file.accessor(UNIT_BOX - 0.5)}, scale=[-1, 2, 3])
    mesh = read_mesh("a.glb", file)
    assert volume(mesh) == pytest.approx(6)
    assert ((mesh.smooth_normals * mesh.normals[:, None]).sum(2) > 0).all()


def test_instances_are_all_built_and_count_toward_the_limit():
    file = GltfBuilder().node(UNIT_BOX, translation=[0, 5, 0])
    columns = {
        "TRANSLATION": [(0, 0, 0), (10, 0, 0)],
        "ROTATION": [(0, 0, 0, 1), (0, 1, 0, 0)],
        "SCALE": [(1,) * 3, (2,) * 3],
    }
    attributes = {name: file.accessor(np.float32(rows)) for name, rows in columns.items()}
    file.tree["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    mesh = read_mesh("a.glb", file)
    assert (bounds(mesh).tolist(), volume(mesh)) == ([[0, 5, -2], [10, 7, 1]], pytest.approx(9))
    file.tree["accessors"][-1]["count"] = 90_000
    with pytest.raises(ValueError, match="1,000,000 triangles"):
        read_mesh("a.glb", file)
    file.tree["accessors"][-1]["count"] = 100_001
    with pytest.raises(ValueError, match="100,000 nodes"):
        read_mesh("a.glb", file)


def test_a_skin_stands_in_its_bind_pose_wherever_its_own_node_is():
    file = GltfBuilder().node(UNIT_BOX, skin=0, translation=[99, 0, 0])
    joint = file.add("nodes", {"translation": [0, 3, 0], "scale": [2, 2, 2]})
    inverse = np.float32([(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, -1.5, 0, 1)])
    file.add("skins", {"joints": [joint], "inverseBindMatrices": file.accessor(inverse, type="MAT4", count=1)})
    assert bounds(read_mesh("a.glb", file)).tolist() == [[0, 0, 0], [2, 2, 2]]


def test_attributes_that_are_not_numbers_are_replaced():
    file = GltfBuilder()
    unsound = file.accessor(np.full((4, 3), np.nan, np.float32))
    mesh = read_mesh(
        "a.glb", file.node(CARD, CARD_FACES, None, dict.fromkeys(("NORMAL", "COLOR_0", "TEXCOORD_0"), unsound))
    )
    assert (mesh.smooth_normals == (0, 0, 1)).all()
    assert ((mesh.colours == 1).all(), (mesh.uv == 0).all()) == (True, True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tree: tree.update(scenes=[{"nodes": [0]}]) or tree["nodes"][0].update(children=[0]), "form a tree"),
        (lambda tree: tree["nodes"][0].update(scale=[1e30] * 3), "million kilometres"),
        (lambda tree: tree["nodes"][0].update(scale=[1, "tall", 1]), "damaged at nodes/0/scale/1"),
        (lambda tree: tree["nodes"][0].update(mesh=7), "do not fit together"),
        (lambda tree: tree["accessors"][0].update(count=9), "cut short"),
        (lambda tree: tree["asset"].update(version="1.0"), "only glTF 2"),
        (lambda tree: tree.update(extras="," * 5_000_001), "5,000,000 values"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(change, message):
    change((file := GltfBuilder().node(UNIT_BOX)).tree)
    with pytest.raises(ValueError, match=message):
        read_mesh("a.glb", file)


def test_the_files_that_a_model_names_count_toward_one_limit(monkeypatch):
    files = dict.fromkeys(("a.png", "b.png"), png(QUARTERS))
    monkeypatch.setattr(model_inputs, "MAX_MODEL_BYTES", 2 * len(files["a.png"]) - 1)
    assert read_mesh("a.glb", GltfBuilder().card("a.png").card("a.png"), files).materials[0].colour_texture
    with pytest.raises(ValueError, match="the files that it names come to more than the limit"):
        read_mesh("a.glb", GltfBuilder().card("a.png").card("b.png"), files)


def test_too_many_images_are_refused():
    file = GltfBuilder()
    for number in range(201):
        names = "normalTexture", "occlusionTexture", "emissiveTexture", "metallicRoughnessTexture"
        maps = {name: {"index": file.texture(f"{name}{number}.png")} for name in names}
        file.card(f"{number}.png", **maps)
        file.tree["materials"][-1]["pbrMetallicRoughness"] |= maps
    with pytest.raises(ValueError, match="1,000 images"):
        read_mesh("a.glb", file, {}, [])
