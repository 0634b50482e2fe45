"""Bringing one layer in from a file, and writing one out."""

from pathlib import Path

from pyrelago.world.layer import FLAMMABILITY, HEIGHT, MATERIAL, WIND, kind_named
from pyrelago.world.model import World
from pyrelago.world.rasters import decoding
from pyrelago.world.rasters.decoding import Range, Warn, ignore
from pyrelago.world.rasters.reading import open_raster
from pyrelago.world.rasters.resampling import keeping_zeros, nearest, resampled
from pyrelago.world.rasters.writing import write_layer


def import_layer(
    world: World,
    layer: str,
    file: Path | str,
    *,
    island: str | None = None,
    value_range: Range | None = None,
    raw: str | None = None,
    warn: Warn = ignore,
) -> World:
    """The world with one layer replaced by a file's values, resampled to fit."""
    kind, target = kind_named(layer), world.island(island)
    with open_raster(Path(file), raw) as raster:
        if kind is HEIGHT:
            values = decoding.to_heights(raster, value_range, warn)
            decoding.check_heights(raster.info.path, values, warn)
        elif kind is MATERIAL:
            values = decoding.to_materials(raster, len(world.palette), warn)
        elif kind is WIND:
            values = decoding.to_wind(raster, value_range, warn)
        else:
            values = decoding.to_flammability(raster, value_range, warn)
    fit = {MATERIAL: nearest, FLAMMABILITY: keeping_zeros}.get(kind, resampled)
    return world.with_island(target.with_values(**{layer: fit(values, target.grid.shape)}))


def extract_layer(world: World, layer: str, file: Path | str, *, island: str | None = None) -> list[str]:
    """Write one layer to a file. Returns the command-line options with which `import` reads it back as it was."""
    return write_layer(world.island(island).layers[kind_named(layer).name], Path(file))
