"""One burning farm by the sea, with a forest on a far hill, drawn by each of Godot's three renderers."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from pyrelago.editor.scene.camera import Camera
from pyrelago.world import Lake, import_model, put_modifier
from tests.godot.engine import export_project, run_script
from tests.support import GRASS, ROCK, with_holes, with_placements, with_plants, world_of
from tests.textured_art import write_card

RENDERERS = "forward_plus", "mobile", "gl_compatibility"
SIZE = 320, 180
CAMERA = Camera((108, 26, 862), 0, 12, 100)
TOLERANCE = 24
"""Of 255, in each channel of the mean of five by five pixels."""
FIRE = np.s_[90:, 190:290]
PLACES = {
    "the sign's red": (98, 14, 812),
    "the sign's blue": (98, 8, 812),
    "grass": (88, 5, 815),
    "a pond": (80, 4.6, 780),
    "a hole": (82, 5, 802),
    "the shallows": (172, 0, 700),
    "the deeps": (-200, 0, 420),
    "the far forest": (100, 45, 150),
    "smoke": (127, 19.7, 824),
    "the sky": (100, 400, -2500),
}
SCRIPT = """
    RenderingServer.render_loop_enabled = false
    root.size = Vector2i(given.size[0], given.size[1])
    level.darken_holes = true
    level.frame_budget_ms = 1000.0  # so that every run has all its flames and smoke
    level.hour = 14.0
    level.set_wind(6, 110)
    level.ignite(122, 826, 7)
    level.advance(15.0)
    var camera = await camera_at(Vector3(given.eye[0], given.eye[1], given.eye[2]))
    camera.rotation_degrees.x = -given.pitch
    camera.fov = 45
    for step in 80:
        level.advance(0.25)
        await process_frame
    RenderingServer.force_draw()
    RenderingServer.force_draw()
    root.get_texture().get_image().save_png(given.picture)
    result.renderer = RenderingServer.get_current_rendering_method()
    # Godot may hang if it quits while pipelines wait to be compiled. This task is queued behind them.
    WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func(): pass))
"""


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    """Each run fails if its log has an error or a warning, as of a shader."""
    folder = tmp_path_factory.mktemp("renderers")
    south_m, east_m = 4 * np.indices((220, 90))
    height = np.minimum(
        5 + np.maximum(300 - south_m, 0) / 5, np.maximum((160 - east_m + (south_m < 300) * 99) / 4, -40)
    )
    material = np.where((abs(east_m - 122) < 12) | (east_m < 96), GRASS, ROCK)
    world = with_plants(
        world_of((220, 90), 4.0, height=height, material=material), 1500, 0, ["pine"], (0, 20, 200, 280)
    )
    world = import_model(world, "prop", write_card(folder / "sign.glb", doubleSided=True), scale=6, burns=0)
    world = put_modifier(world, Lake(name="pond", points=[(64, 764), (96, 764), (96, 792), (64, 792)], bank_m=0))
    world = with_placements(with_holes(world, np.s_[199:203, 19:23]), ("sign", 101, 812), ("house", 122, 822))
    world = replace(world, presentation=world.presentation.replace(near_m=60, middle_m=70, far_m=100))
    project = export_project(world, folder / "game")
    view = {"eye": CAMERA.eye, "pitch": CAMERA.pitch_deg, "size": SIZE}
    found = {}
    for name in RENDERERS:
        path = folder / f"{name}.png"
        options = {"drawn": True, "keeps_shaders": True, "flags": ("--rendering-method", name, "--fixed-fps", "60")}
        assert run_script(project, SCRIPT, picture=str(path), **options, **view)["renderer"] == name
        found[name] = np.asarray(Image.open(path).convert("RGB"), float)
    return found


def colour_at(picture, place):
    column, row = map(int, CAMERA.pixel(PLACES[place], SIZE))
    return picture[row - 2 : row + 3, column - 2 : column + 3].mean((0, 1))


def flames_in(picture):
    return (picture[..., 0] > 190) & (picture[..., 0] > picture[..., 1] + 45)


@pytest.mark.parametrize("place", PLACES)
def test_each_thing_has_the_same_colour(pictures, place):
    for first, second in combinations(pictures.values(), 2):
        assert colour_at(first, place) == pytest.approx(colour_at(second, place), abs=TOLERANCE)


def test_the_things_differ_from_each_other_by_more_than_the_tolerance(pictures):
    colours = np.array([colour_at(pictures["forward_plus"], place) for place in PLACES if place != "a pond"])
    assert (abs(colours[:, None] - colours).max(2) <= TOLERANCE).sum() == len(colours)


def test_the_whole_pictures_and_their_fires_are_alike(pictures):
    for first, second in combinations(pictures.values(), 2):
        assert abs(first - second).mean() < 7
        assert flames_in(first[FIRE]).sum() == pytest.approx(flames_in(second[FIRE]).sum(), rel=0.3)
        assert first[FIRE].mean((0, 1)) == pytest.approx(second[FIRE].mean((0, 1)), abs=14)
    assert flames_in(first[FIRE]).mean() > 0.1
