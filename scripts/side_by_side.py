"""Draws the demo's burning street and forest from one place each: in the editor's game view, and in real Godot."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from pyrelago.editor.render.headless import pictures
from pyrelago.editor.session.still import staged, still_scene
from pyrelago.editor.session.view.camera import Camera
from pyrelago.fire.islands import islands_alight
from pyrelago.world import demo_world
from pyrelago.world.surface import height_at
from tests.godot.engine import exported, run
from tests.godot.picture import IN_GODOT

SIZE = (720, 405)
SHOTS = (  # the scenario and its time; east and south of its ignition, and above the ground; bearing, pitch and hour
    ("town", 58, (24, 14, 2.2), (62, -6, 17.3)),
    ("forest", 283, (136, 20, 9), (296, -5, 16)),
)


def main(path: str) -> None:
    world, rows = demo_world(), []
    for name, time_s, (east_m, south_m, up_m), (bearing, pitch, hour) in SHOTS:
        world = world.with_scenario(scenario := world.scenario(name).replace(crowds=()))  # only fires are compared
        island, x, z = (
            islands_alight(world, scenario)[0],
            scenario.ignitions[0].x + east_m,
            scenario.ignitions[0].z + south_m,
        )
        camera = Camera((x, height_at(island, x, z) + up_m, z), bearing, pitch, 10)
        scene = replace(still_scene(world, scenario.replace(view=camera.to_view()), time_s, hour=hour), game=True)
        (ours,) = pictures(staged(world, [scene]), SIZE)
        with tempfile.TemporaryDirectory() as folder:
            view = {"eye": camera.eye, "bearing": bearing, "pitch": pitch, "hour": hour, "size": SIZE}
            project, picture = exported(world, Path(folder), island.name), f"{folder}/picture.png"
            run(project, IN_GODOT, drawn=True, bare=True, name=name, time_s=time_s, picture=picture, **view)
            rows.append(np.hstack([ours, Image.open(picture).convert("RGB")]))
    Image.fromarray(np.vstack(rows)).save(path, quality=88)


if __name__ == "__main__":
    main(sys.argv[1])
