"""Materials in real Godot, under white light from all round: a row of imported squares, and strips of ground."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from pyrelago.world import import_model, import_texture
from pyrelago.world.terrain.palette import material_index
from tests.godot.engine import export_project, run_script
from tests.ground_files import save_image, stripes
from tests.mesh_files import CARD_UV, png
from tests.support import GRASS, scenario_at, with_placements, world_of
from tests.textured_art import (
    BARK,
    BLUE,
    GREEN,
    QUARTERS,
    RED,
    YELLOW,
    flat,
    with_plant,
    write_card,
    write_three_levels,
    write_tree,
)

BEHIND = 255, 0, 255
WHITE = flat(255, 255, 255)
GL_NEAREST, GL_CLAMP, GL_MIRROR = 9728, 33071, 33648
HALF_CUT = np.dstack([QUARTERS, np.where(np.arange(32) < 16, 90, 160) * np.ones((32, 1))])
CARDS = {
    "colour": {},
    "tinted": {"picture": flat(255, 188, 188), "paint": {"baseColorFactor": [0.5, 0.5, 1, 1]}},
    "repeat": {"uv": CARD_UV + 1},
    "mirror-across": {"uv": CARD_UV + 1, "sampler": {"wrapS": GL_MIRROR}},
    "clamp-down": {"uv": CARD_UV + 1, "sampler": {"wrapT": GL_CLAMP}},
    "nearest": {"picture": QUARTERS[::16, ::16], "sampler": {"magFilter": GL_NEAREST}},
    "fine": {"uv": 97.3 * CARD_UV},
    "cut-out": {"picture": HALF_CUT, "alphaMode": "MASK"},
    "opaque": {"picture": HALF_CUT},
    "glass": {"picture": flat(0, 0, 0, 128), "alphaMode": "BLEND"},
    "one-sided-back": {},
    "two-sided-back": {"doubleSided": True},
    "lamp": {"picture": flat(0, 0, 0), "emissiveTexture": QUARTERS, "emissiveFactor": [1, 1, 1]},
    "occluded": {"picture": WHITE, "occlusionTexture": flat(55, 255, 255)},
    "metal": {"picture": WHITE, "paint": {"metallicFactor": 1, "metallicRoughnessTexture": QUARTERS // 128 * 255}},
    "bumps": {
        "picture": WHITE,
        "normalTexture": np.array([[(128, 218, 218), (218, 128, 218)], [(128, 37, 218), (37, 128, 218)]])
        .repeat(16, 0)
        .repeat(16, 1),
    },
    **{name: {"picture": name} for name in ("a.jpg", "b.webp", "c.tga", "gamma.png")},
}
NAMES = [*CARDS, "sign", "tree"]
STEP_M = 3
PIXELS_A_METRE = 12
SCRIPT = """
    RenderingServer.render_loop_enabled = false
    root.size = Vector2i(given.width_m * given.pixels, 6 * given.pixels)
    var camera = await camera_at(Vector3(given.width_m / 2, 11, 14))
    camera.keep_aspect = Camera3D.KEEP_WIDTH
    camera.set_orthogonal(given.width_m, 0.1, 500)
    camera.environment = Environment.new()
    camera.environment.background_mode = Environment.BG_COLOR
    camera.environment.background_color = Color.MAGENTA
    camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
    camera.environment.ambient_light_color = Color.WHITE
    camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
    level.scenery.terrain.hide()
    level.flames.hide()
    var sun = DirectionalLight3D.new()
    root.add_child(sun)
    sun.look_at(Vector3(-0.4, -0.8, -0.45))
    sun.light_energy = 0.0
    var draw = func(name):
        await frames(2)
        while not level.is_loaded():
            await process_frame
        RenderingServer.force_draw()
        root.get_texture().get_image().save_png(given.folder.path_join(name + ".png"))
    await draw.call("near")
    var textures = level._parts.view.assets.textures._textures.values()
    result.images = textures.filter(func(one): return one is ImageTexture).size()
    for distance_m in [100, 300]:
        camera.position.z = 10 + distance_m
        await draw.call(str(distance_m))
    camera.position.z = 14

    var row_size = root.size
    var row_view = camera.transform
    root.size = Vector2i(320, 320)
    camera.size = 80
    level.scenery.terrain.show()
    camera.look_at_from_position(Vector3(40, 60, 40), Vector3(40, 0, 40), Vector3.FORWARD)
    await draw.call("from above")
    camera.look_at_from_position(Vector3(40, 0, 79), Vector3(40, 0, 0))
    await draw.call("from the south")
    var ground = level.scenery.terrain.near.values()[0].get_child(0).material_override
    result.layers = ["patterns", "own_textures"].map(func(name): return ground.get_shader_parameter(name).get_layers())
    level.scenery.terrain.hide()
    root.size = row_size
    camera.transform = row_view
    camera.size = given.width_m

    sun.light_energy = 1.0
    camera.environment.ambient_light_energy = 0.0
    await draw.call("sun")
    sun.light_energy = 0.0
    camera.environment.ambient_light_energy = 1.0

    level.play_scenario("test")
    for time_s in [8, 25, 2000]:
        level.advance(time_s - level.time_s)
        await draw.call("at %d s" % time_s)
"""


def with_gamma_of_one(data):
    chunk = b"gAMA" + struct.pack(">I", 100_000)
    return data[:33] + struct.pack(">I", 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) + data[33:]


def textured_ground(folder):
    """South of the grass, from the west: paving with a mesa, the same image scattered, and ridges beside a flat."""
    height = np.full((41, 41), 10)
    height[24:32, :10] = 38
    material = np.full((41, 41), GRASS)
    world = world_of((41, 41))
    textures = {
        "rock": (0, stripes(RED, BLUE, count=1), True),
        "sand": (13, stripes(RED, BLUE, count=1), False),
        "snow": (26, stripes((*GREEN, 240), (*GREEN, 15), side=32, count=1), True),
        "dirt": (33, np.uint8(flat(*BLUE)), True),
    }
    for name, (column, picture, regular) in textures.items():
        world = import_texture(
            world, save_image(folder / f"{name}.png", picture), material=name, tile_m=8, regular=regular
        )
        material[12:, column:] = material_index(world.palette, name)
    return world.with_island(world.island().with_values(height=height, material=material))


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    """The folder with the pictures and the game, and the script's result."""
    folder = tmp_path_factory.mktemp("materials")
    for name in ("a.jpg", "b.webp", "c.tga"):
        Image.fromarray(np.uint8(QUARTERS)).save(folder / name, quality=100)
    (folder / "gamma.png").write_bytes(with_gamma_of_one(png(QUARTERS)))
    tree_x = STEP_M * (NAMES.index("tree") + 0.5)
    world = with_plant(import_model(textured_ground(folder), "plant", write_tree(folder / "tree.glb")), tree_x, 10)
    files = [write_card(folder / f"card-{number}.glb", **options) for number, options in enumerate(CARDS.values())]
    for number, file in enumerate([*files, write_three_levels(folder / "sign.glb")]):
        world = import_model(world, "prop", file)
        turn_deg = 180 * NAMES[number].endswith("back")
        world = with_placements(world, (file.stem, STEP_M * (number + 0.5), 10, {"turn_deg": turn_deg}))
    blasts = ({"x": x, "z": 10, "radius_m": 1.4, "dynamite": True} for x in (STEP_M / 2, tree_x))
    project = export_project(world.with_scenario(scenario_at(*blasts)), folder / "game")
    size = {"width_m": STEP_M * len(NAMES), "pixels": PIXELS_A_METRE}
    return folder, run_script(project, SCRIPT, drawn=True, folder=str(folder), **size)


def square(drawn, name, picture="near"):
    pixels = np.asarray(Image.open(drawn[0] / f"{picture}.png").convert("RGB"), int)
    left = round(PIXELS_A_METRE * (STEP_M * (NAMES.index(name) + 0.5) - 1))
    return pixels[2 * PIXELS_A_METRE : 4 * PIXELS_A_METRE, left : left + 2 * PIXELS_A_METRE]


def quarters(drawn, name, picture="near"):
    """The colours in the north-west, north-east, south-west and south-east of a square's image."""
    return square(drawn, name, picture)[
        PIXELS_A_METRE // 2 :: PIXELS_A_METRE, PIXELS_A_METRE // 2 :: PIXELS_A_METRE
    ].reshape(4, 3)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, [RED, GREEN, BLUE, YELLOW]) for name in ("colour", "repeat", "opaque", "lamp")),
        *((name, [RED, GREEN, BLUE, YELLOW]) for name in ("a.jpg", "b.webp", "c.tga", "gamma.png")),
        ("tinted", [(188, 137, 188)] * 4),
        ("mirror-across", [GREEN, RED, YELLOW, BLUE]),
        ("clamp-down", [BLUE, YELLOW, BLUE, YELLOW]),
        ("fine", [np.mean([RED, GREEN, BLUE, YELLOW], 0)] * 4),
        ("cut-out", [BEHIND, GREEN, BEHIND, YELLOW]),
        ("glass", [(127, 0, 127)] * 4),
        ("one-sided-back", [BEHIND] * 4),
        ("two-sided-back", [GREEN, RED, YELLOW, BLUE]),
        ("occluded", [(128, 128, 128)] * 4),
        ("metal", [(255, 255, 255), (255, 255, 255), (0, 0, 0), (255, 255, 255)]),
        ("tree", [GREEN, BEHIND, BARK, BARK]),
    ],
)
def test_a_material_is_drawn_as_gltf_defines_it(drawn, name, expected):
    assert quarters(drawn, name) == pytest.approx(np.array(expected), abs=6)


def test_a_nearest_texture_keeps_its_texels_square(drawn):
    expected = QUARTERS[::16, ::16].repeat(PIXELS_A_METRE, 0).repeat(PIXELS_A_METRE, 1)
    assert square(drawn, "nearest") == pytest.approx(expected, abs=6)


def test_a_normal_map_has_green_up_and_red_to_the_right(drawn):
    toward_sun = np.array([0.4, 0.8, 0.45])
    normals = np.array([(0, 1, 1), (1, 0, 1), (0, -1, 1), (-1, 0, 1)]) / 2**0.5
    light = (quarters(drawn, "bumps", "sun")[:, 0] / 255) ** 2.2
    assert light == pytest.approx((normals @ toward_sun).clip(0), abs=0.04)


def test_the_artists_levels_of_detail_take_turns(drawn):
    seen = [quarters(drawn, "sign", picture)[0] for picture in ("near", "100", "300")]
    assert seen == pytest.approx(np.array([RED, GREEN, BLUE]), abs=6)


def test_an_image_that_many_models_share_is_stored_once_and_loaded_once(drawn):
    folder, found = drawn
    models = len(list(folder.glob("game/level/models/*")))
    assert (models, found["images"]) == (len(NAMES), 19)


def test_a_prop_glows_chars_and_falls(drawn):
    burning = square(drawn, "colour", "at 25 s")
    assert ((burning - square(drawn, "colour"))[..., 0] > 40).mean() > 0.05
    assert (burning.max(2) < 70).any()
    fallen = square(drawn, "colour", "at 2000 s")
    assert (fallen[:PIXELS_A_METRE] == BEHIND).all()
    assert (fallen.max(2) < 70).any()


def test_foliage_flares_and_burns_away_and_the_trunk_stays(drawn):
    crown = square(drawn, "tree", "at 8 s")[:PIXELS_A_METRE]
    assert ((crown[..., 0] > 150) & (crown[..., 2] < 150)).any()
    burnt = square(drawn, "tree", "at 2000 s")
    assert (burnt[:PIXELS_A_METRE] == BEHIND).all()
    assert burnt[PIXELS_A_METRE:].max() < 70


def strongest_channels(drawn, picture):
    """For each quarter of a metre of ground, 0 where it is red, 1 where it is green and 2 where it is blue."""
    return np.asarray(Image.open(drawn[0] / f"{picture}.png").convert("RGB")).argmax(2)


def test_a_ground_texture_lies_at_its_tile_size_with_its_top_to_the_north_or_up_a_cliff(drawn):
    south_m = np.arange(30, 46, 4)
    assert (np.where(south_m % 8 < 4, 0, 2) == strongest_channels(drawn, "from above")[4 * south_m, 8:80].T).all()
    up_m = np.arange(14, 35, 4)
    cliff = strongest_channels(drawn, "from the south")[160 - 4 * up_m, 12:60]
    assert (np.where(-up_m % 8 < 4, 0, 2) == cliff.T).all()


def test_a_ground_texture_does_not_repeat_unless_it_is_regular(drawn):
    is_red = strongest_channels(drawn, "from above")[112:312, 112:196] == 0
    assert 0.3 < is_red.mean() < 0.7
    assert (is_red[32:] == is_red[:-32]).mean() < 0.7
    assert (is_red[:, 32:] == is_red[:, :-32]).mean() < 0.7


def test_where_two_materials_meet_the_higher_one_shows(drawn):
    border = strongest_channels(drawn, "from above")[128:320, 240:280] == 1
    high_m, low_m = border.reshape(-1, 2, 16, 40).sum(3).mean((0, 2)) / 4
    assert high_m - low_m > 0.5


def test_only_the_ground_textures_in_use_are_loaded_and_each_once(drawn):
    assert drawn[1]["layers"] == [2 * 1, 2 * 3]
