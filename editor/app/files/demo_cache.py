"""The demo, which is generated once and after that read from the user's cache."""

import shutil
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import platformdirs

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.opening import open_world
from pyrelago.world.generate.demo.world import DEMO_VERSION, demo_world
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.layout import FORMAT_VERSION, WORLD_FILE
from pyrelago.world.storage.save import save_world, unload_saved_regions


def cached_demo(progress: Progress) -> World:
    """Return the demo world from the cache, or generate it if the cache cannot be read."""
    try:
        return open_world(demo_folder())
    except InputError:
        shutil.rmtree(demo_folder(), ignore_errors=True)
        return demo_world(progress=progress)


def cache_demo(world: World, progress: Progress) -> None:
    """Save the demo to the cache, unless it is there. If that fails, the next start is just slower."""
    if not (demo_folder() / WORLD_FILE).exists():
        for old in demo_folder().parent.glob("demo-*"):
            shutil.rmtree(old, ignore_errors=True)
        with suppress(InputError):
            save_world(world, demo_folder(), progress, overwrite=True)
            unload_saved_regions(world, demo_folder())


def clear_demo_cache() -> None:
    """Have the demo generated afresh the next time. The files stay, for the world that is open."""
    with suppress(OSError):
        (demo_folder() / WORLD_FILE).unlink()


def demo_folder() -> Path:
    """Return the cache folder for this version of the demo."""
    return (
        platformdirs.user_cache_path("pyrelago").resolve()
        / f"demo-{version('pyrelago')}-{DEMO_VERSION}-{FORMAT_VERSION}"
    )
