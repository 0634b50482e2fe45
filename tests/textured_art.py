"""Small textured models, whose every texel is known."""

import numpy as np
import trimesh

from pyrelago.world.core.region import Region
from pyrelago.world.vegetation.plants import UNPACKED_PLANT, Plants, pack_into_chunks
from tests.mesh_files import CARD, CARD_FACES, CARD_UV, GltfBuilder

RED, GREEN, BLUE, YELLOW = (200, 40, 30), (40, 160, 60), (30, 60, 210), (230, 200, 50)
BARK = 120, 70, 40
QUARTERS = np.array([(RED, GREEN), (BLUE, YELLOW)]).repeat(16, 0).repeat(16, 1)
"""An image with a colour in each quarter."""
CHURCHES = "building_church_red.gltf", "building_church_red.fbx", "building_church_red_unity.fbx"
SOUTH = np.tile(np.float32((0, 0, 1)), (4, 1))


def flat(*colour):
    """Return an image of one colour."""
    return np.full((8, 8, len(colour)), colour)


def add_card(file, picture, corners=CARD, uv=CARD_UV, sampler=None, paint=(), name="card", normals=SOUTH, **material):
    """Add a square that faces south, and is 2 m wide unless told. A material's texture is given as its picture."""

    def with_textures(fields):
        return {
            key: {"index": file.texture(value)} if key.endswith("Texture") else value for key, value in fields.items()
        }

    paint = with_textures({"baseColorTexture": picture, "metallicFactor": 0, **dict(paint)})
    if sampler:
        file.tree["textures"][paint["baseColorTexture"]["index"]]["sampler"] = file.add("samplers", sampler)
    attributes = {"TEXCOORD_0": file.accessor(np.float32(uv)), "NORMAL": file.accessor(np.float32(normals))}
    material = {"name": name, "pbrMetallicRoughness": paint, **with_textures(material)}
    return file.node(np.float32(corners), CARD_FACES, material, attributes, name=name)


def write_card(path, picture=QUARTERS, **options):
    """Write a model of one textured square."""
    return add_card(GltfBuilder(), picture, **options).write(path)


def write_tree(path):
    """Write a plant of 2 m: a square of bark with a square of leaves on it, of which the east half is cut out."""
    leaves = flat(*GREEN, 255)
    leaves[:, 4:, 3] = 0
    file = add_card(GltfBuilder(), flat(*BARK), CARD * (1, 0.5, 1), name="trunk", doubleSided=True)
    return add_card(file, leaves, CARD * (1, 0.5, 1) + (0, 1, 0), name="leaves", alphaMode="MASK").write(path)


def write_three_levels(path):
    """Write a square with the artist's own levels of detail, which are red, green and blue."""
    file = GltfBuilder()
    for level, colour in enumerate((RED, GREEN, BLUE)):
        add_card(file, flat(*colour), name=f"sign_LOD{level}")
    return file.write(path)


def with_plant(world, east_m, south_m):
    """Return the world with one plant of its first species, neither turned nor scaled."""
    plants = np.zeros(1, UNPACKED_PLANT)
    plants[["x", "z", "scale"]] = east_m, south_m, 1
    chunks = {key: Region.from_array(records) for key, records in pack_into_chunks(plants)}
    return world.with_island(world.island().with_plants(Plants(chunks)))


def triangles_in(path):
    """Return a glTF file's triangles as trimesh reads them. A corner is x, y, z, and then across and down its image."""
    meshes = trimesh.load_scene(path, process=False).dump()
    return np.vstack([np.hstack([mesh.vertices, (0, 1) + mesh.visual.uv * (1, -1)])[mesh.faces] for mesh in meshes])


def church_triangles(samples):
    """Return the 1,601 triangles of the sample church."""
    triangles = triangles_in(samples / "kaykit" / CHURCHES[0])
    assert len(triangles) == 1601
    return triangles


def assert_same_triangles(found, expected):
    """Their order, which corner comes first, and where the model's origin is may differ. Their winding may not."""
    found, expected = (one - np.append(one[..., :3].min((0, 1)), (0, 0)) for one in (found, expected))
    assert found.shape == expected.shape
    turned = np.vstack([np.roll(found, turn, 1) for turn in range(3)], dtype=float).reshape(-1, 15)
    rows = expected.reshape(-1, 15)
    squared_gaps = (rows**2).sum(1)[:, None] + (turned**2).sum(1) - 2 * rows @ turned.T
    assert squared_gaps.min(1).max() < 1e-4**2
