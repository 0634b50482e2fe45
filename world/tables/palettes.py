"""A palette as a table, with a row for each material."""

import re
from pathlib import Path

from pyrelago.world.errors import InputError, Warn, ignore
from pyrelago.world.model import World
from pyrelago.world.palette import Material
from pyrelago.world.tables.reading import Row, Table, as_text
from pyrelago.world.tables.writing import write_table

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


def import_palette(world: World, file: Path | str, *, warn: Warn = ignore) -> World:
    """The world with a table's materials. One that it has, in any letter case, changes; any other is added."""
    table, lines = Table(Path(file), COLUMNS, warn), dict[str, int]()
    table.check_headings(
        "a name, and a colour or a value such as spread",
        "name" in table.fields and len({*table.fields} - {None}) > 1,
    )
    for row in table.rows():
        with table.naming(row):
            if (name := row.cells.get("name")) is None:
                raise InputError("It has no name.")
            if name.casefold() in lines:
                raise InputError(f"{name!r} is on line {lines[name.casefold()]} too. Remove one.")
            lines[name.casefold()] = row.line
            old = next((one for one in world.palette if one.name.casefold() == name.casefold()), None)
            world = world.with_material((old or Material.checked(name=name)).replace(**_values(table, row)))
    if not lines:
        raise InputError(f"{table.path} has headings, and no materials.")
    return world


def extract_palette(world: World, file: Path | str) -> None:
    rows = ([as_text(one.name), *(getattr(one, field) for field in list(COLUMNS)[1:])] for one in world.palette)
    write_table(Path(file), list(COLUMNS), rows)


def colour_of(text: str) -> str:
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


def _values(table: Table, row: Row) -> dict[str, object]:
    numbers: dict[str, object] = {
        field: table.number(row, field) for field in row.cells if field in Material.quantities()
    }
    return numbers | ({"colour": colour_of(row.cells["colour"])} if "colour" in row.cells else {})
