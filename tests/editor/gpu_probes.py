"""Measurements that read the GPU back. They need a context with no display, so they run in a process of their own."""

import json
from contextlib import closing
from dataclasses import replace

import numpy as np

from pyrelago.editor.render.headless import gl_context
from pyrelago.editor.render.quality import HIGH, LOW
from pyrelago.editor.session.session import Session
from pyrelago.editor.session.still import staged, still_scene
from pyrelago.fire import burn
from pyrelago.streaming.workers import Workers
from pyrelago.world import Water, WindKey
from pyrelago.world.document import Document
from pyrelago.world.scenario import View
from tests.support import FOREST, GRASS, ROCK, built, lit, prop, rough_world, world_of

VIEW = View(target=(100, 10, 100), distance_m=30, pitch_deg=50)


class Bench:
    """A round patch of grass in rock, all alight, with the player in its middle."""

    def __init__(self, quality, bearing=90):
        from pyrelago.editor.render.renderer import Renderer
        from pyrelago.editor.render.target import Target

        patch = np.hypot(*(np.indices((200, 200)) - 100)) < 7
        self.world = world_of((200, 200), 1, material=np.where(patch, GRASS, ROCK))
        scenario = lit({"x": 100, "z": 100, "radius_m": 8}, wind=(8, bearing), view=VIEW)
        self.scene = replace(still_scene(self.world, scenario, 3), marker=(100, 100))
        self.renderer, self.quality = Renderer(), quality._replace(scale=1)
        self.screen = Target(self.renderer.pool).sized((96, 64))
        self.renderer.upload(self.scene)
        self.shown = staged(self.world, iter(lambda: self.scene, None))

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
        return self.renderer.fire.near.fluid

    def middle_of(self, channel):
        values, (west, north, side_m) = self.fluid.fields.latest.values()[..., channel], self.fluid.square
        rows, columns = (np.indices(values.shape) + 0.5) * side_m / len(values)
        return [west + np.average(columns, weights=values), north + np.average(rows, weights=values)]


def divergence(quality):
    """Root mean square, before and after the projection, in a step of a running fire."""
    bench = Bench(quality).play(8)
    fluid, painter = bench.fluid, bench.renderer._painter

    def measured():
        painter.send()
        east, south = np.moveaxis(fluid.velocity.latest.values()[..., :2], -1, 0)
        return float(np.sqrt(np.mean((np.diff(east, axis=1)[1:] + np.diff(south, axis=0)[:, 1:])[:-1, :-1] ** 2)))

    own = fluid.stir(bench.renderer._constants, 0.1, bench.scene.clock_s + 0.1)
    before = measured()
    fluid.project(own)
    return before, measured()


def smoke(bearing):
    bench = Bench(LOW, bearing).play(40)
    embers = bench.fluid.embers.latest.values().reshape(-1, 4)
    flying = embers[embers[:, 3] > 0]
    return {"smoke": bench.middle_of(0), "reaction": bench.middle_of(2), "embers": flying[:, :3].mean(0).tolist()}


def shift():
    bench = Bench(LOW).play(20)
    before, old = bench.fluid.fields.latest.values(), bench.fluid.square
    bench.draw(marker=(107.3, 95.1), clock_s=bench.scene.clock_s + 1e-5)  # at a standstill it would warm up again
    after, new = bench.fluid.fields.latest.values(), bench.fluid.square
    across, down = ((new[axis] - old[axis]) / old.side_m * len(before) for axis in (0, 1))
    moved = np.roll(after, (round(down), round(across)), (0, 1))[40:-40, 40:-40, :3]
    return {
        "texels": [across, down],
        "most": float(before[..., 0].max()),
        "error": float(abs(moved - before[40:-40, 40:-40, :3]).max()),
    }


def jump():
    """The frames until it is warm, the reaction after each jump, and the collider within the patch and outside it."""
    bench, frames, reactions = Bench(LOW).play(6), [], []
    for changes in ({"time_s": 23, "clock_s": 1}, {"time_s": 2}, {"marker": (100, 160)}, {"marker": (100, 100)}):
        frames.append(1)
        bench.draw(**changes)
        while not bench.renderer.settled:
            bench.draw()
            frames[-1] += 1
        reactions.append(float(bench.fluid.fields.latest.values()[..., 2].max()))
    collider = bench.play(3).renderer.fire.near.collider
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
    """Through the editor's own preview. Returns its result, and whether the front scan reads that."""
    from pyrelago.editor.render.renderer import Renderer
    from pyrelago.editor.render.target import Target

    renderer, world = Renderer(), world.with_scenario(scenario)
    screen = Target(renderer.pool).sized((16, 16))
    with closing(Workers()) as workers:
        session = Session(workers, Document(world))
        session.gpu_spread.toggle()
        session.playhead.seek(time_s)
        workers.finish()
        renderer.upload(session.scene())
        while session.gpu_spread.spreading.whole_to_s < time_s:
            renderer.draw(session.scene(), screen, LOW)
            while renderer.fire.read_parts:
                session.gpu_spread.hear(renderer.fire.read_parts.pop(0))
        workers.finish()
        scanned = session.stage.blaze.burn_map.arrival is session.gpu_spread.spreading.arrival
    renderer.release()
    return session.gpu_spread.spreading, scanned


def spread():
    level, turning = world_of((150, 150)), (WindKey(time_s=90, speed_m_s=7, bearing_deg=200),)
    path = np.where(abs(np.indices((150, 150))[0] - 75.5) < 1, GRASS, FOREST)
    wall = prop("wall", (0.3, 2, 120), flammability=0, solid=True)
    cases = {
        "calm": (level, lit((150, 150)), 300),
        "wind": (level, lit((40, 240), wind=(9, 55)), 130),
        "gale": (level, lit((20, 200), wind=(20, 70)), 60),
        "path": (world_of((150, 150), material=path), lit((20, 150), wind=(6, 90)), 150),
        "rough": (rough_world(1, (150, 150)), lit({"x": 150, "z": 150, "radius_m": 5}, wind=(4, 300)), 200),
        "turning": (level, lit((80, 60), wind=(6, 90), wind_keys=turning, gusts=0.3), 150),
        "water": (level, lit((150, 150), water=[Water(x=190, z=150, radius_m=16, time_s=20)]), 300),
        "village": (built(level, ("hay", 150, 150), ("barn", 170, 150)), lit((150, 150), wind=(5, 90)), 120),
        "wall": (built(level, ("wall", 171, 150), prefabs=[wall]), lit((150, 150)), 300),
        "reach": (level, lit({"x": 150, "z": 150, "reach_m": 70}), 320),
    }
    found = {}
    for name, (world, scenario, time_s) in cases.items():
        spreading, scanned = spread_on_the_gpu(world, scenario, time_s)
        ours, solved = spreading.arrival.read() <= time_s, burn(world, scenario).arrival <= time_s
        found[name] = {
            "error": (ours ^ solved).sum() / (ours | solved).sum(),
            "cells": int(solved.sum()),
            "seeded": int((spreading.maps.extras[..., 2] <= time_s).sum()),
            "scanned": scanned,
        }
    return found


def firebreaks():
    """For a straight break and a diagonal one, each one cell wide: how much burns before it, and how much beyond."""
    rows, columns, found = *np.indices((60, 60)), []
    for across in (columns - 30, rows + columns - 60):
        world = world_of((60, 60), flammability=across != 0)
        ours = spread_on_the_gpu(world, lit((20, 40), wind=(4, 110)), 900)[0].arrival.read()
        found.append([float(np.isfinite(ours[side]).mean()) for side in (across < 0, across >= 0)])
    return found


def allocations():
    """What the meter counts for a steady frame, and for one at another size."""
    from pyrelago.editor.render.driver import metered

    bench = Bench(LOW).play(5)
    with metered() as meter:
        bench.play(3)
        steady = meter.allocations
        bench.renderer.draw(bench.scene, bench.screen, bench.quality._replace(scale=0.5))
    return steady, meter.allocations


def main(*names):
    probes = {
        "divergence": lambda: {"low": divergence(LOW), "high": divergence(HIGH)},
        "smoke": lambda: {bearing: smoke(bearing) for bearing in (90, 0)},
        **{probe.__name__: probe for probe in (shift, jump, spread, firebreaks, allocations)},
    }
    with gl_context():
        print(json.dumps({name: probes[name]() for name in names or probes}))
