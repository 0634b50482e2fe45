"""Which files in the art folder a world's text files name."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pyrelago.world.assets.sources.model import ModelSource
from pyrelago.world.core.errors import InputError
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP
from pyrelago.world.storage.files.layout import ART_FOLDER, path_parts
from pyrelago.world.storage.files.world_files import WorldFiles
from pyrelago.world.storage.format.things import WorldThings
from pyrelago.world.terrain.palette import GroundTexture

_KINDS = "materials", "species", "prefabs"
_Source = ModelSource | GroundTexture | Modifier


def named_art(files: WorldFiles) -> set[str]:
    """Return the paths, within the world, of the art that its things use. One that cannot be read names none."""
    return _paths_of(_sources_in(files))


def copied_art(files: WorldFiles) -> set[str]:
    """Return those of the `named_art` that an import has copied in. Only they are ever deleted."""
    sources = list(_sources_in(files))
    return _paths_of(sources) - _paths_of(source for source in sources if getattr(source, "in_place", True))


def _paths_of(sources: Iterable[_Source]) -> set[str]:
    return {f"{ART_FOLDER}/{path}" for source in sources for path in source.art_paths}


def _sources_in(files: WorldFiles) -> Iterator[_Source]:
    for path, content in files.items():
        if isinstance(content, bytes) and (path.partition("/")[0] in _KINDS or f"/{MODIFIERS_GROUP}/" in path):
            with suppress(InputError):
                things = WorldThings({path: content}, Path())
                sources = [
                    *(material.texture for material in things.records("materials")),
                    *(entry.source for species in things.records("species") for entry in species.prototypes),
                    *(prefab.source for prefab in things.records("prefabs")),
                    *things.records(MODIFIERS_GROUP, path_parts(path).island),
                ]
                yield from filter(None, sources)
