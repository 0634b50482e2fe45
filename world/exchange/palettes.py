"""A palette as a table, with a row for each material."""

import math
import re
from collections.abc import Collection
from functools import partial
from pathlib import Path

from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.io.table.reader import CsvRow, CsvTable, escape_name, is_total_label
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


def import_palette(
    world: World, file: Path | str, *, code_page: str | int | None = None, warn: Warn = ignore_warning
) -> World:
    """The world with a table's materials. One that it has, in any letter case, changes; any other is added."""
    table = CsvTable(Path(file), COLUMNS, code_page, warn)
    table.check_headings(
        "a name, and a colour or a value such as spread",
        "name" in table.fields and len({*table.fields} - {None}) > 1,
    )
    rows: dict[str, CsvRow] = {}
    for row in table.rows(partial(_is_material, table, world.palette, rows.values())):
        with table.locating_errors(row):
            if (name := row.cells.get("name")) is None:
                raise InputError("It has no name.")
            old = _material_named(world.palette, name)
            material = (old or Material.create(name=name)).replace(**_material_values(table, row))
            if material.name in rows:
                raise InputError(f"{name!r} is on line {rows[material.name].line} too. Remove one.")
            if not old and "spread_m_s" not in row.cells:
                raise InputError(f"{name!r} is a new material, and has no spread. Give one, or 0 if it never burns.")
            rows[material.name] = row
            world = world.with_material(material)
    if not rows:
        raise InputError(f"{table.path} has headings, and no materials.")
    return world


def extract_palette(world: World, file: Path | str) -> None:
    rows = ([escape_name(one.name), *(getattr(one, field) for field in list(COLUMNS)[1:])] for one in world.palette)
    write_table(Path(file), list(COLUMNS), rows)


def parse_colour(text: str) -> str:
    """From hex digits with or without a #, from three numbers up to 255, or from a name that the web knows."""
    from PIL import ImageColor

    numbers = re.fullmatch(r"(\d+)[ ,;]+(\d+)[ ,;]+(\d+)", text)
    written = (
        f"rgb({','.join(numbers.groups())})" if numbers else "#" * bool(re.fullmatch("[0-9a-fA-F]{6}", text)) + text
    )
    try:
        return "#" + bytes(ImageColor.getrgb(written)[:3]).hex()
    except ValueError as error:
        raise InputError(f"The colour {text!r:.60} cannot be read. Write it as #c4a858.") from error


def _material_named(palette: Palette, name: str) -> Material | None:
    """The material with this very name, or else the one that has it in another letter case."""
    alike = [one for one in palette if one.name == name] or [
        one for one in palette if one.name.casefold() == name.casefold()
    ]
    if len(alike) > 1:
        raise InputError(f"{name!r} could be {' or '.join(repr(one.name) for one in alike)}. Write it exactly.")
    return alike[0] if alike else None


def _is_material(table: CsvTable, palette: Palette, above: Collection[CsvRow], row: CsvRow) -> bool:
    """Whether a row that looks like a note or a total is a material. A total has no colour, and adds up."""
    name = row.cells.get("name", "")
    if len(row.cells) == 1 and name:
        return bool(re.fullmatch(r"\w[-\w]*", name)) and not is_total_label(name)
    if not name:
        return False
    if (
        not is_total_label(name)
        or "colour" in row.cells
        or any(one.name.casefold() == name.casefold() for one in palette)
    ):
        return True
    with table.locating_errors(row):
        return not all(_is_column_total(table, above, row, field) for field in row.cells if field != "name")


def _is_column_total(table: CsvTable, above: Collection[CsvRow], row: CsvRow, field: str) -> bool:
    """Whether a cell is the sum or the mean of its column, as far as rounding lets that be told."""
    if row.cells[field].startswith("="):
        return True
    column = [table.number(one, field) for one in above if field in one.cells]
    results = (sum(column), sum(column) / len(column)) if column else ()
    return any(math.isclose(table.number(row, field), result, rel_tol=0.02, abs_tol=0.005) for result in results)


def _material_values(table: CsvTable, row: CsvRow) -> dict[str, object]:
    numbers: dict[str, object] = {
        field: table.number(row, field) for field in row.cells if field in Material.quantities()
    }
    return numbers | ({"colour": parse_colour(row.cells["colour"])} if "colour" in row.cells else {})
