"""Bringing a table of either kind in, and writing a layer or a table out."""

from pathlib import Path

from pyrelago.world.errors import Warn, ignore
from pyrelago.world.layer import kind_named
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, silent
from pyrelago.world.rasters.writing import write_layer
from pyrelago.world.tables import palettes, placements
from pyrelago.world.tables.reading import Table

TABLES = "palette", "placements"


def extract_layer(world: World, layer: str, file: Path | str, *, island: str | None = None) -> list[str]:
    """Write one layer to a file. Returns the command-line options with which `import` reads it back as it was."""
    source = world.island(island)
    return write_layer(source.layers[kind_named(layer).name], Path(file), source.georeference)


def import_table(
    world: World,
    file: Path | str,
    *,
    island: str | None = None,
    code_page: str | int | None = None,
    warn: Warn = ignore,
    progress: Progress = silent,
) -> World:
    """As placements or as a palette, whichever its headings are more like."""
    known = [len({*Table(Path(file), module.COLUMNS, code_page).fields} - {None}) for module in (placements, palettes)]
    if known[0] > min(known[1], 2) and known[0] >= known[1]:
        return placements.import_placements(
            world, file, island=island, code_page=code_page, warn=warn, progress=progress
        )
    return palettes.import_palette(world, file, code_page=code_page, warn=warn)


def extract(world: World, what: str, file: Path | str, *, island: str | None = None) -> list[str]:
    """A layer, as `extract_layer` writes it, or one of the `TABLES`."""
    if what == "palette":
        palettes.extract_palette(world, file)
    elif what == "placements":
        placements.extract_placements(world, file, island=island)
    else:
        return extract_layer(world, what, file, island=island)
    return []
