"""Putting the values of a field in conflict into a designer's words."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pyrelago.world.core.record import field_label, field_unit
from pyrelago.world.storage.files.text_file import Fields
from pyrelago.world.version_control.merge.fields import ABSENT, is_same, without_bookkeeping

_MAX_CHARACTERS = 90


def describe_field(name: str) -> str:
    """Return a field's path, or several that are joined by "and", as words. A property's name is the user's own."""
    path, dot, own = name.partition("properties.")
    words = " and ".join(map(field_label, re.sub(r"\.(?!\d)", " ", path).split(" and ")))
    return f"{words}property {own!r}" if dot else words.replace("east and south", "position")


def describe_value(value: Any, name: str = "") -> str:
    """Return a field's value, or several fields', in a few words."""
    text = _words(value, name)
    return text if len(text) <= _MAX_CHARACTERS else f"{text[: _MAX_CHARACTERS - 1]}…"


def describe_version(fields: Fields | None, other: Fields | None) -> str:
    """Return what sets one version of a thing apart from another. None is a version that lacks the thing."""
    if fields is None:
        return "removed"
    own = without_bookkeeping(fields)
    changed = dict(_changed_fields(own, without_bookkeeping(other or {}), ""))
    return describe_value(changed) if changed else "kept"


def _changed_fields(fields: Fields, other: Fields, prefix: str) -> Iterator[tuple[str, Any]]:
    for name in dict.fromkeys((*fields, *other)):
        own, others = fields.get(name, ABSENT), other.get(name, ABSENT)
        if isinstance(own, dict) and isinstance(others, dict):
            yield from _changed_fields(own, others, f"{prefix}{name}.")
        elif not is_same(own, others):
            yield prefix + name, own


def _words(value: Any, name: str = "") -> str:
    if value is ABSENT or value is None:
        return "not set"
    if isinstance(value, dict):
        return ", ".join(f"{describe_field(key)} {_words(own, key)}" for key, own in value.items()) or "not set"
    if isinstance(value, list):
        return f"({', '.join(map(_words, value))})"
    if isinstance(value, int | float) and not isinstance(value, bool):
        unit = "" if "properties." in name else field_unit(name)
        return (f"{value:.7g}" if isinstance(value, float) else str(value)) + unit
    return repr(value) if isinstance(value, str) else json.dumps(value)
