"""The tour of islands that are painted with 16 textures of 2,048 pixels, under a wide budget and a tight one.

With --short it has one small island and only the wide budget. Otherwise it has the demo's nine.
"""

import sys
import tempfile
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.streaming import run
from pyrelago.world import Brush, Material, demo_world, flat_world, import_texture, paint, save_world
from pyrelago.world.assets.ground.images import ground_images
from pyrelago.world.assets.ground.patterns import PATTERNS

MATERIALS = 16
SIDE = 2048
BUDGETS_GB = (8, 1)


def with_textures(world, folder):
    """Enlarged patterns, with noise in every texel so that they decode as slowly as photographs."""
    random = np.random.default_rng(0)
    noise = random.integers(0, 8, (SIDE, SIDE, 4), np.uint8)
    for number, pattern in zip(range(MATERIALS), cycle(PATTERNS.values())):
        colour = "#" + random.integers(60, 200, 3, np.uint8).tobytes().hex()
        material = Material(name=f"{pattern.words.split()[0]} {number}", colour=colour)
        files = [folder / f"{number}-{kind}.png" for kind in ("colour", "normal")]
        for file, texels in zip(files, ground_images(material, {})[:2], strict=True):
            enlarged = texels.clip(0, 248).repeat(SIDE // len(texels), 0).repeat(SIDE // len(texels), 1)
            Image.fromarray(enlarged + np.roll(noise, number, 0)).save(file, compress_level=1)
        world = import_texture(world.with_material(material), files[0], material=material.name, normal=files[1])
    return world


def with_stripes(world):
    """A stripe of each texture across every island."""
    for island in world.islands:
        (west, north), (width, depth) = island.grid.origin, island.grid.extent_m
        brush = Brush(size_m=depth / (MATERIALS + 1), strength=100, falloff=0)
        for number, material in enumerate(world.palette[-MATERIALS:], 1):
            z = north + number * brush.size_m
            world = paint(world, "material", material.name, [(west, z), (west + width, z)], brush, island=island.name)
    return world


def main(*, short: bool) -> None:
    world = flat_world(600) if short else demo_world()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        world = with_stripes(with_textures(world, folder))
        for budget_gb in BUDGETS_GB[:1] if short else BUDGETS_GB:
            save_world(world.with_settings(gpu_gb=budget_gb), folder / "world", overwrite=True)
            command = "-P", "-m", "pyrelago.editor", "profile", folder / "world", "--tour", "--laps", 1, "--json"
            tour = run(*command, XDG_CACHE_HOME=folder / "cache")
            clock, cpu = tour["texture_upload_ms"], tour["texture_upload_cpu_ms"]
            print(f"{MATERIALS} textures of {SIDE} px and a budget of {budget_gb} GB, on {tour['renderer']}:")
            print(
                f"  video memory: at most {tour['gpu_mb_max']:,.0f} MB of {tour['gpu_budget_mb']:,.0f}, of which "
                f"{tour['texture_mb_max']:,.0f} are textures; {tour['leaked_gpu_objects']} objects leaked"
            )
            print(
                f"  a frame's textures, with allocation: at most {clock['max']:.2f} ms by the clock, "
                f"and {cpu['max']:.2f} ms of the thread's; 99th percentiles {clock['p99']:.2f} and {cpu['p99']:.2f}"
            )
            print(
                "  all have come {p50:.1f} s after travel began, and at worst {max:.1f} s".format(**tour["textures_s"])
            )


if __name__ == "__main__":
    main(short="--short" in sys.argv)
