"""Pictures of one place from one camera: in the editor's game view, and in the exported game in real Godot."""

from dataclasses import replace

import numpy as np
from PIL import Image

from pyrelago.editor.app.session.still import still_scene, with_fire_frames
from pyrelago.editor.render.headless import render_pictures
from tests.godot.engine import export_project, run_script

SCREENSHOT_SCRIPT = """
    root.size = Vector2i(given.size[0], given.size[1])
    RenderingServer.render_loop_enabled = false
    var game = load("res://game/game.tscn").instantiate()
    root.add_child(game)
    game.get_node("Guards").free()
    game.get_node("Player").free()
    game.get_node("Sight").free()
    game.get_node("Words").hide()
    game.set_process(false)
    level = game.get_node("Level")
    level.hour = given.hour
    level.auto_advance = false
    level.play_scenario(given.name)
    for at in given.times_s.size():
        level.advance(given.times_s[at] - level.time_s)
        var camera = await camera_at(Vector3(given.eye[0], given.eye[1], given.eye[2]))
        camera.rotation_degrees = Vector3(-given.pitch, -given.bearing, 0)
        camera.fov = 45
        level.smoke_at(camera.position)
        await create_timer(given.settle_s if level.time_s else 0.0).timeout
        RenderingServer.force_draw()
        RenderingServer.force_draw()
        root.get_texture().get_image().save_png(given.pictures[at])
"""


def godot_pictures(project, scenario_name, times_s, *, settle_s=2.0, **view):
    """Return the game's picture at each time. The view is an `eye`, a `bearing`, a `pitch`, an `hour` and a `size`."""
    paths = [str(project / f"picture-{number}.png") for number in range(len(times_s))]
    given = {"name": scenario_name, "times_s": times_s, "pictures": paths, "settle_s": settle_s}
    run_script(project, SCREENSHOT_SCRIPT, drawn=True, bare=True, **given, **view)
    return [np.asarray(Image.open(path).convert("RGB")) for path in paths]


def picture_pairs(world, scenario, times_s, hour, size, folder, **options):
    """Return the editor's picture and Godot's at each time, from a scenario's saved view. The game goes in `folder`."""
    scene = replace(still_scene(world, scenario, times_s[-1], hour=hour), game_view=True)
    scene = replace(scene, scenario=scenario.replace(ignitions=(), water=(), guards=()))  # which the editor marks
    ours = list(render_pictures(with_fire_frames(world, [replace(scene, time_s=time_s) for time_s in times_s]), size))
    camera = scene.camera
    view = {"eye": camera.eye, "bearing": camera.bearing_deg, "pitch": camera.pitch_deg, "hour": hour, "size": size}
    project = export_project(world, folder, scene.island.name)
    return list(zip(ours, godot_pictures(project, scenario.name, times_s, **view, **options), strict=True))
