"""Which files in the art folder a world's text files name."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pyrelago.world.core.errors import InputError
from pyrelago.world.storage.files.layout import ART_FOLDER
from pyrelago.world.storage.files.world_files import WorldFiles
from pyrelago.world.storage.format.things import WorldThings

_KINDS = "materials", "species", "prefabs"


def named_art(files: WorldFiles) -> set[str]:
    """Return the paths, within the world, of the art that its things use. One that cannot be read names none."""
    named: set[str] = set()
    for path, content in files.items():
        if path.partition("/")[0] in _KINDS and isinstance(content, bytes):
            with suppress(InputError):
                named.update(_art_of(WorldThings({path: content}, Path())))
    return {f"{ART_FOLDER}/{path}" for path in named}


def _art_of(things: WorldThings) -> Iterator[str]:
    holders = [
        *(material.texture for material in things.records("materials")),
        *(entry.source for species in things.records("species") for entry in species.prototypes),
        *(prefab.source for prefab in things.records("prefabs")),
    ]
    return (path for holder in holders if holder for path in holder.art_paths)
