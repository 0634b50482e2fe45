"""Recognising units of height and of speed, as files and people spell them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from pyrelago.world.core.errors import InputError


class Unit(NamedTuple):
    """A unit of length or of speed, and the ways to spell it."""

    size: float
    """The unit in metres, or in metres a second."""
    spellings: str
    """A regular expression over lower-case text in which punctuation has become spaces."""


_DATUM_SUFFIX = r"( (a s l|asl|amsl|msl|above .*|navd.*|ngvd.*))?"
HEIGHT_UNITS = {
    "m": Unit(1.0, rf"(m|met(re|er)s?|masl|gpm){_DATUM_SUFFIX}"),
    "ft": Unit(0.3048, rf"(ft|(international |intl )?f(oo|ee)t( international| intl)?){_DATUM_SUFFIX}"),
    "us-ft": Unit(1200 / 3937, rf"((us ?(survey ?)?|survey ?|s)(ft|foot|feet)|(ft|foot|feet) ?us){_DATUM_SUFFIX}"),
    "dm": Unit(0.1, "dm|decimet(re|er)s?"),
    "cm": Unit(0.01, "cm|centimet(re|er)s?"),
    "mm": Unit(0.001, "mm|millimet(re|er)s?"),
    "km": Unit(1000.0, "km|kilomet(re|er)s?"),
}
SPEED_UNITS = {
    "m/s": Unit(1.0, "(m|met(re|er)s?) ?(per |p)?(s|sec|second)( 1)?"),
    "km/h": Unit(1 / 3.6, "kph|(km|kilomet(re|er)s?) ?(per |p)?(h|hr|hour)( 1)?"),
    "mph": Unit(0.44704, "mph|(mi|miles?) (per )?(h|hr|hour)( 1)?"),
    "kn": Unit(1852 / 3600, "kn|kts?|knots?"),
}
_NO_UNIT = {"", "1", "none", "unknown", "unspecified", "undefined", "unitless", "dn"}


def is_unit_stated(unit: str) -> bool:
    """Return whether a file's text for a unit names one, rather than being empty, "unknown" or the like."""
    return _normalise(unit) not in _NO_UNIT


def unit_size(unit: str, units: Mapping[str, Unit], error_prefix: str, option: str) -> float:
    """Return the size of a unit, given any of its spellings.

    The error for an unknown unit begins with `error_prefix`, and advises the command-line `option`.
    """
    for known in units.values():
        if re.fullmatch(known.spellings, _normalise(unit)):
            return known.size
    raise InputError(f"{error_prefix} {unit!r:.40}, which is not known here. Give {option}: {', '.join(units)}.")


def _normalise(unit: str) -> str:
    return re.sub("[^a-z0-9%]+", " ", unit.casefold()).strip()
