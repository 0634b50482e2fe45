"""Bringing a world's `cache` folder up to date: first its islands' results, and then the overviews of those."""

from contextlib import suppress
from pathlib import Path

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.result import StackResult
from pyrelago.world.storage.files.layout import FORMAT_VERSION, path_parts
from pyrelago.world.storage.files.world_files import WorldFiles
from pyrelago.world.storage.folder.overviews import update_overviews
from pyrelago.world.storage.folder.result_index import read_index
from pyrelago.world.storage.folder.result_inputs import ResultDigests
from pyrelago.world.storage.folder.results import prune_results, store_result
from pyrelago.world.storage.format.decoding import decode_world
from pyrelago.world.storage.format.encoding import world_legend
from pyrelago.world.storage.load import format_version, has_old_paths, scan_world


def update_cache(files: WorldFiles, folder: Path, progress: Progress, world: World | None = None) -> None:
    """Write what a folder's cache lacks, given the folder's files, and delete the rest.

    `world` is the one that the files hold, if it is at hand, so that what it has worked out is not worked out again.
    """
    digests = ResultDigests(files, folder)
    island_ids = sorted(path_parts(path).id for path in files if path.endswith("/island.json"))
    modified = {id: digest for id in island_ids if (digest := digests.of(id))}
    if outdated := [id for id, digest in modified.items() if not read_index(folder, id, digest)]:
        with suppress(InputError):
            saved = world or decode_world(files, folder)
            for id in outdated:
                result = saved.island_with_id(id).result
                result = result if world else StackResult(result.inputs)  # so that one at a time is in memory
                store_result(result, id, modified[id], world_legend(saved), folder, progress)
    prune_results(folder, modified)
    update_overviews(files, folder, digests, progress)


def refresh_overviews(folder: Path, progress: Progress) -> None:
    """Write the results and overviews that a world's folder lacks, as after a pull. A failure only costs time later."""
    with suppress(InputError, OSError):
        folder = folder.resolve()
        files = scan_world(folder).files
        if format_version(files, folder) == FORMAT_VERSION and not has_old_paths(files):
            update_cache(files, folder, progress)
