"""Turning a world into what is saved: its manifest, and a file for each region, chunk and mesh."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

from pyrelago.world.assets.prototype import MeshFile
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.limits import MAX_ISLAND_PLANTS, MAX_MANIFEST_BYTES
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.region import Region
from pyrelago.world.model.island import PATHS_GROUP, PLANTS_GROUP, Island
from pyrelago.world.model.world import World
from pyrelago.world.storage.compression import CompressedSource, compress_array
from pyrelago.world.storage.layout import (
    FORMAT_VERSION,
    PART_MESH_ID,
    PROTOTYPES_FOLDER,
    file_stem,
    mesh_path,
    region_file_name,
    region_key_name,
    regions_folder,
)
from pyrelago.world.storage.manifest import FORMAT, MANIFEST_NAME, IslandEntry, Manifest

FileContent = Region | MeshFile
"""What one of a world's files holds."""


def encode_manifest(world: World, progress: Progress) -> bytes:
    """Return the bytes of a world's `world.json`, or raise `InputError` if the world is past a limit."""
    manifest = Manifest.create(
        format=FORMAT,
        format_version=FORMAT_VERSION,
        palette=world.palette,
        fire=world.fire,
        presentation=world.presentation,
        budgets=world.budgets,
        scenarios=world.scenarios,
        home=world.home,
        prefabs=world.prefabs.entries,
        assemblies=world.assemblies,
        growth=world.growth,
        prototypes=[{**dict(prototype.traits), "mesh": prototype.mesh.checksum} for prototype in world.prototypes],
        islands=[_island_entry(island) for island in track_progress(world.islands, "Saving", progress)],
    ).to_bytes()
    if len(manifest) > MAX_MANIFEST_BYTES:
        raise InputError(f"{MANIFEST_NAME} would pass the limit of {MAX_MANIFEST_BYTES // 2**20} MB. Split the world.")
    return manifest


def content_files(world: World, folder: Path) -> Iterator[tuple[Path, FileContent]]:
    """Yield the path and the content of each region, chunk and mesh that a world's manifest refers to."""
    for island in world.islands:
        for name, regions in island.region_groups.items():
            group_folder = regions_folder(folder, island.id, name)
            yield from (
                (group_folder / region_file_name(key, region.checksum), region) for key, region in regions.items()
            )
    for prototype in world.prototypes:
        yield mesh_path(folder, prototype.traits.id, prototype.mesh.checksum), prototype.mesh
    yield from ((mesh_path(folder, PART_MESH_ID, checksum), mesh) for checksum, mesh in world.prefabs.models.items())


def encode_content(content: FileContent) -> bytes:
    """Return the bytes of the file for a region or a mesh."""
    if isinstance(content.source, CompressedSource):
        return content.source.data
    return compress_array(content.read()) if isinstance(content, Region) else content.read()


def manifest_lists_file(manifest: Manifest, path: Path) -> bool:
    """Return whether a manifest refers to a file, whose path is relative to the world's folder."""
    name, checksum = path.name.split(".")[:2]
    if path.parts[0] == PROTOTYPES_FOLDER:
        if name == PART_MESH_ID and any(checksum in prefab.model_checksums for prefab in manifest.prefabs):
            return True
        return any((file_stem(entry.id), entry.mesh) == (name, checksum) for entry in manifest.prototypes)
    groups = (
        group
        for island in manifest.islands
        if file_stem(island.id) == path.parts[1]
        for group in (*island.layers.items(), (PLANTS_GROUP, island.plants), (PATHS_GROUP, island.under_paths))
    )
    return any(group == path.parts[2] and entries.get(name, "").startswith(checksum) for group, entries in groups)


def _island_entry(island: Island) -> IslandEntry:
    grid = island.grid
    if island.plants.count > MAX_ISLAND_PLANTS:
        raise InputError(f"{island.name!r} has more than the limit of {MAX_ISLAND_PLANTS:,} plants. Remove some.")
    return IslandEntry.create(
        id=island.id,
        name=island.name,
        origin=grid.origin,
        rows=grid.rows,
        columns=grid.columns,
        spacing_m=grid.spacing_m,
        georeference=island.georeference,
        layers={
            name: {region_key_name(key): layer.regions[key].checksum for key in sorted(layer.regions)}
            for name, layer in island.layers.items()
        },
        plants=_chunk_entries(island.plants.chunks),
        objects=island.objects.placements,
        paths=island.paths.pathways,
        zones=island.zones,
        markers=island.markers,
        lines=island.lines,
        instances=tuple(island.instances.values()),
        under_paths=_chunk_entries(island.paths.covered),
    )


def _chunk_entries(chunks: Mapping[TileKey, Region]) -> dict[str, str]:
    """Return the manifest's entries for chunks of records: each chunk's checksum and its number of records."""
    return {region_key_name(key): f"{chunks[key].checksum} {chunks[key].shape[0]}" for key in sorted(chunks)}
