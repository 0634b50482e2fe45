"""Plants, light and the other islands in `pyrelago render`, and `profile --tour`, through real GL with no display."""

import json

import numpy as np
import pytest
from PIL import Image

from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.scenery.daylight import daylight
from pyrelago.world import save_world
from pyrelago.world.scenario.scenario import ScenarioView
from tests.commands import pyrelago
from tests.support import scenario_at, with_island_copy, with_plants, world_of

SIZE = (640, 480)
SAND = 9
VIEWS = {
    "near": ScenarioView(target=(300, 10, 200), distance_m=90, pitch_deg=50),
    "far": ScenarioView(target=(300, 10, 200), distance_m=900, pitch_deg=25),
    "ridge": ScenarioView(target=(900, 10, 700), distance_m=700, pitch_deg=89),
    "out": ScenarioView(target=(1150, 60, 600), distance_m=100, bearing_deg=90, pitch_deg=0),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Sand, with an oak wood west of x = 300 and a wall of a ridge along x = 900."""
    ridge = 10 + np.maximum(90 - 3 * abs(np.arange(600) * 2 - 900), 0)
    world = with_plants(
        world_of((600, 600), height=ridge, material=SAND), 1200, species=["oak"], within=(100, 100, 295, 300)
    )
    world = with_island_copy(world, "twin", (2200, 0))
    for name, view in VIEWS.items():
        world = world.with_scenario(scenario_at(name=name, view=view))
    save_world(world, folder := tmp_path_factory.mktemp("scenery") / "world")
    return folder


def draw(folder, view, *options):
    """Returns a function that gives the mean colour round a point of the world."""
    out = folder.parent / "out.png"
    pyrelago("render", folder, out, "--scenario", view, "--size", "640x480", *options)
    picture = np.asarray(Image.open(out)).astype(float)

    def colour_at(x, y, z, reach=6):
        across, down = map(round, Camera.from_view(VIEWS[view]).pixel((x, y, z), SIZE))
        return picture[down - reach : down + reach, across - reach : across + reach].mean((0, 1))

    return colour_at


@pytest.mark.parametrize("view", ["near", "far"])
def test_a_wood_reads_as_a_wood_from_within_400_m_and_from_beyond(folder, view):
    colour_at = draw(folder, view, "--hour", 12)
    wood = colour_at(275, 18, 200)
    sand = colour_at(335, 10, 200)
    assert wood[1] > wood[0] + 15
    assert sand[0] > sand[1]


def test_a_ridges_shadow_falls_west_in_the_morning_and_east_in_the_afternoon(folder):
    for hour, shaded, sunny in ((7.5, 800, 1000), (16.5, 1000, 800)):
        colour_at = draw(folder, "ridge", "--hour", hour)
        assert colour_at(shaded, 10, 700)[0] < 0.75 * colour_at(sunny, 10, 700)[0]


def test_the_sun_rises_in_the_east_and_the_moon_lights_the_night():
    assert daylight(6).toward_disc == pytest.approx((1, 0, 0), abs=1e-9)
    assert daylight(12).toward_disc == pytest.approx((0, np.sin(np.radians(54)), np.cos(np.radians(54))), abs=1e-9)
    assert daylight(0).toward_light[1] > 0.5
    assert 0 < sum(daylight(0).direct) < sum(daylight(12).direct) / 4


def test_another_island_stands_on_the_horizon(folder):
    colour_at = draw(folder, "out")
    land = colour_at(3085, 55, 600, 3)
    sea = colour_at(1700, 0, 600)
    sky = colour_at(3085, 400, 600, 3)
    assert land[0] > land[2]
    assert sea[2] > sea[0] + 30
    assert sky[2] > sky[0]


def test_the_chunk_overlay_shows_what_is_resident(folder):
    near, far = (
        draw(folder, view, "--overlay", "chunks", "--overlay", "ring")(335, 10, 200) for view in ("near", "far")
    )
    assert near[1] > near[0] + 30
    assert abs(far[1] - far[0]) < 15


def test_the_tour_flies_every_island_twice_and_leaks_nothing(folder):
    report = json.loads(pyrelago("profile", folder, "--tour", "--size", "160x90", "--json", fresh=True).stdout)
    assert report["frames"] == 2 * 2 * 70
    assert 0 < report["update_ms"]["p50"] <= report["update_ms"]["p99"] <= report["update_ms"]["max"]
    assert 4 < report["draw_calls_max"] <= 12
    assert report["gpu_mb_max"] > 20 * (600**2 + 300**2) / 2**20
    assert 0 < report["texture_mb_max"] < report["gpu_mb_max"] < report["gpu_budget_mb"] == 8192
    assert min(report[key]["max"] for key in ("texture_upload_ms", "texture_upload_cpu_ms")) > 0
    assert (report["leaked_gpu_objects"], len(report["ram_mb_by_lap"]), report["damaged_files"]) == (0, 2, [])


def test_the_tour_sees_a_leak_that_the_renderer_does_not_know_of(folder):
    leaky = (
        "from pyrelago.editor.render.headless import gl_context\n"
        "with gl_context():\n"
        "    from OpenGL import GL\n"
        "    from pyrelago.editor.profiler.tour import profile_tour\n"
        "    from pyrelago.world import open_world\n"
        "    leak = lambda stage, share: GL.glBindTexture(GL.GL_TEXTURE_2D, GL.glGenTextures(1))\n"
        f"    print(profile_tour(open_world({str(folder)!r}), 1, (16, 9), leak)['leaked_gpu_objects'])"
    )
    assert pyrelago(code=leaky).stdout == "2\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["profile"], "--tour"),
        (["profile", "--tour", "--laps", 0], "--laps"),
        (["render", "a.png", "--hour", 25], "hour"),
    ],
)
def test_a_bad_option_is_named(folder, arguments, cause):
    assert cause in pyrelago(arguments[0], folder, *arguments[1:], status=2).stderr


def test_info_counts_plants_and_prototypes(folder):
    described = json.loads(pyrelago("info", folder, "--json").stdout)
    assert ([island["plants"] for island in described["islands"]], described["prototypes"]) == ([1200, 1200], 1)
