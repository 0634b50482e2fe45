"""The slow work of getting a world ready to edit. It runs on a worker, behind the loading screen."""

import os
import shutil
from contextlib import suppress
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
from pyrelago.world.storage.manifest import MANIFEST_NAME
from pyrelago.world.storage.save import save_world


def compile_kernels() -> None:
    """Those that the main thread would otherwise wait for, in the middle of a first stroke or a first fire."""
    patches(Rect(0, 0, 1, 1), 1.0, seed=0, octaves=1)
    relief.warm_up()
    warm_up()


def cached_demo(progress: Progress) -> World:
    """The demo from the cache, or else newly generated."""
    try:
        return _whole(_demo_folder())
    except InputError:
        shutil.rmtree(_demo_folder(), ignore_errors=True)
        return demo_world(progress=progress)


def cache_demo(world: World, progress: Progress) -> None:
    """Unless it is there already. The designer need not wait for this: with no cache, the next start is just slower."""
    if not (_demo_folder() / MANIFEST_NAME).exists():
        for old in _demo_folder().parent.glob("demo-*"):
            shutil.rmtree(old, ignore_errors=True)
        with suppress(InputError):
            save_world(world, _demo_folder(), progress)


def _demo_folder() -> Path:
    return platformdirs.user_cache_path("pyrelago") / f"demo-{version('pyrelago')}-{EDITION}"


def _whole(folder: Path) -> World:
    """A cache may be thinned out by a cleaner. Counting its files finds that far sooner than reading them would."""
    world = open_world(folder)
    shelves = [(*(layer.regions for layer in island.layers.values()), island.plants.chunks) for island in world.islands]
    expected = len(world.prototypes) + sum(len(shelf) for island in shelves for shelf in island)
    if sum(not name.startswith(("overview", "world")) for _, _, names in os.walk(folder) for name in names) < expected:
        raise InputError(f"{folder} has lost files.")
    return world
