"""Bringing one layer or table in from a file, and writing one out."""

from pathlib import Path

import numpy as np

from pyrelago.world.errors import Warn, ignore
from pyrelago.world.layer import FLAMMABILITY, HEIGHT, MATERIAL, WIND, kind_named
from pyrelago.world.model import World
from pyrelago.world.paving import with_paths_on
from pyrelago.world.progress import Progress, silent
from pyrelago.world.rasters import decoding
from pyrelago.world.rasters.decoding import Range
from pyrelago.world.rasters.materials import KEPT, Legend, to_materials
from pyrelago.world.rasters.reading import open_raster
from pyrelago.world.rasters.resampling import keeping_zeros, nearest, resampled
from pyrelago.world.rasters.writing import write_layer
from pyrelago.world.tables import palettes, placements
from pyrelago.world.tables.reading import Table

TABLES = "palette", "placements"


def import_layer(
    world: World,
    layer: str,
    file: Path | str,
    *,
    island: str | None = None,
    value_range: Range | None = None,
    raw: str | None = None,
    legend: Legend | None = None,
    green: str = "south",
    warn: Warn = ignore,
) -> World:
    """The world with one layer replaced by a file's values, resampled to fit."""
    kind, target = kind_named(layer), world.island(island)
    with open_raster(Path(file), raw) as raster:
        if kind is HEIGHT:
            values = decoding.to_heights(raster, value_range, warn)
            decoding.check_heights(raster.info.path, values, value_range, warn)
        elif kind is MATERIAL:
            values = to_materials(raster, world.palette, legend, warn)
        elif kind is WIND:
            values = decoding.to_wind(raster, value_range, green, warn)
        else:
            values = decoding.to_flammability(raster, value_range, warn)
    fit = {MATERIAL: nearest, FLAMMABILITY: keeping_zeros}.get(kind, resampled)
    values = fit(values, target.grid.shape)
    if kind is MATERIAL and (values == KEPT).any():
        values = np.where(values == KEPT, target.material.read(), values)
    return world.with_island(with_paths_on(target.layers[layer].write(values), target, world))


def extract_layer(world: World, layer: str, file: Path | str, *, island: str | None = None) -> list[str]:
    """Write one layer to a file. Returns the command-line options with which `import` reads it back as it was."""
    source = world.island(island)
    return write_layer(source.layers[kind_named(layer).name], Path(file), source.georeference)


def import_table(
    world: World, file: Path | str, *, island: str | None = None, warn: Warn = ignore, progress: Progress = silent
) -> World:
    """As placements or as a palette, whichever its headings are more like."""
    known = [len({*Table(Path(file), module.COLUMNS).fields} - {None}) for module in (placements, palettes)]
    if known[0] > min(known[1], 2) and known[0] >= known[1]:
        return placements.import_placements(world, file, island=island, warn=warn, progress=progress)
    return palettes.import_palette(world, file, warn=warn)


def extract(world: World, what: str, file: Path | str, *, island: str | None = None) -> list[str]:
    """A layer, as `extract_layer` writes it, or one of the `TABLES`."""
    if what == "palette":
        palettes.extract_palette(world, file)
    elif what == "placements":
        placements.extract_placements(world, file, island=island)
    else:
        return extract_layer(world, what, file, island=island)
    return []
