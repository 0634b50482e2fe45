"""Keeping the islands' results in a world's `cache` folder, and handing them to a world that is opened."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.region import Region, checksum_of, to_npy
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.ground import PLANTS_GROUP, Ground
from pyrelago.world.modifiers.result import StackInputs, StackResult
from pyrelago.world.storage.files.compression import compress_array
from pyrelago.world.storage.files.layout import ARRAY_SUFFIX, CACHE_FOLDER, check_inside, result_folder
from pyrelago.world.storage.files.legends import IdLegend
from pyrelago.world.storage.files.stored_file import StoredFile
from pyrelago.world.storage.files.world_files import WorldFiles
from pyrelago.world.storage.folder.overviews import write_cache_file
from pyrelago.world.storage.folder.result_index import (
    INDEX_NAME,
    CachedRegion,
    CachedResult,
    IndexedRegion,
    ResultIndex,
    encode_index,
    read_index,
)
from pyrelago.world.storage.folder.result_inputs import ResultDigests
from pyrelago.world.storage.format.encoding import world_legend


def offer_results(world: World, files: WorldFiles, folder: Path) -> None:
    """Have a world that has just been read from some files take its results from a folder's cache, if that has them."""
    digests = ResultDigests(files, folder)
    legend = world_legend(world)
    for island in world.islands:
        if island.result.inputs.is_modified:
            island.result.offer(partial(_restored, folder, island.id, digests, island.result.inputs, legend))


def store_result(
    result: StackResult, island_id: str, digest: str, legend: IdLegend, folder: Path, progress: Progress
) -> None:
    """Put an island's exact result in the cache, writing only the regions that are new. A failure only costs time."""
    own_folder = folder / result_folder(island_id)
    with suppress(InputError, OSError):
        differing = list(_differing(result.exact(progress).ground(), result.inputs.base))
        groups: dict[str, list[IndexedRegion]] = {}
        for group, key, region in track_progress(differing, "Saving the modified ground", progress):
            checksum = _checksum(region) if region else None
            if region and not (file := own_folder / f"{checksum}{ARRAY_SUFFIX}").is_file():
                write_cache_file(folder, file, compress_array(region.read()))
            groups.setdefault(group, []).append(IndexedRegion(key, checksum, region.shape[0] if region else 0))
        index = ResultIndex(digest, legend.prototypes if PLANTS_GROUP in groups else (), groups)
        write_cache_file(folder, own_folder / INDEX_NAME, encode_index(index))
        kept = {INDEX_NAME, *index.file_names}
        _delete(folder, (file for file in own_folder.iterdir() if file.name not in kept))


def prune_results(folder: Path, island_ids: Iterable[str]) -> None:
    """Delete the cached results of all islands but these."""
    with suppress(InputError, OSError):
        for unused in set(folder.glob(f"{CACHE_FOLDER}/*/result")) - {folder / result_folder(id) for id in island_ids}:
            _delete(folder, unused.iterdir())
            unused.rmdir()


def unload_results(world: World, files: WorldFiles, folder: Path) -> None:
    """Free the memory of the regions of a world's results that a folder's cache has."""
    digests = ResultDigests(files, folder)
    for island in world.islands:
        result = island.result
        if not (result.inputs.is_modified and result.known_ground) or result.is_provisional:
            continue
        if index := read_index(folder, island.id, digests.of(island.id)):
            cache = CachedResult(folder, island.id, index, StackResult(result.inputs).ground)
            cached = {(group, one.key): one.checksum for group, own in index.groups.items() for one in own}
            for group, key, region in _differing(result.known_ground, island.base):
                checksum = cached.get((group, key))
                is_movable = region and (region.source is None or isinstance(region.source, CachedRegion))
                with suppress(InputError):
                    if region and checksum and is_movable and checksum == _checksum(region):
                        region.backing.move_to(CachedRegion(cache, group, key, checksum))


def _restored(
    folder: Path, island_id: str, digests: ResultDigests, inputs: StackInputs, legend: IdLegend
) -> Ground | None:
    index = read_index(folder, island_id, digests.of(island_id))
    if index is None:
        return None
    return CachedResult(folder, island_id, index, StackResult(inputs).ground).ground(inputs.base, legend)


def _differing(result: Ground, base: Ground) -> Iterator[tuple[str, TileKey, Region | None]]:
    """Yield each region of a result that is not its base's own, with its group and its key. None is for no region."""
    base_groups = base.region_groups
    for group, regions in result.region_groups.items():
        own = base_groups.get(group, {})
        for key in sorted({*regions, *own}) if regions is not own else ():
            if regions.get(key) is not own.get(key):
                yield group, key, regions.get(key)


def _checksum(region: Region) -> str:
    """Return the checksum of a region's `.npy`, without reading it if that can be helped."""
    source = region.source
    if isinstance(source, CachedRegion) and not source.tables:
        return source.checksum
    return region.checksum if source is None else checksum_of(to_npy(region.read()))


def _delete(folder: Path, files: Iterable[Path]) -> None:
    """Delete some of the cache's files. A world that undo could bring back keeps the bytes of those that it needs."""
    for file in list(files):
        check_inside(folder, file)
        StoredFile.release(folder, file.relative_to(folder).as_posix())
        file.unlink()
