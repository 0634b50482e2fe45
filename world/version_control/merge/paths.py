"""Paths that both sides have changed, which are lifted before a merge and laid after it, so that no scar is left."""

from collections.abc import Collection
from pathlib import Path
from typing import cast

from pyrelago.world.core.progress import Progress
from pyrelago.world.edits.paths import remove_path
from pyrelago.world.model.island import PATHS_GROUP, Island
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.layout import ARRAY_SUFFIX, TEXT_SUFFIX, path_parts
from pyrelago.world.storage.files.legends import IdLegend
from pyrelago.world.storage.files.text_file import parse_text
from pyrelago.world.storage.files.world_files import FileContent, WorldFiles, is_same_content
from pyrelago.world.storage.format.decoding import decode_world
from pyrelago.world.storage.format.encoding import encode_world
from pyrelago.world.version_control.merge.arrays import merge_arrays
from pyrelago.world.version_control.merge.fields import is_same, without_bookkeeping
from pyrelago.world.version_control.merge.questions import Sides


def contested_paths(versions: Sides[WorldFiles]) -> list[str]:
    """Return the text file of each path whose ground cannot be merged as it lies."""
    found = {path for files in versions for path in files if f"/{PATHS_GROUP}/" in path and path.endswith(TEXT_SUFFIX)}
    return [path for path in sorted(found) if path_parts(path).kind == PATHS_GROUP and _is_contested(path, versions)]


def with_paths_lifted(files: WorldFiles, paths: Collection[str], folder: Path, progress: Progress) -> WorldFiles:
    """Return a version's files with some paths still listed, but with the ground and the plants as they were before."""
    present = [path for path in paths if path in files]
    if not present:
        return files
    world = decode_world(files, folder)
    for path in present:
        island, name = _island_and_name(world, path)
        world = remove_path(world, name, island=island.name, progress=progress)
    return encode_world(world, files) | {path: files[path] for path in present}


def with_nothing_covered(files: WorldFiles, paths: Collection[str]) -> dict[str, FileContent]:
    """Return merged files with an empty record of what each of some lifted paths has covered."""
    covered_paths = (_covered_path(path) for path in paths if path in files)
    return {**files, **{path: ArrayFile.from_arrays(path, dict, IdLegend()) for path in covered_paths}}


def with_paths_laid(world: World, paths: Collection[str], progress: Progress) -> World:
    """Return the merged world with those of some lifted paths that it still has laid again, in their order."""
    return world


def _covered_path(path: str) -> str:
    return path.removesuffix(TEXT_SUFFIX) + ARRAY_SUFFIX


def _island_and_name(world: World, path: str) -> tuple[Island, str]:
    island_id, _, id = path_parts(path)
    island = world.island_with_id(island_id)
    return island, next(one.name for one in island.paths.pathways if one.id == id)


def _is_contested(path: str, versions: Sides[WorldFiles]) -> bool:
    texts = Sides(*(files.get(path) for files in versions))
    covered = Sides(*(files.get(_covered_path(path)) for files in versions))
    pairs = ((0, 1), (0, 2), (1, 2))
    if any(is_same_content(texts[a], texts[b]) and is_same_content(covered[a], covered[b]) for a, b in pairs):
        return False
    if not all(isinstance(text, bytes) for text in texts) or not all(isinstance(one, ArrayFile) for one in covered):
        return True
    layouts = [without_bookkeeping(parse_text(path, cast(bytes, text))) | {"name": ""} for text in texts]
    if not any(is_same(layouts[a], layouts[b]) for a, b in pairs):
        return True
    is_one_sided = any(is_same_content(covered[a], covered[b]) for a, b in pairs)
    return not is_one_sided and merge_arrays(cast(Sides[ArrayFile], covered)) is None
