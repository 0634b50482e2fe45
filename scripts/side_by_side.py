"""Draws a place from one camera, in the editor's game view and in real Godot.

`side_by_side.py FILE` draws the demo's burning street and forest as one picture. `side_by_side.py STEM WORLD SCENARIO
SECONDS` draws a world from a scenario's saved view, before its fire and at that time, as four whose names start so.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.defaults import initial_hour
from pyrelago.fire.solver.islands import lit_islands
from pyrelago.world import demo_world, open_world
from pyrelago.world.terrain.surface import height_at
from tests.godot.screenshot import picture_pairs

WORLD_SIZE = (960, 540)
SIZE = (720, 405)
SHOTS = (  # the scenario and its time; east and south of its ignition, and above the ground; bearing, pitch and hour
    ("town", 58, (24, 14, 2.2), (62, -6, 17.3)),
    ("forest", 283, (136, 20, 9), (296, -5, 16)),
)


def draw_demo(path: str) -> None:
    """Save the demo's pictures, with the editor's on the left."""
    world = demo_world()
    rows = []
    for name, time_s, (east_m, south_m, up_m), (bearing, pitch, hour) in SHOTS:
        world = world.with_scenario(scenario := world.scenario(name).replace(crowds=()))  # only fires are compared
        island = lit_islands(world, scenario)[0]
        x = scenario.ignitions[0].x + east_m
        z = scenario.ignitions[0].z + south_m
        camera = Camera((x, height_at(island, x, z) + up_m, z), bearing, pitch, 10)
        with tempfile.TemporaryDirectory() as folder:
            (pair,) = picture_pairs(world, scenario.replace(view=camera.to_view()), [time_s], hour, SIZE, Path(folder))
        rows.append(np.hstack(pair))
    Image.fromarray(np.vstack(rows)).save(path, quality=88)


def draw_world(stem: str, world_folder: str, scenario_name: str, seconds: str) -> None:
    """Save a world's four pictures."""
    world = open_world(world_folder)
    scenario = world.scenario(scenario_name)
    with tempfile.TemporaryDirectory() as folder:
        pairs = picture_pairs(world, scenario, [0, float(seconds)], initial_hour(scenario), WORLD_SIZE, Path(folder))
    for moment, pair in zip(("before", "fire"), pairs, strict=True):
        for program, picture in zip(("editor", "godot"), pair, strict=True):
            Image.fromarray(picture).save(f"{stem}-{program}-{moment}.png")


if __name__ == "__main__":
    (draw_demo if len(sys.argv) == 2 else draw_world)(*sys.argv[1:])
