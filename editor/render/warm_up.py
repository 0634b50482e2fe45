"""Compiles numba kernels before the first frame and brush stroke. It makes no GL call, so a worker can run it."""

import numpy as np

from pyrelago.editor.render.terrain import texels
from pyrelago.editor.render.terrain.near_textures import distance_to_gap
from pyrelago.editor.render.terrain.patches import PatchTree
from pyrelago.editor.render.vegetation.culling import (
    PROTOTYPE_SHAPE,
    CullingView,
    collect_shadow_casters,
    cull_plants,
    group_by_chunk,
)
from pyrelago.editor.render.vegetation.plant_pass import empty_batches
from pyrelago.editor.scene.scenery import relief
from pyrelago.fire.solver.wind.weather import scenario_wind_at
from pyrelago.streaming.vegetation import PLANT_INSTANCE
from pyrelago.world.core.arrays import read_only
from pyrelago.world.core.grid import Grid, Rect
from pyrelago.world.core.noise import noise_over_rect
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.brushes import bucket, paints
from pyrelago.world.modifiers.core import segments
from pyrelago.world.modifiers.water import basin
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.scenario.settings import FireSettings


def compile_editing_kernels(progress: Progress = no_progress) -> None:
    """Compile the kernels for drawing and for brushes, or load them from the cache. The solver's are left out."""
    steps = (
        compile_drawing_kernels,
        bucket.warm_up,
        segments.warm_up,
        basin.warm_up,
        lambda: paints.box_means(np.zeros((1, 3, 3), np.float32), 1),
        lambda: noise_over_rect(Rect(0, 0, 1, 1), 1.0, seed=0, octaves=1),
    )
    for step in track_progress(steps, "Compiling", progress):
        step()


def compile_drawing_kernels() -> None:
    """Compile the kernels that a frame needs, by calling each with tiny arguments of the real types."""
    relief.warm_up()
    scenario_wind_at(FireSettings(), Scenario(name="warm-up"), 0.0)
    values = np.zeros((2, 2), np.float32)
    frustum = np.zeros((4, 4))
    tree = PatchTree(Grid(2, 2))
    texels.surface_texels(values, values, 1.0)
    texels.mean_ground_texels(values.astype(np.uint8), np.zeros(1, np.uint32), 0, 0, 1)
    texels.arrival_texels(values)
    distance_to_gap(values > 0, 1.0, 0.0, 0.0, 1.0)
    tree.widen_bounds(values, 0, 0)
    tree.visible((0.0, 0.0, 0.0), 0, frustum, 1, (0.0, 0.0, 0.0, 0.0))

    plants = np.empty(0, PLANT_INSTANCE)
    shapes = np.zeros(1, PROTOTYPE_SHAPE)
    batches = empty_batches(1)
    groups = group_by_chunk(plants, 0, 0, shapes)
    wind = read_only(np.zeros((1, 1, 3), np.float32))
    view = CullingView((0.0,) * 3, (0.0,) * 2, (0.0,) * 3, (0.0,) * 2, *(1.0,) * 7)
    collect_shadow_casters(plants, groups, shapes, 0.0, 0.0, 0.0, batches[0])
    cull_plants(plants, groups, values > 0, shapes, frustum, wind, view, batches, np.zeros(len(batches), np.int64))
