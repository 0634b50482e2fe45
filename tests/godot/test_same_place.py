"""One farm from one camera, in the editor and in real Godot, before and during a fire."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.scenery.daylight import daylight
from pyrelago.world import Lake, import_model, import_texture, put_modifier, save_world
from tests.commands import pyrelago
from tests.godot.engine import export_project, run_script
from tests.godot.screenshot import godot_pictures
from tests.ground_files import save_image, stripes
from tests.support import GRASS, ROCK, scenario_at, with_holes, with_placements, world_of
from tests.textured_art import with_plant, write_card, write_tree

SIZE = 240, 136
HOUR = 15
FIRE_S = 60
CAMERA = Camera((40, 20, 60), 0, 17, 20)
TOLERANCE = 20
"""Of 255, in each channel of the mean of three by three pixels."""
PLACES = {
    "the sign's red": (31.5, 14.5, 40),
    "the sign's green": (34.5, 14.5, 40),
    "the sign's blue": (31.5, 11.5, 40),
    "the sign's yellow": (34.5, 11.5, 40),
    "the sign's shadow": (37.5, 10, 38),
    "leaves": (48.5, 14.5, 40),
    "bark": (50, 11.5, 40),
    "a pale stripe of paving": (35, 10, 42.4),
    "a dark stripe of paving": (38, 10, 46),
    "grass": (46, 10, 44),
    "a pond": (43, 9.4, 18),
    "a hole": (20, 10, 24),
    "the sky": (40, 150, -2000),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("same place")


@pytest.fixture(scope="module")
def pairs(folder):
    """The editor's picture and Godot's, before the fire and in it."""
    world = world_of((40, 40), material=np.where(np.arange(40) < 21, ROCK, GRASS))
    paving = save_image(folder / "paving.png", stripes((170, 150, 120), (70, 80, 110), count=1))
    world = import_texture(world, paving, material="rock", tile_m=8, regular=True)
    world = import_model(world, "prop", write_card(folder / "sign.glb", doubleSided=True), scale=3, burns=0)
    world = with_plant(import_model(world, "plant", write_tree(folder / "tree.glb"), scale=3), 50, 40)
    fire = scenario_at({"x": 50, "z": 42, "radius_m": 6, "time_s": 1}, view=CAMERA.to_view())
    world = put_modifier(world, Lake(name="pond", points=[(35, 8), (51, 8), (51, 26), (35, 26)], bank_m=0, wet_m=0))
    world = with_holes(world, np.s_[7:15, 6:14])
    world = with_placements(world, ("sign", 33, 40)).with_scenario(fire)
    world = replace(world, presentation=world.presentation.replace(near_m=1, middle_m=2, far_m=3, scan_m=16))
    save_world(world, folder / "world")
    ours = []
    for time_s in 0, FIRE_S:
        options = "--size", "{}x{}".format(*SIZE), "--time", time_s, "--hour", HOUR, "--game", "--no-marks"
        pyrelago("render", folder / "world", folder / f"editor-{time_s}.png", *options)
        ours.append(np.asarray(Image.open(folder / f"editor-{time_s}.png").convert("RGB")))
    view = {"eye": CAMERA.eye, "bearing": CAMERA.bearing_deg, "pitch": CAMERA.pitch_deg, "hour": HOUR, "size": SIZE}
    theirs = godot_pictures(export_project(world, folder / "game"), "test", [0, FIRE_S], settle_s=0, **view)
    return list(zip(ours, theirs, strict=True))


def colour_at(picture, place):
    column, row = map(int, CAMERA.pixel(PLACES[place], SIZE))
    return picture[row - 1 : row + 2, column - 1 : column + 2].mean((0, 1))


@pytest.mark.parametrize("place", PLACES)
def test_before_the_fire_the_colours_agree(pairs, place):
    editor, godot = pairs[0]
    assert colour_at(godot, place) == pytest.approx(colour_at(editor, place), abs=TOLERANCE)


def test_the_places_differ_from_each_other_by_more_than_the_tolerance(pairs):
    colours = np.array([colour_at(pairs[0][0], place) for place in PLACES if place != "leaves"])
    gaps = abs(colours[:, None] - colours).max(2)
    assert (gaps <= TOLERANCE).sum() == len(colours)


def test_the_same_things_have_burnt(pairs):
    for place in ("grass", "bark", "leaves"):
        for before, during in zip(*pairs, strict=True):
            assert colour_at(during, place)[1] < 0.75 * colour_at(before, place)[1]
    for place in ("the sign's yellow", "a pale stripe of paving", "bark"):
        editor, godot = pairs[1]
        assert colour_at(godot, place) == pytest.approx(colour_at(editor, place), abs=TOLERANCE)


def test_the_add_on_has_the_editors_daylight_at_every_hour(pairs, folder):
    body = """
        result.hours = range(48).map(func(halves):
            var daylight = load("res://addons/pyrelago/outdoors/daylight.gd")
            var light = daylight.new(daylight.sun_at(halves / 2.0))
            return given.names.map(light.get).map(func(one): return [one.x, one.y, one.z]))
    """
    found = run_script(folder / "game", body, bare=True, names=daylight(0)._fields)
    assert np.array(found["hours"]) == pytest.approx(np.array([daylight(halves / 2) for halves in range(48)]), abs=1e-4)
