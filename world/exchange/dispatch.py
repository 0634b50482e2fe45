"""Choosing the importer for a table by its headings, and the extractor for a layer or a table by its name."""

from pathlib import Path

from pyrelago.world.core.errors import Warn, ignore_warning
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.exchange import palettes, placements
from pyrelago.world.exchange.layers import extract_layer
from pyrelago.world.io.table.reader import CsvTable
from pyrelago.world.model.world import World

TABLE_KINDS = "palette", "placements"
_FIELDS_OF_ANY_TABLE = {"id", "group", "line", "properties"}
"""A palette may well have such columns of its own, so they do not tell the two kinds apart."""


def import_table(
    world: World,
    file: Path | str,
    *,
    island: str | None = None,
    code_page: str | int | None = None,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """Return the world with a CSV file imported as placements or as a palette, whichever its headings are more like."""
    placement_fields = len(CsvTable(Path(file), placements.COLUMNS, code_page).known_fields - _FIELDS_OF_ANY_TABLE)
    palette_fields = len(CsvTable(Path(file), palettes.COLUMNS, code_page).known_fields)
    if placement_fields > min(palette_fields, 2) and placement_fields >= palette_fields:
        return placements.import_placements(
            world, file, island=island, code_page=code_page, warn=warn, progress=progress
        )
    return palettes.import_palette(world, file, code_page=code_page, warn=warn)


def extract(world: World, what: str, file: Path | str, *, island: str | None = None, base: bool = False) -> list[str]:
    """Write the layer or the table that `what` names to a file, and return the options that `import` needs for it."""
    if what == "palette":
        palettes.extract_palette(world, file)
    elif what == "placements":
        placements.extract_placements(world, file, island=island)
    else:
        return extract_layer(world, what, file, island=island, base=base)
    return []
