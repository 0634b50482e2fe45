"""Importing and extracting the palette as a CSV table, with a row for each material."""

import math
import re
from collections.abc import Collection
from functools import partial
from pathlib import Path

from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.io.table.cells import escape_name
from pyrelago.world.io.table.reader import CsvRow, CsvTable, is_total_label
from pyrelago.world.io.table.writer import write_table
from pyrelago.world.model.world import World
from pyrelago.world.terrain.palette import Material, Palette

COLUMNS = {
    "name": ("material", "materialname"),
    "colour": ("color", "hex", "rgb"),
    "spread_m_s": ("spread", "spreadrate", "speed"),
    "wind_response": ("windgain", "wind"),
    "burn_s": ("burn", "burntime"),
    "flame_height_m": ("flames", "flameheight"),
    "smoke_yield": ("smoke",),
    "ember_yield": ("embers", "ember"),
}
"""Each field of a material, with the other headings that its column may have."""


def import_palette(
    world: World, file: Path | str, *, code_page: str | int | None = None, warn: Warn = ignore_warning
) -> World:
    """Return the world with the materials of a CSV file.

    A material that the palette already has, in any letter case, is changed. Any other is added.
    """
    table = CsvTable(Path(file), COLUMNS, code_page, warn)
    has_required = "name" in table.known_fields and len(table.known_fields) > 1
    table.check_headings("a name, and a colour or a value such as spread", has_required)
    rows: dict[str, CsvRow] = {}
    for row in table.rows(partial(_is_material, table, world.palette, rows.values())):
        with table.locating_errors(row):
            name = row.cells.get("name")
            if name is None:
                raise InputError("It has no name.")
            old = _material_named(world.palette, name)
            material = (old or Material.create(name=name)).replace(**_material_values(table, row))
            if material.name in rows:
                raise InputError(f"{name!r} is on line {rows[material.name].line} too. Remove one.")
            if not old and "spread_m_s" not in row.cells:
                raise InputError(f"{name!r} is a new material, and has no spread. Give one, or 0 if it never burns.")
            if old and old.texture and material.rgb != old.rgb:
                warn(f"{old.name!r} keeps the colour of its texture. Take that off to give it another.")
                material = material.replace(colour=old.colour)
            rows[material.name] = row
            world = world.with_material(material)
    if not rows:
        raise InputError(f"{table.path} has headings, and no materials.")
    return world


def extract_palette(world: World, file: Path | str) -> None:
    """Write the world's materials to a CSV file, which `import_palette` reads back."""
    rows = (
        [escape_name(material.name), *(getattr(material, field) for field in list(COLUMNS)[1:])]
        for material in world.palette
    )
    write_table(Path(file), list(COLUMNS), rows)


def parse_colour(text: str) -> str:
    """Return a colour as `#rrggbb`, given hex digits with or without a #, three numbers up to 255, or a CSS name."""
    from PIL import ImageColor

    numbers = re.fullmatch(r"(\d+)[ ,;]+(\d+)[ ,;]+(\d+)", text)
    if numbers:
        css = f"rgb({','.join(numbers.groups())})"
    elif re.fullmatch("[0-9a-fA-F]{6}", text):
        css = f"#{text}"
    else:
        css = text
    try:
        return "#" + bytes(ImageColor.getrgb(css)[:3]).hex()
    except ValueError as error:
        raise InputError(f"The colour {text!r:.60} cannot be read. Write it as #c4a858.") from error


def _material_named(palette: Palette, name: str) -> Material | None:
    """Return the material with exactly this name, or else the one that has it in another letter case, or None."""
    exact = [material for material in palette if material.name == name]
    matches = exact or [material for material in palette if material.name.casefold() == name.casefold()]
    if len(matches) > 1:
        raise InputError(
            f"{name!r} could be {' or '.join(repr(material.name) for material in matches)}. Write it exactly."
        )
    return matches[0] if matches else None


def _is_material(table: CsvTable, palette: Palette, above: Collection[CsvRow], row: CsvRow) -> bool:
    """Return whether a row that looks like a note or a total is a material. A total has no colour, and adds up."""
    name = row.cells.get("name", "")
    if len(row.cells) == 1 and name:
        return bool(re.fullmatch(r"\w[-\w]*", name)) and not is_total_label(name)
    if not name:
        return False
    if (
        not is_total_label(name)
        or "colour" in row.cells
        or any(material.name.casefold() == name.casefold() for material in palette)
    ):
        return True
    with table.locating_errors(row):
        return not all(_is_column_total(table, above, row, field) for field in row.cells if field != "name")


def _is_column_total(table: CsvTable, above: Collection[CsvRow], row: CsvRow, field: str) -> bool:
    """Return whether a cell is a formula, or is the sum or the mean of the rows above it to within rounding."""
    if row.cells[field].startswith("="):
        return True
    column = [table.number(earlier, field) for earlier in above if field in earlier.cells]
    totals = (sum(column), sum(column) / len(column)) if column else ()
    return any(math.isclose(table.number(row, field), total, rel_tol=0.02, abs_tol=0.005) for total in totals)


def _material_values(table: CsvTable, row: CsvRow) -> dict[str, object]:
    values: dict[str, object] = {
        field: table.number(row, field) for field in row.cells if field in Material.quantities()
    }
    if "colour" in row.cells:
        values["colour"] = parse_colour(row.cells["colour"])
    return values
