"""Small textured models for the tests of drawing."""

import numpy as np
import trimesh

from tests.mesh_files import BOX_FACES, CARD, CARD_FACES, CARD_UV, GltfBuilder, box

RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)
CLEAR = 0, 0, 0, 0
NEAREST = {"magFilter": 9728, "minFilter": 9728}
CLAMP, MIRROR = 33071, 33648


def flat(texel):
    return np.full((4, 4, len(texel)), texel)


def sparse_leaves(colour=RED, side=128):
    """Return discs, 5 texels wide, scattered over about a quarter of a clear, black picture."""
    centres = np.random.default_rng(0).uniform(0, side, (side * side // 68, 2, 1, 1))
    offsets = (np.indices((side, side)) - centres + side / 2) % side - side / 2
    return np.where((np.hypot(offsets[:, 0], offsets[:, 1]) < 2.5).any(0)[..., None], colour, CLEAR).astype(np.uint8)


def add_surface(file, positions, faces, uv, *, attributes=(), sampler=None, name="", pbr=(), **material):
    """Add a node of matte paint. A field of its material whose name ends in `Texture` is given as texels."""

    def with_textures(fields):
        textured = {name: {"index": file.texture(value)} for name, value in fields.items() if name.endswith("Texture")}
        for info in textured.values() if sampler else ():
            file.tree["textures"][info["index"]]["sampler"] = file.add("samplers", sampler)
        return fields | textured

    material = with_textures(material) | {"pbrMetallicRoughness": with_textures({"metallicFactor": 0, **dict(pbr)})}
    arrays = {"TEXCOORD_0": uv, **dict(attributes)}
    accessors = {key: file.accessor(np.ascontiguousarray(values, np.float32)) for key, values in arrays.items()}
    return file.node(np.asarray(positions, np.float32), faces, material, accessors, name=name)


def card(texels=None, *, repeats=1, pbr=(), **options):
    """Return a file of a square, 2 m wide, that faces south."""
    paint = dict(pbr) | ({} if texels is None else {"baseColorTexture": texels})
    return add_surface(GltfBuilder(), CARD, CARD_FACES, CARD_UV * repeats, pbr=paint, **options)


def add_box(file, low, high, texels, **options):
    corners = box(low, high)
    return add_surface(file, corners, BOX_FACES, corners[:, :2] / 4, pbr={"baseColorTexture": texels}, **options)


def tree():
    """Return a file of a blue trunk, 1 m thick and 8 m tall, whose upper half is inside a red crown 4 m wide."""
    file = add_box(GltfBuilder(), (-0.5, 0, -0.5), (0.5, 7.9, 0.5), flat(BLUE), name="trunk")
    return add_box(file, (-2, 4, -2), (2, 8, 2), flat(RED), name="crown")


def ball(*levels, size=1.0):
    """Return a file of a ball with the artist's own levels, each a number of subdivisions and its texels."""
    file = GltfBuilder()
    for level, (subdivisions, texels) in enumerate(levels):
        sphere = trimesh.creation.icosphere(subdivisions, size / 2)
        faces = sphere.faces.ravel().astype(np.uint32)
        paint = {"baseColorTexture": texels}
        add_surface(file, sphere.vertices, faces, sphere.vertices[:, :2], pbr=paint, name=f"ball_LOD{level}")
    return file
