"""Edits that lay and remove paths."""

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.edits.modifiers import put_modifier, remove_modifier
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.kinds.path import Pathway


def lay_path(
    world: World,
    path: Pathway,
    *,
    island: str | None = None,
    replacing: str | None = None,
    progress: Progress = no_progress,
) -> World:
    """Return the world with a path laid, replacing the one with its name or the one named by `replacing`."""
    old = world.island(island).paths.by_name.get(replacing or path.name)
    if old and old.spared and "spared" not in path.model_fields_set:
        path = path.replace(spared=old.spared)
    world = put_modifier(world, path, island=island, replacing=replacing, progress=progress)
    world.island(island).result.ground(progress)
    return world


def remove_path(world: World, name: str, *, island: str | None = None, progress: Progress = no_progress) -> World:
    """Return the world without a path, and with the ground and the plants that it covered back."""
    paths = world.island(island).paths.by_name
    if name not in paths:
        raise InputError(f"There is no path called {name!r}. There is {', '.join(paths) or 'none'}.")
    return remove_modifier(world, name, island=island, progress=progress)
