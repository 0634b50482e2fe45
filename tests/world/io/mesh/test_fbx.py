"""FBX files, binary and ASCII."""

import numpy as np
import pytest

from pyrelago.world.io.mesh.materials import AlphaMode, Wrap
from tests.fbx_files import FbxBuilder, colour_layer, material_layer, uv_layer
from tests.mesh_files import BOX_FACES, CARD, CARD_UV, QUARTERS, bounds, box, png, volume
from tests.world.io.mesh.reading import read_mesh, read_nodes, texel_at

BOX_POLYGONS = BOX_FACES.reshape(-1, 3).tolist()
OPAQUE = png(QUARTERS[..., :3])
either_encoding = pytest.mark.parametrize("binary", [True, False], ids=["binary", "ascii"])


@either_encoding
def test_centimetres_with_z_up_become_metres_with_y_up(binary):
    file = FbxBuilder(centimetres=1.0, z_up=True)
    file.mesh("post", box((0, 0, 0), (100, 200, 300)), BOX_POLYGONS, Lcl_Translation=(0, 0, 50))
    mesh = read_mesh("a.FBX", file.to_bytes(binary))
    assert bounds(mesh) == pytest.approx(np.array([(0, 0.5, -2), (1, 3.5, 0)]))
    assert volume(mesh) == pytest.approx(6)
    assert (mesh.surface_colours() == 0.5).all()


def test_a_geometry_transform_moves_a_nodes_mesh_and_not_its_children_and_a_mirror_keeps_the_outside_out():
    file = FbxBuilder()
    cube = box((0, 0, 0), (1, 1, 1))
    parent = file.mesh("parent", cube, BOX_POLYGONS, GeometricTranslation=(0, 5, 0), Lcl_Scaling=(-2, 1, 1))
    file.mesh("child", cube, BOX_POLYGONS, parent=parent)
    meshes = [node.levels[0] for node in read_nodes("a.fbx", file)]
    assert [bounds(mesh).tolist() for mesh in meshes] == [[[-2, 5, 0], [0, 6, 1]], [[-2, 0, 0], [0, 1, 1]]]
    assert [volume(mesh) for mesh in meshes] == pytest.approx([2, 2])


@either_encoding
@pytest.mark.parametrize("embedded", [True, False])
def test_a_texture_takes_the_place_of_the_colour(binary, embedded):
    file = FbxBuilder()
    material = file.material(file.mesh("card"), DiffuseColor=(0, 0, 0), DiffuseFactor=0.8)
    file.texture(material, "DiffuseColor", "..\\maps\\leaf.png", OPAQUE if embedded else None, WrapModeU=1)
    mesh = read_mesh("a.fbx", file.to_bytes(binary), {} if embedded else {"..\\maps\\leaf.png": OPAQUE})
    (material,) = mesh.materials
    image, wrap, _ = material.colour_texture
    assert (image.name, image.data, wrap) == ("leaf.png", OPAQUE, (Wrap.CLAMP, Wrap.REPEAT))
    assert (material.colour, material.alpha_mode) == ((1, 1, 1, 1), AlphaMode.OPAQUE)
    assert texel_at(mesh, 0.5, 1.5) == (0, 255, 0, 255)


def test_a_texture_chooses_its_uv_set_and_its_tiling_is_baked_in():
    file = FbxBuilder()
    node = file.mesh("card", layers=[uv_layer(0 * CARD_UV), uv_layer(CARD_UV, "second", 1)])
    tiling = {"Scaling": (2, 3, 1), "Translation": (0.5, 0, 0)}
    file.texture(file.material(node), "DiffuseColor", "a.png", OPAQUE, UVSet="second", **tiling)
    assert read_mesh("a.fbx", file).uv[0].tolist() == [[0.5, -2], [2.5, -2], [2.5, 1]]


def test_each_polygon_has_its_phong_material_and_its_corners_colours():
    file = FbxBuilder()
    layers = [material_layer([1, 0]), colour_layer([(1, 0.5, 0, 1)] * 6)]
    node = file.mesh("card", CARD, [(0, 1, 2), (0, 2, 3)], layers)
    file.material(node, "lamp", DiffuseColor=(1, 0, 0), EmissiveColor=(1, 0.5, 0), EmissiveFactor=2.0, Shininess=25.0)
    file.material(node, "glass", DiffuseColor=(0, 0, 1), Opacity=0.25)
    mesh = read_mesh("a.fbx", file)
    (lamp, lit), (glass, _) = mesh.by_material()
    assert (lit.corners == CARD[[0, 2, 3]]).all()
    assert (lamp.name, lamp.colour, lamp.emission, lamp.roughness) == ("lamp", (1, 0, 0, 1), (2, 1, 0), 0.5)
    assert (glass.colour, glass.alpha_mode) == ((0, 0, 1, 0.25), AlphaMode.BLEND)
    assert mesh.colours[0, 0] == pytest.approx((1, 0.5**2.2, 0))


def test_a_pbr_materials_separate_maps_are_packed_as_gltf_packs_them():
    file = FbxBuilder()
    physical = {"3dsMax|ClassIDa": 0x3D6B1CEC, "3dsMax|ClassIDb": 0xDEADC001, "3dsMax|Parameters|base_weight": 0.5}
    material = file.material(file.mesh("card"), shading="unknown", **physical)
    maps = {
        "base_color": OPAQUE,
        "roughness": png(np.full((4, 4), 60)),
        "metalness": png(np.full((2, 2), 200)),
        "cutout": png(np.eye(2).repeat(8, 0).repeat(8, 1) * 255),
        "bump": png(np.full((2, 2, 3), (128, 128, 255))),
    }
    for name, data in maps.items():
        file.texture(material, f"3dsMax|Parameters|{name}_map", f"{name}.png", data)
    mesh = read_mesh("a.fbx", file)
    (material,) = mesh.materials
    assert (material.colour[0], material.metallic, material.roughness, material.alpha_mode) == (0.5, 1, 1, "MASK")
    assert texel_at(mesh, 0, 1, "metallic_roughness_texture")[1:3] == (60, 200)
    assert [texel_at(mesh, x, 1.5) for x in (-0.5, 0.5)] == [(255, 0, 0, 255), (0, 255, 0, 0)]
    assert material.normal_texture.image.data == maps["bump"]


def test_a_lod_groups_children_are_levels_and_a_hidden_node_is_left_out():
    file = FbxBuilder()
    group = file.node("Tree", subtype="LodGroup")
    file.add("NodeAttribute", "Tree", "LodGroup", parent=group)
    file.mesh("near", box((0, 0, 0), (1, 1, 1)), BOX_POLYGONS, parent=group)
    file.mesh("far", parent=group, Visibility=0.0)
    file.mesh("guide", Visibility=0.0)
    (node,) = read_nodes("a.fbx", file)
    assert (node.name, node.root, [len(mesh.corners) for mesh in node.levels]) == ("Tree", "Tree", [12, 2])


@pytest.mark.parametrize("size", [0, 10, 700])
def test_a_cut_file_is_refused(size):
    file = FbxBuilder()
    file.mesh("card")
    with pytest.raises(ValueError, match="cut short"):
        read_mesh("a.fbx", file.to_bytes()[:size])
