"""Cleaning and escaping the text of cells, so that a name survives the trip through a spreadsheet."""

import unicodedata

_SPACES = "".join(char for char in map(chr, range(0x3001)) if char.isspace() and char not in "\x1c\x1d\x1e\x1f")
"""The characters that are stripped from the ends of a cell, since a name cannot begin or end with one."""
_ESCAPED_STARTS = "'=", "'+", "'-", "'@", "''"
"""The ways that a cell can start when `escape_formula` has added its apostrophe."""


def escape_formula(name: str) -> str:
    """Put an apostrophe before text that a spreadsheet would otherwise run as a formula."""
    return "'" + name if ("'" + name).startswith(_ESCAPED_STARTS) else name


def escape_name(name: str) -> str:
    """Return a name as it must be written in a cell for `CsvTable` to read it back exactly."""
    return escape_formula(name) if _normalise_text(name) == name else "'" + name


def unescape_name(cell: str) -> str:
    """Remove the apostrophe that `escape_name` added. Any other apostrophe is part of the name."""
    is_escaped = cell.startswith(_ESCAPED_STARTS) or (cell.startswith("'") and _normalise_text(cell[1:]) != cell[1:])
    return cell[1:] if is_escaped else cell


def clean_cell(cell: str) -> str:
    """Strip a cell's padding and, unless it begins with an apostrophe, normalise its text."""
    cell = cell.strip(_SPACES)
    return cell if cell.startswith("'") else _normalise_text(cell).strip(_SPACES)


def _normalise_text(text: str) -> str:
    """Remove the NULs of fixed-width exports, soften pasted hard spaces, and compose macOS's separate accents."""
    return unicodedata.normalize("NFC", text.replace("\0", "").replace("\xa0", " "))
