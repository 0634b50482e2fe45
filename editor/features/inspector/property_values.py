"""The types of the designer's properties, and what several things' properties have in common."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pyrelago.world.core.errors import InputError
from pyrelago.world.objects.properties import PropertyValue

PropertyType = type[PropertyValue]
TYPE_NAMES: dict[PropertyType, str] = {str: "Text", int: "Whole", float: "Number", bool: "Switch"}
_SWITCH_WORDS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False, "": False}


class SharedProperty(NamedTuple):
    """One property, as it is among some things."""

    name: str
    kind: PropertyType | None
    """None if their types differ."""
    value: PropertyValue | None
    """None if their values differ."""
    holders: int
    """How many of the things have it."""


def shared_properties(all_properties: Iterable[Mapping[str, PropertyValue]]) -> dict[str, SharedProperty]:
    """Return every property that any of some things has, by its name."""
    values_by_name = defaultdict(list)
    for properties in all_properties:
        for name, value in properties.items():
            values_by_name[name].append(value)
    shared = {}
    for name, values in values_by_name.items():
        kind = type(values[0]) if len(set(map(type, values))) == 1 else None
        shared[name] = SharedProperty(name, kind, values[0] if kind and len(set(values)) == 1 else None, len(values))
    return shared


def value_text(value: PropertyValue) -> str:
    """Return a value as it is shown and typed."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def converted(value: PropertyValue, kind: PropertyType) -> PropertyValue:
    """Return a value as another type. Empty text is 0 or off, and a fraction is rounded to a whole number."""
    if kind is str:
        return value_text(value)
    if isinstance(value, str):
        word = value.strip().casefold()
        value = _SWITCH_WORDS[word] if word in _SWITCH_WORDS else _number(value, kind)
    return round(value) if kind is int else kind(value)


def typed_value(text: str, kind: PropertyType) -> PropertyValue:
    """Return the value of a type that a text stands for. Unlike `converted`, it refuses to round."""
    if kind in (str, bool):
        return converted(text, kind)
    number = _number(text, kind)
    if kind is int and number != round(number):
        raise InputError(f"{text!r:.40} is not a whole number. Change the property's type to Number first.")
    return kind(number)


def _number(text: str, kind: PropertyType) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{text!r:.40} is not {'true or false' if kind is bool else 'a number'}.")
    return int(text) if text.strip().lstrip("+-").isdecimal() else number
