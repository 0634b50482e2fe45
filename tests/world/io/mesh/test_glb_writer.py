"""The GLB files that are written, as trimesh and the JSON show them."""

import io
import json
import struct
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from PIL import Image

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.meshes import lods_to_glb, nodes_to_glb, read_lods
from pyrelago.world.io.images import ImageFile
from pyrelago.world.io.mesh.materials import SurfaceMaterial, Texture
from pyrelago.world.io.mesh.triangles import Mesh
from tests.mesh_files import CARD, CARD_FACES, CARD_UV
from tests.support import ROOT

FACES = CARD_FACES.reshape(-1, 3)
SQUARE = Mesh(CARD[FACES], np.ones((2, 3, 3), np.float32), np.zeros(2, bool), uv=CARD_UV[FACES])
TEXELS = np.arange(48, dtype=np.uint8).reshape(4, 4, 3) * 5


def image(name, format):
    Image.fromarray(TEXELS).save(stream := io.BytesIO(), format)
    return ImageFile(name, stream.getvalue())


def textured(picture):
    return replace(SQUARE, materials=(SurfaceMaterial("paint", colour_texture=Texture(picture)),))


def tree_of(data):
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def load(data):
    return trimesh.load_scene(io.BytesIO(data), "glb", process=False).geometry


def test_vertices_are_welded_and_white_ones_have_no_colours():
    data = nodes_to_glb({"card": textured(image("a.png", "PNG"))})
    mesh = load(data)["card"]
    assert len(mesh.vertices) == 4
    assert (mesh.triangles == SQUARE.corners).all()
    assert (mesh.visual.uv[mesh.faces] == SQUARE.uv * (1, -1) + (0, 1)).all()
    assert (mesh.vertex_normals == (0, 0, 1)).all()
    assert b"COLOR_0" not in data


def test_corners_that_differ_in_colour_stay_apart():
    colours = np.float32([(0.2, 0.4, 0.6), (1, 0, 0)])[:, None].repeat(3, 1)
    mesh = load(nodes_to_glb({"card": replace(SQUARE, colours=colours)}))["card"]
    assert len(mesh.vertices) == 6
    assert mesh.visual.vertex_attributes["color"][mesh.faces][..., :3] == pytest.approx(255 * colours)


@pytest.mark.parametrize(("format", "is_kept"), [("PNG", True), ("JPEG", True), ("TGA", False), ("BMP", False)])
def test_an_image_is_written_once_and_untouched_if_gltf_allows_its_format(format, is_kept):
    picture = image("atlas", format)
    data = nodes_to_glb({"a": textured(picture), "b": textured(replace(picture, name="copy"))})
    assert (data.count(picture.data), len(tree_of(data)["images"])) == (is_kept, 1)
    assert (np.asarray(load(data)["b"].visual.material.baseColorTexture) == picture.decode()[..., :3]).all()


def test_images_can_be_stored_outside_the_file():
    stored = []

    def store(picture):
        stored.append(picture)
        return f"../my textures/{picture.name}"

    mesh = textured(image("C:\\art\\100% bark.tga", "TGA"))
    data = nodes_to_glb({"a": mesh, "b": mesh}, store_image=store)
    assert [entry["uri"] for entry in tree_of(data)["images"]] == ["../my%20textures/100%25%20bark.png"]
    assert [picture.format for picture in stored] == ["PNG"]
    assert stored[0].data not in data


@pytest.mark.parametrize("path", sorted((ROOT / "tests/data").glob("format-*/**/*.glb")), ids=lambda path: path.name)
def test_a_saved_worlds_mesh_is_read_as_trimesh_reads_it(path):
    levels = read_lods(AssetFile.from_bytes(path.read_bytes()))
    for name, expected in load(path.read_bytes()).items():
        level = levels[int(name[3])]
        mesh = level.select(level.leafy == name.endswith("leaves"))
        assert mesh.is_plain
        assert (mesh.corners == expected.triangles).all()
        assert (mesh.colours == expected.visual.vertex_colors[expected.faces, :3] / np.float32(255)).all()


def test_a_built_in_species_is_written_as_saved_worlds_have_it():
    data = min((ROOT / "tests/data/format-9/species").glob("*.glb")).read_bytes()
    assert lods_to_glb(read_lods(AssetFile.from_bytes(data))) == data
