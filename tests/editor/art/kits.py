"""Small models for the tests of importing and browsing, and a world to bring them into."""

import os

import numpy as np

from pyrelago.world import save_world
from pyrelago.world.scenario.scenario import ScenarioView
from tests.mesh_files import CARD, CARD_FACES, CARD_UV, GltfBuilder, box, coloured_material, png
from tests.support import scenario_at, world_of

RED = np.full((4, 4, 3), (255, 0, 0))
BLUE = np.full((4, 4, 3), (0, 0, 255))
BROWN = 0.2, 0.1, 0.04
GREEN = 0.1, 0.5, 0.1


def empty_world():
    view = ScenarioView(target=(60, 11, 60), distance_m=40, pitch_deg=35)
    return world_of((60, 60)).with_scenario(scenario_at(view=view))


def saved(folder, world=None):
    save_world(world or empty_world(), folder)
    return folder


def write_block(path, height=1.0, colour=BROWN):
    path.parent.mkdir(parents=True, exist_ok=True)
    return GltfBuilder().node(box((-0.5, 0, -0.5), (0.5, height, 0.5)), material=coloured_material(*colour)).write(path)


def write_card(path, picture):
    """An upright square of 2 m, whose texture is the file called `picture`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return GltfBuilder().card(picture, doubleSided=True).write(path)


def write_image(path, texels):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(png(texels))
    return path


def write_pack(path):
    file = GltfBuilder()
    for name, east, height in (("fir", 0, 9), ("birch", 10, 6), ("crate", 20, 1)):
        file.node(box((east, 0, 0), (east + 1, height, 1)), material=coloured_material(*GREEN), name=name)
    return file.write(path)


def write_autumn_tree(path):
    file = GltfBuilder().node(box((-0.3, 0, -0.3), (0.3, 3, 0.3)), material=coloured_material(*BROWN), name="Cylinder")
    return file.node(box((-2, 3, -2), (2, 7, 2)), material=coloured_material(0.9, 0.3, 0.02), name="Cube").write(path)


def write_swaying_card(path):
    """A green texture, with weights for the wind in its vertex colours."""
    file = GltfBuilder()
    paint = {"pbrMetallicRoughness": {"baseColorTexture": {"index": file.texture(np.full((4, 4, 3), (40, 200, 40)))}}}
    weights = np.float32([(0, 0, 0), (0, 0, 0), (1, 0, 0), (1, 0, 0)])
    attributes = {"TEXCOORD_0": file.accessor(CARD_UV), "COLOR_0": file.accessor(weights)}
    return file.node(CARD, CARD_FACES, paint, attributes).write(path)


def touch(path):
    """Give a file a later time, which two writes in a moment may not."""
    os.utime(path, ns=(later := path.stat().st_mtime_ns + 10**9, later))
    return path


def height_of(world, prefab):
    return world.prefabs[prefab].bounds[1][1]


def mean_colour(texels):
    return texels[texels[..., 3] == 255, :3].mean(0)
