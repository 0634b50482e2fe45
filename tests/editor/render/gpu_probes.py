"""Measurements that read the GPU back. They need a context with no display, so they run in a process of their own."""

import json
from contextlib import closing
from dataclasses import replace

import numpy as np

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.session.still import still_scene, with_fire_frames
from pyrelago.editor.features.gpu_spread.gpu_spread import GpuSpread
from pyrelago.editor.render.headless import gl_context
from pyrelago.editor.render.quality import HIGH, LOW
from pyrelago.fire import burn
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world import Water, WindKey
from pyrelago.world.model.document import Document
from pyrelago.world.scenario.scenario import ScenarioView
from tests.support import (
    FOREST,
    GRASS,
    ROCK,
    one_part_prefab,
    rough_world,
    scenario_at,
    with_placements,
    with_standard_fuels,
    world_of,
)

VIEW = ScenarioView(target=(100, 10, 100), distance_m=30, pitch_deg=50)


def read_floats(target):
    """Return a render target's picture as four floats a texel, bottom row first."""
    from OpenGL import GL  # only once `gl_context` has chosen PyOpenGL's platform

    handle, size = target._framebuffer
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, handle)
    values = np.empty((*size[::-1], 4), np.float32)
    GL.glReadPixels(0, 0, *size, GL.GL_RGBA, GL.GL_FLOAT, values)
    return values


class FluidRig:
    """A renderer and its scene: a round patch of burning grass in rock, with the player in its middle."""

    def __init__(self, quality, bearing=90):
        from pyrelago.editor.render.gl.targets import RenderTarget
        from pyrelago.editor.render.renderer import Renderer

        patch = np.hypot(*(np.indices((200, 200)) - 100)) < 7
        self.world = world_of((200, 200), 1, material=np.where(patch, GRASS, ROCK))
        scenario = scenario_at({"x": 100, "z": 100, "radius_m": 8}, wind=(8, bearing), view=VIEW)
        self.scene = replace(still_scene(self.world, scenario, 3), marker=(100, 100))
        self.renderer = Renderer()
        self.quality = quality._replace(scale=1)
        self.screen = RenderTarget(self.renderer.pool).framebuffer((96, 64))
        self.renderer.upload(self.scene)
        self.shown = with_fire_frames(self.world, iter(lambda: self.scene, None))

    def draw(self, **changes):
        self.scene = replace(self.scene, **changes)
        self.scene = next(self.shown)
        self.renderer.draw(self.scene, self.screen, self.quality)

    def play(self, frames):
        for _ in range(frames):
            self.draw(clock_s=self.scene.clock_s + 0.1)
        return self

    @property
    def fluid(self):
        return self.renderer.fire.fluid_pass.fluid

    def centroid(self, channel):
        values = read_floats(self.fluid.fields.latest)[..., channel]
        west, north, side_m = self.fluid.square
        rows, columns = (np.indices(values.shape) + 0.5) * side_m / len(values)
        return [west + np.average(columns, weights=values), north + np.average(rows, weights=values)]


def divergence(quality):
    """Return the fluid's RMS divergence before and after the projection, in a step of a running fire."""
    rig = FluidRig(quality).play(8)
    fluid = rig.fluid
    painter = rig.renderer._painter

    def measured():
        painter.submit()
        east, south = np.moveaxis(read_floats(fluid.velocity.latest)[..., :2], -1, 0)
        return float(np.sqrt(np.mean((np.diff(east, axis=1)[1:] + np.diff(south, axis=0)[:, 1:])[:-1, :-1] ** 2)))

    own = fluid.advect(rig.renderer._constants, 0.1, rig.scene.clock_s + 0.1)
    before = measured()
    fluid.project(own)
    return before, measured()


def smoke(bearing):
    rig = FluidRig(LOW, bearing).play(40)
    embers = read_floats(rig.fluid.embers.latest).reshape(-1, 4)
    flying = embers[embers[:, 3] > 0]
    return {"smoke": rig.centroid(0), "reaction": rig.centroid(2), "embers": flying[:, :3].mean(0).tolist()}


def shift():
    rig = FluidRig(LOW).play(20)
    before = read_floats(rig.fluid.fields.latest)
    old = rig.fluid.square
    rig.draw(marker=(107.3, 95.1), clock_s=rig.scene.clock_s + 1e-5)  # at a standstill it would warm up again
    after = read_floats(rig.fluid.fields.latest)
    new = rig.fluid.square
    across, down = ((new[axis] - old[axis]) / old.side_m * len(before) for axis in (0, 1))
    moved = np.roll(after, (round(down), round(across)), (0, 1))[40:-40, 40:-40, :3]
    return {
        "texels": [across, down],
        "most": float(before[..., 0].max()),
        "error": float(abs(moved - before[40:-40, 40:-40, :3]).max()),
    }


def jump():
    """Return the frames to settle and the reaction after each jump, and the collider in and outside the patch."""
    rig = FluidRig(LOW).play(6)
    frames = []
    reactions = []
    for changes in ({"time_s": 23, "clock_s": 1}, {"time_s": 2}, {"marker": (100, 160)}, {"marker": (100, 100)}):
        frames.append(1)
        rig.draw(**changes)
        while not rig.renderer.settled:
            rig.draw()
            frames[-1] += 1
        reactions.append(float(read_floats(rig.fluid.fields.latest)[..., 2].max()))
    collider = rig.play(3).renderer.fire.fluid_pass.collider
    inside, outside = (
        [collider.at(100 + r * np.cos(a), 100 + r * np.sin(a)) for a in np.arange(2, 4.3, 0.2)] for r in (4, 8.2)
    )
    return {
        "frames": frames,
        "reactions": reactions,
        "inside": float(np.mean(inside)),
        "outside": float(np.mean(outside)),
    }


def spread_on_the_gpu(world, scenario, time_s):
    """Run the editor's GPU preview. Return its burn map, and whether the front scan reads that."""
    from pyrelago.editor.render.gl.targets import RenderTarget
    from pyrelago.editor.render.renderer import Renderer

    renderer = Renderer()
    world = world.with_scenario(scenario)
    screen = RenderTarget(renderer.pool).framebuffer((16, 16))
    with closing(WorkerPool()) as workers:
        session = Session(workers, Document(world))
        session.extension(GpuSpread).toggle()
        session.playhead.seek(time_s)
        workers.finish()
        renderer.upload(session.scene())
        while session.extension(GpuSpread).burn_map.whole_to_s < time_s:
            renderer.draw(session.scene(), screen, LOW)
            while renderer.fire.read_parts:
                session.extension(GpuSpread).receive(renderer.fire.read_parts.pop(0))
        workers.finish()
        scanned = session.presenter.sources.burn_map.arrival is session.extension(GpuSpread).burn_map.arrival
    renderer.release()
    return session.extension(GpuSpread).burn_map, scanned


def spread():
    level = world_of((150, 150))
    turning = (WindKey(time_s=90, speed_m_s=7, bearing_deg=200),)
    path = np.where(abs(np.indices((150, 150))[0] - 75.5) < 1, GRASS, FOREST)
    wall = one_part_prefab("wall", (0.3, 2, 120), flammability=0, solid=True)
    cases = {
        "calm": (level, scenario_at((150, 150)), 300),
        "wind": (level, scenario_at((40, 240), wind=(9, 55)), 130),
        "gale": (level, scenario_at((20, 200), wind=(20, 70)), 60),
        "path": (world_of((150, 150), material=path), scenario_at((20, 150), wind=(6, 90)), 150),
        "rough": (rough_world(1, (150, 150)), scenario_at({"x": 150, "z": 150, "radius_m": 5}, wind=(4, 300)), 200),
        "standard": (
            with_standard_fuels(rough_world(1, (150, 150)), (102, 145, 1, 122)),
            scenario_at({"x": 150, "z": 150, "radius_m": 5}, wind=(4, 300), pace=4),
            150,
        ),
        "turning": (level, scenario_at((80, 60), wind=(6, 90), wind_keys=turning, gusts=0.3), 150),
        "water": (level, scenario_at((150, 150), water=[Water(x=190, z=150, radius_m=16, time_s=20)]), 300),
        "village": (
            with_placements(level, ("hay", 150, 150), ("barn", 170, 150)),
            scenario_at((150, 150), wind=(5, 90)),
            120,
        ),
        "wall": (with_placements(level, ("wall", 171, 150), prefabs=[wall]), scenario_at((150, 150)), 300),
        "reach": (level, scenario_at({"x": 150, "z": 150, "reach_m": 70}), 320),
    }
    found = {}
    for name, (world, scenario, time_s) in cases.items():
        spreading, scanned = spread_on_the_gpu(world, scenario, time_s)
        ours = spreading.arrival.read() <= time_s
        solved = burn(world, scenario).arrival <= time_s
        found[name] = {
            "error": (ours ^ solved).sum() / (ours | solved).sum(),
            "cells": int(solved.sum()),
            "seeded": int((spreading.maps.extras[..., 2] <= time_s).sum()),
            "scanned": scanned,
        }
    return found


def firebreaks():
    """Return the shares that burn before and beyond a one-cell firebreak, for a straight and a diagonal one."""
    rows, columns = np.indices((60, 60))
    found = []
    for across in (columns - 30, rows + columns - 60):
        world = world_of((60, 60), flammability=across != 0)
        ours = spread_on_the_gpu(world, scenario_at((20, 40), wind=(4, 110)), 900)[0].arrival.read()
        found.append([float(np.isfinite(ours[side]).mean()) for side in (across < 0, across >= 0)])
    return found


def allocations():
    """Return the GPU allocations of a steady frame, and of one at another size."""
    from pyrelago.editor.render.gl.metering import meter_driver

    rig = FluidRig(LOW).play(5)
    with meter_driver() as meter:
        rig.play(3)
        steady = meter.allocations
        rig.renderer.draw(rig.scene, rig.screen, rig.quality._replace(scale=0.5))
    return steady, meter.allocations


def main(*names):
    probes = {
        "divergence": lambda: {"low": divergence(LOW), "high": divergence(HIGH)},
        "smoke": lambda: {bearing: smoke(bearing) for bearing in (90, 0)},
        **{probe.__name__: probe for probe in (shift, jump, spread, firebreaks, allocations)},
    }
    with gl_context():
        print(json.dumps({name: probes[name]() for name in names or probes}))
