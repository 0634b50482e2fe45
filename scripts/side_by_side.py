"""Draws the demo's burning street and forest from one place each: in the editor's game view, and in real Godot."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from pyrelago.editor.app.session.still import still_scene, with_fire_frames
from pyrelago.editor.render.headless import render_pictures
from pyrelago.editor.scene.camera import Camera
from pyrelago.fire.solver.islands import lit_islands
from pyrelago.world import demo_world
from pyrelago.world.terrain.surface import height_at
from tests.godot.engine import export_project, run_script
from tests.godot.screenshot import SCREENSHOT_SCRIPT

SIZE = (720, 405)
SHOTS = (  # the scenario and its time; east and south of its ignition, and above the ground; bearing, pitch and hour
    ("town", 58, (24, 14, 2.2), (62, -6, 17.3)),
    ("forest", 283, (136, 20, 9), (296, -5, 16)),
)


def main(path: str) -> None:
    world = demo_world()
    rows = []
    for name, time_s, (east_m, south_m, up_m), (bearing, pitch, hour) in SHOTS:
        world = world.with_scenario(scenario := world.scenario(name).replace(crowds=()))  # only fires are compared
        island = lit_islands(world, scenario)[0]
        x = scenario.ignitions[0].x + east_m
        z = scenario.ignitions[0].z + south_m
        camera = Camera((x, height_at(island, x, z) + up_m, z), bearing, pitch, 10)
        scene = replace(still_scene(world, scenario.replace(view=camera.to_view()), time_s, hour=hour), game_view=True)
        (ours,) = render_pictures(with_fire_frames(world, [scene]), SIZE)
        with tempfile.TemporaryDirectory() as folder:
            view = {"eye": camera.eye, "bearing": bearing, "pitch": pitch, "hour": hour, "size": SIZE}
            project = export_project(world, Path(folder), island.name)
            picture = f"{folder}/picture.png"
            run_script(
                project, SCREENSHOT_SCRIPT, drawn=True, bare=True, name=name, time_s=time_s, picture=picture, **view
            )
            rows.append(np.hstack([ours, Image.open(picture).convert("RGB")]))
    Image.fromarray(np.vstack(rows)).save(path, quality=88)


if __name__ == "__main__":
    main(sys.argv[1])
