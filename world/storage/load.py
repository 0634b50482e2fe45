"""Opening a world. Only the manifest is read; a region's file is read when its values are first wanted."""

from pathlib import Path

from pyrelago.world.errors import InputError
from pyrelago.world.grid import Grid
from pyrelago.world.island import Island
from pyrelago.world.layer import KINDS, Layer
from pyrelago.world.model import World
from pyrelago.world.region import Region
from pyrelago.world.storage.manifest import MANIFEST_NAME, IslandEntry, read_manifest, world_folder
from pyrelago.world.storage.region_file import RegionFile, region_path


def open_world(folder: Path | str) -> World:
    """Open the world that is saved in a folder."""
    folder = world_folder(folder)
    manifest = read_manifest(folder)
    try:
        islands = tuple(_island(folder.resolve(), entry) for entry in manifest.islands)
        return World(islands, manifest.palette, manifest.scenarios, manifest.fire)
    except InputError as error:
        raise InputError(f"{folder / MANIFEST_NAME}: {error}") from error


def _island(folder: Path, entry: IslandEntry) -> Island:
    grid = Grid(entry.rows, entry.columns, entry.spacing_m, entry.origin)
    island = Island.blank(grid, entry.name, entry.id)
    for layer_name, checksums in entry.layers.items():
        kind, regions = KINDS[layer_name], {}
        for name, checksum in checksums.items():
            row, column = map(int, name.split("_"))
            rect = grid.region_rect((row, column))
            if rect.empty:
                raise InputError(f"The {kind.name} region {name} lies outside {entry.name!r}. Restore the file.")
            file = RegionFile.at(folder, region_path(folder, entry.id, kind.name, (row, column), checksum))
            regions[row, column] = Region((*rect.shape, *kind.channels), kind.dtype, checksum, file)
        island = island.with_layer(Layer(kind, grid, regions))
    return island
