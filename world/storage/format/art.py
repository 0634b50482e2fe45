"""Which files in the art folder a world's text files name."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pyrelago.world.assets.sources.model import ModelSource
from pyrelago.world.core.errors import InputError
from pyrelago.world.storage.files.layout import ART_FOLDER
from pyrelago.world.storage.files.world_files import WorldFiles
from pyrelago.world.storage.format.things import WorldThings
from pyrelago.world.terrain.palette import GroundTexture

_KINDS = "materials", "species", "prefabs"


def named_art(files: WorldFiles) -> set[str]:
    """Return the paths, within the world, of the art that its things use. One that cannot be read names none."""
    return _paths_of(_sources_in(files))


def copied_art(files: WorldFiles) -> set[str]:
    """Return those of the `named_art` that an import has copied in. Only they are ever deleted."""
    sources = list(_sources_in(files))
    return _paths_of(sources) - _paths_of(source for source in sources if source.in_place)


def _paths_of(sources: Iterable[ModelSource | GroundTexture]) -> set[str]:
    return {f"{ART_FOLDER}/{path}" for source in sources for path in source.art_paths}


def _sources_in(files: WorldFiles) -> Iterator[ModelSource | GroundTexture]:
    for path, content in files.items():
        if path.partition("/")[0] in _KINDS and isinstance(content, bytes):
            with suppress(InputError):
                things = WorldThings({path: content}, Path())
                sources = [
                    *(material.texture for material in things.records("materials")),
                    *(entry.source for species in things.records("species") for entry in species.prototypes),
                    *(prefab.source for prefab in things.records("prefabs")),
                ]
                yield from filter(None, sources)
