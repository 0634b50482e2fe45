"""The slow work of getting a world ready to edit. It runs on a worker, behind the loading screen."""

import shutil
from importlib.metadata import version
from pathlib import Path

import platformdirs

from pyrelago.editor.session.opening import opening_island, opening_scenario
from pyrelago.fire.burning import warm_up
from pyrelago.world.errors import InputError
from pyrelago.world.generate.demo import demo_world
from pyrelago.world.grid import Rect
from pyrelago.world.model import World
from pyrelago.world.noise import patches
from pyrelago.world.progress import Progress
from pyrelago.world.storage.load import open_world
from pyrelago.world.storage.save import save_world


def compile_kernels(progress: Progress) -> None:
    """Those that the main thread would otherwise wait for, in the middle of a first stroke or a first fire."""
    progress("Compiling the solver (slow on a first start only)", 0.0)
    warm_up()
    patches(Rect(0, 0, 1, 1), 1.0, seed=0, octaves=1)


def open_checked(folder: Path, progress: Progress) -> World:
    """Open a world and check the island that it opens on, so that a damaged one never replaces what is open."""
    world = open_world(folder)
    opening_island(world, opening_scenario(world)).check_files(progress)
    return world


def cached_demo(progress: Progress) -> World:
    """The demo is generated once, and after that read from the cache."""
    folder = platformdirs.user_cache_path("pyrelago") / f"demo-{version('pyrelago')}"
    try:
        return open_checked(folder, progress)
    except InputError:
        world = demo_world(progress=progress)
    shutil.rmtree(folder, ignore_errors=True)
    try:
        save_world(world, folder, progress)
    except InputError:
        shutil.rmtree(folder, ignore_errors=True)  # with no cache, the next start is just slower
    return world
