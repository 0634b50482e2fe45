"""Finding art in git's history that a world still names, as when one side of a merge took its last user away."""

from contextlib import suppress
from dataclasses import replace

from pyrelago.world.assets.files import ArtFiles, AssetFile
from pyrelago.world.core.art_paths import portable_name
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.sources import with_stale_assets_rebuilt
from pyrelago.world.io.git import Repository
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.layout import ART_FOLDER
from pyrelago.world.version_control.git.revisions import RevisionReader


def recall_art(world: World, kit: str, name: str) -> ArtFiles:
    """Return the file of some name that was last removed from a kit, by its path, or none if git never had one."""
    folder = world.provenance.folder
    if repository := Repository.containing(folder) if folder else None:
        with suppress(InputError):
            for path in repository.removed_paths(f"{ART_FOLDER}/{kit}"):
                own_path = path.partition("/")[2]
                if path.casefold().endswith(f"/{portable_name(name).casefold()}") and own_path not in world.art:
                    file = RevisionReader(repository).recall(path).get(path)
                    return {own_path: file} if isinstance(file, AssetFile) else {}
    return {}


def with_art_restored(world: World, files: ArtFiles) -> World:
    """Return the world with some files back in its art folder, and with the models that lacked them made again."""
    return with_stale_assets_rebuilt(replace(world, art={**world.art, **files}))
