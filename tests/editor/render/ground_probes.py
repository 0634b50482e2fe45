"""Pictures of textured ground, and what its streaming holds. They need a context with no display."""

import pickle
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.render.gl.context import shared_egl_context
from pyrelago.editor.render.headless import gl_context
from pyrelago.editor.render.quality import LOW, MEDIUM
from pyrelago.editor.scene.camera import HALF_HEIGHT, Camera
from pyrelago.streaming.budget import MemoryType, total_bytes
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world import Material, edit_texture, import_texture
from pyrelago.world.assets.files import AssetFile
from pyrelago.world.model.document import Document
from tests.ground_files import bump_normals, save_image, stripes
from tests.support import GRASS, ROCK, with_island_copy, world_of

SIDE_PX = 128
SHAPE = (96, 96)
QUALITIES = {"moving": LOW._replace(scale=1), "resting": LOW._replace(scale=1, simple_ground=False)}
RED, GREEN, BLUE, GREY = (200, 30, 30), (30, 200, 30), (30, 30, 200), (128, 128, 128)
HOUR = 14


def above(width_m, x=48, z=48):
    return Camera.top_view((x, 10, z), width_m / 2 / HALF_HEIGHT)


def facing(bearing_deg):
    """A camera that sees 8 m of one of the tower's walls, square on."""
    away_m = 17 + 4 / HALF_HEIGHT
    turn = np.radians(bearing_deg)
    return Camera((48 - away_m * np.sin(turn), 40, 48 + away_m * np.cos(turn)), bearing_deg, 0, 10)


class GroundRig:
    def __init__(self, workers, folder):
        from pyrelago.editor.render.gl.targets import RenderTarget
        from pyrelago.editor.render.renderer import Renderer

        self.folder = folder
        self.session = Session(workers, Document(world_of(SHAPE, 1)))
        self.session.view_options.set_hour(HOUR)
        self.renderer = Renderer(shared_egl_context())
        self.target = RenderTarget(self.renderer.pool)

    def textured(self, world, name, colour, normal=None, **options):
        normal = None if normal is None else save_image(self.folder / "normal.png", normal)
        colour = save_image(self.folder / "colour.png", colour)
        return import_texture(world, colour, material=name, normal=normal, **options)

    def scene(self, world):
        self.session.document.edit("Probe", world)
        self.session.workers.finish()
        return self.session.scene()

    def draw(self, scene, camera, quality=QUALITIES["resting"]):
        self.renderer.draw(replace(scene, camera=camera), self.target.framebuffer((SIDE_PX, SIDE_PX)), quality)
        return self.target.read_rgb().astype(float)

    def picture(self, world, camera, quality=QUALITIES["resting"]):
        scene = self.scene(world)
        assert self.renderer.upload(scene)
        return self.draw(scene, camera, quality)

    def stream(self, world, watch=lambda scene: None):
        """Upload as the window does, and return the most bytes that textures took meanwhile."""
        scene = self.scene(world)
        most = 0
        while not self.renderer.upload(scene, 0.002):
            most = max(most, self.texture_bytes())
            watch(scene)
            time.sleep(0.001)
        return max(most, self.texture_bytes())

    def texture_bytes(self, memory=MemoryType.GPU):
        return total_bytes((use for use in self.renderer.memory_uses() if use.kind.endswith("textures")), memory)


def layout_pictures(rig):
    level = world_of(SHAPE, 1, material=ROCK)
    quarters = np.array([[RED, GREEN], [BLUE, GREY]], np.uint8).repeat(16, 0).repeat(32, 1)
    world = rig.textured(level, "rock", quarters, tile_m=8, regular=True)
    found = {name: rig.picture(world, above(8, 52, 52), quality) for name, quality in QUALITIES.items()}
    with mock.patch.multiple(rig.renderer.allocator, software=False, anisotropy=8):  # as on a graphics card
        rig.renderer.release()
        found["full"] = rig.picture(world, above(8, 52, 52), MEDIUM)
    rig.renderer.release()
    blotches = np.random.default_rng(0).integers(40, 220, (8, 8), np.uint8)
    world = rig.textured(level, "rock", blotches, tile_m=4)
    for name, quality in QUALITIES.items():
        found[name, "shuffled"] = rig.picture(world, above(32), quality)
    found["rows"] = rig.picture(edit_texture(world, "rock", regular=True), above(32))
    return found


def distance_pictures(rig):
    level = world_of(SHAPE, 1, material=ROCK)
    world = rig.textured(level, "rock", stripes((250, 20, 20), (20, 60, 20)), tile_m=0.1)
    flat = rig.textured(level, "rock", stripes(*[world.palette[ROCK].rgb] * 2))
    scene = rig.scene(world)
    rig.renderer.upload(replace(scene, frozen_at=(5000, 5000)))
    beyond = rig.draw(replace(scene, frozen_at=(5000, 5000)), above(60))
    return {"fine": rig.picture(world, above(60)), "beyond": beyond, "flat": rig.picture(flat, above(60))}


def border_picture(rig):
    """The border runs north and south at x = 47.5. Red is high and low in turn, a metre each."""
    world = world_of(SHAPE, 1, material=np.where(np.arange(96) < 48, ROCK, GRASS))
    world = rig.textured(world, "rock", stripes((*RED, 255), (*RED, 0), count=1), tile_m=2, regular=True)
    world = rig.textured(world, "dry-grass", stripes((*BLUE, 127), (*BLUE, 128)))
    return rig.picture(world, above(32))


def bump_pictures(rig):
    """For the ground and each wall of a tower: the bumps' height as brightness, and then lit through their normals."""
    rows, columns = np.abs(np.indices(SHAPE) - 48)
    tower = world_of(SHAPE, 1, material=ROCK, height=10 + 15 * (18.5 - np.maximum(rows, columns)).clip(0, 4))
    waves = np.sin(np.arange(64) * np.pi / 16)
    height = np.uint8(128 - 100 * np.outer(waves, waves))
    shown = rig.textured(tower, "rock", np.dstack([height] * 4), np.full((4, 4, 3), (128, 128, 255), np.uint8))
    lit = rig.textured(tower, "rock", np.dstack([np.full((64, 64, 3), 128, np.uint8), height]), bump_normals())
    beds = rig.textured(tower, "rock", stripes(RED, BLUE, count=1), tile_m=4, regular=True)
    cameras = {"ground": above(8, 48, 85), **{bearing: facing(bearing) for bearing in (0, 90)}}
    pictures = [{name: rig.picture(world, camera) for name, camera in cameras.items()} for world in (shown, lit)]
    found = {name: (pictures[0][name], pictures[1][name], camera.axes) for name, camera in cameras.items()}
    found["beds"] = [rig.picture(beds, facing(bearing)) for bearing in (0, 90, 180, 270)]
    return found


def streaming(rig):
    """Rock has lines that only its 1,024 pixels can show. Eight more textures wait in the palette."""
    found = {}
    world = with_island_copy(world_of(SHAPE, 1, material=GRASS), "twin", (5000, 0))
    world = rig.textured(replace(world, home="island"), "rock", stripes(RED, BLUE, 1024, 512), tile_m=100, regular=True)
    for number in range(8):
        world = world.with_material(Material(name=f"extra {number}"))
        world = rig.textured(world, f"extra {number}", stripes((0, 100 + number, 0), (0, 200, 0), 8))

    def painted(world, materials):
        return world.with_island(world.island().with_values(material=np.broadcast_to(materials, SHAPE)))

    def watch(scene):
        picture = rig.draw(scene, above(1))
        if not contrasts or abs(picture[..., 0].std() - contrasts[-1]) > 10:
            contrasts.append(picture[..., 0].std())

    rig.renderer.release()
    found["unpainted"] = rig.stream(world)
    world = painted(world, ROCK)
    contrasts = []
    found["painted"] = rig.stream(world, watch)
    watch(rig.scene(world))
    found["contrasts"] = contrasts
    found["left in RAM"] = rig.texture_bytes(MemoryType.RAM)

    columns = np.arange(96)
    crowded = painted(world, np.where(columns < 16, 12 + columns // 2, ROCK))
    contrasts = []
    rig.stream(crowded, watch)
    found["contrasts while growing"] = contrasts
    found["last painted"] = rig.picture(crowded, above(0.2, 14.5))

    tight = crowded.with_settings(gpu_gb=0.1)
    found["tight"] = rig.stream(tight)
    found["tight picture"] = rig.picture(tight, above(1))

    path = world.palette[ROCK].texture.colour
    damaged = replace(world, art={**world.art, path: AssetFile.from_bytes(b"junk")})
    found["damaged"] = rig.picture(damaged, above(1)), rig.renderer.errors
    rig.scene(world)
    rig.session.travel_to(world.island("twin"))
    found["elsewhere"] = rig.stream(world)
    return found


def main(folder):
    with gl_context(), closing(WorkerPool()) as workers:
        rig = GroundRig(workers, Path(folder))
        probes = layout_pictures, distance_pictures, border_picture, bump_pictures, streaming
        Path(folder, "found").write_bytes(pickle.dumps({probe.__name__: probe(rig) for probe in probes}))
