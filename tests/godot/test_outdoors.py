"""The level's sky, sun and sea in a game that has none of its own, and then gets them."""

import numpy as np
import pytest

from tests.godot.engine import export_project, run_script
from tests.support import world_of

SCRIPT = """
    RenderingServer.render_loop_enabled = false
    root.size = Vector2i(160, 120)
    var early = DirectionalLight3D.new()
    root.add_child(early)
    level = load("res://level/level.tscn").instantiate()
    root.add_child(level)
    var camera = await camera_at(Vector3(200, 30, 200))
    camera.rotation_degrees = Vector3(-30, -90, 0)
    var look = func():
        await frames(3)
        RenderingServer.force_draw()
        var picture = root.get_texture().get_image()
        var colour_at = func(place):
            var colour = picture.get_pixelv(camera.unproject_position(place))
            return [colour.r8, colour.g8, colour.b8]
        var shown = func(node): return node.is_visible_in_tree()
        return {
            "sky": colour_at.call(Vector3(1200, 130, 200)),
            "far": colour_at.call(Vector3(4150, 0, 200)),
            "beyond": colour_at.call(Vector3(9000, 0, 200)),
            "deep": colour_at.call(Vector3(500, 0, 200)),
            "shallow": colour_at.call(Vector3(246, 0, 200)),
            "shore": range(-8, 8).map(func(step): return colour_at.call(Vector3(230 + 0.5 * step, 0, 200))),
            "suns": level.find_children("", "DirectionalLight3D", true, false).filter(shown).size(),
            "sea": level.find_child("Sea", true, false).is_visible_in_tree(),
        }
    var red = Environment.new()
    red.background_mode = Environment.BG_COLOR
    red.background_color = Color.RED
    result.early_sun = await look.call()
    early.free()
    var preview = SubViewport.new()
    preview.own_world_3d = true
    preview.add_child(DirectionalLight3D.new())
    root.add_child(preview)
    result.bare = await look.call()
    level.hour = 0.0
    result.night = await look.call()
    level.hour = 16.0

    camera.environment = red
    result.camera_environment = await look.call()
    camera.environment = null
    var own = [WorldEnvironment.new(), DirectionalLight3D.new(), MeshInstance3D.new()]
    own[0].environment = red
    own.map(root.add_child)
    own[2].mesh = PlaneMesh.new()
    own[2].mesh.size = Vector2(5000, 5000)
    result.own = await look.call()
    level.sun = level.Outdoors.Presence.ON
    level.sea = level.Outdoors.Presence.ON
    result.forced = await look.call()
    level.sun = level.Outdoors.Presence.AUTOMATIC
    level.sea = level.Outdoors.Presence.AUTOMATIC
    own.map(func(node): node.free())
    result.bare_again = await look.call()

    level.sea_material = StandardMaterial3D.new()
    level.sea_material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
    level.sea_material.albedo_color = Color.YELLOW
    result.material = await look.call()
    level.automatic_sky = false
    level.sun = level.Outdoors.Presence.OFF
    level.sea = level.Outdoors.Presence.OFF
    result.off = await look.call()
    level.automatic_sky = true
    await frames(2)
    level.free()
    result.is_sky_left = root.world_3d.fallback_environment != null
"""


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    beach = np.clip((230 - 8 * np.arange(50)) / 8, -40, 5)
    project = export_project(world_of((50, 50), 8.0, height=beach), tmp_path_factory.mktemp("outdoors"))
    return run_script(project, SCRIPT, drawn=True, bare=True)


@pytest.mark.parametrize("case", ["bare", "bare_again"])
def test_a_bare_game_has_a_sun_a_blue_sky_and_a_sea_with_turquoise_shallows_and_foam(found, case):
    seen = found[case]
    assert seen["suns"] == 2
    assert seen["sky"][2] > seen["sky"][0] + 40 > 120
    assert seen["deep"][2] > seen["deep"][1] + 25 > seen["deep"][0] + 50
    assert min(seen["shallow"][1:]) > max(seen["shallow"][0], seen["deep"][1]) + 30
    assert np.min(seen["shore"], axis=1).max() > 170


def test_haze_hides_the_default_far_plane(found):
    assert found["bare"]["far"] == pytest.approx(found["bare"]["beyond"], abs=5)


def test_the_hour_sets_the_light(found):
    assert max(found["night"]["sky"]) < 80 < min(found["bare"]["sky"])


def test_what_the_game_has_or_adds_later_is_not_doubled(found):
    assert found["early_sun"]["suns"] == found["own"]["suns"] == 0
    assert not found["own"]["sea"]
    for case in "own", "camera_environment":
        assert found[case]["sky"] == pytest.approx([255, 0, 0], abs=2)
    assert found["camera_environment"]["sea"]


def test_each_part_can_be_forced_or_turned_off_and_none_outlives_the_level(found):
    assert (found["forced"]["suns"], found["forced"]["sea"]) == (2, True)
    assert (found["off"]["suns"], found["off"]["sea"]) == (0, False)
    assert np.ptp(found["off"]["sky"]) < 3
    assert min(found["material"]["deep"][:2]) > found["material"]["deep"][2] + 100
    assert not found["is_sky_left"]
