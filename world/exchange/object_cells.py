"""The cells of a placements table that say how an object stands, burns and is filed, and reading them back."""

import json
import re
from typing import Any

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.record import ID_PATTERN, check_unique
from pyrelago.world.exchange.palettes import parse_colour
from pyrelago.world.io.table.cells import clean_cell, escape_name
from pyrelago.world.io.table.reader import CsvRow, CsvTable
from pyrelago.world.objects.placements import Placement

_STRETCH_FIELDS = "stretch_x", "stretch_y", "stretch_z"
_SLANT_FIELDS = "slant_x", "slant_z"
DETAIL_COLUMNS: dict[str, tuple[str, ...]] = {
    "turn_deg": ("turn", "yaw", "rotation", "angle"),
    "lift_m": ("lift",),
    "flammability": ("catches",),
    "fuel": (),
    "luck": (),
    "paint": ("colour", "color"),
    "missing": (),
    "scale": ("size",),
    "pitch_deg": ("pitch",),
    "roll_deg": ("roll",),
    "group": (),
    "properties": (),
    "id": (),
    **dict.fromkeys((*_STRETCH_FIELDS, *_SLANT_FIELDS), ()),
    "line": (),
}
"""The fields after a row's name, prefab and position, in order, with the other headings that each may have."""
_NUMBER_FIELDS = "turn_deg", "lift_m", "flammability", "fuel", "luck", "scale", "pitch_deg", "roll_deg"
_PROPERTIES_ADVICE = 'Write them as JSON, such as {"locked": true, "coins": 3, "owner": "Ada"}.'


def detail_cells(placement: Placement) -> list[object]:
    """Return a placement's cells for `DETAIL_COLUMNS`. A stretch of 1 and a slant of 0 are left empty."""
    cells = {
        **{field: getattr(placement, field) for field in (*_NUMBER_FIELDS, "paint", "id")},
        **{field: value for field, value in zip(_STRETCH_FIELDS, placement.stretch, strict=True) if value != 1},
        **{field: value for field, value in zip(_SLANT_FIELDS, placement.slant, strict=True) if value},
        "missing": " ".join(placement.missing),
        "group": escape_name(placement.group or ""),
        "line": escape_name(placement.line or ""),
        "properties": _properties_cell(placement.properties) if placement.properties else None,
    }
    return [cells.get(field) for field in DETAIL_COLUMNS]


def read_details(table: CsvTable, row: CsvRow) -> dict[str, Any]:
    """Return the fields of a `Placement` that a row's `DETAIL_COLUMNS` give."""
    cells = row.cells
    return {
        **{field: table.number(row, field) for field in _NUMBER_FIELDS if field in cells},
        "stretch": [table.number(row, field) if field in cells else 1 for field in _STRETCH_FIELDS],
        "slant": [table.number(row, field) if field in cells else 0 for field in _SLANT_FIELDS],
        "paint": parse_colour(cells["paint"]) if "paint" in cells else None,
        "missing": cells.get("missing", "").split(),
        "id": cells["id"] if has_usable_id(row) else "",
        "group": cells.get("group"),
        "line": cells.get("line"),
        "properties": _parse_properties(cells["properties"]) if "properties" in cells else {},
    }


def has_usable_id(row: CsvRow) -> bool:
    """Return whether a row has an id of the form that an object's has."""
    return bool(re.fullmatch(ID_PATTERN, row.cells.get("id", "")))


def _properties_cell(properties: dict[str, Any]) -> str:
    """Return properties as JSON, in plain ASCII if the table's reader would otherwise tidy their text."""
    text = json.dumps(properties, ensure_ascii=False)
    return text if clean_cell(text) == text else json.dumps(properties)


def _parse_properties(text: str) -> dict[str, Any]:
    try:
        pairs = json.loads(text, object_pairs_hook=tuple, strict=False)
    except (ValueError, RecursionError):
        pairs = None
    if not isinstance(pairs, tuple):
        raise InputError(f"The properties are {text!r:.60}. {_PROPERTIES_ADVICE}")
    check_unique("properties", (name.strip() for name, _ in pairs))
    return dict(pairs)
