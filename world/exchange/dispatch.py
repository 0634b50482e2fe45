"""Bringing a table of either kind in, and writing a layer or a table out."""

from pathlib import Path

from pyrelago.world.core.errors import Warn, ignore_warning
from pyrelago.world.core.layer import layer_kind_named
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.exchange import palettes, placements
from pyrelago.world.io.raster.writer import write_layer
from pyrelago.world.io.table.reader import CsvTable
from pyrelago.world.model.world import World

TABLE_KINDS = "palette", "placements"


def extract_layer(world: World, layer: str, file: Path | str, *, island: str | None = None) -> list[str]:
    """Write one layer to a file. Returns the command-line options with which `import` reads it back as it was."""
    source = world.island(island)
    return write_layer(source.layers[layer_kind_named(layer).name], Path(file), source.georeference)


def import_table(
    world: World,
    file: Path | str,
    *,
    island: str | None = None,
    code_page: str | int | None = None,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """As placements or as a palette, whichever its headings are more like."""
    known = [
        len({*CsvTable(Path(file), module.COLUMNS, code_page).fields} - {None}) for module in (placements, palettes)
    ]
    if known[0] > min(known[1], 2) and known[0] >= known[1]:
        return placements.import_placements(
            world, file, island=island, code_page=code_page, warn=warn, progress=progress
        )
    return palettes.import_palette(world, file, code_page=code_page, warn=warn)


def extract(world: World, what: str, file: Path | str, *, island: str | None = None) -> list[str]:
    """A layer, as `extract_layer` writes it, or one of the `TABLE_KINDS`."""
    if what == "palette":
        palettes.extract_palette(world, file)
    elif what == "placements":
        placements.extract_placements(world, file, island=island)
    else:
        return extract_layer(world, what, file, island=island)
    return []
