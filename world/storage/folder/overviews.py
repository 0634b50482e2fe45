"""Keeping the overviews in a world's `cache` folder up to date."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, TileKey
from pyrelago.world.core.layer import MATERIAL, Layer
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.region import Region, StoredOverview, checksum_of
from pyrelago.world.io.atomic_writes import PARTIAL_SUFFIX
from pyrelago.world.model.overview import layer_overview, layer_overview_settings, plants_overview, stored_versions
from pyrelago.world.modifiers.core.ground import HOLES, PLANTS_GROUP, RESULT_KINDS, WATER
from pyrelago.world.storage.files.layout import CACHE_FOLDER, ISLANDS_FOLDER, REGION_GROUPS, check_inside, overview_path
from pyrelago.world.storage.files.overview_file import encode_overview, has_digest
from pyrelago.world.storage.files.world_files import WorldFiles
from pyrelago.world.storage.folder.result_index import CachedResult, ResultIndex, read_index
from pyrelago.world.storage.folder.result_inputs import ResultDigests
from pyrelago.world.storage.format.decoding import saved_legend
from pyrelago.world.storage.format.region_decoding import saved_regions
from pyrelago.world.storage.format.things import WorldThings
from pyrelago.world.vegetation.plants import Plants

_GROUPS = *REGION_GROUPS, WATER.name, HOLES.name


def update_overviews(files: WorldFiles, folder: Path, digests: ResultDigests, progress: Progress) -> None:
    """Write each overview that is missing or out of date, given the files in a folder, and delete the rest.

    An island's are of its cached result, or of its base if it has none.
    Only the regions that differ from the last overview's are read. One that cannot be read or written is passed over.
    """
    things = WorldThings(files, folder, ("materials", "species", ISLANDS_FOLDER))
    legend = saved_legend(things)
    heights_m = tuple(prototype.height_m for species in things.records("species") for prototype in species.prototypes)
    inputs = {MATERIAL.name: legend.materials, PLANTS_GROUP: (legend.prototypes, heights_m)}
    needed = set()
    outdated = []
    for entry in things.records(ISLANDS_FOLDER):
        grid = entry.grid
        index = read_index(folder, entry.id, digests.of(entry.id)) or ResultIndex("", (), {})
        for group in _GROUPS if grid.overview_step > 1 else (PLANTS_GROUP,):
            base = saved_regions(files, folder, entry.id, grid, group, legend) if group in REGION_GROUPS else None
            summaries = [file.summary for file in base.files.values()] if base is not None else []
            if group in index.groups or any(summary.length for summary in summaries):
                cached = index.groups.get(group), index.prototypes if group == PLANTS_GROUP else ()
                versions = [summary.version for summary in summaries], cached
                digest = checksum_of(repr((versions, grid.shape, grid.region_side, inputs.get(group))).encode())
                file = folder / overview_path(entry.id, group)
                needed.add(file)
                if not has_digest(file, digest):
                    result = CachedResult(folder, entry.id, index, None)
                    regions = result.regions(group, {} if base is None else base, grid, legend)
                    outdated.append((file, digest, group, grid, regions))
    for file, digest, group, grid, regions in track_progress(outdated, "Saving the overviews", progress):
        with suppress(InputError, OSError):
            write_cache_file(folder, file, encode_overview(_overview(group, grid, regions, heights_m), digest))
    with suppress(InputError, OSError):
        for file in {
            *folder.glob(f"{CACHE_FOLDER}/*/*.overview"),
            *folder.glob(f"{CACHE_FOLDER}/*/*.overview{PARTIAL_SUFFIX}"),
        } - needed:
            check_inside(folder, file.parent)
            file.unlink()


def _overview(
    group: str, grid: Grid, regions: Mapping[TileKey, Region], heights_m: tuple[float, ...]
) -> StoredOverview:
    if group == PLANTS_GROUP:
        return StoredOverview(plants_overview(Plants(regions), heights_m), stored_versions(regions), heights_m)
    layer = Layer(RESULT_KINDS[group], grid, regions)
    return StoredOverview(layer_overview(layer), stored_versions(regions), layer_overview_settings(layer))


def write_cache_file(folder: Path, file: Path, data: bytes) -> None:
    """Replace a file in one step. It needs no flush, since one that a power cut tears fails its checksum."""
    check_inside(folder, file.parent)
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(file.name + PARTIAL_SUFFIX)
    partial.unlink(missing_ok=True)
    partial.write_bytes(data)
    partial.replace(file)
