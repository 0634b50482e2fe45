"""Opening a world, with what is derived from its art brought up to date."""

from pathlib import Path

from pyrelago.world.edits.sources import with_stale_assets_rebuilt
from pyrelago.world.exchange.textures import with_texture_colours_updated
from pyrelago.world.model.world import World
from pyrelago.world.storage.load import read_world


def open_world(folder: Path | str) -> World:
    """Open the world that is saved in a folder. One that a merge has left unsettled is refused.

    A model whose files have changed in the world's art folder takes its new shape, and a material its new colour.
    """
    return with_art_taken_up(read_world(folder))


def with_art_taken_up(world: World) -> World:
    """Return a world that has just been read, with its models and its materials' colours as its art is now."""
    return with_texture_colours_updated(with_stale_assets_rebuilt(world))
