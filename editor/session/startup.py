"""The slow work of getting a world ready to edit. It runs on a worker, behind the loading screen."""

import os
import shutil
from importlib.metadata import version
from pathlib import Path

import platformdirs

from pyrelago.editor.session import relief
from pyrelago.fire.burning import warm_up
from pyrelago.world.errors import InputError
from pyrelago.world.generate.demo import EDITION, demo_world
from pyrelago.world.grid import Rect
from pyrelago.world.model import World
from pyrelago.world.noise import patches
from pyrelago.world.progress import Progress
from pyrelago.world.storage.load import open_world
from pyrelago.world.storage.save import save_world


def compile_kernels() -> None:
    """Those that the main thread would otherwise wait for, in the middle of a first stroke or a first fire."""
    patches(Rect(0, 0, 1, 1), 1.0, seed=0, octaves=1)
    relief.warm_up()
    warm_up()


def cached_demo(progress: Progress) -> World:
    """The demo is generated once, and after that read from the cache."""
    cache = platformdirs.user_cache_path("pyrelago")
    folder = cache / f"demo-{version('pyrelago')}-{EDITION}"
    try:
        return _whole(folder)
    except InputError:
        world = demo_world(progress=progress)
    for old in cache.glob("demo-*"):
        shutil.rmtree(old, ignore_errors=True)
    try:
        save_world(world, folder, progress)
    except InputError:
        shutil.rmtree(folder, ignore_errors=True)  # with no cache, the next start is just slower
    return world


def _whole(folder: Path) -> World:
    """A cache may be thinned out by a cleaner. Counting its files finds that far sooner than reading them would."""
    world = open_world(folder)
    shelves = [(*(layer.regions for layer in island.layers.values()), island.plants.chunks) for island in world.islands]
    expected = len(world.prototypes) + sum(len(shelf) for island in shelves for shelf in island)
    if sum(not name.startswith(("overview", "world")) for _, _, names in os.walk(folder) for name in names) < expected:
        raise InputError(f"{folder} has lost files.")
    return world
